package formats

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
)

// fields are the "key = value;" statements of a NET or DNE block: the place of each value, by its key in
// lower case. Values are read when they are wanted, so their order in the file does not matter.
type fields map[string]int

// field notes where the value of a key is, and passes it.
func (l *lexer) field(f fields, key string) {
	l.expect('=')
	f[strings.ToLower(key)] = l.here()
	l.skipValue()
}

// skipValue passes a value and its semicolon. An equals sign on the way means that one was left out.
func (l *lexer) skipValue() {
	for depth := 0; l.peek() != '}' && l.until(';'); {
		switch {
		case l.accept('{'):
			l.skipBlock()
		case l.accept('('):
			depth = l.deeper(depth)
		case l.accept(')'):
			depth--
		case l.peek() == '=' && depth <= 0:
			l.expect(';')
		case digit(l.peek()): // most of a file is the numbers of its tables
			for l.pos < len(l.text) && inNumbers(l.text[l.pos]) {
				l.pos++
			}
		default:
			l.skipToken()
		}
	}
}

func inNumbers(c byte) bool { return digit(c) || c == '.' || c == ',' || c == ' ' }

// visit reads the value of a key, if there is one, and puts the lexer back where it was.
func (l *lexer) visit(f fields, key string, read func()) {
	if at, ok := f[key]; ok && l.err == nil {
		back := l.pos
		l.pos = at
		read()
		l.spell(l.pos - at)
		l.pos = back
	}
}

// spell counts text that a file holds or implies, so that a small file cannot make endless work.
func (l *lexer) spell(bytes int) {
	if l.spelt += bytes; l.spelt > 2*len(l.text)+MaxImplied {
		l.fail(i18n.Errorf("what the nodes inherit or imply comes to more than %d MB, which is the limit", MaxImplied>>20))
	}
}

// list is a value's words and strings, whatever its brackets. An entry left out between commas is "".
func (l *lexer) list(f fields, key string) (items []string) {
	l.visit(f, key, func() {
		for filled := false; l.peek() != '}' && l.until(';'); {
			switch {
			case l.accept(','):
				if !filled {
					items = append(items, "")
				}
				filled = false
			case !l.accept('(') && !l.accept(')'):
				items, filled = append(items, l.word()), true
			}
		}
	})
	return items
}

// value is a value as one text.
func (l *lexer) value(f fields, key string) string {
	return strings.TrimSpace(strings.Join(l.list(f, key), ""))
}

// table is a value's numbers, whatever its brackets. Netica's marks for "not defined" give NaN.
func (l *lexer) table(f fields, key string) (table []float64) {
	l.visit(f, key, func() {
		for l.peek() != '}' && l.until(';') {
			switch l.text[l.pos] {
			case '(', ')', ',':
				l.pos++
			case '@', '*':
				l.word()
				table = append(table, math.NaN())
			default:
				table = append(table, l.number())
			}
		}
	})
	return table
}

// setCounts keeps a node's case counts, if the file has them for every row. One count may stand for all.
func (n *draftNode) setCounts(counts []float64, cells int) {
	rows := cells / len(n.States)
	if len(counts) == 1 {
		counts = slices.Repeat(counts, rows)
	}
	if len(counts) == rows && !slices.ContainsFunc(counts, func(c float64) bool { return !(c >= 0) }) {
		n.Counts = counts
	}
}

// setIntervals makes bins of a node's states, given their bounds, and names those that have no name.
// Hugin and Netica put a bound in the bin above it and Credence in the bin below, so each cut point is
// the last number before its bound.
func (d *draft) setIntervals(n *draftNode, bounds []string) {
	if len(n.States) == 0 {
		n.States = make([]string, len(bounds)-1)
	}
	if len(n.States) != len(bounds)-1 {
		d.failAt(n.at, i18n.Errorf("node %q has %d states, but bounds for %d", n.Name, len(n.States), len(bounds)-1))
		return
	}
	for k := range n.States {
		if n.States[k] == "" {
			n.States[k] = bounds[k] + " to " + bounds[k+1]
		}
		if cut, err := strconv.ParseFloat(bounds[k], 64); k > 0 && err == nil && !math.IsNaN(cut) && !math.IsInf(cut, 0) {
			n.Cuts = append(n.Cuts, math.Nextafter(cut, -math.MaxFloat64))
		}
	}
	first, _ := strconv.ParseFloat(bounds[0], 64)
	last, _ := strconv.ParseFloat(bounds[len(bounds)-1], 64)
	if len(n.Cuts) != len(n.States)-1 || !slices.IsSorted(n.Cuts) || first > last {
		n.Cuts = nil
		d.note(i18n.T("The intervals of node %q do not ascend, so numbers will not bind to them.", n.Name))
	}
}

// nameBlanks gives each state that has no name the one in its place among others, if there is one.
func (n *draftNode) nameBlanks(others []string) {
	if len(n.States) == 0 {
		n.States = make([]string, len(others))
	}
	for k := range min(len(others), len(n.States)) {
		if n.States[k] == "" {
			n.States[k] = strings.TrimSpace(others[k])
		}
	}
}

// setOutcomes gives a deterministic node its table, from the state that each row leads to.
func (d *draft) setOutcomes(n *draftNode, outcomes []string, cells int, state func(string) (int, bool)) {
	if rows := cells / len(n.States); len(outcomes) != rows {
		d.failAt(n.tableAt, i18n.Errorf("node %q has %d outcomes, but its parents call for %d", n.Name, len(outcomes), rows))
		return
	}
	n.CPT = make([]float64, cells)
	for row, outcome := range outcomes {
		k, ok := state(outcome)
		if !ok {
			d.failAt(n.tableAt, noSuchState(n, outcome))
			return
		}
		n.Row(row)[k] = 1
	}
}

// flip mirrors a height within the span of the given places, between y running up and y running down.
// Doing so twice gives the first height again.
func flip(centres []*network.Point) func(y float64) float64 {
	low, high := math.Inf(1), math.Inf(-1)
	for _, centre := range centres {
		if centre != nil {
			low, high = min(low, math.Round(centre.Y)), max(high, math.Round(centre.Y))
		}
	}
	return func(y float64) float64 { return low + high - math.Round(y) }
}
