package mixture

import (
	"context"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/parallel"
)

// finish fits the best candidate closely to all rows. If a spike then forms, it goes on to the next.
func (f *fitter) finish(ctx context.Context) (*run, error) {
	finished := map[*run]bool{}
	for {
		best := f.best()
		if finished[best] {
			if best = f.retraced(ctx, best); ctx.Err() != nil {
				best.stop = em.Cancelled
			}
			return best, nil
		}
		finished[best] = true
		err := f.advance(ctx, best, f.all, f.closely(best.model), true)
		if ctx.Err() != nil {
			if err != nil { // it has yet to be scored on all rows
				f.Iterations = 0
				err = f.advance(context.WithoutCancel(ctx), best, f.all, em.Settings{}, false)
			}
			best.stop = em.Cancelled
			return best, err
		} else if err != nil {
			return nil, err
		}
		if f.all == f.comparison {
			best.comparedBIC, best.merit = best.bic, best.bic
		}
	}
}

// closely is how the winner is fitted. A small table is fitted to the last digits. For a large one it is enough to
// come well within the sampling error, which in log-likelihood is about ½ for each parameter.
func (f *fitter) closely(m mixture) em.Settings {
	if f.small() && f.all == f.trial {
		return em.Settings{Iterations: 2000, Tolerance: 1e-13 * float64(f.all.count) * f.all.weight}
	}
	return em.Settings{Iterations: 200, Tolerance: 1e-3 * float64(m.parameters()) * f.all.weight / float64(f.all.count)}
}

// retraced is a run that comes to the same fit as the winner from further away, if a few rough starts give one, and
// else the winner. The search starts each run so near its end that there would be nothing to see in its steps.
func (f *fitter) retraced(ctx context.Context, winner *run) *run {
	const starts, near = 6, 1e-3 // of log-likelihood per row
	k, shape := winner.k(), winner.model.shape
	if !f.small() || f.all != f.trial || f.plain() || k == 1 {
		return winner
	}
	runs := make([]*run, starts)
	err := parallel.For(ctx, starts, func(_, i int) error {
		centres := f.all.seeds(nil, k, f.random(k, retracing+i))
		if len(centres) < k {
			return nil
		}
		runs[i] = &run{model: f.reshaped(around(centres, Diagonal, 1), shape)}
		return f.advance(ctx, runs[i], f.all, f.roughly(), false)
	})
	at := slices.IndexFunc(runs, func(r *run) bool { return r != nil && math.Abs(r.bic-winner.bic) < near*f.all.weight })
	if err != nil || at < 0 {
		return winner
	}
	r := runs[at]
	err = f.advance(ctx, r, f.all, f.closely(r.model), false)
	if err != nil || spikesLast(r, winner) != 0 || f.all.compareScores(r.bic, winner.bic) != 0 {
		return winner
	}
	return r
}
