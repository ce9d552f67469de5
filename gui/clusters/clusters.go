// Package clusters is the view of a fitted mixture: the clusters over the rows, how their number was chosen,
// how EM found them, and ways to use them.
package clusters

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/mixture"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/plot"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/render/clusterchart"
)

// A View shows a model of the kind job.MixtureModel.
type View struct {
	host view.Host
	item projects.Item
	// run made the model. It is nil for a model from a file.
	run   *projects.Record
	root  *fyne.Container
	title *view.Text

	// The rest is set once the model has been read.
	model *mixture.Model
	axes  []clusterchart.Axis
	// steps are the stops of the slider. The last is the model itself.
	steps []mixture.Step
	// datasets are those of the project, and dataset is the one shown, or the zero Item.
	datasets []projects.Item
	dataset  projects.Item

	rows, across, up *modal.Select
	slider           *widget.Slider
	iteration        *view.Text
	problem          *view.Text
	add, export      *widget.Button
	picture, trace   *plot.Plot
	components       *grid.Grid

	// drawn is what is on screen, and busy is whether the next is being worked out.
	drawn drawing
	busy  bool
}

// New shows a model, over the dataset that it was fitted to if that is still in the project.
func New(host view.Host, item projects.Item) *View {
	run, _ := host.Project().Item(item.MadeBy)
	v := &View{host: host, item: item, run: run.Run, title: view.Title(item.Name).Clipped(),
		root: container.NewStack(container.NewCenter(view.Muted(i18n.T("Reading the model…"))))}
	if v.run != nil {
		v.dataset.ID = v.run.Sources.Data
	}
	host.Go("", func(context.Context) func() {
		model, err := mixture.Unmarshal(item.Model.File)
		if err != nil {
			return func() { view.Fill(v.root, view.Empty(i18n.T("This model cannot be read"), err.Error())) }
		}
		axes := clusterchart.Axes(model)
		return func() {
			v.model, v.axes, v.steps = model, axes, stops(model)
			content := v.layOut()
			v.Update(v.item)
			view.Fill(v.root, content)
		}
	})
	return v
}

// stops lists the steps that kept their components, and then the model.
func stops(m *mixture.Model) []mixture.Step {
	var last mixture.Step
	if len(m.Steps) > 0 {
		last = m.Steps[len(m.Steps)-1]
	}
	last.Components = m.Components
	earlier := slices.DeleteFunc(slices.Clone(m.Steps), func(s mixture.Step) bool { return s.Components == nil || s.Iteration == last.Iteration })
	return append(earlier, last)
}

// Content is for view.View.
func (v *View) Content() fyne.CanvasObject { return v.root }

// Update follows the model's name and the project's datasets.
func (v *View) Update(item projects.Item) {
	v.item = item
	if v.title.SetText(item.Name); v.model == nil {
		return
	}
	v.datasets = v.host.Project().Items(projects.Dataset)
	v.dataset, _ = v.host.Project().Item(v.dataset.ID)
	var names []string
	for _, dataset := range v.datasets {
		names = append(names, dataset.Name)
	}
	if !slices.Equal(names, v.rows.Options) || v.rows.Selected != v.dataset.Name {
		v.rows.Options, v.rows.Selected = names, v.dataset.Name
		v.rows.Refresh()
	}
	v.redraw()
}

// Commands lets the menus save the model and the main picture.
func (v *View) Commands() view.Commands {
	return view.Commands{Export: v.save, ExportPicture: func() {
		if v.picture != nil {
			v.picture.Export()
		}
	}}
}
