package infer

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/credence-bn/credence/engine/factor"
	"github.com/credence-bn/credence/engine/parallel"
)

const (
	maxTasks = 32
	// taskSize is the least work worth a task of its own, in families of groups.
	taskSize = 512
	// maxPlanBytes bounds the plans that one grouping remembers. The rest are made again in each pass.
	maxPlanBytes = 192 << 20
	// defaultParticles is the size of the sample that stands in for a group too large for exact work.
	defaultParticles = 256
	// fewDraws is the worth below which a sample is not to be trusted.
	fewDraws = 16
)

// A pass solves every group of a grouping under one set of tables.
type pass struct {
	*grouping
	layout *layout
	values *factor.Values
	// Groups above limit are sampled, and those that sample badly get larger trees, up to ceiling.
	limit, ceiling int
	// exactly, if above limit, is a size up to which groups are solved exactly all the same.
	exactly int
	// tasks is the number of parts that the work is cut into. It never depends on the number of cores.
	tasks     int
	particles int
	seed      uint64
	// keep says to remember plans from the first pass on, rather than from the second.
	keep bool
	// progress, unless nil, is told the share of the tasks done, by one of them at a time.
	progress func(share float64)
}

// A tally is what a pass found.
type tally struct {
	logLikelihood float64
	// Rows: those that were sampled, those of them whose sample was worth few draws,
	// those that are impossible, and those for which sampling found nothing possible.
	sampled, rough, impossible, unsolved []int32
	// effective is the least number of independent draws that any group's sample is worth.
	effective float64
}

// run calls solve for each group, which returns the log of the probability of the group's observed cells.
func (p *pass) run(ctx context.Context, solve func(*visit) float64) (tally, error) {
	keep := p.passes.Add(1) > 1 || p.keep
	tasks := p.cut()
	parts := make([]tally, len(tasks)-1)
	var reporting sync.Mutex
	done := 0
	err := parallel.For(ctx, len(parts), func(_, task int) error {
		v := visit{worker: workers.Get().(*worker), pass: p, ctx: ctx, task: task}
		v.solver.Particles, v.solver.Done = p.particles, ctx.Done()
		v.solver.Random.Seed(p.seed, uint64(task))
		var shelf *factor.Shelf
		if keep {
			shelf = new(factor.Shelf)
		}
		part := tally{effective: math.Inf(1)}
		for at := tasks[task]; at != tasks[task+1]; at = p.after(at) {
			if s := &p.shapes[at.shape]; s != v.shape {
				v.shape, v.variables, v.limit, v.plan = s, s.variables, p.limit, p.plan(ctx, v.worker, s, shelf)
			}
			if (at.group%64 == 63 || v.plan.Cells() > 64) && ctx.Err() != nil {
				return ctx.Err()
			}
			v.moveTo(at.group)
			part.add(&v, solve(&v))
		}
		parts[task] = part
		workers.Put(v.worker)
		if p.progress != nil {
			reporting.Lock()
			defer reporting.Unlock()
			done++
			p.progress(float64(done) / float64(len(parts)))
		}
		return ctx.Err()
	})
	total := tally{effective: math.Inf(1)}
	for _, part := range parts {
		total.logLikelihood += part.logLikelihood
		total.sampled = append(total.sampled, part.sampled...)
		total.rough = append(total.rough, part.rough...)
		total.impossible = append(total.impossible, part.impossible...)
		total.unsolved = append(total.unsolved, part.unsolved...)
		total.effective = min(total.effective, part.effective)
	}
	total.sampled, total.rough = distinct(total.sampled), distinct(total.rough)
	total.impossible, total.unsolved = distinct(total.impossible), distinct(total.unsolved)
	return total, err
}

func (t *tally) add(v *visit, logProbability float64) {
	switch {
	case math.IsNaN(logProbability):
		t.unsolved = append(t.unsolved, v.rows...)
	case math.IsInf(logProbability, -1):
		t.impossible = append(t.impossible, v.rows...)
	default:
		t.logLikelihood += v.weight * logProbability
		if v.plan.Exact() {
			return
		}
		effective := v.solver.EffectiveSize()
		if t.sampled, t.effective = append(t.sampled, v.rows...), min(t.effective, effective); effective < fewDraws {
			t.rough = append(t.rough, v.rows...)
		}
	}
}

func (p *pass) plan(ctx context.Context, w *worker, s *shape, shelf *factor.Shelf) *factor.Plan {
	if plan := s.plan.Load(); plan != nil {
		return plan
	}
	plan := p.newPlan(ctx, w, s, p.limit)
	if shelf != nil && ctx.Err() == nil && p.planBytes.Load() < maxPlanBytes {
		p.planBytes.Add(int64(plan.Bytes()))
		s.plan.Store(shelf.Keep(plan))
	}
	return plan
}

func (p *pass) newPlan(ctx context.Context, w *worker, s *shape, limit int) *factor.Plan {
	problem := w.describe(p.layout, s)
	if plan := w.planner.Exact(ctx, problem, max(limit, p.exactly), p.reuse*len(s.weights)); plan != nil {
		return plan
	}
	return w.planner.Split(problem, limit)
}

// planAll plans every shape ahead of the pass, and returns their cells, unless one cannot be solved exactly.
func (p *pass) planAll(ctx context.Context) (cells float64, exact bool) {
	w := workers.Get().(*worker)
	defer workers.Put(w)
	var shelf factor.Shelf
	for i := range p.shapes {
		s := &p.shapes[i]
		plan := w.planner.Exact(ctx, w.describe(p.layout, s), p.limit, p.reuse*len(s.weights))
		if plan == nil {
			return 0, false
		}
		s.plan.Store(shelf.Keep(plan))
		cells += float64(plan.Cells())
	}
	return cells, true
}

// A position is one group of one shape.
type position struct{ shape, group int }

func (p *pass) after(at position) position {
	if at.group+1 < len(p.shapes[at.shape].weights) {
		return position{at.shape, at.group + 1}
	}
	return position{at.shape + 1, 0}
}

// cut divides the groups into tasks with about as many families each, and returns where they begin and end.
func (p *pass) cut() []position {
	bounds, done := []position{{}}, 0
	for at := bounds[0]; at.shape < len(p.shapes); at = p.after(at) {
		if done += len(p.shapes[at.shape].families); done*p.tasks >= p.size*len(bounds) {
			bounds = append(bounds, p.after(at))
		}
	}
	return bounds
}

func distinct(rows []int32) []int32 {
	slices.Sort(rows)
	return slices.Compact(rows)
}
