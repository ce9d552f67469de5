package mixture

import (
	"context"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/parallel"
)

// statistics has each component's weighted sums, taken about its present mean so that no digits cancel.
type statistics struct {
	parts []kernel.Scatter
	// all, if set, has the products of all rows, and the parts then have none of different columns.
	all *kernel.Scatter
}

// A workspace holds what the E-step finds for one block.
type workspace struct {
	d int
	// shares has, for each component, each row's weight × P(component | row).
	shares     []kernel.Lane
	top, total kernel.Lane
	scratch    []kernel.Lane
	gaps       gapWork
}

// workspaces keeps *workspace.
var workspaces sync.Pool

func takeWorkspace(k, d int) *workspace {
	w, ok := workspaces.Get().(*workspace)
	if !ok || w.d != d {
		w = &workspace{d: d, scratch: kernel.ScatterScratch(d)}
	}
	w.shares = kernel.Resized(w.shares, k)
	return w
}

// chunks is the number of tasks that a pass is split into. It is fewer when each needs much memory.
func (b *batch) chunks(k int) int {
	const most, leastBlocks, mostSums = 32, 8, 1 << 23
	return max(1, min(most, len(b.blocks)/leastBlocks, max(2, mostSums/(k*b.d*b.d))))
}

// A user does something with the shares of a block.
type user func(chunk int, blk *block, w *workspace)

// factor makes a mixture ready for the batch.
func (b *batch) factor(m mixture) (*factoredMixture, error) {
	return m.factor(b.gaps || m.shape == Tied)
}

// share finds the shares of each block under a mixture, hands them to use, and returns the log-likelihood.
func (b *batch) share(ctx context.Context, m mixture, use user) (float64, error) {
	f, err := b.factor(m)
	if err != nil {
		return 0, err
	}
	return b.pass(ctx, f, use)
}

// pass is share for a mixture that is ready.
func (b *batch) pass(ctx context.Context, m *factoredMixture, use user) (float64, error) {
	m.layOut(b.gaps)
	return b.sweep(ctx, m, use, func(blk *block, w *workspace) { w.gaps.densities(w.shares, blk, m) })
}

// sweep makes a pass in which logs puts the log densities into the workspace's shares.
func (b *batch) sweep(ctx context.Context, m *factoredMixture, use user, logs func(*block, *workspace)) (float64, error) {
	sums := make([]float64, b.chunks(len(m.parts)))
	err := parallel.For(ctx, len(sums), func(_, chunk int) error {
		w := takeWorkspace(len(m.parts), b.d)
		defer workspaces.Put(w)
		sum := 0.0
		for i := chunk * len(b.blocks) / len(sums); i < (chunk+1)*len(b.blocks)/len(sums) && ctx.Err() == nil; i++ {
			blk := &b.blocks[i]
			logs(blk, w)
			kernel.Softmax(w.shares, len(blk.rows), blk.weights, &w.top, &w.total)
			sum += w.logLikelihood(blk, b.weighted)
			if use != nil {
				use(chunk, blk, w)
			}
		}
		w.gaps.blk, sums[chunk] = nil, sum
		return ctx.Err()
	})
	return kernel.Sum(sums), err
}

func (w *workspace) logLikelihood(blk *block, weighted bool) (sum float64) {
	if weighted {
		for r := range blk.rows {
			sum += blk.weights[r] * (w.top[r] + math.Log(w.total[r]))
		}
		return sum
	}
	// One logarithm serves many rows: a total is at most MaxComponents, so 80 of them cannot overflow.
	const together = 80
	for from := 0; from < len(blk.rows); from += together {
		to := min(from+together, len(blk.rows))
		sum += kernel.Sum(w.top[from:to]) + math.Log(floats.Prod(w.total[from:to]))
	}
	return sum
}

// expect is the E-step.
func (b *batch) expect(ctx context.Context, m mixture) (statistics, float64, error) {
	f, err := b.factor(m)
	if err != nil {
		return statistics{}, 0, err
	}
	var s statistics
	pass, sums := b.pass, make([][]kernel.Scatter, b.chunks(len(m.parts)))
	if b.linear(f) {
		pass, s.all = b.linearPass, new(b.allProducts())
	}
	logLikelihood, err := pass(ctx, f, func(chunk int, blk *block, w *workspace) {
		for c := range f.parts {
			if len(sums[chunk]) == c {
				sums[chunk] = append(sums[chunk], kernel.NewScatter(b.d, m.shape.alongAxes() || s.all != nil))
			}
			sums[chunk][c].Add(w.gaps.completed(&f.parts[c], c), len(blk.rows), &w.shares[c], f.parts[c].mean, w.scratch)
		}
		w.gaps.addUncertainty(sums[chunk], f, w.shares)
	})
	if err != nil {
		return s, 0, err
	}
	s.parts = sums[0]
	for _, chunk := range sums[1:] {
		for c, scatter := range chunk {
			s.parts[c].Merge(scatter)
		}
	}
	return s, logLikelihood, nil
}

// judge is share for a user that needs nothing but the shares. It may be nil.
func (b *batch) judge(ctx context.Context, m mixture, use user) (float64, error) {
	f, err := b.factor(m)
	if err != nil {
		return 0, err
	}
	pass := b.pass
	if b.linear(f) {
		pass = b.linearPass
	}
	return pass(ctx, f, use)
}
