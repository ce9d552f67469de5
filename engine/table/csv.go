package table

import (
	"io"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/table/cell"
)

// WriteCSV writes UTF-8 text with commas, a header, and blanks for gaps. Text that a spreadsheet would run as a
// formula gets an apostrophe before it, and a state that would be misread, such as NA, gets quotes. Read undoes both.
func (t *Table) WriteCSV(w io.Writer) error { return t.WriteDelimited(w, ',') }

// WriteDelimited is WriteCSV with another separator.
func (t *Table) WriteDelimited(w io.Writer, separator byte) error {
	var header []byte
	ready := make([]readyCells, len(t.columns))
	for i, c := range t.columns {
		ready[i] = c.readyCells(fieldSpeller{})
		header = append(fieldSpeller{}.text(header, c.name, c.nameLooksLikeData()), separator)
	}
	if len(header) == 0 {
		return nil
	}
	header[len(header)-1] = '\n'
	if _, err := w.Write(header); err != nil {
		return err
	}
	return writeRows(w, t.Rows(), len(t.columns), func(text []byte, row int) []byte {
		start := len(text)
		for i := range ready {
			text = append(ready[i].append(text, row), separator)
		}
		if len(text)-start == len(ready) { // a row of gaps must not pass for a blank line
			text = slices.Insert(text, start, '"', '"')
		}
		text[len(text)-1] = '\n'
		return text
	})
}

// A fieldSpeller writes the cells of delimited text.
type fieldSpeller struct{}

func (fieldSpeller) number(text []byte, x float64) []byte { return cell.Append(text, x) }

func (fieldSpeller) text(text []byte, field string, quote bool) []byte {
	if field == "" {
		return text
	}
	field = cell.Guard(field)
	if !quote && !cell.NeedsQuotes(field) {
		return append(text, field...)
	}
	return append(append(append(text, '"'), strings.ReplaceAll(field, `"`, `""`)...), '"')
}
