package clusters

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/projects/job"
)

// addColumn gives the dataset a column of the clusters, as one step of Undo.
func (v *View) addColumn() {
	model, dataset := v.model, v.dataset
	if dataset.Table == nil {
		return
	}
	view.Load(v.host, i18n.T("Labelling the rows"), func(ctx context.Context) (*table.Table, error) {
		data, _, err := model.Bind(dataset.Table)
		if err != nil {
			return nil, err
		}
		assignment, err := model.Assign(ctx, data.Columns, false)
		if err != nil {
			return nil, err
		}
		return assignment.AddTo(dataset.Table, len(model.Components)), nil
	}, func(labelled *table.Table) {
		now, _ := v.host.Project().Item(dataset.ID)
		if now.Table != dataset.Table {
			v.host.Status(i18n.T("%s changed while its rows were being labelled, so no column was added.", dataset.Name))
			return
		}
		now.Table = labelled
		v.host.Edit(i18n.T("Add the clusters"), now)
		v.host.Status(i18n.T("%s now has the column %q.", now.Name, labelled.Names()[len(labelled.Names())-1]))
		v.host.Open(now.ID)
	})
}

func (v *View) exportLabels() {
	in := job.Inputs{Data: v.dataset.Table, Model: v.item.Model}
	if in.Data == nil {
		return
	}
	name := i18n.T("%s with clusters", strings.TrimSuffix(v.dataset.Name, filepath.Ext(v.dataset.Name)))
	formats := []view.Format{{Name: "CSV", Extension: ".csv"}, {Name: i18n.T("Excel workbook"), Extension: ".xlsx"}}
	v.host.SaveFile(i18n.T("Export labels and probabilities"), name, formats, func(ctx context.Context, path string) error {
		result, err := job.Run(ctx, new(job.AssignClusters), in, nil)
		if err != nil {
			return err
		}
		return files.WriteTable(ctx, path, result.Table)
	})
}

// applyToFile adds a file to the project, and labels its rows.
func (v *View) applyToFile() {
	v.host.ChooseFile(i18n.T("Choose the rows to label"), func(path string) {
		view.Load(v.host, i18n.T("Reading %s", filepath.Base(path)),
			func(ctx context.Context) (*table.Table, error) { return files.ReadTable(ctx, path, table.Options{}) },
			func(t *table.Table) {
				item := projects.NewDataset(filepath.Base(path), t)
				v.host.Add(item)
				v.host.Start(job.AssignClustersKind, nil, projects.Sources{Data: item.ID, Model: v.item.ID})
			})
	})
}

func (v *View) save() {
	model := v.item.Model
	v.host.SaveFile(i18n.T("Save model"), v.item.Name, []view.Format{{Name: i18n.T("Mixture model"), Extension: ".json"}},
		func(_ context.Context, path string) error { return files.WriteModel(path, model) })
}

func (v *View) changeSettings() {
	settings := job.Defaults[job.Cluster]()
	if err := json.Unmarshal(v.run.Settings, settings); err != nil {
		v.host.Fail(err)
		return
	}
	v.host.Form(job.ClusterKind, settings, v.run.Sources)
}
