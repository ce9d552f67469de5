package mixture

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/parallel"
)

// horizon is the number of steps for which a run that is behind is trusted to keep its pace.
const horizon = 15

// compareScores puts the higher score first. Those that differ only by rounding are a tie.
func (b *batch) compareScores(x, y float64) int {
	if math.Abs(x-y) < 1e-8*b.weight {
		return 0
	}
	return cmp.Compare(y, x)
}

func spikesLast(a, b *run) int {
	switch {
	case a.degenerate == b.degenerate:
		return 0
	case a.degenerate:
		return 1
	}
	return -1
}

func (f *fitter) byPromise(a, b *run) int {
	return cmp.Or(spikesLast(a, b), f.comparison.compareScores(a.promise, b.promise))
}

func (f *fitter) byMerit(a, b *run) int {
	return cmp.Or(spikesLast(a, b), f.comparison.compareScores(a.merit, b.merit))
}

// leader is the best candidate by the trial, and best by the comparison.
func (f *fitter) leader() *run { return slices.MinFunc(f.candidates, f.byPromise) }
func (f *fitter) best() *run   { return slices.MinFunc(f.candidates, f.byMerit) }

// bestOf is the best candidate with k components, or nil.
func (f *fitter) bestOf(k int) (best *run) {
	for _, r := range f.candidates {
		if r.k() == k && (best == nil || f.byMerit(r, best) < 0) {
			best = r
		}
	}
	return best
}

// candidate is the best run so far of a size and shape, or nil.
func (f *fitter) candidate(k int, shape Shape) *run {
	for _, r := range f.candidates {
		if r.k() == k && r.model.shape == shape {
			return r
		}
	}
	return nil
}

// overfit is how much higher the comparison's log-likelihood looks from a fit to the trial than it can be, and
// also how much lower that fit then scores on it: ½ for each parameter, in the trial's proportion.
func (f *fitter) overfit(m mixture) float64 {
	perRow := 1/f.trial.size() - 1/f.comparison.size()
	return float64(m.parameters()) / 2 * perRow * f.comparison.weight
}

// roughly is how runs on the trial are fitted.
func (f *fitter) roughly() em.Settings {
	if f.small() {
		return em.Settings{Iterations: 200, Tolerance: 2e-5 * f.trial.weight, Horizon: horizon}
	}
	return em.Settings{Iterations: 40, Tolerance: 2e-4 * f.trial.weight, Horizon: horizon}
}

// race runs EM on the trial from each start, for as long as it might take the lead. Those that beat the candidate of
// their size and shape replace it.
func (f *fitter) race(ctx context.Context, starts []mixture) error {
	scale := f.comparison.weight / f.trial.weight
	runs := make([]*run, len(starts))
	err := parallel.For(ctx, len(starts), func(_, i int) error {
		r := &run{start: starts[i], model: starts[i]}
		settings := f.roughly()
		cost := f.comparison.penalty(r.model) + f.overfit(r.model)
		if !f.patient(r.model) {
			settings.Rival = new((f.leader().promise+cost)/scale + f.trial.logScale)
		}
		err := f.advance(ctx, r, f.trial, settings, false)
		r.promise, runs[i] = r.logLikelihood*scale-cost, r
		return cmp.Or(err, ctx.Err())
	})
	if err != nil {
		return err
	}
	var winners []*run
	for _, r := range runs {
		at := slices.IndexFunc(winners, func(o *run) bool { return o.k() == r.k() && o.model.shape == r.model.shape })
		if at < 0 {
			winners = append(winners, r)
		} else if f.byPromise(r, winners[at]) < 0 {
			winners[at] = r
		}
	}
	return f.enter(ctx, winners)
}

// patient is whether a run is to go on even while it is far behind. That is so for the first of its size and shape,
// if the shape contends. Tied components also often rest on a plateau before they find the clusters.
func (f *fitter) patient(m mixture) bool {
	if len(f.candidates) == 0 || f.leader().degenerate || m.shape == Known {
		return true
	}
	if f.candidate(len(m.parts), m.shape) == nil {
		return f.small() || f.contends(m.shape)
	}
	return m.shape == Tied && f.contends(Tied)
}

// enter scores runs of different sizes or shapes on the comparison, and keeps those that are the best of theirs.
func (f *fitter) enter(ctx context.Context, runs []*run) error {
	runs = slices.DeleteFunc(runs, func(r *run) bool {
		old := f.candidate(r.k(), r.model.shape)
		if old == nil || spikesLast(r, old) != 0 {
			return old != nil && r.degenerate
		}
		// A gain that is small beside the trial's overfit is the same fit again, a little further on.
		return r.promise <= old.promise+max(1e-5*f.comparison.weight, f.overfit(r.model)/20)
	})
	err := parallel.For(ctx, len(runs), func(_, i int) error {
		r := runs[i]
		if old := f.candidate(r.k(), r.model.shape); f.Iterations > 0 {
			return f.refine(ctx, r, nil)
		} else if old != nil && old.settled && !old.degenerate {
			return f.refine(ctx, r, &old.merit)
		}
		logLikelihood := r.logLikelihood
		if f.comparison != f.trial {
			score, err := f.comparison.judge(ctx, r.model, nil)
			if logLikelihood = score - f.comparison.logScale; err != nil {
				return err
			}
		}
		r.comparedBIC = logLikelihood - f.comparison.penalty(r.model)
		r.merit = r.comparedBIC + f.overfit(r.model)
		return nil
	})
	if err != nil {
		return err
	}
	for _, r := range runs {
		if old := f.candidate(r.k(), r.model.shape); old == nil {
			f.candidates = append(f.candidates, r)
		} else if f.byMerit(r, old) < 0 {
			f.candidates[slices.Index(f.candidates, old)] = r
		}
	}
	slices.SortStableFunc(f.candidates, func(a, b *run) int { return a.k() - b.k() })
	return nil
}

// refine fits a run to the comparison, unless it cannot reach a BIC.
func (f *fitter) refine(ctx context.Context, r *run, bar *float64) error {
	settings := em.Settings{Iterations: 10, Tolerance: 5e-5 * f.comparison.weight, Horizon: horizon / 3}
	if bar != nil {
		settings.Rival = new(*bar + f.comparison.penalty(r.model) + f.comparison.logScale)
	}
	if err := cmp.Or(f.advance(ctx, r, f.comparison, settings, false), ctx.Err()); err != nil {
		return err
	}
	r.comparedBIC, r.merit, r.settled = r.bic, r.bic, true
	return nil
}

// settle refines the best candidate, and then those that might overtake it.
func (f *fitter) settle(ctx context.Context) error {
	const withinReach = 0.01 // of BIC per row
	if f.K > 0 && f.Shape != "" {
		return nil
	}
	for !f.best().settled {
		if err := f.refine(ctx, f.best(), nil); err != nil {
			return err
		}
	}
	best := f.best()
	near := slices.DeleteFunc(slices.Clone(f.candidates), func(r *run) bool {
		return r.settled || spikesLast(r, best) > 0 || r.merit < best.merit-withinReach*f.comparison.weight
	})
	return parallel.For(ctx, len(near), func(_, i int) error { return f.refine(ctx, near[i], &best.merit) })
}
