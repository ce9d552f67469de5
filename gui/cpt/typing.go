package cpt

import (
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/grid"
)

// typed takes the text of one cell.
func (t *Table) typed(at grid.Place, text string) error {
	cell := grid.Range{First: at, Last: at}
	switch strings.TrimSpace(text) {
	case "=", "＝":
		return t.complement(cell)
	case "":
		return t.clear(cell)
	}
	return t.enter(i18n.T("Type probability"), cell, [][]string{{text}})
}

func (t *Table) paste(into grid.Range, block [][]string) error {
	return t.enter(i18n.T("Paste probabilities"), into, block)
}

// spread splits lines that have spaces or semicolons between their numbers, as text from a paper has.
func spread(block [][]string) [][]string {
	for i, line := range block {
		if len(line) > 1 {
			continue
		}
		if _, err := parse(line[0]); err != nil && strings.TrimSpace(line[0]) != "" {
			block[i] = strings.Fields(strings.NewReplacer(";", " ", ", ", " ").Replace(line[0] + " "))
		}
	}
	return block
}

// enter puts a block of numbers into the table: all of them, or with an error none.
func (t *Table) enter(label string, into grid.Range, block [][]string) error {
	cells := max(len(block)*len(block[0]), into.Rows()*into.Columns())
	return t.edit(label, cells, func(doc *network.Document, v int) (*network.Document, error) {
		block := spread(block)
		for len(block) > 1 && strings.TrimSpace(strings.Join(block[len(block)-1], "")) == "" {
			block = block[:len(block)-1]
		}
		e := &entry{doc: doc, v: v, node: doc.Net.Node(v), rows: network.Drafts{}}
		place := e.byPosition
		if e.hasHeadings(block) {
			place = e.byName
		}
		if err := place(into, block); err != nil {
			return nil, err
		}
		return doc.TypeRows(e.node.Name, e.rows)
	})
}

// An entry gathers the rows of node v that a block changes.
type entry struct {
	doc  *network.Document
	v    int
	node *network.Node
	rows network.Drafts
}

func (e *entry) set(row, state int, text string) (err error) {
	if e.rows[row] == nil {
		values, _ := e.doc.TypedRow(e.v, row)
		e.rows[row] = slices.Clone(values)
	}
	if e.rows[row][state] = 0; strings.TrimSpace(text) != "" {
		e.rows[row][state], err = parse(text)
	}
	return err
}

// byPosition lays a block down from the selection's first cell. As in a spreadsheet, it is repeated if the
// selection is a whole number of times its size.
func (e *entry) byPosition(into grid.Range, block [][]string) error {
	height, width := len(block), 0
	for _, line := range block {
		width = max(width, len(line))
	}
	if width == 0 {
		_, err := parse("")
		return err
	}
	rows, columns := height, width
	if into.Rows()%height == 0 {
		rows = into.Rows()
	}
	if into.Columns()%width == 0 {
		columns = into.Columns()
	}
	room := grid.Place{Row: e.node.Rows() - into.First.Row, Column: len(e.node.States) - into.First.Column}
	for row := range min(rows, room.Row) {
		for column := range min(columns, room.Column) {
			if line := block[row%height]; column%width < len(line) {
				if err := e.set(into.First.Row+row, into.First.Column+column, line[column%width]); err != nil {
					return err
				}
			}
		}
	}
	if rows > room.Row || columns > room.Column {
		return i18n.Errorf("A block of %d × %d cells does not fit: from here the table has %d × %d.", height, width, room.Row, room.Column)
	}
	return nil
}

// hasHeadings reports whether a block's first line names states. States may have numbers for names, such as
// 0 and 1; such a line counts as headings only if it names a parent too.
func (e *entry) hasHeadings(block [][]string) bool {
	names := slices.Concat(e.node.States, e.doc.Net.Names(e.node.Parents))
	return len(block) > 1 && slices.ContainsFunc(block[0], func(cell string) bool {
		_, err := parse(cell)
		return err != nil && findName(names, cell) >= 0
	})
}

// byName matches a block's columns to states by their headings, and its lines to rows by the parents'
// states if it has them, so that the order in the spreadsheet does not matter.
func (e *entry) byName(into grid.Range, block [][]string) error {
	node, headings := e.node, block[0]
	parents := e.doc.Net.Names(node.Parents)
	columns, states := make([]int, len(parents)), make([]int, len(headings))
	for i, parent := range parents {
		columns[i] = findName(headings, parent)
	}
	named := len(parents) > 0 && slices.Max(columns) >= 0
	if i := slices.Index(columns, -1); named && i >= 0 {
		return i18n.Errorf("The pasted table has no column for the parent %q.", parents[i])
	}
	for column, heading := range headings {
		if slices.Contains(columns, column) {
			states[column] = -1
		} else if states[column] = findName(node.States, heading); states[column] < 0 {
			return i18n.Errorf("The heading %.40q is neither a state nor a parent of %s.", heading, node.Name)
		}
	}
	if room := node.Rows() - into.First.Row; !named && len(block)-1 > room {
		return i18n.Errorf("A block of %d × %d cells does not fit: from here the table has %d × %d.", len(block)-1, len(headings), room, len(node.States))
	}
	above := make([]string, len(parents))
	for i, line := range block[1:] {
		if len(line) != len(headings) {
			return i18n.Errorf("Line %d of the pasted table does not have one cell for each heading.", i+2)
		}
		row := into.First.Row + i
		if named {
			row = 0
			for j, p := range node.Parents {
				if cell := line[columns[j]]; cell != "" { // Merged cells are copied as one name and then blanks.
					above[j] = cell
				}
				k := findName(e.doc.Net.Node(p).States, above[j])
				if k < 0 {
					return i18n.Errorf("%.40q is not a state of %s.", above[j], parents[j])
				}
				row = row*len(e.doc.Net.Node(p).States) + k
			}
		}
		for column, state := range states {
			if state < 0 {
				continue
			}
			if err := e.set(row, state, line[column]); err != nil {
				return err
			}
		}
	}
	return nil
}

// findName prefers an exact match, but allows for a spreadsheet's turning "true" into "TRUE".
func findName(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(s string) bool { return strings.EqualFold(strings.TrimSpace(s), strings.TrimSpace(name)) })
}
