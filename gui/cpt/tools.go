package cpt

import (
	"maps"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/grid"
)

// Normalise scales the draft rows in the selection to sum to 1, or all drafts if it holds none.
func (t *Table) Normalise() {
	t.grid.Complain(t.rewriteDrafts(i18n.T("Normalise"), func(_ int, values []float64) error {
		if total(values) == 0 {
			return i18n.Errorf("A row of zeros cannot be normalised. Type a number in it, or choose Uniform.")
		}
		network.Normalise(values, len(values))
		return nil
	}))
}

// Discard puts back the old numbers of the draft rows in the selection, or of all drafts if it holds none.
func (t *Table) Discard() {
	node := t.node()
	t.grid.Complain(t.rewriteDrafts(i18n.T("Discard draft"), func(row int, values []float64) error {
		copy(values, node.Row(row))
		return nil
	}))
}

// Complement gives the selected cells of each row what the others leave over.
func (t *Table) Complement() { t.grid.Complain(t.complement(t.grid.Selection())) }

// Uniform makes the selected rows uniform.
func (t *Table) Uniform() {
	t.grid.Complain(t.rewrite(i18n.T("Make uniform"), t.grid.Selection(), func(_ int, values []float64) error {
		clear(values)
		network.Normalise(values, len(values))
		return nil
	}))
}

func (t *Table) complement(cells grid.Range) error {
	return t.rewrite(i18n.T("Complement"), cells, func(_ int, values []float64) error {
		chosen := values[cells.First.Column : cells.Last.Column+1]
		others := total(values[:cells.First.Column]) + total(values[cells.Last.Column+1:])
		if others > 1+1e-12 {
			return i18n.Errorf("The other cells of the row already sum to %s, so nothing is left over.", format(others))
		}
		network.Normalise(chosen, len(chosen))
		for k := range chosen {
			chosen[k] *= tidy(1 - others)
		}
		return nil
	})
}

func (t *Table) clear(cells grid.Range) error {
	return t.rewrite(i18n.T("Clear probabilities"), cells, func(_ int, values []float64) error {
		clear(values[cells.First.Column : cells.Last.Column+1])
		return nil
	})
}

// A rowChange alters a copy of a row as it is shown.
type rowChange func(row int, values []float64) error

// rewriteDrafts falls back on all drafts because Enter has usually moved on from the row just typed.
func (t *Table) rewriteDrafts(label string, change rowChange) error {
	drafts, cells := len(t.doc.Drafts[t.name]), t.grid.Selection()
	if drafts == 0 && !t.edits.Busy() {
		t.host.Status(i18n.T("Every row already sums to 1."))
		return nil
	}
	return t.edit(label, drafts*len(t.node().States), func(doc *network.Document, v int) (*network.Document, error) {
		node := doc.Net.Node(v)
		all := slices.DeleteFunc(slices.Sorted(maps.Keys(doc.Drafts[node.Name])), func(row int) bool { return row < 0 || row >= node.Rows() })
		rows := slices.DeleteFunc(slices.Clone(all), func(row int) bool { return row < cells.First.Row || row > cells.Last.Row })
		if len(rows) == 0 {
			rows = all
		}
		return rewritten(doc, v, rows, change)
	})
}

func (t *Table) rewrite(label string, cells grid.Range, change rowChange) error {
	return t.edit(label, cells.Rows()*len(t.node().States), func(doc *network.Document, v int) (*network.Document, error) {
		rows := make([]int, cells.Rows())
		for i := range rows {
			rows[i] = cells.First.Row + i
		}
		return rewritten(doc, v, rows, change)
	})
}

// rewritten enters the changed rows of node v as if they had been typed.
func rewritten(doc *network.Document, v int, rows []int, change rowChange) (*network.Document, error) {
	changed := network.Drafts{}
	for _, row := range rows {
		shown, _ := doc.TypedRow(v, row)
		values := slices.Clone(shown)
		if err := change(row, values); err != nil {
			return nil, err
		}
		if !slices.Equal(values, shown) {
			changed[row] = values
		}
	}
	if len(changed) == 0 {
		return doc, nil
	}
	return doc.TypeRows(doc.Net.Node(v).Name, changed)
}

func (t *Table) menu(at grid.Place) []*fyne.MenuItem {
	node := t.node()
	switch {
	case at.Row >= 0:
		discard := fyne.NewMenuItem(i18n.T("Discard draft"), t.Discard)
		discard.Disabled = len(t.doc.Drafts[t.name]) == 0
		return []*fyne.MenuItem{fyne.NewMenuItem(i18n.T("Normalise"), t.Normalise), fyne.NewMenuItem(i18n.T("Complement"), t.Complement),
			fyne.NewMenuItem(i18n.T("Uniform"), t.Uniform), discard}
	case at.Column < 0:
		return t.moveItems(i18n.T("Reorder parents"), t.doc.Net.Names(node.Parents), ^at.Column, (*network.Document).ReorderParents)
	case at.Column < len(node.States):
		return t.moveItems(i18n.T("Reorder states"), node.States, at.Column, (*network.Document).ReorderStates)
	}
	return nil
}

// moveItems offers to swap names[i] with each of its neighbours.
func (t *Table) moveItems(label string, names []string, i int, reorder func(*network.Document, string, []string) (*network.Document, error)) []*fyne.MenuItem {
	name, cells := t.name, len(t.node().CPT)
	swap := func(text string, j int) *fyne.MenuItem {
		return &fyne.MenuItem{Label: text, Disabled: j < 0 || j >= len(names), Action: func() {
			order := slices.Clone(names)
			order[i], order[j] = order[j], order[i]
			t.grid.Complain(t.edit(label, cells, func(doc *network.Document, _ int) (*network.Document, error) { return reorder(doc, name, order) }))
		}}
	}
	return []*fyne.MenuItem{swap(i18n.T("Move left"), i-1), swap(i18n.T("Move right"), i+1)}
}
