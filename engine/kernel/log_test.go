package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLogAgreesWithTheLibrary(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		rng, x := rand.New(rand.NewPCG(1, 2)), []float64{1, 0x1p-1022, math.MaxFloat64, math.Sqrt2, 2}
		for range 1000 {
			x = append(x, rng.Float64(), 1+1e-9*rng.NormFloat64(), math.Exp(100*rng.NormFloat64()), 2*rng.Float64())
		}
		logs := slices.Clone(x)
		Log(logs)
		for i := range x {
			want := math.Log(x[i])
			near(t, "a logarithm", logs[i], want, 1e-15*math.Abs(want))
		}
	})
}

func TestLogRatiosAgreeWithTheFormula(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		sums, shifts := []Quad{{1, 1, 1, 1}, {}, {}, {}}, Quad{1, 0.3, 1e-300, 1e9}
		AddLogRatios(sums, []uint16{3, 0, 1}, []float64{5, -1.5, -2.0000001}, 2, -3, &shifts)
		for q, shift := range shifts {
			for place, amount := range []float64{0.5, 0, 2, 7} {
				want := -3 * math.Log((amount+shift)/(2+shift))
				if place == 0 {
					want++
				}
				near(t, "a sum", sums[place][q], want, 1e-12)
			}
		}
	})
}

func BenchmarkLogRatiosOf16Places(b *testing.B) {
	sums, places, changes := make([]Quad, 16), make([]uint16, 16), normals(rand.New(rand.NewPCG(1, 2)), 16)
	for j := range places {
		places[j] = uint16(j)
	}
	for b.Loop() {
		AddLogRatios(sums, places, changes, 10, 1, &Quad{1, 2, 3, 4})
	}
}
