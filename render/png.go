package render

import (
	"bufio"
	"context"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/credence-bn/credence/engine/parallel"
)

const (
	// A PNG has pngScale pixels to a unit, or fewer if it would pass maxPixels or maxSide.
	pngScale, maxPixels, maxSide = 2, 48e6, 32000
	// bandPixels is the size of the part of a PNG that one core draws at a time.
	bandPixels = 1 << 21
)

// WritePNG writes the scene, on opaque paper, at twice its size on screen, or smaller if that would be huge.
//
// It draws bands on all cores and never holds the whole picture. The standard encoder would, and spends most of
// its time in trying five filters on every row, where drawings do well with none.
func (s Scene) WritePNG(w io.Writer) error {
	width, height := max(s.Bounds.W(), 1), max(s.Bounds.H(), 1)
	view, whole := s.framed(min(pngScale, math.Sqrt(maxPixels/(width*height)), maxSide/max(width, height)))
	s.Background = Mix(rgb(0xffffff), s.Background, float64(s.Background.A)/255)
	s.Background.A = 255

	file := bufio.NewWriter(w) // which keeps the first failure for Flush
	_, _ = file.WriteString("\x89PNG\r\n\x1a\n")
	const depth, trueColour = 8, 2
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(whole.Dx())), uint32(whole.Dy()))
	_, _ = chunks{file, "IHDR"}.Write(append(size, depth, trueColour, 0, 0, 0))
	data := bufio.NewWriterSize(chunks{file, "IDAT"}, 1<<16)
	if err := s.compress(data, view, whole); err != nil {
		return err
	}
	_ = data.Flush()
	_, _ = chunks{file, "IEND"}.Write(nil)
	return file.Flush()
}

// chunks makes each write a chunk of a PNG file.
type chunks struct {
	file io.Writer
	kind string
}

func (c chunks) Write(data []byte) (int, error) {
	chunk := append(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), c.kind...), data...)
	_, err := c.file.Write(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:])))
	return len(data), err
}

// A band is some rows of a picture.
type band struct {
	Rasteriser
	picture image.RGBA
	packed  []byte
}

func (s Scene) compress(w io.Writer, view Viewport, whole image.Rectangle) error {
	deflated, top, rows := zlib.NewWriter(w), 0, max(bandPixels/whole.Dx(), 1)
	err := parallel.Pipe(context.Background(), func(b *band) error {
		if top >= whole.Dy() {
			return parallel.ErrEnough
		}
		b.picture.Rect, top = image.Rect(0, top, whole.Dx(), min(top+rows, whole.Dy())), top+rows
		return nil
	}, func(b *band) error {
		b.picture.Stride = 4 * whole.Dx()
		size := b.picture.Stride * b.picture.Rect.Dy()
		b.picture.Pix = slices.Grow(b.picture.Pix[:0], size)[:size]
		b.Draw(&b.picture, s, view)
		b.pack()
		return nil
	}, func(b *band) error {
		_, err := deflated.Write(b.packed)
		return err
	})
	if err != nil {
		return err
	}
	return deflated.Close()
}

// pack writes the rows as PNG has them: a 0 for no filter, and then each pixel's red, green and blue.
func (b *band) pack() {
	stride := 1 + 3*b.picture.Rect.Dx()
	size := stride * b.picture.Rect.Dy()
	b.packed = slices.Grow(b.packed[:0], size+1)[:size]
	for y := range b.picture.Rect.Dy() {
		from, to := b.picture.Pix[y*b.picture.Stride:][:b.picture.Stride], b.packed[y*stride:][:stride+1]
		to[0] = 0
		for to = to[1:]; len(from) >= 4 && len(to) >= 4; from, to = from[4:], to[3:] {
			*(*[4]byte)(to) = [4]byte(from) // the next pixel overwrites the alpha
		}
	}
}
