package text

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/parallel"
)

// unlabelledSmoothing is EM's, where nothing else chooses it. Adding one to every word of the unlabelled
// documents would swamp the few labelled ones, and EM would then empty all classes but the longest.
const unlabelledSmoothing = 0.1

// learnFromUnlabelled fits the multinomial model by EM, as Nigam, McCallum, Thrun and Mitchell (2000) do:
// it shares each unlabelled document among the classes by its posterior, counts again, and repeats. The
// objective is ln P(labelled) + weight × ln P(unlabelled) + smoothing × Σ ln P(word | class).
func (t *training) learnFromUnlabelled(ctx context.Context, weight, smoothing float64) (em.Result[*scorer, [][]share], error) {
	const iterations = 30
	rows, logs := make([]int32, len(t.labels)), make([]float64, len(t.labels))
	for d, class := range t.labels {
		if rows[d] = int32(d); class == absent {
			rows[d] = -1
		}
	}
	all := newReading(len(rows), len(t.sizes))
	problem := em.Problem[*scorer, [][]share]{
		Expect: func(ctx context.Context, s *scorer) ([][]share, float64, error) {
			shares, part := make([][]share, len(rows)), parallel.Chunks(len(rows), parallel.Workers())
			clear(all.evidence)
			clear(all.sums)
			err := parallel.For(ctx, parallel.Chunks(len(rows), part), func(_, i int) error {
				from, to := parallel.Span(len(rows), part, i)
				err := all.read(ctx, t.index, s, rows, from, to)
				var room []share
				for d := from; d < to; d++ {
					scores := all.row(d)
					if floats.Add(scores, s.logPrior); t.labels[d] >= 0 {
						logs[d] = scores[t.labels[d]]
					} else if t.labels[d] == unlabelled {
						logs[d] = weight * evaluate.Softmax(scores)
						room = appendShares(room[len(room):], scores, weight)
						shares[d] = room
					}
				}
				return err
			})
			prior := smoothing * (kernel.Sum(s.lift) + float64(s.words)*kernel.Sum(s.base))
			return shares, kernel.Sum(logs) + prior, err
		},
		Maximise: func(ctx context.Context, _ *scorer, shares [][]share) (*scorer, error) {
			sums, err := t.tally(ctx, shares)
			if err != nil {
				return nil, err
			}
			return newScorer(sums, Multinomial, smoothing), nil
		},
	}
	// The start knows only the labelled documents' words, so its objective is not comparable with later
	// ones, and the first update is made here.
	s, err := problem.Maximise(ctx, nil, nil)
	var shares [][]share
	if err == nil {
		shares, _, err = problem.Expect(ctx, s)
	}
	if err == nil {
		s, err = problem.Maximise(ctx, s, shares)
	}
	if err != nil {
		return em.Result[*scorer, [][]share]{}, err
	}
	result, err := problem.Run(ctx, s, em.Settings{Iterations: iterations, Tolerance: 1e-5 * math.Abs(kernel.Sum(logs))}, nil)
	return result, cmp.Or(err, ctx.Err())
}

// appendShares adds those of a posterior that matter to an empty list, which it moves to a new block if it must.
func appendShares(room []share, posterior []float64, weight float64) []share {
	const leastShare, block = 1e-10, 1 << 12
	if cap(room) < len(posterior) {
		room = make([]share, 0, max(block, len(posterior)))
	}
	for c, p := range posterior {
		if p >= leastShare {
			room = append(room, share{label(c), weight * p})
		}
	}
	return room
}
