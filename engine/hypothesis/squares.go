package hypothesis

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/parallel"
)

// A Regression is the maximum-likelihood fit of d = w·x + Gaussian noise.
type Regression struct {
	Weights Linear
	Fitted  []float64
	// SquaredError is the sum that is least, and Sigma = √(SquaredError / cases) the noise's deviation.
	SquaredError, Sigma float64
	// LogLikelihood is in nats. It is infinite for a perfect fit.
	LogLikelihood float64
}

// LeastSquares fits by a QR decomposition.
func LeastSquares(ctx context.Context, s Sample) (*Regression, error) {
	rows, unknowns := len(s.Target), len(s.Inputs)+1
	if rows < unknowns {
		return nil, i18n.Errorf("the fit has %d weights, and needs at least as many complete rows; there are only %d", unknowns, rows)
	}
	d := s.design(true)
	triangle, err := condense(ctx, rows, unknowns+1, func(row int, to []float64) {
		root := math.Sqrt(s.Weights[row])
		for j, column := range d.columns {
			to[j] = root * column[row]
		}
		to[unknowns] = root * s.Target[row]
	})
	if err != nil {
		return nil, err
	}
	x := mat.NewTriDense(unknowns, mat.Upper, nil)
	x.Copy(triangle.Slice(0, unknowns, 0, unknowns))
	w := blas64.General{Rows: unknowns, Cols: 1, Stride: 1, Data: mat.Col(nil, unknowns, triangle)[:unknowns]}
	if !(lapack64.Trcon(mat.CondNorm, x.RawTriangular(), make([]float64, 3*unknowns), make([]int, unknowns)) > 1e-12) ||
		!lapack64.Trtrs(blas.NoTrans, x.RawTriangular(), w) {
		return nil, i18n.Errorf("no single fit is best, since an input is constant or follows from the others; use fewer inputs or a lower degree")
	}
	r := &Regression{Weights: d.inOwnUnits(w.Data), Fitted: make([]float64, rows)}
	d.apply(r.Fitted, w.Data, 0)
	for i, fitted := range r.Fitted {
		r.SquaredError += s.Weights[i] * (s.Target[i] - fitted) * (s.Target[i] - fitted)
	}
	if math.IsInf(r.SquaredError, 0) || math.IsNaN(r.SquaredError) {
		return nil, tooLarge()
	}
	cases := kernel.Sum(s.Weights)
	if r.Sigma = math.Sqrt(r.SquaredError / cases); r.Sigma <= 1e-14*floats.Norm(s.Target, math.Inf(1)) {
		r.SquaredError, r.Sigma = 0, 0 // nothing but rounding
	}
	r.LogLikelihood = -cases * (math.Log(r.Sigma) + (math.Log(2*math.Pi)+1)/2)
	return r, nil
}

// condense turns rows, which fill writes, into a triangle with the same sums of products: the R of their QR
// decomposition. It takes them in blocks, whose triangles are then condensed in their turn.
func condense(ctx context.Context, rows, width int, fill func(row int, to []float64)) (*mat.Dense, error) {
	size := max(4*width, (1<<15)/width)
	triangles := mat.NewDense(parallel.Chunks(rows, size)*width, width, nil)
	err := parallel.For(ctx, parallel.Chunks(rows, size), func(_, b int) error {
		from, to := parallel.Span(rows, size, b)
		block := blas64.General{Rows: to - from, Cols: width, Stride: width, Data: make([]float64, (to-from)*width)}
		for i := range block.Rows {
			fill(from+i, block.Data[i*width:][:width])
		}
		if err := factorise(ctx, block); err != nil {
			return err
		}
		for i := range min(block.Rows, width) {
			copy(triangles.RawRowView(b*width + i)[i:], block.Data[i*width+i:(i+1)*width])
		}
		return nil
	})
	if rows <= size || err != nil {
		return triangles, err
	}
	return condense(ctx, triangles.RawMatrix().Rows, width, func(row int, to []float64) { copy(to, triangles.RawRowView(row)) })
}

// factorise leaves R in the upper triangle. It goes a panel of columns at a time, so that it can be cancelled.
func factorise(ctx context.Context, a blas64.General) error {
	const panel = 64
	from := func(row, column, columns int) blas64.General {
		return blas64.General{Rows: a.Rows - row, Cols: columns, Stride: a.Stride, Data: a.Data[row*a.Stride+column:]}
	}
	work := make([]float64, panel*(a.Cols+panel+1))
	for j := 0; j < min(a.Rows, a.Cols) && ctx.Err() == nil; j += panel {
		own := from(j, j, min(panel, a.Cols-j, a.Rows-j))
		reflectors := make([]float64, own.Cols)
		lapack64.Geqrf(own, reflectors, work, len(work))
		if next := j + own.Cols; next < a.Cols {
			lapack64.Ormqr(blas.Left, blas.Trans, own, reflectors, from(j, next, a.Cols-next), work, len(work))
		}
	}
	return ctx.Err()
}
