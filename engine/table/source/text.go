package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"github.com/credence-bn/credence/engine/charset"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/parallel"
)

const (
	// blockBytes is how much text a core takes at a time.
	blockBytes = 512 << 10
	// tailBytes is held back from each block, so that the last one has any notes below the table.
	tailBytes = 8 << 10
	// slack is the room after a block's end, which lets a parser load whole words.
	slack = 16
)

// A text is a stream of UTF-8 that hands out blocks of whole rows.
type text struct {
	r      io.Reader
	layout Layout
	// pending has been read and not yet handed out. Once ended is set, it finishes with a line break.
	pending []byte
	ended   bool
	size    int64
	// newline is the byte that counts lines, and line is the number of pending's first.
	newline byte
	line    int
	strays  atomic.Int64
}

// newText reads the start of the text, and checks it.
func newText(r io.Reader, layout Layout) (*text, error) {
	r, err := charset.Unchecked(r, layout.Encoding)
	if err != nil {
		return nil, err
	}
	t := &text{r: r, layout: layout, newline: '\n', line: 1}
	if t.pending, err = t.fill(nil, blockBytes); err != nil {
		return nil, err
	}
	for !t.ended && len(t.pending) < MaxRowBytes && bytes.Count(t.pending, []byte{'\n'})+bytes.Count(t.pending, []byte{'\r'}) < 40 {
		if err := t.extend(); err != nil {
			return nil, err
		}
	}
	if bytes.IndexByte(t.pending[:max(len(t.pending)-1, 0)], '\n') < 0 && bytes.IndexByte(t.pending, '\r') >= 0 {
		t.newline = '\r'
	}
	// Packed data, such as a picture, has few zero bytes, but it is no more UTF-8 than it is any other text.
	start, fault := t.pending[:min(len(t.pending), 4096)], t.check(t.head())
	if zeros := bytes.Count(start, []byte{0}); zeros*50 > len(start) || zeros >= 4 && fault != nil {
		return nil, i18n.Errorf("this is not a text file; if it is UTF-16 with no byte-order mark, choose that encoding (--encoding utf-16le)")
	}
	if len(t.head()) == 0 {
		return nil, errLongRow(1)
	}
	if fault != nil {
		return nil, fault.at(t.lineAt(t.pending, fault.offset))
	}
	return t, nil
}

func errLongRow(line int) error {
	return i18n.Errorf("line %d: the row is longer than the limit of %d MB; is a closing quote missing?", line, MaxRowBytes>>20)
}

// fill reads into buffer until it holds size bytes.
func (t *text) fill(buffer []byte, size int) ([]byte, error) {
	for !t.ended && len(buffer) < size {
		goal := min(size, 16*int(t.size)+4096+len(buffer)) // a small file needs only a small buffer
		buffer = slices.Grow(buffer, goal-len(buffer)+1+slack)
		n, err := t.r.Read(buffer[len(buffer):goal])
		buffer, t.size = buffer[:len(buffer)+n], t.size+int64(n)
		if t.ended = errors.Is(err, io.EOF); t.ended {
			buffer = append(bytes.TrimSuffix(buffer, []byte{0x1a}), '\n') // DOS ended files with Ctrl+Z
		} else if err != nil {
			return nil, err
		}
	}
	return slices.Grow(buffer, slack), checkSize(t.size)
}

// extend doubles the text that is pending.
func (t *text) extend() (err error) {
	t.pending, err = t.fill(t.pending, 2*len(t.pending)+blockBytes)
	return err
}

// head is the whole lines that are pending.
func (t *text) head() []byte { return t.pending[:lastLineEnd(t.pending)] }

// lineEnd is the byte that most likely follows the last cell of a row.
func (t *text) lineEnd() byte {
	if bytes.IndexByte(t.pending[:min(len(t.pending), 1<<16)], '\r') >= 0 {
		return '\r'
	}
	return '\n'
}

// drop passes over pending bytes.
func (t *text) drop(n int) { t.pending, t.line = t.pending[n:], t.lineAt(t.pending, n) }

func (t *text) lineAt(pending []byte, offset int) int {
	return t.line + bytes.Count(pending[:offset], []byte{t.newline})
}

// nextLine takes one line.
func (t *text) nextLine() (line []byte, ok bool, err error) {
	for {
		if end := bytes.IndexByte(t.pending, t.newline); end >= 0 {
			line = t.pending[:end+1]
			break
		} else if t.ended {
			line = t.pending
			break
		} else if len(t.pending) > MaxRowBytes {
			return nil, false, errLongRow(t.line)
		} else if err := t.extend(); err != nil {
			return nil, false, err
		}
	}
	if fault := t.check(line); fault != nil {
		return nil, false, fault.at(t.line)
	}
	t.drop(len(line))
	return bytes.TrimSpace(line), len(line) > 0, nil
}

func lastLineEnd(b []byte) int {
	end := len(b)
	for end > 0 && !isBreak(b[end-1]) {
		end--
	}
	return end
}

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

// A fault is an error at a place in a block, whose line is known only once the blocks before it are counted.
type fault struct {
	offset int
	at     func(line int) error
}

// check finds the first byte that is not text. It turns a few into spaces, if the layout allows that.
func (t *text) check(block []byte) *fault {
	if name := t.layout.Encoding; name != "" {
		if i := bytes.IndexRune(block, utf8.RuneError); i >= 0 && (!t.layout.StrayBytes || charset.TooManyStrays(bytes.Count(block, []byte("\uFFFD")), len(block))) {
			return &fault{i, func(line int) error {
				return i18n.Errorf("line %d: the text is not %s; choose another encoding (--encoding)", line, name)
			}}
		}
	}
	if utf8.Valid(block) {
		return nil
	}
	valid := 0
	for r, n := utf8.DecodeRune(block); r != utf8.RuneError || n > 1; r, n = utf8.DecodeRune(block[valid:]) {
		valid += n
	}
	sample := charset.Sample(block, valid)
	strays := charset.Mend(block)
	if t.strays.Add(int64(strays)); !t.layout.StrayBytes || charset.TooManyStrays(strays, len(block)) {
		return &fault{valid, func(line int) error { return &charset.Error{Line: line, Sample: sample} }}
	}
	return nil
}

// A block is some whole rows of text, and what came of parsing them.
type block struct {
	text []byte
	last bool
	// first counts the lines of the blocks before it, and lines its own.
	first, lines int
	part         part
	// parse is the parser of the core that has the block.
	parse parser
}

// next fills b with the following rows. cut says where the last whole row of some text ends.
func (t *text) next(b *block, size int, cut func([]byte) int) (err error) {
	for b.text = append(b.text[:0], t.pending...); ; size = 2 * len(b.text) {
		if b.text, err = t.fill(b.text, size); err != nil {
			return err
		} else if b.last = t.ended; b.last {
			t.pending = nil
			return nil
		}
		if end := cut(b.text[:len(b.text)-tailBytes]); end > 0 {
			b.text, t.pending = b.text[:end], append(t.pending[:0], b.text[end:]...)
			return nil
		} else if len(b.text) > MaxRowBytes+tailBytes {
			return errLongRow(t.line + b.first)
		}
	}
}

// A parser turns one core's blocks into parts.
type parser func(b *block) (part, *fault)

// parse hands the rest of the text to a parser on each core, and returns the parts in order.
func (t *text) parse(ctx context.Context, columns int, cut func([]byte) int, newParser func() parser) (parts []part, partial bool, err error) {
	rows, lines, over := 0, 0, false
	take := func(b *block) error {
		if b.first = lines; over {
			return parallel.ErrEnough
		}
		err := t.next(b, max(blockBytes, 512*columns), cut)
		b.lines = bytes.Count(b.text, []byte{t.newline})
		lines, over = lines+b.lines, b.last
		return err
	}
	work := func(b *block) error {
		if b.parse == nil {
			b.parse = newParser()
		}
		fault := t.check(b.text)
		if fault == nil {
			if b.part, fault = b.parse(b); fault == nil {
				return nil
			}
		}
		return fault.at(b.first + t.lineAt(b.text, fault.offset))
	}
	err = parallel.Pipe(ctx, take, work, func(b *block) error {
		parts, rows = append(parts, b.part), rows+b.part.rows
		if partial = !b.last && t.layout.MaxRows > 0 && rows >= t.layout.MaxRows; partial {
			return parallel.ErrEnough
		}
		return checkShape(rows, columns)
	})
	return parts, partial, err
}

func (t *text) notes() []string {
	if strays := t.strays.Load(); strays > 0 {
		return []string{i18n.T("Bytes that are not UTF-8 are read as spaces (%d). If the text is in another encoding, import it with options (--encoding).", strays)}
	}
	return nil
}
