package search_test

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/count"
	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/search"
	"github.com/credence-bn/credence/engine/testkit"
)

func problem(set *cases.Set, criterion search.Criterion) *search.Problem {
	return &search.Problem{Counts: testkit.Must(count.New(context.Background(), set, 1)), Score: search.Score{Criterion: criterion, SampleSize: 1}}
}

func randomProblem(t testing.TB, seed, nodes, rows int) *search.Problem {
	return problem(testkit.Must(testkit.Network(testkit.Rand(seed), nodes, 3, 3).Sample(t.Context(), rows, 0, 1)), search.BIC)
}

func eightRows() *cases.Set {
	return &cases.Set{Rows: 8, Columns: [][]cases.State{{0, 0, 0, 0, 1, 1, 1, 1}, {0, 0, 0, 1, 0, 1, 1, 1}},
		Variables: []cases.Variable{{Name: "A", States: []string{"a0", "a1"}}, {Name: "B", States: []string{"b0", "b1"}}}}
}

func ExampleProblem_HillClimb() {
	counts, _ := count.New(context.Background(), eightRows(), 1)
	p := search.Problem{Counts: counts, Score: search.Score{Criterion: search.BIC}}
	graph := p.HillClimb(context.Background(), make(dag.Graph, 2))
	fmt.Printf("%d arc, BIC %.3f\n", graph.Arcs(), p.Total(graph))
	// Output: 1 arc, BIC -13.163
}

func TestScoresOfEightRows(t *testing.T) {
	for criterion, want := range map[search.Criterion][2]float64{
		search.BIC:  {-13.16302, -13.16980},
		search.AIC:  {-10.04386 - 3, -11.09035 - 2},
		search.BDeu: {-14.08163, -13.68372},
		search.K2:   {-math.Log(630 * 20 * 20), -math.Log(630 * 630)}, // 9!/(4! 4!) = 630 and 5!/3! = 20
	} {
		p := problem(eightRows(), criterion)
		for i, graph := range []dag.Graph{{nil, {0}}, {{1}, nil}, {nil, nil}} {
			if got := p.Total(graph); math.Abs(got-want[i/2]) > 1.5e-5 {
				t.Errorf("%s of %v = %.6f, want %.6f", criterion, graph, got, want[i/2])
			}
		}
	}
}

func TestATollIsPaidFromTheThirdParentAndEquivalentGraphsStillTie(t *testing.T) {
	p := randomProblem(t, 1, 4, 200)
	p.Score.Leniency, p.Score.Shown = 0.5, []float64{0.2, 1, 0.7, 0.4}
	full, reversed := dag.Graph{nil, {0}, {0, 1}, {0, 1, 2}}, dag.Graph{{1, 2, 3}, {2, 3}, {3}, nil}
	free := p.Total(full)
	p.Score.Toll = 3
	if got, other := p.Total(full), p.Total(reversed); got != free-3 || math.Abs(other-got) > 1e-5 {
		t.Errorf("the graphs score %f and %f, and %f with no toll", got, other, free)
	}
}

// optimum is the best score of any graph, by dynamic programming over subsets.
func optimum(p *search.Problem) float64 {
	n := p.Counts.Len()
	family := make([][]float64, n) // the best score with parents from a subset
	for v := range family {
		family[v] = make([]float64, 1<<n)
		for subset := range 1 << n {
			if subset>>v&1 == 1 {
				continue
			}
			var parents []int
			family[v][subset] = math.Inf(-1)
			for rest := subset; rest != 0; rest &= rest - 1 {
				parents = append(parents, bits.TrailingZeros(uint(rest)))
				family[v][subset] = max(family[v][subset], family[v][subset&^(rest&-rest)])
			}
			family[v][subset] = max(family[v][subset], p.Family(v, parents))
		}
	}
	best := make([]float64, 1<<n)
	for subset := 1; subset < 1<<n; subset++ {
		best[subset] = math.Inf(-1)
		for v := range n {
			if rest := subset &^ (1 << v); rest != subset {
				best[subset] = max(best[subset], best[rest]+family[v][rest])
			}
		}
	}
	return best[1<<n-1]
}

func TestOrdersFindsTheOptimumOfSmallProblems(t *testing.T) {
	const problems = 30
	solved := 0
	for seed := range problems {
		p, empty := randomProblem(t, seed, 8, 2000), make(dag.Graph, 8)
		climbed, tabu := p.Total(p.HillClimb(t.Context(), empty)), p.Total(p.Tabu(t.Context(), empty))
		ordered, best := p.Total(p.Orders(t.Context(), empty, search.Thorough, 1)), optimum(p)
		if ordered < climbed || tabu < climbed || max(ordered, tabu) > best+1e-6 {
			t.Errorf("seed %d: climbing %f, tabu %f, orders %f, optimum %f", seed, climbed, tabu, ordered, best)
		}
		if ordered > best-1e-3 {
			solved++
		}
	}
	if solved < problems*9/10 {
		t.Errorf("found the optimum of only %d of %d problems", solved, problems)
	}
}

func TestHillClimbEndsAtALocalOptimum(t *testing.T) {
	for seed := range 20 {
		p := randomProblem(t, seed, 7, 500)
		p.Score.Criterion = []search.Criterion{search.BIC, search.AIC, search.BDeu, search.K2}[seed%4]
		graph := p.HillClimb(t.Context(), make(dag.Graph, 7))
		for pair := range 7 * 7 {
			for _, neighbour := range p.Rules.Neighbours(graph, pair/7, pair%7) {
				if p.Total(neighbour) > p.Total(graph)+1e-3 {
					t.Errorf("seed %d: %v beats %v", seed, neighbour, graph)
				}
			}
		}
	}
}

func searches(ctx context.Context, p *search.Problem) map[string]dag.Graph {
	start := p.Rules.Admit(p.Counts.Len(), nil)
	order, _ := start.Order()
	return map[string]dag.Graph{
		"hc": p.HillClimb(ctx, start), "tabu": p.Tabu(ctx, start), "step": p.Step(ctx, start), "k2": p.Greedy(ctx, order),
		"order": p.Orders(ctx, start, search.Thorough, 1), "tree": p.Tree(ctx), "tan": p.TAN(ctx, 0),
		"pc": search.PC(ctx, len(start), p.GSquared, 0.05, p.Rules),
	}
}

func TestEverySearchObeysTheRules(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for seed := range 40 {
		rng, p := testkit.Rand(seed+100), randomProblem(t, seed, 9, 1500)
		required, forbidden := testkit.Graph(rng, 9, 1), testkit.Graph(rng, 9, 6)
		p.Rules = search.Rules{Required: required, MaxParents: 2,
			Forbids: func(from, to int) bool { return forbidden.HasArc(from, to) && !required.HasArc(from, to) }}
		for _, ctx := range []context.Context{t.Context(), cancelled} {
			for name, graph := range searches(ctx, p) {
				_, cycle := graph.Order()
				if cycle != nil || slices.ContainsFunc(graph, func(parents []int) bool { return len(parents) > 2 }) ||
					slices.ContainsFunc(graph.List(), func(a dag.Arc) bool { return p.Rules.Forbids(a.From, a.To) }) ||
					slices.ContainsFunc(required.List(), func(a dag.Arc) bool { return !graph.HasArc(a.From, a.To) }) {
					t.Errorf("seed %d: %s gave %v", seed, name, graph)
				}
			}
		}
	}
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	p := randomProblem(t, 1, 25, 3000)
	alone := searches(t.Context(), p)
	runtime.GOMAXPROCS(5)
	if together := searches(t.Context(), p); !reflect.DeepEqual(alone, together) {
		t.Errorf("one core gave %v, five gave %v", alone, together)
	}
}

func TestPCRecoversTheClassFromAnOracle(t *testing.T) {
	for seed := range 200 {
		truth := testkit.Graph(testkit.Rand(seed), []int{9, 9, 9, 16}[seed%4], 3)
		oracle := func(x int, given, others []int) []float64 {
			connected, values := truth.Connected(x, given), make([]float64, len(others))
			for i, y := range others {
				if !connected[y] {
					values[i] = 1
				}
			}
			return values
		}
		if found := search.PC(t.Context(), len(truth), oracle, 0.05, search.Rules{}); dag.SHD(found, truth) != 0 {
			t.Errorf("seed %d: found %v for %v", seed, found, truth)
		}
	}
}

func TestGSquaredOfEightRows(t *testing.T) {
	// G² = 2 (11.09035 − 10.04386) on one degree of freedom, where P(χ² > g) = erfc(√(g/2)).
	want := math.Erfc(math.Sqrt(11.09035 - 10.04386))
	if got := problem(eightRows(), search.BIC).GSquared(0, nil, []int{1})[0]; math.Abs(got-want) > 1e-5 {
		t.Errorf("got %f, want %f", got, want)
	}
}

func TestTreesAreTheMostLikely(t *testing.T) {
	const n = 5
	for seed := range 10 {
		p := randomProblem(t, seed, n, 400)
		p.Score.Leniency = 1 // the score is now the log-likelihood
		bestTree, bestTAN := math.Inf(-1), math.Inf(-1)
		for code := range n * n * n * n * n {
			tree, tan := make(dag.Graph, n), make(dag.Graph, n)
			for v, rest := 0, code; v < n; v, rest = v+1, rest/n {
				if rest%n != v {
					tree[v] = []int{rest % n}
				}
				if v > 0 {
					tan[v] = slices.Compact(append([]int{0}, tree[v]...))
				}
			}
			if _, cycle := tree.Order(); cycle == nil {
				bestTree, bestTAN = max(bestTree, p.Total(tree)), max(bestTAN, p.Total(tan))
			}
		}
		if tree, tan := p.Total(p.Tree(t.Context())), p.Total(p.TAN(t.Context(), 0)); math.Abs(tree-bestTree) > 1e-3 || math.Abs(tan-bestTAN) > 1e-3 {
			t.Errorf("seed %d: tree %f of %f, TAN %f of %f", seed, tree, bestTree, tan, bestTAN)
		}
	}
}

func TestAShortlistRulesOutMostPairsAndLosesLittle(t *testing.T) {
	const nodes = 300
	p, empty := randomProblem(t, 1, nodes, 500), make(dag.Graph, nodes)
	narrow, shortlist, graph := *p, new(search.Shortlist), empty
	for round := range 2 {
		narrow.Rules = shortlist.Rules(t.Context(), p, graph, round)
		graph = narrow.HillClimb(t.Context(), graph)
	}
	allowed := 0
	for pair := range nodes * nodes {
		if narrow.Rules.Allows(pair/nodes, pair%nodes) {
			allowed++
		}
	}
	share := (p.Total(graph) - p.Total(empty)) / (p.Total(p.HillClimb(t.Context(), empty)) - p.Total(empty))
	if allowed > nodes*nodes/4 || share < 0.98 {
		t.Errorf("%d arcs are allowed, and give %.3f of the gain", allowed, share)
	}
}
