package factor

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/kernel"
)

// maxStored bounds the products and messages of an exact plan, in cells. With their slopes they take 1 GB.
const maxStored = 1 << 26

// A Planner makes plans, and reuses its memory from one to the next. The zero value is ready.
type Planner struct {
	triangulator triangulator
	plan         Plan
	problem      *Problem
	order        []int32
	rank         []int32 // each variable's place in the order
	marginals    []int32
	scopes       []int32 // the variables of all tables, each table's fastest first
	waiting      []waiting
	buckets      []int32 // for each variable, the first of the list that waits for it, or -1
	inputs       []table
	terms        []Term
	axes         []axis
	summed       bool // whether the variable in hand is summed even when maximising
}

// A table is a factor's copy, a product or a message.
type table struct{ cells, scope span }

// unit is the table that holds only the number 1.
var unit = table{cells: span{0, 1}}

// A waiting table belongs to the bucket of the first of its variables to be eliminated.
type waiting struct {
	table
	next int32
}

// Exact makes an exact plan, or returns nil if its cliques would have over limit cells in all. The more uses
// the plan will have, the longer it searches for small ones. The plan is valid until the next call.
func (b *Planner) Exact(ctx context.Context, p *Problem, limit, uses int) *Plan {
	if len(p.Sizes) == 1 {
		b.order = append(b.order[:0], 0)
	} else {
		order, cells := b.triangulator.order(ctx, p, limit, uses)
		if b.order = append(b.order[:0], order...); cells > float64(limit) {
			return nil
		}
	}
	if plan := b.build(p, math.MaxInt, math.MaxInt); plan.memory-len(plan.entries) <= maxStored {
		return plan
	}
	return nil
}

// Split plans the problem that Exact has just refused, with cliques split until they have about limit cells in all.
func (b *Planner) Split(p *Problem, limit int) *Plan {
	var shelf Shelf
	plan := shelf.Keep(b.split(p, limit))
	if !plan.Exact() {
		slices.SortFunc(b.order, func(u, v int32) int { return cmp.Compare(p.Depths[v], p.Depths[u]) })
		plan.fallback = shelf.Keep(b.split(p, limit))
	}
	return plan
}

// split plans in the current order, with cliques about as large as the limit on their total allows.
func (b *Planner) split(p *Problem, limit int) *Plan {
	const smallest = 4
	for largest := limit / 8; largest > smallest; largest /= 4 {
		if plan := b.build(p, largest, limit); plan != nil {
			return plan
		}
	}
	return b.build(p, smallest, math.MaxInt)
}

// build plans in the current order, with no clique above the largest size unless one factor is. It returns
// nil as soon as the plan passes the limit.
func (b *Planner) build(p *Problem, largest, limit int) *Plan {
	b.start(p)
	total := unit
	for _, v := range b.order {
		b.summed = len(p.Summed) > 0 && p.Summed[v]
		for b.buckets[v] >= 0 {
			b.takeInputs(v, largest)
			switch message := b.eliminate(v); {
			case b.plan.cells > limit:
				return nil
			case message.scope.len() > 0:
				b.enqueue(message)
			case total == unit:
				total = message
			default:
				total = b.multiply(total, message)
			}
		}
	}
	b.plan.total = int(total.cells.from)
	if len(b.plan.cliques) > len(p.Sizes) {
		b.plan.problem = &Problem{Sizes: slices.Clone(p.Sizes), terms: slices.Clone(p.terms), ends: slices.Clone(p.ends)}
	}
	return &b.plan
}

func (b *Planner) start(p *Problem) {
	n, old := len(p.Sizes), &b.plan
	b.plan = Plan{entries: old.entries[:0], runs: old.runs[:0], steps: old.steps[:0], loops: old.loops[:0],
		cliques: old.cliques[:0], links: old.links[:0], memory: unit.cells.len(), variables: n}
	b.problem, b.waiting, b.scopes = p, b.waiting[:0], b.scopes[:0]
	b.rank, b.marginals, b.buckets = kernel.Resized(b.rank, n), kernel.Resized(b.marginals, n), kernel.Resized(b.buckets, n)
	for v, size := range p.Sizes {
		b.rank[b.order[v]], b.buckets[v], b.marginals[v] = int32(v), -1, int32(b.plan.states)
		b.plan.states += int(size)
	}
	for f := range p.ends {
		b.enqueue(b.copyFactor(f))
	}
}

func (b *Planner) copyFactor(f int) table {
	terms := b.terms[:0]
	for i, term := range b.problem.factor(f) {
		for terms = append(terms, term); i > 0 && b.rank[terms[i-1].Variable] < b.rank[term.Variable]; i-- {
			terms[i], terms[i-1] = terms[i-1], term
		}
	}
	scope, first := len(b.scopes), len(b.plan.entries)
	b.plan.entries = append(b.plan.entries, pairOf(0, f))
	for _, term := range terms {
		b.scopes = append(b.scopes, term.Variable)
		b.plan.entries = expand(b.plan.entries, first, b.problem.Sizes[term.Variable], pair(term.Stride))
	}
	b.terms = terms
	return b.allocate(len(b.plan.entries)-first, since(scope, b.scopes))
}

func (b *Planner) allocate(cells int, scope span) table {
	b.plan.memory += cells
	return table{span{int32(b.plan.memory - cells), int32(b.plan.memory)}, scope}
}

func (b *Planner) enqueue(t table) {
	first := b.scopes[t.scope.to-1]
	b.waiting = append(b.waiting, waiting{t, b.buckets[first]})
	b.buckets[first] = int32(len(b.waiting) - 1)
}

// takeInputs moves as many tables from v's bucket as fit in a clique of the largest size, and lists them from
// large to small.
func (b *Planner) takeInputs(v int32, largest int) {
	b.inputs = b.inputs[:0]
	joint, cells := unit, 1
	for link := &b.buckets[v]; *link >= 0; {
		next := &b.waiting[*link]
		if largest < math.MaxInt {
			grown := b.align(joint, next.table)
			if len(b.inputs) > 0 && grown > max(largest, cells) {
				link = &next.next
				continue
			}
			joint.scope, cells = b.scopeOf(b.axes), grown
		}
		b.addInput(next.table)
		*link = next.next
	}
}

func (b *Planner) addInput(t table) {
	b.inputs = append(b.inputs, t)
	for i := len(b.inputs) - 1; i > 0 && b.inputs[i-1].cells.len() < t.cells.len(); i-- {
		b.inputs[i], b.inputs[i-1] = b.inputs[i-1], t
	}
}

// eliminate multiplies the inputs, sums v out of them, and returns the message.
func (b *Planner) eliminate(v int32) table {
	plan := &b.plan
	c := clique{variable: v, states: b.problem.Sizes[v], marginal: b.marginals[v], smallest: b.inputs[len(b.inputs)-1].cells}
	for len(b.inputs) > 2 {
		b.addInput(b.multiply(b.takePair()))
	}
	x, y := b.inputs[0], unit
	if len(b.inputs) > 1 {
		y = b.inputs[1]
	}
	cells, links := b.align(x, y), len(plan.links)
	others, own := b.axes[:len(b.axes)-1], &b.axes[len(b.axes)-1]
	for i := range others {
		plan.links = append(plan.links, link{others[i].variable, pairOf(others[i].strides.X, others[i].strides.Y)})
	}
	c.operands, c.stride = pairOf(int(x.cells.from), int(y.cells.from)), pairOf(own.strides.X, own.strides.Y)
	c.links = since(links, plan.links)
	plan.cliques, plan.cells = append(plan.cliques, c), plan.cells+cells
	message := b.allocate(own.strides.Z, b.scopeOf(others))
	own.strides.Z = 0
	b.emit(message, x, y, cells)
	return message
}

// takePair removes the smallest input, and the one with which it makes the smallest product.
func (b *Planner) takePair() (x, y table) {
	last := len(b.inputs) - 1
	x, b.inputs = b.inputs[last], b.inputs[:last]
	best, least := last-1, 0
	if x.scope.len() > 1 { // or else it adds no variable to any of them
		least = b.align(x, b.inputs[best])
	}
	for i := best - 1; i >= 0 && b.inputs[i].cells.len() < least; i-- {
		if cells := b.align(x, b.inputs[i]); cells < least {
			best, least = i, cells
		}
	}
	y = b.inputs[best]
	b.inputs = slices.Delete(b.inputs, best, best+1)
	return x, y
}
