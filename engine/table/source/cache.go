package source

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/credence-bn/credence/engine/table/cell"
	"github.com/credence-bn/credence/engine/table/raw"
)

// A cellStore builds parts from text, with a cache for each column that the text has.
type cellStore struct {
	*partBuilder
	caches []cache
}

func newCellStore(builders []raw.Builder, columns int, separator, lineEnd byte) cellStore {
	p := cellStore{newPartBuilder(builders), make([]cache, columns)}
	for i, b := range builders[:columns] {
		if p.caches[i] = newCache(separator); i == columns-1 {
			p.caches[i] = newCache(lineEnd)
		}
		if point := cell.Point(b.Comma); b.Numeric && point != separator {
			p.caches[i].point = point
		}
	}
	return p
}

// familiarCells stores a row's cells from the given one on, for as long as each is a plain number or has been seen
// before, and is followed by the byte expected. It is the inner loop of reading: a cell's text and that byte are
// loaded as two words, masked, and looked up, with no branch on the length.
func (p *cellStore) familiarCells(text []byte, at, row, column int) (int, int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	caches := p.caches
	columns := p.columns[:len(caches)]
	for ; column < len(columns); column++ {
		b, c := &columns[column], &caches[column]
		if c.letters != nil && b.Values == nil {
			if pair := text[at : at+2]; pair[1] == byte(c.ending) && c.letters[pair[0]] != 0 {
				b.Codes[row], at = c.letters[pair[0]]-1, at+2
				continue
			}
		}
		if b.Values != nil {
			if c.point == 0 {
				break
			}
			x, n := cell.Scan(text[at:], c.point)
			if n == 0 || at+n == len(text) || text[at+n] != byte(c.ending) {
				break
			}
			b.Values[row], at = x, at+n+1
			continue
		}
		window := text[at : at+16 : len(text)]
		low, high := binary.LittleEndian.Uint64(window), binary.LittleEndian.Uint64(window[8:])
		inLow, inHigh := low^c.ending, high^c.ending
		inLow, inHigh = (inLow-ones)&^inLow&highs, (inHigh-ones)&^inHigh&highs
		lowMask := inLow ^ (inLow - 1)
		spills := uint64(int64((inLow-1)&^inLow) >> 63) // all ones if the cell goes on into the second word
		highMask := (inHigh ^ (inHigh - 1)) & spills
		k := key{low & lowMask, high & highMask}
		s := &c.slots[c.place(k)]
		if (s.key.low^k.low)|(s.key.high^k.high) != 0 || !s.used {
			break
		}
		b.Codes[row] = s.code
		at += int((lowMask&ones + highMask&ones) * ones >> 56)
	}
	return column, at
}

// A key is up to 16 bytes of a file: a cell as it was written, and the byte that ends it.
type key struct{ low, high uint64 }

type slot struct {
	key  key
	code byte
	used bool
}

// A cache maps a column's keys to their codes in one step. Two keys never share a slot: the cache looks for a
// multiplier that parts them, and failing that leaves one out.
type cache struct {
	slots      []slot
	multiplier uint64
	// ending is the byte that should end the column's cells, eight times over.
	ending uint64
	// point is the decimal mark with which the column's numbers can be read where they stand, or 0.
	point byte
	shift uint8
	keys  int
	// letters is a shorter way for a column whose cells have all been one byte: their codes, plus one.
	letters *[256]byte
}

func newCache(ending byte) cache {
	return cache{slots: make([]slot, 2), shift: 63, multiplier: 0x9E3779B97F4A7C15, ending: uint64(ending) * 0x0101010101010101}
}

func (c *cache) place(k key) uint64 {
	return (k.low + bits.RotateLeft64(k.high, 29)) * c.multiplier >> (c.shift & 63)
}

// remember notes the code of a cell, given with the byte after it, if that is the first such ending.
func (c *cache) remember(written []byte, code byte) {
	var padded [16]byte
	if len(written) > len(padded) || bytes.IndexByte(written, byte(c.ending)) != len(written)-1 {
		return
	}
	if len(written) != 2 {
		c.letters = nil
	} else if c.keys == 0 {
		c.letters = new([256]byte)
	}
	if c.letters != nil {
		c.letters[written[0]] = code + 1
	}
	copy(padded[:], written)
	entry := slot{key{binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint64(padded[8:])}, code, true}
	if !c.add(entry) && c.keys < 1024 {
		c.rebuild(entry)
	}
	c.keys++
}

func (c *cache) add(entry slot) bool {
	s := &c.slots[c.place(entry.key)]
	if !s.used {
		*s = entry
	}
	return s.key == entry.key
}

func (c *cache) rebuild(entry slot) {
	size := bits.Len(uint(min(c.keys, 255)*4 + 3))
	attempts := 8
	if c.keys > 24 {
		if attempts = 1; 1<<size == len(c.slots) {
			return
		}
	}
	entries := []slot{entry}
	for _, s := range c.slots {
		if s.used {
			entries = append(entries, s)
		}
	}
	c.slots, c.shift = make([]slot, 1<<size), uint8(64-size)
	for apart := false; !apart && attempts > 0; attempts-- {
		clear(c.slots)
		c.multiplier, apart = (c.multiplier*6364136223846793005+1442695040888963407)|1, true
		for _, s := range entries {
			apart = c.add(s) && apart
		}
	}
}
