package importer

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
)

// A statesSection orders, renames and merges the states of a categorical column.
type statesSection struct {
	panel *ColumnPanel
	// states is the order on show, which runs ahead of the table's while a move is being made.
	states []string
	counts map[string]int
	name   string

	grid                   *grid.Grid
	up, down, merge, split *widget.Button
	exact                  *widget.Check
	content                *fyne.Container
}

func newStatesSection(p *ColumnPanel) *statesSection {
	s := &statesSection{panel: p, grid: grid.New(grid.Content{})}
	s.grid.MinRows, s.grid.OnEdit, s.grid.OnSelect = 7, s.rename, func(grid.Range) { s.enable() }
	s.up = view.Flat("", theme.MoveUpIcon(), func() { s.move(-1) })
	s.down = view.Flat("", theme.MoveDownIcon(), func() { s.move(1) })
	s.merge = view.Flat(i18n.T("Merge…"), nil, s.askMerge)
	s.split = view.Flat(i18n.T("Reset"), nil, func() { p.edit(func(c *table.Choices) { c.Merge, c.Order = nil, nil }) })
	s.exact = widget.NewCheck(i18n.T("Case and spaces matter"), func(exact bool) { p.edit(func(c *table.Choices) { c.Exact = exact }) })
	s.content = container.NewVBox(captioned(i18n.T("States (type over one to rename it)"), s.grid),
		container.NewHBox(s.up, s.down, s.merge, s.split), s.exact)
	return s
}

func (s *statesSection) show(c *table.Column) {
	if view.SetVisible(s.content, c.Kind() == table.Categorical); c.Kind() != table.Categorical {
		return
	}
	s.states, s.counts = c.States(), make(map[string]int, len(c.States()))
	for state, count := range c.Counts() {
		s.counts[s.states[state]] = count
	}
	if s.name == c.Name() {
		s.grid.Update(s.gridContent())
	} else {
		s.grid.SetContent(s.gridContent())
	}
	s.name, s.exact.Checked = c.Name(), c.Choices().Exact
	s.exact.Refresh()
	view.Enable(s.split, len(c.Choices().Merge)+len(c.Choices().Order) > 0)
	s.enable()
}

func (s *statesSection) gridContent() grid.Content {
	states, counts := s.states, s.counts
	return grid.Content{Rows: len(states), Columns: 2, Trailing: 1, MinWidth: 120, Empty: i18n.T("No values"),
		Header: func(column int) grid.Cell {
			return [...]grid.Cell{{Text: i18n.T("State")}, {Text: i18n.T("Rows"), Align: render.Right}}[column]
		},
		Cell: func(row, column int) grid.Cell {
			if column == 0 {
				return grid.Cell{Text: states[row]}
			}
			return grid.Cell{Text: strconv.Itoa(counts[states[row]]), Align: render.Right, Tone: grid.Muted}
		}}
}

func (s *statesSection) enable() {
	row := s.grid.Active().Row
	view.Enable(s.up, row > 0)
	view.Enable(s.down, row < len(s.states)-1)
	view.Enable(s.merge, len(s.states) > 1)
}

func (s *statesSection) move(step int) {
	row, order := s.grid.Active().Row, slices.Clone(s.states)
	order[row], order[row+step] = order[row+step], order[row]
	s.states = order
	s.grid.Update(s.gridContent())
	s.grid.Select(grid.Place{Row: row + step})
	s.panel.edit(func(c *table.Choices) { c.Order = order })
}

// rename also merges, if the name is another state's.
func (s *statesSection) rename(at grid.Place, name string) error {
	if name = strings.TrimSpace(name); name == "" {
		return i18n.Errorf("A state needs a name. To make it a gap, add it to the marks for a gap.")
	}
	if old := s.states[at.Row]; name != old {
		order := slices.Clone(s.states)
		order[at.Row] = name
		s.panel.edit(func(c *table.Choices) { *c = c.Merging(name, old); c.Order = order })
	}
	return nil
}

func (s *statesSection) askMerge() {
	row := s.grid.Active().Row
	state, others := s.states[row], slices.Delete(slices.Clone(s.states), row, row+1)
	modal.Pick(s.panel.host.Window().Canvas(), i18n.T("Which states should count as %q?", state), others, nil, func(picked []string) {
		if len(picked) > 0 {
			s.panel.edit(func(c *table.Choices) { *c = c.Merging(state, picked...) })
		}
	})
}
