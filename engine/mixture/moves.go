package mixture

import (
	"cmp"
	"context"
	"slices"

	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/parallel"
)

// These moves turn a fit into the start of a neighbouring one: of another shape, or with a component more or fewer.

// reshaped is the nearest mixture of a shape.
func (g grain) reshaped(m mixture, shape Shape) mixture {
	parts := slices.Clone(m.parts)
	for c, old := range m.parts {
		d := len(old.mean)
		if parts[c].cov = make([]float64, shape.entries(d)); len(parts[c].cov) == len(old.cov) {
			copy(parts[c].cov, old.cov)
		}
		for j := range d {
			parts[c].cov[parts[c].at(j)] = old.cov[old.at(j)]
		}
	}
	return g.constrain(shape, parts, parts)
}

// shrunk lists ways to do with a component fewer: the closest two are merged, or the lightest joins its neighbour.
func (g grain) shrunk(m mixture) []mixture {
	const tie = 1 - 1e-6 // rounding must not decide one
	near, closest, lightest := g.neighbours(m), 0, 0
	for c, part := range m.parts {
		if near[c].distance < tie*near[closest].distance {
			closest = c
		}
		if part.weight < tie*m.parts[lightest].weight {
			lightest = c
		}
	}
	ways := []mixture{g.merged(m, closest, near[closest].place)}
	if lightest != closest && lightest != near[closest].place {
		ways = append(ways, g.merged(m, lightest, near[lightest].place))
	}
	return ways
}

// merged replaces two components by one that has their moments.
func (g grain) merged(m mixture, from, to int) mixture {
	a, b := m.parts[from], m.parts[to]
	both := gaussian{a.weight + b.weight, slices.Clone(a.mean), slices.Clone(a.cov)}
	share, d := b.weight/both.weight, len(a.mean)
	for j := range d {
		both.mean[j] += share * (b.mean[j] - a.mean[j])
	}
	for at := range both.cov {
		i, j := at/d, at%d
		if a.diagonal() {
			i = j
		}
		both.cov[at] += share * (b.cov[at] - a.cov[at] + (1-share)*(b.mean[i]-a.mean[i])*(b.mean[j]-a.mean[j]))
	}
	m.parts = slices.Clone(m.parts)
	m.parts[to] = both
	m.parts = slices.Delete(m.parts, from, from+1)
	return g.reshaped(m, m.shape)
}

// A division is two components fitted to the rows of one, and the log-likelihood that they gain on it.
type division struct {
	halves []gaussian
	gain   float64
}

func (b *batch) beats(d, other division) bool {
	return d.halves != nil && (other.halves == nil || b.compareScores(d.gain, other.gain) < 0)
}

// A membership stands for the rows of a component.
type membership struct {
	shape Shape
	rows  int
	hash  uint64
}

// grown lists the mixture with its most gainful division made, or nothing if no component can be divided. Each is tried
// on its own rows alone (Verbeek, Vlassis and Kröse, 2003), so all of them together cost what a fit of two does.
func (f *fitter) grown(ctx context.Context, m mixture) ([]mixture, error) {
	members, err := f.deal(ctx, m)
	if err != nil {
		return nil, err
	}
	all, keys := make([]division, len(m.parts)), make([]membership, len(m.parts))
	err = parallel.For(ctx, len(all), func(_, c int) (err error) {
		// A component that lies apart from the others keeps the same rows from one fit to the next.
		keys[c] = membership{m.shape, len(members[c]), 0}
		for _, row := range members[c] {
			keys[c].hash = keys[c].hash*0x9e3779b97f4a7c15 + uint64(row)
		}
		var known bool
		if all[c], known = f.divisions[keys[c]]; !known && len(members[c]) > 1 {
			all[c], err = f.divide(ctx, m, c, members[c])
		}
		return err
	})
	best := 0
	for c, d := range all {
		if f.divisions[keys[c]] = d; f.trial.beats(d, all[best]) {
			best = c
		}
	}
	if err != nil || all[best].halves == nil {
		return nil, err
	}
	halves := slices.Clone(all[best].halves)
	for i := range halves {
		halves[i].weight *= m.parts[best].weight
	}
	m.parts = slices.Concat(m.parts[:best], halves, m.parts[best+1:])
	return []mixture{f.reshaped(m, m.shape)}, nil
}

// deal gives each row of the trial to a component, drawn by its probability.
func (f *fitter) deal(ctx context.Context, m mixture) ([][]int32, error) {
	rng, k := f.random(0, dealing), len(m.parts)
	draws, owners := make([]float64, f.trial.count), make([]int, f.trial.count)
	for i := range draws {
		draws[i] = rng.Float64()
	}
	_, err := f.trial.judge(ctx, m, func(_ int, blk *block, w *workspace) {
		for r := range blk.rows {
			c, rest := 0, draws[blk.first+r]*blk.weights[r]
			for ; c < k-1 && rest >= w.shares[c][r]; c++ {
				rest -= w.shares[c][r]
			}
			owners[blk.first+r] = c
		}
	})
	members := make([][]int32, k)
	for _, blk := range f.trial.blocks {
		for r, row := range blk.rows {
			members[owners[blk.first+r]] = append(members[owners[blk.first+r]], row)
		}
	}
	return members, err
}

// divide fits two components to the rows of component c, from two starts. It finds none if only spikes come of it.
func (f *fitter) divide(ctx context.Context, m mixture, c int, rows []int32) (best division, err error) {
	const starts, updates = 2, 6
	b, err := newBatch(ctx, f.trial.data, rows, f.units)
	if err != nil {
		return best, err
	}
	problem, parent := f.problem(b, m.shape), m.parts[c]
	alone := mixture{m.shape, []gaussian{{1, parent.mean, parent.cov}}}
	one, err := problem.Run(ctx, alone, em.Settings{Iterations: 1}, nil)
	if err != nil {
		return best, err
	}
	for i := range starts {
		centres := b.seeds(nil, 2, f.random(len(m.parts), dividing+starts*c+i))
		if len(centres) < 2 {
			break
		}
		if i == 0 {
			if centres, err = f.kMeans(ctx, b, centres); err != nil {
				return best, err
			}
		}
		start, err := f.partition(ctx, b, centres, m.shape)
		if err != nil {
			return best, err
		}
		two, err := problem.Run(ctx, start, em.Settings{Iterations: updates, Tolerance: 1e-3 * b.weight}, nil)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return best, err
		}
		if found := (division{two.Model.parts, two.Objective - one.Objective}); b.beats(found, best) && !f.degenerate(two.Model, b.size(), f.whole) {
			best = found
		}
	}
	return best, nil
}
