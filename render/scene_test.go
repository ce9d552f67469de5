package render

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/vector"

	"github.com/credence-bn/credence/engine/testkit"
)

const awkward = `a<b & "c" \n ≤ 好瓜`

var black = color.NRGBA{A: 255}

func sampler() Scene {
	p := Light()
	return Scene{XYWH(-10, -10, 320, 200), p.Background, []Shape{
		Path{Outline: Box(XYWH(10, 10, 200, 40), 8), Fill: p.Panel, Stroke: p.Border},
		Text{Text: awkward, At: Pt(110, 30), Size: 13, Align: Centre, Colour: p.Text},
		Text{Text: "Upwards 密度", At: Pt(0, 110), Size: 13, Bold: true, Align: Centre, Colour: p.Accent, Angle: 90},
		Path{Outline: Curve([]Point{{20, 70}, {100, 60}, {60, 170}, {160, 170}}), Stroke: p.Bad, Width: 2, Dash: []float64{6, 4}},
		Group{XYWH(180, 70, 110, 100), []Shape{
			Path{Outline: Ellipse(Pt(250, 120), 70, 25, 30), Fill: Fade(p.Accent, 0.2), Stroke: p.Accent},
			Dots{[]Point{{240, 120}, {250, 110}, {math.NaN(), 0}, {300, 100}}, 3, Fade(p.Good, 0.6)},
		}},
	}}
}

func inked(img *image.RGBA) (area float64) {
	for i := 3; i < len(img.Pix); i += 4 {
		area += float64(img.Pix[i]) / 255
	}
	return area
}

func TestTrianglesMatchAnotherRasteriser(t *testing.T) {
	rng := testkit.Rand(1)
	var r Rasteriser
	for range 200 {
		// The reference sees the whole triangle; ours must clip it.
		points, reference := make([]Point, 3), vector.NewRasterizer(600, 80)
		for i := range points {
			points[i] = Pt(80*rng.Float64(), 80*rng.Float64())
		}
		reference.MoveTo(float32(points[2].X), float32(points[2].Y))
		for _, p := range points {
			reference.LineTo(float32(p.X), float32(p.Y))
		}
		want, got := image.NewAlpha(reference.Bounds()), image.NewRGBA(image.Rect(20, 25, 60, 55))
		reference.Draw(want, want.Rect, image.Opaque, image.Point{})
		r.Paint(got, []Shape{Path{Outline: Polygon(points...), Fill: black}}, Viewport{Scale: 1})
		for y := 25; y < 55; y++ {
			for x := 20; x < 60; x++ {
				if a, b := int(got.RGBAAt(x, y).A), int(want.AlphaAt(x, y).A); max(a-b, b-a) > 3 {
					t.Fatalf("triangle %v, pixel %d, %d: cover %d, want %d", points, x, y, a, b)
				}
			}
		}
	}
}

func TestShapesCoverTheirArea(t *testing.T) {
	line := Line(Pt(10, 10), Pt(70, 90))
	for name, c := range map[string]struct {
		shape Shape
		area  float64
	}{
		"disc":    {Path{Outline: Circle(Pt(50, 50), 30), Fill: black}, math.Pi * 900},
		"ring":    {Path{Outline: Circle(Pt(50, 50), 30), Stroke: black, Width: 2}, math.Pi * 120},
		"line":    {Path{Outline: line, Stroke: black, Width: 3}, 300},
		"dashes":  {Path{Outline: line, Stroke: black, Width: 3, Dash: []float64{6, 4}}, 180},
		"far":     {Path{Outline: Line(Pt(-1e9, 50), Pt(math.NaN(), 0), Pt(1e9, 50)), Stroke: black}, 100},
		"clipped": {Group{XYWH(0, 0, 50, 50), []Shape{Path{Outline: Circle(Pt(50, 50), 30), Fill: black}}}, math.Pi * 225},
		"dots":    {Dots{[]Point{{20, 20}, {20, 20}, {60, 60}, {math.NaN(), 1}, {-50, 0}}, 9, black}, math.Pi * 162},
	} {
		got := inked(Scene{Bounds: XYWH(0, 0, 100, 100), Shapes: []Shape{c.shape}}.Image(1))
		if math.Abs(got/c.area-1) > 0.015 {
			t.Errorf("%s covers %.1f, want %.1f", name, got, c.area)
		}
	}
}

func TestChineseHasItsOwnGlyphs(t *testing.T) {
	if got := Measure("好瓜", 10, false); got != 20 {
		t.Errorf("two Chinese characters at size 10 are %g wide", got)
	}
	for _, char := range "好瓜，≤→∞éЖ" {
		if g := glyphOf(char, true); g.char != char || len(g.outline.Points) == 0 {
			t.Errorf("no glyph for %c", char)
		}
	}
}

func TestWrapAndElide(t *testing.T) {
	if got := Wrap("one two three\n好瓜好瓜好，瓜", 10, false, 50); !slices.Equal(got, []string{"one two", "three", "好瓜好瓜", "好，瓜"}) {
		t.Errorf("wrapped as %q", got)
	}
	if got := Elide("好瓜好瓜好瓜", 10, false, 40); got != "好瓜好…" {
		t.Errorf("elided as %q", got)
	}
}

func TestSVGKeepsText(t *testing.T) {
	var file bytes.Buffer
	if err := sampler().WriteSVG(&file); err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Text []string `xml:"text"`
	}
	if err := xml.Unmarshal(file.Bytes(), &svg); err != nil || !slices.Contains(svg.Text, awkward) || strings.Contains(file.String(), "NaN") {
		t.Errorf("texts %q, error %v", svg.Text, err)
	}
}

func TestPDFTextCanBeSelected(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("needs pdftotext")
	}
	var file bytes.Buffer
	if err := sampler().WritePDF(&file); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "scene.pdf")
	if err := os.WriteFile(path, file.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	if text := string(testkit.Must(exec.Command("pdftotext", path, "-").Output())); !strings.Contains(text, awkward) {
		t.Errorf("the PDF reads %q", text)
	}
	if file.Len() > 300_000 {
		t.Errorf("the PDF has %d bytes: its fonts are not subsets", file.Len())
	}
}

func BenchmarkMillionDots(b *testing.B) {
	rng, dots := testkit.Rand(1), Dots{make([]Point, 1e6), 1.5, Fade(black, 0.2)}
	for i := range dots.Points {
		dots.Points[i] = Pt(450+100*rng.NormFloat64(), 300+80*rng.NormFloat64())
	}
	var r Rasteriser
	img := image.NewRGBA(image.Rect(0, 0, 900, 600))
	for b.Loop() {
		r.Draw(img, Scene{Shapes: []Shape{dots}}, Viewport{Scale: 1})
	}
}

func TestPNGInBandsIsTheImage(t *testing.T) {
	scene := Scene{Bounds: XYWH(-5, -5, 800, 1500), Background: Light().Panel} // three bands
	for y := 0.0; y < 1500; y += 11 {
		scene.Add(Text{Text: "Across the seams, 跨越", At: Pt(y/4, y), Size: 13, Colour: Light().Text},
			Path{Outline: Circle(Pt(600, y), 30), Stroke: Light().Accent, Width: 2})
	}
	var file bytes.Buffer
	if err := scene.WritePNG(&file); err != nil {
		t.Fatal(err)
	}
	got, err := png.Decode(&file)
	want := scene.Image(pngScale)
	if err != nil || got.Bounds() != want.Rect {
		t.Fatal(err, got)
	}
	for i, b := range got.(*image.RGBA).Pix {
		if difference := int(b) - int(want.Pix[i]); difference < -2 || difference > 2 {
			t.Fatalf("row %d has %d for %d", i/want.Stride, b, want.Pix[i])
		}
	}
}
