package infer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/testkit"
)

// randomFindings mixes the three kinds, and leaves node 0 alone.
func randomFindings(rng *rand.Rand, net *network.Network) (findings []network.Finding) {
	for _, variable := range net.Variables()[1:] {
		f := network.Finding{Variable: variable.Name, State: variable.States[rng.IntN(len(variable.States))]}
		switch rng.IntN(8) {
		case 0:
			f.Do = true
		case 1:
			f.State = ""
			for range variable.States {
				f.Likelihood = append(f.Likelihood, 3*rng.Float64())
			}
		case 2, 3:
		default:
			continue
		}
		findings = append(findings, f)
	}
	return findings
}

// weight is a full state's probability together with the findings, by the truncated product formula.
func weight(net *network.Network, findings []network.Finding, states []cases.State) float64 {
	p, cut := 1.0, map[int]bool{}
	for _, f := range findings {
		v, _ := net.Index(f.Variable)
		if cut[v] = f.Do; f.Likelihood != nil {
			p *= f.Likelihood[states[v]]
		} else if net.Node(v).States[states[v]] != f.State {
			return 0
		}
	}
	for v, state := range states {
		if !cut[v] {
			p *= net.Node(v).Row(net.RowOf(v, states))[state]
		}
	}
	return p
}

func bruteQuery(net *network.Network, findings []network.Finding) (posteriors [][]float64, total, best float64) {
	for _, variable := range net.Variables() {
		posteriors = append(posteriors, make([]float64, len(variable.States)))
	}
	for states := range testkit.Completions(net, cases.Gaps(net.Len())) {
		p := weight(net, findings, states)
		total, best = total+p, max(best, p)
		for v, state := range states {
			posteriors[v][state] += p
		}
	}
	for _, posterior := range posteriors {
		network.Normalise(posterior, len(posterior))
	}
	return posteriors, total, best
}

func TestQueriesMatchBruteForce(t *testing.T) {
	impossibles := 0
	for seed := range 300 {
		net, rng := randomNetwork(seed, 1+seed%8)
		findings := randomFindings(rng, net)
		want, total, best := bruteQuery(net, findings)
		got, err := Query(t.Context(), net, findings, Options{})
		if impossible, ok := errors.AsType[*ImpossibleError](err); ok && total == 0 {
			impossibles++
			checkMinimal(t, net, impossible.Findings)
			continue
		} else if err != nil || got.Errors != nil || got.Note() != "" {
			t.Fatal(seed, err)
		}
		nearTables(t, "posterior", got.Posteriors, want, 1e-12)
		near(t, "evidence", got.LogEvidence, math.Log(total), 1e-12)
		one := testkit.Must(Query(t.Context(), net, findings, Options{Targets: []int{0}}))
		nearTables(t, "one posterior", one.Posteriors, want[:1], 1e-12)

		explanation := testkit.Must(Explain(t.Context(), net, findings))
		near(t, "explanation", math.Log(weight(net, findings, explanation.States)), math.Log(best), 1e-12)
		near(t, "its joint", explanation.LogJoint, math.Log(best), 1e-12)
		near(t, "its posterior", explanation.LogPosterior, math.Log(best/total), 1e-12)
	}
	if impossibles < 10 {
		t.Errorf("only %d cases were impossible", impossibles)
	}
}

func checkMinimal(t *testing.T, net *network.Network, findings []network.Finding) {
	t.Helper()
	if _, total, _ := bruteQuery(net, findings); total > 0 {
		t.Fatalf("%s is possible", Describe(findings))
	}
	for i := range findings {
		if _, total, _ := bruteQuery(net, slices.Delete(slices.Clone(findings), i, i+1)); total == 0 {
			t.Fatalf("%s is not minimal", Describe(findings))
		}
	}
}

// A small limit makes the query use several trees, and then samples.
func TestEveryMethodIsWithinItsErrors(t *testing.T) {
	for _, method := range []Method{Automatic, Importance, Gibbs, LikelihoodWeighting} {
		checked, outside, sampled, errorSum := 0, 0, 0, 0.0
		for seed := range 24 {
			net, rng := randomNetwork(seed, 30)
			findings := randomFindings(rng, net)
			want, err := Query(t.Context(), net, findings, Options{})
			if err != nil {
				continue
			}
			got, err := Query(t.Context(), net, findings, Options{Method: method, Limit: 300, Samples: 4000, Seed: uint64(seed)})
			if err != nil {
				t.Fatal(method, seed, err)
			}
			near(t, "evidence", got.LogEvidence, want.LogEvidence, 0.3)
			if got.Errors == nil {
				nearTables(t, "posterior", got.Posteriors, want.Posteriors, 1e-12)
				continue
			}
			sampled++
			for v, posterior := range want.Posteriors {
				for k, p := range posterior {
					near(t, fmt.Sprint("method ", method, " seed ", seed), got.Posteriors[v][k], p, 6*got.Errors[v][k]+1e-12)
					if checked, errorSum = checked+1, errorSum+got.Errors[v][k]; math.Abs(got.Posteriors[v][k]-p) > 2*got.Errors[v][k]+1e-12 {
						outside++
					}
				}
			}
		}
		if sampled < 3 || outside > checked/15 || errorSum > 0.04*float64(checked) {
			t.Errorf("method %d: %d queries sampled, %d of %d estimates beyond two errors, mean error %g", method, sampled, outside, checked, errorSum/float64(checked))
		}
	}
}

func binary(name string, cpt []float64, parents ...int) network.Node {
	return network.Node{Variable: cases.Variable{Name: name, States: []string{"0", "1"}}, Parents: parents, CPT: cpt}
}

func TestSamplersAreNotConfidentlyWrong(t *testing.T) {
	copied := []float64{1, 0, 0, 1}
	for name, c := range map[string]struct {
		nodes []network.Node
		want  float64
	}{
		"exclusive or": {[]network.Node{binary("A", []float64{0.3, 0.7}), binary("B", nil),
			binary("E", []float64{1, 0, 0, 1, 0, 1, 1, 0}, 0, 1), binary("C", copied, 0)}, 0.3},
		"rare cause": {[]network.Node{binary("A", []float64{1e-7, 1 - 1e-7}), binary("B", copied, 0),
			binary("E", []float64{1, 0, 1e-10, 1 - 1e-10}, 1)}, 1 / 1.001},
	} {
		net := testkit.Must(network.New(c.nodes))
		for _, method := range []Method{Importance, Gibbs, LikelihoodWeighting} {
			got := testkit.Must(Query(t.Context(), net, []network.Finding{{Variable: "E", State: "0"}}, Options{Method: method}))
			near(t, fmt.Sprint(name, " by method ", method), got.Posteriors[0][0], c.want, 4*got.Errors[0][0])
			if got.Note() == "" {
				t.Error("no note")
			}
		}
	}
}

func TestManyChildrenDoNotUnderflow(t *testing.T) {
	nodes, findings := []network.Node{binary("class", nil)}, []network.Finding{}
	for i := range 301 {
		nodes = append(nodes, binary(fmt.Sprint("child", i), []float64{0.999, 0.001, 0.001, 0.999}, 0))
		findings = append(findings, network.Finding{Variable: nodes[i+1].Name, State: fmt.Sprint(i / 151)})
	}
	net := testkit.Must(network.New(nodes))
	got := testkit.Must(Query(t.Context(), net, findings, Options{}))
	near(t, "posterior", got.Posteriors[0][0], 0.999, 1e-9)
	near(t, "evidence", got.LogEvidence, math.Log(0.5)+150*math.Log(0.999*0.001), 1e-9)
	near(t, "explanation", testkit.Must(Explain(t.Context(), net, findings)).LogPosterior, math.Log(0.999), 1e-9)
	walked := testkit.Must(Query(t.Context(), net, findings, Options{Method: Gibbs, Samples: 2000}))
	near(t, "Gibbs", walked.Posteriors[0][0], 0.999, 0.01)
}

// lattice is a square in which each node has those above it and to its left as parents.
func lattice(side int) *network.Network {
	var nodes []network.Node
	for v := range side * side {
		var parents []int
		if v%side > 0 {
			parents = append(parents, v-1)
		}
		if v >= side {
			parents = append(parents, v-side)
		}
		nodes = append(nodes, binary(fmt.Sprint("V", v), nil, parents...))
	}
	return testkit.Must(network.New(nodes)).Randomised(testkit.Rand(1))
}

func TestATreeTooLargeIsRefusedOrSampled(t *testing.T) {
	net := lattice(32)
	findings := []network.Finding{{Variable: "V1023", State: "0"}}
	if _, err := Query(t.Context(), net, findings, Options{Method: Exact, Limit: 1 << 16}); err == nil {
		t.Error("an exact answer was claimed")
	}
	got := testkit.Must(Query(t.Context(), net, findings, Options{Limit: 1 << 16, Samples: 2000}))
	if got.Method != Importance || got.WorstError() > 0.05 {
		t.Errorf("method %d: %s", got.Method, got.Note())
	}
	near(t, "a root far from the evidence", got.Posteriors[0][0], net.Node(0).CPT[0], 4*got.Errors[0][0])
}

func TestCancelledWorkStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Query(ctx, lattice(10), nil, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRowsMatchBruteForce(t *testing.T) {
	for seed := range 40 {
		net, _ := randomNetwork(seed, 2+seed%6)
		set := testkit.Must(net.Sample(t.Context(), 12, 0.5, 1))
		all := slices.Repeat([]bool{true}, net.Len())
		reached := 0.0
		prediction := testkit.Must(Predict(t.Context(), net, set, 0, func(share float64) { reached = share }))
		if reached != 1 {
			t.Errorf("progress ended at %v", reached)
		}
		each := testkit.Must(Fill(t.Context(), net, set, FillOptions{Marginal: true, Probabilities: true, Wanted: all}))
		joint := testkit.Must(Fill(t.Context(), net, set, FillOptions{Probabilities: true, Wanted: all}))
		states := make([]cases.State, net.Len())
		for row := range set.Rows {
			findings := rowFindings(set, row)
			want, total, best := bruteQuery(net, findings)
			joint.Set.Row(states, row)
			near(t, "joint filling", weight(net, findings, states), best, 1e-12)
			near(t, "its probability", joint.Joint[row], best/total, 1e-12)
			for v, column := range set.Columns {
				if near(t, "own filling", want[v][each.Set.Columns[v][row]], slices.Max(want[v]), 1e-9); column[row] == cases.Gap {
					near(t, "its probability", each.Each[v][row], slices.Max(want[v]), 1e-9)
				}
			}
			want, _, _ = bruteQuery(net, slices.DeleteFunc(findings, func(f network.Finding) bool { return f.Variable == "V0" }))
			nearTables(t, "prediction", [][]float64{prediction.Row(row)}, want[:1], 1e-12)
		}
	}
}

func TestAdviceIsMutualInformation(t *testing.T) {
	for seed := range 60 {
		net, rng := randomNetwork(seed, 5)
		findings := randomFindings(rng, net)
		now, total, _ := bruteQuery(net, findings)
		if total == 0 {
			continue
		}
		advice := testkit.Must(Advise(t.Context(), net, findings, 0))
		connected := testkit.Must(Connected(t.Context(), net, findings, nil, 0))
		for i, candidate := range advice.Candidates {
			want := entropy(now[0])
			for state, p := range now[candidate.Node] {
				then, _, _ := bruteQuery(net, with(findings, net.Node(candidate.Node).Variable, state))
				want -= p * entropy(then[0])
			}
			near(t, "bits", candidate.Bits, want, 1e-9)
			if i > 0 && candidate.Bits > advice.Candidates[i-1].Bits {
				t.Fatal("out of order")
			}
			// With random positive tables, d-connection and dependence are the same thing.
			if seed%2 == 0 && connected[candidate.Node] != (want > 1e-13) {
				t.Fatalf("seed %d: node %d shares %g bits, but connected is %v", seed, candidate.Node, want, connected[candidate.Node])
			}
		}
	}
}

func TestSensitivityMatchesEditedTables(t *testing.T) {
	for seed := range 40 {
		net, rng := randomNetwork(seed, 4)
		findings := randomFindings(rng, net)
		if _, total, _ := bruteQuery(net, findings); total == 0 {
			continue
		}
		s := testkit.Must(Sensitivities(t.Context(), net, findings, 0, 1, 0.5, 0))
		if top := testkit.Must(Sensitivities(t.Context(), net, findings, 0, 1, 0.5, 3)).Parameters; !slices.Equal(top, s.Parameters[:min(3, len(s.Parameters))]) {
			t.Fatalf("the top three are %v", top)
		}
		at := func(p Parameter, value float64) float64 {
			nodes := net.Nodes()
			nodes[p.Node].CPT = slices.Clone(nodes[p.Node].CPT)
			row := nodes[p.Node].Row(p.Row)
			scale := (1 - value) / (1 - row[p.State])
			for k := range row {
				row[k] *= scale
			}
			row[p.State] = value
			posteriors, _, _ := bruteQuery(testkit.Must(network.New(nodes)), findings)
			return posteriors[0][1]
		}
		listed := map[[3]int]bool{}
		for _, p := range s.Parameters {
			listed[[3]int{p.Node, p.Row, p.State}] = true
			near(t, "low", p.AtLow, at(p, p.Low), 1e-9)
			near(t, "high", p.AtHigh, at(p, p.High), 1e-9)
			near(t, "slope", p.Slope, (at(p, p.Value+1e-7)-at(p, p.Value-1e-7))/2e-7, 1e-5)
		}
		for v := range net.Len() {
			for row := range net.Node(v).Rows() {
				if value := net.Node(v).Row(row)[0]; value > 0 && value < 1 && !listed[[3]int{v, row, 0}] {
					near(t, "unlisted", at(Parameter{Node: v, Row: row}, value/2), s.Posterior, 1e-7)
				}
			}
		}
	}
}

func TestEmptyInputs(t *testing.T) {
	empty, net := testkit.Must(network.New(nil)), lattice(2)
	for method := range LikelihoodWeighting + 1 {
		if got, err := Query(t.Context(), empty, nil, Options{Method: method}); err != nil || len(got.Posteriors) > 0 || got.LogEvidence != 0 {
			t.Errorf("method %d: %v, %v", method, got, err)
		}
	}
	none := testkit.Must(net.Sample(t.Context(), 0, 0, 1))
	if drawn, likelihood, err := Prepare(net, none).Draw(t.Context(), net, 3, 1); err != nil || drawn.Rows != 0 || likelihood.Log != 0 {
		t.Errorf("no rows: %v, %v", likelihood, err)
	}
}

func TestJointFillingSumsOverHiddenVariables(t *testing.T) {
	for seed := range 60 {
		net, _ := randomNetwork(seed, 6)
		set := testkit.Must(net.Sample(t.Context(), 6, 0.6, 1))
		set.Columns[0], set.Columns[1] = cases.Gaps(set.Rows), cases.Gaps(set.Rows)
		filling := testkit.Must(Fill(t.Context(), net, set, FillOptions{Probabilities: true, Wanted: marked(6, 2, 3, 4, 5)}))
		states := make([]cases.State, 6)
		for row := range set.Rows {
			set.Row(states, row)
			sums, total, best := map[[4]cases.State]float64{}, 0.0, 0.0
			for full, p := range testkit.Completions(net, states) {
				sums[[4]cases.State(full[2:])] += p
				total, best = total+p, max(best, sums[[4]cases.State(full[2:])])
			}
			filling.Set.Row(states, row)
			near(t, "filling", sums[[4]cases.State(states[2:])], best, 1e-12)
			near(t, "its probability", filling.Joint[row], best/total, 1e-12)
		}
	}
}
