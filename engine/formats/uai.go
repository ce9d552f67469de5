package formats

import (
	"strconv"
	"strings"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
)

// uai is the format of the UAI inference competitions. A table's scope ends with its child, and the last
// of the scope changes fastest, as in our own tables.
func uai() Format {
	return Format{Name: "UAI", Extensions: []string{".uai"}, read: readUAI, write: writeUAI, names: naming{numbered: true}}
}

func readUAI(text string) (*network.Document, []string, error) {
	l := newLexer(text, syntax{comment: '#'})
	if l.keyword("MARKOV") {
		l.fail(i18n.Errorf("this is a Markov network, which has no directions, and Credence models only Bayesian networks"))
	} else if !l.keyword("BAYES") {
		l.unexpected(`"BAYES"`)
	}
	// The states are not spelt out in the file, so their names are shared rather than made for each node.
	states := numerals(cases.MaxStates)
	for v := range l.count(MaxNodes) {
		n := l.declare(strconv.Itoa(v), l.here())
		size := l.count(cases.MaxStates)
		if n.States = states[:size:size]; size == 0 {
			l.fail(i18n.Errorf("node %q has no states", n.Name))
		}
	}
	if at, tables := l.here(), l.count(MaxNodes); tables != len(l.nodes) {
		l.failAt(at, i18n.Errorf("a Bayesian network has a table for each of its %d nodes, but the file declares %d", len(l.nodes), tables))
	}
	children, sizes := make([]*draftNode, len(l.nodes)), make([]int, len(l.nodes))
	for i := 0; i < len(l.nodes) && l.err == nil; i++ {
		at := l.here()
		scope := make([]string, l.count(MaxParents+1))
		for j := range scope {
			scope[j] = strconv.Itoa(l.count(len(l.nodes) - 1))
		}
		if len(scope) == 0 {
			l.failAt(at, i18n.Errorf("a table belongs to no node"))
			break
		}
		children[i], sizes[i] = l.link(scope[len(scope)-1], scope[:len(scope)-1], at)
	}
	for i := 0; i < len(l.nodes) && l.err == nil; i++ {
		n := children[i]
		n.tableAt = l.here()
		if found := l.count(network.MaxCells); found != sizes[i] {
			l.failAt(n.tableAt, wrongSize(n, found, sizes[i]))
		}
		n.CPT = make([]float64, 0, min(sizes[i], len(text)-l.pos))
		for len(n.CPT) < sizes[i] && l.err == nil {
			l.more()
			n.CPT = append(n.CPT, l.number())
		}
	}
	if l.more() {
		l.unexpected(i18n.T("the end of the file"))
	}
	return l.finish()
}

func writeUAI(e *export) {
	sizes := make([]string, len(e.ids))
	for v := range sizes {
		sizes[v] = strconv.Itoa(len(e.states[v]))
	}
	e.printf("BAYES\n%d\n%s\n%[1]d\n", len(e.ids), strings.Join(sizes, " "))
	for v, id := range e.ids {
		scope := append(e.parents(v), id)
		e.printf("%d %s\n", len(scope), strings.Join(scope, " "))
	}
	for v := range e.ids {
		node := e.net.Node(v)
		e.printf("\n%d\n", len(node.CPT))
		for row := range node.Rows() {
			e.numbers(node.Row(row), " ")
			e.text("\n")
		}
	}
	e.comments("#") // last, where a solver that knows no comments has stopped reading
}
