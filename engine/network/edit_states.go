package network

import (
	"slices"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/kernel"
)

// added stands, in a list of where states or rows come from, for one that is new.
const added = -1

// AddState gives a node a last state, of probability 0. Its children's new rows are uniform.
func (d *Document) AddState(name, state string) (*Document, error) {
	v, err := d.find(name)
	if err != nil {
		return d, err
	}
	states := d.Net.nodes[v].States
	return d.withStates(v, append(slices.Clip(states), state), append(upTo(len(states)), added))
}

// RenameState renames a state, in evidence and scenarios too.
func (d *Document) RenameState(name, state, to string) (*Document, error) {
	v, k, err := d.findState(name, state)
	if err != nil {
		return d, err
	}
	states := d.Net.nodes[v].States
	return d.withStates(v, put(states, k, to), upTo(len(states)))
}

// RemoveState removes a state, and its rows in the children's tables. The other states keep their odds.
func (d *Document) RemoveState(name, state string) (*Document, error) {
	v, k, err := d.findState(name, state)
	if err != nil {
		return d, err
	}
	states := d.Net.nodes[v].States
	if len(states) == 1 {
		return d, i18n.Errorf("node %q must keep at least one state", name)
	}
	origin := without(upTo(len(states)), k)
	return d.withStates(v, cases.Pick(states, origin), origin)
}

// ReorderStates lists a node's states in another order. Every probability moves with its state.
func (d *Document) ReorderStates(name string, states []string) (*Document, error) {
	v, err := d.find(name)
	if err != nil {
		return d, err
	}
	origin, ok := permutation(d.Net.nodes[v].States, states)
	if !ok {
		return d, i18n.Errorf("the new order must name each state of %q once", name)
	}
	return d.withStates(v, states, origin)
}

// withStates gives v new states; origin has the old place of each, or added.
func (d *Document) withStates(v int, states []string, origin []int) (*Document, error) {
	nodes, old := d.Net.Nodes(), &d.Net.nodes[v]
	nodes[v].States = trimmed(states)
	edited := *d
	if !slices.Equal(origin, upTo(len(old.States))) {
		nodes[v].Cuts = nil // The states are no longer the bins, in order.
		children := d.Net.graph.Children()[v]
		variables := put(d.Net.Variables(), v, nodes[v].Variable)
		for _, c := range append(children, v) {
			if _, err := Cells(variables[c], cases.Pick(variables, nodes[c].Parents)); err != nil {
				return d, err
			}
		}
		nodes[v].CPT, nodes[v].Counts = old.pickStates(origin)
		drafts := Drafts{}
		for row, draft := range d.Drafts[old.Name] {
			drafts[row] = pickOr(draft, origin, 0)
		}
		edited.setDrafts(old.Name, drafts)
		for _, c := range children {
			rows := d.Net.rowsUnder(nodes[c].Parents, v, origin)
			nodes[c] = nodes[c].pickRows(rows)
			edited.setDrafts(nodes[c].Name, d.Drafts[nodes[c].Name].pickRows(rows))
		}
	}
	edited.rewriteFindings(func(f *Finding) bool {
		return f.Variable != old.Name || f.restate(old.States, nodes[v].States, origin)
	})
	restated, err := edited.withNodes(nodes)
	if err != nil {
		return d, err
	}
	if drafts := restated.Drafts[old.Name]; len(drafts) > 0 && len(states) < len(old.States) {
		return restated.TypeRows(old.Name, drafts) // With a state gone, a draft may be complete.
	}
	return restated, nil
}

// restate carries a finding over to new states, and reports whether it still says anything.
func (f *Finding) restate(before, after []string, origin []int) bool {
	if len(f.Likelihood) > 0 {
		// The finding says nothing of a new state, which is thus as likely as the others are on average.
		f.Likelihood = pickOr(f.Likelihood, origin, kernel.Sum(f.Likelihood)/float64(len(f.Likelihood)))
		return kernel.Sum(f.Likelihood) > 0
	}
	was := slices.Index(before, f.State)
	k := slices.Index(origin, was)
	if was < 0 || k < 0 {
		return false
	}
	f.State = after[k]
	return true
}

// pickStates returns the table and counts for the states that origin lists.
func (n *Node) pickStates(origin []int) (table, counts []float64) {
	table, counts = make([]float64, 0, n.Rows()*len(origin)), slices.Clone(n.Counts)
	for row := range n.Rows() {
		picked := pickOr(n.Row(row), origin, 0)
		if len(origin) < len(n.States) {
			if counts != nil {
				counts[row] *= kernel.Sum(picked)
			}
			Normalise(picked, len(picked))
		}
		table = append(table, picked...)
	}
	return table, counts
}

// rowsUnder gives the old row, or added, behind each row of a table once its parent v has new states.
func (n *Network) rowsUnder(parents []int, v int, origin []int) []int {
	rows := []int{0}
	for _, p := range parents {
		size := len(n.nodes[p].States)
		states := origin
		if p != v {
			states = upTo(size)
		}
		next := make([]int, 0, len(rows)*len(states))
		for _, row := range rows {
			for _, k := range states {
				if row == added || k == added {
					next = append(next, added)
				} else {
					next = append(next, row*size+k)
				}
			}
		}
		rows = next
	}
	return rows
}

// pickRows returns the node with a table made of the given rows; an added one is uniform.
func (n *Node) pickRows(rows []int) Node {
	picked := *n
	picked.CPT = make([]float64, len(rows)*len(n.States))
	for to, from := range rows {
		if from == added {
			Normalise(picked.Row(to), len(n.States))
		} else {
			copy(picked.Row(to), n.Row(from))
		}
	}
	if n.Counts != nil {
		picked.Counts = pickOr(n.Counts, rows, 0)
	}
	return picked
}

func (d *Document) findState(name, state string) (v, k int, err error) {
	if v, err = d.find(name); err != nil {
		return 0, 0, err
	}
	k, ok := d.Net.nodes[v].State(state)
	if !ok {
		return 0, 0, i18n.Errorf("node %q has no state named %q", name, state)
	}
	return v, k, nil
}

// pickOr returns the values at the given places, and otherwise for a place that does not exist.
func pickOr(values []float64, places []int, otherwise float64) []float64 {
	picked := make([]float64, len(places))
	for i, place := range places {
		if picked[i] = otherwise; place != added && place < len(values) {
			picked[i] = values[place]
		}
	}
	return picked
}

func upTo(n int) []int {
	places := make([]int, n)
	for i := range places {
		places[i] = i
	}
	return places
}
