package job

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/hypothesis"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/render/chart"
)

// chartedOutcomes is the most outcomes that get a chart each.
const chartedOutcomes = 6

// Beta turns a Beta or Dirichlet prior into its posterior. The counts are typed, or tallied from a column,
// or are the rows of a table of counts.
type Beta struct {
	Prior  []string `json:"prior" placeholder:"A,B" label:"Prior" help:"The prior's pseudo-count for each outcome, or one for all; 1 by default."`
	Counts []string `json:"counts" placeholder:"N,M" label:"Counts" help:"How often each outcome was seen, if there is no dataset."`
	Column string   `json:"column" placeholder:"COL" pick:"column" label:"Outcome" help:"The column whose states are counted; the last categorical one by default."`
	Rows   *int     `json:"rows" placeholder:"N" label:"Rows seen" help:"Learn from only the first so many rows."`
}

type outcomeBelief struct {
	Name      string     `json:"name"`
	Prior     float64    `json:"prior"`
	Count     float64    `json:"count"`
	Posterior float64    `json:"posterior"`
	Mean      float64    `json:"mean"`
	MAP       *float64   `json:"map"`
	ML        *float64   `json:"ml"`
	Interval  [2]float64 `json:"interval_95"`
}

// A tally is the outcomes with their prior and their counts.
type tally struct {
	names         []string
	prior, counts []float64
}

// HoldsCounts reports whether a table is one of counts: a column for each outcome after one of labels, and a
// first row labelled prior.
func HoldsCounts(t *table.Table) bool {
	if t.Rows() == 0 || len(t.Columns()) < 2 {
		return false
	}
	label := strings.ToLower(strings.TrimSpace(t.Columns()[0].Spelling(0)))
	return label == "prior" || label == strings.ToLower(i18n.T("Prior")) || strings.HasPrefix(label, "先验")
}

func writtenNumbers(texts []string) ([]float64, error) {
	numbers := make([]float64, len(texts))
	for i, text := range texts {
		var ok bool
		if numbers[i], ok = writtenNumber(text); !ok {
			return nil, i18n.Errorf("%q is not a number", text)
		}
	}
	return numbers, nil
}

func (j *Beta) tally(t *table.Table) (found tally, err error) {
	switch {
	case t == nil:
		if found.counts, err = writtenNumbers(j.Counts); len(found.counts) == 0 {
			found.counts = make([]float64, max(len(j.Prior), 2))
		}
		found.names = []string{i18n.T("success"), i18n.T("failure")}
		if len(found.counts) != 2 {
			found.names = nil
			for k := range found.counts {
				found.names = append(found.names, i18n.T("outcome %d", k+1))
			}
		}
	case len(j.Counts) > 0:
		err = i18n.Errorf("give either counts or a dataset, not both")
	case j.Column == "" && HoldsCounts(t):
		found, err = sumCounts(t, rowsSeen(j.Rows, t))
	default:
		found, err = tallyColumn(t, j.Column, rowsSeen(j.Rows, t))
	}
	if err == nil && len(j.Prior) > 0 {
		found.prior, err = writtenNumbers(j.Prior)
	} else if found.prior == nil {
		found.prior = []float64{1}
	}
	if len(found.prior) == 1 {
		found.prior = slices.Repeat(found.prior, len(found.counts))
	}
	return found, err
}

func sumCounts(t *table.Table, seen int) (found tally, err error) {
	for _, c := range t.Columns()[1:] {
		prior, err := writtenCell(c, 0)
		total := 0.0
		for row := 1; row < seen && err == nil; row++ {
			if c.Spelling(row) != "" {
				var count float64
				if count, err = writtenCell(c, row); count < 0 {
					err = i18n.Errorf("row %d, column %q: a count cannot be negative", row+1, c.Name())
				}
				total += count
			}
		}
		if err != nil {
			return found, err
		}
		found.names, found.prior, found.counts = append(found.names, c.Name()), append(found.prior, prior), append(found.counts, total)
	}
	return found, nil
}

func tallyColumn(t *table.Table, name string, seen int) (tally, error) {
	c, err := ClassColumn(t, name)
	if err != nil {
		return tally{}, err
	}
	found, weights := tally{names: c.States(), counts: make([]float64, len(c.States()))}, t.Weights()
	for row, code := range c.Codes()[:seen] {
		if code != cases.Gap {
			found.counts[code] += rowWeight(weights, row)
		}
	}
	return found, nil
}

// Run implements Job.
func (j *Beta) Run(_ context.Context, in Inputs, _ func(Progress)) (*Result, error) {
	seen, err := j.tally(in.Data)
	if err != nil {
		return nil, err
	}
	prior, err := hypothesis.NewDirichlet(seen.prior)
	if err != nil {
		return nil, err
	}
	posterior, err := prior.After(seen.counts)
	if err != nil {
		return nil, err
	}
	total := kernel.Sum(seen.counts)
	sheet := Sheet{Header: []string{i18n.T("Outcome"), i18n.T("Count"), i18n.T("Maximum likelihood"), "MAP", i18n.T("Posterior mean"), i18n.T("95%% interval")}}
	report := Report{Facts: []Fact{{i18n.Mark("Prior"), dirichletName(prior)}, {i18n.Mark("Observations"), shortNumber(total)}, {i18n.Mark("Posterior"), dirichletName(posterior)}}}
	var beliefs []outcomeBelief
	for k, name := range seen.names {
		b := outcomeBelief{Name: name, Prior: prior[k], Count: seen.counts[k], Posterior: posterior[k], Mean: posterior.Marginal(k).Mean(), ML: finiteOrNil(seen.counts[k] / total)}
		if mode, single := posterior.Mode(k); single {
			b.MAP = &mode
		}
		b.Interval[0], b.Interval[1] = posterior.Interval(k, 0.95)
		beliefs = append(beliefs, b)
		sheet.Rows = append(sheet.Rows, []string{name, shortNumber(b.Count), estimateText(b.ML), estimateText(b.MAP), probabilityText(b.Mean),
			probabilityText(b.Interval[0]) + " – " + probabilityText(b.Interval[1])})
		if k == 0 || len(prior) > 2 && k < chartedOutcomes {
			report.Charts = append(report.Charts, densityChart(name, k, prior, posterior))
		}
	}
	report.Tables = []Sheet{sheet}
	return summarise(&Result{Report: report}, struct {
		Outcomes []outcomeBelief `json:"outcomes"`
	}{beliefs})
}

func estimateText(p *float64) string {
	if p == nil {
		return "–"
	}
	return probabilityText(*p)
}

func dirichletName(d hypothesis.Dirichlet) string {
	var parts []string
	for _, a := range d[:min(len(d), chartedOutcomes)] {
		parts = append(parts, shortNumber(a))
	}
	if len(d) == 2 {
		return "Beta(" + strings.Join(parts, ", ") + ")"
	} else if len(d) > chartedOutcomes {
		parts = append(parts, "…")
	}
	return "Dirichlet(" + strings.Join(parts, ", ") + ")"
}

func densityChart(name string, k int, prior, posterior hypothesis.Dirichlet) chart.Chart {
	// A narrow peak would fall between the points of a curve over all of 0 to 1, so each spans its own mass.
	curve := func(d hypothesis.Dirichlet, name string, colour int) chart.Series {
		belief := d.Marginal(k)
		reach := 8 * belief.StdDev()
		series := curveOver(chart.Range{Min: max(1e-3*belief.Mean(), belief.Mean()-reach), Max: min(1-1e-3*(1-belief.Mean()), belief.Mean()+reach)}, name, colour, belief.Prob)
		if math.Min(belief.Alpha, belief.Beta) < 1 && len(series.X) > 2 { // the ends soar without bound
			series.X, series.Y = series.X[1:len(series.X)-1], series.Y[1:len(series.Y)-1]
		}
		return series
	}
	c := chart.Chart{Title: i18n.T("Prior and posterior"), XLabel: "P(" + name + ")", YLabel: i18n.T("Density"), XRange: chart.Range{Max: 1},
		Series: []chart.Series{curve(prior, i18n.T("Prior"), chart.Neutral), curve(posterior, i18n.T("Posterior"), 0)}}
	c.YRange.Max = 1.08 * max(1, chart.Extent(slices.Concat(c.Series[0].Y, c.Series[1].Y)...).Max)
	return c
}
