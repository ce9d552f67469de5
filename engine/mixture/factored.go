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
	// peak is the log density at the mean, the weight included.
	peak float64
	// precision is Σ⁻¹, if it was asked for.
	whitener, precision []float64
	density             kernel.Density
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
		f.parts[c] = factored{gaussian: g, peak: height + math.Log(g.weight), whitener: w, precision: precision}
	}
	return f, nil
}

// layOut makes what the kernels need for a pass. With gaps, that takes the precisions.
func (m *factoredMixture) layOut(gaps bool) {
	for c, g := range m.parts {
		m.parts[c].density = kernel.NewDensity(g.peak, g.mean, g.whitener)
	}
	if !gaps {
		return
	} else if m.parts[0].diagonal() {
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
