package learn

import (
	"context"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/search"
)

// phases plans structural EM. Completions drawn from a network that lacks an arc show that dependence weakened,
// and at the full penalty such an arc never gets in. So after a rough first phase, the second waives the penalty
// as far as each dependence is weakened. The arcs that it lets in grow to their true strength, and the last
// phase prunes them at the full penalty.
func (l *learner) phases(ctx context.Context) []plan {
	shown, typical, worst := l.weakening()
	searchWith := l.roundSearches(ctx)
	exactly := func(rounds float64) em.Settings { return em.Settings{Iterations: int(math.Ceil(rounds)), Exact: true} }
	rough := plan{copies: copiesFor(l.set, 5000, 32), search: searchWith(search.Effort{}), settings: exactly(0.5 + 2*worst)}
	// A lighter penalty needs more completions, or their noise would pass for dependence.
	lenient := plan{copies: copiesFor(l.set, int(4000/(1-worst)), 64), search: searchWith(l.roundEffort(worst)), settings: exactly(8 * worst), shown: shown}
	const strictRows, strictCells = 20_000, 1 << 21
	strict := plan{copies: copiesFor(l.set, max(min(strictRows, strictCells/len(shown)), 2*l.set.Rows), 256), updates: 2,
		search: searchWith(l.roundEffort(typical)), settings: em.Settings{Iterations: 8, Patience: 1, Tolerance: min(1, l.set.Total()/1000)}}
	if len(l.hidden) == 0 && l.warm {
		lenient.settings, strict.settings = exactly(2*worst), em.Settings{Iterations: 3, Tolerance: l.set.Total() / 10_000}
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

// weakening gives the share of a missing dependence's log-likelihood that shows through each variable's
// completions, about the square of its observed share. It also gives the share that is lost for a typical pair of
// variables and for the worst pair, up to the most that is worth planning for.
func (l *learner) weakening() (shown []float64, typical, worst float64) {
	const most = 0.85
	var shares []float64
	for _, column := range l.set.Columns {
		share := observedShare(column)
		if shown = append(shown, share*share); share > 0 {
			shares = append(shares, share)
		}
	}
	if len(shares) < 2 {
		return shown, 0, 0
	}
	slices.Sort(shares)
	lost := func(a, b float64) float64 { return min(1-a*a*b*b, most) }
	mean := kernel.Sum(shares) / float64(len(shares))
	return shown, lost(mean, mean), lost(shares[0], shares[1])
}

// roundEffort is that of each round's search. The less is lost, the fewer the rounds, and the more each must do.
func (l *learner) roundEffort(lost float64) search.Effort {
	effort, most := quick, l.effort()
	if effort.Generations = min(int(math.Round(0.7/min(max(lost, 0.01), 0.7))), most.Generations); effort.Generations > 2 {
		effort.Patience, effort.Breadth = (most.Patience+1)/2, most.Breadth
	}
	effort.Shake, effort.Valley = most.Shake, most.Valley
	return effort
}

// roundSearches returns a maker of searches, which share what is known of the likely arcs.
func (l *learner) roundSearches(ctx context.Context) func(search.Effort) roundSearch {
	forbids, shortlist := l.derivedArcs(ctx), new(search.Shortlist)
	return func(effort search.Effort) roundSearch {
		return func(ctx context.Context, p *search.Problem, from dag.Graph, round int) dag.Graph {
			if forbids != nil {
				p.Rules.Forbids = forbids
			}
			if l.searchesArcs() {
				p.Rules = shortlist.Rules(ctx, p, from, round)
			}
			return l.find(ctx, p, from, effort, l.Seed+uint64(round))
		}
	}
}

// leniency is the share of the penalty on unshown parameters that one of a phase's rounds waives. It falls from
// round to round, as in annealing, and always leaves more than the noise of the completions gains.
func (p plan) leniency(round int, penalty float64) float64 {
	const firstKept, lastKept, noise = 0.05, 0.4, 0.8
	if p.shown == nil || penalty == 0 {
		return 0
	}
	kept := firstKept * math.Pow(lastKept/firstKept, float64(round)/float64(max(p.settings.Iterations-1, 1)))
	return max(0, 1-max(kept, noise/(float64(p.copies)*penalty)))
}

// toll keeps a lenient phase from filling families with noise, which would make the next completions dear. The
// luckiest of n candidate parents gains about ln n on one completion of each row, and far less on stratified ones.
func (p plan) toll(variables int) float64 {
	return math.Log(float64(variables)) / float64(p.copies*p.copies)
}
