package hypothesis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/parallel"
)

// Sigmoid is σ(z) = 1 / (1 + e^−z).
func Sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// A Unit is a trained sigmoid unit, h(x) = σ(w·x).
type Unit struct {
	Weights Linear
	// Sums is w·x for each row.
	Sums []float64
	// Trace is the cross-entropy, in nats, at the start and after each step.
	Trace []float64
	// Converged means that the gradient vanished. Separates means that w·x = 0 parts the classes, so that
	// no finite weights are best.
	Converged, Separates bool
}

// Train makes up to steps updates w += η Σ (d − h(x)) x from w = 0, for targets of 0 and 1. A rate η above 0 is
// applied to the inputs as they are. At 0 the inputs are standardised, and η suits the curvature that the last step
// met (Barzilai and Borwein, 1988). If the cross-entropy would rise, η shrinks towards 4 / Σ ‖x‖², where it cannot.
func Train(ctx context.Context, s Sample, rate float64, steps int) (*Unit, error) {
	const rounding = 1e-14
	adapts, cases := rate == 0, kernel.Sum(s.Weights)
	l := newLandscape(s, s.design(adapts))
	if adapts {
		rate = 4 / (cases * float64(len(l.columns)))
	}
	u, safe := &Unit{Sums: l.sums}, rate
	here, err := l.at(ctx, make([]float64, len(l.columns)))
	for err == nil {
		u.Trace, u.Converged = append(u.Trace, here.entropy), floats.Norm(here.gradient, 2) < 1e-8*cases
		if math.IsNaN(here.entropy) || math.IsInf(here.entropy, 0) {
			return nil, tooLarge()
		} else if u.Converged || len(u.Trace) > steps {
			u.Weights, u.Separates = l.inOwnUnits(here.w), separates(u.Sums, s.Target)
			return u, nil
		}
		last := here
		for {
			here, err = l.at(ctx, floats.AddScaledTo(make([]float64, len(last.w)), last.w, rate, last.gradient))
			if err != nil || rate == safe || here.entropy <= last.entropy*(1+rounding) {
				break
			}
			rate = max(rate/4, safe)
		}
		if adapts && err == nil {
			change := floats.SubTo(make([]float64, len(last.w)), last.gradient, here.gradient)
			if rate *= floats.Dot(last.gradient, change) / floats.Dot(change, change); !(rate > safe && rate < math.MaxFloat64) {
				rate = safe
			}
		}
	}
	return nil, err
}

func separates(sums, targets []float64) bool {
	return slices.EqualFunc(sums, targets, func(z, target float64) bool { return z*(2*target-1) > 0 })
}

// A landscape is the cross-entropy of a sample, as a function of the weights.
type landscape struct {
	Sample
	design
	// sums has w·x for each row, at the last weights.
	sums, errs, totals []float64
}

func newLandscape(s Sample, d design) *landscape {
	return &landscape{s, d, make([]float64, len(s.Target)), make([]float64, len(s.Target)), make([]float64, len(s.Target))}
}

// A point has the gradient of the log-likelihood, which is the way down.
type point struct {
	w, gradient []float64
	entropy     float64
}

func (l *landscape) at(ctx context.Context, w []float64) (point, error) {
	const blockCells, leastRows = 1 << 15, 256 // a block is still in the cache when its gradient is summed
	size := max(leastRows, blockCells/len(w))
	blocks := make([]point, parallel.Chunks(len(l.Target), size))
	err := parallel.For(ctx, len(blocks), func(_, b int) error {
		from, to := parallel.Span(len(l.Target), size, b)
		blocks[b] = l.part(w, from, to)
		return nil
	})
	all := point{w: w, gradient: make([]float64, len(w))}
	for b := 0; b < len(blocks) && err == nil; b++ {
		all.entropy += blocks[b].entropy
		floats.Add(all.gradient, blocks[b].gradient)
	}
	return all, err
}

// part is what some rows add to a point.
func (l *landscape) part(w []float64, from, to int) point {
	sums, weights, targets, errs, totals := l.sums[from:to], l.Weights[from:to], l.Target[from:to], l.errs[from:to], l.totals[from:to]
	p := point{gradient: make([]float64, len(w))}
	l.apply(sums, w, from)
	for i, z := range sums {
		// σ(|z|) = 1 / total. A row's cross-entropy is ln total, and |z| more if it is on the wrong side.
		totals[i] = 1 + math.Exp(-math.Abs(z))
		errs[i] = weights[i] * (targets[i] - 0.5 - math.Copysign(1/totals[i]-0.5, z))
		p.entropy += weights[i] * (math.Abs(z)/2 - z*(targets[i]-0.5))
	}
	kernel.Log(totals)
	p.entropy += floats.Dot(weights, totals)
	for j, column := range l.columns {
		p.gradient[j] = floats.Dot(errs, column[from:to])
	}
	return p
}
