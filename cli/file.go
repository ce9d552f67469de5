package cli

import (
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/projects/job"
)

type fileCommands struct {
	Inspect inspectCommand `cmd:"" help:"Say what a dataset or a network holds."`
	Convert convertCommand `cmd:"" help:"Convert a network to another format or to a picture, or a dataset to CSV or XLSX."`
	Example exampleCommand `cmd:"" help:"List the worked examples, or write the files of one."`
}

type convertCommand struct {
	In  string `arg:"" help:"A network or a dataset."`
	Out string `arg:"" help:"The file to write, in the format that its extension names."`
	dataFlags
}

func (c *convertCommand) Run(s *session) error {
	if files.IsNetwork(c.In) {
		return c.network(s)
	} else if !files.IsTable(c.Out) && c.Out != standardOutput {
		if !files.IsTable(c.In) {
			return files.CheckNetworkName(c.In)
		}
		return i18n.Errorf("%s is a dataset, which converts to .csv, .tsv or .xlsx; to make a network of it, use learn", c.In)
	}
	return c.dataset(s)
}

func (c *convertCommand) network(s *session) error {
	if err := s.checkOutputs([]string{c.In}, networkAt(c.Out)); err != nil {
		return err
	}
	doc, err := s.readNetwork(c.In)
	if err != nil {
		return err
	}
	if err := s.writeNetwork(c.Out, doc); err != nil || !s.json {
		return err
	}
	return s.conclude(job.InspectNetwork(doc))
}

func (c *convertCommand) dataset(s *session) error {
	if err := s.checkOutputs([]string{c.In}, tableAt(c.Out)); err != nil {
		return err
	}
	data, err := s.readTable(c.In, c.dataFlags)
	if err != nil {
		return err
	}
	// Conversion changes the container only: a country NA stays NA, unless the user has made choices.
	written := data.AsSpelled()
	if len(c.GapMarks)+len(c.MergeStates) > 0 {
		written = data
		s.note(data.ColumnNotes()...)
	}
	if err := s.writeTable(c.Out, written); err != nil || !s.json {
		return err
	}
	return s.conclude(job.InspectData(s.ctx, data))
}

type inspectCommand struct {
	File string `arg:"" help:"A network, known by its extension, or else a dataset or a folder of documents."`
	dataFlags
}

func (c *inspectCommand) Run(s *session) error {
	read := files.ReadTable
	if files.IsFolder(c.File) {
		read = files.ReadCorpus
	} else if files.IsNetwork(c.File) {
		doc, err := s.readNetwork(c.File)
		if err != nil {
			return err
		}
		return s.conclude(job.InspectNetwork(doc))
	}
	data, err := s.readWith(read, c.File, c.dataFlags)
	if err != nil {
		return err
	}
	result, err := job.InspectData(s.ctx, data)
	return s.conclude(result, inFile(c.File, err))
}
