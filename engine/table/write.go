package table

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/parallel"
	"github.com/credence-bn/credence/engine/table/cell"
)

// A speller appends cells in the way of one format. Empty text, which is a gap, adds nothing.
type speller interface {
	// text marks a literal value so that a reader takes it neither for a gap nor for another's spelling.
	text(to []byte, value string, literal bool) []byte
	number(to []byte, x float64) []byte
}

// readyCells writes the cells of one column.
type readyCells struct {
	column *Column
	spell  speller
	// If each row has a code, fields has the text of each. The last is also that of cases.Gap.
	codes  []cases.State
	fields [][]byte
}

func (c *Column) readyCells(spell speller) readyCells {
	r := readyCells{column: c, spell: spell}
	if c.verbatim && c.cells.Values == nil {
		r.codes = c.cells.Codes
		for word, text := range c.cells.Words {
			r.fields = append(r.fields, spell.text(nil, text, c.passesForGap(word)))
		}
	} else if !c.verbatim && c.codes != nil {
		r.codes, r.fields = c.codes, make([][]byte, len(c.states)+1)
		for state, literal := range c.misreadStates() {
			r.fields[state] = spell.text(nil, c.states[state], literal)
		}
	}
	return r
}

func (r *readyCells) append(text []byte, row int) []byte {
	if r.codes != nil {
		return append(text, r.fields[min(int(r.codes[row]), len(r.fields)-1)]...)
	}
	c := r.column
	switch word, x := c.cells.At(row); {
	case c.verbatim && (word >= 0 || c.cells.Comma):
		return r.spell.text(text, c.Spelling(row), word >= 0 && c.passesForGap(word))
	case word < 0 && (c.verbatim || c.gapNumbers == nil):
		return r.spell.number(text, x)
	}
	return r.spell.text(text, c.Cell(row), false)
}

// passesForGap reports whether a word that is no gap would be read back as one.
func (c *Column) passesForGap(word int) bool {
	return !c.wordIsGap[word] && cell.IsGapMark(c.cells.Words[word])
}

// misreadStates marks the states that a reader would take for a gap, or for a spelling of an earlier state.
func (c *Column) misreadStates() []bool {
	misread, seen, counts := make([]bool, len(c.states)), map[string]bool{}, c.Counts()
	for state, name := range c.states {
		if key := looseKey(name); counts[state] > 0 {
			misread[state] = seen[key] || cell.IsGapMark(name)
			seen[key] = seen[key] || !misread[state]
		}
	}
	return misread
}

// writeRows formats rows on all cores, and writes them in order.
func writeRows(w io.Writer, rows, columns int, appendRow func(text []byte, row int) []byte) error {
	type chunk struct {
		from, to int
		text     []byte
	}
	size, next := max(1, 50_000/columns), 0
	return parallel.Pipe(context.Background(), func(c *chunk) error {
		if c.from, c.to = parallel.Span(rows, size, next); c.from >= rows {
			return parallel.ErrEnough
		}
		next++
		return nil
	}, func(c *chunk) error {
		text := c.text[:0]
		for row := c.from; row < c.to; row++ {
			text = appendRow(text, row)
		}
		c.text = text
		return nil
	}, func(c *chunk) error {
		_, err := w.Write(c.text)
		return err
	})
}

// nameLooksLikeData reports whether a reader could take the column's name for a value, a comment or a title.
func (c *Column) nameLooksLikeData() bool {
	_, isNumber := cell.Number(c.name, false)
	return isNumber || cell.IsGapMark(c.name) || cell.IsDate(c.name) || slices.Contains(c.states, c.name) ||
		strings.IndexAny(c.name, "#/%@ ") == 0 || len(strings.Fields(c.name)) > 1
}
