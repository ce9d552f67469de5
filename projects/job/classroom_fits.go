package job

import (
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/hypothesis"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/render/chart"
)

const (
	maxDegree   = 12
	maxFitCells = 50_000_000
	maxSteps    = 10_000_000
	// plottedRows is the most points that a chart of a fit keeps, and curvePoints how many make a curve.
	plottedRows, curvePoints = 2000, 200
)

// LeastSquares fits a line, a plane or a polynomial by maximum likelihood.
type LeastSquares struct {
	Target string   `json:"target" placeholder:"COL" pick:"column" label:"Target" help:"The column to predict; the last numeric one by default."`
	Inputs []string `json:"inputs" placeholder:"COL" pick:"column" label:"Inputs" help:"The columns to predict it from; all other numeric ones by default."`
	Degree int      `json:"degree" default:"1" label:"Degree" help:"Use the powers of each input up to this one."`
}

// Sigmoid trains a sigmoid unit by gradient ascent on the likelihood.
type Sigmoid struct {
	Target   string   `json:"target" placeholder:"COL" pick:"column" label:"Class" help:"The column to predict; the last categorical one by default."`
	Positive string   `json:"positive" placeholder:"STATE" label:"Positive class" help:"The class of the positive examples; yes, true, 1 or the like by default."`
	Inputs   []string `json:"inputs" placeholder:"COL" pick:"column" label:"Inputs" help:"The columns to predict it from; all other numeric ones by default."`
	Steps    int      `json:"steps" default:"10000" label:"Steps" help:"The most updates of the weights."`
	Rate     float64  `json:"rate" label:"Learning rate" help:"The rate, for the inputs as they are. 0 chooses one that is safe."`
}

// A fitting is the complete rows of a table, with a name for each input.
type fitting struct {
	hypothesis.Sample
	terms, notes []string
}

type fitWeights struct {
	Rows      int                `json:"rows"`
	Intercept float64            `json:"intercept"`
	Weights   map[string]float64 `json:"weights"`
}

// readFitting takes the powers of the inputs up to a degree. targets is NaN where there is none.
func readFitting(t *table.Table, target *table.Column, targets []float64, names []string, degree int) (*fitting, error) {
	columns, notes, err := otherColumns(t, names, target, (*table.Column).HasNumbers)
	if err != nil {
		return nil, err
	} else if len(columns) == 0 {
		return nil, i18n.Errorf("there is no numeric column to predict %q from", target.Name())
	} else if terms := len(columns) * degree; terms > 1000 || terms*t.Rows() > maxFitCells {
		return nil, i18n.Errorf("%d terms over %d rows are too many; the limits are 1000 terms and %d cells", terms, t.Rows(), maxFitCells)
	}
	inputs, weights := make([][]float64, len(columns)), t.Weights()
	for i, c := range columns {
		if inputs[i] = c.Numbers(); !c.HasNumbers() {
			return nil, i18n.Errorf("column %q is not numeric", c.Name())
		}
	}
	f := &fitting{notes: notes}
	var rows []int
	for row, d := range targets {
		if !math.IsNaN(d) && rowWeight(weights, row) > 0 && !slices.ContainsFunc(inputs, func(x []float64) bool { return math.IsNaN(x[row]) }) {
			rows, f.Target, f.Weights = append(rows, row), append(f.Target, d), append(f.Weights, rowWeight(weights, row))
		}
	}
	if len(rows) == 0 {
		return nil, i18n.Errorf("no row is complete")
	} else if len(rows) < t.Rows() {
		f.notes = append(f.notes, i18n.T("Rows left out because they have gaps: %d.", t.Rows()-len(rows)))
	}
	for i, c := range columns {
		x := cases.Pick(inputs[i], rows)
		f.terms, f.Inputs = append(f.terms, c.Name()), append(f.Inputs, x)
		for power := 2; power <= degree; power++ {
			f.terms = append(f.terms, c.Name()+"^"+strconv.Itoa(power))
			f.Inputs = append(f.Inputs, floats.MulTo(make([]float64, len(x)), x, f.Inputs[len(f.Inputs)-1]))
		}
	}
	return f, nil
}

func (f *fitting) weights(w hypothesis.Linear) (fitWeights, Sheet) {
	summary := fitWeights{Rows: len(f.Target), Intercept: w[0], Weights: map[string]float64{}}
	sheet := Sheet{Header: []string{i18n.T("Term"), i18n.T("Weight")}, Rows: [][]string{{i18n.T("(constant)"), shortNumber(w[0])}}}
	for i, term := range f.terms {
		summary.Weights[term], sheet.Rows = w[i+1], append(sheet.Rows, []string{term, shortNumber(w[i+1])})
	}
	return summary, sheet
}

// spreadOut keeps at most so many values, evenly spaced, with the first and the last among them.
func spreadOut(values []float64, most int) []float64 {
	kept := make([]float64, min(len(values), most))
	for i := range kept {
		kept[i] = values[i*(len(values)-1)/max(len(kept)-1, 1)]
	}
	return kept
}

// curveOver draws a function over a range.
func curveOver(r chart.Range, name string, colour int, y func(x float64) float64) chart.Series {
	curve := chart.Series{Name: name, Mark: chart.Line, Colour: colour}
	for i := range curvePoints + 1 {
		if x := r.Min + (r.Max-r.Min)*float64(i)/curvePoints; finiteOrNil(y(x)) != nil {
			curve.X, curve.Y = append(curve.X, x), append(curve.Y, y(x))
		}
	}
	return curve
}

// fitChart shows the data against x, with a curve through them.
func (f *fitting) fitChart(xLabel, yLabel string, x []float64, curve func(float64) float64) chart.Chart {
	return chart.Chart{Title: i18n.T("The data and the fit"), XLabel: xLabel, YLabel: yLabel, Series: []chart.Series{
		{Mark: chart.Points, X: spreadOut(x, plottedRows), Y: spreadOut(f.Target, plottedRows)}, curveOver(chart.Extent(x...), "", 1, curve)}}
}

// Run implements Job.
func (j *LeastSquares) Run(ctx context.Context, in Inputs, _ func(Progress)) (*Result, error) {
	if j.Degree < 1 || j.Degree > maxDegree {
		return nil, i18n.Errorf("the degree must be from 1 to %d", maxDegree)
	}
	target, err := lastColumn(in.Data, j.Target, (*table.Column).HasNumbers, i18n.Errorf("there is no numeric column to predict"))
	if err != nil {
		return nil, err
	} else if !target.HasNumbers() {
		return nil, i18n.Errorf("column %q is not numeric", target.Name())
	}
	f, err := readFitting(in.Data, target, target.Numbers(), j.Inputs, j.Degree)
	if err != nil {
		return nil, err
	}
	fit, err := hypothesis.LeastSquares(ctx, f.Sample)
	if err != nil {
		return nil, err
	}
	x, xLabel, curve := fit.Fitted, i18n.T("Fitted value"), func(x float64) float64 { return x }
	if len(f.terms) == j.Degree { // one input
		x, xLabel, curve = f.Inputs[0], f.terms[0], func(x float64) (y float64) {
			for _, w := range slices.Backward(fit.Weights) {
				y = y*x + w
			}
			return y
		}
	}
	residuals := spreadOut(f.Target, plottedRows)
	for i, fitted := range spreadOut(fit.Fitted, plottedRows) {
		residuals[i] -= fitted
	}
	extent := chart.Extent(x...)
	weights, sheet := f.weights(fit.Weights)
	return summarise(&Result{Notes: f.notes, Report: Report{Tables: []Sheet{sheet}, Facts: []Fact{
		{i18n.Mark("Rows"), strconv.Itoa(weights.Rows)},
		{i18n.Mark("Squared error"), shortNumber(fit.SquaredError)},
		{i18n.Mark("Deviation of the noise"), shortNumber(fit.Sigma)},
		{i18n.Mark("Log-likelihood"), shortNumber(fit.LogLikelihood)},
	}, Charts: []chart.Chart{f.fitChart(xLabel, target.Name(), x, curve), {Title: i18n.T("What the fit leaves over"), XLabel: xLabel, YLabel: i18n.T("Residual"), Series: []chart.Series{
		{Mark: chart.Guide, X: []float64{extent.Min, extent.Max}, Y: []float64{0, 0}}, {Mark: chart.Points, X: spreadOut(x, plottedRows), Y: residuals}}},
	}}}, struct {
		fitWeights
		SquaredError  float64  `json:"squared_error"`
		Sigma         float64  `json:"sigma"`
		LogLikelihood *float64 `json:"log_likelihood"`
	}{weights, fit.SquaredError, fit.Sigma, finiteOrNil(fit.LogLikelihood)})
}

// Run implements Job.
func (j *Sigmoid) Run(ctx context.Context, in Inputs, _ func(Progress)) (*Result, error) {
	if j.Steps < 0 || j.Steps > maxSteps || !(j.Rate >= 0) {
		return nil, i18n.Errorf("the steps must be from 0 to %d, and the learning rate 0 or more", maxSteps)
	}
	class, positive, err := yesOrNo(in.Data, j.Target, j.Positive)
	if err != nil {
		return nil, err
	}
	targets := make([]float64, in.Data.Rows())
	for row, code := range class.Codes() {
		switch code {
		case positive:
			targets[row] = 1
		case cases.Gap:
			targets[row] = math.NaN()
		}
	}
	f, err := readFitting(in.Data, class, targets, j.Inputs, 1)
	if err != nil {
		return nil, err
	}
	unit, err := hypothesis.Train(ctx, f.Sample, j.Rate, j.Steps)
	if err != nil {
		return nil, err
	}
	steps := len(unit.Trace) - 1
	if unit.Separates {
		f.notes = append(f.notes, i18n.T("The unit parts the classes perfectly, so more steps would only make its weights larger."))
	} else if !unit.Converged {
		f.notes = append(f.notes, i18n.T("The weights were still changing at the last step."))
	}
	x, xLabel, curve := unit.Sums, "w · x", hypothesis.Sigmoid
	if len(f.terms) == 1 {
		x, xLabel, curve = f.Inputs[0], f.terms[0], func(x float64) float64 { return hypothesis.Sigmoid(unit.Weights.At(x)) }
	}
	numbers := make([]float64, len(unit.Trace))
	for i := range numbers {
		numbers[i] = float64(i)
	}
	weights, sheet := f.weights(unit.Weights)
	concept := positiveName(class, positive)
	return summarise(&Result{Notes: f.notes, Report: Report{Tables: []Sheet{sheet}, Facts: []Fact{
		{i18n.Mark("Positive class"), concept},
		{i18n.Mark("Rows"), strconv.Itoa(weights.Rows)},
		{i18n.Mark("Cross-entropy"), shortNumber(unit.Trace[steps])},
		{i18n.Mark("Steps"), strconv.Itoa(steps)},
	}, Charts: []chart.Chart{f.fitChart(xLabel, "P("+concept+")", x, curve), {Title: i18n.T("Training"), XLabel: i18n.T("Step"), YLabel: i18n.T("Cross-entropy"),
		Series: []chart.Series{{Mark: chart.Line, X: spreadOut(numbers, plottedRows), Y: spreadOut(unit.Trace, plottedRows)}}},
	}}}, struct {
		fitWeights
		Positive     string  `json:"positive"`
		CrossEntropy float64 `json:"cross_entropy"`
		Steps        int     `json:"steps"`
		Converged    bool    `json:"converged"`
	}{weights, concept, unit.Trace[steps], steps, unit.Converged && !unit.Separates})
}
