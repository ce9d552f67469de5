// Package table holds people's data as columns, reads and writes it, and codes it as cases.
//
// A column keeps its cells as the file spelled them, beside what they were taken to mean, so every choice
// made on import can be changed afterwards. Slices that tables and columns return are shared: do not write
// to them.
package table

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/parallel"
	"github.com/credence-bn/credence/engine/table/cell"
	"github.com/credence-bn/credence/engine/table/source"
)

// A Table is an immutable set of columns of equal length.
type Table struct {
	columns []*Column
	notes   []string
}

// New makes a table of columns, which must be of equal length. A repeated name gets a number.
func New(columns ...*Column) *Table {
	t := &Table{columns: slices.Clone(columns)}
	for i, name := range distinctNames(t.Names()) {
		if columns[i].Rows() != t.Rows() {
			panic(fmt.Sprintf("table: column %q has %d rows, not %d", name, columns[i].Rows(), t.Rows()))
		}
		if name != columns[i].name {
			t.columns[i] = columns[i].Named(name)
		}
	}
	return t
}

func distinctNames(names []string) []string {
	next := make(map[string]int, len(names))
	for _, name := range names {
		next[name] = 1
	}
	distinct := slices.Clone(names)
	for i, name := range names {
		for n := next[name]; n > 1 && next[distinct[i]] > 0; n++ {
			distinct[i], next[name] = fmt.Sprint(name, "_", n), n
		}
		next[name]++
		next[distinct[i]] = max(next[distinct[i]], 1)
	}
	return distinct
}

// FromCases shows coded cases as a table. Their weights become a column NumCases.
func FromCases(set *cases.Set) *Table {
	columns := make([]*Column, len(set.Variables))
	for v, variable := range set.Variables {
		columns[v] = CategoricalColumn(variable.Name, variable.States, set.Columns[v])
	}
	if set.Weights != nil {
		weights := NumericColumn(source.WeightName, set.Weights)
		weights.choices.Role, weights.role = Weight, Weight
		columns = append(columns, weights)
	}
	return New(columns...)
}

// Rows is the number of rows.
func (t *Table) Rows() int {
	if len(t.columns) == 0 {
		return 0
	}
	return t.columns[0].Rows()
}

// Columns lists every column, used or not.
func (t *Table) Columns() []*Column { return t.columns }

// Names lists the columns' names.
func (t *Table) Names() []string {
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = c.name
	}
	return names
}

// Index finds a column by its name, forgiving case and spaces where only one column fits.
func (t *Table) Index(name string) (int, bool) { return newLexicon(t.Names()).find(name) }

// Find is Index for a name that the user gave.
func (t *Table) Find(name string) (*Column, error) {
	i, ok := t.Index(name)
	if !ok {
		return nil, noSuchColumn(name, t.Names())
	}
	return t.columns[i], nil
}

func noSuchColumn(name string, names []string) error {
	return i18n.Errorf("there is no column %q; the columns are %s", name, list(names))
}

// list joins the first few items for a message.
func list(items []string) string {
	const most = 20
	if len(items) > most {
		return i18n.T("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// Weights says how many cases each row stands for. Nil means one each.
func (t *Table) Weights() []float64 {
	for _, c := range t.columns {
		if c.role == Weight {
			return c.Numbers()
		}
	}
	return nil
}

// Notes tells what was assumed about the layout of the file. Cases and Bind return the notes on its cells.
func (t *Table) Notes() []string { return slices.Clip(t.notes) }

// WithNotes returns the table with more notes.
func (t *Table) WithNotes(notes ...string) *Table {
	return &Table{columns: t.columns, notes: slices.Concat(t.notes, notes)}
}

// WithColumn replaces the column of the same name, or else adds one at the end.
func (t *Table) WithColumn(c *Column) *Table {
	if i := slices.Index(t.Names(), c.name); i >= 0 {
		return t.replacing(i, c)
	}
	return New(append(slices.Clip(t.columns), c)...).WithNotes(t.notes...)
}

func (t *Table) replacing(i int, c *Column) *Table {
	columns := slices.Clone(t.columns)
	for j, other := range columns {
		if c.role == Weight && other.role == Weight {
			former := *other
			former.choices.Role, former.role = Ignore, Ignore
			columns[j] = &former
		}
	}
	columns[i] = c
	return New(columns...).WithNotes(t.notes...)
}

// WithChoices reads a column's cells again under other choices.
func (t *Table) WithChoices(column int, choices Choices) (*Table, error) {
	c := t.columns[column]
	changed, err := interpret(c.heading, c.cells, choices, false)
	if err != nil {
		return nil, err
	}
	return t.replacing(column, changed), nil
}

// WithCell corrects one cell. Its column keeps its kind and its role.
func (t *Table) WithCell(row, column int, text string) (*Table, error) {
	c := t.columns[column]
	text = strings.TrimSpace(text)
	choices := c.choices
	choices.Kind = c.kind
	changed, err := interpret(c.heading, c.cells.With(row, text), choices, false)
	if err != nil {
		return nil, err
	}
	if word, _ := changed.cells.At(row); changed.isStray(word) {
		return nil, i18n.Errorf("%q is not a number, and column %q is numeric", cell.Excerpt(text), c.name)
	}
	changed.role, changed.reason = c.role, c.reason
	return t.replacing(column, changed), nil
}

// Subset returns the given rows, which may repeat. Every column keeps its kind and all its states.
func (t *Table) Subset(rows []int) *Table {
	subset := &Table{columns: make([]*Column, len(t.columns)), notes: t.notes}
	_ = parallel.For(context.Background(), len(t.columns), func(_, i int) error { // no task fails
		subset.columns[i] = t.columns[i].pick(rows)
		return nil
	})
	return subset
}
