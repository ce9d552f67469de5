package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func ExampleContraction() {
	// A vector at 0 times a matrix at 2, into 6: each step adds one row, scaled by one entry.
	work := []float64{0.3, 0.7, 0.9, 0.1, 0.2, 0.8, 0, 0}
	rows := Contraction{Steps: []Step{Places{6, 2, 0}.Step(), Places{6, 4, 1}.Step()}, Width: 2, Scalar: true}
	rows.Sum(work, Places{})
	fmt.Printf("%.2f\n", work[6:])
	// Output: [0.41 0.59]
}

func TestContractionsAgreeWithTheirFormulas(t *testing.T) {
	const region = 40
	origin := Places{2*region + 1, 1, region + 1}
	onEachPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 4))
		for trial := range 52 {
			c := Contraction{Width: 1 + trial/4, Scalar: trial%2 == 1}
			for range 30 {
				c.Steps = append(c.Steps, Places{rng.IntN(20), rng.IntN(20), rng.IntN(20)}.Step())
			}
			c.Steps = append(c.Steps, Places{20, 20, 20}.Step())
			work := make([]float64, 3*region)
			for i := range work {
				work[i] = max(rng.Float64()-0.2, 0)
			}
			sums, maxima, slopes := slices.Clone(work), slices.Clone(work), slices.Clone(work)
			for _, step := range c.Steps {
				for i := range c.Width {
					z, x, y := step.From(origin)
					if z, x = z+i, x+i; !c.Scalar {
						y += i
					}
					sums[z], maxima[z] = sums[z]+work[x]*work[y], max(maxima[z], work[x]*work[y])
					if !c.Scalar || work[y] > 0 {
						slopes[x], slopes[y] = slopes[x]+work[z]*work[y], slopes[y]+work[z]*work[x]
					}
				}
			}
			check := func(name string, want []float64, run func([]float64, Places)) {
				got := slices.Clone(work)
				run(got, origin)
				if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
					t.Fatalf("%s of width %d, scalar %v: got %v, want %v", name, c.Width, c.Scalar, got, want)
				}
			}
			check("Sum", sums, c.Sum)
			check("Max", maxima, c.Max)
			check("Differentiate", slopes, func(got []float64, origin Places) { c.Differentiate(work, got, origin) })
		}
	})
}

func TestContractionsStayInBounds(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		defer func() {
			if recover() == nil {
				t.Error("a step wrote past the end")
			}
		}()
		(&Contraction{Steps: []Step{Places{Z: 5}.Step()}, Width: 4}).Sum(make([]float64, 8), Places{})
	})
}
