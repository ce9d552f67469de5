package learn

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sort"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/parallel"
)

// A Strength is what the bootstrap says of one pair of nodes, put in its more frequent direction.
type Strength struct {
	network.Arc
	// Confidence is the share of the networks that join the pair.
	Confidence float64 `json:"confidence"`
	// Direction is the share of those that point this way. One whose class leaves it open counts half.
	Direction float64 `json:"direction"`
}

// An Average is the network of the arcs that most bootstrap networks have.
type Average struct {
	*Result
	// Strengths lists every pair that was ever joined, the surest first.
	Strengths []Strength
	Samples   int
}

// Bootstrap learns a network from each of so many resamples of the cases, and joins the pairs that at least
// the threshold share of those networks join. If cancelled it averages the networks that it has.
func Bootstrap(ctx context.Context, set *cases.Set, options Options, samples int, threshold float64, observe func(done int)) (*Average, error) {
	if samples < 1 || !(threshold > 0 && threshold <= 1) {
		return nil, i18n.Errorf("the bootstrap needs at least one sample, and a threshold above 0 and at most 1")
	}
	set, err := usableRows(set, options.Gaps)
	if err != nil {
		return nil, err
	}
	byName := nameOrder(set)
	l, err := newLearner(set.Select(byName), options, nil)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	votes, joined, done := map[dag.Arc]float64{}, map[dag.Arc]int{}, 0
	err = parallel.For(ctx, samples, func(_, i int) error {
		rng, options := rand.New(rand.NewPCG(l.Seed, uint64(i))), options
		options.Seed, options.brisk = rng.Uint64(), true
		result, err := Network(ctx, resample(l.set, rng), options, nil)
		if err != nil || result.Stop == em.Cancelled {
			return cmp.Or(err, ctx.Err())
		}
		mu.Lock()
		defer mu.Unlock()
		for _, arc := range result.Network.Graph().List() {
			back := dag.Arc{From: arc.To, To: arc.From}
			joined[arc]++
			joined[back]++
			if slices.Contains(result.Undecided, l.named(arc)) {
				votes[arc], votes[back] = votes[arc]+0.5, votes[back]+0.5
			} else {
				votes[arc]++
			}
		}
		if done++; observe != nil {
			observe(done)
		}
		return nil
	})
	if err != nil && (ctx.Err() == nil || done == 0) {
		return nil, err
	}
	average := &Average{Samples: done, Strengths: l.strengths(votes, joined, done)}
	if average.Result, err = l.consensus(context.WithoutCancel(ctx), average.Strengths, threshold); err != nil {
		return nil, err
	}
	if average.Used = set; done < samples {
		average.Stop = em.Cancelled
	}
	average.Network, err = renumbered(average.Network, inverse(byName))
	return average, err
}

func (l *learner) named(arc dag.Arc) network.Arc {
	return network.Arc{From: l.name(arc.From), To: l.name(arc.To)}
}

// resample draws as many cases as the set has, with replacement.
func resample(set *cases.Set, rng *rand.Rand) *cases.Set {
	if set.Weights == nil {
		rows := make([]int, set.Rows)
		for i := range rows {
			rows[i] = rng.IntN(set.Rows)
		}
		slices.Sort(rows)
		return set.Subset(rows)
	}
	// Past this many draws, each stands for several cases.
	const mostDraws = 1 << 22
	cumulative, drawn := floats.CumSum(make([]float64, set.Rows), set.Weights), *set
	total := cumulative[set.Rows-1]
	draws := min(max(int(total+0.5), set.Rows), mostDraws)
	drawn.Weights = make([]float64, set.Rows)
	for range draws {
		drawn.Weights[sort.SearchFloat64s(cumulative, (1-rng.Float64())*total)] += total / float64(draws)
	}
	return &drawn
}

func (l *learner) strengths(votes map[dag.Arc]float64, joined map[dag.Arc]int, samples int) []Strength {
	var strengths []Strength
	for arc, times := range joined {
		if direction := votes[arc] / float64(times); direction > 0.5 || direction == 0.5 && arc.From < arc.To {
			strengths = append(strengths, Strength{l.named(arc), float64(times) / float64(samples), direction})
		}
	}
	slices.SortFunc(strengths, func(a, b Strength) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(b.Direction, a.Direction), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	return strengths
}

// consensus fits the network of the confident pairs. Those with a clear direction get it, and the rest are
// directed so as to add no collider that the bootstrap did not find.
func (l *learner) consensus(ctx context.Context, strengths []Strength, threshold float64) (*Result, error) {
	const clearDirection = 2.0 / 3
	strengths = slices.DeleteFunc(slices.Clone(strengths), func(s Strength) bool { return s.Confidence < threshold })
	arcs, neighbours := make([]dag.Arc, len(strengths)), make([][]int, len(l.start))
	for i, s := range strengths {
		ends, _ := l.indices([]string{s.From, s.To})
		arcs[i] = dag.Arc{From: ends[0], To: ends[1]}
		neighbours[ends[0]], neighbours[ends[1]] = append(neighbours[ends[0]], ends[1]), append(neighbours[ends[1]], ends[0])
	}
	pattern := dag.NewPattern(neighbours)
	l.rules.Direct(pattern)
	for i, arc := range arcs {
		if strengths[i].Direction >= clearDirection {
			pattern.Direct(arc.From, arc.To)
		}
	}
	pattern.Propagate()
	extended := pattern.Extend()
	for i, arc := range arcs {
		if !extended.HasArc(arc.From, arc.To) {
			arcs[i] = dag.Arc{From: arc.To, To: arc.From}
		}
	}
	net, err := l.structure(l.rules.Admit(len(l.start), arcs))
	if err != nil {
		return nil, err
	}
	result, err := Fit(ctx, net, l.set, l.fitOptions(), nil)
	if err != nil {
		return nil, err
	}
	result.Undecided, result.Trace = l.undecided(net), nil
	return result, nil
}
