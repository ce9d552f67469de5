package table

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/parallel"
	"github.com/credence-bn/credence/engine/table/raw"
)

var errDamaged = errors.New("damaged")

// Decode reads what Encode wrote, in this version or an earlier one.
func Decode(r io.Reader) (*Table, error) {
	head := make([]byte, len(magic)+1)
	if _, err := io.ReadFull(r, head); err != nil || string(head[:len(magic)]) != magic {
		return nil, i18n.Errorf("this is not a dataset saved by Credence")
	} else if head[len(magic)] > version {
		return nil, i18n.Errorf("the dataset was saved by a newer version of Credence")
	}
	d := decoder{r: r}
	if head[len(magic)] > 1 {
		d.unpacker, _ = zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxBlock), zstd.WithDecoderConcurrency(0)) // only bad options fail
		defer d.unpacker.Close()
	}
	t, err := d.table()
	if errors.Is(err, errDamaged) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, i18n.Errorf("the saved dataset is damaged")
	}
	return t, err
}

type decoder struct {
	r io.Reader
	// unpacker is nil if the blocks are plain.
	unpacker *zstd.Decoder
}

// A block keeps its buffers from one use to the next.
type block struct {
	stored bytes.Buffer
	plain  []byte
}

// read takes the next block. It allocates as bytes arrive, whatever length is claimed.
func (d decoder) read(b *block) error {
	var length uint64
	if err := binary.Read(d.r, binary.LittleEndian, &length); err != nil {
		return err
	} else if length > 2*maxBlock {
		return errDamaged
	}
	b.stored.Reset()
	_, err := io.CopyN(&b.stored, d.r, int64(length)+crc32.Size)
	return err
}

// open checks a block that has been read, and returns its contents.
func (d decoder) open(b *block) (plain []byte, err error) {
	stored := b.stored.Next(b.stored.Len() - crc32.Size)
	if crc32.ChecksumIEEE(stored) != binary.LittleEndian.Uint32(b.stored.Bytes()) {
		return nil, errDamaged
	} else if d.unpacker == nil {
		return stored, nil
	} else if b.plain, err = d.unpacker.DecodeAll(stored, b.plain[:0]); err != nil {
		return nil, errDamaged
	}
	return b.plain, nil
}

func (d decoder) table() (*Table, error) {
	var head block
	var o outline
	if err := d.read(&head); err != nil {
		return nil, err
	} else if text, err := d.open(&head); err != nil || json.Unmarshal(text, &o) != nil {
		return nil, errDamaged
	}
	type piece struct {
		place       int
		words, rows block
	}
	t, next := &Table{columns: make([]*Column, len(o.Columns)), notes: o.Notes}, 0
	return t, parallel.Pipe(context.Background(), func(p *piece) error {
		if p.place, next = next, next+1; p.place == len(o.Columns) {
			return parallel.ErrEnough
		}
		return errors.Join(d.read(&p.words), d.read(&p.rows))
	}, func(p *piece) (err error) {
		saved := o.Columns[p.place]
		cells := raw.Column{Comma: saved.Comma, Declared: saved.Declared, Exact: saved.Exact}
		if words, err := d.open(&p.words); err != nil || unpackWords(&cells, words) != nil {
			return errDamaged
		} else if rows, err := d.open(&p.rows); err != nil || unpackRows(&cells, rows, o.Rows, saved.Width) != nil {
			return errDamaged
		} else if t.columns[p.place], err = saved.restore(cells); err != nil {
			return errDamaged
		}
		return nil
	}, func(*piece) error { return nil })
}

// restore gives the cells the meaning that they had, even if the defaults have changed since.
func (o columnOutline) restore(cells raw.Column) (*Column, error) {
	pinned := o.Choices
	pinned.Kind, pinned.Role, pinned.Order = o.Kind, o.Role, o.States
	c, err := interpret(heading{o.Name, o.Unnamed, o.Leading}, cells, pinned, true)
	if err == nil && len(c.states) < len(o.States) { // a subset keeps states that none of its rows has
		c.cells.Declared = o.States
		c, err = interpret(c.heading, c.cells, pinned, false)
	}
	if err != nil {
		return nil, err
	}
	c.choices, c.reason = o.Choices, o.Reason
	return c, nil
}

func unpackWords(cells *raw.Column, block []byte) error {
	for all, at := string(block), 0; at < len(all); {
		length, n := binary.Uvarint(block[at:])
		if at += n; n <= 0 || length > uint64(len(all)-at) {
			return errDamaged
		}
		cells.Words, at = append(cells.Words, all[at:at+int(length)]), at+int(length)
	}
	return nil
}

func unpackRows(cells *raw.Column, block []byte, rows, width int) error {
	if width != 1 && width != 2 && width != 8 || rows < 0 || rows > len(block) || len(block) != rows*width {
		return errDamaged
	}
	highest := -1
	if width == 8 {
		cells.Values = make([]float64, rows)
	} else if cells.Codes = make([]cases.State, rows); len(cells.Words) > int(cases.Gap) {
		return errDamaged
	}
	for row := range cells.Values {
		x := math.Float64frombits(binary.LittleEndian.Uint64(block[8*row:]))
		if cells.Values[row] = x; math.IsInf(x, 0) || math.IsNaN(x) && raw.Unbox(x) < 0 {
			return errDamaged
		} else if math.IsNaN(x) {
			highest = max(highest, raw.Unbox(x))
		}
	}
	for row := range cells.Codes {
		code := cases.State(block[row])
		if width == 2 {
			code = binary.LittleEndian.Uint16(block[2*row:])
		}
		cells.Codes[row], highest = code, max(highest, int(code))
	}
	if highest >= len(cells.Words) {
		return errDamaged
	}
	return nil
}
