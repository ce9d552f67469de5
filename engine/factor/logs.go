package factor

import (
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/kernel"
)

// negligibleLog is the log of a share too small to change a sum.
const negligibleLog = -40

// collectLogs is collect for totals that underflow. Rescaling whole tables would not do: a state can fall
// behind by more than any float's range and then catch up.
func (s *Solver) collectLogs(maximise bool) float64 {
	s.inLogs, s.work[0] = true, 0
	fill(s.copyFactors(s.values.logs()), math.Inf(-1))
	for i := range s.plan.runs {
		r := &s.plan.runs[i]
		c := s.plan.contraction(r)
		repeat(within(s.plan.loops, r.loops), r.origin, func(at kernel.Places) { contractLogs(&c, s.work, at, r.summed || !maximise) })
	}
	return s.work[s.plan.total]
}

// contractLogs is a contraction's Sum or Max, in logs.
func contractLogs(c *kernel.Contraction, work []float64, origin kernel.Places, summed bool) {
	stride := c.YStride()
	for _, step := range c.Steps {
		z, x, y := step.From(origin)
		for end := z + c.Width; z < end; z, x, y = z+1, x+1, y+stride {
			low, high := work[z], work[x]+work[y]
			if low > high {
				low, high = high, low
			}
			if summed && low-high > negligibleLog {
				high += math.Log1p(math.Exp(low - high))
			}
			work[z] = high
		}
	}
}

// distributeLogs leaves each cell's posterior as its slope, and 1 as its value.
func (s *Solver) distributeLogs() {
	s.slopes[s.plan.total] = 1
	for i := len(s.plan.runs) - 1; i >= 0; i-- {
		r := &s.plan.runs[i]
		c := s.plan.contraction(r)
		repeat(within(s.plan.loops, r.loops), r.origin, func(at kernel.Places) { shareOut(&c, s.work, s.slopes, at) })
	}
	fill(s.work, 1)
}

// shareOut divides the posterior of each cell of a result among the products that were added to make it.
func shareOut(c *kernel.Contraction, logs, posteriors []float64, origin kernel.Places) {
	stride := c.YStride()
	for _, step := range slices.Backward(c.Steps) {
		z, x, y := step.From(origin)
		for end := z + c.Width; z < end; z, x, y = z+1, x+1, y+stride {
			share := posteriors[z]
			if part := logs[x] + logs[y]; part < logs[z] {
				share *= math.Exp(part - logs[z])
			}
			posteriors[x] += share
			posteriors[y] += share
		}
	}
}

// exponentiate turns logs into numbers of which the greatest is 1, and returns the log of the scale.
func exponentiate(logs []float64) float64 {
	top := slices.Max(logs)
	if math.IsInf(top, -1) {
		clear(logs)
		return top
	}
	for k := range logs {
		logs[k] = math.Exp(logs[k] - top)
	}
	return top
}

func fill[T any](list []T, value T) {
	for i := range list {
		list[i] = value
	}
}
