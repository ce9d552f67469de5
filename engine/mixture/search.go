package mixture

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/credence-bn/credence/engine/parallel"
)

// search fits candidates. Unless the number of components is given, it adds one at a time until three in a row have
// brought no gain. Then it looks round the winner. After an error, the candidates so far remain.
func (f *fitter) search(ctx context.Context) error {
	const atLeast, patience = 9, 3 // a small table gets at least so many, for the chart's sake
	first, last := f.K, f.K
	if f.K == 0 {
		rows := int(max(float64(f.trial.count), min(f.trial.weight, 1e6)))
		first, last = 1, min(cmp.Or(f.MaxK, DefaultMaxK), max(1, rows/3), mostComponents(f.all.d))
	}
	for k := first; k <= last; k++ {
		f.progress(Progress{K: k})
		shapes := f.shapes(k)
		if k > atLeast || !f.small() {
			shapes = slices.DeleteFunc(shapes, func(s Shape) bool { return k > first && f.outrun(s, k-1, last) })
		}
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
	for _, r := range f.candidates {
		r.promise = r.merit
	}
	for best := (*run)(nil); best != f.best() && f.best().k() < last; {
		best = f.best()
		f.progress(Progress{K: best.k() + 1})
		if err := f.race(ctx, []start{func() ([]mixture, error) { return f.grown(ctx, best.model) }}); err != nil {
			return err
		}
	}
	return nil
}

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
	if now == nil || earlier == nil || before == nil || f.contends(shape) {
		return now == nil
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

// extend finds candidates with k components. Each shape divides a component of its fit with one fewer. Only if that
// brings no gain is it worth starting afresh.
func (f *fitter) extend(ctx context.Context, k int, shapes []Shape) error {
	if f.K == 0 && k > 1 && !f.plain() {
		var starts []start
		lead := f.bestOf(k - 1)
		borrowed := sync.OnceValues(func() ([]mixture, error) { return f.grown(ctx, lead.model) })
		for _, shape := range shapes {
			starts = append(starts, func() ([]mixture, error) {
				if own := f.candidate(k-1, shape); own != nil && own != lead && (f.small() || f.contends(shape)) {
					return f.grown(ctx, own.model)
				}
				models, err := borrowed()
				if len(models) > 0 && models[0].shape != shape {
					models = []mixture{f.reshaped(models[0], shape)}
				}
				return models, err
			})
		}
		if err := f.race(ctx, starts); err != nil || f.best().k() == k && f.Restarts == 0 {
			return err
		}
	}
	return f.restart(ctx, k, shapes)
}

// grown is the mixture after its best division, if it has one.
func (f *fitter) grown(ctx context.Context, m mixture) ([]mixture, error) {
	divisions, err := f.divisions(ctx, m)
	if len(divisions) == 0 {
		return nil, err
	}
	return []mixture{f.divided(m, divisions[0])}, err
}

// restart races fresh starts with k components. A shape that has no candidate there gets the first of them, and
// only those that contend get the rest.
func (f *fitter) restart(ctx context.Context, k int, shapes []Shape) error {
	f.restarted[k] = true
	centres, err := f.centres(ctx, k)
	if centres == nil {
		return err
	}
	from := func(centres []([][]float64), wanted func(Shape) bool) (starts []start) {
		for _, shape := range shapes {
			for i := 0; i < len(centres) && wanted(shape); i++ {
				starts = append(starts, func() ([]mixture, error) {
					m, err := f.partition(ctx, f.trial, centres[i], shape, false)
					return []mixture{m}, err
				})
			}
		}
		return starts
	}
	begun := map[Shape]bool{}
	for _, shape := range shapes {
		begun[shape] = f.candidate(k, shape) != nil
	}
	if err := f.race(ctx, from(centres[:1], func(s Shape) bool { return !begun[s] || f.contends(s) })); err != nil {
		return err
	}
	return f.race(ctx, from(centres[1:], func(s Shape) bool { return f.plain() || f.contends(s) }))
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

// improve tries the neighbours of the best candidate, until it is better than them all: its other shapes, its two
// closest components merged, and that with another component divided.
func (f *fitter) improve(ctx context.Context) error {
	for tried := map[*run]bool{}; ; {
		if err := f.settle(ctx); err != nil || f.plain() || tried[f.best()] {
			return err
		}
		best := f.best()
		m, k := best.model, best.k()
		if tried[best] = true; !f.restarted[k] {
			if err := f.restart(ctx, k, slices.DeleteFunc(f.shapes(k), func(s Shape) bool { return f.candidate(k, s) == nil })); err != nil {
				return err
			}
		}
		if err := f.race(ctx, f.nearby(ctx, m)); err != nil {
			return err
		}
	}
}

// nearby lists the starts next to a fit.
func (f *fitter) nearby(ctx context.Context, m mixture) (starts []start) {
	k := len(m.parts)
	if more := f.candidate(k+1, m.shape); more != nil {
		for _, way := range f.shrunk(more.model) {
			starts = append(starts, given(way))
		}
	}
	if k == 1 {
		return starts
	}
	for _, shape := range f.shapes(k) {
		if shape != m.shape {
			starts = append(starts, given(f.reshaped(m, shape)))
		}
	}
	for _, way := range f.shrunk(m) {
		if starts = append(starts, func() ([]mixture, error) { return f.grown(ctx, way) }); f.K == 0 {
			starts = append(starts, given(way))
		}
	}
	return starts
}

func given(m mixture) start { return func() ([]mixture, error) { return []mixture{m}, nil } }
