package table

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/parallel"
	"github.com/credence-bn/credence/engine/table/raw"
)

// An encoded table is the magic text, a version byte, and blocks: an outline in JSON, and then each column's
// words and its rows. A block is its length (8 bytes), its bytes and their CRC-32 (4 bytes), little-endian. Since
// version 2 those bytes are a Zstandard frame, so that columns are packed and unpacked on all cores.
const (
	magic   = "Credence table\n"
	version = 2
	// maxBlock is the size of the largest block, unpacked.
	maxBlock = 2 << 30
)

type outline struct {
	Rows    int             `json:"rows"`
	Notes   []string        `json:"notes,omitempty"`
	Columns []columnOutline `json:"columns"`
}

type columnOutline struct {
	Name     string   `json:"name"`
	Unnamed  bool     `json:"unnamed,omitempty"`
	Leading  bool     `json:"leading,omitempty"`
	Kind     Kind     `json:"kind"`
	Role     Role     `json:"role"`
	Reason   reason   `json:"reason,omitempty"`
	States   []string `json:"states,omitempty"`
	Choices  Choices  `json:"choices"`
	Comma    bool     `json:"comma,omitempty"`
	Declared []string `json:"declared,omitempty"`
	Exact    []string `json:"exact,omitempty"`
	// Width is the bytes that a row takes: 1 or 2 for a code, 8 for a value.
	Width int `json:"width"`
}

// Encode writes the table in a compact binary form that loses nothing.
func (t *Table) Encode(w io.Writer) error {
	o := outline{Rows: t.Rows(), Notes: t.notes}
	for _, c := range t.columns {
		width := 8
		if c.cells.Values == nil {
			width = 1 + min(len(c.cells.Words)/256, 1)
		}
		o.Columns = append(o.Columns, columnOutline{Name: c.name, Unnamed: c.unnamed, Leading: c.leading, Kind: c.kind, Role: c.role,
			Reason: c.reason, States: c.states, Choices: c.choices, Comma: c.cells.Comma, Declared: c.cells.Declared, Exact: c.cells.Exact, Width: width})
	}
	text, err := json.Marshal(o)
	if err != nil {
		return err
	}
	packer, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20)) // only bad options fail
	if _, err := w.Write(appendBlock(append([]byte(magic), version), text, packer)); err != nil {
		return err
	}
	type piece struct {
		column        int
		plain, packed []byte
	}
	next := 0
	return parallel.Pipe(context.Background(), func(p *piece) error {
		if p.column, next = next, next+1; p.column == len(t.columns) {
			return parallel.ErrEnough
		}
		return nil
	}, func(p *piece) error {
		c, width := t.columns[p.column], o.Columns[p.column].Width
		p.plain = p.plain[:0]
		for _, word := range c.cells.Words {
			p.plain = append(binary.AppendUvarint(p.plain, uint64(len(word))), word...)
		}
		if max(len(p.plain), width*c.Rows()) > maxBlock {
			return i18n.Errorf("column %q takes more than %d GB, which is the limit", c.name, maxBlock>>30)
		}
		p.packed = appendBlock(p.packed[:0], p.plain, packer)
		p.plain = packRows(p.plain[:0], &c.cells, width)
		p.packed = appendBlock(p.packed, p.plain, packer)
		return nil
	}, func(p *piece) error {
		_, err := w.Write(p.packed)
		return err
	})
}

func appendBlock(to, plain []byte, packer *zstd.Encoder) []byte {
	start := len(to) + 8
	to = packer.EncodeAll(plain, binary.LittleEndian.AppendUint64(to, 0))
	binary.LittleEndian.PutUint64(to[start-8:], uint64(len(to)-start))
	return binary.LittleEndian.AppendUint32(to, crc32.ChecksumIEEE(to[start:]))
}

func packRows(block []byte, cells *raw.Column, width int) []byte {
	block = slices.Grow(block, width*cells.Rows())
	for _, x := range cells.Values {
		block = binary.LittleEndian.AppendUint64(block, math.Float64bits(x))
	}
	last := cases.State(len(cells.Words) - 1)
	for _, code := range cells.Codes {
		if width == 1 {
			block = append(block, byte(min(code, last)))
		} else {
			block = binary.LittleEndian.AppendUint16(block, min(code, last))
		}
	}
	return block
}
