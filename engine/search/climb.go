package search

import (
	"context"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/parallel"
)

type moveKind int

const (
	addition moveKind = iota
	deletion
	reversal
)

// A move changes the one arc from → to.
type move struct {
	kind     moveKind
	from, to int
	gain     float64
}

func (m move) applied(graph dag.Graph) dag.Graph {
	graph = slices.Clone(graph)
	if m.kind == addition {
		graph[m.to] = with(graph[m.to], m.from)
	} else {
		graph[m.to] = without(graph[m.to], m.from)
	}
	if m.kind == reversal {
		graph[m.from] = with(graph[m.from], m.to)
	}
	return graph
}

const mostLeaders = 8

// A climber holds a graph and the gain of every change to one arc.
type climber struct {
	*Problem
	all    []int
	graph  dag.Graph
	scores []float64
	// gains[v][u] is the change in v's score if u joins or leaves its parents. leaders[v] lists the few u that
	// gain most, in order, which spares nearly every step a look at the rest.
	gains   [][]float64
	leaders [][]int
	// ancestors[v] is a bitset.
	ancestors [][]uint64
}

func (p *Problem) newClimber() *climber {
	n := p.Counts.Len()
	return &climber{Problem: p, all: p.everyone(), graph: make(dag.Graph, n), scores: make([]float64, n),
		gains: make([][]float64, n), leaders: make([][]int, n), ancestors: make([][]uint64, n)}
}

// moveTo rescores the families in which a graph differs from the climber's. It fails only if cancelled.
func (c *climber) moveTo(ctx context.Context, graph dag.Graph) error {
	changed := slices.DeleteFunc(slices.Clone(c.all), func(v int) bool { return c.gains[v] != nil && slices.Equal(graph[v], c.graph[v]) })
	c.graph = graph
	c.traceAncestors(changed)
	return parallel.For(ctx, len(changed), func(_, i int) error {
		c.rescore(changed[i])
		return nil
	})
}

// traceAncestors updates the ancestors of the variables whose parents have changed, and of their descendants.
func (c *climber) traceAncestors(changed []int) {
	stale := make([]bool, len(c.graph))
	for _, v := range changed {
		stale[v] = true
	}
	order, _ := c.graph.Order()
	for _, v := range order {
		if stale[v] = stale[v] || slices.ContainsFunc(c.graph[v], func(p int) bool { return stale[p] }); !stale[v] {
			continue
		}
		ancestors := kernel.Resized(c.ancestors[v], parallel.Chunks(len(c.graph), 64))
		clear(ancestors)
		for _, p := range c.graph[v] {
			ancestors[p/64] |= 1 << (p % 64)
			for w, word := range c.ancestors[p] {
				ancestors[w] |= word
			}
		}
		c.ancestors[v] = ancestors
	}
}

func (c *climber) rescore(v int) {
	parents, gains := c.graph[v], make([]float64, len(c.all))
	c.scores[v] = c.Family(v, parents)
	c.extend(gains, v, parents, c.scores[v], c.all)
	for _, p := range parents {
		if !c.Rules.Requires(p, v) {
			gains[p] = c.Family(v, without(parents, p))
		}
	}
	for u := range gains {
		gains[u] -= c.scores[v]
	}
	c.gains[v], c.leaders[v] = gains, greatest(gains, mostLeaders, math.Inf(-1))
}

func (c *climber) total() float64 { return kernel.Sum(c.scores) }

func (c *climber) isAncestor(u, of int) bool { return c.ancestors[of][u/64]>>(u%64)&1 == 1 }

// best finds the move that gains most, if more than floor, among those that keep the graph acyclic and
// are not barred.
func (c *climber) best(floor float64, barred func(move) bool) (move, bool) {
	best := move{gain: floor}
	offer := func(m move) {
		if m.gain > best.gain && (barred == nil || !barred(m)) {
			best = m
		}
	}
	offerParents := func(v int, candidates []int) {
		for _, u := range candidates {
			switch gain := c.gains[v][u]; {
			case gain <= best.gain:
			case c.graph.HasArc(u, v):
				offer(move{deletion, u, v, gain})
			case !c.isAncestor(v, u):
				offer(move{addition, u, v, gain})
			}
		}
	}
	for v, leaders := range c.leaders {
		if len(leaders) == 0 || c.gains[v][leaders[0]] <= best.gain {
			continue
		}
		if offerParents(v, leaders); len(leaders) == mostLeaders && c.gains[v][leaders[mostLeaders-1]] > best.gain {
			offerParents(v, c.all)
		}
	}
	for v, parents := range c.graph {
		for _, u := range parents {
			gain := c.gains[v][u] + c.gains[u][v]
			if gain > best.gain && !slices.ContainsFunc(parents, func(other int) bool { return c.isAncestor(u, other) }) {
				offer(move{reversal, u, v, gain})
			}
		}
	}
	return best, best.gain > floor
}

// climb takes the best move from start until none gains.
func (c *climber) climb(ctx context.Context, start dag.Graph) {
	for graph := start; c.moveTo(ctx, graph) == nil; {
		c.observe(graph, c.total())
		m, found := c.best(c.minGain(), nil)
		if !found {
			return
		}
		graph = m.applied(graph)
	}
}

// HillClimb adds, deletes or reverses the arc that gains most, until none gains. Like every start in this
// package, start obeys the rules and has its parents in ascending order, as Rules.Admit leaves it.
func (p *Problem) HillClimb(ctx context.Context, start dag.Graph) dag.Graph {
	c := p.newClimber()
	c.climb(ctx, start)
	return c.graph
}

// Step returns the best of the graphs one arc away, even if it is worse, or start if there is none.
func (p *Problem) Step(ctx context.Context, start dag.Graph) dag.Graph {
	if c := p.newClimber(); c.moveTo(ctx, start) == nil {
		if m, found := c.best(math.Inf(-1), nil); found {
			return m.applied(start)
		}
	}
	return start
}

// Tabu climbs, and then keeps taking the best move, even downhill, that does not touch a pair of nodes
// changed lately, unless that gives a new best graph.
func (p *Problem) Tabu(ctx context.Context, start dag.Graph) dag.Graph {
	c := p.newClimber()
	c.climb(ctx, start)
	tenure, patience := min(len(start), 30), 100+2*len(start)
	best, bestScore := c.graph, c.total()
	freeAt := map[[2]int]int{}
	pair := func(m move) [2]int { return [2]int{min(m.from, m.to), max(m.from, m.to)} }
	for step, lastGain := 0, 0; ctx.Err() == nil && step-lastGain < patience; step++ {
		behind := bestScore - c.total()
		m, found := c.best(math.Inf(-1), func(m move) bool { return step < freeAt[pair(m)] && m.gain <= behind+c.minGain() })
		if !found || c.moveTo(ctx, m.applied(c.graph)) != nil {
			break
		}
		freeAt[pair(m)] = step + 1 + tenure
		if c.total() > bestScore+c.minGain() {
			best, bestScore, lastGain = c.graph, c.total(), step
			p.observe(best, bestScore)
		}
	}
	return best
}
