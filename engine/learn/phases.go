package learn

import (
	"context"
	"math"

	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/search"
)

// phases plans structural EM. Completions drawn from a network that lacks an arc show that dependence
// weakened: by about (1 − g)⁴ in log-likelihood if a share g of the cells are gaps. At the full penalty such
// arcs never get in. So after a rough first phase, the second waives that much of the penalty; the arcs that
// it lets in grow to their true strength, and the last phase prunes them at the full penalty.
func (l *learner) phases(ctx context.Context) []plan {
	const mostLeniency = 0.85
	leniency := min(1-math.Pow(1-gapShare(l.set), 4), mostLeniency)
	// The fewer the gaps, the fewer the rounds, and so the more each round's search must do.
	effort, most := quick, l.effort()
	if effort.Generations = min(int(math.Round(0.7/min(max(leniency, 0.01), 0.7))), most.Generations); effort.Generations > 2 {
		effort.Patience, effort.Breadth = (most.Patience+1)/2, most.Breadth
	}
	effort.Shake, effort.Valley = most.Shake, most.Valley
	forbids, shortlist := l.derivedArcs(ctx), new(search.Shortlist)
	searchWith := func(leniency float64, effort search.Effort) roundSearch {
		return func(ctx context.Context, p *search.Problem, from dag.Graph, round int) dag.Graph {
			if p.Score.Leniency = leniency; forbids != nil {
				p.Rules.Forbids = forbids
			}
			if l.searchesArcs() {
				p.Rules = shortlist.Rules(ctx, p, from, round)
			}
			return l.find(ctx, p, from, effort, l.Seed+uint64(round))
		}
	}
	exactly := func(rounds float64) em.Settings { return em.Settings{Iterations: int(math.Ceil(rounds)), Exact: true} }
	rough := plan{copies: copiesFor(l.set, 5000, 32), search: searchWith(0, search.Effort{}), settings: exactly(0.5 + 2*leniency)}
	// A lighter penalty needs more completions, or their noise would pass for dependence.
	lenient := plan{copies: copiesFor(l.set, int(4000/(1-leniency)), 64), search: searchWith(leniency, effort), settings: exactly(8 * leniency)}
	strict := plan{copies: copiesFor(l.set, max(20_000, 2*l.set.Rows), 256), updates: 2, search: searchWith(0, effort),
		settings: em.Settings{Iterations: 8, Patience: 1, Tolerance: min(1, l.set.Total()/1000)}}
	if len(l.hidden) == 0 && l.warm {
		lenient.settings, lenient.updates, strict.settings.Iterations = exactly(2*leniency), 2, 3
		return []plan{lenient, strict}
	} else if len(l.hidden) == 0 {
		return []plan{rough, lenient, strict}
	}
	// A hidden variable is known only by its tables, which must keep up with every change of structure.
	rough.updates, strict.updates, strict.settings.Iterations = 30, 30, 40
	if l.searchesArcs() {
		return []plan{strict}
	}
	return []plan{rough, strict} // the start is not of the shape that the search is meant to return
}
