package classroom

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/report"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
)

// A Page shows a lesson on its example or on one of the project's datasets.
type Page struct {
	host   view.Host
	lesson Lesson
	keep   func(projects.Item)

	// example is not in the project until it is first changed. item is the table on show.
	example, item projects.Item
	datasets      []projects.Item
	choices       choices
	// shown is the report on show, or nil; working is the job that will replace it.
	shown   *job.Report
	working view.Latest

	source   *modal.Select
	controls *fyne.Container
	// renew brings each control into line with the table and the choices.
	renew   []func()
	cells   *grid.Grid
	results *fyne.Container
	content fyne.CanvasObject
}

// New makes a lesson's page. keep adds a dataset to the project without opening it.
func New(host view.Host, lesson Lesson, keep func(projects.Item)) *Page {
	name, cells := lesson.example()
	p := &Page{host: host, lesson: lesson, keep: keep, example: projects.NewDataset(name, tableOf(cells))}
	p.source = modal.NewSelect(nil, p.chooseSource)
	p.controls = container.New(layout.NewRowWrapLayoutWithCustomPadding(14, 4), labelled(i18n.T("Data"), view.Wide(190, p.source)))
	for _, add := range lesson.controls {
		add(p)
	}
	p.results = container.New(layout.NewCustomPaddedVBoxLayout(10))
	tools := container.NewHBox(
		view.Flat(i18n.Lookup(lesson.newColumn), theme.ContentAddIcon(), p.askForColumn),
		view.Flat(i18n.T("Delete rows"), theme.DeleteIcon(), p.deleteRows),
		layout.NewSpacer(),
		view.Flat(i18n.T("Run…"), theme.MediaPlayIcon(), p.openForm))
	split := container.NewHSplit(view.Flush(nil, view.Panel(view.Inset(2, 4, tools)), nil, nil, p.newGrid()), container.NewVScroll(view.Inset(10, 12, p.results)))
	split.Offset = max(0.36, 0.07*float64(len(cells[0])))
	heading := view.Tight(view.Subtitle(i18n.Lookup(lesson.Title)), view.Muted(i18n.Lookup(lesson.About)).Clipped())
	p.content = view.Flush(container.NewVBox(view.Inset(4, 10, container.NewVBox(heading, p.controls)), widget.NewSeparator()), nil, nil, nil, split)

	start := p.example
	for _, item := range host.Project().Items(projects.Dataset) { // take up the work of an earlier visit
		if strings.HasPrefix(item.Name, name) {
			start = item
		}
	}
	p.show(start)
	return p
}

// Content implements view.View.
func (p *Page) Content() fyne.CanvasObject { return p.content }

// Update implements view.View. If the table on show has left the project, the example comes back.
func (p *Page) Update(projects.Item) {
	if item, ok := p.host.Project().Item(p.item.ID); ok {
		p.show(item)
	} else {
		p.show(p.example)
	}
}

// Settle implements view.Drafter.
func (p *Page) Settle() (unfinished string) {
	if err := p.cells.Commit(); err != nil {
		return i18n.T("A cell in the table of %s is unfinished. %v", p.item.Name, err)
	}
	return ""
}

// Commands implements view.Commander.
func (p *Page) Commands() view.Commands {
	return view.Commands{Cut: p.cells.Cut, Copy: p.cells.Copy, Paste: p.cells.Paste, Delete: p.cells.Clear, SelectAll: p.cells.SelectAll}
}

func (p *Page) show(item projects.Item) {
	before := p.item
	p.item, p.datasets = item, p.host.Project().Items(projects.Dataset)
	p.source.Options = []string{i18n.T("Example")}
	for _, dataset := range p.datasets {
		p.source.Options = append(p.source.Options, dataset.Name)
	}
	p.source.Selected = p.source.Options[1+slices.IndexFunc(p.datasets, func(d projects.Item) bool { return d.ID == item.ID })]
	p.source.Refresh()
	switch {
	case before.Table == item.Table:
		return
	case before.ID != item.ID:
		p.choices = choices{}
		p.cells.SetContent(p.gridContent())
	}
	p.forgetMissingColumns()
	p.recompute()
}

func (p *Page) chooseSource(string) {
	chosen := p.example
	if i := p.source.SelectedIndex(); i > 0 {
		chosen = p.datasets[i-1]
	}
	if p.cells.Commit() != nil {
		chosen = p.item
	} else if fresh, ok := p.host.Project().Item(chosen.ID); ok {
		chosen = fresh
	}
	p.show(chosen)
}

func (p *Page) forgetMissingColumns() {
	names := p.item.Table.Names()
	p.choices.inputs = slices.DeleteFunc(slices.Clone(p.choices.inputs), func(name string) bool { return !slices.Contains(names, name) })
	if p.choices.target != "" && !slices.Contains(names, p.choices.target) {
		p.choices.target, p.choices.positive = "", ""
	}
}

// change puts an edited table into the project. The example becomes a dataset when it is first changed.
func (p *Page) change(label string, edited *table.Table) {
	if p.item.ID == p.example.ID {
		item := projects.NewDataset(p.host.Project().FreeName(projects.Dataset, p.example.Name), edited)
		p.item.ID = item.ID // it is the same table to the user, who keeps their place in it
		p.keep(item)
		p.host.Status(i18n.T("Your changes are kept in the project as the dataset %s.", item.Name))
		return
	}
	item := p.item
	item.Table = edited
	p.host.Edit(label, item)
}

// openForm offers all the job's settings, and a run that is kept in the run log.
func (p *Page) openForm() {
	if p.cells.Commit() != nil {
		return
	}
	if p.item.ID == p.example.ID {
		p.change("", p.item.Table)
	}
	p.host.Form(p.lesson.Name, p.lesson.settings(p.choices), projects.Sources{Data: p.item.ID})
}

// recompute runs the job afresh, after any change to the table or the choices.
func (p *Page) recompute() {
	for _, renew := range p.renew {
		renew()
	}
	p.controls.Refresh()
	p.cells.Update(p.gridContent())
	settings, in, label := p.lesson.settings(p.choices), job.Inputs{Data: p.item.Table}, ""
	if !p.small() {
		label = i18n.Lookup(p.lesson.Title)
		p.showProblem(view.Muted(i18n.T("Working…")))
	}
	p.working.Is(p.host.Go(label, func(ctx context.Context) func() {
		result, err := job.Run(ctx, settings, in, nil)
		if err != nil {
			return func() { p.showProblem(view.Notice(i18n.T("There is no result yet: %v.", err))) }
		}
		return func() { p.showResult(result) }
	}))
}

func (p *Page) showProblem(message fyne.CanvasObject) {
	p.shown, p.results.Objects = nil, []fyne.CanvasObject{message}
	p.results.Refresh()
}

func (p *Page) showResult(result *job.Result) {
	p.shown = &result.Report
	parts, charts := []fyne.CanvasObject{report.Facts(p.shown.Facts), report.Notes(result.Notes)}, p.shown.Charts
	if p.lesson.chartFirst {
		parts, charts = append(parts, report.Chart(p.host, charts[0])), charts[1:]
	}
	for i, sheet := range p.shown.Tables {
		if parts = append(parts, report.Sheet(sheet)); i == 0 {
			for _, c := range charts {
				parts = append(parts, report.Chart(p.host, c))
			}
		}
	}
	p.results.Objects = parts
	p.content.Refresh()
}
