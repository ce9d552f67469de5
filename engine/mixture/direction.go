package mixture

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/credence-bn/credence/engine/kernel"
)

// A Direction is something to plot: the sum over the columns of Loadings[j] × (x[j] − Origin[j]).
type Direction struct {
	Origin, Loadings []float64
	// Share is the part of the variance that a principal axis holds.
	Share float64
}

// Column is the direction of column j itself.
func (m *Model) Column(j int) Direction {
	direction := Direction{Origin: make([]float64, len(m.Columns)), Loadings: make([]float64, len(m.Columns))}
	direction.Loadings[j] = 1
	return direction
}

// PrincipalAxes are those of the whole mixture with its columns standardised, the widest first.
func (m *Model) PrincipalAxes() []Direction {
	d, u := len(m.Columns), m.units()
	correlation := mat.NewSymDense(d, nil)
	for _, g := range m.standardised(u).parts {
		for i := range d {
			for j := range i + 1 {
				correlation.SetSym(i, j, correlation.At(i, j)+g.weight*(g.covariance(i, j)+g.mean[i]*g.mean[j]))
			}
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(correlation, true) {
		return nil
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	var axes []Direction
	for e, value := range slices.Backward(eigen.Values(nil)) {
		loadings := mat.Col(nil, e, &vectors)
		floats.Scale(math.Copysign(1, floats.Max(loadings)+floats.Min(loadings)), loadings) // the largest is positive
		floats.Div(loadings, u.scale)
		axes = append(axes, Direction{u.centre, loadings, max(0, value) / float64(d)})
	}
	return axes
}

// MeanAlong is where the component's mean lies in a direction.
func (c Component) MeanAlong(a Direction) (mean float64) {
	for j, loading := range a.Loadings {
		mean += loading * (c.Mean[j] - a.Origin[j])
	}
	return mean
}

// CovarianceAlong is the component's covariance of two directions.
func (c Component) CovarianceAlong(a, b Direction) (covariance float64) {
	for i, loading := range a.Loadings {
		covariance += loading * floats.Dot(c.Covariance[i], b.Loadings)
	}
	return covariance
}

// Along is where each row lies in a direction, with its gaps at their expected values under the model.
func (r *Rows) Along(ctx context.Context, m *Model, a Direction) ([]float64, error) {
	places, loadings := make([]float64, r.batch.count), make([]float64, r.batch.d)
	floats.MulTo(loadings, a.Loadings, r.units.scale)
	origin := Component{Mean: r.units.centre}.MeanAlong(a)
	f, err := r.batch.factor(m.standardised(r.units))
	if err != nil {
		return nil, err
	}
	_, err = r.batch.pass(ctx, f, func(_ int, blk *block, w *workspace) {
		kernel.Combine(&w.top, blk.x, len(blk.rows), loadings, origin)
		for c := 0; c < len(f.parts) && blk.gaps != nil; c++ {
			filled := w.gaps.completed(&f.parts[c], c)
			for _, at := range blk.gaps {
				w.top[at.row] += loadings[at.column] * w.shares[c][at.row] * filled[at.column][at.row]
			}
		}
		for at, row := range blk.rows {
			places[row] = w.top[at]
		}
	})
	return places, err
}
