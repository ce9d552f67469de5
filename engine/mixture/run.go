package mixture

import (
	"context"
	"slices"

	"github.com/credence-bn/credence/engine/em"
)

// A run is EM from one start, carried on over ever more rows for as long as it stays in the lead.
type run struct {
	start, model mixture
	// on is the batch that the scores, which are in the data's units, belong to.
	on                 *batch
	logLikelihood, bic float64
	// comparedBIC is the score on the rows for comparison. Until the run is settled it has not been fitted to
	// them, and there are two estimates of what that would give: promise from the trial alone, and merit from the score.
	comparedBIC, promise, merit float64
	settled                     bool
	degenerate                  bool
	stop                        em.Reason
	steps                       []step
}

type step struct {
	Step
	parts []gaussian
}

func (r *run) k() int { return len(r.model.parts) }

// advance carries a run on. With a fixed number of iterations it begins again instead, so that the run is
// always that many plain updates from its start, all on the same rows.
func (f *fitter) advance(ctx context.Context, r *run, on *batch, settings em.Settings, report bool) error {
	from, steps := r.model, r.steps
	if f.Iterations > 0 {
		if r.on == on {
			return nil
		}
		from, steps, settings = r.start, nil, em.Settings{Iterations: f.Iterations, Exact: true}
	}
	// One update fits a single component to complete rows exactly.
	direct := f.Iterations == 0 && r.k() == 1 && !on.gaps
	if direct {
		settings.Iterations = min(settings.Iterations, 1)
	}
	done := 0
	if len(steps) > 0 {
		done = steps[len(steps)-1].Iteration
	}
	// The model's file keeps the components of about this many steps.
	const mostKept, numbersKept = 100, 60000
	k, shift := len(from.parts), on.logScale
	kept := min(mostKept, numbersKept/(k*on.d*(on.d+1)))
	result, err := f.problem(on, from.shape).Run(ctx, from, settings, func(s em.State[mixture, statistics]) {
		next := step{Step: Step{Iteration: done + s.Iteration, Rows: on.count, MeanLogLikelihood: (s.Objective - shift) / on.weight}}
		if len(steps) < kept && (s.Iteration > 0 || len(steps) == 0) {
			next.parts = s.Model.parts
		}
		if s.Iteration > 0 || r.on != on {
			steps = append(steps, next)
		}
		if report {
			f.progress(Progress{k, true, next.Iteration, s.Objective - shift})
		}
	})
	if err != nil {
		return err
	}
	r.steps = slices.DeleteFunc(steps, func(s step) bool { return s.Iteration > done+result.Iteration })
	r.model, r.on, r.stop, r.logLikelihood = result.Model, on, result.Stop, result.Objective-shift
	if direct && r.stop == em.OutOfIterations {
		r.stop = em.Converged
	}
	r.bic = r.logLikelihood - on.penalty(r.model)
	if r.degenerate = f.degenerate(r.model, on.size(), f.whole); !r.degenerate {
		r.degenerate, err = f.beaded(context.WithoutCancel(ctx), r.model)
	}
	return err
}
