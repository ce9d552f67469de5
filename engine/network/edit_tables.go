package network

import (
	"maps"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/kernel"
)

// SetTable replaces a node's whole table, and with it any counts and drafts.
func (d *Document) SetTable(name string, table []float64) (*Document, error) {
	v, err := d.find(name)
	if err != nil {
		return d, err
	}
	nodes := d.Net.Nodes()
	nodes[v].CPT, nodes[v].Counts = table, nil
	edited, err := d.withNodes(nodes)
	if err == nil {
		edited.setDrafts(name, nil)
	}
	return edited, err
}

// TypeRows enters rows of a table exactly as they were typed. Those that sum to 1 go into the network,
// and the others are kept as drafts: none is rescaled. If only drafts change, Net stays the same pointer.
func (d *Document) TypeRows(name string, rows map[int][]float64) (*Document, error) {
	// Wide enough for the rounding of decimals that sum to 1 on paper, and no wider.
	const typedTolerance = 1e-9
	v, err := d.find(name)
	if err != nil {
		return d, err
	}
	node, drafts := &d.Net.nodes[v], Drafts{}
	maps.Copy(drafts, d.Drafts[name])
	var table []float64
	for row, values := range rows {
		if row < 0 || row >= node.Rows() || len(values) != len(node.States) {
			return d, i18n.Errorf("the numbers do not fit the table of %q", name)
		}
		if i := slices.IndexFunc(values, func(p float64) bool { return !(p >= 0) || math.IsInf(p, 0) }); i >= 0 {
			return d, i18n.Errorf("%g is not a probability", values[i])
		}
		if math.Abs(kernel.Sum(values)-1) > typedTolerance {
			drafts[row] = values
			continue
		}
		if delete(drafts, row); !slices.Equal(values, node.Row(row)) {
			if table == nil {
				table = slices.Clone(node.CPT)
			}
			copy(table[row*len(values):], values)
		}
	}
	edited := *d
	edited.setDrafts(name, drafts)
	if table == nil {
		return &edited, nil
	}
	nodes := d.Net.Nodes()
	nodes[v].CPT = table
	return edited.withNodes(nodes)
}

// TypedRow is a row of v's table as the user sees it: its draft if it has one. It is to be read only.
func (d *Document) TypedRow(v, row int) (values []float64, draft bool) {
	node := &d.Net.nodes[v]
	if values := d.Drafts[node.Name][row]; len(values) == len(node.States) {
		return values, true
	}
	return node.Row(row), false
}

// setDrafts replaces one node's drafts, in a fresh copy of a document.
func (d *Document) setDrafts(name string, drafts Drafts) {
	if len(drafts) == 0 && d.Drafts[name] == nil {
		return
	}
	all := map[string]Drafts{}
	maps.Copy(all, d.Drafts)
	if all[name] = drafts; len(drafts) == 0 {
		delete(all, name)
	}
	d.Drafts = all
}

// pickRows returns the drafts of a table that is made of the given rows.
func (d Drafts) pickRows(rows []int) Drafts {
	picked := Drafts{}
	for to, from := range rows {
		if draft, ok := d[from]; ok {
			picked[to] = draft
		}
	}
	return picked
}
