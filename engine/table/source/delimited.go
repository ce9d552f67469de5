package source

import (
	"bytes"
	"context"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table/raw"
)

// enoughRecords says when a sample from the top of a file is large enough to find its frame.
func enoughRecords(rows, cells int) bool {
	return rows >= 1000 || rows >= 50 && cells > 6000 || rows >= 16 && cells > 100_000
}

// readDelimited takes the size of the whole text, or 0 if that is unknown.
func (s *Sheet) readDelimited(ctx context.Context, t *text, size int64, isCSV bool) error {
	for range s.Skip {
		if _, ok, err := t.nextLine(); err != nil {
			return err
		} else if !ok {
			break
		}
	}
	if len(t.pending) < blockBytes/2 {
		if err := t.extend(); err != nil {
			return err
		}
	}
	if hint := t.pending; len(hint) > 5 && bytes.EqualFold(hint[:4], []byte("sep=")) && isBreak(hint[5]) { // Excel's
		if s.Separator == 0 {
			s.Separator = hint[4]
		}
		t.drop(6)
	}
	head := t.head()
	d := sniff(head, s.Separator, isCSV, s.StrayBytes)
	s.Separator = d.separator
	records := d.records(head, enoughRecords)
	f, err := findFrame(records, s.Layout)
	if err != nil {
		return err
	}
	var header []byte
	if f.header >= 0 && f.header+1 < len(records) && s.Header == "" && len(f.names) > 1 {
		header = bytes.Clone(bytes.TrimRight(head[records[f.header].place:records[f.header+1].place], "\r\n"))
	}
	s.adopt(f)
	builders, err := f.builders(&s.Layout)
	if err != nil {
		return err
	}
	if f.first == len(records) {
		return errNoRows()
	}
	if size > 4*blockBytes && s.MaxRows == 0 {
		f.makeRoom(builders, int(1.1*float64(size)/float64(len(head))*float64(bytes.Count(head, []byte{t.newline}))))
	}
	lineEnd := t.lineEnd()
	t.drop(records[f.first].place)
	var footNotes []string
	parts, partial, err := t.parse(ctx, len(builders), d.lastRowEnd, func() parser {
		p := newRowParser(d, builders, header, lineEnd)
		return func(b *block) (part, *fault) {
			text := b.text
			if b.last {
				text, footNotes = d.withoutFoot(text, f)
			}
			p.begin(b.first, min(b.lines, len(text)/len(builders)+1))
			return p.parse(text, b.last)
		}
	})
	if err != nil {
		return err
	}
	s.Partial, s.Notes = partial, append(append(s.Notes, footNotes...), t.notes()...)
	return s.join(ctx, parts)
}

// makeRoom sets aside space for the columns that are plainly measurements, given a guess at the number of rows.
func (f frame) makeRoom(builders []raw.Builder, rows int) {
	for i, p := range f.columns {
		if p.numeric() && len(p.counts) > max(min(40, p.present*3/4), p.present/2, 10) && builders[i].Numeric && rows*len(builders) < MaxCells/10 {
			builders[i].Room = make([]float64, rows)
		}
	}
}

func (d dialect) withoutFoot(text []byte, f frame) ([]byte, []string) {
	from := d.lastRowEnd(text[:max(len(text)-tailBytes, 0)])
	records := d.records(text[from:], func(int, int) bool { return false })
	end, notes := f.findFoot(records)
	if end < len(records) {
		text = text[:from+records[end].place]
	}
	return text, notes
}

// A rowParser reads rows straight into codes and numbers.
type rowParser struct {
	dialect
	cellStore
	// header is the header's text, in case it comes again.
	header []byte
	// wary marks the bytes that may begin a line that is not a row of data.
	wary [256]bool
}

func newRowParser(d dialect, builders []raw.Builder, header []byte, lineEnd byte) *rowParser {
	p := &rowParser{dialect: d, cellStore: newCellStore(builders, len(builders), d.separator, lineEnd), header: header}
	for _, c := range append([]byte{d.separator, ' ', '\t', '\r', '\n', '#', '/', 0xEF}, header[:min(len(header), 1)]...) {
		p.wary[c] = true
	}
	return p
}

func (p *rowParser) parse(text []byte, last bool) (part, *fault) {
	padded, end := text[:len(text)+slack], len(text)
	if last && len(p.columns) == 1 { // empty lines at the end are not gaps
		end = len(bytes.TrimRight(text, " \t\r\n"))
	}
	for at := 0; at < end; {
		if c := text[at]; isBreak(c) {
			if len(p.columns) == 1 && beginsLine(text, at) { // how a lone column writes a blank cell
				p.addBareRow()
			}
			at++
			continue
		} else if p.wary[c] {
			if next := p.passOver(text, at); next > at {
				at = next
				continue
			}
		}
		start, row := at, p.addRow()
		for column := 0; column < len(p.columns); column++ {
			if column, at = p.familiarCells(padded, at, row, column); column == len(p.columns) {
				break
			}
			var failure *fault
			if at, failure = p.anyCell(text, start, at, row, column, last); failure != nil {
				return part{}, failure
			}
		}
	}
	return p.finish(), nil
}

func beginsLine(text []byte, at int) bool {
	return at == 0 || text[at-1] == '\n' || text[at-1] == '\r' && text[at] != '\n'
}

// anyCell stores the cell at text[at] of the row at text[start], and returns the start of the next.
func (p *rowParser) anyCell(text []byte, start, at, row, column int, last bool) (int, *fault) {
	f := p.field(text, at)
	if f.unclosed && last && p.separator != '\t' && p.separator != NoSeparator {
		return 0, &fault{at, func(line int) error { return i18n.Errorf("line %d: a quote opens here and is never closed", line) }}
	}
	final := column == len(p.columns)-1
	if f.end >= len(text) || !final && isBreak(text[f.end]) || p.aligned && len(f.text) == 0 && !f.quoted {
		return 0, p.ragged(text, start)
	}
	if code, narrow := p.columns[column].Set(row, f.text, f.quoted); narrow && !f.strayQuote {
		p.caches[column].remember(text[at:f.end+1], code)
	}
	if !final || isBreak(text[f.end]) {
		return f.end + 1, nil
	}
	extra := false
	next, _ := p.fields(text, f.end+1, func(f field) { extra = extra || len(f.text) > 0 })
	if extra {
		return 0, p.ragged(text, start)
	}
	return next, nil
}

func (p *rowParser) ragged(text []byte, start int) *fault {
	cells, width, stray := 0, len(p.columns), false
	p.fields(text, start, func(f field) { cells, stray = cells+1, stray || f.strayQuote })
	return &fault{start, func(line int) error {
		switch {
		case stray:
			return i18n.Errorf("line %d: a quote does not close at the end of its cell, so the row does not fit the table's %d columns", line, width)
		case cells > width:
			return i18n.Errorf("line %d: the row has too many cells, %d where the table has %d; text that holds the separator needs quotes", line, cells, width)
		}
		return i18n.Errorf("line %d: the row has too few cells, %d where the table has %d", line, cells, width)
	}}
}

// passOver deals with a line that is blank, bare, a comment or the header again, and returns the start of the
// next. For a row of data it returns at.
func (p *rowParser) passOver(text []byte, at int) int {
	line := bytes.TrimPrefix(text[at:], []byte("\uFEFF"))
	if n := len(p.header); n > 0 && n < len(line) && isBreak(line[n]) && bytes.HasPrefix(line, p.header) {
		p.headers++
		return len(text) - len(line) + n
	}
	if line[0] == '#' || bytes.HasPrefix(line, []byte("//")) {
		cells := 0
		if p.fields(text, at, func(field) { cells++ }); cells != len(p.columns) && !bytes.HasPrefix(line, []byte("#N/A")) {
			return at + bytes.IndexAny(text[at:], "\r\n")
		}
		return at
	}
	end, separators := at, 0
	for ; !isBreak(text[end]); end++ {
		if c := text[end]; c == p.separator && !p.aligned {
			separators++
		} else if !p.pads(c) {
			return at
		}
	}
	if separators >= len(p.columns)-1 {
		p.addBareRow()
	}
	return end
}
