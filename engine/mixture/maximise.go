package mixture

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/kernel"
)

// problem is EM on a batch. The teaching case is not accelerated, so that its steps are the textbook's.
func (g grain) problem(b *batch, shape Shape) em.Problem[mixture, statistics] {
	p := em.Problem[mixture, statistics]{
		Expect:   b.expect,
		Maximise: func(_ context.Context, m mixture, s statistics) (mixture, error) { return g.maximise(m, s), nil },
	}
	if shape != Known {
		p.Flatten, p.Rebuild = flatten, g.rebuild
	}
	return p
}

// maximise is the M-step, under the constraint that no covariance is below the floor.
func (g grain) maximise(m mixture, s statistics) mixture {
	parts, total := make([]gaussian, len(m.parts)), 0.0
	for _, sums := range s.parts {
		total += sums.Weight()
	}
	for c, old := range m.parts {
		if parts[c] = old.moved(s.parts[c], total); m.shape == Known {
			parts[c].weight = old.weight
		} else if s.all == nil {
			parts[c].cov = old.spread(s.parts[c], total)
		}
	}
	if s.all != nil {
		return g.tie(parts, pooled(*s.all, parts))
	}
	return g.constrain(m.shape, parts, m.parts)
}

// leastWeight is that of a component with no share of the rows, which stays as it is.
const leastWeight = 1e-200

// moved has the weight and the mean of the Gaussian's share of the rows.
func (g gaussian) moved(sums kernel.Scatter, total float64) gaussian {
	next := gaussian{max(sums.Weight()/total, leastWeight), slices.Clone(g.mean), g.cov}
	for j := 0; j < len(g.mean) && next.weight > leastWeight; j++ {
		next.mean[j] += sums.Sum(j) / sums.Weight()
	}
	return next
}

// spread is the covariance of the Gaussian's share of the rows.
func (g gaussian) spread(sums kernel.Scatter, total float64) []float64 {
	d, share := len(g.mean), sums.Weight()
	if share/total <= leastWeight {
		return slices.Clone(g.cov)
	}
	cov, shift := make([]float64, len(g.cov)), make([]float64, d)
	for i := range shift {
		shift[i] = sums.Sum(i) / share
		cov[g.at(i)] = *sums.Product(i, i)/share - shift[i]*shift[i]
		for j := 0; j < i && !g.diagonal(); j++ {
			entry := *sums.Product(i, j)/share - shift[i]*shift[j]
			cov[i*d+j], cov[j*d+i] = entry, entry
		}
	}
	return cov
}

// constrain changes free covariances, in place, into the most likely ones of a shape. The components that they
// came from are where the search for that begins.
func (g grain) constrain(shape Shape, parts, old []gaussian) mixture {
	switch shape {
	case Full, Diagonal:
		for _, part := range parts {
			part.raiseTo(g.floor)
		}
	case Tied:
		cov := make([]float64, len(parts[0].cov))
		for _, part := range parts {
			floats.AddScaled(cov, part.weight, part.cov)
		}
		return g.tie(parts, cov)
	case Scaled:
		g.makeProportional(parts, old)
	case Spherical:
		for c, part := range parts {
			variance := max(kernel.Sum(part.cov)/float64(len(part.cov)), slices.Min(g.floor))
			parts[c].cov = slices.Repeat([]float64{variance}, len(part.cov))
		}
	}
	return mixture{shape, parts}
}

func (g grain) tie(parts []gaussian, cov []float64) mixture {
	for c := range parts {
		parts[c].cov = cov
	}
	parts[0].raiseTo(g.floor)
	return mixture{Tied, parts}
}

// makeProportional replaces variances v_cj by λ_c a_j. It maximises over a and over λ in turn, beginning
// from the old λ, so the likelihood cannot fall (Celeux and Govaert, 1995).
func (g grain) makeProportional(parts, old []gaussian) {
	const rounds = 3
	sizes, profile := make([]float64, len(parts)), make([]float64, len(g.floor))
	for c := range sizes {
		sizes[c] = old[c].cov[0] / old[0].cov[0]
	}
	for range rounds {
		clear(profile)
		for c, part := range parts {
			floats.AddScaled(profile, part.weight/sizes[c], part.cov)
		}
		least := slices.Min(sizes)
		for j := range profile {
			profile[j] = max(profile[j], g.floor[j]/least)
		}
		for c, part := range parts {
			var mean, bound float64
			for j, a := range profile {
				mean, bound = mean+part.cov[j]/a/float64(len(profile)), max(bound, g.floor[j]/a)
			}
			sizes[c] = max(mean, bound)
		}
	}
	for c, part := range parts {
		floats.ScaleTo(part.cov, sizes[c], profile)
	}
}

// flatten lists the parameters for extrapolation. Diagonal variances go as logarithms, in which a straight
// line keeps them positive and proportional.
func flatten(m mixture) []float64 {
	matrices := m.parts
	if m.shape == Tied {
		matrices = m.parts[:1]
	}
	vector := make([]float64, 0, len(m.parts)*(1+len(m.parts[0].mean))+len(matrices)*len(m.parts[0].cov))
	for c, part := range m.parts {
		if vector = append(append(vector, part.weight), part.mean...); c < len(matrices) {
			vector = append(vector, part.cov...)
		}
		for j := len(vector) - len(part.cov); m.shape.alongAxes() && j < len(vector); j++ {
			vector[j] = math.Log(vector[j])
		}
	}
	return vector
}

func (g grain) rebuild(like mixture, vector []float64) (mixture, bool) {
	m, d, total := mixture{shape: like.shape}, len(g.floor), 0.0
	take := func(n int) (taken []float64) {
		taken, vector = vector[:n:n], vector[n:]
		return taken
	}
	var part gaussian
	for c, old := range like.parts {
		if part.weight, part.mean = take(1)[0], take(d); !(part.weight > 0) {
			return m, false
		}
		if c == 0 || m.shape != Tied {
			part.cov = take(len(old.cov))
			for j := 0; m.shape.alongAxes() && j < d; j++ {
				part.cov[j] = math.Exp(part.cov[j])
			}
			if _, ok := part.widened(-1+1e-6, g.floor).cholesky(); !ok {
				return m, false
			}
		}
		m.parts, total = append(m.parts, part), total+part.weight
	}
	for c := range m.parts {
		m.parts[c].weight /= total
	}
	return m, true
}
