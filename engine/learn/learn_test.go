package learn_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/infer"
	"github.com/credence-bn/credence/engine/learn"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/table"
	. "github.com/credence-bn/credence/engine/testkit" //nolint:staticcheck // the helpers read best unqualified
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// garden has strong arcs: A → C ← B, C → D, and D → E.
func garden() *network.Network {
	v := binary("A", "B", "C", "D", "E")
	return Must(network.New([]network.Node{
		{Variable: v[0], CPT: []float64{0.4, 0.6}},
		{Variable: v[1], CPT: []float64{0.5, 0.5}},
		{Variable: v[2], Parents: []int{0, 1}, CPT: []float64{0.95, 0.05, 0.5, 0.5, 0.4, 0.6, 0.05, 0.95}},
		{Variable: v[3], Parents: []int{2}, CPT: []float64{0.85, 0.15, 0.2, 0.8}},
		{Variable: v[4], Parents: []int{3}, CPT: []float64{0.8, 0.2, 0.1, 0.9}},
	}))
}

func ExampleNetwork() {
	set, _ := garden().Sample(context.Background(), 2000, 0.2, 1)
	learned, _ := learn.Network(context.Background(), set, learn.Options{}, nil)
	fmt.Println("SHD", learn.Compare(garden(), learned.Network).SHD)
	// Output: SHD 0
}

var everyWay = []learn.Options{
	{}, {Search: learn.HillClimb}, {Search: learn.Tabu}, {Search: learn.K2}, {Search: learn.PC}, {Search: learn.Tree},
	{Search: learn.TAN, Class: "V0"}, {Criterion: "bdeu"}, {Gaps: learn.SingleArc}, {Gaps: learn.PerCandidate},
	{Gaps: learn.PerCandidate, Method: learn.Gibbs}, {Gaps: learn.DropRows},
}

func TestEveryWayReportsTheLikelihoodOfWhatItReturns(t *testing.T) {
	for i, options := range everyWay {
		set := Must(Network(Rand(i), 4, 3, 2).Sample(t.Context(), 300, float64(min(i, 1+i%2))*0.1, 1))
		learned := Must(learn.Network(t.Context(), set, options, nil))
		if _, want := Expect(learned.Network, learned.Used); math.Abs(learned.Likelihood.Log-want) > 1e-7 {
			t.Errorf("%+v: log-likelihood %f, want %f", options, learned.Likelihood.Log, want)
		}
		if dropped := learned.Used.Rows < set.Rows; dropped != (options.Gaps == learn.DropRows) {
			t.Errorf("%+v used %d rows", options, learned.Used.Rows)
		}
	}
}

func TestEveryWayFindsStrongArcsThroughGaps(t *testing.T) {
	set := Must(garden().Sample(t.Context(), 3000, 0.2, 7))
	for _, options := range []learn.Options{{}, {Search: learn.Tabu}, {Search: learn.PC}, {Search: learn.K2, Order: []string{"A", "B", "C", "D", "E"}},
		{Gaps: learn.SingleArc}, {Gaps: learn.PerCandidate}} {
		// Searches that are greedy over arcs may turn some round, and add one to make up for it.
		d := learn.Compare(garden(), Must(learn.Network(t.Context(), set, options, nil)).Network)
		if len(d.Lost) > 0 || len(d.Added) > 1 || options.Gaps == "" && d.SHD > 0 {
			t.Errorf("%+v: %+v", options, d)
		}
	}
}

func TestResultsDependOnNeitherColumnOrderNorCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, missing := range []float64{0, 0.2} {
		set := Must(Network(Rand(3), 14, 3, 3).Sample(t.Context(), 1500, missing, 1))
		runtime.GOMAXPROCS(1)
		first := Must(learn.Network(t.Context(), set, learn.Options{}, nil)).Network
		runtime.GOMAXPROCS(3)
		second := Must(learn.Network(t.Context(), set.Select(Rand(4).Perm(14)), learn.Options{}, nil)).Network
		for _, a := range first.Nodes() {
			v, _ := second.Index(a.Name)
			if b := second.Node(v); !slices.Equal(first.Names(a.Parents), second.Names(b.Parents)) || !slices.Equal(a.CPT, b.CPT) {
				t.Errorf("with %g gaps, %s differs", missing, a.Name)
			}
		}
	}
}

func TestStructuralEMFindsAHiddenCause(t *testing.T) {
	truth, set := hiddenCause(t, "A", "B", "C", "D")
	for _, gaps := range []learn.Gaps{learn.StructuralEM, learn.SingleArc} {
		learned := Must(learn.Network(t.Context(), set, learn.Options{Gaps: gaps}, nil)).Network
		if d := learn.Compare(truth, learned); d.SHD != 0 {
			t.Errorf("%s: %+v", gaps, d)
		}
		checkHiddenCause(t, learned)
	}
}

func TestKnowledgeIsObeyed(t *testing.T) {
	drawn := Must(network.New([]network.Node{{Variable: binary("D")[0], Parents: []int{1}, CPT: []float64{0.7, 0.3, 0.4, 0.6}}, {Variable: binary("E")[0]}}))
	knowledge := network.Knowledge{Required: []network.Arc{{From: "B", To: "A"}}, Forbidden: []network.Arc{{From: "C", To: "E"}},
		Tiers: [][]string{{"C"}, {"A", "B"}}, Locked: []string{"D"}}
	for _, missing := range []float64{0, 0.2} {
		learned := Must(learn.Network(t.Context(), Must(garden().Sample(t.Context(), 2000, missing, 1)), learn.Options{Drawn: drawn, Knowledge: knowledge}, nil))
		net, graph := learned.Network, learned.Network.Graph()
		if !graph.HasArc(1, 0) || graph.HasArc(2, 4) || graph.HasArc(0, 2) || graph.HasArc(1, 2) || !graph.HasArc(2, 0) ||
			!slices.Equal(graph[3], []int{4}) || !slices.Equal(net.Node(3).CPT, drawn.Node(0).CPT) || slices.Contains(learned.Undecided, knowledge.Required[0]) {
			t.Errorf("with %g gaps: %v", missing, graph)
		}
	}
}

func TestContradictionsAreRefused(t *testing.T) {
	set, ab, ba := Must(garden().Sample(t.Context(), 50, 0, 1)), network.Arc{From: "A", To: "B"}, network.Arc{From: "B", To: "A"}
	for want, options := range map[string]learn.Options{
		"cycle: A → B → A":   {Knowledge: network.Knowledge{Required: []network.Arc{ab, ba}}},
		"A → B is required":  {Knowledge: network.Knowledge{Required: []network.Arc{ab}, Forbidden: []network.Arc{ab}}},
		"B → A is required":  {Knowledge: network.Knowledge{Required: []network.Arc{ba}, Tiers: [][]string{{"A"}, {"B"}}}},
		`no variable "Z"`:    {Knowledge: network.Knowledge{Tiers: [][]string{{"Z"}}}},
		"leaves out C, D, E": {Search: learn.K2, Order: []string{"A", "B"}},
		"needs a class":      {Search: learn.TAN},
	} {
		if _, err := learn.Network(t.Context(), set, options, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDerivedColumnsHangFromTheirSources(t *testing.T) {
	set := Must(garden().Sample(t.Context(), 2000, 0, 1))
	set.Variables, set.Columns = append(set.Variables, binary("Copy")...), append(set.Columns, set.Columns[2])
	for seed := range uint64(5) {
		graph := Must(learn.Network(t.Context(), set, learn.Options{Seed: seed}, nil)).Network.Graph()
		if want := append(garden().Graph().Clone(), []int{2}); dag.SHD(graph, want) != 0 {
			t.Errorf("seed %d: %v", seed, graph)
		}
	}
}

func TestCancellingKeepsTheBestSoFar(t *testing.T) {
	for i, options := range everyWay {
		for _, missing := range []float64{0, 0.2} {
			ctx, cancel := context.WithCancel(t.Context())
			set := Must(Network(Rand(i), 6, 3, 2).Sample(ctx, 500, missing, 1))
			learned, err := learn.Network(ctx, set, options, func(p learn.Progress) {
				if p.Network().Len() != 6 || p.Step == 2 {
					cancel()
				}
			})
			if err != nil || (learned.Stop == em.Cancelled) != (ctx.Err() != nil) {
				t.Fatalf("%+v: %+v, %v", options, learned, err)
			}
			if want := Must(infer.Prepare(learned.Network, learned.Used).LogLikelihood(t.Context(), learned.Network)); math.Abs(want.Log-learned.Likelihood.Log) > 1e-6 {
				t.Errorf("%+v: log-likelihood %f, want %f", options, learned.Likelihood.Log, want.Log)
			}
			cancel()
			if learned, err = learn.Network(ctx, set, options, nil); !errors.Is(err, context.Canceled) {
				t.Errorf("%+v, cancelled before it began: %+v, %v", options, learned, err)
			}
		}
	}
}

func TestBootstrapIsSureOfStrongArcs(t *testing.T) {
	set := Must(garden().Sample(t.Context(), 2000, 0, 1))
	weighted := *set
	weighted.Weights = slices.Repeat([]float64{1}, set.Rows)
	for _, set := range []*cases.Set{set, &weighted} {
		average := Must(learn.Bootstrap(t.Context(), set, learn.Options{}, 30, 0.5, nil))
		if d := learn.Compare(garden(), average.Network); d.Shared != 4 || d.SHD != 0 {
			t.Errorf("%+v", d)
		}
		for i, s := range average.Strengths {
			if i < 4 && (s.Confidence < 1 || s.Direction < 0.7) || i >= 4 && s.Confidence > 0.4 {
				t.Errorf("strength %d is %+v", i, s)
			}
		}
	}
}

func TestCompareMatchesNodesByName(t *testing.T) {
	first := Must(network.Uniform(binary("A", "B", "C", "X"), dag.Graph{nil, {0}, {1}, {2}}))
	second := Must(network.Uniform(binary("C", "B", "A", "Y"), dag.Graph{nil, {0, 2}, nil, {2}}))
	want := learn.Difference{SHD: 4, Shared: 1, Added: []network.Arc{{From: "A", To: "Y"}}, Lost: []network.Arc{{From: "C", To: "X"}},
		Reversed: []network.Arc{{From: "C", To: "B"}}, OnlyFirst: []string{"X"}, OnlySecond: []string{"Y"}}
	if got := learn.Compare(first, second); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestCrossValidationNearsTheTruthAndSeesOnlyTrainingRows(t *testing.T) {
	set := Must(garden().Sample(t.Context(), 4000, 0, 1))
	v := Must(learn.CrossValidate(t.Context(), table.FromCases(set), "E", 4, 1, func(ctx context.Context, rows *table.Table) (*network.Network, error) {
		if rows.Rows() != 3000 {
			t.Errorf("trained on %d rows", rows.Rows())
		}
		coded, _, err := rows.Cases(ctx, "")
		if err != nil {
			return nil, err
		}
		return Must(learn.Network(ctx, coded, learn.Options{}, nil)).Network, nil
	}, nil))
	copies := 0.0 // the best guess at E is D
	for row := range set.Rows {
		if set.Columns[3][row] == set.Columns[4][row] {
			copies++
		}
	}
	_, truth := Expect(garden(), set)
	if accuracy := Must(v.Predictions.Evaluate(t.Context())).Accuracy; math.Abs(accuracy-copies/4000) > 1e-9 || math.Abs(v.LogLikelihood-truth/4000) > 0.01 {
		t.Errorf("accuracy %f, want %f; log-likelihood %f, want %f", accuracy, copies/4000, v.LogLikelihood, truth/4000)
	}
}

// BenchmarkWaysWithGaps compares structural EM with the two-level search, for time and for observed BIC.
func BenchmarkWaysWithGaps(b *testing.B) {
	set := Must(Network(Rand(1), 15, 3, 2).Sample(b.Context(), 2000, 0.2, 1))
	for _, gaps := range []learn.Gaps{learn.StructuralEM, learn.SingleArc, learn.PerCandidate} {
		b.Run(string(gaps), func(b *testing.B) {
			for b.Loop() {
				learned := Must(learn.Network(b.Context(), set, learn.Options{Gaps: gaps}, nil))
				b.ReportMetric(learned.Network.BIC(learned.Likelihood.Log, set.Total()), "BIC")
			}
		})
	}
}

func TestTallDataIsRefinedOnAllItsRows(t *testing.T) {
	// The arc B → E is too weak to show in a sample of an eighth of the rows.
	nodes := garden().Nodes()
	nodes[4].Parents, nodes[4].CPT = []int{3, 1}, []float64{0.8, 0.2, 0.787, 0.213, 0.1, 0.9, 0.11, 0.89}
	truth := Must(network.New(nodes))
	for _, missing := range []float64{0, 0.1} {
		learned := Must(learn.Network(t.Context(), Must(truth.Sample(t.Context(), 200_000, missing, 1)), learn.Options{}, nil))
		if d := learn.Compare(truth, learned.Network); d.SHD != 0 || learned.Used.Rows != 200_000 {
			t.Errorf("with %g gaps: %+v", missing, d)
		}
	}
}
