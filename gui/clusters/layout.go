package clusters

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/plot"
	"github.com/credence-bn/credence/gui/report"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render/chart"
	"github.com/credence-bn/credence/render/clusterchart"
)

func (v *View) layOut() fyne.CanvasObject {
	v.picture, v.trace = plot.New(chart.Chart{}).Attach(v.host), plot.New(clusterchart.Trace(v.model)).Attach(v.host)
	v.components = grid.New(grid.Content{})
	v.problem = view.Problem("").Wrapped()
	v.problem.Hide()

	var upper fyne.CanvasObject = container.NewBorder(container.NewVBox(v.choosers(), v.problem), v.stepper(), nil, nil, v.picture)
	side := container.NewGridWithColumns(1)
	if len(v.model.Candidates) > 1 {
		side.Add(plot.New(clusterchart.BIC(v.model)).Attach(v.host))
	}
	if len(v.model.Steps) > 1 {
		side.Add(v.trace)
	}
	if len(side.Objects) > 0 {
		upper = beside(upper, side)
	}
	var lower fyne.CanvasObject = container.NewBorder(view.Inset(0, 6, view.Heading(i18n.T("Means ± standard deviations")).Clipped()), nil, nil, nil, v.components)
	if v.run != nil && len(v.run.Notes) > 0 {
		lower = beside(lower, container.NewVBox(view.Inset(8, 10, report.Notes(v.run.Notes))))
	}
	const headings, row = 66, 26
	lower = view.AtLeast(fyne.NewSize(0, float32(headings+row*min(max(len(v.model.Components), 3), 4))), lower)
	return view.Flush(view.Flush(nil, widget.NewSeparator(), nil, nil, v.header()), view.Flush(widget.NewSeparator(), nil, nil, nil, lower), nil, nil, upper)
}

// beside puts a column of a fixed width to the right of the main part.
func beside(main, side fyne.CanvasObject) fyne.CanvasObject {
	return view.Flush(nil, nil, nil, view.Flush(nil, nil, widget.NewSeparator(), nil, view.Wide(350, container.NewVScroll(side))), main)
}

func (v *View) header() fyne.CanvasObject {
	m := v.model
	facts := view.Muted(i18n.T("Clusters: %d  ·  Covariance: %s  ·  Rows: %d  ·  Log-likelihood: %.2f  ·  BIC: %.2f",
		len(m.Components), m.Shape.Name(), m.Rows, m.LogLikelihood, m.BIC)).Clipped()
	v.add = view.Primary(i18n.T("Add as a column"), theme.ContentAddIcon(), v.addColumn)
	v.export = widget.NewButton(i18n.T("Export labels…"), v.exportLabels)
	buttons := container.NewHBox(v.add, v.export, widget.NewButton(i18n.T("Apply to a file…"), v.applyToFile), widget.NewButton(i18n.T("Save model…"), v.save))
	if v.run != nil {
		buttons.Add(widget.NewButton(i18n.T("Change settings…"), v.changeSettings))
	}
	return view.Inset(4, 6, view.Tight(container.NewBorder(nil, nil, nil, container.NewCenter(buttons), v.title), facts))
}

// choosers pick the dataset and the axes. The first choice for the second axis is a density curve.
func (v *View) choosers() fyne.CanvasObject {
	var names []string
	for _, axis := range v.axes {
		names = append(names, axis.Name)
	}
	overview := clusterchart.Overview(v.axes)
	changed := func(string) { v.redraw() }
	v.across, v.up = modal.NewSelect(names, changed), modal.NewSelect(slices.Concat([]string{i18n.T("Density curve")}, names), changed)
	v.across.Selected = overview[0].Name
	if v.up.Selected = v.up.Options[0]; len(overview) > 1 {
		v.up.Selected = overview[1].Name
	}
	v.rows = modal.NewSelect(nil, func(string) {
		v.dataset = v.datasets[v.rows.SelectedIndex()]
		v.redraw()
	})
	v.rows.PlaceHolder = i18n.T("No dataset")
	captioned := func(caption string, s *modal.Select) fyne.CanvasObject {
		return container.NewBorder(nil, nil, view.Muted(caption), nil, s)
	}
	return view.Inset(4, 6, container.NewGridWithRows(1, captioned("X", v.across), captioned("Y", v.up), captioned(i18n.T("Data"), v.rows)))
}

func (v *View) stepper() fyne.CanvasObject {
	last := float64(len(v.steps) - 1)
	v.iteration = view.Muted("")
	v.slider = widget.NewSlider(0, max(last, 1))
	v.slider.Value, v.slider.OnChanged = last, func(float64) { v.redraw() }
	step := func(icon fyne.Resource, by float64) fyne.CanvasObject {
		return view.Flat("", icon, func() { v.slider.SetValue(v.slider.Value + by) })
	}
	buttons := container.NewHBox(step(theme.MediaSkipPreviousIcon(), -last), step(theme.NavigateBackIcon(), -1), step(theme.NavigateNextIcon(), 1))
	row := view.Inset(2, 6, container.NewBorder(nil, nil, buttons, view.Wide(140, v.iteration), v.slider))
	row.Hidden = last == 0
	return row
}
