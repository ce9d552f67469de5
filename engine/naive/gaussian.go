package naive

import (
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
)

// A Gaussian column has a mean and a standard deviation for each class.
type Gaussian struct {
	Name       string    `json:"name"`
	Means      []float64 `json:"means"`
	Deviations []float64 `json:"deviations"`
}

// moments sum up some weighted values. The sums are taken about the first value, so that few digits cancel.
type moments struct {
	rows                         int
	origin, weight, sum, squares float64
}

func (m *moments) add(x, weight float64) {
	if m.rows++; m.rows == 1 {
		m.origin = x
	}
	m.weight, m.sum = m.weight+weight, m.sum+weight*(x-m.origin)
}

func (m *moments) mean() float64      { return m.origin + m.sum/m.weight }
func (m *moments) deviation() float64 { return math.Sqrt(m.squares / m.weight) }

// measure finds the moments of each class and of them all, and whether the values differ.
func measure(data Data, values []float64) (classes []moments, all moments, varies bool) {
	classes = make([]moments, len(data.Variables[0].States))
	for row, class := range data.Columns[0] {
		if x, w := values[row], data.Weight(row); class != cases.Gap && !math.IsNaN(x) && w > 0 {
			classes[class].add(x, w)
			all.add(x, w)
			varies = varies || x != all.origin
		}
	}
	means, mean := make([]float64, len(classes)), all.mean()
	for c := range classes {
		means[c] = classes[c].mean()
	}
	for row, class := range data.Columns[0] {
		if x, w := values[row], data.Weight(row); class != cases.Gap && !math.IsNaN(x) && w > 0 {
			classes[class].squares += w * (x - means[class]) * (x - means[class])
			all.squares += w * (x - mean) * (x - mean)
		}
	}
	return classes, all, varies
}

// fitGaussian finds each class's mean and deviation by maximum likelihood. A class with one value takes
// the whole column's deviation, and one with none takes its mean too. No deviation is below that of
// rounding to the column's finest step, so a class that is constant in the column cannot veto on a hair.
func fitGaussian(data Data, column Numbers) (Gaussian, error) {
	classes, all, varies := measure(data, column.Values)
	g := Gaussian{column.Name, slices.Repeat([]float64{all.origin}, len(classes)), slices.Repeat([]float64{1}, len(classes))}
	if !varies {
		return g, nil
	} else if !(all.deviation() > 0) || math.IsInf(all.deviation(), 1) {
		return g, i18n.Errorf("the numbers in the column %q are too large or too small to model", column.Name)
	}
	for c, own := range classes {
		if g.Means[c], g.Deviations[c] = all.mean(), all.deviation(); own.rows > 0 {
			g.Means[c] = own.mean()
		}
		if own.rows > 1 || own.weight > 1 {
			g.Deviations[c] = own.deviation()
		}
	}
	rounding := math.Sqrt(12) // a step, over the deviation of rounding to it
	least := max(finestStep(sample(data, column.Values, all.rows), rounding*slices.Min(g.Deviations))/rounding, 1e-6*all.deviation())
	for c, own := range classes {
		if own.rows > 1 || own.weight > 1 {
			g.Deviations[c] = max(g.Deviations[c], least)
		}
	}
	return g, nil
}

// sample takes up to 2,000 of the values that count, of which there are so many, at even intervals.
func sample(data Data, values []float64, count int) []float64 {
	const size = 2000
	taken, skip := make([]float64, 0, min(count, size)), 0
	for row, class := range data.Columns[0] {
		if class == cases.Gap || math.IsNaN(values[row]) || data.Weight(row) == 0 {
			continue
		}
		if skip--; skip < 0 {
			taken, skip = append(taken, values[row]), count/size
		}
	}
	return taken
}

// finestStep is the least distance between unequal values, or else any such distance that is fine enough.
func finestStep(values []float64, enough float64) float64 {
	nearest := func() (step float64) {
		for i := 1; i < len(values); i++ {
			if gap := math.Abs(values[i] - values[i-1]); gap > 0 && (step == 0 || gap < step) {
				step = gap
			}
		}
		return step
	}
	if step := nearest(); step <= enough {
		return step
	}
	slices.Sort(values)
	return nearest()
}

// addLogDensities adds the log density of each value, up to a constant, to its row of scores.
func (g Gaussian) addLogDensities(scores, values, logDeviations []float64) {
	const farthest = 1e100
	densities := make([]float64, len(g.Means))
	for row, x := range values {
		if math.IsNaN(x) {
			continue
		}
		top := math.Inf(-1)
		for c, mean := range g.Means {
			z := math.Abs(x-mean) / g.Deviations[c]
			if z > farthest {
				z = farthest
			}
			if densities[c] = -z*z/2 - logDeviations[c]; densities[c] > top {
				top = densities[c]
			}
		}
		for c, density := range densities {
			scores[row*len(densities)+c] += density - top // or an outlier would swamp the other columns' digits
		}
	}
}
