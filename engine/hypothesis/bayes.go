// Package hypothesis is Bayesian learning as it is first taught: weighing a few hypotheses, learning a
// concept from examples, maximum-likelihood fits, and a prior that counts turn into a posterior.
package hypothesis

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/credence-bn/credence/engine/factor"
	"github.com/credence-bn/credence/engine/kernel"
	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
)

// A Hypothesis is one candidate explanation h of the data D.
type Hypothesis struct {
	Name string
	// Prior is P(h), or any weight in proportion to it. Likelihood is P(D | h), or a density.
	Prior, Likelihood float64
	// Predicts is P(v | h) for each class v of a new case. All hypotheses have the same classes, or none.
	Predicts []float64
}

// A Weighing is what Bayes' theorem makes of some hypotheses. Its slices follow their order.
type Weighing struct {
	// Prior sums to 1, Joint is P(h) P(D | h), and Evidence, its sum, is P(D).
	Prior, Joint, Posterior []float64
	Evidence                float64
	// Bits is the description length −log₂ P(h) − log₂ P(D | h), which is least at the MAP hypothesis.
	Bits []float64
	// MAP and ML are the hypotheses of greatest posterior and of greatest likelihood, with any ties.
	MAP, ML []int
	// Vote is Σ_h P(v | h) P(h | D) for each class. The Bayes optimal class is the greatest.
	Vote []float64
}

// Weigh applies Bayes' theorem.
func Weigh(hypotheses []Hypothesis) (*Weighing, error) {
	if len(hypotheses) == 0 {
		return nil, i18n.Errorf("there are no hypotheses")
	}
	w := &Weighing{Vote: make([]float64, len(hypotheses[0].Predicts))}
	var likelihoods []float64
	for _, h := range hypotheses {
		if err := h.check(); err != nil {
			return nil, err
		}
		w.Prior, likelihoods = append(w.Prior, h.Prior), append(likelihoods, h.Likelihood)
	}
	if slices.Max(w.Prior) == 0 {
		return nil, i18n.Errorf("every prior is 0")
	}
	network.Normalise(w.Prior, len(w.Prior))
	for i, prior := range w.Prior {
		w.Joint, w.Evidence = append(w.Joint, prior*likelihoods[i]), w.Evidence+prior*likelihoods[i]
		w.Bits = append(w.Bits, 0-math.Log2(prior)-math.Log2(likelihoods[i]))
	}
	least := slices.Min(w.Bits)
	if math.IsInf(least, 1) {
		return nil, i18n.Errorf("the data are impossible under every hypothesis that has a prior above 0")
	}
	for _, bits := range w.Bits { // from the logarithms, since the products may underflow
		w.Posterior = append(w.Posterior, math.Exp2(least-bits))
	}
	network.Normalise(w.Posterior, len(w.Posterior))
	for i, h := range hypotheses {
		floats.AddScaled(w.Vote, w.Posterior[i]/kernel.Sum(h.Predicts), h.Predicts)
	}
	w.MAP, w.ML = Greatest(w.Posterior), Greatest(likelihoods)
	return w, nil
}

func (h Hypothesis) check() error {
	if !(h.Prior >= 0 && h.Likelihood >= 0) || max(h.Prior, h.Likelihood) > 1e300 {
		return i18n.Errorf("the prior and the likelihood of %q must be numbers from 0 to 1e300", h.Name)
	}
	if total := kernel.Sum(h.Predicts); len(h.Predicts) > 0 && (slices.Min(h.Predicts) < 0 || !(math.Abs(total-1) <= network.RowTolerance)) {
		return i18n.Errorf("the predictions of %q must be probabilities that sum to 1; they sum to %.6g", h.Name, total)
	}
	return nil
}

// Gibbs draws the one hypothesis by which the Gibbs classifier answers.
func (w *Weighing) Gibbs(rng *rand.Rand) int { return int(factor.Pick(w.Posterior, rng.Float64())) }

// Greatest lists the places of the greatest value, and of those that only rounding tells from it.
func Greatest(values []float64) (places []int) {
	top := slices.Max(values)
	for i, value := range values {
		if value >= top*(1-1e-12) {
			places = append(places, i)
		}
	}
	return places
}
