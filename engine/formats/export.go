package formats

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
)

// room says what a format has fields for. The rest is annotated or dropped.
type room uint8

const (
	forCentres room = 1 << iota
	forLabels
	forComments
	forColours
	forDescription
	forNotes
	forEverything
)

// An export is a document on its way into a format, under the names that the format allows.
type export struct {
	out   *bufio.Writer
	err   error
	notes []string

	format Format
	doc    *network.Document
	net    *network.Network
	name   string
	ids    []string
	labels []string
	states [][]string
}

func newExport(w io.Writer, doc *network.Document, f Format) *export {
	e := &export{out: bufio.NewWriterSize(&limitedWriter{to: w}, 1<<16), format: f, doc: doc, net: doc.Net, name: unnamed}
	if doc.Name != "" {
		e.name = f.names.rename([]string{doc.Name}, f.names.network, "network")[0]
	}
	var constant []string
	names, cells := make([]string, e.net.Len()), 0
	for v := range names {
		node := e.net.Node(v)
		names[v], cells = node.Name, cells+len(node.CPT)
		if len(node.States) == 1 {
			constant = append(constant, node.Name)
		}
		e.states = append(e.states, f.names.rename(node.States, f.names.state, "state"))
	}
	if cells > MaxTotalCells {
		e.err = i18n.Errorf("the tables have more than %d cells in all, which is the limit", MaxTotalCells)
	}
	e.ids = f.names.rename(names, f.names.node, "node")
	e.chooseLabels()
	e.noteRenamed()
	e.noteDropped()
	if len(constant) > 0 && f.room&forEverything == 0 {
		e.notes = append(e.notes, i18n.T("Some tools refuse or drop a node that has only one state: %s.", some(constant)))
	}
	return e
}

// A limitedWriter refuses to write a file that would be too large to read back.
type limitedWriter struct {
	to      io.Writer
	written int
}

func (w *limitedWriter) Write(p []byte) (int, error) {
	if w.written += len(p); w.written > MaxBytes {
		return 0, TooLarge()
	}
	return w.to.Write(p)
}

func (e *export) noteRenamed() {
	var renamed []string
	seen := map[string]bool{}
	for v, id := range e.ids {
		if name := e.net.Node(v).Name; name != id {
			renamed = append(renamed, fmt.Sprintf("%q → %s", name, id))
		}
	}
	for v := range e.ids {
		for k, state := range e.net.Node(v).States {
			if state != e.states[v][k] && !seen[state] {
				renamed, seen[state] = append(renamed, fmt.Sprintf("%q → %s", state, e.states[v][k])), true
			}
		}
	}
	if len(renamed) > 0 && e.format.names.numbered {
		e.notes = append(e.notes, i18n.T("Other tools know the nodes and states of %s only by number. The real names are kept in the file, and come back in Credence.", e.format.Name))
	} else if len(renamed) > 0 {
		e.notes = append(e.notes, i18n.T("Names that other tools cannot read in %s were changed: %s. The real names are kept in the file, and come back in Credence.", e.format.Name, some(renamed)))
	}
}

func (e *export) noteDropped() {
	if e.format.room&forEverything != 0 {
		return
	}
	if len(e.doc.Drafts) > 0 {
		e.notes = append(e.notes, i18n.T("Rows that do not yet sum to 1 were written with their old numbers, in %s.", some(slices.Sorted(maps.Keys(e.doc.Drafts)))))
	}
	var dropped []string
	drop := func(present bool, what string) {
		if present {
			dropped = append(dropped, what)
		}
	}
	known := e.doc.Knowledge
	drop(len(e.doc.Evidence) > 0, i18n.T("evidence"))
	drop(len(e.doc.Scenarios) > 0, i18n.T("scenarios"))
	drop(len(known.Required)+len(known.Forbidden)+len(known.Tiers)+len(known.Locked) > 0, i18n.T("constraints on learning"))
	drop(slices.ContainsFunc(e.doc.Support, func(s network.Support) bool { return s.Confidence > 0 }), i18n.T("the confidence of arcs"))
	if len(dropped) > 0 {
		e.notes = append(e.notes, i18n.T("%s has no room for these, which a .json file would keep: %s.", e.format.Name, strings.Join(dropped, ", ")))
	}
}

func (e *export) flush() error {
	if e.err != nil {
		return e.err
	}
	return e.out.Flush()
}

func (e *export) text(s string)                     { _, _ = e.out.WriteString(s) } // flush reports the error
func (e *export) printf(format string, args ...any) { fmt.Fprintf(e.out, format, args...) }

// numbers writes numbers with the fewest digits that give them back exactly.
func (e *export) numbers(xs []float64, between string) {
	for i, x := range xs {
		if i > 0 {
			e.text(between)
		}
		if math.Float64bits(x) == 0 { // as most cells of large tables are
			_ = e.out.WriteByte('0')
		} else {
			_, _ = e.out.Write(strconv.AppendFloat(e.out.AvailableBuffer(), x, 'g', -1, 64))
		}
	}
}

func (e *export) json(line []byte, err error) string {
	override(&e.err, err)
	return string(line)
}

func (e *export) parents(v int) []string { return cases.Pick(e.ids, e.net.Node(v).Parents) }

func (e *export) look(v int) network.Look { return e.doc.Looks[e.net.Node(v).Name] }

// annotation is what the format has no field for in node v, or "" if there is nothing.
func (e *export) annotation(v int) string {
	node, look := e.net.Node(v), e.look(v)
	a := annotation{Cuts: node.Cuts}
	if node.Name != e.ids[v] {
		a.Name = &node.Name
	}
	for k, state := range node.States {
		if state != e.states[v][k] {
			if a.States == nil {
				a.States = map[string]string{}
			}
			a.States[e.states[v][k]] = state
		}
	}
	if e.format.room&forCentres == 0 {
		a.Centre = look.Centre
	}
	a.Unplaced = look.Centre == nil && e.format.placesAll
	if e.format.room&forColours == 0 {
		a.Colour = look.Colour
	}
	if written := e.labels[v]; written != look.Label && (look.Label != "" || written != node.Name) {
		a.Label = &look.Label
	}
	a.Comment = e.unfitting(look.Comment, forComments)
	if reflect.ValueOf(a).IsZero() {
		return ""
	}
	a.Node = e.ids[v]
	return e.json(compactJSON(a))
}

// networkAnnotation is what the format has no field for in the whole document, or "".
func (e *export) networkAnnotation() string {
	a := annotation{Comment: e.unfitting(e.doc.Description, forDescription)}
	if givenName(e.name) != e.doc.Name || e.format.names.numbered && e.doc.Name != "" || e.net.Len() == 0 {
		a.Name = &e.doc.Name
	}
	if slices.ContainsFunc(e.doc.Notes, func(n network.Note) bool { return e.unfitting(n.Text, forNotes) != "" }) {
		a.Notes = e.doc.Notes
	}
	if reflect.ValueOf(a).IsZero() {
		return ""
	}
	return e.json(compactJSON(a))
}

// unfitting is the text, if the format's field cannot hold it exactly.
func (e *export) unfitting(text string, field room) string {
	if e.format.room&field != 0 && e.fit(text) == text {
		return ""
	}
	return text
}

// fit is text as it goes into one of the format's fields.
func (e *export) fit(text string) string {
	text = strings.Map(func(c rune) rune {
		if c != '\n' && !visible(c) {
			return ' '
		}
		return c
	}, text)
	if e.format.fit != nil {
		text = e.format.fit(text)
	}
	return strings.TrimSpace(text)
}

func (e *export) chooseLabels() {
	taken := map[string]bool{}
	for _, id := range e.ids {
		taken[id] = true
	}
	for v, id := range e.ids {
		label := e.label(v)
		for e.format.distinctLabels && label != "" && label != id && taken[label] {
			label += " (" + id + ")"
		}
		e.labels, taken[label] = append(e.labels, label), true
	}
}

// label is what other tools are to show for node v: its label, or its real name if it was renamed.
func (e *export) label(v int) string {
	label := e.look(v).Label
	if e.format.room&forLabels == 0 {
		return ""
	} else if name := e.net.Node(v).Name; label == "" && name != e.ids[v] {
		label = name
	}
	if label == "" {
		return ""
	}
	return cmp.Or(oneLine(e.fit(oneLine(label))), e.ids[v])
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// quote escapes text as the lexer's quoted reads it.
func quote(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`)
	return `"` + strings.ReplaceAll(text, "\n", `\n`) + `"`
}

func quoteAll(texts []string, between string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return strings.Join(quoted, between)
}

// field writes one line with the text in quotes, unless there is no text.
func (e *export) field(format, text string) {
	if text != "" {
		e.printf(format, quote(text))
	}
}

// pixel rounds a coordinate, since other tools want whole numbers.
func pixel(x float64) int { return int(math.Round(x)) }

// nestedTable writes node v's probabilities in brackets, a level for each parent and one for the node.
func (e *export) nestedTable(v int, between string) {
	e.nested(v, between, func(row int) {
		e.text("(")
		e.numbers(e.net.Node(v).Row(row), between)
		e.text(")")
	})
}

// nestedCounts writes node v's counts in brackets, a level for each parent.
func (e *export) nestedCounts(v int, between string) {
	e.nested(v, between, func(row int) { e.numbers(e.net.Node(v).Counts[row:row+1], between) })
}

func (e *export) nested(v int, between string, write func(row int)) {
	parents := e.net.Node(v).Parents
	opening := len(parents)
	for row := range e.net.Node(v).Rows() {
		e.text(strings.Repeat("(", opening))
		write(row)
		opening = 0
		for next := row + 1; opening < len(parents); opening++ {
			size := len(e.states[parents[len(parents)-1-opening]])
			if next%size != 0 {
				break
			}
			next /= size
		}
		if e.text(strings.Repeat(")", opening)); opening < len(parents) {
			e.text(strings.TrimSpace(between) + "\n    ")
		}
	}
}

// comments writes all the annotations as comments.
func (e *export) comments(opening string) {
	write := func(annotation string) {
		if annotation != "" {
			e.printf("%s %s %s\n", opening, annotationTag, annotation)
		}
	}
	write(e.networkAnnotation())
	for v := range e.ids {
		write(e.annotation(v))
	}
}
