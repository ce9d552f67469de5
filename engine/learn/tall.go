package learn

import (
	"context"
	"math/rand/v2"

	"github.com/credence-bn/credence/engine/search"
)

// Most of the search over orders is spent on graphs that a few thousand rows already show to be poor. So
// tall data is searched first in a sample of its rows, and all of them then refine the result.
const (
	tallRows    = 40_000
	sampleShare = 8
)

// quick is the effort for a search that only prepares for another.
var quick = search.Effort{Generations: 2, Patience: 1, Breadth: 12, Shake: 6, Valley: 1000}

// effort is that of the search over orders. It shrinks as counting gets dearer, down to hill climbing alone.
func (l *learner) effort() search.Effort {
	const rowGenerations = 1_000_000
	if !l.warm && !l.brisk {
		return search.Thorough
	}
	return search.Effort{Generations: min(rowGenerations/l.set.Rows, search.Thorough.Generations), Patience: 3, Breadth: 12, Shake: 3, Valley: 300}
}

// warmStart replaces the starting graph, if the data is tall, by one learned from a sample.
func (l *learner) warmStart(ctx context.Context) error {
	if l.set.Rows <= tallRows || l.Search != Orders || l.Gaps == SingleArc || l.Gaps == PerCandidate {
		return nil
	}
	// One row from each of so many equal stretches.
	rng, rows := rand.New(rand.NewPCG(l.Seed, 1)), make([]int, max(tallRows/2, l.set.Rows/sampleShare))
	for i := range rows {
		rows[i] = int((float64(i) + rng.Float64()) * float64(l.set.Rows-1) / float64(len(rows)))
	}
	sample := l.set.Subset(rows)
	if sample.Total() <= 0 || len(Hidden(sample)) > len(l.hidden) {
		return nil
	}
	learned, err := Network(ctx, sample, l.Options, nil)
	if err != nil {
		return err
	}
	l.start, l.warm = sortedGraph(learned.Network), true
	return nil
}

// fitStart makes a result of the starting graph at once.
func (l *learner) fitStart(ctx context.Context) (*Result, error) {
	net, err := l.structure(l.start)
	if err != nil {
		return nil, err
	}
	options := l.fitOptions()
	options.Iterations = new(0)
	return Fit(ctx, net, l.set, options, nil)
}
