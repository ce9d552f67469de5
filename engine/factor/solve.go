package factor

import (
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/kernel"
)

// safe bounds the totals that plain arithmetic can be trusted with. No partial sum exceeds 1, so whatever
// underflowed on the way to a total above safe was negligible beside it.
const safe = 1e-250

// A Solver runs plans, and reuses its memory from one to the next. After Sum, call either Distribute, once,
// or Draw, as often as needed.
type Solver struct {
	// Random and Particles serve draws, and plans that are not exact.
	Random    Strata
	Particles int
	// Done, once closed, cuts a long draw short. All results are then meaningless.
	Done <-chan struct{}

	plan   *Plan
	values *Values
	bases  []int32
	work   []float64
	inLogs bool // whether work holds logs
	slopes []float64
	places []pair
	row    []float64
	cloud  cloud
}

// Sum returns the log of the sum, over all joint states, of the product of the factors. Factor f's table
// begins at bases[f] among the values. If the plan is not exact the sum is an estimate, or NaN if
// sampling found no state of positive probability and could not rule one out.
func (s *Solver) Sum(plan *Plan, values *Values, bases []int32) float64 {
	total := s.sumBy(plan, values, bases)
	if plan.fallback == nil || math.IsInf(total, -1) {
		return total
	}
	first := s.EffectiveSize()
	if first >= float64(s.Particles)/4 {
		return total
	}
	if total = s.sumBy(plan.fallback, values, bases); s.EffectiveSize() >= first {
		return total
	}
	return s.sumBy(plan, values, bases)
}

func (s *Solver) sumBy(plan *Plan, values *Values, bases []int32) float64 {
	total := s.collect(plan, values, bases, false)
	if plan.Exact() || math.IsInf(total, -1) {
		return total
	}
	return total + s.scatterCloud()
}

// Max writes the joint state of greatest product, and returns the log of that product. If the plan is not
// exact, it is the best state found; the result is NaN as for Sum.
func (s *Solver) Max(plan *Plan, values *Values, bases []int32, states []uint16) float64 {
	best := s.collect(plan, values, bases, true)
	if math.IsInf(best, -1) {
		return best
	}
	for parts := range plan.backward {
		row := s.joinParts(parts, states, 1)
		states[parts[0].variable] = uint16(slices.Index(row, slices.Max(row)))
	}
	if !plan.Exact() {
		return s.bestParticle(states)
	}
	return best
}

// collect passes messages from the leaves to the roots, and returns the log of the total.
func (s *Solver) collect(plan *Plan, values *Values, bases []int32, maximise bool) float64 {
	s.plan, s.values, s.bases, s.inLogs = plan, values, bases, false
	s.work = kernel.Resized(s.work, plan.memory)
	s.work[0] = 1
	clear(s.copyFactors(values.Linear))
	for i := range plan.runs {
		r := &plan.runs[i]
		c := plan.contraction(r)
		if maximise && !r.summed {
			repeat(within(plan.loops, r.loops), r.origin, func(at kernel.Places) { c.Max(s.work, at) })
		} else {
			repeat(within(plan.loops, r.loops), r.origin, func(at kernel.Places) { c.Sum(s.work, at) })
		}
	}
	if total := s.work[plan.total]; total > safe && total < 1/safe {
		return math.Log(total)
	}
	return s.collectLogs(maximise)
}

// copyFactors brings the factors into working memory, and returns the rest of that.
func (s *Solver) copyFactors(values []float64) (rest []float64) {
	entries, bases := s.plan.entries, s.bases
	copies := s.work[1:][:len(entries)]
	for i, entry := range entries {
		offset, f := entry.split()
		copies[i] = values[int(bases[f])+offset]
	}
	return s.work[1+len(entries):]
}

// Distribute passes messages back from the roots, after a Sum that was finite. It adds weight times each
// factor's posterior to counts, which is laid out like the values, and writes each variable's posterior into
// marginals, end to end. Either may be nil.
//
// The posterior of any cell of working memory is its value times the slope of the log of the total with respect
// to it (Darwiche 2003), so no message is ever divided.
func (s *Solver) Distribute(weight float64, counts, marginals []float64) {
	plan := s.plan
	if !plan.Exact() {
		s.distributeCloud(weight, counts, marginals)
		return
	}
	s.slopes = kernel.Resized(s.slopes, plan.memory)
	clear(s.slopes)
	if s.inLogs {
		s.distributeLogs()
	} else {
		s.differentiate()
	}
	if counts != nil {
		bases, copies, slopes := s.bases, s.work[1:][:len(plan.entries)], s.slopes[1:][:len(plan.entries)]
		for i, entry := range plan.entries {
			offset, f := entry.split()
			counts[int(bases[f])+offset] += copies[i] * slopes[i] * weight
		}
	}
	for i := 0; marginals != nil && i < len(plan.cliques); i++ {
		c := &plan.cliques[i]
		s.marginal(marginals[c.marginal:][:c.states], c.smallest)
	}
}

func (s *Solver) differentiate() {
	plan := s.plan
	s.slopes[plan.total] = 1 / s.work[plan.total]
	for i := len(plan.runs) - 1; i >= 0; i-- {
		r := &plan.runs[i]
		c := plan.contraction(r)
		repeat(within(plan.loops, r.loops), r.origin, func(at kernel.Places) { c.Differentiate(s.work, s.slopes, at) })
	}
}

// marginal finds the posterior of a table's slowest variable.
func (s *Solver) marginal(posterior []float64, cells span) {
	values, slopes, each := within(s.work, cells), within(s.slopes, cells), cells.len()/len(posterior)
	for k := range posterior {
		part := 0.0
		for i, x := range values[:each] {
			part += x * slopes[i]
		}
		posterior[k], values, slopes = part, values[each:], slopes[each:]
	}
	Normalise(posterior)
}

// Normalise scales weights, in place, to sum to 1, unless they are all 0. It returns the sum that they had.
func Normalise(weights []float64) float64 {
	total := kernel.Sum(weights)
	for k := 0; total > 0 && k < len(weights); k++ {
		weights[k] /= total
	}
	return total
}
