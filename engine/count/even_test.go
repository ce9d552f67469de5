package count_test

import (
	"math"
	"slices"
	"testing"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/count"
	"github.com/credence-bn/credence/engine/testkit"
)

func weighted(t *testing.T, seed, copies int, weight func() float64) *cases.Set {
	const rows = 3000
	set := testkit.Must(testkit.Network(testkit.Rand(seed), 4, 3, 2).Sample(t.Context(), rows*copies, 0, 1))
	for range rows {
		set.Weights = append(set.Weights, weight())
	}
	set.Weights = slices.Repeat(set.Weights, copies)
	return set
}

func TestEveningKeepsWholeWeightsExactly(t *testing.T) {
	for seed := range 10 {
		rng := testkit.Rand(seed)
		set := weighted(t, seed, 1, func() float64 { return float64(rng.IntN(2 + seed/2)) })
		exact := testkit.Must(count.New(t.Context(), set, 1))
		even := testkit.Must(exact.Evened(t.Context()))
		near := func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }
		if got, want := even.Dense(3, []int{0, 1}), byHand(set, []int{0, 1, 3}); even == exact || !slices.EqualFunc(got, want, near) {
			t.Errorf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestEveningErrsByLessThanSamplingDoes(t *testing.T) {
	for seed := range 12 {
		rng, copies := testkit.Rand(seed), 1+seed%3*2
		set := weighted(t, seed, copies, func() float64 { return rng.ExpFloat64() })
		even := testkit.Must(testkit.Must(count.New(t.Context(), set, copies)).Evened(t.Context()))
		got, chiSquared := even.Dense(3, []int{0, 1}), 0.0
		for i, n := range byHand(set, []int{0, 1, 3}) {
			if want := n / float64(copies); want > 0 {
				chiSquared += (got[i] - want) * (got[i] - want) / want
			}
		}
		// Sampling alone would give 1 a cell.
		if perCell := chiSquared / float64(len(got)); perCell == 0 || perCell > 0.25 {
			t.Errorf("seed %d: χ² is %g a cell", seed, perCell)
		}
	}
}

func TestHeavyRowsAreNotRepeated(t *testing.T) {
	exact := testkit.Must(count.New(t.Context(), weighted(t, 1, 1, func() float64 { return 1e9 }), 1))
	if testkit.Must(exact.Evened(t.Context())) != exact {
		t.Error("the rows were evened")
	}
}
