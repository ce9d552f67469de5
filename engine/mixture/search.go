package mixture

import (
	"cmp"
	"context"
	"slices"

	"github.com/credence-bn/credence/engine/parallel"
)

// The search adds components until patience in a row bring no gain. A small table gets atLeast, for the chart's sake.
const atLeast, patience = 9, 3

// search fits candidates, and then looks round the winner. After an error, the candidates so far remain.
func (f *fitter) search(ctx context.Context) error {
	first, last := max(f.K, 1), cmp.Or(f.K, f.most())
	if f.K == 0 {
		last = min(last, max(1, int(min(f.trial.size(), 1e6))/3))
	}
	dropped := map[Shape]bool{}
	for k := first; k <= last; k++ {
		f.progress(Progress{K: k})
		shapes := slices.DeleteFunc(f.shapes(k), func(s Shape) bool {
			if k == first || k <= atLeast && f.small() || f.contends(s) {
				return false
			}
			dropped[s] = dropped[s] || f.outrun(s, k-1, last)
			return dropped[s] || f.costly(s) && k < min(last, f.best().k()+patience)
		})
		if err := f.extend(ctx, k, shapes); err != nil {
			return err
		} else if f.candidates[len(f.candidates)-1].k() < k { // there are not so many different rows
			break
		}
		if (k >= atLeast || !f.small()) && k >= f.best().k()+patience {
			break
		}
	}
	if err := f.improve(ctx); err != nil {
		return err
	}
	return f.ascend(ctx, last)
}

// ascend divides the winner's components on all the rows for comparison, for as long as that brings a gain. Those
// rows can support components that the trial is too small to show.
func (f *fitter) ascend(ctx context.Context, last int) error {
	if f.trial == f.comparison || f.plain() {
		return nil
	}
	f.trial = f.comparison
	clear(f.divisions)
	for _, r := range f.candidates {
		r.promise = r.merit
	}
	for best := (*run)(nil); best != f.best() && f.best().k() < last; {
		best = f.best()
		f.progress(Progress{K: best.k() + 1})
		starts, err := f.grown(ctx, best.model)
		if err == nil {
			err = f.race(ctx, starts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// most is the most components that BIC may choose.
func (f *fitter) most() int { return min(cmp.Or(f.MaxK, defaultMaxK), mostComponents(f.all.d)) }

// costly is whether a shape has so many correlations that, while it is behind, it is tried only where the search ends.
func (f *fitter) costly(shape Shape) bool { return !shape.alongAxes() && f.all.d > 64 }

// plain is whether runs must be EM from a fresh start and nothing else, as they must for teaching.
func (f *fitter) plain() bool { return f.Iterations > 0 || f.Shape == Known }

// small is whether the rows are so few that thoroughness costs nothing.
func (f *fitter) small() bool { return f.comparison.count*f.comparison.d <= 12000 }

// shapes lists those to try, simplest first, which is how ties are broken.
func (f *fitter) shapes(k int) []Shape {
	d := f.all.d
	switch {
	case f.Shape != "":
		return []Shape{f.Shape}
	case k == 1 && d == 1:
		return []Shape{Full, Tied}
	case d == 1:
		return []Shape{Tied, Full}
	case f.comparison.size()-float64(k-1) < Tied.enoughRows(d): // it could only be a spike
		return []Shape{Scaled, Diagonal}
	case f.comparison.size() < Full.enoughRows(d)*float64(k):
		return []Shape{Scaled, Diagonal, Tied}
	case k == 1: // these pairs are then the same, and the first name of each is the plainer
		return []Shape{Diagonal, Scaled, Full, Tied}
	}
	return []Shape{Scaled, Diagonal, Tied, Full}
}

// outrun reports whether a shape that has come to k components could not catch up by the last, at the better
// pace of its last two steps.
func (f *fitter) outrun(shape Shape, k, last int) bool {
	now, before, earlier := f.candidate(k, shape), f.candidate(k-1, shape), f.candidate(k-2, shape)
	if now == nil || earlier == nil || before == nil {
		return false
	}
	pace := max(0, now.promise-before.promise, before.promise-earlier.promise)
	return now.promise+pace*float64(last-k) < f.leader().promise
}

// contends is whether a shape has come so near the lead that a luckier start might take it.
func (f *fitter) contends(shape Shape) bool {
	const near = 0.1 // of BIC per row
	bar := f.leader().promise - near*f.comparison.weight
	return slices.ContainsFunc(f.candidates, func(r *run) bool { return r.model.shape == shape && r.promise >= bar })
}

// extend finds candidates with k components by dividing one of a fit with one fewer. Only if that brings no gain is
// it worth starting afresh.
func (f *fitter) extend(ctx context.Context, k int, shapes []Shape) error {
	if f.K == 0 && k > 1 && !f.plain() {
		starts, err := f.successors(ctx, k-1, shapes)
		if err == nil {
			err = f.race(ctx, starts)
		}
		if err != nil || f.best().k() == k && f.Restarts == 0 {
			return err
		}
	}
	return f.restart(ctx, k, shapes)
}

// successors grows each shape's fit with k components. A shape that is far behind borrows from the best of them.
func (f *fitter) successors(ctx context.Context, k int, shapes []Shape) (starts []mixture, err error) {
	best := f.bestOf(k)
	borrowed, err := f.grown(ctx, best.model)
	for i := 0; i < len(shapes) && err == nil; i++ {
		grown := borrowed
		if own := f.candidate(k, shapes[i]); own != nil && own != best && (f.small() || f.contends(shapes[i])) {
			grown, err = f.grown(ctx, own.model)
		}
		for _, m := range grown {
			starts = append(starts, f.reshaped(m, shapes[i]))
		}
	}
	return starts, err
}

// restart races fresh starts with k components. Every shape that has no candidate there gets the first of them, and
// only those that then contend get the rest.
func (f *fitter) restart(ctx context.Context, k int, shapes []Shape) error {
	f.restarted[k] = true
	centres, err := f.centres(ctx, k)
	if centres == nil {
		return err
	}
	heat := func(centres [][][]float64, wanted func(Shape) bool) error {
		shapes := slices.DeleteFunc(slices.Clone(shapes), func(s Shape) bool { return !wanted(s) })
		starts := make([]mixture, len(shapes)*len(centres))
		err := parallel.For(ctx, len(starts), func(_, i int) (err error) {
			starts[i], err = f.partition(ctx, f.trial, centres[i%len(centres)], shapes[i/len(centres)])
			return err
		})
		if err != nil {
			return err
		}
		return f.race(ctx, starts)
	}
	if f.plain() {
		return heat(centres, func(Shape) bool { return true })
	}
	if err := heat(centres[:1], func(s Shape) bool { return f.candidate(k, s) == nil || f.contends(s) }); err != nil {
		return err
	}
	return heat(centres[1:], f.contends)
}

// improve gives the best candidate its fresh starts and tries its neighbours, until it is better than them all.
func (f *fitter) improve(ctx context.Context) error {
	const spareRounds = 10 // fits that turn into spikes could otherwise replace each other for ever
	for tried := map[*run]bool{}; ; {
		if err := f.settle(ctx); err != nil || f.plain() || tried[f.best()] || len(tried) > f.best().k()+spareRounds {
			return err
		}
		best := f.best()
		m, k := best.model, best.k()
		if tried[best] = true; !f.restarted[k] {
			if err := f.restart(ctx, k, slices.DeleteFunc(f.shapes(k), func(s Shape) bool { return f.candidate(k, s) == nil })); err != nil {
				return err
			}
		}
		starts, err := f.nearby(ctx, m)
		if err == nil {
			err = f.race(ctx, starts)
		}
		if err != nil {
			return err
		}
	}
}

// nearby lists the starts next to a fit: the next larger one shrunk, and itself reshaped, shrunk, or shrunk and grown.
func (f *fitter) nearby(ctx context.Context, m mixture) (starts []mixture, err error) {
	k := len(m.parts)
	if more := f.candidate(k+1, m.shape); more != nil {
		starts = f.shrunk(more.model)
	}
	if k == 1 {
		return starts, nil
	}
	for _, shape := range f.shapes(k) {
		if shape != m.shape {
			starts = append(starts, f.reshaped(m, shape))
		}
	}
	for _, fewer := range f.shrunk(m) {
		swapped, err := f.grown(ctx, fewer)
		if err != nil {
			return nil, err
		}
		if starts = append(starts, swapped...); f.K == 0 {
			starts = append(starts, fewer)
		}
	}
	return starts, nil
}
