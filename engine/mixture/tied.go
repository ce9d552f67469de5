package mixture

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/kernel"
)

// Tied components share the term −½ xᵀPx of their log densities, so on complete rows their shares depend only on
// what is linear in x. Both the sum of that term and the pooled covariance follow from Σ xxᵀ, which never changes.
// A pass then costs d for each row and component, in place of d².

// sharpest is the greatest precision at which that short cut, which subtracts sums as large, keeps enough digits.
const sharpest = 1e5

// linear reports whether the short cut is open.
func (b *batch) linear(m *factoredMixture) bool {
	g := m.parts[0]
	if m.shape != Tied || b.gaps || g.diagonal() {
		return false
	}
	for j := range b.d {
		if g.precision[g.at(j)] > sharpest {
			return false
		}
	}
	return true
}

// products sums xxᵀ over the rows.
func (b *batch) products() kernel.Scatter {
	sums, origin, scratch := kernel.NewScatter(b.d, false), make([]float64, b.d), kernel.ScatterScratch(b.d)
	for _, blk := range b.blocks {
		sums.Add(blk.x, len(blk.rows), blk.weights, origin, scratch)
	}
	return sums
}

// linearPass is pass by the short cut.
func (b *batch) linearPass(ctx context.Context, m *factoredMixture, use user) (float64, error) {
	precision := m.parts[0].precision
	slopes, constants := make([][]float64, len(m.parts)), make([]float64, len(m.parts))
	for c, g := range m.parts {
		for row := range slices.Chunk(precision, b.d) {
			slopes[c] = append(slopes[c], floats.Dot(row, g.mean))
		}
		constants[c] = g.peak - floats.Dot(slopes[c], g.mean)/2
	}
	logLikelihood, err := b.sweep(ctx, m, use, func(blk *block, w *workspace) {
		w.gaps.blk = blk
		for c := range slopes {
			kernel.Combine(&w.shares[c], blk.x, len(blk.rows), slopes[c], constants[c])
		}
	})
	if err != nil {
		return 0, err
	}
	products := b.allProducts()
	for i := range b.d {
		row := products.Products(i)
		logLikelihood -= floats.Dot(precision[i*b.d:][:i], row[:i]) + precision[i*b.d+i]*row[i]/2
	}
	return logLikelihood, nil
}

// pooled is the covariance about the means, from the products of all rows.
func pooled(products kernel.Scatter, parts []gaussian) []float64 {
	d := len(parts[0].mean)
	cov := make([]float64, d*d)
	for i := range d {
		row := floats.ScaleTo(cov[i*d:][:i+1], 1/products.Weight(), products.Products(i))
		for _, g := range parts {
			floats.AddScaled(row, -g.weight*g.mean[i], g.mean[:i+1])
		}
		for j, entry := range row {
			cov[j*d+i] = entry
		}
	}
	return cov
}
