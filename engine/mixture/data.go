package mixture

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/parallel"
)

// Data is named columns of equal length, in which NaN is a gap.
type Data struct {
	Names   []string
	Columns [][]float64
	// Weights says how many times each row counts, or is nil if each counts once.
	Weights []float64
}

// The limits.
const (
	MaxColumns    = 1024
	MaxComponents = 1000
	// maxEntries bounds the entries of all covariance matrices together.
	maxEntries = 1 << 24
	// Between these magnitudes a variance is still an ordinary floating-point number.
	largest, smallest = 1e140, 1e-140
)

func checkSize(k, d int) error {
	switch {
	case d > MaxColumns:
		return i18n.Errorf("a mixture can have at most %d columns, not %d", MaxColumns, d)
	case k > mostComponents(d):
		return i18n.Errorf("a mixture of these columns can have at most %d clusters, not %d", mostComponents(d), k)
	}
	return nil
}

func mostComponents(d int) int { return min(MaxComponents, maxEntries/(d*d)) }

func (d Data) weight(row int) float64 {
	if d.Weights == nil {
		return 1
	}
	return d.Weights[row]
}

// counted lists the rows whose weight is not zero.
func (d Data) counted() []int32 {
	rows := make([]int32, 0, len(d.Columns[0]))
	for row := range d.Columns[0] {
		if d.weight(row) > 0 {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

func (d Data) subset(rows []int32) Data {
	pick := func(values []float64) []float64 {
		picked := make([]float64, len(rows))
		for i, row := range rows {
			picked[i] = values[row]
		}
		return picked
	}
	part := Data{Names: d.Names}
	for _, column := range d.Columns {
		part.Columns = append(part.Columns, pick(column))
	}
	if d.Weights != nil {
		part.Weights = pick(d.Weights)
	}
	return part
}

// sample draws n of the rows, and keeps their order (Knuth's algorithm S).
func sample(rows []int32, n int, rng *rand.Rand) []int32 {
	drawn := make([]int32, 0, n)
	for i, row := range rows {
		if rng.IntN(len(rows)-i) < n-len(drawn) {
			drawn = append(drawn, row)
		}
	}
	return drawn
}

// units standardise columns: all arithmetic is on (x − centre) / scale.
type units struct{ centre, scale []float64 }

// A grain tells how fine the detail in each column is, as variances in standard units.
type grain struct {
	// floor is the least variance that a component may have, which keeps the likelihood finite.
	floor []float64
	// rounding is the variance below which a component gains by sitting on a single rounded value.
	rounding []float64
}

// measure finds the units and the grain of the given rows. With oneScale, all columns are scaled alike.
func (d Data) measure(ctx context.Context, rows []int32, oneScale bool) (units, grain, error) {
	n := len(d.Columns)
	u, g := units{make([]float64, n), make([]float64, n)}, grain{make([]float64, n), make([]float64, n)}
	err := parallel.For(ctx, n, func(_, j int) (err error) {
		u.centre[j], u.scale[j], err = d.moments(j, rows)
		return err
	})
	if err != nil {
		return u, g, err
	}
	widest := slices.Max(u.scale)
	for j, deviation := range u.scale {
		if oneScale {
			u.scale[j] = widest
		}
		if u.scale[j] == 0 {
			u.scale[j] = 1
		}
		// The typical step times the number of steps is the width that the values take up, leaving out the
		// empty stretches between clusters, which would make a floor tied to the deviation far too high.
		step, steps := typicalStep(d.Columns[j], rows)
		step, width := step/u.scale[j], min(step*steps, deviation)/u.scale[j]
		if width == 0 {
			width = 1
		}
		g.floor[j] = 1e-8 * max(width*width, 1e-12)
		g.rounding[j] = max(step*step/6, 4*g.floor[j])
	}
	return u, g, nil
}

// moments are the mean and the standard deviation of a column's observed cells.
func (d Data) moments(j int, rows []int32) (mean, deviation float64, err error) {
	var total, origin, sum, squares float64
	column, varies := d.Columns[j], false
	for _, row := range rows {
		x, w := column[row], d.weight(int(row))
		switch {
		case math.IsNaN(x):
			continue
		case math.Abs(x) > largest:
			return 0, 0, i18n.Errorf("row %d of column %q holds %g, which is too large to cluster", row+1, d.Names[j], x)
		case total == 0:
			origin = x
		}
		total, sum, varies = total+w, sum+w*(x-origin), varies || x != origin
	}
	if total == 0 {
		return 0, 0, i18n.Errorf("column %q has no values", d.Names[j])
	}
	mean = origin + sum/total
	for _, row := range rows {
		if offset := column[row] - mean; !math.IsNaN(offset) {
			squares += d.weight(int(row)) * offset * offset
		}
	}
	if deviation = math.Sqrt(squares / total); varies && !(deviation > smallest && deviation <= largest) {
		return 0, 0, i18n.Errorf("the spread of column %q is too small or too large to compute with: change its unit", d.Names[j])
	}
	return mean, deviation, nil
}

// typicalStep is the median distance between neighbouring distinct values, and the number of such
// distances, in a few thousand of the rows.
func typicalStep(column []float64, rows []int32) (step, steps float64) {
	const enough = 4096
	var values []float64
	for i := 0; i < len(rows); i += 1 + len(rows)/enough {
		if x := column[rows[i]]; !math.IsNaN(x) {
			values = append(values, x)
		}
	}
	slices.Sort(values)
	if values = slices.Compact(values); len(values) < 2 {
		return 0, 0
	}
	for i := range len(values) - 1 {
		values[i] = values[i+1] - values[i]
	}
	values = values[:len(values)-1]
	slices.Sort(values)
	return values[(len(values)-1)/2], float64(len(values))
}
