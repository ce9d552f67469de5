package render

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
)

const (
	// Text of fewer pixels than smallestText cannot be read, and is drawn as a faint bar. Text of more
	// than largestCachedText is drawn from its outlines.
	smallestText, largestCachedText = 3.5, 72
	// maxMasks bounds the glyph cache, which zooming would otherwise fill without end.
	maxMasks = 8192
)

// A Rasteriser draws shapes as pixels. It keeps glyphs and buffers between calls, so keep one for each
// widget. The zero value is ready; it is not safe for concurrent use.
type Rasteriser struct {
	tracer tracer
	cover  coverage
	masks  map[maskKey]*image.Alpha
	counts []uint8
	dst    *image.RGBA
	view   Viewport
}

// Draw fills dst with the scene's background and paints its shapes. To repaint part of an image, pass a
// SubImage.
func (r *Rasteriser) Draw(dst *image.RGBA, scene Scene, view Viewport) {
	if dst.Rect.Empty() {
		return
	}
	background := color.RGBAModel.Convert(scene.Background).(color.RGBA)
	first := dst.Pix[:4*dst.Rect.Dx()]
	for filled := copy(first, []byte{background.R, background.G, background.B, background.A}); filled < len(first); {
		filled += copy(first[filled:], first[:filled])
	}
	for y := 1; y < dst.Rect.Dy(); y++ {
		copy(dst.Pix[y*dst.Stride:], first)
	}
	r.Paint(dst, scene.Shapes, view)
}

// Paint paints shapes over what dst already shows.
func (r *Rasteriser) Paint(dst *image.RGBA, shapes []Shape, view Viewport) {
	r.dst, r.view = dst, view
	r.cover.reset(dst.Rect)
	paintAll(r, shapes)
}

// Image draws the scene's bounds at the given number of pixels to a unit.
func (s Scene) Image(scale float64) *image.RGBA {
	view, whole := s.framed(scale)
	img := image.NewRGBA(whole)
	new(Rasteriser).Draw(img, s, view)
	return img
}

// framed gives the view and the pixels of the scene's bounds, at the given number of pixels to a unit.
func (s Scene) framed(scale float64) (Viewport, image.Rectangle) {
	size := s.Bounds.Size().Mul(scale)
	return Viewport{scale, s.Bounds.Min.Mul(-scale)}, image.Rect(0, 0, max(int(math.Ceil(size.X)), 1), max(int(math.Ceil(size.Y)), 1))
}

// pixels is the part of the clip that a rectangle of the scene touches.
func (r *Rasteriser) pixels(area Rect) image.Rectangle {
	low, high, clip := r.view.ToPixel(area.Min), r.view.ToPixel(area.Max), r.cover.clip
	if high.X <= float64(clip.Min.X) || high.Y <= float64(clip.Min.Y) || low.X >= float64(clip.Max.X) || low.Y >= float64(clip.Max.Y) {
		return image.Rectangle{}
	}
	if !low.finite() || !high.finite() {
		return clip
	}
	const far = 1 << 30
	return clip.Intersect(image.Rect(int(max(low.X, -far)), int(max(low.Y, -far)), int(math.Ceil(min(high.X, far))), int(math.Ceil(min(high.Y, far)))))
}

func (r *Rasteriser) group(g Group) {
	outer, inner := r.cover.clip, r.pixels(g.Clip)
	if inner.Empty() {
		return
	}
	r.cover.reset(inner)
	paintAll(r, g.Shapes)
	r.cover.reset(outer)
}

func (r *Rasteriser) path(p Path) {
	if r.pixels(p.Bounds().Grow(1 / r.view.Scale)).Empty() {
		return
	}
	if p.Fill.A > 0 {
		r.tracer.flatten(p.Outline, r.view, func(line []Point, _ bool) { r.cover.polygon(line) })
		r.cover.sweep(r.dst, inkOf(p.Fill))
	}
	if p.Stroke.A > 0 {
		const hairline = 0.4 // pixels: arcs stay in sight however far the view is zoomed out
		r.tracer.stroke(p, r.view, max(p.width()*r.view.Scale, hairline), r.cover.polygon)
		r.cover.sweep(r.dst, inkOf(p.Stroke))
	}
}

func (r *Rasteriser) text(t Text) {
	size := t.Size * r.view.Scale
	if t.Angle != 0 || size > largestCachedText {
		r.path(Path{Outline: t.outline(), Fill: t.Colour})
		return
	}
	if y := r.view.ToPixel(t.At).Y; y+2*size < float64(r.cover.clip.Min.Y) || y-2*size > float64(r.cover.clip.Max.Y) {
		return
	}
	if size < smallestText {
		if size > 1 {
			b := t.Bounds()
			r.path(Path{Outline: Box(Around(b.Centre(), Point{b.W(), t.Size / 2}), 0), Fill: Fade(t.Colour, 0.35)})
		}
		return
	}
	pen, colour := r.view.ToPixel(t.At.Add(t.start())), inkOf(t.Colour)
	for _, char := range t.Text {
		g := glyphOf(char, t.Bold)
		// The baseline is put on a whole pixel, to be sharp, and each letter on a quarter, to be evenly spaced.
		quarters := int(math.Floor(pen.X*4 + 0.5))
		r.stamp(r.glyphMask(maskKey{g, int(size*8 + 0.5), quarters & 3}), image.Pt(quarters>>2, int(math.Floor(pen.Y+0.5))), colour)
		pen.X += g.advance * size
	}
}

type maskKey struct {
	glyph             *glyph
	eighths, quarters int
}

func (r *Rasteriser) glyphMask(key maskKey) *image.Alpha {
	mask := r.masks[key]
	if mask == nil {
		if r.masks == nil || len(r.masks) >= maxMasks {
			r.masks = map[maskKey]*image.Alpha{}
		}
		mask = maskOf(key.glyph.outline, Viewport{float64(key.eighths) / 8, Point{float64(key.quarters) / 4, 0}})
		for i, a := range mask.Pix { // unhinted stems straddle pixels, and look faint without this
			mask.Pix[i] = a + uint8(int(a)*int(255-a)/640)
		}
		r.masks[key] = mask
	}
	return mask
}

func maskOf(o Outline, view Viewport) *image.Alpha {
	b := Spanning(o.Points...)
	low, high := view.ToPixel(b.Min), view.ToPixel(b.Max)
	img := image.NewRGBA(image.Rect(int(math.Floor(low.X)), int(math.Floor(low.Y)), int(math.Ceil(high.X)), int(math.Ceil(high.Y))))
	new(Rasteriser).Paint(img, []Shape{Path{Outline: o, Fill: color.NRGBA{A: 255}}}, view)
	mask := image.NewAlpha(img.Rect)
	for i := range mask.Pix {
		mask.Pix[i] = img.Pix[4*i+3]
	}
	return mask
}

func (r *Rasteriser) stamp(mask *image.Alpha, at image.Point, colour ink) {
	area := mask.Rect.Add(at).Intersect(r.cover.clip)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		pixels := r.dst.Pix[r.dst.PixOffset(area.Min.X, y):]
		for x, a := range mask.Pix[mask.PixOffset(area.Min.X-at.X, y-at.Y):][:area.Dx()] {
			if a > 0 {
				colour.blend(pixels[4*x:], uint32(a)+uint32(a>>7))
			}
		}
	}
}

// dots counts the points in each pixel, and then stamps each pixel once, as dark as its pile would be.
func (r *Rasteriser) dots(d Dots) {
	radius := max(d.Radius*r.view.Scale, 0.5)
	area := r.cover.clip.Inset(-int(radius) - 1)
	width, height := area.Dx(), area.Dy()
	if len(r.counts) < width*height {
		r.counts = make([]uint8, width*height)
	}
	view := Viewport{r.view.Scale, r.view.Offset.Sub(Point{float64(area.Min.X), float64(area.Min.Y)})}
	for _, p := range d.Points {
		if p = view.ToPixel(p); p.X >= 0 && p.Y >= 0 && p.X < float64(width) && p.Y < float64(height) {
			if count := &r.counts[int(p.Y)*width+int(p.X)]; *count < math.MaxUint8 {
				*count++
			}
		}
	}
	var inks [256]ink
	for count := range inks {
		inks[count] = inkOf(piled(d.Colour, count))
	}
	mask := maskOf(Circle(Point{0.5, 0.5}, radius), Viewport{Scale: 1})
	for i, count := range r.counts[:width*height] {
		if count > 0 {
			r.stamp(mask, area.Min.Add(image.Pt(i%width, i/width)), inks[count])
			r.counts[i] = 0
		}
	}
}

// piled is the colour of count layers of c.
func piled(c color.NRGBA, count int) color.NRGBA {
	c.A = uint8(255.5 - 255*math.Pow(1-float64(c.A)/255, float64(count)))
	return c
}

// An ink is an opaque pixel, split so that two channels blend in one multiplication, and an opacity of 0 to 256.
type ink struct{ redBlue, greenAlpha, opacity uint32 }

func inkOf(c color.NRGBA) ink {
	return ink{uint32(c.R) | uint32(c.B)<<16, uint32(c.G) | 255<<16, uint32(c.A) + uint32(c.A>>7)}
}

// blend paints the first pixel of dst with a cover of 0 to 256.
func (k ink) blend(dst []byte, cover uint32) {
	const even, half = 0x00ff00ff, 0x00800080
	a, old := cover*k.opacity>>8, binary.LittleEndian.Uint32(dst)
	binary.LittleEndian.PutUint32(dst,
		(k.redBlue*a+old&even*(256-a)+half)>>8&even|(k.greenAlpha*a+old>>8&even*(256-a)+half)&^even)
}
