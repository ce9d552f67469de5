package mixture

import (
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/kernel"
)

// logRoot2Pi is ln √(2π).
const logRoot2Pi = 0.91893853320467274178

// A factoredMixture is ready to be evaluated.
type factoredMixture struct {
	shape Shape
	parts []factored
	// fours serve rows with gaps, if the components have correlations.
	fours []kernel.Precisions
}

type factored struct {
	gaussian
	// peak is the log density at the mean. Both it and density include the weight.
	peak    float64
	density kernel.Density
	// precision is Σ⁻¹, if it was asked for.
	precision []float64
	// logPeaks serve rows with gaps, if Σ is diagonal: they have the peak of each column alone.
	logPeaks []float64
}

func (m mixture) factor(withPrecision bool) (*factoredMixture, error) {
	f := &factoredMixture{shape: m.shape, parts: make([]factored, len(m.parts))}
	var w, precision []float64
	var height float64
	for c, g := range m.parts {
		if c == 0 || !g.shares(m.parts[c-1]) {
			var ok bool
			if w, ok = g.whitener(); !ok {
				return nil, i18n.Errorf("the columns depend on each other too closely to be clustered: leave one out")
			}
			if withPrecision {
				precision = g.precision(w)
			}
			height = 0
			for j := range g.mean {
				height += math.Log(w[g.at(j)]) - logRoot2Pi
			}
		}
		peak := height + math.Log(g.weight)
		f.parts[c] = factored{gaussian: g, peak: peak, density: kernel.NewDensity(peak, g.mean, w), precision: precision}
	}
	return f, nil
}

// prepareForGaps needs the precisions.
func (m *factoredMixture) prepareForGaps() {
	if m.parts[0].diagonal() {
		for c, g := range m.parts {
			for _, variance := range g.cov {
				m.parts[c].logPeaks = append(m.parts[c].logPeaks, -math.Log(variance)/2-logRoot2Pi)
			}
		}
		return
	}
	for four := range slices.Chunk(m.parts, side) {
		var means, covariances, precisions [][]float64
		for _, g := range four {
			means, covariances, precisions = append(means, g.mean), append(covariances, g.cov), append(precisions, g.precision)
		}
		m.fours = append(m.fours, kernel.NewPrecisions(means, covariances, precisions))
	}
}
