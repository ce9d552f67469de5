package hypothesis

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/kernel"
)

// maxCount keeps the incomplete Beta function, which gives the intervals, within its accuracy.
const maxCount = 1e9

// A Dirichlet is a belief about the probabilities of some outcomes: a pseudo-count for each. With two
// outcomes it is a Beta distribution.
type Dirichlet []float64

// NewDirichlet checks a prior.
func NewDirichlet(pseudoCounts []float64) (Dirichlet, error) {
	if len(pseudoCounts) < 2 {
		return nil, i18n.Errorf("there must be at least two outcomes")
	}
	if !(slices.Min(pseudoCounts) >= 1e-6 && slices.Max(pseudoCounts) <= maxCount) {
		return nil, i18n.Errorf("each number of the prior must be from 1e-6 to %g; 1 for each outcome makes it even", maxCount)
	}
	return pseudoCounts, nil
}

// After is the posterior, given a count of each outcome.
func (d Dirichlet) After(counts []float64) (Dirichlet, error) {
	if len(counts) != len(d) {
		return nil, i18n.Errorf("the prior has %d outcomes, so there must be as many counts", len(d))
	}
	if !(slices.Min(counts) >= 0 && slices.Max(counts) <= maxCount) {
		return nil, i18n.Errorf("each count must be from 0 to %g", maxCount)
	}
	return floats.AddTo(make([]float64, len(d)), d, counts), nil
}

// Marginal is the belief about the probability of one outcome. Its mean is the chance that it comes next.
func (d Dirichlet) Marginal(k int) distuv.Beta {
	return distuv.Beta{Alpha: d[k], Beta: kernel.Sum(d[:k]) + kernel.Sum(d[k+1:])}
}

// Mode is the MAP probability of an outcome, (a_k − 1) / Σ (a − 1), if the density has a single peak.
func (d Dirichlet) Mode(k int) (p float64, single bool) {
	if slices.Min(d) < 1 || slices.Max(d) == 1 {
		return 0, false
	}
	return (d[k] - 1) / (kernel.Sum(d) - float64(len(d))), true
}

// Interval holds the probability of an outcome with the given credence, leaving equal tails.
func (d Dirichlet) Interval(k int, credence float64) (low, high float64) {
	return d.Marginal(k).Quantile((1 - credence) / 2), d.Marginal(k).Quantile((1 + credence) / 2)
}
