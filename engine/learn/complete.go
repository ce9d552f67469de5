package learn

import (
	"context"

	"github.com/credence-bn/credence/engine/count"
	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/infer"
	"github.com/credence-bn/credence/engine/network"
)

func (l *learner) fromComplete(ctx context.Context) (*Result, error) {
	counter, err := count.New(ctx, l.set, 1)
	if err != nil {
		return nil, err
	}
	p := l.problem(counter)
	p.Observe = func(graph dag.Graph, score float64) {
		if len(l.trace) == 0 || score > l.trace[len(l.trace)-1] {
			l.report(Searching, score, func() *network.Network {
				net, _ := l.structure(graph)
				return net
			})
		}
	}
	start := l.start
	if forbids := l.derivedArcs(ctx); forbids != nil {
		// Following derived columns costs some score. It is worth that only while it still matches tabu search.
		natural := *p
		natural.Rules.Forbids = forbids
		graph := natural.Orders(ctx, start, l.effort(), l.Seed)
		if start = p.Tabu(ctx, start); p.Total(graph) >= p.Total(start) {
			return l.counted(ctx, counter, graph)
		}
	}
	return l.counted(ctx, counter, l.find(ctx, p, start, l.effort(), l.Seed))
}

// counted makes the network of a graph from the counts of complete rows.
func (l *learner) counted(ctx context.Context, counter *count.Counter, graph dag.Graph) (*Result, error) {
	net, err := l.structure(graph)
	if err != nil {
		return nil, err
	}
	counts := denseCounts(counter, net.Graph())
	u, err := newUpdater(net, counts, l.fitOptions())
	if err != nil {
		return nil, err
	}
	result := &Result{Network: u.apply(net, counts)}
	if len(l.Knowledge.Locked) > 0 { // a locked table may rule out some rows, which inference can name
		result.Likelihood, err = infer.Prepare(net, l.set).LogLikelihood(context.WithoutCancel(ctx), result.Network)
	} else {
		result.Likelihood.Log = weightedLog(result.Network, counts)
	}
	return result, err
}
