// Package em drives expectation-maximisation: iteration, stopping, restarts, acceleration, the trace and
// cancelling. It knows no model.
package em

import (
	"context"
	"math"
)

// A Problem supplies the two steps for models of type M with expected statistics of type S. Neither step
// may change its arguments, since the driver goes back to earlier models.
type Problem[M, S any] struct {
	// Expect returns the statistics under a model, and that model's objective, which EM raises.
	Expect func(ctx context.Context, model M) (S, float64, error)
	// Maximise returns the next model.
	Maximise func(ctx context.Context, model M, statistics S) (M, error)
	// Flatten and Rebuild, if set, allow acceleration. Rebuild makes a valid model, shaped as like, from
	// an extrapolated vector, or reports that it cannot.
	Flatten func(model M) []float64
	Rebuild func(like M, vector []float64) (M, bool)
}

// Settings say when to stop.
type Settings struct {
	// Iterations is the most updates to make.
	Iterations int
	// Exact makes all of those updates, plainly, with no early stop, and returns the last model.
	Exact bool
	// Tolerance is the least gain in the objective that counts as progress.
	Tolerance float64
	// Patience is how many updates without progress to sit through, for steps that are noisy.
	Patience int
	// Rival, if set, is an objective to beat. A run gives up once Horizon more steps at its pace would not do.
	Rival   *float64
	Horizon float64
}

// A Reason says why a run stopped.
type Reason int

// The reasons.
const (
	Converged Reason = iota
	OutOfIterations
	Cancelled
)

// A State is a model together with what the E-step found for it.
type State[M, S any] struct {
	Model      M
	Statistics S
	Objective  float64
	// Iteration is the number of updates that led to Model.
	Iteration int
}

// A Result is the best state of a run.
type Result[M, S any] struct {
	State[M, S]
	// Trace has the objective of the start and of each accepted model after it.
	Trace []float64
	Stop  Reason
}

// Run iterates from start, and calls observe, unless it is nil, with each accepted state. Once the start
// has been evaluated, cancelling is no error: the best state so far comes back, marked Cancelled.
func (p Problem[M, S]) Run(ctx context.Context, start M, settings Settings, observe func(State[M, S])) (Result[M, S], error) {
	current, err := p.evaluate(ctx, start, 0)
	if err != nil {
		return Result[M, S]{}, err
	}
	result := Result[M, S]{State: current, Stop: OutOfIterations}
	reach, stalled := 1.0, 0
	for {
		result.Trace = append(result.Trace, current.Objective)
		if observe != nil {
			observe(current)
		}
		if stalled > settings.Patience {
			result.Stop = Converged
			return result, nil
		}
		if current.Iteration >= settings.Iterations {
			return result, nil
		}
		if p.Flatten != nil && !settings.Exact && current.Iteration+leapUpdates <= settings.Iterations {
			current, err = p.leap(ctx, current, &reach)
		} else {
			current, err = p.update(ctx, current)
		}
		if ctx.Err() != nil {
			result.Stop = Cancelled
			return result, nil
		} else if err != nil {
			return result, err
		}
		least := settings.Tolerance
		if settings.Rival != nil {
			least = max(least, (*settings.Rival-current.Objective)/settings.Horizon)
		}
		if stalled++; settings.Exact || current.Objective > result.Objective+least {
			stalled = 0
		}
		if settings.Exact || current.Objective >= result.Objective || math.IsNaN(result.Objective) {
			result.State = current
		}
	}
}

// Best runs from start(0) to start(restarts-1) in turn, and returns the best run; the earliest wins a tie.
func (p Problem[M, S]) Best(ctx context.Context, restarts int, start func(restart int) (M, error), settings Settings, observe func(State[M, S])) (Result[M, S], error) {
	var best Result[M, S]
	for restart := range max(restarts, 1) {
		var result Result[M, S]
		model, err := start(restart)
		if err == nil {
			result, err = p.Run(ctx, model, settings, observe)
		}
		if err == nil && (restart == 0 || result.Objective > best.Objective) {
			best = result
		}
		if ctx.Err() != nil && best.Trace != nil {
			best.Stop = Cancelled
			return best, nil
		} else if err != nil {
			return best, err
		}
	}
	return best, nil
}

func (p Problem[M, S]) evaluate(ctx context.Context, model M, iteration int) (State[M, S], error) {
	statistics, objective, err := p.Expect(ctx, model)
	return State[M, S]{model, statistics, objective, iteration}, err
}

func (p Problem[M, S]) update(ctx context.Context, from State[M, S]) (State[M, S], error) {
	model, err := p.Maximise(ctx, from.Model, from.Statistics)
	if err != nil {
		return from, err
	}
	return p.evaluate(ctx, model, from.Iteration+1)
}
