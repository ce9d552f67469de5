package search

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/parallel"
)

// Effort says how hard the search over orders tries. In one generation it shakes the order round every
// variable.
type Effort struct {
	// Generations is the most to run, and Patience the number in a row that may bring nothing.
	Generations, Patience int
	// Breadth is how many of the variables most strongly related to each one are tried as its parents.
	Breadth int
	// Shake is the most arcs that one trial reverses.
	Shake int
	// Valley is the loss of score past which a variable is moved no further in search of a better place.
	Valley float64
}

// trifle is a gain for each variable that does not renew patience. Among many variables, some trial always gains a little.
const trifle = 0.003

// Thorough is the effort for a search that is made once.
var Thorough = Effort{Generations: 100, Patience: 10, Breadth: 24, Shake: 6, Valley: 1000}

// Orders searches over orders of the variables, each taking the best parents that it finds among those
// before it. It moves one variable at a time to its best place, as in BOSS (Andrews and others, 2023), and
// escapes local optima by shaking the order near one variable and descending again. Hill climbing comes
// before, to find each variable's likely parents, and after, to try all the others. With weighted rows, only
// the last climb counts exactly.
func (p *Problem) Orders(ctx context.Context, start dag.Graph, effort Effort, seed uint64) dag.Graph {
	if even, err := p.Counts.Evened(ctx); err == nil && even != p.Counts {
		rough := *p
		rough.Counts = even
		return p.HillClimb(ctx, rough.Orders(ctx, start, effort, seed))
	}
	s := &space{choosers: make([]*chooser, len(start)), effort: effort, minGain: p.minGain()}
	c := p.newClimber()
	if c.moveTo(ctx, make(dag.Graph, len(start))) != nil {
		return start
	}
	alone := slices.Clone(c.gains)
	for v := range s.choosers {
		s.choosers[v] = newChooser(p, v)
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	c.climb(ctx, start)
	for ; s.effort.Generations > 0 && ctx.Err() == nil; s.effort.Patience = (s.effort.Patience + 1) / 2 {
		families, ok := s.enlist(c, alone)
		if !ok {
			break
		}
		before := c.total()
		found := s.evolve(ctx, p, families, rng)
		c.climb(ctx, s.graph(found.families))
		if found.total < before+max(s.minGain, trifle*float64(len(start))) {
			break
		}
	}
	return c.graph
}

// enlist adds to each variable's candidates: its Markov blanket in the climber's graph, those that gain
// most as its only parent, and those that gain most beside its present parents. It returns the graph's
// families, or false if they do not fit among the candidates.
func (s *space) enlist(c *climber, alone [][]float64) ([]*family, bool) {
	families, children := make([]*family, len(c.graph)), c.graph.Children()
	for v, chooser := range s.choosers {
		var parents set
		for _, u := range c.graph[v] {
			bit := chooser.enlist(u)
			if bit == 0 {
				return nil, false
			}
			parents |= bit
			if c.Rules.Requires(u, v) {
				chooser.required |= bit
			}
		}
		families[v] = chooser.family(parents)
		likely := slices.Concat(children[v], greatest(alone[v], s.effort.Breadth, 0), greatest(c.gains[v], s.effort.Breadth/3, math.Inf(-1)))
		for _, child := range children[v] {
			likely = append(likely, c.graph[child]...)
		}
		for _, u := range likely {
			// Some places stay free for the parents that later climbs find.
			if len(chooser.candidates) < maxCandidates*3/4 && c.Rules.Allows(u, v) {
				chooser.enlist(u)
			}
		}
	}
	s.links = make([][]link, len(s.choosers))
	for v, chooser := range s.choosers {
		for i, u := range chooser.candidates {
			l := link{other: u, asParent: 1 << i}
			if back := slices.Index(s.choosers[u].candidates, v); back >= 0 {
				l.asChild = 1 << back
			} else {
				s.links[u] = append(s.links[u], link{other: v, asChild: 1 << i})
			}
			s.links[v] = append(s.links[v], l)
		}
	}
	return families, true
}

// greatest lists the places of the n greatest values that are above floor.
func greatest(values []float64, n int, floor float64) []int {
	var places []int
	for i, value := range values {
		if value <= floor {
			continue
		}
		at := sort.Search(len(places), func(j int) bool { return values[places[j]] < value })
		if places = slices.Insert(places, at, i); len(places) > n {
			places, floor = places[:n], values[places[n]]
		}
	}
	return places
}

// arrange returns a random ordering in which the given families fit, each then improved.
func (s *space) arrange(ctx context.Context, families []*family, rng *rand.Rand) *ordering {
	o := s.newOrdering()
	o.order = s.graph(families).RandomOrder(rng)
	copy(o.families, families)
	for place, v := range o.order {
		o.place[v] = place
	}
	_ = parallel.For(ctx, len(families), func(_, v int) error {
		o.before[v] = o.preceding(v)
		o.families[v] = s.choosers[v].improve(families[v], o.before[v])
		return nil
	})
	for _, f := range o.families {
		o.total += f.score
	}
	return o
}

// A trial is the outcome of one shake: the families that changed, and what that gained.
type trial struct {
	changed  []int
	families []*family
	gain     float64
}

// evolve spends generations of trials. A generation's trials are independent, so they run in parallel, and
// all that did no harm are kept as far as they fit together. Keeping ties walks the equivalence class.
func (s *space) evolve(ctx context.Context, p *Problem, families []*family, rng *rand.Rand) *ordering {
	const leastTrials = 16
	stopped := func() bool { return ctx.Err() != nil }
	o := s.arrange(ctx, families, rng)
	best, spare := o.total, make([]*ordering, parallel.Workers())
	for worker := range spare {
		spare[worker] = s.newOrdering()
	}
	for idle := 0; idle < s.effort.Patience && s.effort.Generations > 0 && !stopped(); idle++ {
		s.effort.Generations--
		trials, seed := make([]trial, max(len(families), leastTrials)), rng.Uint64()
		_ = parallel.For(ctx, len(trials), func(worker, i int) error {
			trials[i] = o.try(spare[worker], i%len(families), rand.New(rand.NewPCG(seed, uint64(i))), stopped)
			return nil
		})
		if o = s.arrange(ctx, s.merge(o.families, trials), rng); o.total > best+s.minGain {
			if o.total > best+trifle*float64(len(families)) {
				idle = -1
			}
			best = o.total
			p.observe(s.graph(o.families), best)
		}
	}
	return o
}

// try moves v to a better place if it has one, and else shakes the order near it. It works in shaken.
func (o *ordering) try(shaken *ordering, v int, rng *rand.Rand, stopped func() bool) trial {
	shaken.become(o)
	shaken.enqueue(v)
	shaken.descend(stopped)
	if shaken.total < o.total+o.minGain {
		shaken.shake(v, 1+rng.IntN(o.effort.Shake), rng)
		rng.Shuffle(len(shaken.queue), func(a, b int) { shaken.queue[a], shaken.queue[b] = shaken.queue[b], shaken.queue[a] })
		shaken.descend(stopped)
	}
	return o.difference(shaken)
}

func (o *ordering) difference(other *ordering) trial {
	t := trial{gain: other.total - o.total}
	for v, f := range other.families {
		if f != o.families[v] {
			t.changed, t.families = append(t.changed, v), append(t.families, f)
		}
	}
	return t
}

// merge applies trials, the best first, skipping any that loses, overlaps an earlier one or makes a cycle.
func (s *space) merge(families []*family, trials []trial) []*family {
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(b.gain, a.gain) })
	families = slices.Clone(families)
	graph, taken := s.graph(families), make([]bool, len(families))
	for _, t := range trials {
		if t.gain < 0 || len(t.changed) == 0 || slices.ContainsFunc(t.changed, func(v int) bool { return taken[v] }) {
			continue
		}
		next := slices.Clone(graph)
		for i, v := range t.changed {
			next[v] = s.choosers[v].members(t.families[i].parents)
		}
		if _, cycle := next.Order(); cycle == nil {
			graph = next
			for i, v := range t.changed {
				families[v], taken[v] = t.families[i], true
			}
		}
	}
	return families
}
