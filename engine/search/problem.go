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

func (p *Problem) scoreTable(t count.Table) float64 {
	rows := t.Configurations * t.Extra
	switch p.Score.Criterion {
	case BDeu:
		return marginalLikelihood(t, p.Counts.Unit(), p.Score.SampleSize/float64(rows*t.States))
	case K2:
		return marginalLikelihood(t, p.Counts.Unit(), 1)
	}
	return logLikelihood(t)*p.Counts.Unit() - quantised(p.Score.Penalty(p.Counts.Cases()))*float64(rows*(t.States-1))
}

// Family scores a child with its parents.
func (p *Problem) Family(child int, parents []int) (score float64) {
	p.Counts.Family(child, parents, func(t count.Table) { score = p.scoreTable(t) })
	return score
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
		p.Counts.Family(v, parents, func(t count.Table) { total += logLikelihood(t)*p.Counts.Unit() - p.scoreTable(t) })
	}
	return total
}

// fits reports whether a family with one more parent is within the limits, and how many rows it has.
func (p *Problem) fits(child int, parents []int, added int) (rows int, ok bool) {
	if !p.Rules.Allows(added, child) {
		return 0, false
	}
	rows = p.Counts.States(added)
	for _, parent := range parents {
		rows *= p.Counts.States(parent)
	}
	return rows, p.Rules.hasRoom(child, parents, added) && !slices.Contains(parents, added) &&
		p.Counts.States(added) > 1 && p.Counts.States(child) > 1
}

// extend sets scores[i] to the score of a family, which itself scores base, with candidates[i] added. It
// is −∞ for a candidate that is ruled out, or whose penalty alone is worse than base.
func (p *Problem) extend(scores []float64, child int, parents []int, base float64, candidates []int) {
	perRow := p.Score.Penalty(p.Counts.Cases()) * float64(p.Counts.States(child)-1)
	places, worthwhile := make([]int, 0, len(candidates)), make([]int, 0, len(candidates))
	for i, x := range candidates {
		scores[i] = math.Inf(-1)
		if rows, ok := p.fits(child, parents, x); ok && -perRow*float64(rows) >= base {
			places, worthwhile = append(places, i), append(worthwhile, x)
		}
	}
	// Scores do not depend on how the candidates are shared out.
	const cellsPerWorker = 1 << 20
	workers := max(1, min(parallel.Workers(), len(worthwhile)/4, len(worthwhile)*p.Counts.Rows()/cellsPerWorker))
	size := parallel.Chunks(len(worthwhile), workers)
	score := func(_, share int) error {
		from, to := parallel.Span(len(worthwhile), size, share)
		p.Counts.Extend(child, parents, worthwhile[from:to], func(i int, t count.Table) { scores[places[from+i]] = p.scoreTable(t) })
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
