package network

import (
	"slices"

	"github.com/credence-bn/credence/engine/dag"
)

// Require tells the learners to keep an arc, whether or not the network has it yet. Required arcs that
// would form a cycle give a *CycleError.
func (d *Document) Require(arc Arc) (*Document, error) {
	edited := d.Release(arc)
	edited.Knowledge.Required = put(edited.Knowledge.Required, -1, arc)
	graph := make(dag.Graph, d.Net.Len())
	for _, required := range edited.Knowledge.Required {
		from, to, err := d.ends(required.From, required.To)
		if err != nil {
			return d, err
		}
		graph[to] = append(graph[to], from)
	}
	if _, cycle := graph.Order(); cycle != nil {
		return d, &CycleError{Nodes: d.Net.Names(cycle)}
	}
	return edited, nil
}

// Forbid tells the learners never to draw an arc. If the network has it, it stays until then.
func (d *Document) Forbid(arc Arc) *Document {
	edited := d.Release(arc)
	edited.Knowledge.Forbidden = put(edited.Knowledge.Forbidden, -1, arc)
	return edited
}

// Release leaves arcs to the learners, neither required nor forbidden.
func (d *Document) Release(arcs ...Arc) *Document {
	other := func(a Arc) bool { return !slices.Contains(arcs, a) }
	return d.With(func(e *Document) {
		e.Knowledge.Required, e.Knowledge.Forbidden = filter(d.Knowledge.Required, other), filter(d.Knowledge.Forbidden, other)
	})
}

// Tier is the tier of a node, counting from 1, or 0 if it is in none.
func (k Knowledge) Tier(name string) int {
	return 1 + slices.IndexFunc(k.Tiers, func(tier []string) bool { return slices.Contains(tier, name) })
}

// SetTier moves nodes to a tier, counting from 1, or with 0 out of every tier.
func (d *Document) SetTier(names []string, tier int) *Document {
	tiers := make([][]string, max(len(d.Knowledge.Tiers), tier))
	for i, old := range d.Knowledge.Tiers {
		tiers[i] = except(old, names)
	}
	if tier > 0 {
		tiers[tier-1] = append(tiers[tier-1], names...)
	}
	for len(tiers) > 0 && len(tiers[len(tiers)-1]) == 0 {
		tiers = tiers[:len(tiers)-1]
	}
	return d.With(func(e *Document) { e.Knowledge.Tiers = tiers })
}

// SetLocked locks nodes against learning, or unlocks them.
func (d *Document) SetLocked(names []string, locked bool) *Document {
	list := except(d.Knowledge.Locked, names)
	if locked {
		list = append(list, names...)
	}
	return d.With(func(e *Document) { e.Knowledge.Locked = list })
}

func except(names, unwanted []string) []string {
	return filter(names, func(name string) bool { return !slices.Contains(unwanted, name) })
}
