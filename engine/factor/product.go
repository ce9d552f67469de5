package factor

import (
	"slices"

	"github.com/credence-bn/credence/engine/kernel"
)

const (
	// A product of up to smallCells is listed cell by cell, in a run that it shares.
	smallCells = 32
	// One repetition of a run has at least leastCells, to be worth its call. It grows to mostSteps and mostCells,
	// which stay in the cache.
	leastCells, mostSteps, mostCells = 32, 32, 2048
	// One step grows to wideEnough cells.
	wideEnough = 128
)

// align lists the axes of the product of two tables, the fastest first, and returns its size.
func (b *Planner) align(x, y table) (cells int) {
	xs, ys, axes := within(b.scopes, x.scope), within(b.scopes, y.scope), b.axes[:0]
	cells, xCells, yCells := 1, 1, 1
	for len(xs)+len(ys) > 0 {
		xRank, yRank := b.firstRank(xs), b.firstRank(ys)
		v := b.order[max(xRank, yRank)]
		states, strides := int(b.problem.Sizes[v]), kernel.Places{Z: cells}
		if xRank >= yRank {
			strides.X, xCells, xs = xCells, xCells*states, xs[1:]
		}
		if yRank >= xRank {
			strides.Y, yCells, ys = yCells, yCells*states, ys[1:]
		}
		axes, cells = append(axes, axis{v, int32(states), strides}), cells*states
	}
	b.axes = axes
	return cells
}

func (b *Planner) firstRank(scope []int32) int32 {
	if len(scope) == 0 {
		return -1
	}
	return b.rank[scope[0]]
}

func (b *Planner) scopeOf(axes []axis) span {
	from := len(b.scopes)
	for i := range axes {
		b.scopes = append(b.scopes, axes[i].variable)
	}
	return since(from, b.scopes)
}

func (b *Planner) multiply(x, y table) table {
	cells := b.align(x, y)
	product := b.allocate(cells, b.scopeOf(b.axes))
	b.emit(product, x, y, cells)
	return product
}

// emit adds the steps of z += x × y over the current axes, which have so many cells.
func (b *Planner) emit(z, x, y table, cells int) {
	plan, origin := &b.plan, kernel.Places{Z: int(z.cells.from), X: int(x.cells.from), Y: int(y.cells.from)}
	first := len(plan.steps)
	if cells > smallCells || z.cells.to > kernel.StepReach {
		b.emitLarge(origin)
		return
	}
	b.addSteps(origin.Step(), b.axes)
	if n := len(plan.runs); n > 0 && plan.runs[n-1].origin.Z == 0 && plan.runs[n-1].summed == b.summed {
		plan.runs[n-1].steps.to = int32(len(plan.steps))
	} else {
		plan.runs = append(plan.runs, run{steps: since(first, plan.steps), width: 1, summed: b.summed})
	}
}

// emitLarge deals the axes out, from the fastest: to the width of a step, to the list of steps, and to the loops.
func (b *Planner) emitLarge(origin kernel.Places) {
	plan, axes := &b.plan, b.axes
	if len(axes) > 0 && axes[0].strides.X == 0 { // a kernel's scalar is always y
		origin.X, origin.Y = origin.Y, origin.X
		for i := range axes {
			axes[i].strides.X, axes[i].strides.Y = axes[i].strides.Y, axes[i].strides.X
		}
	}
	r := run{origin: origin, width: 1, scalar: len(axes) > 0 && axes[0].strides.Y == 0, summed: b.summed}
	for ; len(axes) > 0 && r.width < wideEnough; axes = axes[1:] {
		if next := axes[0].strides; next.Z == 0 || next.X == 0 || (next.Y == 0) != r.scalar {
			break
		}
		r.width *= axes[0].states
	}
	listed, steps := 0, 1
	for ; listed < len(axes); listed++ {
		more := steps * int(axes[listed].states)
		if steps*int(r.width) >= leastCells && (more > mostSteps || more*int(r.width) > mostCells) {
			break
		}
		steps = more
	}
	firstStep, firstLoop := len(plan.steps), len(plan.loops)
	b.addSteps(0, axes[:listed])
	if loops := axes[listed:]; len(loops) > 0 { // a summed variable goes first, while its results are in the cache
		plan.loops = append(append(plan.loops, loops[len(loops)-1]), loops[:len(loops)-1]...)
	}
	r.steps, r.loops = since(firstStep, plan.steps), since(firstLoop, plan.loops)
	plan.runs = append(plan.runs, r)
}

func (b *Planner) addSteps(start kernel.Step, axes []axis) {
	first := len(b.plan.steps)
	b.plan.steps = append(b.plan.steps, start)
	for i := range axes {
		b.plan.steps = expand(b.plan.steps, first, axes[i].states, axes[i].strides.Step())
	}
}

// expand gives a list of places one more variable, which changes slowest. The list begins at first.
func expand[T ~uint64](list []T, first int, states int32, stride T) []T {
	had := len(list) - first
	list = slices.Grow(list, had*int(states-1))[:first+had*int(states)]
	added := list[first+had:]
	from := list[first:][:len(added)]
	for i := range added {
		added[i] = from[i] + stride
	}
	return list
}
