package table

import (
	"slices"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/table/cell"
	"github.com/credence-bn/credence/engine/table/raw"
)

// AsSpelled returns a table that is written as its file spelled it: marks for gaps and variant spellings stay.
// It is for results that hand the user's own columns back.
func (t *Table) AsSpelled() *Table {
	columns := make([]*Column, len(t.columns))
	for i, c := range t.columns {
		spelled := *c
		spelled.verbatim = !c.cells.Comma || !c.HasNumbers() // decimal commas become points
		columns[i] = &spelled
	}
	return New(columns...)
}

// Filled puts a state in each gap of the column for which fill has one, and returns the rows that it filled.
// Other cells stay as they are, even those that are none of the states.
func (c *Column) Filled(states []string, fill []cases.State) (*Column, []int, error) {
	cells, wordOf := c.cells, make([]int, len(states))
	cells.Words = slices.Clone(cells.Words)
	for k, state := range states {
		if wordOf[k] = slices.Index(cells.Words, state); wordOf[k] < 0 {
			wordOf[k], cells.Words = len(cells.Words), append(cells.Words, state)
		}
		if cell.IsGapMark(state) {
			cells.Exact = append(slices.Clip(cells.Exact), state)
		}
	}
	narrow := cells.Values == nil && len(cells.Words) < int(cases.Gap)
	if narrow {
		cells.Codes = make([]cases.State, c.Rows())
	} else {
		cells.Codes, cells.Values = nil, make([]float64, c.Rows())
	}
	var rows []int
	for row, state := range fill {
		word, x := c.cells.At(row)
		if state != cases.Gap && c.IsGap(row) && !c.isStray(word) {
			word, rows = wordOf[state], append(rows, row)
		}
		switch {
		case narrow:
			cells.Codes[row] = cases.State(word)
		case word >= 0:
			cells.Values[row] = raw.Box(word)
		default:
			cells.Values[row] = x
		}
	}
	choices := c.choices
	if c.missing < c.Rows() {
		choices.Kind = c.kind
	}
	filled, err := interpret(c.heading, cells, choices, false)
	return filled, rows, err
}
