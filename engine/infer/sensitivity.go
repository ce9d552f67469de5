package infer

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
)

// A Sensitivity says how one posterior depends on each probability in the tables.
type Sensitivity struct {
	Posterior float64
	// Parameters has those that move the posterior, the widest swing first.
	Parameters []Parameter
}

// A Parameter is one probability in a table, varied while the rest of its row keep their proportions.
type Parameter struct {
	Node, Row, State int
	// Value is the probability now, and Low and High are the ends of the range tried.
	Value, Low, High float64
	// AtLow and AtHigh are the posterior at those ends, and Slope is its derivative now.
	AtLow, AtHigh, Slope float64
}

func (p Parameter) swing() float64 { return tidy(math.Abs(p.AtHigh - p.AtLow)) }

// Sensitivities varies each probability θ by ± spread × min(θ, 1−θ), so zeros and ones stay as they are.
//
// The results are exact. P(e) and P(target, e) are linear in θ (Coupé and van der Gaag 2002), with slopes that
// follow from the expected counts under each, so two passes serve all the parameters.
func Sensitivities(ctx context.Context, net *network.Network, findings []network.Finding, target, state int, spread float64) (*Sensitivity, error) {
	if !(spread > 0 && spread <= 1) {
		return nil, i18n.Errorf("the spread must be above 0 and at most 1")
	}
	q, now, err := askAbout(ctx, net, findings, target, Exact)
	if err != nil {
		return nil, err
	}
	s := &Sensitivity{Posterior: now.Posteriors[target][state]}
	if s.Posterior == 0 {
		return s, nil
	}
	below, err := relevantCounts(ctx, net, findings, target)
	if err != nil {
		return nil, err
	}
	above, err := relevantCounts(ctx, net, with(findings, net.Node(target).Variable, state), target)
	if err != nil {
		return nil, err
	}
	for v := range net.Len() {
		node := q.net.Node(v)
		for at, value := range node.CPT {
			row, k := at/len(node.States), at%len(node.States)
			if value == 0 || value >= 1 || len(node.States) == 2 && k == 1 { // the second of two mirrors the first
				continue
			}
			step := spread * min(value, 1-value)
			up, down := logSlope(node, above[v], row, k), logSlope(node, below[v], row, k)
			moved := func(by float64) float64 { return s.Posterior * (1 + by*up) / (1 + by*down) }
			p := Parameter{v, row, k, value, value - step, value + step, moved(-step), moved(step), s.Posterior * (up - down)}
			if 1-step*math.Abs(down) < negligible { // the evidence is impossible at one end: stop just short
				p.AtLow, p.AtHigh = moved(-step*(1-1e-6)), moved(step*(1-1e-6))
			}
			if math.Abs(up-down)*step > 1e-9 {
				s.Parameters = append(s.Parameters, p)
			}
		}
	}
	slices.SortFunc(s.Parameters, func(a, b Parameter) int {
		if order := cmp.Compare(b.swing(), a.swing()); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(net.Node(a.Node).Name, net.Node(b.Node).Name), a.Row-b.Row, a.State-b.State)
	})
	return s, nil
}

// logSlope is ∂ ln P / ∂θ_k = m_k/θ_k − Σ_{j≠k} m_j / Σ_{j≠k} θ_j, for expected counts m.
func logSlope(node *network.Node, counts []float64, row, k int) float64 {
	values, others, rest := node.Row(row), 0.0, 0.0
	counts = counts[row*len(values):]
	for j, value := range values {
		if j != k {
			others, rest = others+counts[j], rest+value
		}
	}
	if rest == 0 {
		return 0
	}
	return counts[k]/values[k] - others/rest
}

// relevantCounts finds the posterior of each family at or above the target or the evidence; others are zero.
func relevantCounts(ctx context.Context, net *network.Network, findings []network.Finding, target int) ([][]float64, error) {
	q, err := ask(ctx, net, findings)
	if err != nil {
		return nil, err
	}
	c := limited(q.net, q.row, MaxCells)
	p, err := c.focusedPass(ctx, q.net, focus{prune: true, wanted: marked(q.net.Len(), target)})
	if err != nil {
		return nil, err
	}
	counts, likelihood, err := c.expect(ctx, q.net, p)
	if err == nil && likelihood.Approximate > 0 {
		err = errTooLarge(MaxCells)
	}
	return counts, err
}
