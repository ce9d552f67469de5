package source

import (
	"bytes"
	"strconv"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table/raw"
)

// An arffParser reads the rows of an ARFF file. Its last column, which has no cache, is for their weights.
type arffParser struct {
	cellStore
	values [][]byte
	// unsaid is what a sparse row means by leaving out each attribute, and unsaidCodes is that value's code plus
	// one, once it has one.
	unsaid      [][]byte
	unsaidCodes []byte
}

func newARFFParser(attributes []attribute, builders []raw.Builder, lineEnd byte) *arffParser {
	width := len(attributes)
	p := &arffParser{cellStore: newCellStore(builders, width, ',', lineEnd), unsaid: make([][]byte, width), unsaidCodes: make([]byte, width)}
	for i, a := range attributes {
		if a.states != nil {
			p.unsaid[i] = []byte(a.states[0])
		} else if a.numeric {
			p.unsaid[i] = []byte("0")
		}
	}
	return p
}

func (p *arffParser) parse(b *block) (part, *fault) {
	width := len(p.caches)
	p.begin(b.first, min(b.lines, len(b.text)/width+1))
	for at := 0; at < len(b.text); {
		if c := b.text[at]; c <= ' ' || c == '%' {
			if at++; c == '%' {
				at += bytes.IndexAny(b.text[at:], "\r\n")
			}
			continue
		} else if err := checkShape(p.rows, width); err != nil {
			return part{}, &fault{at, func(int) error { return err }}
		}
		row := p.addRow()
		next, ok := p.plainRow(b.text, at, row)
		if !ok {
			next = at + bytes.IndexAny(b.text[at:], "\r\n")
			ok = p.anyRow(bytes.TrimSpace(b.text[at:next]), row)
		}
		if !ok {
			return part{}, &fault{at, func(line int) error {
				return i18n.Errorf("line %d: the row does not have one value for each of the %d attributes", line, width)
			}}
		}
		at = next
	}
	return p.finish(), nil
}

// plainRow stores the row at text[at] if it is a value for each attribute between commas, and nothing else. It
// returns the start of the next.
func (p *arffParser) plainRow(text []byte, at, row int) (next int, ok bool) {
	if text[at] == '{' {
		return 0, false
	}
	for column, end := 0, 0; ; column++ {
		if column, at = p.familiarCells(text[:len(text)+slack], at, row, column); column == len(p.caches) {
			p.columns[column].Set(row, []byte("1"), false)
			return at, true
		} else if end == 0 {
			end = at + bytes.IndexAny(text[at:], "\r\n")
		}
		value, rest := arffWord(text[at:end], ",%")
		after := end - len(rest)
		if len(value) == 0 || text[after] != byte(p.caches[column].ending) {
			return 0, false
		}
		if code, narrow := p.columns[column].Set(row, value, false); narrow && !bytes.ContainsAny(value, `'"`) {
			p.caches[column].remember(text[at:after+1], code)
		}
		at = after + 1
	}
}

// anyRow also takes a row that is sparse, weighted, commented, or parted by spaces.
func (p *arffParser) anyRow(line []byte, row int) bool {
	width, sparse := len(p.caches), bytes.HasPrefix(line, []byte("{"))
	if sparse && !p.splitSparse(line[1:]) {
		return false
	} else if !sparse {
		if p.split(line, ",%"); len(p.values) == 1 && width > 1 {
			p.split(line, " \t%")
		}
	}
	if n := len(p.values); n == width {
		p.columns[width].Set(row, []byte("1"), false)
	} else if last := p.values[n-1]; n == width+1 && bytes.HasPrefix(last, []byte("{")) {
		p.columns[width].Set(row, bytes.Trim(last, "{} "), false)
	} else {
		return false
	}
	for i, value := range p.values[:width] {
		b, unsaid := &p.columns[i], sparse && value == nil
		if unsaid && p.unsaidCodes[i] > 0 && b.Values == nil {
			b.Codes[row] = p.unsaidCodes[i] - 1
		} else if !unsaid {
			b.Set(row, value, false)
		} else if code, narrow := b.Set(row, p.unsaid[i], false); narrow {
			p.unsaidCodes[i] = code + 1
		}
	}
	return true
}

func (p *arffParser) split(line []byte, stops string) {
	for p.values = p.values[:0]; len(p.values) == 0 || len(line) > 0 && line[0] != '%'; {
		var value []byte
		value, line = arffWord(line, stops)
		p.values, line = append(p.values, value), bytes.TrimPrefix(line, []byte(","))
	}
}

// splitSparse reads a row of index-value pairs. What it leaves out is nil.
func (p *arffParser) splitSparse(line []byte) bool {
	p.values = append(p.values[:0], make([][]byte, len(p.caches))...)
	for line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '}'; line = bytes.TrimPrefix(line, []byte(",")) {
		var index []byte
		index, line = arffWord(line, " \t")
		i, err := strconv.Atoi(string(index))
		if err != nil || i < 0 || i >= len(p.values) {
			return false
		}
		if p.values[i], line = arffWord(line, ",}"); p.values[i] == nil {
			p.values[i] = []byte{}
		}
	}
	if weight := bytes.TrimLeft(line, "}, \t"); len(weight) > 0 && weight[0] != '%' {
		p.values = append(p.values, weight)
	}
	return len(line) > 0
}
