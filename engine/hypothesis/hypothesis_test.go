package hypothesis

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/testkit"
)

func expect(t *testing.T, what string, tolerance float64, got []float64, want ...float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, tolerance) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func ExampleWeigh() {
	w, _ := Weigh([]Hypothesis{{Name: "ill", Prior: 0.008, Likelihood: 0.98}, {Name: "well", Prior: 0.992, Likelihood: 0.03}})
	fmt.Printf("joint %.5f, posterior %.4f, bits %.3f, MAP %v, ML %v", w.Joint, w.Posterior, w.Bits, w.MAP, w.ML)
	// Output: joint [0.00784 0.02976], posterior [0.2085 0.7915], bits [6.995 5.070], MAP [1], ML [0]
}

func TestBayesOptimalOverrulesMAP(t *testing.T) {
	w := testkit.Must(Weigh([]Hypothesis{{"h1", .4, 1, []float64{1, 0}}, {"h2", .3, 1, []float64{0, 1}}, {"h3", .3, 1, []float64{0, 1}}}))
	if expect(t, "vote", 1e-12, w.Vote, .4, .6); !slices.Equal(w.MAP, []int{0}) || !slices.Equal(w.ML, []int{0, 1, 2}) {
		t.Errorf("MAP %v, ML %v", w.MAP, w.ML)
	}
	drawn, rng := make([]float64, 3), testkit.Rand(1)
	for range 20000 {
		drawn[w.Gibbs(rng)] += 1. / 20000
	}
	expect(t, "Gibbs", .015, drawn, .4, .3, .3)
}

func TestWeighingAtTheEdges(t *testing.T) {
	w := testkit.Must(Weigh([]Hypothesis{{"a", 1e-200, 3e-200, nil}, {"b", 1e-200, 1e-200, nil}, {"c", 1, 0, nil}}))
	expect(t, "underflow", 1e-9, w.Posterior, .75, .25, 0)
	for _, bad := range [][]Hypothesis{nil, {{"a", 0, 1, nil}}, {{"a", 1, 0, nil}}, {{"a", -1, 1, nil}}, {{"a", 1, 1, []float64{.5, .6}}}} {
		if _, err := Weigh(bad); err == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
}

// The EnjoySport example of Mitchell, Machine Learning (1997), chapter 2.
func TestEnjoySport(t *testing.T) {
	space := testkit.Must(Learn(t.Context(), []int{3, 2, 2, 2, 2, 2}, []Example{
		{[]int{0, 0, 0, 0, 0, 0}, true}, {[]int{0, 0, 1, 0, 0, 0}, true}, {[]int{1, 1, 1, 0, 0, 1}, false}, {[]int{0, 0, 1, 0, 1, 1}, true}}))
	got := fmt.Sprint(space.Steps[0].Consistent, space.Steps[3].General, space.Steps[4], space.General)
	if want := "973 3 {6 [0 0 -1 0 -1 -1] 2} [[0 -1 -1 -1 -1 -1] [-1 0 -1 -1 -1 -1]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	expect(t, "votes", 1e-12, []float64{space.Vote([]int{0, 0, 0, 1, 0, 0}), space.Vote([]int{0, 1, 0, 0, 0, 0})}, 3./6, 2./6)
}

func TestBoundariesAreThoseOfTheEnumeratedVersionSpace(t *testing.T) {
	above := func(a, b Concept) bool { return !slices.Equal(a, b) && (b == nil || a.Covers(b)) }
	names := func(cs []Concept) (texts []string) {
		for _, c := range cs {
			texts = append(texts, fmt.Sprint(c))
		}
		return slices.Sorted(slices.Values(texts))
	}
	for seed := range 500 {
		rng := testkit.Rand(seed)
		sizes, examples := make([]int, 1+rng.IntN(4)), make([]Example, rng.IntN(8))
		for a := range sizes {
			sizes[a] = 1 + rng.IntN(3)
		}
		for i := range examples {
			examples[i].Positive = rng.IntN(4) == 0
			for _, size := range sizes {
				examples[i].Values = append(examples[i].Values, rng.IntN(size))
			}
		}
		space := testkit.Must(Learn(t.Context(), sizes, examples))
		var general, specific []Concept
		for _, c := range space.Members {
			if !slices.ContainsFunc(space.Members, func(other Concept) bool { return above(other, c) }) {
				general = append(general, c)
			}
			if !slices.ContainsFunc(space.Members, func(other Concept) bool { return above(c, other) }) {
				specific = append(specific, c)
			}
		}
		last := space.Steps[len(examples)]
		if !slices.Equal(names(general), names(space.General)) || len(specific) > 0 && !slices.Equal(names(specific), names([]Concept{last.FindS})) {
			t.Fatalf("seed %d: G %v and S %v, want %v and %v", seed, space.General, last.FindS, general, specific)
		}
	}
}

func TestALargeSpaceIsRefusedWithItsSize(t *testing.T) {
	if _, err := Learn(t.Context(), slices.Repeat([]int{9}, 7), nil); err == nil || !strings.Contains(err.Error(), "10000001 hypotheses") {
		t.Errorf("got %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Learn(cancelled, []int{2, 2}, nil); err == nil {
		t.Error("a cancelled search finished")
	}
}

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }

// The first of Anscombe's quartet, with the figures that R's lm and logLik give.
func TestLeastSquares(t *testing.T) {
	x := []float64{10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5}
	s := Sample{[][]float64{x}, []float64{8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68}, ones(11)}
	r := testkit.Must(LeastSquares(t.Context(), s))
	expect(t, "fit", 1e-5, append(r.Weights, r.SquaredError, r.LogLikelihood), 3.0000909, 0.5000909, 13.76269, -16.84069)
	floats.AddConst(1e9, x)
	expect(t, "far from the origin", 1e-5, testkit.Must(LeastSquares(t.Context(), s)).Weights[1:], 0.5000909)
	for _, other := range [][]float64{x, ones(11)} {
		if _, err := LeastSquares(t.Context(), Sample{[][]float64{x, other}, s.Target, s.Weights}); err == nil {
			t.Errorf("the needless input %v was accepted", other)
		}
	}
}

// With one input of two values, the best unit gives each value its share of positives: 1/4 and 2/3 here.
func TestSigmoidUnit(t *testing.T) {
	s := Sample{[][]float64{{100, 100, 300, 300}}, []float64{1, 0, 1, 0}, []float64{1, 3, 2, 1}}
	u := testkit.Must(Train(t.Context(), s, 0, 10000))
	expect(t, "shares", 1e-6, []float64{Sigmoid(u.Weights.At(100)), Sigmoid(u.Weights.At(300))}, 1./4, 2./3)
	expect(t, "cross-entropy", 1e-9, u.Trace[len(u.Trace)-1:], -math.Log(1./4*27./64*4./9*1./3))
	for i := range len(u.Trace) - 1 {
		if u.Trace[i+1] > u.Trace[i]+1e-12 || !u.Converged || u.Separates {
			t.Fatalf("step %d of %+v", i, u)
		}
	}
	expect(t, "one step by hand", 1e-12, testkit.Must(Train(t.Context(), s, .01, 1)).Weights, .01*-.5, .01*(-100+150))
	if u := testkit.Must(Train(t.Context(), Sample{[][]float64{{1, 2}}, []float64{0, 1}, ones(2)}, 0, 50)); !u.Separates {
		t.Error("separation went unnoticed")
	}
}

func TestDirichlet(t *testing.T) {
	d := testkit.Must(testkit.Must(NewDirichlet([]float64{2, 2})).After([]float64{7, 3}))
	mode, _ := d.Mode(0)
	expect(t, "Beta(9, 5)", 1e-12, []float64{d.Marginal(0).Mean(), mode}, 9./14, 8./12)
	low, high := Dirichlet{3, .5, .5}.Interval(0, .95) // Beta(3, 1), whose distribution function is p³
	expect(t, "interval", 1e-9, []float64{low, high}, math.Cbrt(.025), math.Cbrt(.975))
	if _, single := (Dirichlet{1, 1}).Mode(0); single {
		t.Error("an even prior has no peak")
	}
	if _, err := NewDirichlet([]float64{0, 1}); err == nil {
		t.Error("an improper prior was accepted")
	}
}

// Many rows are taken in blocks. At the best fit, what is left over is at right angles to every input.
func TestFitsOfManyRowsLeaveNothingToGain(t *testing.T) {
	const rows = 40000
	rng, s := testkit.Rand(1), Sample{Inputs: make([][]float64, 3)}
	for range rows {
		shared := rng.NormFloat64()
		for j := range s.Inputs {
			s.Inputs[j] = append(s.Inputs[j], float64(j-1)*shared+rng.NormFloat64())
		}
		s.Target, s.Weights = append(s.Target, math.Floor(rng.Float64()+Sigmoid(shared))), append(s.Weights, rng.Float64())
	}
	line, unit := testkit.Must(LeastSquares(t.Context(), s)), testkit.Must(Train(t.Context(), s, 0, 1000))
	for _, input := range append(s.Inputs, ones(rows)) {
		var squares, entropy float64
		for i, x := range input {
			at := []float64{s.Inputs[0][i], s.Inputs[1][i], s.Inputs[2][i]}
			squares += s.Weights[i] * x * (s.Target[i] - line.Weights.At(at...))
			entropy += s.Weights[i] * x * (s.Target[i] - Sigmoid(unit.Weights.At(at...)))
		}
		expect(t, "the slopes", 1e-3, []float64{1e5 * squares, entropy}, 0, 0)
	}
}

func TestManyInputsAreFittedInPanels(t *testing.T) {
	for _, rows := range []int{151, 620} { // as few as there are weights, and a last block that is shorter than it is wide
		rng, s, want := testkit.Rand(rows), Sample{Target: ones(rows), Weights: ones(rows)}, []float64{1}
		for j := range 150 {
			input := make([]float64, rows)
			for i := range input {
				input[i] = rng.NormFloat64()
				s.Target[i] += float64(j) * input[i]
			}
			s.Inputs, want = append(s.Inputs, input), append(want, float64(j))
		}
		expect(t, "the weights", 1e-6, testkit.Must(LeastSquares(t.Context(), s)).Weights, want...)
	}
}
