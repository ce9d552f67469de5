package learn_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/infer"
	"github.com/credence-bn/credence/engine/learn"
	"github.com/credence-bn/credence/engine/network"
	. "github.com/credence-bn/credence/engine/testkit" //nolint:staticcheck // the helpers read best unqualified
)

func binary(names ...string) []cases.Variable {
	var variables []cases.Variable
	for _, name := range names {
		variables = append(variables, cases.Variable{Name: name, States: []string{"0", "1"}})
	}
	return variables
}

// sixteenRows has eight complete rows, and eight in which A is a gap and B is 0.
func sixteenRows() *cases.Set {
	return &cases.Set{Variables: binary("A", "B"), Rows: 5, Weights: []float64{3, 1, 1, 3, 8},
		Columns: [][]cases.State{{0, 0, 1, 1, cases.Gap}, {0, 1, 0, 1, 0}}}
}

func TestFitKeepsTablesThatTheDataSaysNothingOf(t *testing.T) {
	set, own := sixteenRows(), []float64{0.98, 0.02, 0.05, 0.95}
	set.Variables, set.Columns = binary("A", "B", "C"), append(set.Columns, cases.Gaps(set.Rows))
	net := Must(network.Uniform(set.Variables, dag.Graph{nil, {0}, {1}}))
	net = net.WithTables([][]float64{net.Node(0).CPT, net.Node(1).CPT, own}, nil)
	fitted := Must(learn.Fit(t.Context(), net, set, learn.FitOptions{}, nil)).Network
	if !slices.Equal(fitted.Node(2).CPT, own) || fitted.Node(1).CPT[0] < 0.7 {
		t.Errorf("got %v and %v", fitted.Node(1).CPT, fitted.Node(2).CPT)
	}
}

func ExampleFit() {
	set := sixteenRows()
	structure, _ := network.Uniform(set.Variables, dag.Graph{nil, {0}})
	fitted, _ := learn.Fit(context.Background(), structure, set, learn.FitOptions{Prior: learn.Prior{PerCell: new(0.0)}}, nil)
	fmt.Printf("%.3f %.3f\n", fitted.Network.Node(0).CPT, fitted.Network.Node(1).CPT)
	// Output: [0.625 0.375] [0.900 0.100 0.500 0.500]
}

func TestUpdatesAgreeWithEnumeration(t *testing.T) {
	for seed := range 30 {
		rng := Rand(seed)
		truth := Network(rng, 6, 3, 3)
		set, want, prior := Must(truth.Sample(t.Context(), 40, 0.4, 1)), truth.Randomised(rng), float64(seed%3)/2
		got := Must(learn.Fit(t.Context(), want, set, learn.FitOptions{Start: learn.Model, Iterations: new(3), Prior: learn.Prior{PerCell: &prior}}, nil))
		for range 3 {
			counts, _ := Expect(want, set)
			for v := range counts {
				floats.AddConst(prior, counts[v])
				network.Normalise(counts[v], len(want.Node(v).States))
			}
			want = want.WithTables(counts, nil)
		}
		for v := range want.Len() {
			if !floats.EqualApprox(got.Network.Node(v).CPT, want.Node(v).CPT, 1e-10) {
				t.Fatalf("seed %d, node %d: got %v, want %v", seed, v, got.Network.Node(v).CPT, want.Node(v).CPT)
			}
		}
		if _, logLikelihood := Expect(want, set); math.Abs(got.Likelihood.Log-logLikelihood) > 1e-8 {
			t.Errorf("seed %d: log-likelihood %f, want %f", seed, got.Likelihood.Log, logLikelihood)
		}
	}
}

func TestGradientAgreesWithFiniteDifferences(t *testing.T) {
	for seed := range 10 {
		net := Network(Rand(seed), 5, 3, 2)
		set := Must(net.Sample(t.Context(), 30, 0.4, 1))
		counts, _, err := infer.Prepare(net, set).Expect(t.Context(), net)
		if err != nil {
			t.Fatal(err)
		}
		nudged := func(v, cell int, by float64) float64 {
			var tables [][]float64
			for _, node := range net.Nodes() {
				tables = append(tables, slices.Clone(node.CPT))
			}
			tables[v][cell] += by
			_, logLikelihood := Expect(net.WithTables(tables, nil), set)
			return logLikelihood
		}
		for v := range net.Len() {
			cell := seed % len(counts[v])
			theta := net.Node(v).CPT[cell]
			h := theta * 1e-5
			if got, want := counts[v][cell]/theta, (nudged(v, cell, h)-nudged(v, cell, -h))/(2*h); math.Abs(got-want) > 1e-4*(1+want) {
				t.Errorf("seed %d, node %d: gradient %f, want %f", seed, v, got, want)
			}
		}
	}
}

func TestTheObjectiveNeverFalls(t *testing.T) {
	for seed := range 40 {
		net := Network(Rand(seed), 8, 3, 3)
		set := Must(net.Sample(t.Context(), 150, 0.5, 1))
		options := learn.FitOptions{Start: learn.Random, Restarts: 1, Method: []learn.Method{learn.EM, learn.Gradient}[seed%2]}
		if seed%4 > 1 {
			options.Prior.PerCell = new(0.0)
		}
		trace := Must(learn.Fit(t.Context(), net, set, options, nil)).Trace
		for i := 1; i < len(trace); i++ {
			if !(trace[i] >= trace[i-1]-1e-9) {
				t.Fatalf("seed %d: the objective fell from %.12f to %.12f", seed, trace[i-1], trace[i])
			}
		}
		if trace[len(trace)-1] < trace[0]+10 {
			t.Errorf("seed %d: hardly rose: %v", seed, trace)
		}
	}
}

func TestTheThreeLearnersReachOneLikelihood(t *testing.T) {
	for seed := range 3 {
		net := Network(Rand(seed), 6, 3, 2)
		set := Must(net.Sample(t.Context(), 1000, 0.25, 1))
		fit := func(method learn.Method) float64 {
			return Must(learn.Fit(t.Context(), net, set, learn.FitOptions{Method: method, Start: learn.Random}, nil)).Likelihood.Log
		}
		if exact, gibbs, gradient := fit(learn.EM), fit(learn.Gibbs), fit(learn.Gradient); math.Abs(gibbs-exact) > 0.5 || math.Abs(gradient-exact) > 0.05 {
			t.Errorf("seed %d: EM %f, Gibbs %f, gradient %f", seed, exact, gibbs, gradient)
		}
	}
}

// hiddenCause is H, with children that each copy it with probability 0.9, and cases in which H is not seen.
func hiddenCause(t *testing.T, children ...string) (*network.Network, *cases.Set) {
	nodes := []network.Node{{Variable: binary("H")[0], CPT: []float64{0.3, 0.7}}}
	for _, child := range binary(children...) {
		nodes = append(nodes, network.Node{Variable: child, Parents: []int{0}, CPT: []float64{0.9, 0.1, 0.1, 0.9}})
	}
	truth := Must(network.New(nodes))
	set := Must(truth.Sample(t.Context(), 5000, 0, 1))
	set.Columns[0] = cases.Gaps(set.Rows)
	return truth, set
}

func checkHiddenCause(t *testing.T, net *network.Network) {
	t.Helper()
	h, _ := net.Index("H")
	posterior := Must(infer.Query(t.Context(), net, nil, infer.Options{})).Posteriors[h]
	rare := floats.MinIdx(posterior)
	given := Must(infer.Query(t.Context(), net, []network.Finding{{Variable: "H", State: net.Node(h).States[rare]}}, infer.Options{}))
	for v, p := range given.Posteriors {
		if v != h && math.Abs(p[0]-0.9) > 0.04 || math.Abs(posterior[rare]-0.3) > 0.03 {
			t.Errorf("P(H) = %v, and given its rarer state P(%s) = %v", posterior, net.Node(v).Name, p)
		}
	}
}

func TestAHiddenCauseIsRecoveredFromUniformTables(t *testing.T) {
	truth, set := hiddenCause(t, "A", "B", "C")
	for seed := range uint64(5) {
		for _, method := range []learn.Method{learn.EM, learn.Gradient} {
			uniform := Must(network.Uniform(truth.Variables(), truth.Graph()))
			checkHiddenCause(t, Must(learn.Fit(t.Context(), uniform, set, learn.FitOptions{Method: method, Seed: seed}, nil)).Network)
		}
	}
}

func TestLockedAndTrustedTables(t *testing.T) {
	own := Must(network.New([]network.Node{{Variable: binary("A")[0], CPT: []float64{0.2, 0.8}},
		{Variable: binary("B")[0], Parents: []int{0}, CPT: []float64{0.5, 0.5, 1, 0}}}))
	set := sixteenRows().Subset([]int{0, 1, 2, 3})
	options := learn.FitOptions{Locked: []string{"A"}, Prior: learn.Prior{PerCell: new(0.0), Trust: 4}}
	got := Must(learn.Fit(t.Context(), own, set, options, nil)).Network
	if !slices.Equal(got.Node(0).CPT, own.Node(0).CPT) || !floats.EqualApprox(got.Node(1).CPT, []float64{5.0 / 8, 3.0 / 8, 5.0 / 8, 3.0 / 8}, 1e-12) {
		t.Errorf("got %v and %v", got.Node(0).CPT, got.Node(1).CPT)
	}
}

func TestTheDefaultPriorLeavesNoZeroAndPredictsWell(t *testing.T) {
	heldOut := map[float64]float64{}
	const estimated = -1.0
	for seed := range 10 {
		// Tables range from nearly certain to nearly flat, as real ones do.
		truth, power := Network(Rand(seed), 12, 4, 3), []float64{0.3, 1, 8}
		var tables [][]float64
		for v, node := range truth.Nodes() {
			table := slices.Clone(node.CPT)
			for i := range table {
				table[i] = math.Pow(table[i], power[v%3])
			}
			network.Normalise(table, len(node.States))
			tables = append(tables, table)
		}
		truth = truth.WithTables(tables, nil)
		train, test := Must(truth.Sample(t.Context(), 200, 0.1, 1)), Must(truth.Sample(t.Context(), 3000, 0, 2))
		for _, alpha := range []float64{estimated, 0.1, 0.5, 1} {
			var options learn.FitOptions
			if alpha != estimated {
				options.Prior.PerCell = &alpha
			}
			net := Must(learn.Fit(t.Context(), Must(network.Uniform(truth.Variables(), truth.Graph())), train, options, nil)).Network
			if slices.ContainsFunc(net.Nodes(), func(n network.Node) bool { return slices.Min(n.CPT) <= 0 }) {
				t.Errorf("seed %d: a zero with the prior %g", seed, alpha)
			}
			heldOut[alpha] += Must(infer.Prepare(net, test).LogLikelihood(t.Context(), net)).Log
		}
	}
	if heldOut[estimated] < max(heldOut[0.1], heldOut[0.5], heldOut[1]) {
		t.Errorf("a fixed prior predicts better: %v", heldOut)
	}
}

func BenchmarkFit(b *testing.B) {
	net := Network(Rand(1), 40, 3, 2)
	set := Must(net.Sample(b.Context(), 10_000, 0.2, 1))
	for b.Loop() {
		Must(learn.Fit(b.Context(), net, set, learn.FitOptions{Start: learn.Random, Iterations: new(10)}, nil))
	}
}
