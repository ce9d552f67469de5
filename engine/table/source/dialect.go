package source

import (
	"bytes"

	"github.com/credence-bn/credence/engine/table/cell"
)

// NoSeparator is the separator of a file with one column.
const NoSeparator = '\n'

// A dialect is the syntax of delimited text. Its methods take text that ends with a line break.
type dialect struct {
	separator, quote byte
	// aligned makes any run of spaces and tabs one separator.
	aligned bool
}

// A field is one cell of delimited text.
type field struct {
	text   []byte
	quoted bool
	// strayQuote is set if the field begins with a quote that is part of its text, and unclosed if the text
	// ended before that could be told.
	strayQuote, unclosed bool
	// end is the place of the separator or line break that follows.
	end int
}

func (d dialect) ends(c byte) bool { return c == d.separator || isBreak(c) || d.aligned && c == '\t' }

func (d dialect) pads(c byte) bool { return (c == ' ' || c == '\t') && (d.aligned || c != d.separator) }

// field reads the cell that begins at b[p]. A quote protects a cell only if its partner ends that cell.
func (d dialect) field(b []byte, p int) field {
	for p < len(b) && d.pads(b[p]) {
		p++
	}
	var f field
	if p < len(b) && b[p] == d.quote {
		if f = d.quotedField(b, p); f.quoted {
			return f
		}
	}
	for f.end = p; f.end < len(b) && !d.ends(b[f.end]); {
		f.end++
	}
	f.text = cleaned(b[p:f.end])
	return f
}

func (d dialect) quotedField(b []byte, open int) field {
	closing, doubled := open+1, false
	for {
		i := bytes.IndexByte(b[closing:], d.quote)
		if i < 0 {
			return field{strayQuote: true, unclosed: !d.swallowsRows(b[open:])}
		}
		if closing += i; closing+1 == len(b) || b[closing+1] != d.quote {
			break
		}
		closing, doubled = closing+2, true
	}
	end := closing + 1
	for end < len(b) && !d.ends(b[end]) && d.pads(b[end]) {
		end++
	}
	text := b[open+1 : closing]
	if end < len(b) && !d.ends(b[end]) || d.swallowsRows(text) {
		return field{strayQuote: true}
	}
	if doubled {
		text = bytes.ReplaceAll(text, []byte{d.quote, d.quote}, []byte{d.quote})
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return field{text: cleaned(text), quoted: true, end: end}
}

// swallowsRows reports whether quoted text runs on into other rows. Tab-separated files seldom quote at all, so
// there a line break and then a tab show that the quote was only text.
func (d dialect) swallowsRows(text []byte) bool {
	if d.separator != '\t' && d.quote == '"' {
		return false
	}
	i := bytes.IndexAny(text, "\r\n")
	return i >= 0 && (d.quote != '"' || bytes.IndexByte(text[i:], '\t') >= 0)
}

func cleaned(text []byte) []byte {
	if text = bytes.TrimSpace(text); len(text) > 0 && text[len(text)-1] == 0 { // fixed-width exports pad with NULs
		text = bytes.TrimSpace(bytes.TrimRight(text, "\x00"))
	}
	if len(text) > 0 && text[0] == '\'' {
		return text[len(text)-len(cell.Unguard(string(text))):]
	}
	return bytes.TrimPrefix(text, []byte("\uFEFF")) // left by joining files
}

// fields calls visit for each cell of the row at b[p], and returns the start of the next row. If a quote is
// still open at the end of b, the row is not whole.
func (d dialect) fields(b []byte, p int, visit func(field)) (next int, whole bool) {
	for whole = true; ; {
		f := d.field(b, p)
		whole = whole && !f.unclosed
		if !d.aligned || len(f.text) > 0 || f.quoted {
			visit(f)
		}
		if p = f.end + 1; p > len(b) {
			return len(b), false
		} else if isBreak(b[f.end]) {
			if b[f.end] == '\r' && p < len(b) && b[p] == '\n' {
				p++
			}
			return p, whole
		}
	}
}

// records splits the start of b into rows, stopping once it has enough.
func (d dialect) records(b []byte, enough func(rows, cells int) bool) []record {
	var records []record
	width := 0
	for p, rows, cells := 0, 0, 0; p < len(b) && !enough(rows, cells); {
		r := record{place: p, cells: make([]string, 0, width), quoted: make([]bool, 0, width)}
		p, _ = d.fields(b, p, func(f field) {
			if len(r.cells) <= MaxColumns {
				r.cells, r.quoted = append(r.cells, string(f.text)), append(r.quoted, f.quoted)
			}
		})
		if width = len(r.cells); r.reach() > 0 {
			rows, cells = rows+1, cells+len(r.cells)
		} else if n := len(records); n > 0 && records[n-1].reach() == 0 {
			continue
		}
		records = append(records, r)
	}
	return records
}

// lastRowEnd finds where the last whole row of b ends, or 0. It need not parse b from the start: whether or not
// a quote between a letter and the end of a cell closes anything, no quote is open after it.
func (d dialect) lastRowEnd(b []byte) int {
	b = b[:lastLineEnd(b)]
	if bytes.IndexByte(b, d.quote) < 0 {
		return len(b)
	}
	for before := len(b); ; {
		from := d.lastSureCellEnd(b[:before])
		end := 0
		for p := from; p < len(b); {
			quote := bytes.IndexByte(b[p:], d.quote)
			if quote < 0 {
				return len(b)
			} else if plain := lastLineEnd(b[p : p+quote]); plain > 0 {
				p, end = p+plain, p+plain
			}
			next, whole := d.fields(b, p, func(field) {})
			if !whole {
				break
			}
			p, end = next, next
		}
		if end > 0 || from == 0 {
			return end
		}
		before = lastLineEnd(b[:from])
	}
}

func (d dialect) lastSureCellEnd(b []byte) int {
	for i := len(b) - 2; i > 0; i-- {
		if c := b[i-1]; b[i] == d.quote && d.ends(b[i+1]) && c != d.quote && !d.ends(c) && !d.pads(c) {
			return i + 1
		}
	}
	return 0
}
