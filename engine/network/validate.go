package network

import (
	"math"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/kernel"
)

// A CycleError names the nodes of a directed cycle, with the first repeated at the end.
type CycleError struct{ Nodes []string }

func (e *CycleError) Error() string {
	return i18n.T("the arcs form a cycle: %s", strings.Join(e.Nodes, " → "))
}

// A NodeError is a fault in one node, which a reader can trace to a line of its file.
type NodeError struct {
	Node int
	Err  error
}

func (e *NodeError) Error() string { return e.Err.Error() }
func (e *NodeError) Unwrap() error { return e.Err }

// admit checks node v's name, states and parents, and enters it in the index and the graph.
func (n *Network) admit(v int) error {
	node := &n.nodes[v]
	if _, taken := n.index[node.Name]; taken {
		return &NodeError{v, i18n.Errorf("there is already a node named %q", node.Name)}
	}
	if err := checkVariable(node.Variable); err != nil {
		return &NodeError{v, err}
	}
	for i, p := range node.Parents {
		if p < 0 || p >= len(n.nodes) {
			return &NodeError{v, i18n.Errorf("node %q has a parent that does not exist", node.Name)}
		}
		if slices.Contains(node.Parents[:i], p) {
			return &NodeError{v, i18n.Errorf("node %q has the parent %q twice", node.Name, n.nodes[p].Name)}
		}
	}
	n.index[node.Name], n.graph[v] = v, node.Parents
	return nil
}

func checkVariable(v cases.Variable) error {
	switch {
	case v.Name == "":
		return i18n.Errorf("a node has no name")
	case len(v.States) == 0:
		return i18n.Errorf("node %q has no states", v.Name)
	case len(v.States) > cases.MaxStates:
		return i18n.Errorf("node %q has %d states; the limit is %d", v.Name, len(v.States), cases.MaxStates)
	case len(v.Cuts) > 0 && (len(v.Cuts) != len(v.States)-1 || !slices.IsSorted(v.Cuts)):
		return i18n.Errorf("node %q needs %d cut points in ascending order", v.Name, len(v.States)-1)
	}
	seen := make(map[string]bool, len(v.States))
	for _, state := range v.States {
		if state == "" {
			return i18n.Errorf("node %q has a state with no name", v.Name)
		}
		if seen[state] {
			return i18n.Errorf("node %q has two states named %q", v.Name, state)
		}
		seen[state] = true
	}
	return nil
}

// admitTable checks node v's table, and replaces it with a normalised copy if rounding calls for one.
func (n *Network) admitTable(v int) error {
	node := &n.nodes[v]
	parents := make([]cases.Variable, len(node.Parents))
	for i, p := range node.Parents {
		parents[i] = n.nodes[p].Variable
	}
	cells, err := Cells(node.Variable, parents)
	if err != nil {
		return &NodeError{v, err}
	}
	if node.CPT == nil {
		node.CPT, node.Counts = slices.Repeat([]float64{1 / float64(len(node.States))}, cells), nil
		return nil
	}
	if len(node.CPT) != cells {
		return &NodeError{v, i18n.Errorf("node %q has %d probabilities, but its states and parents call for %d", node.Name, len(node.CPT), cells)}
	}
	if node.Counts != nil && len(node.Counts) != node.Rows() {
		return &NodeError{v, i18n.Errorf("node %q has %d counts for %d rows", node.Name, len(node.Counts), node.Rows())}
	}
	copied := false
	for row := range node.Rows() {
		sum, err := sumRow(node.Row(row))
		if err != nil && len(node.Parents) == 0 {
			return &NodeError{v, i18n.Errorf("node %q: %w", node.Name, err)}
		} else if err != nil {
			return &NodeError{v, i18n.Errorf("node %q, row %s: %w", node.Name, n.RowName(v, row), err)}
		}
		if math.Abs(sum-1) <= exactEnough {
			continue
		}
		if !copied {
			node.CPT, copied = slices.Clone(node.CPT), true
		}
		for k := range node.States {
			node.Row(row)[k] /= sum
		}
	}
	return nil
}

func sumRow(row []float64) (float64, error) {
	if i := slices.IndexFunc(row, func(p float64) bool { return !(p >= 0) }); i >= 0 {
		return 0, i18n.Errorf("%g is not a probability", row[i])
	}
	sum := kernel.Sum(row)
	if math.Abs(sum-1) > RowTolerance {
		return 0, i18n.Errorf("the probabilities sum to %.6g, not 1", sum)
	}
	return sum, nil
}
