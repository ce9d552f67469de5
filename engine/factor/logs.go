package factor

import (
	"iter"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/kernel"
)

// collectLogs is collect for totals that underflow. Rescaling whole tables would not do: a state can fall
// behind by more than any float's range and then catch up.
func (s *Solver) collectLogs(maximise bool) float64 {
	work := s.work
	s.inLogs, work[0] = true, 0
	fill(s.copyFactors(s.values.logs()), math.Inf(-1))
	for i := range s.plan.runs {
		r := &s.plan.runs[i]
		s.eachCell(r, slices.All, func(z, x, y int) {
			low, high := min(work[z], work[x]+work[y]), max(work[z], work[x]+work[y])
			if work[z] = high; low > math.Inf(-1) && (r.summed || !maximise) {
				work[z] += math.Log1p(math.Exp(low - high))
			}
		})
	}
	return work[s.plan.total]
}

// distributeLogs leaves each cell's posterior as its slope, and 1 as its value.
func (s *Solver) distributeLogs() {
	work, posteriors := s.work, s.slopes
	posteriors[s.plan.total] = 1
	for i := len(s.plan.runs) - 1; i >= 0; i-- {
		s.eachCell(&s.plan.runs[i], slices.Backward, func(z, x, y int) {
			if posteriors[z] > 0 {
				share := posteriors[z] * math.Exp(work[x]+work[y]-work[z])
				posteriors[x] += share
				posteriors[y] += share
			}
		})
	}
	fill(work, 1)
}

// eachCell takes a run one cell at a time, with its steps in some order.
func (s *Solver) eachCell(r *run, order func([]kernel.Step) iter.Seq2[int, kernel.Step], take func(z, x, y int)) {
	c := s.plan.contraction(r)
	repeat(within(s.plan.loops, r.loops), r.origin, func(origin kernel.Places) {
		for _, step := range order(c.Steps) {
			z, x, y := step.From(origin)
			for i := range c.Width {
				take(z+i, x+i, y+i*c.YStride())
			}
		}
	})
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
