package factor

import (
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/kernel"
)

// maxAttempts is how many clouds may die out before the solver gives up.
const maxAttempts = 3

// A cloud is a weighted sample, which stands in for the posterior when a plan is not exact.
type cloud struct {
	states  []uint16  // particle l of variable v is at v*Particles+l
	weights []float64 // summing to 1
	running []float64
	product []float64
}

// scatterCloud draws the particles, and returns the log of their mean weight, or NaN if all have none.
func (s *Solver) scatterCloud() float64 {
	c := &s.cloud
	c.states, c.weights = kernel.Resized(c.states, s.plan.variables*s.Particles), kernel.Resized(c.weights, s.Particles)
	for attempt := 1; attempt <= maxAttempts; attempt++ {
		clear(c.weights)
		for parts := range s.plan.backward {
			if s.stopped(s.Particles) {
				clear(c.states)
				return math.NaN()
			}
			if len(parts) == 1 {
				s.drawClique(&parts[0], c.states, s.Random.Next(1, s.Particles))
			} else {
				s.drawSplit(parts)
			}
		}
		scale := exponentiate(c.weights)
		if total := Normalise(c.weights); total > 0 {
			return scale + math.Log(total/float64(attempt*s.Particles))
		}
	}
	return math.NaN()
}

// drawSplit draws a variable from the product of its cliques. Each sent its message as if it alone held the
// variable, so a particle's weight is corrected by Σ_x Π_i ψ_i(x) / Π_i Σ_x ψ_i(x).
func (s *Solver) drawSplit(parts []clique) {
	c, states := &s.cloud, int(parts[0].states)
	products := s.joinParts(parts, c.states, s.Particles)
	picked := c.states[int(parts[0].variable)*s.Particles:]
	for l, u := range s.Random.Next(1, s.Particles) {
		product := products[l*states:][:states]
		picked[l] = Pick(product, u)
		c.weights[l] += math.Log(kernel.Sum(product))
	}
}

// joinParts multiplies, for each copy, the distributions that a split variable has in each of its cliques.
func (s *Solver) joinParts(parts []clique, drawn []uint16, copies int) []float64 {
	states := int(parts[0].states)
	s.cloud.product = kernel.Resized(s.cloud.product, states*copies)
	fill(s.cloud.product, 1)
	for i := range parts {
		for l, at := range s.locate(&parts[i], drawn, copies) {
			row, product := s.rowAt(&parts[i], at), s.cloud.product[l*states:][:states]
			total := max(kernel.Sum(row), math.SmallestNonzeroFloat64)
			for k, x := range row {
				product[k] *= x / total
			}
		}
	}
	return s.cloud.product
}

// EffectiveSize is the number of independent draws that the particles of the last Sum are worth, by Kish's
// formula. It is infinite if the plan was exact.
func (s *Solver) EffectiveSize() float64 {
	if s.plan.Exact() {
		return math.Inf(1)
	}
	squares := 0.0
	for _, w := range s.cloud.weights {
		squares += w * w
	}
	if squares == 0 {
		return 0
	}
	return 1 / squares
}

// entries finds the place among the values of what each particle selects in a factor.
func (s *Solver) entries(f int) []pair {
	s.places = kernel.Resized(s.places, s.Particles)
	fill(s.places, pair(s.bases[f]))
	for _, term := range s.plan.problem.factor(f) {
		advance(s.places, pair(term.Stride), s.cloud.states[int(term.Variable)*s.Particles:])
	}
	return s.places
}

func (s *Solver) distributeCloud(weight float64, counts, marginals []float64) {
	c := &s.cloud
	for f := 0; counts != nil && f < len(s.bases); f++ {
		for l, at := range s.entries(f) {
			counts[at] += weight * c.weights[l]
		}
	}
	if marginals == nil {
		return
	}
	clear(marginals)
	for v, size := range s.plan.problem.Sizes {
		for l, state := range c.states[v*s.Particles:][:s.Particles] {
			marginals[state] += c.weights[l]
		}
		marginals = marginals[size:]
	}
}

func (s *Solver) resample(states []uint16, numbers []float64) {
	c, total, copies := &s.cloud, 0.0, len(numbers)
	c.running = kernel.Resized(c.running, s.Particles)
	for l, w := range c.weights {
		total += w
		c.running[l] = total
	}
	for copied, u := range numbers {
		l, _ := slices.BinarySearch(c.running, (1-u)*total)
		for v := range s.plan.variables {
			states[v*copies+copied] = c.states[v*s.Particles+l]
		}
	}
}

// bestParticle replaces the states with those of a better particle, if one is drawn, and returns the log of
// their product.
func (s *Solver) bestParticle(states []uint16) float64 {
	s.scatterCloud()
	for v := range s.plan.variables {
		s.cloud.states[v*s.Particles] = states[v]
	}
	s.cloud.product = kernel.Resized(s.cloud.product, s.Particles)
	scores, logs := s.cloud.product, s.values.logs()
	clear(scores)
	for f := range s.bases {
		for l, at := range s.entries(f) {
			scores[l] += logs[at]
		}
	}
	best := slices.Index(scores, slices.Max(scores))
	for v := range s.plan.variables {
		states[v] = s.cloud.states[v*s.Particles+best]
	}
	if math.IsInf(scores[best], -1) {
		return math.NaN()
	}
	return scores[best]
}
