package formats

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/charset"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
)

// A draft is a network as a reader finds it. It keeps only its first fault, so that readers need not check
// each step. Places are offsets into text.
type draft struct {
	text  string
	err   error
	notes []string

	doc         network.Document
	nodes       []*draftNode
	byName      map[string]*draftNode
	cells       int
	annotations []string
}

// A draftNode is a node under the names that its file gives it.
type draftNode struct {
	network.Node
	look  network.Look
	index int
	// at is where the node is declared, and tableAt where its parents or its table are.
	at, tableAt int
	linked      bool

	stateIndex map[string]int
}

func newDraft(text string) *draft { return &draft{text: text, byName: map[string]*draftNode{}} }

// line numbers the line that holds an offset, whichever line ending the file uses.
func (d *draft) line(at int) int {
	before := d.text[:min(at, len(d.text))]
	return 1 + max(strings.Count(before, "\n"), strings.Count(before, "\r"))
}

// failAt records a fault. If its line is not UTF-8, then that is the likelier cause.
func (d *draft) failAt(at int, cause error) {
	if d.err != nil {
		return
	}
	at = max(min(at, len(d.text)), 0)
	line := d.text[strings.LastIndexAny(d.text[:at], "\r\n")+1:]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	if d.err = i18n.Errorf("line %d: %w", d.line(at), cause); !utf8.ValidString(line) {
		d.err = &charset.Error{Line: d.line(at)}
	}
}

func (d *draft) note(note string) { d.notes = append(d.notes, note) }

// declare adds a node.
func (d *draft) declare(name string, at int) *draftNode {
	n := &draftNode{index: len(d.nodes), at: at, tableAt: at}
	n.Name = name
	switch {
	case d.byName[name] != nil:
		d.failAt(at, i18n.Errorf("there is already a node named %q", name))
	case len(d.nodes) == MaxNodes:
		d.failAt(at, i18n.Errorf("the file has more than %d nodes, which is the limit", MaxNodes))
	default:
		d.nodes, d.byName[name] = append(d.nodes, n), n
	}
	return n
}

// link gives a declared node its parents, and returns it with the size of its table, or nil after a fault.
func (d *draft) link(child string, parents []string, at int) (*draftNode, int) {
	if len(parents) > MaxParents {
		d.failAt(at, i18n.Errorf("node %q has %d parents; the limit is %d", child, len(parents), MaxParents))
		return nil, 0
	}
	var variables []cases.Variable
	var family []int
	for _, name := range append([]string{child}, parents...) {
		member := d.byName[name]
		if member == nil {
			d.failAt(at, i18n.Errorf("no node named %q is declared", name))
			return nil, 0
		}
		if len(member.States) == 0 {
			d.failAt(member.at, i18n.Errorf("node %q has no states", name))
		}
		variables, family = append(variables, member.Variable), append(family, member.index)
	}
	n := d.byName[child]
	cells, err := network.Cells(n.Variable, variables[1:])
	switch d.cells += cells; {
	case n.linked:
		d.failAt(at, i18n.Errorf("node %q has two tables", child))
	case err != nil:
		d.failAt(at, err)
	case d.cells > MaxTotalCells:
		d.failAt(at, i18n.Errorf("the tables have more than %d cells in all, which is the limit", MaxTotalCells))
	}
	if d.err != nil {
		return nil, 0
	}
	n.Parents, n.tableAt, n.linked = family[1:], at, true
	return n, cells
}

// state finds one of the node's states by name.
func (n *draftNode) state(name string) (int, bool) {
	if len(n.States) <= 6 {
		return n.State(name)
	}
	if n.stateIndex == nil {
		n.stateIndex = make(map[string]int, len(n.States))
		for k, state := range n.States {
			n.stateIndex[state] = k
		}
	}
	k, ok := n.stateIndex[name]
	return k, ok
}

// childFastest reorders a table in which the child's state changes slowest.
func childFastest(table []float64, states int) []float64 {
	if len(table)%states != 0 {
		return table // to be refused for its size
	}
	rows, turned := len(table)/states, make([]float64, len(table))
	for i, p := range table {
		turned[i%rows*states+i/rows] = p
	}
	return turned
}

// finish checks the draft, and makes a document of it.
func (d *draft) finish() (*network.Document, []string, error) {
	if d.err != nil {
		return nil, nil, d.err
	}
	if !d.annotate() && len(d.nodes) == 0 {
		return nil, nil, i18n.Errorf("the file has no nodes")
	}
	if d.ownText(); d.err != nil {
		return nil, nil, d.err
	}
	nodes := make([]network.Node, len(d.nodes))
	var bare []string
	for v, n := range d.nodes {
		if nodes[v] = n.Node; n.CPT == nil {
			bare = append(bare, n.Name)
		}
		if n.look.Label == n.Name {
			n.look.Label = ""
		}
		if n.look != (network.Look{}) {
			if d.doc.Looks == nil {
				d.doc.Looks = map[string]network.Look{}
			}
			d.doc.Looks[n.Name] = n.look
		}
	}
	net, err := network.New(nodes)
	if err != nil {
		return nil, nil, d.trace(err)
	}
	if len(bare) > 0 {
		d.note(i18n.T("These nodes have no table in the file, and were given even probabilities: %s.", some(bare)))
	}
	doc := d.doc // a copy, which does not keep the draft alive
	doc.Net = net
	return &doc, d.notes, nil
}

// trace adds its line to a fault that the network found.
func (d *draft) trace(err error) error {
	at := 0
	if fault, ok := errors.AsType[*network.NodeError](err); ok {
		n := d.nodes[fault.Node]
		if _, alone := network.New([]network.Node{{Variable: n.Variable}}); alone != nil {
			at = n.at
		} else {
			at = n.tableAt
		}
	} else if cycle, ok := errors.AsType[*network.CycleError](err); ok {
		at = d.nodes[slices.IndexFunc(d.nodes, func(n *draftNode) bool { return n.Name == cycle.Nodes[0] })].tableAt
	}
	d.failAt(at, err)
	return d.err
}

// ownText copies the strings that the document keeps out of the file's text, and sees that they are UTF-8.
// A name that is not is a fault; in a description the stray bytes are marked.
func (d *draft) ownText() {
	name := func(s *string) {
		if *s = strings.Clone(*s); !utf8.ValidString(*s) && d.err == nil {
			at := strings.Index(d.text, *s)
			if at < 0 { // it was escaped
				at = firstInvalid(d.text)
			}
			d.err = &charset.Error{Line: d.line(at)}
		}
	}
	marked := false
	prose := func(s *string) {
		marked = marked || !utf8.ValidString(*s)
		*s = strings.Clone(strings.ToValidUTF8(*s, "\uFFFD"))
	}
	name(&d.doc.Name)
	prose(&d.doc.Description)
	for i := range d.doc.Notes {
		prose(&d.doc.Notes[i].Text)
	}
	for _, n := range d.nodes {
		name(&n.Name)
		name(&n.look.Label)
		for k := range n.States {
			name(&n.States[k])
		}
		prose(&n.look.Comment)
	}
	if marked {
		d.note(i18n.T("Some characters in the file's comments are not UTF-8; to see them, convert the file with its encoding named (--encoding)."))
	}
}

// some lists the first few of many names.
func some(names []string) string {
	const most = 5
	if len(names) > most {
		return i18n.T("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
