// Package importer is the import preview: it shows what was understood of a data file, and lets the user change
// that, for the file and for each column, before the table joins the project.
package importer

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/charset"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/engine/table/source"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/report"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/projects/job"
)

// previewRows is about how many rows are read until the user presses Import.
const previewRows = 100_000

// A View is the preview of one file.
type View struct {
	host view.Host
	path string
	done func()

	layout source.Layout
	// chosen keeps the user's choices by column name, so that they outlast a change of layout.
	chosen map[string]table.Choices
	// table is nil while the file is being read, or cannot be.
	table           *table.Table
	partial         bool
	reading, noting view.Latest

	bar                  *layoutBar
	grid, encodings      *grid.Grid
	panel                *ColumnPanel
	summary, name        *view.Text
	accept               *widget.Button
	notes, body, preview *fyne.Container
	side                 *container.Scroll
	content              *fyne.Container
}

// New starts to read a file. It calls done once the user has imported the table, or cancelled.
func New(host view.Host, path string, done func()) *View {
	v := &View{host: host, path: path, done: done, chosen: map[string]table.Choices{}, grid: grid.New(grid.Content{}),
		summary: view.Muted("").Clipped(), name: view.Subtitle("").Clipped(), notes: container.NewVBox(), body: container.NewStack()}
	v.bar, v.panel = newLayoutBar(v.changeLayout), NewColumnPanel(host, v.columnChanged)
	v.grid.OnSelect = func(grid.Range) { v.showColumn() }
	v.accept = view.Primary(i18n.T("Import"), theme.ConfirmIcon(), func() { v.panel.whenSettled(v.finish) })

	v.side = container.NewVScroll(view.Inset(4, 8, container.NewVBox(v.name, v.panel)))
	v.preview = view.Flush(nil, nil, nil, view.Flush(nil, nil, widget.NewSeparator(), nil, view.Panel(view.Wide(320, v.side))),
		view.Flush(nil, v.notes, nil, nil, v.grid))
	title := container.NewBorder(nil, nil, nil, container.NewCenter(container.NewHBox(widget.NewButton(i18n.T("Cancel"), done), v.accept)),
		view.Tight(view.Subtitle(filepath.Base(path)).Clipped(), v.summary))
	top := view.Flush(nil, widget.NewSeparator(), nil, nil, view.Inset(6, 8, container.NewVBox(title, v.bar.content)))
	v.content = view.Flush(top, nil, nil, nil, v.body)
	v.read()
	return v
}

// Content implements view.View.
func (v *View) Content() fyne.CanvasObject { return v.content }

// Update implements view.View. The preview does not depend on the project.
func (v *View) Update(projects.Item) {}

func (v *View) changeLayout(change func(*source.Layout)) {
	change(&v.layout)
	v.read()
}

// load reads the file, and applies the choices of those columns that it still has.
func load(ctx context.Context, path string, layout source.Layout, chosen map[string]table.Choices) (*table.Table, source.Found, error) {
	t, found, err := files.ExamineTable(ctx, path, table.Options{Layout: layout})
	for i := 0; err == nil && i < len(t.Columns()); i++ {
		if choices, ok := chosen[t.Columns()[i].Name()]; ok {
			t, err = t.WithChoices(i, choices)
		}
	}
	return t, found, err
}

func (v *View) read() {
	v.table = nil
	v.panel.SetColumn(nil, 0)
	v.accept.Disable()
	v.summary.SetText(i18n.T("Reading…"))
	layout, chosen := v.layout, maps.Clone(v.chosen)
	layout.MaxRows = previewRows
	v.reading.Is(v.host.Go("", func(ctx context.Context) func() {
		t, found, err := load(ctx, v.path, layout, chosen)
		return func() {
			if v.bar.show(found); err != nil {
				v.showFailure(err)
				return
			}
			v.partial = found.Partial
			v.grid.SetContent(previewContent(t))
			v.showTable(t)
			v.showPage(v.preview)
		}
	}))
}

func (v *View) showPage(page fyne.CanvasObject) {
	v.body.Objects = []fyne.CanvasObject{page}
	v.content.Refresh()
}

func (v *View) showFailure(err error) {
	v.table = nil
	v.accept.Disable()
	if cause, ok := errors.AsType[*charset.Error](err); ok {
		var page fyne.CanvasObject
		page, v.encodings = encodingsPage(cause, func(name string) { v.changeLayout(func(l *source.Layout) { l.Encoding = name }) })
		v.summary.SetText(i18n.T("Choose the file's encoding."))
		v.showPage(page)
		return
	}
	v.summary.SetText(i18n.T("Change the settings, or mend the file and try again."))
	again := widget.NewButtonWithIcon(i18n.T("Try again"), theme.ViewRefreshIcon(), v.read)
	reset := widget.NewButton(i18n.T("Reset the settings"), func() {
		v.layout, v.chosen = source.Layout{}, map[string]table.Choices{}
		v.read()
	})
	v.showPage(view.Empty(i18n.T("The file cannot be read this way"), strings.TrimPrefix(err.Error(), v.path+": "), again, reset))
}

func (v *View) columnChanged(t *table.Table) {
	for i, c := range t.Columns() {
		if c != v.table.Columns()[i] {
			v.chosen[c.Name()] = c.Choices()
		}
	}
	v.grid.Update(previewContent(t))
	v.showTable(t)
}

func (v *View) showTable(t *table.Table) {
	v.table = t
	used := len(slices.DeleteFunc(slices.Clone(t.Columns()), func(c *table.Column) bool { return !c.Used() }))
	if v.partial {
		v.summary.SetText(i18n.T("Rows: the first %d are shown. Columns: %d, with %d used for learning. Click a column to change it.", t.Rows(), len(t.Columns()), used))
	} else {
		v.summary.SetText(i18n.T("Rows: %d. Columns: %d, with %d used for learning. Click a column to change it.", t.Rows(), len(t.Columns()), used))
	}
	v.accept.Enable()
	v.showColumn()
	v.noting.Is(v.host.Go("", func(context.Context) func() {
		notes := append(t.Notes(), t.ColumnNotes()...)
		return func() { v.showNotes(notes) }
	}))
}

func (v *View) showNotes(notes []string) {
	const tallest, lineHeight, lineLength = 128, 24, 95
	v.notes.Objects = nil
	if len(notes) > 0 {
		scroll := container.NewVScroll(view.Inset(6, 8, report.Notes(notes)))
		lines := len(notes) + len(strings.Join(notes, ""))/lineLength
		scroll.SetMinSize(fyne.NewSize(0, min(tallest, float32(lineHeight*lines+32))))
		v.notes.Objects = []fyne.CanvasObject{view.Flush(widget.NewSeparator(), nil, nil, nil, scroll)}
	}
	v.preview.Refresh()
}

func (v *View) showColumn() {
	if v.table != nil {
		index := min(v.grid.Active().Column, len(v.table.Columns())-1)
		v.name.SetText(v.table.Columns()[index].Name())
		v.panel.SetColumn(v.table, index)
		v.side.Refresh()
	}
}

// finish reads the rest of the file, if there is any, and adds the table to the project.
func (v *View) finish() {
	t, partial, layout, chosen := v.table, v.partial, v.layout, maps.Clone(v.chosen)
	if t == nil {
		return
	}
	v.reading.Is(v.host.Go(i18n.T("Importing %s", filepath.Base(v.path)), func(ctx context.Context) func() {
		if partial {
			var err error
			if t, _, err = load(ctx, v.path, layout, chosen); err != nil {
				return func() { v.showFailure(err) }
			}
		}
		item := projects.NewDataset(files.ItemName(v.path), t)
		if job.IsCorpus(t) {
			item = projects.NewCorpus(item.Name, t)
		}
		return func() {
			v.host.Add(item)
			v.done()
		}
	}))
}
