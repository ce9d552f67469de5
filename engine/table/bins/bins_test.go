package bins

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/testkit"
)

func ExampleSample_Quantiles() {
	cuts := NewSample([]float64{1, 2, 3, 4, 5, 6, 7, 8, 9}, nil).Quantiles(3)
	fmt.Printf("%q\n", Names(cuts))
	// Output: ["<=3" "(3, 6]" ">6"]
}

func counts(numbers, cuts []float64) []int {
	n := make([]int, len(cuts)+1)
	for _, x := range numbers {
		n[sort.SearchFloat64s(cuts, x)]++
	}
	return n
}

func TestQuantilesLeaveNoBinEmpty(t *testing.T) {
	for seed := range 500 {
		rng := rand.New(rand.NewPCG(uint64(seed), 0))
		numbers, n := make([]float64, 1+rng.IntN(200)), 2+rng.IntN(8)
		for i := range numbers {
			if numbers[i] = rng.NormFloat64(); seed%2 == 0 {
				numbers[i] = math.Round(numbers[i] * float64(seed%7) / 3)
			}
		}
		sample := NewSample(numbers, nil)
		cuts := sample.Quantiles(n)
		sizes := counts(numbers, cuts)
		if slices.Min(sizes) == 0 || len(sizes) > max(n, 3) || len(sizes) < min(2, len(sample.Values)) || !slices.IsSorted(cuts) {
			t.Fatalf("seed %d: %d bins asked, cuts %v hold %v", seed, n, cuts, sizes)
		}
		if seed%2 == 1 && slices.Max(sizes)-slices.Min(sizes) > 1 {
			t.Fatalf("seed %d: distinct values fall unevenly: %v", seed, sizes)
		}
	}
}

func TestZerosGetTheirOwnBin(t *testing.T) {
	for _, shift := range []float64{0, -10.5, -30} {
		numbers := make([]float64, 100)
		for i := range 20 {
			numbers[i] = float64(i+1) + shift
		}
		cuts := NewSample(numbers, nil).Quantiles(3)
		if sizes := counts(numbers, cuts); sizes[sort.SearchFloat64s(cuts, 0)] != 80 || len(sizes) != 3 {
			t.Errorf("shift %v: cuts %v hold %v", shift, cuts, sizes)
		}
	}
}

func TestWeightsCountAsRepeats(t *testing.T) {
	weighted := NewSample([]float64{1, 2, 3, 4, 9, math.NaN()}, []float64{1, 1, 1, 3, 0, 5})
	repeated := NewSample([]float64{1, 2, 3, 4, 4, 4}, nil)
	if a, b := weighted.Quantiles(2), repeated.Quantiles(2); !slices.Equal(a, b) || a[0] != 3 {
		t.Errorf("cuts %v and %v", a, b)
	}
	if cuts := weighted.EqualWidth(3); !slices.Equal(cuts, []float64{2, 3}) {
		t.Errorf("equal width: %v", cuts)
	}
}

func TestMDLFindsPlantedCuts(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 0))
	numbers, classes := make([]float64, 2000), make([]cases.State, 2000)
	for i := range numbers {
		numbers[i] = rng.Float64() * 100
		if (numbers[i] > 20 && numbers[i] <= 70) != (rng.IntN(10) == 0) {
			classes[i] = 1
		}
	}
	if cuts := MDL(numbers, nil, classes, 2); len(cuts) != 2 || math.Abs(cuts[0]-20) > 1 || math.Abs(cuts[1]-70) > 1 {
		t.Errorf("cuts %v, want about 20 and 70", cuts)
	}
	rng.Shuffle(len(classes), func(i, j int) { classes[i], classes[j] = classes[j], classes[i] })
	if cuts := MDL(numbers, nil, classes, 2); len(cuts) != 1 {
		t.Errorf("noise gave the cuts %v, want just the one that is always made", cuts)
	}
}

func TestSortedAgreesWithComparing(t *testing.T) {
	for seed := range 20 {
		rng := testkit.Rand(seed)
		numbers := make([]float64, rng.IntN(3000))
		for i := range numbers {
			x := rng.NormFloat64()
			numbers[i] = []float64{x, math.Round(x), 1e9 + x, -1e9 + x, math.Ldexp(x, rng.IntN(2000)-1000)}[rng.IntN(5)]
		}
		if want := slices.Sorted(slices.Values(numbers)); !slices.Equal(sorted(numbers, func(x float64) float64 { return x }), want) {
			t.Errorf("seed %d", seed)
		}
	}
}
