package gui

import (
	"math"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/diagram"
	"github.com/credence-bn/credence/gui/form"
	"github.com/credence-bn/credence/gui/plot"
	"github.com/credence-bn/credence/gui/report"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
	"github.com/credence-bn/credence/render/chart"
)

// A runView shows a job's score and best graph while it runs, and its record afterwards.
type runView struct {
	w       *Window
	host    view.Host
	content *fyne.Container
	// item and made are what was last drawn.
	item projects.Item
	made []projects.Item

	// These show progress.
	message *view.Text
	meter   *meter
	panes   *fyne.Container
	score   *plot.Plot
	graph   *diagram.Preview
	shown   progress
	// picture exports the main picture, if there is one.
	picture func()
}

func newRunView(w *Window, host view.Host, item projects.Item) *runView {
	v := &runView{w: w, host: host, content: container.NewStack()}
	v.Update(item)
	return v
}

func (v *runView) Content() fyne.CanvasObject { return v.content }

func (v *runView) Commands() view.Commands {
	return view.Commands{ExportPicture: v.picture, Export: when(len(v.item.Run.Report.Tables) > 0, func() { exportSheet(v.host, v.item) })}
}

func (v *runView) Update(item projects.Item) {
	made := v.host.Project().MadeBy(item.ID)
	if item == v.item && slices.EqualFunc(made, v.made, func(a, b projects.Item) bool { return a.ID == b.ID && a.Name == b.Name }) {
		return
	}
	v.item, v.made = item, made
	if run := v.w.runningAs(item.ID); run != nil {
		view.Fill(v.content, v.live(run))
		return
	}
	if v.graph != nil {
		v.graph.Stop()
	}
	view.Fill(v.content, v.finished(item.Run))
}

func (v *runView) header(detail *view.Text, buttons ...fyne.CanvasObject) fyne.CanvasObject {
	return container.NewBorder(nil, nil, nil, container.NewCenter(container.NewHBox(buttons...)),
		view.Tight(view.Title(v.item.Name).Clipped(), detail.Clipped()))
}

func (v *runView) live(run *running) fyne.CanvasObject {
	v.score, v.graph, v.shown = nil, nil, progress{}
	v.message, v.meter = view.Muted(i18n.T("Starting…")), newMeter()
	v.panes = container.NewStack(view.Empty(i18n.T("Working"), i18n.T("You can go on with other things meanwhile.")))
	top := container.NewVBox(v.header(v.message, widget.NewButtonWithIcon(i18n.T("Cancel"), theme.MediaStopIcon(), run.task.cancel)), view.Inset(4, 6, v.meter.content))
	return view.Inset(14, 20, container.NewBorder(top, nil, nil, nil, v.panes))
}

func (v *runView) showProgress(now progress) {
	if now.message != "" {
		v.message.SetText(now.message)
	}
	v.meter.show(now.fraction)
	score, graph := v.score, v.graph
	if len(now.trace) != len(v.shown.trace) {
		if v.score == nil {
			v.score = plot.New(chart.Chart{})
		}
		v.score.SetChart(traceChart(now.trace))
	}
	if now.best != v.shown.best {
		if v.graph == nil {
			v.graph = diagram.NewPreview(v.host)
		}
		v.graph.SetDocument(&network.Document{Net: now.best})
	}
	if v.shown = now; score != v.score || graph != v.graph {
		v.panes.Objects = []fyne.CanvasObject{sideBySide(v.score, v.graph, i18n.T("Best graph so far"))}
		v.panes.Refresh()
	}
}

// sideBySide shows a score and a graph, of which one may be nil.
func sideBySide(score *plot.Plot, graph *diagram.Preview, title string) fyne.CanvasObject {
	if graph == nil {
		return score
	}
	titled := container.NewBorder(view.Inset(3, 0, view.Heading(title)), nil, nil, nil, graph)
	if score == nil {
		return titled
	}
	return container.NewBorder(nil, nil, view.Wide(360, score), nil, titled)
}

func traceChart(trace []float64) chart.Chart {
	line := chart.Series{Mark: chart.Line}
	for i, score := range trace {
		if !math.IsNaN(score) && !math.IsInf(score, 0) {
			line.X, line.Y = append(line.X, float64(i+1)), append(line.Y, score)
		}
	}
	series := []chart.Series{line}
	if len(trace) <= 40 {
		series = append(series, chart.Series{Mark: chart.Points, X: line.X, Y: line.Y})
	}
	return chart.Chart{Title: i18n.T("Score"), XLabel: i18n.T("Step"), Series: series}
}

func (v *runView) finished(record *projects.Record) fyne.CanvasObject {
	buttons := []fyne.CanvasObject{widget.NewButtonWithIcon(i18n.T("Run again…"), theme.MediaReplayIcon(), func() { runAgain(v.host, record) })}
	if len(v.host.Project().Items(projects.Run)) > 1 {
		buttons = append(buttons, widget.NewButtonWithIcon(i18n.T("Compare runs"), theme.ListIcon(), func() { v.w.tabs.openPage(runsPage()) }))
	}
	for i, item := range v.made {
		button := widget.NewButton(openLabel(item.Kind), func() { v.host.Open(item.ID) })
		if i == 0 {
			button.Importance = widget.HighImportance
		}
		buttons = append(buttons, button)
	}
	sections := []fyne.CanvasObject{v.header(view.Muted(outcome(record)), buttons...)}
	if record.Failure != "" {
		sections = append(sections, view.Card(view.Problem(record.Failure).Wrapped()))
	}
	sections = append(sections, report.Notes(record.Notes))
	rest := record.Report
	if rest.Facts = nil; len(record.Report.Facts) > 0 {
		sections = append(sections, report.Facts(record.Report.Facts))
	}
	var page *container.Scroll
	if pictures := v.pictures(record, func(e *fyne.ScrollEvent) { page.Scrolled(e) }); pictures != nil {
		sections = append(sections, view.AtLeast(fyne.NewSize(0, 400), pictures))
	}
	page = view.Page(append(sections, report.New(v.host, rest), settingsCard(record))...)
	return page
}

func openLabel(kind projects.Kind) string {
	switch kind {
	case projects.Network:
		return i18n.T("Open the network")
	case projects.Model:
		return i18n.T("Open the model")
	}
	return i18n.T("Open the rows")
}

func (v *runView) pictures(record *projects.Record, scrollPage func(*fyne.ScrollEvent)) fyne.CanvasObject {
	var score *plot.Plot
	if len(record.Trace) > 1 {
		score = plot.New(traceChart(record.Trace)).Attach(v.host)
		v.picture = score.Export
	}
	graph, title := diagram.NewPreview(v.host), i18n.T("The network")
	graph.PassWheelTo(scrollPage)
	switch compared := v.host.Project().Inputs(record.Sources); {
	case record.Failure == "" && compared.Network != nil && compared.Other != nil:
		title = i18n.T("The two networks as they are now")
		graph.Compare(compared.Network, compared.Other)
	case record.Network != nil:
		graph.SetDocument(record.Network)
	case score != nil:
		return score
	default:
		return nil
	}
	v.picture = graph.Export
	return sideBySide(score, graph, title)
}

// outcome says how and when a run ended.
func outcome(record *projects.Record) string {
	started, took := record.Started.Local().Format("2006-01-02 15:04"), duration(record.Took)
	switch {
	case record.Failure != "":
		return i18n.T("Started %s; ended with no result after %s", started, took)
	case record.Stopped:
		return i18n.T("Started %s; stopped after %s, with the best result so far", started, took)
	}
	return i18n.T("Started %s; finished in %s", started, took)
}

func duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return i18n.T("%d ms", max(d.Milliseconds(), 1))
	case d < 100*time.Second:
		return i18n.T("%.1f s", d.Seconds())
	}
	return i18n.T("%.1f min", d.Minutes())
}

// settingsCard lists a run's inputs and every setting, in two columns.
func settingsCard(record *projects.Record) fyne.CanvasObject {
	columns := [2]*fyne.Container{view.Tight(), view.Tight()}
	settings := append([]form.Setting{inputsOf(record)}, settingsOf(record)...)
	for i, s := range settings {
		column := columns[2*i/len(settings)]
		column.Objects = append(column.Objects, container.NewGridWithColumns(2, view.Muted(s.Label).Wrapped(), view.Body(view.Excerpt(s.Value, 300)).Wrapped()))
	}
	return container.NewVBox(view.Heading(i18n.T("Settings")), view.Card(container.NewGridWithColumns(2, columns[0], columns[1])))
}

func inputsOf(record *projects.Record) form.Setting {
	var names []string
	from := record.Sources
	for _, id := range []projects.ID{from.Model, from.Data, from.Network, from.Other} {
		if name, ok := record.SourceNames[id]; ok {
			names = append(names, name)
		}
	}
	return form.Setting{Label: i18n.T("Inputs"), Value: strings.Join(names, ", ")}
}

// settingsOf is empty for a job that this version does not know.
func settingsOf(record *projects.Record) []form.Setting {
	if _, settings, err := record.Recall(); err == nil {
		return form.Describe(settings)
	}
	return nil
}

// factsOf is a run's headline figures under translated labels.
func factsOf(r job.Report) []form.Setting {
	var facts []form.Setting
	for _, fact := range r.Facts {
		facts = append(facts, form.Setting{Label: i18n.Lookup(fact.Label), Value: fact.Value})
	}
	return facts
}
