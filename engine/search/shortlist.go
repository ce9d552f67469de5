package search

import (
	"context"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/dag"
)

const (
	// wideVariables is the fewest variables for which a shortlist saves much more than it costs.
	wideVariables = 300
	// likelyParents is how many parents each screening lists for a variable.
	likelyParents = 16
)

// A Shortlist holds the pairs of variables that are likely to be joined, so that a series of searches of wide data
// need not score all the others: the sparse candidate method (Friedman, Nachman and Pe'er, 1999). The zero value is
// ready for round 0.
type Shortlist struct{ listed [][]bool }

// Rules returns those for one round, which starts from a graph: the problem's, narrowed to the list if the data is
// wide. Rounds 0, 1, 3, 7 and so on first add to the list.
func (s *Shortlist) Rules(ctx context.Context, p *Problem, graph dag.Graph, round int) Rules {
	if len(graph) < wideVariables {
		return p.Rules
	}
	for len(s.listed) < len(graph) {
		s.listed = append(s.listed, make([]bool, len(graph)))
	}
	if round&(round+1) == 0 {
		s.screen(ctx, *p, graph)
	}
	wide, narrow := p.Rules, p.Rules
	narrow.Forbids = func(from, to int) bool { return !s.listed[to][from] || !wide.Allows(from, to) }
	return narrow
}

// screen lists each variable with its Markov blanket, and with those that gain most beside its parents. One copy
// of each case is enough for that, and a light penalty keeps variables of many states in the running.
func (s *Shortlist) screen(ctx context.Context, p Problem, graph dag.Graph) {
	var err error
	p.Counts, err = p.Counts.Once(ctx)
	p.Score.Leniency, p.Score.Shown = 0.7, nil
	c := p.newClimber()
	if err != nil || c.moveTo(ctx, graph) != nil {
		return
	}
	for v, parents := range graph {
		s.join(v, slices.Concat(parents, greatest(c.gains[v], likelyParents, math.Inf(-1))))
		for _, u := range parents {
			s.join(u, parents)
		}
	}
}

func (s *Shortlist) join(v int, others []int) {
	for _, u := range others {
		s.listed[v][u], s.listed[u][v] = true, true
	}
}
