package factor

import (
	"unsafe"

	"github.com/credence-bn/credence/engine/kernel"
)

// A Plan is variable elimination, compiled to products of two tables at a time. All tables lie in one working
// memory: the number 1, then a copy of each factor, then the products and the messages. Each has its variables
// in the order of their elimination, the first changing slowest.
//
// Where the cliques would be too large, a variable's clique is split into several smaller ones (Dechter and
// Rish's mini-buckets). Such a plan is not exact, and serves as the proposal of importance sampling.
type Plan struct {
	// entries has, for each cell of the factors' copies, the factor and the cell's place in its table.
	entries []pair
	runs    []run
	steps   []kernel.Step
	loops   []axis
	cliques []clique
	links   []link

	memory    int // in cells
	total     int // the place of the sum over all states
	cells     int // of the cliques
	variables int
	states    int      // of all variables together
	problem   *Problem // kept only if cliques were split
	// fallback is a second proposal, which draws parents before children. It loses little to a split when the
	// evidence is weak, however many splits there are.
	fallback *Plan
}

// A pair is two numbers in one word, so that one addition serves both.
type pair uint64

func pairOf(first, second int) pair { return pair(first) | pair(second)<<32 }
func (p pair) split() (int, int)    { return int(uint32(p)), int(p >> 32) }

// A run is a list of steps, repeated for each joint state of some loops. A large product is a run of its own.
// Small ones share a run, since they would spend more time in starting and stopping than in arithmetic.
type run struct {
	steps, loops span
	origin       kernel.Places
	width        int32
	scalar       bool
	summed       bool // even when maximising
}

// An axis is one variable of a product, with its stride in the result and in each operand.
type axis struct {
	variable, states int32
	strides          kernel.Places
}

// A clique is the last product before a variable is summed out. Its table is never stored. For each state of the
// other variables, it holds a multiple of the variable's distribution.
type clique struct {
	variable, states int32
	marginal         int32 // where the variable's states begin among those of all variables
	smallest         span  // the smallest table that has the variable
	operands, stride pair
	links            span
}

// A link is one of a clique's other variables, with its strides in the two operands.
type link struct {
	variable int32
	stride   pair
}

type span struct{ from, to int32 }

func (s span) len() int { return int(s.to - s.from) }

func within[T any](list []T, s span) []T { return list[s.from:s.to] }

// since is the span of the items that a list has gained.
func since[T any](from int, list []T) span { return span{int32(from), int32(len(list))} }

// Exact reports whether the plan gives exact answers.
func (p *Plan) Exact() bool { return p.problem == nil }

// Cells is the size of the plan's cliques.
func (p *Plan) Cells() int { return p.cells }

// States is the number of states of all its variables together.
func (p *Plan) States() int { return p.states }

// Bytes is about how much memory a copy takes.
func (p *Plan) Bytes() int {
	total := int(unsafe.Sizeof(*p)) + bytes(p.entries) + bytes(p.runs) + bytes(p.steps) + bytes(p.loops) + bytes(p.cliques) + bytes(p.links)
	if p.fallback != nil {
		total += p.fallback.Bytes()
	}
	return total
}

func bytes[T any](list []T) int { return len(list) * int(unsafe.Sizeof(list[0])) }

// A Shelf keeps plans beyond the planner's next call. It lays them end to end, so that running them in turn reads
// memory in order. The zero value is ready.
type Shelf struct {
	plans []Plan
	lists Plan
}

// Keep returns a copy of a plan.
func (s *Shelf) Keep(p *Plan) *Plan {
	kept, lists := &shelve(&s.plans, []Plan{*p})[0], &s.lists
	kept.entries, kept.runs = shelve(&lists.entries, p.entries), shelve(&lists.runs, p.runs)
	kept.steps, kept.loops = shelve(&lists.steps, p.steps), shelve(&lists.loops, p.loops)
	kept.cliques, kept.links = shelve(&lists.cliques, p.cliques), shelve(&lists.links, p.links)
	return kept
}

// shelve copies items to the end of a block, or to a new one if they do not fit.
func shelve[T any](block *[]T, items []T) []T {
	const largestBlock = 1 << 16 // bytes
	if len(*block)+len(items) > cap(*block) {
		*block = make([]T, 0, max(len(items), min(2*cap(*block), largestBlock*len(items)/bytes(items))))
	}
	*block = append(*block, items...)
	return (*block)[len(*block)-len(items):]
}

// backward yields each variable's cliques, from the roots to the leaves.
func (p *Plan) backward(yield func([]clique) bool) {
	for to := len(p.cliques); to > 0; {
		from := to - 1
		for from > 0 && p.cliques[from-1].variable == p.cliques[from].variable {
			from--
		}
		if !yield(p.cliques[from:to]) {
			return
		}
		to = from
	}
}

func (p *Plan) contraction(r *run) kernel.Contraction {
	return kernel.Contraction{Steps: within(p.steps, r.steps), Width: int(r.width), Scalar: r.scalar}
}

// repeat calls take with the origin of each repetition of a run, the first loop changing fastest.
func repeat(loops []axis, origin kernel.Places, take func(kernel.Places)) {
	if len(loops) == 0 {
		take(origin)
		return
	}
	outer := &loops[len(loops)-1]
	for range outer.states {
		repeat(loops[:len(loops)-1], origin, take)
		origin = kernel.Places{Z: origin.Z + outer.strides.Z, X: origin.X + outer.strides.X, Y: origin.Y + outer.strides.Y}
	}
}
