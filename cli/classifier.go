package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/naive"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/projects/job"
)

type classifierCommands struct {
	Text struct {
		Train    textTrainCommand    `cmd:"" help:"Train a text classifier."`
		Classify textClassifyCommand `cmd:"" help:"Label texts, or rank them by one class."`
		Evaluate textEvaluateCommand `cmd:"" help:"Score a text classifier on labelled documents."`
		Validate textValidateCommand `cmd:"" help:"Score a text classifier by cross-validation."`
	} `cmd:"" help:"Classify text by naive Bayes."`
	Naive struct {
		Train    naiveTrainCommand    `cmd:"" help:"Train naive Bayes on a table."`
		Classify naiveClassifyCommand `cmd:"" help:"Label rows, or rank them by one class."`
		Evaluate naiveEvaluateCommand `cmd:"" help:"Score a naive Bayes model on labelled rows."`
		Validate naiveValidateCommand `cmd:"" help:"Score naive Bayes on a table by cross-validation."`
	} `cmd:"" help:"Classify the rows of a table by naive Bayes."`
}

// A classification is what the classifiers' commands have in common: read, run, write and print.
type classification struct {
	job   job.Job
	flags dataFlags
	read  tableReader
	// The paths to read, and that of a network to write. All but data may be empty.
	data, model, unlabelled, network string
	// kind is that of the model to read.
	kind job.ModelKind
	// output is the model or the table to write, if any.
	output output
	// finish, unless nil, sees the result before it is written.
	finish func(*job.Result) error
}

func (c classification) inputs(s *session) (in job.Inputs, err error) {
	if err := s.checkOutputs([]string{c.data, c.model, c.unlabelled}, c.output, networkAt(c.network)); err != nil {
		return in, err
	}
	if c.model != "" {
		if err := files.CheckPlace(c.model, c.kind); err != nil {
			return in, err
		} else if in.Model, err = files.ReadClassifier(c.model); err != nil {
			return in, err
		}
	}
	in.Data, err = s.readWith(c.read, c.data, c.flags)
	return in, err
}

func (c classification) run(s *session) error {
	in, err := c.inputs(s)
	if err != nil {
		return err
	}
	result, err := s.run(c.job, in)
	if _, ok := errors.AsType[*job.ModelError](err); ok {
		return inFile(c.model, err)
	} else if err != nil {
		return inFile(c.data, err)
	}
	if c.finish != nil {
		if err := c.finish(result); err != nil {
			return err
		}
	}
	if result.Model != nil {
		return s.conclude(result, files.WriteModel(c.output.path, result.Model))
	}
	return s.deliver(c.output.path, result)
}

// trainingCorpus is the arguments of a command that trains on text.
type trainingCorpus struct {
	Corpus     string `arg:"" help:"A folder with a folder for each class, or a table of texts and labels."`
	Unlabelled string `placeholder:"TEXTS" help:"Also learn from these unlabelled texts, through EM."`
	dataFlags
}

func (c trainingCorpus) run(s *session, j job.Job, settings *job.TextSettings, model string) error {
	if c.Unlabelled != "" {
		t, err := s.readWith(files.ReadTexts, c.Unlabelled, dataFlags{Header: "auto"})
		if err != nil {
			return err
		}
		texts, err := settings.Find(t)
		if err != nil { // a file of lines has no such column as the corpus has
			texts, err = job.TextChoice{}.Find(t)
		}
		if err != nil {
			return inFile(c.Unlabelled, err)
		}
		settings.Unlabelled = texts.Texts()
	}
	return classification{job: j, flags: c.dataFlags, read: files.ReadCorpus, data: c.Corpus, unlabelled: c.Unlabelled, output: modelAt(model)}.run(s)
}

type textTrainCommand struct {
	Output string        `short:"o" required:"" placeholder:"MODEL" help:"The model's file."`
	Job    job.TrainText `embed:""`
	trainingCorpus
}

func (c *textTrainCommand) Run(s *session) error {
	return c.run(s, &c.Job, &c.Job.TextSettings, c.Output)
}

type textValidateCommand struct {
	Job job.ValidateText `embed:""`
	trainingCorpus
}

func (c *textValidateCommand) Run(s *session) error { return c.run(s, &c.Job, &c.Job.TextSettings, "") }

type textClassifyCommand struct {
	Model string `arg:"" help:"A model from text train."`
	Texts string `arg:"" help:"A folder of documents, a table, or a file with one text on each line."`
	datasetOutput
	Lines bool              `help:"Take each line of the file for one text, even if it looks like a table."`
	Job   job.ClassifyTexts `embed:""`
	dataFlags
}

func (c *textClassifyCommand) Run(s *session) error {
	run := classification{job: &c.Job, flags: c.dataFlags, read: files.ReadTexts, data: c.Texts, model: c.Model, kind: job.TextModel, output: tableAt(c.Output)}
	switch {
	case files.IsFolder(c.Texts):
		run.finish = func(result *job.Result) error { // the files' names stand for their texts
			result.Table = table.New(slices.DeleteFunc(slices.Clone(result.Table.Columns()), func(c *table.Column) bool { return c.Name() == "text" })...)
			return nil
		}
	case c.Lines:
		run.read = func(_ context.Context, path string, options table.Options) (*table.Table, error) {
			return files.ReadLines(path, options.Encoding)
		}
	case c.Job.Text != "":
		run.read = files.ReadCorpus
	}
	return run.run(s)
}

type textEvaluateCommand struct {
	Model  string           `arg:"" help:"A model from text train."`
	Corpus string           `arg:"" help:"A folder with a folder for each class, or a table of texts and labels."`
	Job    job.EvaluateText `embed:""`
	dataFlags
}

func (c *textEvaluateCommand) Run(s *session) error {
	return classification{job: &c.Job, flags: c.dataFlags, read: files.ReadCorpus, data: c.Corpus, model: c.Model, kind: job.TextModel}.run(s)
}

type naiveTrainCommand struct {
	Data    string         `arg:"" help:"A dataset."`
	Output  string         `short:"o" required:"" placeholder:"MODEL" help:"The model's file, which is JSON."`
	Network string         `placeholder:"NET" help:"Also write the model as a network. Its columns must all be categorical or binned."`
	Job     job.TrainNaive `embed:""`
	dataFlags
}

func (c *naiveTrainCommand) Run(s *session) error {
	run := classification{job: &c.Job, flags: c.dataFlags, read: files.ReadTable, data: c.Data, network: c.Network, output: modelAt(c.Output)}
	if c.Network != "" {
		run.finish = func(result *job.Result) error {
			model, err := naive.Decode(result.Model.File)
			if err != nil {
				return err
			} else if len(model.Numeric) > 0 {
				return i18n.Errorf("a network cannot hold the Gaussian column %q; add --numbers bins", model.Numeric[0].Name)
			}
			net, err := model.Network()
			if err != nil {
				return err
			}
			return s.writeNetwork(c.Network, &network.Document{Name: model.Class.Name, Net: net})
		}
	}
	return run.run(s)
}

type naiveValidateCommand struct {
	Data string            `arg:"" help:"A dataset."`
	Job  job.ValidateNaive `embed:""`
	dataFlags
}

func (c *naiveValidateCommand) Run(s *session) error {
	return classification{job: &c.Job, flags: c.dataFlags, read: files.ReadTable, data: c.Data}.run(s)
}

type naiveClassifyCommand struct {
	Model string `arg:"" help:"A model from naive train."`
	Data  string `arg:"" help:"A dataset."`
	datasetOutput
	Job job.ClassifyRows `embed:""`
	dataFlags
}

func (c *naiveClassifyCommand) Run(s *session) error {
	return classification{job: &c.Job, flags: c.dataFlags, read: files.ReadTable, data: c.Data, model: c.Model, kind: job.NaiveModel, output: tableAt(c.Output)}.run(s)
}

type naiveEvaluateCommand struct {
	Model string            `arg:"" help:"A model from naive train."`
	Data  string            `arg:"" help:"A dataset with the column that the model predicts."`
	Job   job.EvaluateNaive `embed:""`
	dataFlags
}

func (c *naiveEvaluateCommand) Run(s *session) error {
	return classification{job: &c.Job, flags: c.dataFlags, read: files.ReadTable, data: c.Data, model: c.Model, kind: job.NaiveModel}.run(s)
}
