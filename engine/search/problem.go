// Package search finds network structures. It sees only counts, whether of complete rows or of
// completions. Ties go to the lowest-numbered variable, so callers number variables by name.
package search

import (
	"context"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/count"
	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/parallel"
)

// A Problem is what every search is given. A cancelled search returns the best graph that it has.
type Problem struct {
	Counts *count.Counter
	Score  Score
	Rules  Rules
	// Observe, unless it is nil, is told of each better graph. It must copy what it keeps.
	Observe func(graph dag.Graph, score float64)
}

func (p *Problem) observe(graph dag.Graph, score float64) {
	if p.Observe != nil {
		p.Observe(graph, score)
	}
}

// prices returns what a family pays for its parameters with one more parent, or with none if that is -1.
//
// A family's (r−1)·Π r_p parameters are its interactions with each subset of its parents. One shows as the product of
// its variables' shares s, so those shown add up to s(r−1)·Π (1 + s_p(r_p−1)), and equivalent graphs still tie.
func (p *Problem) prices(child int, parents []int) func(added int) float64 {
	penalty, parameters := quantised(p.Score.Penalty(p.Counts.Cases())), float64(p.Counts.States(child)-1)
	for _, u := range parents {
		parameters *= float64(p.Counts.States(u))
	}
	return func(added int) float64 {
		var room [16]int
		parameters, members, shown := parameters, append(room[:0], parents...), 0.0
		if added >= 0 {
			parameters, members = parameters*float64(p.Counts.States(added)), append(members, added)
		}
		if p.Score.Leniency == 0 {
			return penalty * parameters
		}
		if share := p.Score.Shown; share != nil {
			slices.Sort(members) // so that rounding is the same, whichever parent came last
			shown = share[child] * float64(p.Counts.States(child)-1)
			for _, u := range members {
				shown *= 1 + share[u]*float64(p.Counts.States(u)-1)
			}
		}
		return quantised(penalty*(parameters-p.Score.Leniency*(parameters-shown))) + quantised(p.Score.Toll)*float64(max(0, len(members)-2))
	}
}

// fit is a family's score before it pays for its parameters.
func (p *Problem) fit(t count.Table) float64 {
	switch p.Score.Criterion {
	case BDeu:
		return marginalLikelihood(t, p.Counts.Unit(), p.Score.SampleSize/float64(t.Configurations*t.Extra*t.States))
	case K2:
		return marginalLikelihood(t, p.Counts.Unit(), 1)
	}
	return logLikelihood(t) * p.Counts.Unit()
}

// Family scores a child with its parents.
func (p *Problem) Family(child int, parents []int) (score float64) {
	p.Counts.Family(child, parents, func(t count.Table) { score = p.fit(t) })
	return score - p.prices(child, parents)(-1)
}

// Total scores a graph.
func (p *Problem) Total(graph dag.Graph) float64 {
	total := 0.0
	for v, parents := range graph {
		total += p.Family(v, parents)
	}
	return total
}

// Complexity is what the score takes off a graph's maximum log-likelihood.
func (p *Problem) Complexity(graph dag.Graph) float64 {
	total := 0.0
	for v, parents := range graph {
		p.Counts.Family(v, parents, func(t count.Table) { total += logLikelihood(t)*p.Counts.Unit() - p.fit(t) })
		total += p.prices(v, parents)(-1)
	}
	return total
}

// admits reports whether a family may take one more parent, and could gain by it.
func (p *Problem) admits(child int, parents []int, added int) bool {
	return p.Rules.Allows(added, child) && p.Rules.hasRoom(child, parents, added) && !slices.Contains(parents, added) &&
		p.Counts.States(added) > 1 && p.Counts.States(child) > 1
}

// extend sets scores[i] to the score of a family, which itself scores base, with candidates[i] added. It
// is −∞ for a candidate that is ruled out, or whose penalty alone is worse than base.
func (p *Problem) extend(scores []float64, child int, parents []int, base float64, candidates []int) {
	price := p.prices(child, parents)
	places, worthwhile := make([]int, 0, min(len(candidates), 128)), make([]int, 0, min(len(candidates), 128))
	for i, x := range candidates {
		if scores[i] = math.Inf(-1); p.admits(child, parents, x) {
			if most := -price(x); most >= base {
				scores[i], places, worthwhile = most, append(places, i), append(worthwhile, x)
			}
		}
	}
	// Scores do not depend on how the candidates are shared out.
	const cellsPerWorker = 1 << 20
	workers := max(1, min(parallel.Workers(), len(worthwhile)/4, len(worthwhile)*p.Counts.Rows()/cellsPerWorker))
	size := parallel.Chunks(len(worthwhile), workers)
	score := func(_, share int) error {
		from, to := parallel.Span(len(worthwhile), size, share)
		p.Counts.Extend(child, parents, worthwhile[from:to], func(i int, t count.Table) { scores[places[from+i]] += p.fit(t) })
		return nil
	}
	if workers == 1 {
		_ = score(0, 0)
	} else {
		_ = parallel.For(context.Background(), parallel.Chunks(len(worthwhile), size), score)
	}
}

// everyone lists all the variables.
func (p *Problem) everyone() []int {
	all := make([]int, p.Counts.Len())
	for v := range all {
		all[v] = v
	}
	return all
}

func with(parents []int, added int) []int {
	place, _ := slices.BinarySearch(parents, added)
	return slices.Insert(slices.Clone(parents), place, added)
}

func without(parents []int, removed int) []int {
	return slices.DeleteFunc(slices.Clone(parents), func(p int) bool { return p == removed })
}
