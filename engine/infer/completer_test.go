package infer

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/testkit"
)

// withZeros sets about a third of the probabilities to zero.
func withZeros(rng *rand.Rand, net *network.Network) *network.Network {
	tables := make([][]float64, net.Len())
	for v := range tables {
		tables[v] = slices.Clone(net.Node(v).CPT)
		for i := range tables[v] {
			if rng.IntN(3) == 0 {
				tables[v][i] = 0
			}
		}
		network.Normalise(tables[v], len(net.Node(v).States))
	}
	return net.WithTables(tables, nil)
}

// randomNetwork has zeros for every other seed.
func randomNetwork(seed, nodes int) (*network.Network, *rand.Rand) {
	rng := testkit.Rand(seed)
	net := testkit.Network(rng, nodes, 4, 3)
	if seed%2 == 1 {
		net = withZeros(rng, net)
	}
	return net, rng
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func nearTables(t *testing.T, what string, got, want [][]float64, tolerance float64) {
	t.Helper()
	for v := range want {
		for i := range want[v] {
			near(t, what, got[v][i], want[v][i], tolerance)
		}
	}
}

func TestExpectMatchesBruteForce(t *testing.T) {
	for seed := range 60 {
		net, rng := randomNetwork(seed, 1+seed%8)
		set := testkit.Must(net.Sample(t.Context(), 40, rng.Float64(), uint64(seed)))
		for range set.Rows * (seed % 3 / 2) {
			set.Weights = append(set.Weights, float64(rng.IntN(4))/2)
		}
		c := Prepare(net, set)
		for _, net := range []*network.Network{net, net.Randomised(rng), net} {
			if rng.IntN(4) == 0 {
				c.Forget()
			}
			want, wantLog := testkit.Expect(net, set)
			got, likelihood, err := c.Expect(t.Context(), net)
			if err != nil || likelihood.Approximate > 0 {
				t.Fatal(err, likelihood)
			}
			nearTables(t, "count", got, want, 1e-9)
			near(t, "Expect's likelihood", likelihood.Log, wantLog, 1e-9)
			near(t, "likelihood", testkit.Must(c.LogLikelihood(t.Context(), net)).Log, wantLog, 1e-9)
		}
	}
}

// What ExpectRelevant leaves out is in proportion to the present tables, so it moves no fixed point of EM.
func TestRelevantCountsLackOnlyWhatTheTablesImply(t *testing.T) {
	for seed := range 30 {
		net, _ := randomNetwork(seed, 2+seed%7)
		set := testkit.Must(net.Sample(t.Context(), 200, 0.5, uint64(seed)))
		all, wantLog := testkit.Expect(net, set)
		relevant, likelihood, err := Prepare(net, set).ExpectRelevant(t.Context(), net)
		near(t, "likelihood", testkit.Must(likelihood, err).Log, wantLog, 1e-9)
		for v := range all {
			node, lacking := net.Node(v), floats.SubTo(make([]float64, len(all[v])), all[v], relevant[v])
			for i, count := range lacking {
				near(t, "count", count, node.CPT[i]*floats.Sum(lacking[i-i%len(node.States):][:len(node.States)]), 1e-9)
			}
			if len(net.Graph().Children()[v]) == 0 { // a leaf is barren wherever it is a gap
				gaps := set.Rows - len(slices.DeleteFunc(slices.Clone(set.Columns[v]), func(s cases.State) bool { return s == cases.Gap }))
				near(t, "cases left out", floats.Sum(lacking), float64(gaps), 1e-9)
			}
		}
	}
}

func TestCompletionsHaveTheExpectedCounts(t *testing.T) {
	const rows, copies = 1500, 24
	for seed := range 6 {
		net, _ := randomNetwork(seed, 12)
		set := testkit.Must(net.Sample(t.Context(), rows, 0.6, 1))
		want, exact, _ := Prepare(net, set).Expect(t.Context(), net)
		for _, limit := range []int{MaxCells, 1} {
			c := Prepare(net, set)
			c.Limit = limit
			for name, complete := range map[string]func() (*cases.Set, Likelihood, error){
				"Draw":  func() (*cases.Set, Likelihood, error) { return c.Draw(t.Context(), net, copies, 7) },
				"Gibbs": func() (*cases.Set, Likelihood, error) { return c.Gibbs(t.Context(), net, copies, 7) },
			} {
				drawn, likelihood, err := complete()
				if err != nil || drawn.HasGaps() || (likelihood.Approximate > 0) != (limit == 1) {
					t.Fatal(name, err, likelihood)
				}
				for v, column := range drawn.Columns {
					for i, state := range column {
						if was := set.Columns[v][i%rows]; was != cases.Gap && was != state {
							t.Fatal(name, "changed an observed cell")
						}
					}
				}
				drawn.Weights = slices.Repeat([]float64{1.0 / copies}, drawn.Rows)
				got, _, err := Prepare(net, drawn).Expect(t.Context(), net)
				if err != nil {
					t.Fatal(name, err)
				}
				nearTables(t, name, got, want, map[string]float64{"Draw": 10, "Gibbs": 35}[name])
				near(t, name, likelihood.Log, exact.Log, 0.005*rows)
			}
			got, _, _ := c.Expect(t.Context(), net)
			nearTables(t, "sampled counts", got, want, 6)
		}
	}
}

func TestResultsDoNotDependOnCores(t *testing.T) {
	net, _ := randomNetwork(2, 30)
	set := testkit.Must(net.Sample(t.Context(), 2000, 0.4, 1))
	run := func(cores int) []any {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		c := Prepare(net, set)
		c.Limit = 500
		counts, first, _ := c.Expect(t.Context(), net)
		relevant, _, _ := c.ExpectRelevant(t.Context(), net)
		drawn, second, _ := c.Draw(t.Context(), net, 4, 1)
		walked, _, _ := c.Gibbs(t.Context(), net, 4, 1)
		return []any{counts, relevant, first, drawn, second, walked}
	}
	if !reflect.DeepEqual(run(1), run(5)) {
		t.Error("1 and 5 cores disagree")
	}
}

func TestImpossibleRowsAreNamed(t *testing.T) {
	copied := []float64{1, 0, 0, 1}
	net := testkit.Must(network.New([]network.Node{binary("A", nil), binary("D", nil), binary("B", copied, 0), binary("C", copied, 2)}))
	set := &cases.Set{Variables: net.Variables(), Rows: 3, Columns: [][]cases.State{{0, 0, 1}, {1, 1, 1}, {0, cases.Gap, 0}, {0, 1, 0}}}
	_, _, err := Prepare(net, set).Expect(t.Context(), net)
	var impossible *ImpossibleRowError
	if !errors.As(err, &impossible) || impossible.Row != 1 || impossible.Rows != 2 || Describe(impossible.Findings) != "A = 0, C = 1" {
		t.Errorf("got %v", err)
	}
}
