package infer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
)

// An ImpossibleError tells of evidence that has probability zero.
type ImpossibleError struct {
	// Findings cannot all hold, though without any one of them the rest could.
	Findings []network.Finding
}

func (e *ImpossibleError) Error() string {
	return i18n.T("Impossible evidence: %s has probability zero", Describe(e.Findings))
}

// Describe writes findings as people read them, as in "A = a0, do(B = b1), C ~ 0.8 : 0.2".
func Describe(findings []network.Finding) string {
	parts := make([]string, len(findings))
	for i, f := range findings {
		switch {
		case f.Likelihood != nil:
			numbers := make([]string, len(f.Likelihood))
			for k, x := range f.Likelihood {
				numbers[k] = strconv.FormatFloat(x, 'g', 4, 64)
			}
			parts[i] = f.Variable + " ~ " + strings.Join(numbers, " : ")
		case f.Do:
			parts[i] = "do(" + f.Variable + " = " + f.State + ")"
		default:
			parts[i] = f.Variable + " = " + f.State
		}
	}
	return strings.Join(parts, ", ")
}

// Node finds a node by name, or says that there is none.
func Node(net *network.Network, name string) (int, error) {
	if v, ok := net.Index(name); ok {
		return v, nil
	}
	for _, variable := range net.Variables() {
		if strings.EqualFold(variable.Name, strings.TrimSpace(name)) {
			return 0, i18n.Errorf("the network has no variable %q; did you mean %q?", name, variable.Name)
		}
	}
	names := make([]string, net.Len())
	for v := range names {
		names[v] = net.Node(v).Name
	}
	return 0, i18n.Errorf("the network has no variable %q; its variables are %s", name, firstFew(names))
}

func firstFew(names []string) string {
	const shown = 12
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}

// State finds a state by name, or says which there are.
func State(variable cases.Variable, name string) (int, error) {
	if state, ok := variable.State(name); ok {
		return state, nil
	}
	return 0, i18n.Errorf("variable %q has no state %q; its states are %s", variable.Name, name, firstFew(variable.States))
}

// A question is a network under some findings, reduced to a single row of plain observations. An
// intervention cuts its node from its parents; soft evidence is an observed child, after the real nodes.
type question struct {
	original *network.Network
	findings []network.Finding
	net      *network.Network
	row      *cases.Set
	// logScale restores the scale of soft evidence, whose likelihoods are divided by their greatest.
	logScale float64
}

// errContradiction stands for findings that give one variable two states, until they have been singled out.
var errContradiction = errors.New("contradictory findings")

func pose(net *network.Network, findings []network.Finding) (*question, error) {
	q := &question{original: net, findings: findings, net: net}
	nodes, states, edited := net.Nodes(), cases.Gaps(net.Len()), false
	for _, f := range findings {
		v, err := Node(net, f.Variable)
		if err != nil {
			return nil, err
		}
		if f.Likelihood != nil {
			child, scale, err := virtualChild(net, v, f, len(nodes))
			if err != nil {
				return nil, err
			}
			nodes, states, edited = append(nodes, child), append(states, 0), true
			q.logScale += math.Log(scale)
			continue
		}
		state, err := State(nodes[v].Variable, f.State)
		if err != nil {
			return nil, err
		}
		if states[v] != cases.Gap && int(states[v]) != state {
			return nil, errContradiction
		}
		if states[v] = cases.State(state); f.Do {
			nodes[v], edited = network.Node{Variable: nodes[v].Variable, CPT: make([]float64, len(nodes[v].States))}, true
			nodes[v].CPT[state] = 1
		}
	}
	if edited {
		var err error
		if q.net, err = network.New(nodes); err != nil {
			return nil, err
		}
	}
	q.row = &cases.Set{Variables: q.net.Variables(), Columns: slices.Collect(slices.Chunk(states, 1)), Rows: 1}
	return q, nil
}

// ask is pose for findings that come from a user.
func ask(ctx context.Context, net *network.Network, findings []network.Finding) (*question, error) {
	q, err := pose(net, findings)
	if errors.Is(err, errContradiction) {
		return nil, &ImpossibleError{conflict(ctx, net, findings)}
	}
	return q, err
}

// virtualChild is Pearl's way to enter a likelihood: a child whose first state is then observed.
func virtualChild(net *network.Network, v int, f network.Finding, number int) (child network.Node, scale float64, err error) {
	if states := len(net.Node(v).States); len(f.Likelihood) != states {
		return child, 0, i18n.Errorf("soft evidence on %q needs a likelihood for each of its %d states, not %d", f.Variable, states, len(f.Likelihood))
	}
	if f.Do {
		return child, 0, i18n.Errorf("an intervention on %q needs one state, not likelihoods", f.Variable)
	}
	if scale = slices.Max(f.Likelihood); !(slices.Min(f.Likelihood) >= 0 && scale > 0) || math.IsInf(scale, 1) {
		return child, 0, i18n.Errorf("the likelihoods of %q must be numbers from 0 up, and not all 0", f.Variable)
	}
	child = network.Node{Variable: cases.Variable{Name: fmt.Sprint("\x00", number), States: []string{"seen", "unseen"}}, Parents: []int{v}}
	for _, x := range f.Likelihood {
		child.CPT = append(child.CPT, x/scale, 1-x/scale)
	}
	return child, scale, nil
}

func (q *question) state(v int) cases.State { return q.row.Columns[v][0] }

// check turns what a pass found wrong with the row into an error about the findings.
func (q *question) check(ctx context.Context, t tally, err error) error {
	switch {
	case err != nil:
		return err
	case len(t.impossible) > 0:
		return &ImpossibleError{conflict(ctx, q.original, q.findings)}
	case len(t.unsolved) > 0:
		return i18n.Errorf("sampling found no case that fits the evidence, which is either impossible or very unlikely")
	}
	return nil
}

func rowFindings(set *cases.Set, row int) (findings []network.Finding) {
	for v, variable := range set.Variables {
		if state := set.Columns[v][row]; state != cases.Gap {
			findings = append(findings, network.Finding{Variable: variable.Name, State: variable.States[state]})
		}
	}
	return findings
}

// conflict shrinks impossible findings to a minimal set. It drops runs of them, of halving length, so a few
// culprits among many findings take few tests.
func conflict(ctx context.Context, net *network.Network, findings []network.Finding) []network.Finding {
	for run := max(len(findings)/2, 1); ; run = (run + 1) / 2 {
		before := len(findings)
		for from := 0; from < len(findings); {
			rest := slices.Concat(findings[:from], findings[min(from+run, len(findings)):])
			if provenImpossible(ctx, net, rest) {
				findings = rest
			} else {
				from += run
			}
		}
		if run == 1 && len(findings) == before { // dropping an intervention can make another finding needless
			return findings
		}
	}
}

func provenImpossible(ctx context.Context, net *network.Network, findings []network.Finding) bool {
	q, err := pose(net, findings)
	if err != nil {
		return errors.Is(err, errContradiction)
	}
	c := limited(q.net, q.row, MaxCells/64)
	p, err := c.pass(ctx, q.net, true)
	if err != nil {
		return false
	}
	p.particles = 1
	t, err := c.tally(ctx, p, sumOnly)
	return err == nil && len(t.impossible) > 0
}
