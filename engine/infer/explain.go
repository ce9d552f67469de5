package infer

import (
	"context"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/network"
)

// An Explanation is the most probable state of the whole network.
type Explanation struct {
	// States has a state for every node, the observed ones too.
	States []cases.State
	// LogJoint is ln P(states, evidence), and LogPosterior is ln P(states | evidence).
	LogJoint, LogPosterior float64
	// Approximate means that the network was too large for an exact search, so a better explanation may exist.
	Approximate bool
}

// Explain finds the most probable explanation of the findings.
func Explain(ctx context.Context, net *network.Network, findings []network.Finding) (*Explanation, error) {
	q, err := ask(ctx, net, findings)
	if err != nil {
		return nil, err
	}
	evidence, err := Query(ctx, net, findings, Options{Targets: []int{}})
	if err != nil {
		return nil, err
	}
	c, states := limited(q.net, q.row, MaxCells), make([]cases.State, q.net.Len())
	p, err := c.focusedPass(ctx, q.net, focus{})
	if err != nil {
		return nil, err
	}
	p.particles = rowParticles
	q.row.Row(states, 0)
	t, err := c.tally(ctx, p, func(v *visit) float64 {
		best := v.max()
		for i, node := range v.variables {
			states[node] = v.states[i]
		}
		return best
	})
	if err := q.check(ctx, t, err); err != nil {
		return nil, err
	}
	joint := t.logLikelihood + q.logScale
	return &Explanation{states[:net.Len()], joint, min(joint-evidence.LogEvidence, 0), len(t.sampled) > 0}, nil
}
