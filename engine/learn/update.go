package learn

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/network"
)

// An updater makes new tables from counts.
type updater struct {
	pseudo [][]float64
	// locked marks the nodes whose tables stay as they are.
	locked []bool
	// step replaces a row of counts, prior included, by the new row, given the old.
	step func(counts, old []float64)
}

func newUpdater(net *network.Network, observed [][]float64, options FitOptions) (updater, error) {
	const mostPrior = 1e15
	valid := func(weight float64) bool { return weight >= 0 && weight <= mostPrior }
	if !valid(options.Prior.Trust) || options.Prior.PerCell != nil && !valid(*options.Prior.PerCell) {
		return updater{}, i18n.Errorf("a prior must be a number from 0 to %g", mostPrior)
	}
	u := updater{pseudo: options.Prior.pseudoCounts(net, observed), locked: make([]bool, net.Len()), step: maximise}
	if options.Method == Gradient {
		u.step = ascend
	}
	for _, name := range options.Locked {
		v, ok := net.Index(name)
		if !ok {
			return u, i18n.Errorf("cannot lock %q: there is no such node", name)
		}
		u.locked[v], u.pseudo[v] = true, nil
	}
	return u, nil
}

func (u updater) apply(net *network.Network, counts [][]float64) *network.Network {
	tables, totals := make([][]float64, net.Len()), make([][]float64, net.Len())
	for v := range tables {
		node := net.Node(v)
		if u.locked[v] {
			tables[v], totals[v] = node.CPT, node.Counts
			continue
		}
		tables[v], totals[v] = make([]float64, len(node.CPT)), make([]float64, node.Rows())
		floats.AddTo(tables[v], counts[v], u.pseudo[v])
		for row, states := 0, len(node.States); row < len(totals[v]); row++ {
			totals[v][row] = kernel.Sum(counts[v][row*states : (row+1)*states])
			u.step(tables[v][row*states:(row+1)*states], node.Row(row))
		}
	}
	return net.WithTables(tables, totals)
}

// maximise is EM's step: θ_k = m_k / Σ m.
func maximise(counts, _ []float64) { network.Normalise(counts, len(counts)) }

// ascend steps along the gradient g_k = m_k / θ_k (Russell and others, 1995), projected so that the row
// stays a distribution. Each coordinate is scaled by its curvature, since a row may span many orders of
// magnitude, and the step is halved until it gains.
func ascend(counts, old []float64) {
	total := kernel.Sum(counts)
	if total == 0 {
		copy(counts, old)
		return
	}
	direction, scale := make([]float64, len(old)), make([]float64, len(old))
	for k, theta := range old {
		if theta > 0 {
			scale[k] = theta * theta / max(counts[k], total*theta)
			direction[k] = scale[k] * counts[k] / theta
		}
	}
	floats.AddScaled(direction, -kernel.Sum(direction)/kernel.Sum(scale), scale)
	next, before := make([]float64, len(old)), rowsWeightedLog(old, counts)
	for rate := 1.0; rate > 1e-6; rate /= 2 {
		floats.AddScaledTo(next, old, rate, direction)
		if slices.Min(next) >= 0 && rowsWeightedLog(next, counts) >= before {
			copy(counts, next)
			network.Normalise(counts, len(counts))
			return
		}
	}
	copy(counts, old)
}

// flatten lays all the tables end to end.
func flatten(net *network.Network) []float64 {
	var vector []float64
	for v := range net.Len() {
		vector = append(vector, net.Node(v).CPT...)
	}
	return vector
}

// rebuild undoes flatten after an extrapolation. A cell that overshot zero keeps a tenth of its value.
func (u updater) rebuild(like *network.Network, vector []float64) (*network.Network, bool) {
	tables, totals := make([][]float64, like.Len()), make([][]float64, like.Len())
	for v := range tables {
		node := like.Node(v)
		tables[v], totals[v], vector = vector[:len(node.CPT)], node.Counts, vector[len(node.CPT):]
		if u.locked[v] {
			tables[v] = node.CPT
			continue
		}
		for i, old := range node.CPT {
			tables[v][i] = max(tables[v][i], old/10)
		}
		network.Normalise(tables[v], len(node.States))
	}
	return like.WithTables(tables, totals), true
}
