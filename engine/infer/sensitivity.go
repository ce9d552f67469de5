package infer

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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
// It keeps the top parameters, or all if top is 0.
//
// The results are exact. P(e) and P(target, e) are linear in θ (Coupé and van der Gaag 2002), with slopes that
// follow from the expected counts under each, so two passes serve all the parameters.
func Sensitivities(ctx context.Context, net *network.Network, findings []network.Finding, target, state int, spread float64, top int) (*Sensitivity, error) {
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
	best := ranking{net: net, top: top}
	for v := range net.Len() {
		node := q.net.Node(v)
		ups, downs := make([]float64, len(node.States)), make([]float64, len(node.States))
		for row := 0; row < node.Rows() && ctx.Err() == nil; row++ {
			values := node.Row(row)
			logSlopes(ups, values, above[v][row*len(values):])
			logSlopes(downs, values, below[v][row*len(values):])
			for k, value := range values {
				step := spread * min(value, 1-value)
				mirror := len(values) == 2 && k == 1 // of the first
				if !mirror && step > 0 && math.Abs(ups[k]-downs[k])*step > 1e-9 {
					best.add(Parameter{Node: v, Row: row, State: k, Value: value}.moved(step, s.Posterior, ups[k], downs[k]))
				}
			}
		}
	}
	s.Parameters = best.sorted()
	return s, ctx.Err()
}

// moved tries a step each way, given the slopes of ln P(target, e) and of ln P(e).
func (p Parameter) moved(step, posterior, up, down float64) Parameter {
	p.Low, p.High, p.Slope = p.Value-step, p.Value+step, posterior*(up-down)
	if 1-step*math.Abs(down) < negligible { // the evidence is impossible at one end: stop just short
		step *= 1 - 1e-6
	}
	p.AtLow, p.AtHigh = posterior*(1-step*up)/(1-step*down), posterior*(1+step*up)/(1+step*down)
	return p
}

// logSlopes finds ∂ ln P / ∂θ_k = m_k/θ_k − Σ_{j≠k} m_j / Σ_{j≠k} θ_j along one row, for expected counts m.
func logSlopes(slopes, values, counts []float64) {
	// Taking the largest entry from a whole row's sum would leave only rounding, so it is never put in.
	largest, others, rest := floats.MaxIdx(values), 0.0, 0.0
	for k, value := range values {
		if k != largest {
			others, rest = others+counts[k], rest+value
		}
	}
	for k, value := range values {
		switch {
		case value == 0 || rest == 0:
			slopes[k] = 0
		case k == largest:
			slopes[k] = counts[k]/value - others/rest
		default:
			slopes[k] = counts[k]/value - (others-counts[k]+counts[largest])/(rest-value+values[largest])
		}
	}
}

// A ranking keeps the parameters of widest swing, without holding all the others.
type ranking struct {
	net  *network.Network
	top  int
	kept []Parameter
	// least is a swing that the top have already reached.
	least float64
}

func (r *ranking) add(p Parameter) {
	if p.swing() < r.least {
		return
	}
	if r.kept = append(r.kept, p); r.top > 0 && len(r.kept)/2 > r.top {
		r.least = r.sorted()[r.top-1].swing()
	}
}

func (r *ranking) sorted() []Parameter {
	slices.SortFunc(r.kept, func(a, b Parameter) int {
		if order := cmp.Compare(b.swing(), a.swing()); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(r.net.Node(a.Node).Name, r.net.Node(b.Node).Name), a.Row-b.Row, a.State-b.State)
	})
	if r.top > 0 {
		r.kept = r.kept[:min(r.top, len(r.kept))]
	}
	return r.kept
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
