package search

import (
	"context"
	"slices"

	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/parallel"
)

// Greedy is the K2 algorithm: each node in turn takes the predecessor that raises its score most, until
// none does. The order must agree with the required arcs.
func (p *Problem) Greedy(ctx context.Context, order []int) dag.Graph {
	graph := p.Rules.Admit(len(order), nil)
	_ = parallel.For(ctx, len(order), func(_, place int) error {
		v, earlier := order[place], slices.Sorted(slices.Values(order[:place]))
		score, scores := p.Family(v, graph[v]), make([]float64, place)
		for ctx.Err() == nil {
			p.extend(scores, v, graph[v], score, earlier)
			best := greatest(scores, 1, score+p.minGain())
			if best == nil {
				break
			}
			graph[v], score = with(graph[v], earlier[best[0]]), scores[best[0]]
		}
		return nil
	})
	return graph
}
