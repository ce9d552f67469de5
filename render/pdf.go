package render

import (
	"image/color"
	"io"

	"github.com/signintech/gopdf"
)

const (
	// pointsPerPixel makes a page as large as the picture is on a screen of 96 dots an inch.
	pointsPerPixel = 0.75
	// maxPage is the longest side, in points, that PDF readers accept.
	maxPage = 14400
	// pdfDetail is how many times finer than a point curves are traced.
	pdfDetail = 6
	// pdfCompression is a level of zlib. The default takes three times as long over lists of numbers.
	pdfCompression = 2
)

// WritePDF writes the scene as one page of its own size. Text can be selected, and carries its fonts.
func (s Scene) WritePDF(w io.Writer) error {
	size := Point{max(s.Bounds.W(), 4), max(s.Bounds.H(), 4)}
	scale := min(pointsPerPixel, maxPage/max(size.X, size.Y))
	pdf := &pdfWriter{view: Viewport{scale, s.Bounds.Min.Mul(-scale)}, added: map[*face]bool{}}
	pdf.page.Start(gopdf.Config{PageSize: gopdf.Rect{W: size.X * scale, H: size.Y * scale}})
	pdf.page.SetCompressLevel(pdfCompression)
	pdf.page.AddPage()
	pdf.path(Path{Outline: Box(s.Bounds, 0), Fill: s.Background})
	paintAll(pdf, s.Shapes)
	if pdf.err != nil {
		return pdf.err
	}
	_, err := pdf.page.WriteTo(w)
	return err
}

type pdfWriter struct {
	page   gopdf.GoPdf
	view   Viewport
	tracer tracer
	added  map[*face]bool
	err    error
}

func (w *pdfWriter) check(err error) {
	if w.err == nil {
		w.err = err
	}
}

// fill paints the polygons that trace emits, which are in the finer view that it is given.
func (w *pdfWriter) fill(c color.NRGBA, trace func(fine Viewport, emit func([]Point))) {
	if c.A == 0 {
		return
	}
	w.page.SetFillColor(c.R, c.G, c.B)
	if c.A < 255 {
		w.check(w.page.SetTransparency(gopdf.Transparency{Alpha: float64(c.A) / 255, BlendModeType: gopdf.NormalBlendMode}))
		defer w.page.ClearTransparency()
	}
	trace(Viewport{w.view.Scale * pdfDetail, w.view.Offset.Mul(pdfDetail)}, func(polygon []Point) {
		points := make([]gopdf.Point, len(polygon))
		for i, p := range polygon {
			points[i] = gopdf.Point(p.Mul(1.0 / pdfDetail))
		}
		w.page.Polygon(points, "F")
	})
}

func (w *pdfWriter) path(p Path) {
	w.fill(p.Fill, func(fine Viewport, emit func([]Point)) {
		w.tracer.flatten(p.Outline, fine, func(line []Point, _ bool) { emit(line) })
	})
	w.fill(p.Stroke, func(fine Viewport, emit func([]Point)) { w.tracer.stroke(p, fine, p.width()*fine.Scale, emit) })
}

func (w *pdfWriter) dots(d Dots) {
	for _, pile := range d.piles() {
		w.fill(piled(d.Colour, pile.count), func(fine Viewport, emit func([]Point)) {
			var corners [12]Point
			for i := range corners {
				corners[i] = fine.ToPixel(pile.at.Add(Point{d.Radius, 0}.turned(float64(i) * 30)))
			}
			emit(corners[:])
		})
	}
}

func (w *pdfWriter) group(g Group) {
	low, high := w.view.ToPixel(g.Clip.Min), w.view.ToPixel(g.Clip.Max)
	w.page.SaveGraphicsState()
	w.page.ClipPolygon([]gopdf.Point{gopdf.Point(low), {X: high.X, Y: low.Y}, gopdf.Point(high), {X: low.X, Y: high.Y}})
	paintAll(w, g.Shapes)
	w.page.RestoreGraphicsState()
}

// text writes a run of characters for each change of font.
func (w *pdfWriter) text(t Text) {
	if t.Angle != 0 {
		at := w.view.ToPixel(t.At)
		w.page.Rotate(t.Angle, at.X, at.Y)
		defer w.page.RotateReset()
	}
	pen, chars := t.At.Add(t.start()), []rune(t.Text)
	for len(chars) > 0 {
		f, at := glyphOf(chars[0], t.Bold).face, w.view.ToPixel(pen)
		var run []rune
		for ; len(chars) > 0 && glyphOf(chars[0], t.Bold).face == f; chars = chars[1:] {
			g := glyphOf(chars[0], t.Bold)
			run, pen.X = append(run, g.char), pen.X+g.advance*t.Size
		}
		if !w.added[f] {
			w.added[f] = true
			w.check(w.page.AddTTFFontData(f.name, *f.data))
		}
		w.check(w.page.SetFont(f.name, "", t.Size*w.view.Scale))
		if w.err != nil {
			return
		}
		w.page.SetFillColor(t.Colour.R, t.Colour.G, t.Colour.B)
		w.page.SetTextColor(t.Colour.R, t.Colour.G, t.Colour.B)
		w.page.SetXY(at.X, at.Y)
		w.check(w.page.Text(string(run)))
	}
}
