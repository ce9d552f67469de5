package dataset

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/engine/table/bins"
	"github.com/credence-bn/credence/render"
	"github.com/credence-bn/credence/render/chart"
)

// A profile is the distribution of a column over the rows shown. Rows count by their weights.
type profile struct {
	// counts has the cases of each state, or of each bin between edges. Text is binned by its length.
	counts, edges []float64
	known, gaps   float64
	// span, mean and deviation are of the binned numbers.
	span            chart.Range
	mean, deviation float64
}

func profileOf(t *table.Table, c *table.Column, shown *listing) *profile {
	p, weights, rows := &profile{}, t.Weights(), shown.count(t)
	if c.Role() == table.Weight {
		weights = nil
	}
	weight := func(place int) float64 {
		if weights == nil {
			return 1
		}
		return weights[shown.row(place)]
	}
	if c.Kind() == table.Categorical {
		p.counts = make([]float64, len(c.States()))
		for place := range rows {
			if k, w := c.Codes()[shown.row(place)], weight(place); k == cases.Gap {
				p.gaps += w
			} else {
				p.counts[k], p.known = p.counts[k]+w, p.known+w
			}
		}
		return p
	}
	numbers := measures(t, c, shown)
	p.span = chart.Extent(numbers...)
	whole, squares := true, 0.0
	for place, x := range numbers {
		if w := weight(place); math.IsNaN(x) {
			p.gaps += w
		} else if w > 0 && !math.IsInf(x, 0) { // West's update, which loses nothing far from zero
			p.known += w
			step := x - p.mean
			p.mean += step * w / p.known
			squares, whole = squares+w*step*(x-p.mean), whole && x == math.Trunc(x)
		}
	}
	if p.known > 1 {
		p.deviation = math.Sqrt(squares / (p.known - 1))
	}
	if p.known == 0 || c.Kind() == table.ID {
		return p
	}
	p.edges = bins.Edges(p.span.Min, p.span.Max, min(max(int(2*math.Cbrt(float64(rows))), 5), 30), whole)
	p.counts = make([]float64, len(p.edges)-1)
	perUnit := 1 / (p.edges[1] - p.edges[0])
	for place, x := range numbers {
		if x >= p.span.Min && x <= p.span.Max {
			p.counts[max(min(int((x-p.edges[0])*perUnit), len(p.counts)-1), 0)] += weight(place)
		}
	}
	return p
}

// measures has the number, or else the length of the text, in each row shown. A gap is NaN.
func measures(t *table.Table, c *table.Column, shown *listing) []float64 {
	if c.Kind() == table.Numeric && shown == nil {
		return c.Numbers()
	} else if c.Kind() == table.Numeric {
		return cases.Pick(c.Numbers(), shown.rows)
	}
	lengths := make([]float64, shown.count(t))
	for place := range lengths {
		if lengths[place] = float64(utf8.RuneCountInString(c.Cell(shown.row(place)))); lengths[place] == 0 {
			lengths[place] = math.NaN()
		}
	}
	return lengths
}

func (p *profile) gapShare() float64 {
	if p.gaps == 0 {
		return 0
	}
	return p.gaps / (p.gaps + p.known)
}

// chart shows every state if there are few, and otherwise the commonest.
func (p *profile) chart(c *table.Column) chart.Chart {
	const mostBars = 12
	if c.Kind() != table.Categorical {
		histogram := chart.Chart{Series: []chart.Series{{Mark: chart.Histogram, X: p.edges, Y: p.counts}}}
		if c.Kind() == table.Text {
			histogram.XLabel = i18n.T("Length in characters")
		}
		return histogram
	}
	labels, counts := c.States(), p.counts
	if len(counts) > mostBars {
		order := make([]int, len(counts))
		for k := range order {
			order[k] = k
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p.counts[b], p.counts[a]) })
		others := 0.0
		for _, k := range order[mostBars-1:] {
			others += p.counts[k]
		}
		labels = append(cases.Pick(labels, order[:mostBars-1]), i18n.T("%d others", len(order)-mostBars+1))
		counts = append(cases.Pick(counts, order[:mostBars-1]), others)
	}
	return chart.Chart{Series: []chart.Series{{Mark: chart.Bars, Labels: labels, X: counts}}}
}

// sparkline draws the distribution small, over a strip that shows the share of gaps.
func (p *profile) sparkline(area render.Rect, used bool, palette render.Palette) []render.Shape {
	const mostBars, widestBar, strip = 30, 22.0, 3.0
	colour := render.Fade(palette.SeriesColour(0), 0.7)
	if !used {
		colour = render.Fade(palette.Muted, 0.45)
	}
	shapes := gapStrip(render.XYWH(area.Min.X, area.Max.Y-strip, area.W(), strip), p.gapShare(), palette)
	counts := p.counts[:min(len(p.counts), mostBars)]
	if p.known == 0 || len(counts) == 0 {
		return shapes
	}
	step, tallest, floor, space := min(area.W()/float64(len(counts)), widestBar), slices.Max(counts), area.Max.Y-strip-2, 0.0
	if p.edges == nil && step > 3 {
		space = 2
	}
	for i, count := range counts {
		if count > 0 {
			left, right := math.Round(area.Min.X+float64(i)*step), math.Round(area.Min.X+float64(i+1)*step)
			height := max(math.Round((floor-area.Min.Y)*count/tallest), 1)
			shapes = append(shapes, render.Path{Outline: render.Box(render.XYWH(left, floor-height, right-left-space, height), 0), Fill: colour})
		}
	}
	return shapes
}

func gapStrip(area render.Rect, share float64, palette render.Palette) []render.Shape {
	shapes := []render.Shape{render.Path{Outline: render.Box(area, 0), Fill: render.Fade(palette.Border, 0.5)}}
	if share > 0 {
		area.Min.X = area.Max.X - max(area.W()*share, 2)
		shapes = append(shapes, render.Path{Outline: render.Box(area, 0), Fill: palette.Evidence})
	}
	return shapes
}

// rounded rounds a number to six figures, but keeps all of its whole part.
func rounded(x float64) string {
	if size := math.Abs(x); size >= 1e5 && size < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 6, 64)
}
