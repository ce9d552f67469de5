package search

import (
	"context"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/count"
	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/parallel"
)

// Tree is Chow and Liu's spanning tree of the greatest mutual information.
func (p *Problem) Tree(ctx context.Context) dag.Graph {
	return p.span(ctx, p.Rules.Admit(p.Counts.Len(), nil), -1)
}

// TAN is tree-augmented naive Bayes: the class is a parent of every other node, and those form the tree of
// the greatest mutual information given the class.
func (p *Problem) TAN(ctx context.Context, class int) dag.Graph {
	var arcs []dag.Arc
	for v := range p.Counts.Len() {
		arcs = append(arcs, dag.Arc{From: class, To: v})
	}
	return p.span(ctx, p.Rules.Admit(p.Counts.Len(), arcs), class)
}

// span grows a tree over a graph by Prim's method, which is exact without rules and greedy under them. A
// node with a required parent gets no other, and the class, or -1, takes no part.
func (p *Problem) span(ctx context.Context, graph dag.Graph, class int) dag.Graph {
	information, err := p.information(ctx, graph, class)
	if err != nil {
		return graph
	}
	// Where the tree cannot grow, it starts again from the node with the fewest ways in.
	ways := make([]int, len(graph))
	for v := range graph {
		for _, gain := range information[v] {
			if gain > math.Inf(-1) {
				ways[v]++
			}
		}
	}
	outside := slices.DeleteFunc(p.everyone(), func(v int) bool { return v == class })
	slices.SortStableFunc(outside, func(a, b int) int { return ways[a] - ways[b] })
	nearest, weight := slices.Repeat([]int{-1}, len(graph)), slices.Repeat([]float64{math.Inf(-1)}, len(graph))
	for len(outside) > 0 {
		pick := 0
		for i, v := range outside {
			if weight[v] > weight[outside[pick]] {
				pick = i
			}
		}
		joined := outside[pick]
		outside = slices.Delete(outside, pick, pick+1)
		if parent := nearest[joined]; parent >= 0 && graph.Path(joined, parent) == nil {
			graph[joined] = with(graph[joined], parent)
		}
		for _, v := range outside {
			if information[v][joined] > weight[v] {
				nearest[v], weight[v] = joined, information[v][joined]
			}
		}
	}
	return graph
}

// information[v][u] is the log-likelihood gained by adding u to v's parents, or −∞ if that is not allowed.
func (p *Problem) information(ctx context.Context, graph dag.Graph, class int) ([][]float64, error) {
	information := make([][]float64, len(graph))
	return information, parallel.For(ctx, len(graph), func(_, v int) error {
		information[v] = slices.Repeat([]float64{math.Inf(-1)}, len(graph))
		if len(without(graph[v], class)) > 0 {
			return nil
		}
		candidates := slices.DeleteFunc(p.everyone(), func(u int) bool { return u == class || !p.admits(v, graph[v], u) })
		var base float64
		p.Counts.Family(v, graph[v], func(t count.Table) { base = logLikelihood(t) })
		p.Counts.Extend(v, graph[v], candidates, func(i int, t count.Table) { information[v][candidates[i]] = logLikelihood(t) - base })
		return nil
	})
}
