package infer

import (
	"context"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/factor"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
)

// Exceptions are the rows of a set that got no exact answer.
type Exceptions struct {
	// Approximate counts the rows that were sampled, and Rough those of them that few samples fitted.
	Approximate, Rough int
	// Impossible lists, in order, the rows whose relevant cells have probability zero, or for which
	// sampling found nothing possible.
	Impossible []int32
}

func (t *tally) exceptions() Exceptions {
	return Exceptions{len(t.sampled), len(t.rough), distinct(append(t.impossible, t.unsolved...))}
}

// rowParticles is the size of a sample that stands in for one answer.
const rowParticles = 2048

// rowPass readies a pass for the wanted variables of every row. Answers that users will read one by one deserve
// larger trees and samples than sums over all rows do.
func (c *Completer) rowPass(ctx context.Context, net *network.Network, wanted []bool, progress func(share float64)) (*pass, error) {
	p, err := c.focusedPass(ctx, net, focus{prune: true, wanted: wanted, wantedOnly: true})
	if err == nil {
		p.limit, p.exactly, p.particles, p.progress = MaxCells/16, MaxCells/2, rowParticles, progress
	}
	return p, err
}

// A Prediction is a target's posterior in each row.
type Prediction struct {
	Exceptions
	states     int
	posteriors []float64
}

// Row is the posterior in one row. An impossible row has the target's prior.
func (p *Prediction) Row(row int) []float64 { return p.posteriors[row*p.states:][:p.states] }

// Predict finds the posterior of a target given each row's other cells. It never reads the target's column.
// progress, unless nil, is told the share of the work done.
func Predict(ctx context.Context, net *network.Network, set *cases.Set, target int, progress func(share float64)) (*Prediction, error) {
	const maxPosteriors = 1 << 29
	states := len(net.Node(target).States)
	if set.Rows*states > maxPosteriors {
		return nil, i18n.Errorf("%d rows of %d probabilities each are too many; the limit is %d in all", set.Rows, states, maxPosteriors)
	}
	blind := *set
	blind.Columns = slices.Clone(set.Columns)
	blind.Columns[target] = cases.Gaps(set.Rows)
	p, err := Prepare(net, &blind).rowPass(ctx, net, marked(net.Len(), target), progress)
	if err != nil {
		return nil, err
	}
	prediction := &Prediction{states: states, posteriors: make([]float64, set.Rows*states)}
	t, err := p.run(ctx, func(v *visit) float64 {
		return v.posteriors(func(node int32, posterior []float64) {
			for i := 0; int(node) == target && i < len(v.rows); i++ {
				copy(prediction.Row(int(v.rows[i])), posterior)
			}
		})
	})
	if prediction.Exceptions = t.exceptions(); err != nil || len(prediction.Impossible) == 0 {
		return prediction, err
	}
	prior, err := Query(ctx, net, nil, Options{Targets: []int{target}})
	if err != nil {
		return nil, err
	}
	for _, row := range prediction.Impossible {
		copy(prediction.Row(int(row)), prior.Posteriors[target])
	}
	return prediction, nil
}

// A Filling is a set with its gaps filled. Gaps that depend on impossible cells remain.
type Filling struct {
	Exceptions
	Set *cases.Set
	// Each has, by variable and row, the posterior of each filled cell, and NaN elsewhere. It is nil for a
	// variable with no gap to fill.
	Each [][]float64
	// Joint has the posterior of each row's filling as a whole.
	Joint []float64
	// Maximised counts the rows of a joint filling in which unwanted variables tied too many gaps together to be
	// summed out, and took their most probable states instead.
	Maximised int
}

// A FillOptions says what to fill, and how.
type FillOptions struct {
	// Marginal gives each gap its own most probable state, rather than each row its most probable filling.
	Marginal bool
	// Probabilities asks for Filling.Each if Marginal is set, and otherwise for Filling.Joint.
	Probabilities bool
	// Wanted marks the variables to fill. What the others' columns hold afterwards is unspecified.
	Wanted []bool
	// Progress, unless nil, is told the share of the work done.
	Progress func(share float64)
}

// Fill replaces gaps with their most probable states.
func Fill(ctx context.Context, net *network.Network, set *cases.Set, options FillOptions) (*Filling, error) {
	p, err := Prepare(net, set).rowPass(ctx, net, options.Wanted, options.Progress)
	if err != nil {
		return nil, err
	}
	f := &Filling{Each: make([][]float64, net.Len())}
	if f.Set, err = repeated(ctx, set, 1); err != nil {
		return nil, err
	}
	for v, column := range set.Columns {
		if options.Probabilities && slices.Contains(column, cases.Gap) {
			f.Each[v] = slices.Repeat([]float64{math.NaN()}, set.Rows)
		}
	}
	maximisedRows := make([][]int32, p.tasks)
	t, err := p.run(ctx, func(v *visit) float64 {
		if !options.Marginal {
			best, maximised := f.fillJointly(v, options)
			if maximised {
				maximisedRows[v.task] = append(maximisedRows[v.task], v.rows...)
			}
			return best
		}
		return v.posteriors(func(node int32, posterior []float64) {
			state := Likeliest(posterior)
			f.put(v.rows, node, cases.State(state), posterior[state])
		})
	})
	f.Exceptions, f.Maximised = t.exceptions(), len(distinct(slices.Concat(maximisedRows...)))
	if options.Probabilities && !options.Marginal {
		f.joinRows()
	}
	return f, err
}

// Likeliest is the first of the most probable states. Those that differ only by rounding count as tied.
func Likeliest(posterior []float64) int {
	top := slices.Max(posterior) * (1 - 1e-12)
	return slices.IndexFunc(posterior, func(p float64) bool { return p >= top })
}

func (f *Filling) put(rows []int32, node int32, state cases.State, probability float64) {
	for _, row := range rows {
		f.Set.Columns[node][row] = state
		if f.Each[node] != nil {
			f.Each[node][row] = probability
		}
	}
}

// fillJointly leaves the group's probability with its first variable, since other cores share its rows. It
// reports whether it had to maximise over unwanted variables.
func (f *Filling) fillJointly(v *visit, options FillOptions) (best float64, maximised bool) {
	total := 0.0
	if options.Probabilities {
		var possible bool
		if total, possible = v.sum(); !possible {
			return total, false
		}
	}
	if !slices.ContainsFunc(v.variables, func(node int32) bool { return !options.Wanted[node] }) {
		best = v.max()
	} else if plan := v.summingPlan(options.Wanted); plan != nil {
		best = v.maxBy(plan)
	} else {
		best, maximised = v.max(), true
	}
	if best > math.Inf(-1) {
		probability := min(math.Exp(best-total), 1)
		for i, node := range v.variables {
			f.put(v.rows, node, v.states[i], probability)
			probability = 1
		}
	}
	return best, maximised
}

// summingPlan plans to sum out the unwanted variables before maximising. That ties all their neighbours
// together, so it is nil for a large group.
func (v *visit) summingPlan(wanted []bool) *factor.Plan {
	const limit = 1 << 20
	if v.summing.shape != v.shape {
		problem := v.describe(v.pass.layout, v.shape)
		for _, node := range v.variables {
			problem.Summed = append(problem.Summed, !wanted[node])
		}
		v.summing.shape, v.summing.plan = v.shape, v.spare.Exact(v.ctx, problem, limit, len(v.shape.weights))
	}
	return v.summing.plan
}

func (f *Filling) joinRows() {
	f.Joint = slices.Repeat([]float64{1}, f.Set.Rows)
	for _, column := range f.Each {
		for row, p := range column {
			if !math.IsNaN(p) {
				f.Joint[row] *= p
			}
		}
	}
	for _, row := range f.Impossible {
		f.Joint[row] = math.NaN()
	}
	f.Each = nil
}
