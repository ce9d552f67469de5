package infer

import (
	"context"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/factor"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/parallel"
)

const (
	// DefaultSamples gives standard errors of about half a percent.
	DefaultSamples = 20_000
	// MinSamples and MaxSamples bound Options.Samples.
	MinSamples = 100
	MaxSamples = 10_000_000
	// proposalCells is the size of the split junction tree from which samples are drawn.
	proposalCells = 1 << 24
	// sampleCells bounds the samples held at once, as cases times variables.
	sampleCells = 1 << 28
)

// sample estimates the posteriors that are still open.
func (s *solution) sample(ctx context.Context) error {
	if s.Samples == 0 {
		s.Samples = DefaultSamples
	} else if s.Samples < MinSamples || s.Samples > MaxSamples {
		return i18n.Errorf("the number of samples must be from %d to %d", MinSamples, MaxSamples)
	}
	s.answer.Method, s.answer.Errors = max(s.Method, Importance), make([][]float64, s.net.Len())
	for v, posterior := range s.answer.Posteriors {
		s.answer.Errors[v] = make([]float64, len(posterior))
	}
	switch s.Method {
	case Gibbs:
		return s.gibbs(ctx)
	case LikelihoodWeighting:
		return s.weigh(ctx)
	}
	drawn, effective, err := s.draw(ctx, s.Samples)
	if err != nil {
		return err
	}
	s.answer.Samples = drawn.Rows
	for _, v := range s.open {
		shares := make([]float64, len(s.net.Node(v).States))
		for _, state := range drawn.Columns[v] {
			shares[state]++
		}
		s.estimate(v, shares, 1/(1/effective+1/float64(drawn.Rows)))
	}
	return nil
}

// draw returns up to so many cases from the posterior, with the number of independent draws that lie behind
// them. It sets the probability of the evidence.
func (s *solution) draw(ctx context.Context, copies int) (*cases.Set, float64, error) {
	most := max(MinSamples, sampleCells/max(s.net.Len(), 1))
	c := limited(s.net, s.row, min(s.Limit, proposalCells))
	drawn, t, err := c.draw(ctx, s.net, min(copies, most), min(s.Samples, most), s.Seed)
	s.logEvidence = t.logLikelihood
	return drawn, t.effective, s.check(ctx, t, err)
}

// estimate sets a posterior from the weights that its states got in a sample worth n independent draws. The
// error counts one more draw of each outcome, so a state that was never drawn is not claimed to be impossible.
func (s *solution) estimate(v int, weights []float64, n float64) {
	network.Normalise(weights, len(weights))
	s.answer.Posteriors[v], s.answer.Errors[v] = weights, make([]float64, len(weights))
	for k, p := range weights {
		p = (p*n + 1) / (n + 2)
		s.answer.Errors[v][k] = math.Sqrt(p * (1 - p) / n)
	}
}

// gibbs runs many short chains, each from its own draw from the posterior. Deterministic tables may pin a
// chain, but cannot bias the chains' mean, and the spread between the chains shows what is still unknown.
func (s *solution) gibbs(ctx context.Context) error {
	const sweeps = 20
	starts, effective, err := s.draw(ctx, max(s.Samples/sweeps, 30))
	if err != nil {
		return err
	}
	l, chains := s.completer.layout, float64(starts.Rows)
	values, offsets := l.values(s.net), l.stateOffsets()
	tasks := min(maxTasks, starts.Rows)
	sums, squares := make([][]float64, tasks), make([][]float64, tasks)
	err = parallel.For(ctx, tasks, func(_, task int) error {
		chain, means := newChain(l, values, ^s.Seed, task), make([]float64, offsets[len(l.sizes)])
		sums[task], squares[task] = slices.Clone(means), slices.Clone(means)
		for i := task; i < starts.Rows && ctx.Err() == nil; i += tasks {
			chain.start(s.row, 0, starts, i)
			clear(means)
			for range sweeps {
				for _, v := range chain.gaps {
					chain.redraw(v)
					means[offsets[v]+int(chain.states[v])] += 1.0 / sweeps
				}
			}
			for at, mean := range means {
				sums[task][at] += mean
				squares[task][at] += mean * mean
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	sum, square := added(sums), added(squares)
	for _, v := range s.open {
		s.estimate(v, sum[offsets[v]:offsets[v+1]:offsets[v+1]], min(effective, chains*sweeps))
		for k, p := range s.answer.Posteriors[v] {
			between := (max(square[offsets[v]+k]/chains-p*p, 0) + 1/chains) / (chains - 1)
			s.answer.Errors[v][k] = max(s.answer.Errors[v][k], math.Sqrt(between))
		}
	}
	s.answer.Samples = starts.Rows * sweeps
	return nil
}

// stateOffsets says where each node's states begin when all are laid end to end, and lastly where they end.
func (l *layout) stateOffsets() []int {
	offsets := make([]int, len(l.sizes)+1)
	for v, size := range l.sizes {
		offsets[v+1] = offsets[v] + int(size)
	}
	return offsets
}

func added(parts [][]float64) []float64 {
	for _, part := range parts[1:] {
		for i, x := range part {
			parts[0][i] += x
		}
	}
	return parts[0]
}

// A weighing sums weighted cases, in units of the greatest weight so far.
type weighing struct {
	logUnit        float64
	total, squares float64
	states         []float64
}

func (w *weighing) raiseUnit(logUnit float64) {
	if logUnit <= w.logUnit {
		return
	}
	scale := math.Exp(w.logUnit - logUnit)
	w.logUnit, w.total, w.squares = logUnit, w.total*scale, w.squares*scale*scale
	for i := range w.states {
		w.states[i] *= scale
	}
}

// weigh is likelihood weighting. It draws from the prior, and so may never meet a rare cause that explains the
// evidence. Its weights then add up to less than the evidence's probability, and the errors own the shortfall.
func (s *solution) weigh(ctx context.Context) error {
	if _, _, err := s.draw(ctx, 1); err != nil {
		return err
	}
	offsets, parts := s.completer.layout.stateOffsets(), make([]weighing, maxTasks)
	err := parallel.For(ctx, maxTasks, func(_, task int) error {
		parts[task] = s.weighCases(ctx, task, offsets)
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	all, states := weighing{logUnit: math.Inf(-1)}, make([][]float64, maxTasks)
	for _, part := range parts {
		all.raiseUnit(part.logUnit)
	}
	for task, part := range parts {
		part.raiseUnit(all.logUnit)
		all.total, all.squares, states[task] = all.total+part.total, all.squares+part.squares, part.states
	}
	if all.total == 0 {
		return i18n.Errorf("none of the %d samples fits the evidence; use another method", s.Samples)
	}
	shortfall := 1 - math.Exp(all.logUnit+math.Log(all.total/float64(s.Samples))-s.logEvidence)
	sum := added(states)
	for _, v := range s.open {
		s.estimate(v, sum[offsets[v]:offsets[v+1]:offsets[v+1]], all.total*all.total/all.squares)
		for k, e := range s.answer.Errors[v] {
			s.answer.Errors[v][k] = max(e, shortfall/2)
		}
	}
	s.answer.Samples = s.Samples
	return nil
}

func (s *solution) weighCases(ctx context.Context, task int, offsets []int) weighing {
	w := weighing{logUnit: math.Inf(-1), states: make([]float64, offsets[s.net.Len()])}
	var random factor.Strata
	random.Seed(^s.Seed, uint64(task))
	states := make([]cases.State, s.net.Len())
	for i := task; i < s.Samples && ctx.Err() == nil; i += maxTasks {
		logWeight := 0.0
		for _, v := range s.net.Order() {
			row := s.net.Node(v).Row(s.net.RowOf(v, states))
			if states[v] = s.state(v); states[v] == cases.Gap {
				states[v] = factor.Pick(row, random.Uniform())
			} else {
				logWeight += math.Log(row[states[v]])
			}
		}
		if math.IsInf(logWeight, -1) {
			continue
		}
		w.raiseUnit(logWeight)
		weight := math.Exp(logWeight - w.logUnit)
		w.total, w.squares = w.total+weight, w.squares+weight*weight
		for v, state := range states {
			w.states[offsets[v]+int(state)] += weight
		}
	}
	return w
}
