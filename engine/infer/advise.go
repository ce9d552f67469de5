package infer

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
)

// Advice ranks what to observe next.
type Advice struct {
	// Entropy is the uncertainty that remains about the target, in bits.
	Entropy float64
	// Candidates has every other unobserved node, the most telling first.
	Candidates []Candidate
	// Approximate means that the posteriors behind the figures were sampled.
	Approximate bool
}

// A Candidate is a node that could be observed.
type Candidate struct {
	Node int
	// Bits is its mutual information with the target: how far observing it is expected to cut the entropy.
	Bits float64
}

// negligible is the size below which a difference of probabilities is taken for rounding.
const negligible = 1e-12

// Advise measures I(target; X | findings) for every unobserved X, from the posteriors under each state of the target.
func Advise(ctx context.Context, net *network.Network, findings []network.Finding, target int) (*Advice, error) {
	q, now, err := askAbout(ctx, net, findings, target, Automatic)
	if err != nil {
		return nil, err
	}
	advice := &Advice{Entropy: entropy(now.Posteriors[target])}
	connected := q.net.Graph().Connected(target, q.observed())
	relevant := []int{}
	for v := range net.Len() {
		if connected[v] && v != target {
			relevant = append(relevant, v)
		}
	}
	var states []cases.State
	var shares []float64
	for state, p := range now.Posteriors[target] {
		if p > 0 {
			states, shares = append(states, cases.State(state)), append(shares, p)
		}
	}
	posteriors, exact, err := q.given(ctx, target, states, relevant)
	if err != nil {
		return nil, err
	}
	advice.Approximate = !exact || now.Method != Exact
	for v := range net.Len() {
		if v == target || q.state(v) != cases.Gap {
			continue
		}
		// I(T; X) = H(Σ_t P(t) P(X | t)) − Σ_t P(t) H(X | t)
		mixture, conditional := make([]float64, len(net.Node(v).States)), 0.0
		for i := 0; connected[v] && i < len(shares); i++ {
			floats.AddScaled(mixture, shares[i], posteriors[i][v])
			conditional += shares[i] * entropy(posteriors[i][v])
		}
		advice.Candidates = append(advice.Candidates, Candidate{v, tidy(max(entropy(mixture)-conditional, 0))})
	}
	slices.SortFunc(advice.Candidates, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(b.Bits, a.Bits), cmp.Compare(net.Node(a.Node).Name, net.Node(b.Node).Name))
	})
	return advice, nil
}

// given finds the targets' posteriors if an unobserved node were seen in each of some states.
func (q *question) given(ctx context.Context, node int, states []cases.State, targets []int) (posteriors [][][]float64, exact bool, err error) {
	rows := q.row.Subset(make([]int, len(states)))
	rows.Columns[node] = states
	in := q.inquire(rows, targets, MaxCells)
	if exact, err = in.solveExactly(ctx, false); exact || err != nil {
		return in.posteriors, exact, err
	}
	for i, state := range states {
		findings := with(q.findings, q.net.Node(node).Variable, int(state))
		sampled, err := Query(ctx, q.original, findings, Options{Method: Importance, Targets: in.open})
		if err != nil {
			return nil, false, err
		}
		for _, v := range in.open {
			in.posteriors[i][v] = sampled.Posteriors[v]
		}
	}
	return in.posteriors, false, nil
}

// tidy rounds away noise, so that equal figures tie.
func tidy(x float64) float64 { return math.Round(x/negligible) / (1 / negligible) }

// askAbout poses a question about a target that must not be among the hard findings, and finds its posterior.
func askAbout(ctx context.Context, net *network.Network, findings []network.Finding, target int, method Method) (*question, *Answer, error) {
	q, err := ask(ctx, net, findings)
	if err != nil {
		return nil, nil, err
	}
	if q.state(target) != cases.Gap {
		return nil, nil, i18n.Errorf("the target %q is already fixed by the evidence", net.Node(target).Name)
	}
	answer, err := Query(ctx, net, findings, Options{Method: method, Targets: []int{target}})
	return q, answer, err
}

func (q *question) observed() (nodes []int) {
	for v := range q.net.Len() {
		if q.state(v) != cases.Gap {
			nodes = append(nodes, v)
		}
	}
	return nodes
}

func with(findings []network.Finding, variable cases.Variable, state int) []network.Finding {
	return append(slices.Clip(findings), network.Finding{Variable: variable.Name, State: variable.States[state]})
}

func entropy(distribution []float64) float64 {
	bits := 0.0
	for _, p := range distribution {
		if p > 0 {
			bits -= p * math.Log2(p)
		}
	}
	return max(bits, 0)
}

// Connected marks the nodes that are d-connected to a source, given the findings and some further nodes
// observed in any state. Interventions cut arcs, and soft evidence opens colliders without blocking paths.
func Connected(ctx context.Context, net *network.Network, findings []network.Finding, given []int, source int) ([]bool, error) {
	q, err := ask(ctx, net, findings)
	if err != nil {
		return nil, err
	}
	// The source's own finding is set aside: the question is what knowing it tells.
	observed := slices.DeleteFunc(append(q.observed(), given...), func(v int) bool { return v == source })
	return q.net.Graph().Connected(source, observed)[:net.Len()], nil
}
