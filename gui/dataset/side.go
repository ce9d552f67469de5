package dataset

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/importer"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/plot"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render/chart"
	"github.com/credence-bn/credence/render/figure"
)

// A sidePanel describes the column of the active cell and filters by it, or shows its settings.
type sidePanel struct {
	view *View
	// column and profile are what is on show.
	column  *table.Column
	profile *profile
	noting  view.Latest
	// opened is whether the settings have ever been shown.
	opened bool

	name, kind, facts, notes, text *view.Text
	plot                           *plot.Plot
	relations                      []relation
	relation                       *modal.Select
	value                          *widget.SelectEntry
	problem                        *view.Text
	settings                       *importer.ColumnPanel
	toggle                         *widget.Button
	textCard, summary, sections    *fyne.Container
	content                        fyne.CanvasObject
}

func newSidePanel(v *View) *sidePanel {
	s := &sidePanel{
		view: v, name: view.Subtitle("").Clipped(), kind: view.Muted("").Wrapped(), facts: view.Body("").Wrapped(),
		notes: view.Caption("").Wrapped(), text: view.Body("").Wrapped(), problem: view.Problem("").Wrapped(),
		plot: plot.New(chart.Chart{}), value: widget.NewSelectEntry(nil),
	}
	s.relation = modal.NewSelect(nil, func(string) { view.SetVisible(s.value, s.chosen().takesValue()) })
	s.relation.PlaceHolder = i18n.T("is not a gap") // It is never shown, but sets the width.
	s.value.OnSubmitted = func(string) { s.addFilter() }
	s.textCard = view.Card(s.text)
	s.settings = importer.NewColumnPanel(v.host, func(t *table.Table) { v.edit(i18n.T("Change column settings"), t) })
	s.settings.Hide()
	s.toggle = view.Flat(i18n.T("Settings"), theme.SettingsIcon(), func() { s.showSettings(s.settings.Hidden) })
	s.summary = container.NewVBox(
		s.textCard, s.plot, s.facts, s.notes, widget.NewSeparator(),
		view.Heading(i18n.T("Filter by this column")),
		container.NewBorder(nil, nil, s.relation, nil, s.value), s.problem,
		widget.NewButton(i18n.T("Add filter"), s.addFilter),
	)
	rename := view.Flat("", theme.DocumentCreateIcon(), func() { v.renameColumn(v.grid.Active().Column) })
	title := container.NewBorder(nil, nil, nil, container.NewCenter(container.NewHBox(rename, s.toggle)), s.name)
	s.sections = container.NewVBox(view.Tight(title, s.kind), s.summary, s.settings)
	s.content = view.Wide(304, container.NewVScroll(view.Inset(2, 8, s.sections)))
	return s
}

func (s *sidePanel) showSettings(show bool) {
	_ = s.settings.Settle() // a refusal shows in the panel
	view.Press(s.toggle, widget.MediumImportance, show)
	view.SetVisible(s.settings, show)
	view.SetVisible(s.summary, !show)
	s.refresh()
	s.content.Refresh()
}

func (s *sidePanel) refresh() {
	v := s.view
	if view.SetVisible(s.sections, len(v.table().Columns()) > 0); s.sections.Hidden {
		return
	}
	at := v.grid.Active()
	c := v.table().Columns()[at.Column]
	// The panel must hear of every new table once it has had one, or a late change would undo later edits.
	if s.opened = s.opened || s.settings.Visible(); s.opened {
		s.settings.SetColumn(v.table(), at.Column)
	}
	p, text := v.profiles[c], ""
	if c.Kind() == table.Text && v.shown.count(v.table()) > 0 {
		const longest = 600 // as much as can be laid out at once as the selection moves
		text = strings.Join(strings.Fields(view.Excerpt(c.Cell(v.shown.row(at.Row)), longest)), " ")
	}
	if c == s.column && p == s.profile && text == "" && s.textCard.Hidden {
		return
	}
	s.text.SetText(text)
	view.SetVisible(s.textCard, text != "")
	if c != s.column {
		s.showColumn(c)
	}
	if s.profile = p; p != nil {
		s.plot.SetChart(p.chart(c))
		view.SetVisible(s.plot, p.known > 0 && p.counts != nil)
		s.facts.SetText(facts(c, p))
	}
	s.content.Refresh()
}

func (s *sidePanel) showColumn(c *table.Column) {
	other := s.column == nil || s.column.Name() != c.Name() || s.column.Kind() != c.Kind()
	s.column = c
	s.name.SetText(c.Name())
	s.kind.SetText(kindOf(c))
	s.problem.Hide()
	s.notes.Hide()
	restart(&s.noting, s.view.host, "", func(context.Context) ([]string, error) { return c.Notes(), nil }, func(notes []string) {
		s.notes.SetText(strings.Join(notes, "\n"))
		view.SetVisible(s.notes, len(notes) > 0)
		s.content.Refresh()
	})
	s.value.SetOptions(c.States()[:min(len(c.States()), modal.LongestMenu)])
	if !other {
		return
	}
	s.plot.SetChart(chart.Chart{})
	s.facts.SetText("")
	switch {
	case c.Kind() == table.Numeric:
		s.relations = []relation{atLeast, atMost, is, isNot, isGap, isNotGap}
	case c.HasNumbers():
		s.relations = []relation{is, isNot, atLeast, atMost, isGap, isNotGap}
	case c.Kind() == table.Text:
		s.relations = []relation{contains, is, isNot, isGap, isNotGap}
	default:
		s.relations = []relation{is, isNot, contains, isGap, isNotGap}
	}
	s.relation.Options = nil
	for _, r := range s.relations {
		s.relation.Options = append(s.relation.Options, r.String())
	}
	s.relation.SetSelectedIndex(0)
	s.value.SetText("")
}

func kindOf(c *table.Column) string {
	if c.Role() == table.Weight {
		return i18n.T("The number of cases that each row stands for")
	}
	return importer.KindName(c.Kind())
}

func facts(c *table.Column, p *profile) string {
	if p.known+p.gaps == 0 {
		return ""
	}
	var lines []string
	if c.Kind() == table.Categorical {
		lines = append(lines, i18n.T("States: %d", len(c.States())))
	} else if c.Kind() == table.Numeric && p.known > 0 {
		lines = append(lines, i18n.T("From %s to %s", rounded(p.span.Min), rounded(p.span.Max)),
			i18n.T("Mean: %s", rounded(p.mean)), i18n.T("Standard deviation: %s", rounded(p.deviation)))
	}
	if p.gaps == 0 {
		return strings.Join(append(lines, i18n.T("No gaps")), "\n")
	}
	return strings.Join(append(lines, i18n.T("Gaps: %s (%s)", rounded(p.gaps), figure.Percent(p.gapShare()))), "\n")
}

func (s *sidePanel) chosen() relation { return s.relations[max(s.relation.SelectedIndex(), 0)] }

func (s *sidePanel) addFilter() {
	f := filter{column: s.column.Name(), relation: s.chosen()}
	if f.relation.takesValue() {
		f.value = strings.TrimSpace(s.value.Text)
	}
	err := f.check()
	if view.SetVisible(s.problem, err != nil); err != nil {
		s.problem.SetText(err.Error())
	} else {
		s.view.addFilter(f)
	}
	s.content.Refresh()
}
