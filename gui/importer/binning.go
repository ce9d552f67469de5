package importer

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/engine/table/bins"
	"github.com/credence-bn/credence/engine/table/cell"
	"github.com/credence-bn/credence/gui/plot"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render/chart"
)

// typedCuts stands in the list of methods for the user's own cut points.
const typedCuts table.Method = "typed"

// A binningSection chooses the cut points of a numeric column, over its histogram.
type binningSection struct {
	panel *ColumnPanel
	// found is the cut points on show, and refused is set while those typed are not numbers.
	found   []float64
	refused error

	method             *choice[table.Method]
	count              *choice[int]
	class              *choice[string]
	countBox, classBox *fyne.Container
	cuts               *field
	plot               *plot.Plot
	sizes              *view.Text
	content            *fyne.Container
}

func newBinningSection(p *ColumnPanel) *binningSection {
	s := &binningSection{panel: p, plot: plot.New(chart.Chart{}), sizes: view.Caption("").Wrapped()}
	s.method = newChoice(s.setMethod).offer(table.Quantiles, i18n.T("Quantiles")).offer(table.EqualWidth, i18n.T("Equal width")).
		offer(table.MDL, i18n.T("By class (MDL)")).offer(typedCuts, i18n.T("My own cuts"))
	s.count = newChoice(func(n int) { p.edit(func(c *table.Choices) { c.Binning.Bins, c.Binning.Cuts = n, nil }) }).offer(0, i18n.T("Automatic"))
	for _, n := range []int{2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20} {
		s.count.offer(n, strconv.Itoa(n))
	}
	s.class = newChoice(func(name string) { p.edit(func(c *table.Choices) { c.Binning.Class = name }) })
	s.cuts = newField(i18n.T("Such as 18, 40, 65"), func(text string) {
		cuts, err := table.ParseCuts(text)
		if s.refused = err; err != nil {
			p.complain(err)
		} else {
			p.edit(func(c *table.Choices) { c.Binning.Cuts = cuts })
		}
	})
	s.countBox, s.classBox = captioned(i18n.T("Bins"), s.count.Select), captioned(i18n.T("Class"), s.class.Select)
	s.content = container.NewVBox(pair(captioned(i18n.T("Binning"), s.method.Select), container.NewStack(s.countBox, s.classBox)),
		captioned(i18n.T("Cut points"), s.cuts), s.plot, s.sizes)
	return s
}

func (s *binningSection) setMethod(method table.Method) {
	found, classes := s.found, s.classes()
	if method == table.MDL && len(classes) == 0 {
		s.show(s.panel.column())
		s.panel.complain(i18n.Errorf("Binning by class needs a categorical column to predict."))
		return
	}
	s.panel.edit(func(c *table.Choices) {
		if method == typedCuts {
			c.Binning.Cuts = found
			return
		}
		if c.Binning.Method, c.Binning.Cuts = method, nil; method == table.MDL && c.Binning.Class == "" {
			c.Binning.Class = classes[len(classes)-1]
		}
	})
}

func (s *binningSection) classes() (names []string) {
	for _, c := range s.panel.table.Columns() {
		if c.Kind() == table.Categorical && c.Used() {
			names = append(names, c.Name())
		}
	}
	return names
}

func (s *binningSection) show(c *table.Column) {
	s.refused = nil
	s.panel.surveying.Stop()
	binned := c.Kind() == table.Numeric && c.Used()
	if view.SetVisible(s.content, binned); !binned {
		return
	}
	b := c.Choices().Binning
	method := cmp.Or(b.Method, table.Quantiles)
	if len(b.Cuts) > 0 {
		method = typedCuts
	}
	s.method.show(method)
	s.count.show(b.Bins)
	view.SetVisible(s.countBox, method == table.Quantiles || method == table.EqualWidth)
	if view.SetVisible(s.classBox, method == table.MDL); method == table.MDL {
		s.class.clear()
		for _, name := range s.classes() {
			s.class.offer(name, name)
		}
		s.class.show(b.Class)
	}
	t := s.panel.table
	s.panel.surveying.Is(s.panel.host.Go("", func(context.Context) func() {
		cuts, err := t.Cuts(c, "")
		sample := bins.NewSample(c.Numbers(), t.Weights())
		picture, sizes := histogram(sample, cuts), binSizes(sample, cuts)
		return func() {
			if s.found = cuts; err != nil {
				s.panel.complain(err)
			}
			s.cuts.show(table.FormatCuts(cuts))
			s.plot.SetChart(picture)
			s.sizes.SetText(sizes)
			s.panel.content.Refresh()
		}
	}))
}

// histogram draws the sample, with a line at each cut.
func histogram(sample bins.Sample, cuts []float64) chart.Chart {
	if len(sample.Values) == 0 {
		return chart.Chart{}
	}
	whole := !slices.ContainsFunc(sample.Values, func(x float64) bool { return x != math.Trunc(x) })
	edges := bins.Edges(sample.Values[0], sample.Values[len(sample.Values)-1], min(max(int(math.Sqrt(sample.Total())), 8), 36), whole)
	heights := sample.Weights(edges[1 : len(edges)-1])
	lines, top := chart.Series{Mark: chart.Line, Colour: 1}, slices.Max(heights)
	for _, cut := range cuts {
		lines.X, lines.Y = append(lines.X, cut, cut, cut), append(lines.Y, 0, top, math.NaN())
	}
	return chart.Chart{Series: []chart.Series{{Mark: chart.Histogram, X: edges, Y: heights}, lines}}
}

func binSizes(sample bins.Sample, cuts []float64) string {
	var sizes []string
	for _, weight := range sample.Weights(cuts) {
		sizes = append(sizes, cell.Format(math.Round(weight*10)/10))
	}
	return i18n.T("Cases in each bin: %s. A number equal to a cut falls below it.", table.JoinList(sizes))
}
