package cli

import (
	"github.com/credence-bn/credence/engine/mixture"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/projects/job"
	"github.com/credence-bn/credence/render/clusterchart"
)

type mixtureCommands struct {
	Cluster clusterCommand `cmd:"" help:"Cluster the numeric columns of a dataset with a mixture of Gaussians."`
	Assign  assignCommand  `cmd:"" help:"Give new rows their clusters under a saved mixture."`
}

type clusterCommand struct {
	Data   string `arg:"" help:"The dataset."`
	Output string `short:"o" placeholder:"CSV" help:"Write the rows with their clusters and probabilities."`
	Save   string `placeholder:"MODEL" help:"Save the mixture, as JSON, for the command assign."`
	Plot   string `placeholder:"PICTURE" help:"Draw the clusters, as .svg, .png or .pdf."`

	Settings job.Cluster        `embed:""`
	Labels   job.AssignClusters `embed:""`
	dataFlags
}

func (c *clusterCommand) Run(s *session) error {
	if err := s.checkOutputs([]string{c.Data}, tableAt(c.Output), modelAt(c.Save), chartAt(c.Plot)); err != nil {
		return err
	}
	data, err := s.readTable(c.Data, c.dataFlags)
	if err != nil {
		return err
	}
	result, err := s.run(&c.Settings, job.Inputs{Data: data})
	if err != nil {
		return inFile(c.Data, err)
	}
	fitted := job.Inputs{Data: data, Model: result.Model}
	if c.Output != "" {
		labelled, err := s.run(&c.Labels, fitted)
		if err != nil {
			return err
		}
		result.Table = labelled.Table
	}
	if c.Plot != "" {
		if err := c.plot(s, fitted); err != nil {
			return err
		}
	}
	if c.Save != "" {
		if err := files.WriteModel(c.Save, result.Model); err != nil {
			return err
		}
	}
	return s.deliver(c.Output, result)
}

func (c *clusterCommand) plot(s *session, fitted job.Inputs) error {
	model, err := mixture.Unmarshal(fitted.Model.File)
	if err != nil {
		return err
	}
	data, _, err := model.Bind(fitted.Data)
	if err != nil {
		return err
	}
	overview, err := clusterchart.Draw(s.ctx, model, data)
	if err != nil {
		return err
	}
	return files.WriteScene(c.Plot, overview.Scene())
}

type assignCommand struct {
	Model string `arg:"" help:"A mixture saved by cluster --save, or from the window."`
	Data  string `arg:"" help:"The dataset. Its columns are found by name."`

	Settings job.AssignClusters `embed:""`
	datasetOutput
	dataFlags
}

func (c *assignCommand) Run(s *session) error {
	return c.write(s, func() (*job.Result, error) {
		if err := files.CheckPlace(c.Model, job.MixtureModel); err != nil {
			return nil, err
		}
		model, err := files.ReadMixture(c.Model)
		if err != nil {
			return nil, err
		}
		data, err := s.readTable(c.Data, c.dataFlags)
		if err != nil {
			return nil, err
		}
		result, err := s.run(&c.Settings, job.Inputs{Data: data, Model: model})
		return result, inFile(c.Data, err)
	}, c.Model, c.Data)
}
