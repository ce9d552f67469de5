package infer

import (
	"context"
	"math"
	"sync"

	"github.com/credence-bn/credence/engine/factor"
	"github.com/credence-bn/credence/engine/kernel"
)

// A visit is one group, planned and waiting to be solved.
type visit struct {
	*worker
	pass      *pass
	ctx       context.Context
	task      int
	shape     *shape
	plan      *factor.Plan
	limit     int // under which the plan was made
	variables []int32
	bases     []int32
	rows      []int32
	weight    float64
	// summing is the last summingPlan.
	summing struct {
		shape *shape
		plan  *factor.Plan
	}
}

func (v *visit) moveTo(group int) {
	s := v.shape
	v.bases, v.weight = s.bases[group*len(s.families):][:len(s.families)], s.weights[group]
	v.rows = s.rows[s.firstRow[group]:s.firstRow[group+1]]
}

// sum solves the group, and reports whether its observed cells are possible. A sample with uneven weights, as
// tables full of zeros give, is not accepted while a larger tree is allowed.
func (v *visit) sum() (logProbability float64, possible bool) {
	for {
		logProbability = v.solver.Sum(v.plan, v.pass.values, v.bases)
		if v.plan.Exact() || math.IsInf(logProbability, -1) || v.solver.EffectiveSize() >= float64(v.pass.particles)/4 ||
			v.limit >= v.pass.ceiling || v.ctx.Err() != nil {
			return logProbability, logProbability > math.Inf(-1)
		}
		v.limit = min(32*v.limit, v.pass.ceiling)
		v.plan = v.pass.newPlan(v.ctx, v.worker, v.shape, v.limit)
	}
}

// max leaves the group's most probable states in v.states.
func (v *visit) max() (logProbability float64) {
	if !v.plan.Exact() {
		v.sum() // to move to a larger tree if this one is a poor guide
	}
	return v.maxBy(v.plan)
}

func (v *visit) maxBy(plan *factor.Plan) (logProbability float64) {
	v.states = kernel.Resized(v.states, len(v.variables))
	return v.solver.Max(plan, v.pass.values, v.bases, v.states)
}

// posteriors solves the group and, if it is possible, yields each variable's posterior in a reused slice.
func (v *visit) posteriors(yield func(node int32, posterior []float64)) float64 {
	logProbability, possible := v.sum()
	if !possible {
		return logProbability
	}
	v.marginals = kernel.Resized(v.marginals, v.plan.States())
	v.solver.Distribute(1, nil, v.marginals)
	rest := v.marginals
	for _, node := range v.variables {
		yield(node, rest[:v.pass.layout.sizes[node]])
		rest = rest[v.pass.layout.sizes[node]:]
	}
	return logProbability
}

// A worker is one core's scratch memory.
type worker struct {
	planner   factor.Planner
	spare     factor.Planner // for a second plan while the first is in use
	solver    factor.Solver
	problem   factor.Problem
	local     []int32 // each node's number in the problem, plus one; all zero between uses
	states    []uint16
	cells     []int32
	marginals []float64
}

var workers = sync.Pool{New: func() any { return new(worker) }}

// describe states a shape as a problem.
func (w *worker) describe(l *layout, s *shape) *factor.Problem {
	w.problem.Reset()
	w.local = kernel.Resized(w.local, len(l.sizes))
	for i, v := range s.variables {
		w.local[v] = int32(i + 1)
		w.problem.Sizes, w.problem.Depths = append(w.problem.Sizes, l.sizes[v]), append(w.problem.Depths, l.depths[v])
	}
	for _, family := range s.families {
		for _, member := range l.families[family] {
			if local := w.local[member.Variable]; local > 0 {
				w.problem.AddTerm(local-1, member.Stride)
			}
		}
		w.problem.EndFactor()
	}
	for _, v := range s.variables {
		w.local[v] = 0
	}
	return &w.problem
}
