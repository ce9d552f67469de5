// Package dataset is the view of a table: a dataset, a corpus, or the rows that a job produced.
//
// Sorting and filtering only choose which rows are listed, and leave the project's table alone. Whatever
// reads every row runs in the background, and the grid shows the last result until the next has come.
package dataset

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/parallel"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/report"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
)

// A page is one of the things that the view can show of its table.
type page int

const (
	rowsPage page = iota
	patternsPage
	notesPage
)

// A View shows a table.
type View struct {
	host view.Host
	item projects.Item

	query query
	// shown is the result of the last query to finish, and profiles are of those rows.
	shown    *listing
	profiles map[*table.Column]*profile
	edits    view.Edits[*table.Table]
	// waiting has the texts of corrections that are being made, by their places in the table. corrected is the
	// table that the last gave.
	waiting   map[grid.Place]string
	corrected *table.Table

	listing, profiling, paging view.Latest

	page    page
	tabs    []*widget.Button
	grid    *grid.Grid
	side    *sidePanel
	search  *widget.Entry
	count   *view.Text
	chips   *fyne.Container
	bar     *fyne.Container
	rows    fyne.CanvasObject
	pages   *fyne.Container
	content *fyne.Container
}

// restart is view.Load for work of which only the latest matters.
func restart[T any](latest *view.Latest, host view.Host, label string, work func(context.Context) (T, error), then func(T)) {
	latest.Is(view.Load(host, label, work, then))
}

// New returns a view of an item that has a table.
func New(host view.Host, item projects.Item) *View {
	v := &View{host: host, item: item, count: view.Muted(""), pages: container.NewStack(), chips: container.NewHBox()}
	v.waiting, v.edits.Host, v.edits.Now = map[grid.Place]string{}, host, v.table
	v.grid = grid.New(v.gridContent())
	v.grid.OnHeader, v.grid.Menu = v.cycleSort, v.menu
	v.grid.OnEdit, v.grid.OnPaste, v.grid.OnClear = v.typed, v.paste, v.clear
	v.grid.OnSelect = func(grid.Range) { v.side.refresh() }
	v.grid.OnActivate = v.editLongText
	v.side = newSidePanel(v)

	v.rows = view.Flush(nil, nil, nil, view.Flush(widget.NewSeparator(), nil, widget.NewSeparator(), nil, v.side.content), v.grid)
	v.content = view.Flush(v.toolbar(), nil, nil, nil, view.Flush(v.notice(), nil, nil, nil, v.pages))
	v.showPage(rowsPage)
	v.list(nil)
	// An id has no distribution to show, so start on the first column that has.
	if first := slices.IndexFunc(item.Table.Columns(), func(c *table.Column) bool { return c.Kind() != table.ID }); first > 0 {
		v.grid.Select(grid.Place{Column: first})
	}
	return v
}

func (v *View) table() *table.Table { return v.item.Table }

func (v *View) toolbar() fyne.CanvasObject {
	left := container.NewHBox()
	for p, title := range []string{i18n.T("Rows"), i18n.T("Gaps"), i18n.T("Notes")} {
		v.tabs = append(v.tabs, widget.NewButton(title, func() { v.showPage(page(p)) }))
		left.Add(v.tabs[p])
	}
	v.search = &widget.Entry{PlaceHolder: i18n.T("Search all columns"), OnChanged: func(text string) {
		v.ask(func(q *query) { q.search = strings.TrimSpace(text) })
	}}
	left.Add(view.Inset(0, 8, container.NewCenter(view.Wide(190, v.search))))
	v.bar = container.NewBorder(nil, nil, left, container.NewCenter(v.count), container.NewHScroll(v.chips))
	return view.Inset(4, 8, v.bar)
}

// notice shows the first of the table's notes until it is dismissed. The rest have a page.
func (v *View) notice() fyne.CanvasObject {
	notes := v.table().Notes()
	notice := container.NewStack()
	dismiss := view.Flat("", theme.CancelIcon(), func() {
		notice.Hide()
		v.content.Refresh()
	})
	notice.Add(view.Inset(4, 8, container.NewBorder(nil, nil, nil, container.NewCenter(dismiss), view.Notice(notes[:min(len(notes), 2)]...))))
	notice.Hidden = len(notes) == 0
	return notice
}

func (v *View) showPage(p page) {
	v.page = p
	for i, tab := range v.tabs {
		view.Press(tab, widget.MediumImportance, page(i) == p)
	}
	v.paging.Stop()
	switch t := v.table(); p {
	case rowsPage:
		view.Fill(v.pages, v.rows)
	case patternsPage:
		restart(&v.paging, v.host, i18n.T("Finding the patterns of gaps"), func(ctx context.Context) (*gapSurvey, error) { return surveyGaps(ctx, t) },
			func(s *gapSurvey) { view.Fill(v.pages, gapsPage(s, v.addFilter)) })
	case notesPage:
		restart(&v.paging, v.host, "", func(context.Context) ([]string, error) { return append(t.Notes(), t.ColumnNotes()...), nil },
			func(notes []string) { view.Fill(v.pages, notesContent(notes)) })
	}
}

func notesContent(notes []string) fyne.CanvasObject {
	if len(notes) == 0 {
		return view.Empty(i18n.T("No notes"), i18n.T("Nothing had to be assumed about this table, and no column is left out."))
	}
	return view.Page(view.Heading(i18n.T("What was understood of this table")), report.Notes(notes))
}

// Content implements view.View.
func (v *View) Content() fyne.CanvasObject { return v.content }

// Update implements view.View.
func (v *View) Update(item projects.Item) {
	before := v.table()
	if v.item = item; item.Table == before {
		return
	}
	if item.Table.Rows() != before.Rows() {
		v.shown = nil
	}
	if !sameNumbers(item.Table.Weights(), before.Weights()) {
		v.profiles = nil
	}
	v.query = v.query.fitted(item.Table)
	v.list(v.shown)
	if columns := len(item.Table.Columns()); columns > len(before.Columns()) {
		v.grid.Select(grid.Place{Column: columns - 1}) // a new column would be out of sight
	}
	// As in a spreadsheet, a corrected row stays where it is until the rows are next sorted or filtered.
	if item.Table != v.corrected {
		v.runQuery(false)
	}
	if v.page != rowsPage {
		v.showPage(v.page)
	}
}

// sameNumbers reports whether two slices are the very same memory.
func sameNumbers(a, b []float64) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// Commands implements view.Commander.
func (v *View) Commands() view.Commands {
	inSight := func(command func()) func() {
		return func() {
			if v.page == rowsPage {
				command()
			}
		}
	}
	return view.Commands{
		Cut: inSight(v.grid.Cut), Copy: inSight(v.grid.Copy), Paste: inSight(v.grid.Paste),
		Delete: inSight(v.grid.Clear), SelectAll: inSight(v.grid.SelectAll),
		Find:   func() { v.host.Window().Canvas().Focus(v.search) },
		Export: v.chooseExport,
	}
}

// ask changes the query, and lists its rows from the top.
func (v *View) ask(change func(*query)) {
	change(&v.query)
	if v.page != rowsPage {
		v.showPage(rowsPage)
	}
	v.runQuery(true)
}

func (v *View) runQuery(fromTop bool) {
	q, t := v.query, v.table()
	v.refreshChips()
	restart(&v.listing, v.host, i18n.T("Sorting and filtering"), func(ctx context.Context) (*listing, error) { return q.run(ctx, t) }, func(shown *listing) {
		// The rows are about to move from under a cell that is being typed.
		if v.grid.Commit() != nil {
			v.grid.Cancel()
		}
		if v.list(shown); fromTop {
			v.grid.Select(grid.Place{Column: v.grid.Active().Column})
		}
	})
}

// list shows the given rows of the present table, and brings the columns' profiles up to date.
func (v *View) list(shown *listing) {
	t, known := v.table(), v.profiles
	whole := func(l *listing) bool { return l.count(t) == t.Rows() }
	if shown != v.shown && (!whole(shown) || !whole(v.shown)) {
		known = nil
	}
	v.shown, v.profiles = shown, map[*table.Column]*profile{}
	var wanted []*table.Column
	for _, c := range t.Columns() {
		if v.profiles[c] = known[c]; known[c] == nil {
			wanted = append(wanted, c)
		}
	}
	if whole(shown) {
		v.count.SetText(i18n.T("Rows: %d", t.Rows()))
	} else {
		v.count.SetText(i18n.T("Rows: %d of %d", shown.count(t), t.Rows()))
	}
	v.bar.Refresh()
	v.grid.Update(v.gridContent())
	v.side.refresh()
	restart(&v.profiling, v.host, "", func(ctx context.Context) ([]*profile, error) {
		profiles := make([]*profile, len(wanted))
		return profiles, parallel.For(ctx, len(wanted), func(_, i int) error { profiles[i] = profileOf(t, wanted[i], shown); return nil })
	}, func(profiles []*profile) {
		for i, c := range wanted {
			v.profiles[c] = profiles[i]
		}
		v.grid.Refresh()
		v.side.refresh()
	})
}
