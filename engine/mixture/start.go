package mixture

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/parallel"
)

// seeds adds centres to the given ones until there are k, by greedy k-means++ (Arthur and Vassilvitskii,
// 2007): of a few rows drawn in proportion to their squared distance from the centres so far, it takes the
// one that leaves least. It returns fewer than k if the rows have fewer distinct values.
func (b *batch) seeds(centres [][]float64, k int, rng *rand.Rand) [][]float64 {
	lanes := func() []kernel.Lane { return make([]kernel.Lane, len(b.blocks)) }
	nearest, trial, best := lanes(), lanes(), lanes()
	for i := range nearest {
		for r := range nearest[i] {
			nearest[i][r] = 1
		}
	}
	// try sets trial to what nearest would be with one more centre, and returns its weighted sum.
	ones := slices.Repeat([]float64{1}, b.d)
	try := func(centre []float64, first bool) (sum float64) {
		halfSquare := kernel.NewDensity(0, centre, ones)
		for i, blk := range b.blocks {
			halfSquare.Evaluate(&trial[i], blk.x, len(blk.rows))
			for r := range blk.rows {
				const same = 1e-26 // a row's distance from itself, after rounding
				distance := -trial[i][r]
				if distance < same {
					distance = 0
				} else if !first && nearest[i][r] < distance {
					distance = nearest[i][r]
				}
				trial[i][r], sum = distance, sum+distance*blk.weights[r]
			}
		}
		return sum
	}
	total := b.weight
	for c, centre := range centres {
		total = try(centre, c == 0)
		nearest, trial = trial, nearest
	}
	for len(centres) < k && total > 0 {
		var chosen []float64
		least, trials := math.Inf(1), 2+int(math.Log(float64(k)))
		if len(centres) == 0 {
			trials = 1
		}
		for range trials {
			centre := b.draw(nearest, total*rng.Float64())
			if sum := try(centre, len(centres) == 0); sum < least*(1-1e-9) { // rounding must not decide a tie
				chosen, least, best, trial = centre, sum, trial, best
			}
		}
		centres, total, nearest, best = append(centres, chosen), least, best, nearest
	}
	return centres
}

// draw returns the row at which the running sum of weight × odds passes the target.
func (b *batch) draw(odds []kernel.Lane, target float64) []float64 {
	var block, row int
	for i := 0; i < len(b.blocks) && target >= 0; i++ {
		for r := 0; r < len(b.blocks[i].rows) && target >= 0; r++ {
			if odds[i][r] > 0 {
				block, row, target = i, r, target-odds[i][r]*b.blocks[i].weights[r]
			}
		}
	}
	values := make([]float64, b.d)
	for j := range values {
		values[j] = b.blocks[block].x[j][row]
	}
	return values
}

// around is a mixture of equal, round components at the centres.
func around(centres [][]float64, shape Shape, variance float64) mixture {
	d := len(centres[0])
	g := gaussian{weight: 1 / float64(len(centres)), mean: centres[0], cov: make([]float64, shape.entries(d))}
	g = g.widened(variance, slices.Repeat([]float64{1}, d))
	m := mixture{shape: shape}
	for _, g.mean = range centres {
		m.parts = append(m.parts, g)
	}
	return m
}

func (m mixture) centres() [][]float64 {
	centres := make([][]float64, len(m.parts))
	for c, part := range m.parts {
		centres[c] = part.mean
	}
	return centres
}

// hard is a variance so small that each row goes wholly to its nearest centre, unless it is a tie.
func (g grain) hard() float64 { return 100 * slices.Min(g.floor) }

// kMeans improves the centres. It is the teaching case of EM with a tiny variance.
func (g grain) kMeans(ctx context.Context, b *batch, centres [][]float64) ([][]float64, error) {
	// The objective is the sum of squared distances over −2 × the variance.
	settings := em.Settings{Iterations: 10, Tolerance: 1e-4 * b.weight / g.hard()}
	result, err := g.problem(b, Known).Run(ctx, around(centres, Known, g.hard()), settings, nil)
	return result.Model.centres(), err
}

// partition is the mixture whose components are fitted to the rows nearest each centre. In the teaching case they are
// at the centres themselves.
func (f *fitter) partition(ctx context.Context, b *batch, centres [][]float64, shape Shape) (mixture, error) {
	variance := f.hard()
	switch shape {
	case Known:
		return around(centres, Known, f.Variance), nil
	case Tied:
		variance = max(variance, 10.0/sharpest) // which keeps the short cut open
	}
	m := around(centres, shape, variance)
	sums, _, err := b.expect(ctx, m)
	if err != nil {
		return m, err
	}
	return f.maximise(m, sums), nil
}

// centres lists sets of k centres. The first adds one to the centres of the best fit with one fewer. Every other
// set is left raw, since k-means leads them all to much the same place. With fewer than k different rows there
// are none, unless k was asked for: then some centres are the same.
func (f *fitter) centres(ctx context.Context, k int) ([][][]float64, error) {
	count := cmp.Or(f.Restarts, 10)
	switch {
	case k == 1:
		count = 1
	case f.Restarts == 0 && f.K == 0 && !f.small():
		count = 3
	case f.Restarts == 0 && f.K > 0 && f.small():
		count = 20
	}
	sets := make([][][]float64, count)
	if fewer := f.bestOf(k - 1); fewer != nil {
		sets[0] = fewer.model.centres()
	}
	err := parallel.For(ctx, count, func(_, i int) (err error) {
		sets[i] = f.trial.seeds(sets[i], k, f.random(k, i))
		for again := 0; len(sets[i]) < f.K; again++ {
			sets[i] = append(sets[i], sets[i][again])
		}
		if i%2 == 0 && f.Shape != Known {
			sets[i], err = f.kMeans(ctx, f.trial, sets[i])
		}
		return err
	})
	if err != nil || slices.ContainsFunc(sets, func(centres [][]float64) bool { return len(centres) < k }) {
		return nil, err
	}
	return sets, nil
}
