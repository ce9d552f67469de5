package mixture

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// A mixture's likelihood grows without bound as a component closes in on a few rows or on a repeated value,
// and BIC would reward that. Such a component is a spike, unless it lies well apart from all the others:
// then it is a true, if narrow, cluster.

// enoughRows is the fewest that a covariance of the shape can be trusted on.
func (s Shape) enoughRows(d int) float64 {
	if s.alongAxes() {
		return 4
	}
	return float64(2 * (d + 1))
}

// apart is a squared Mahalanobis distance that a row of a Gaussian hardly ever reaches: 5² in one column.
func apart(d int) float64 { return float64(d) + 6*math.Sqrt(2*float64(d)) + 16 }

// degenerate reports whether a mixture fitted to so many rows has a spike. whole is the one Gaussian of
// those rows: where that is narrow too, because of dependent columns say, a component is not to blame.
func (g grain) degenerate(m mixture, rows float64, whole factored) bool {
	d := len(g.floor)
	own := m.shape.enoughRows(d)
	switch {
	case m.shape == Known:
		return false
	case rows-float64(len(m.parts)-1) < own:
		return true
	case m.shape == Tied:
		own = Diagonal.enoughRows(d)
	}
	f, err := m.factor(true)
	if err != nil {
		return true
	}
	scarce, neighbours := 0.0, sync.OnceValue(func() []neighbour { return g.neighbours(m) })
	for c, part := range f.parts {
		narrow, few := g.narrow(part, whole), part.weight*rows < own
		if slices.ContainsFunc(f.parts[:c], func(other factored) bool { return slices.Equal(other.mean, part.mean) }) {
			return true // two components on one value
		} else if !narrow && !few {
			continue
		}
		needed := apart(d)
		if few {
			scarce += part.weight
		}
		if few && narrow {
			needed *= 4
		}
		if scarce > 0.3 || neighbours()[c].distance < needed {
			return true
		}
	}
	return false
}

// narrow is whether a column's variance, alone or given the others, is finer than its values are recorded.
func (g grain) narrow(part, whole factored) bool {
	const share = 0.25
	for j, rounding := range g.rounding {
		if part.cov[part.at(j)] < min(rounding, share*whole.cov[whole.at(j)]) ||
			1/part.precision[part.at(j)] < min(rounding, share/whole.precision[whole.at(j)]) {
			return true
		}
	}
	return false
}

// A neighbour is the other component from which a mean has the least squared Mahalanobis distance.
type neighbour struct {
	place    int
	distance float64
}

// neighbours finds that of each component, taking none to be narrower than the rounding.
func (g grain) neighbours(m mixture) []neighbour {
	d, nearest := len(g.floor), slices.Repeat([]neighbour{{0, math.Inf(1)}}, len(m.parts))
	var w []float64
	offset := make([]float64, d)
	for o, other := range m.parts {
		if o == 0 || !other.shares(m.parts[o-1]) {
			w, _ = other.widened(1, g.rounding).whitener()
		}
		for c, part := range m.parts {
			floats.SubTo(offset, part.mean, other.mean)
			distance := 0.0 // which it stays if the other has no valid covariance
			for i := 0; i < d && w != nil; i++ {
				z := w[other.at(i)] * offset[i]
				if !other.diagonal() {
					z += floats.Dot(w[i*d:][:i], offset[:i])
				}
				distance += z * z
			}
			if c != o && distance < nearest[c].distance*(1-1e-6) { // rounding must not decide a tie
				nearest[c] = neighbour{o, distance}
			}
		}
	}
	return nearest
}
