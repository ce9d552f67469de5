package raw

import (
	"slices"

	"github.com/credence-bn/credence/engine/table/cell"
)

const (
	// byteWords is the most words that a builder codes in one byte.
	byteWords = 255
	// indexedWords is the most words among which a builder looks for repeats.
	indexedWords = 20_000
)

// A Builder collects one goroutine's share of a column, piece by piece. It stores a byte for each cell until
// there are too many words for that, and then a float64.
type Builder struct {
	// Codes holds the current piece while the builder is narrow, and Values once it is wide. A reader may write
	// to them directly: a code that Set has returned, or a number if Numeric is set.
	Codes  []byte
	Values []float64
	// Numeric keeps a wide column's plain numbers as numbers, not as words. Comma is their decimal mark.
	Numeric, Comma bool
	// Room, if set, is space for the whole of a numeric column, shared by its builders, which are wide from the
	// start. Pieces are made in it, so that joining them need copy nothing.
	Room []float64

	// first is where in Room the current piece begins, or -1.
	first   int
	words   []string
	quoting []quoting
	index   map[string]int
}

// quoting records the ways in which a word has been written.
type quoting uint8

const (
	bare quoting = 1 << iota
	quoted
)

// A Piece is some consecutive rows of a column.
type Piece struct {
	from   *Builder
	first  int
	codes  []byte
	values []float64
}

// Begin starts a piece with space for some rows, at about the given row of the column.
func (b *Builder) Begin(first, rows int) {
	if b.Room != nil && first+rows <= len(b.Room) {
		b.first, b.Values = first, b.Room[first:first+rows]
	} else {
		b.Reserve(rows)
	}
}

// Reserve makes the current piece this many rows long, keeping the rows that it has.
func (b *Builder) Reserve(rows int) {
	if b.first = -1; len(b.words) > byteWords || b.Room != nil {
		b.Values = resized(b.Values, rows)
	} else {
		b.Codes = resized(b.Codes, rows)
	}
}

func resized[T any](items []T, n int) []T {
	longer := make([]T, n)
	copy(longer, items)
	return longer
}

// Set stores a cell, and returns its code if the builder is still narrow.
func (b *Builder) Set(row int, text []byte, isQuoted bool) (code byte, narrow bool) {
	if b.Values != nil && b.Numeric {
		if x, n := cell.Scan(text, cell.Point(b.Comma)); n > 0 && n == len(text) {
			b.Values[row] = x
			return 0, false
		}
	}
	word, known := 0, false
	if len(b.words) <= indexedWords || len(text) < 4 {
		word, known = b.index[string(text)]
	}
	if !known {
		word = b.learn(string(text))
	}
	if isQuoted {
		b.quoting[word] |= quoted
	} else {
		b.quoting[word] |= bare
	}
	if b.Values == nil && word < byteWords {
		b.Codes[row] = byte(word)
		return byte(word), true
	}
	if b.Values == nil {
		b.Values = make([]float64, len(b.Codes))
		for i, code := range b.Codes[:row] {
			b.Values[i] = Box(int(code))
		}
		b.Codes = nil
	}
	b.Values[row] = Box(word)
	return 0, false
}

func (b *Builder) learn(text string) int {
	if b.index == nil {
		b.index = map[string]int{}
	}
	if len(b.words) <= indexedWords || len(text) < 4 {
		b.index[text] = len(b.words)
	}
	if len(b.words) == cap(b.words) {
		b.words = slices.Grow(b.words, len(b.words)) // append would copy a long list five times over
	}
	b.words, b.quoting = append(b.words, text), append(b.quoting, 0)
	return len(b.words) - 1
}

// Finish ends the current piece after this many rows.
func (b *Builder) Finish(rows int) Piece {
	p := Piece{from: b, first: b.first}
	if b.Values != nil {
		p.values = b.Values[:rows]
	} else {
		p.codes = b.Codes[:rows]
	}
	b.Codes, b.Values = nil, nil
	return p
}
