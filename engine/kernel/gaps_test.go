package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
)

func TestGapsAgreeWithConditionalGaussians(t *testing.T) {
	onEachSize(t, func(t *testing.T, rng *rand.Rand, d, n int) {
		d, row := d+1, n-1
		columns, m := rng.Perm(d), 1+rng.IntN(d-1)
		missing, observed := slices.Sorted(slices.Values(columns[:m])), columns[m:]
		x, values := make([]Lane, d), normals(rng, d-m)
		for at, j := range observed {
			x[j][row] = values[at]
		}
		var means, covariances, precisions [][]float64
		var wanted []*distmv.Normal
		for range 1 + rng.IntN(4) {
			var covariance mat.SymDense
			var precision mat.Dense
			covariance.SymOuterK(1, mat.NewDense(d, 2*d, normals(rng, 2*d*d)))
			if err := precision.Inverse(&covariance); err != nil {
				t.Fatal(err)
			}
			mean := normals(rng, d)
			whole, _ := distmv.NewNormal(mean, &covariance, nil)
			given, _ := whole.ConditionNormal(observed, values, nil)
			means, covariances = append(means, mean), append(covariances, mat.DenseCopyOf(&covariance).RawMatrix().Data)
			precisions, wanted = append(precisions, precision.RawMatrix().Data), append(wanted, given)
		}
		p, share := NewPrecisions(means, covariances, precisions), Quad{1, 2, 3, 4}
		c, pivots, expected, sums := make([]Quad, m*m+m), make([]float64, 4*m), slices.Repeat([]Quad{share}, m), make([]Quad, d*d)
		p.Invert(c, pivots, missing)
		p.Expect(expected, c, missing, x, row)
		p.Spread(sums, c, missing, &share)
		p.Spread(sums, c, missing, &share)
		for q, want := range wanted {
			var covariance mat.SymDense
			want.CovarianceMatrix(&covariance)
			product := mat.Det(&covariance)
			for a, i := range missing {
				product *= pivots[4*a+q]
				near(t, "a mean", expected[a][q], want.Mean(nil)[a], 1e-9)
				for b, j := range missing[:a+1] {
					near(t, "a covariance", sums[i*d+j][q], 2*share[q]*covariance.At(a, b), 1e-9)
				}
			}
			near(t, "the pivots times the determinant", product, 1, 1e-9)
		}
	})
}
