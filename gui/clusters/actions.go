package clusters

import (
	"context"
	"encoding/json"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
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
	view.ExportTable(v.host, i18n.T("Export labels and probabilities"), i18n.T("%s with clusters", v.dataset.Name), func(ctx context.Context) (*table.Table, error) {
		result, err := job.Run(ctx, new(job.AssignClusters), in, nil)
		if err != nil {
			return nil, err
		}
		return result.Table, nil
	})
}

// applyToFile adds a file to the project, and labels its rows.
func (v *View) applyToFile() {
	modal.ImportTable(v.host, i18n.T("Choose the rows to label"), false, func(data projects.ID) {
		v.host.Start(job.AssignClustersKind, nil, projects.Sources{Data: data, Model: v.item.ID})
	})
}

func (v *View) save() { view.ExportModel(v.host, v.item) }

func (v *View) changeSettings() {
	settings := job.Defaults[job.Cluster]()
	if err := json.Unmarshal(v.run.Settings, settings); err != nil {
		v.host.Fail(err)
		return
	}
	v.host.Form(job.ClusterKind, settings, v.run.Sources)
}
