package learn_test

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/learn"
	"github.com/credence-bn/credence/engine/table"
	. "github.com/credence-bn/credence/engine/testkit" //nolint:staticcheck // the helpers read best unqualified
)

func TestSurveyWeightsAreToldFromCounts(t *testing.T) {
	const rows = 400
	for _, c := range []struct {
		name            string
		columns         int
		lightest        float64
		said            learn.Weights
		rescaled, noted bool
	}{
		{"a survey", 20, 500, "", true, true},
		{"a tally with rare rows", 20, 1, "", false, false},
		{"a tally of most combinations", 6, 500, "", false, true},
		{"a short survey with fractions", 6, 500.25, "", true, true},
		{"a survey with fractions and a light row", 20, 2.5, "", true, true},
		{"said to be counts", 20, 500, learn.Counts, false, false},
		{"said to be a survey", 6, 1, learn.Survey, true, false},
	} {
		set := Must(Network(Rand(1), c.columns, 3, 0).Sample(t.Context(), rows, 0, 1))
		for row := range rows {
			set.Weights = append(set.Weights, c.lightest+float64(row%7*100))
		}
		data, notes, err := c.said.Evidence(t.Context(), table.FromCases(set))
		if err != nil {
			t.Fatal(err)
		}
		weights, want := data.Weights(), set.Total()
		if c.rescaled {
			want = rows
		}
		if math.Abs(floats.Sum(weights)-want) > 1e-6 || math.Abs(weights[0]/weights[1]-set.Weights[0]/set.Weights[1]) > 1e-12 || (notes != nil) != c.noted {
			t.Errorf("%s: the weights add up to %g, want %g; notes %q", c.name, floats.Sum(weights), want, notes)
		}
	}
}

func TestSharesAreNotCounts(t *testing.T) {
	set := Must(garden().Sample(t.Context(), 500, 0, 1))
	set.Weights = slices.Repeat([]float64{1.0 / 500}, 500)
	data, notes, err := learn.Weights("").Evidence(t.Context(), table.FromCases(set))
	if err != nil || notes == nil || math.Abs(floats.Sum(data.Weights())-500) > 1e-6 {
		t.Errorf("the weights add up to %g; notes %q, error %v", floats.Sum(data.Weights()), notes, err)
	}
}

func TestVastWeightsDoNotMakeSearchesCircle(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for seed := range 8 {
		rng := Rand(seed)
		set := Must(Network(rng, 6, 2, 3).Sample(ctx, 200, 0, 1))
		for range set.Rows {
			set.Weights = append(set.Weights, 1e14*rng.Float64())
		}
		if _, err := learn.Network(ctx, set, learn.Options{}, nil); err != nil || ctx.Err() != nil {
			t.Fatalf("seed %d: the search does not end: %v", seed, err)
		}
	}
}

func TestFractionalWeightsDecideTheStructure(t *testing.T) {
	for _, missing := range []float64{0, 0.1} {
		// Only the rows of the garden have any weight to speak of; the others would add arcs.
		set, other := Must(garden().Sample(t.Context(), 6000, missing, 1)), Must(Network(Rand(3), 5, 2, 4).Sample(t.Context(), 6000, 0, 1))
		for row := range set.Rows {
			if set.Weights = append(set.Weights, 0.7+float64(row%10)/7); row%2 == 0 {
				set.Weights[row] /= 1000
				for v := range set.Columns {
					set.Columns[v][row] = other.Columns[v][row]
				}
			}
		}
		if d := learn.Compare(garden(), Must(learn.Network(t.Context(), set, learn.Options{}, nil)).Network); d.SHD != 0 {
			t.Errorf("with %g gaps: %+v", missing, d)
		}
	}
}
