package learn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/search"
)

// resolveNames turns all that the options say by name into numbers, and refuses contradictions.
func (l *learner) resolveNames() error {
	for _, resolve := range []func() error{l.resolveRules, l.checkRequired, l.resolveOrder, l.resolveClass, l.resolveStart} {
		if err := resolve(); err != nil {
			return err
		}
	}
	return nil
}

func (l *learner) indices(names []string) ([]int, error) {
	indices := make([]int, len(names))
	for i, name := range names {
		v, found := slices.BinarySearchFunc(l.set.Variables, name, func(v cases.Variable, name string) int { return cmp.Compare(v.Name, name) })
		if !found {
			return nil, i18n.Errorf("there is no variable %q among the columns in use", name)
		}
		indices[i] = v
	}
	return indices, nil
}

func (l *learner) name(v int) string { return l.set.Variables[v].Name }

func (l *learner) arcs(named []network.Arc) ([]dag.Arc, error) {
	arcs := make([]dag.Arc, len(named))
	for i, arc := range named {
		ends, err := l.indices([]string{arc.From, arc.To})
		if err != nil {
			return nil, err
		}
		arcs[i] = dag.Arc{From: ends[0], To: ends[1]}
	}
	return arcs, nil
}

func (l *learner) resolveRules() error {
	n := len(l.set.Variables)
	required, err := l.arcs(l.Knowledge.Required)
	if err != nil {
		return err
	}
	forbidden, err := l.arcs(l.Knowledge.Forbidden)
	if err != nil {
		return err
	}
	tiers, err := l.tiers()
	if err != nil {
		return err
	}
	locked, err := l.lockedParents()
	if err != nil {
		return err
	}
	wanted, banned := make(dag.Graph, n), make(dag.Graph, n)
	for _, arc := range append(required, locked.List()...) {
		if !wanted.HasArc(arc.From, arc.To) {
			wanted[arc.To] = append(wanted[arc.To], arc.From)
		}
	}
	for _, arc := range forbidden {
		banned[arc.To] = append(banned[arc.To], arc.From)
	}
	l.rules = search.Rules{Required: wanted, MaxParents: l.MaxParents, Forbids: func(from, to int) bool {
		return banned.HasArc(from, to) || tiers[to] > 0 && tiers[from] > tiers[to] || locked[to] != nil && !locked.HasArc(from, to)
	}}
	// A table with far more cells than there are cases could not be learned, and would only fill memory.
	l.rules.MaxCells = int(min(max(4*l.set.Total(), 1<<16), 1<<20))
	for _, variable := range l.set.Variables {
		l.rules.States = append(l.rules.States, len(variable.States))
	}
	return nil
}

// tiers gives each variable's tier, counting from 1, or 0 if it is in none.
func (l *learner) tiers() ([]int, error) {
	tiers := make([]int, len(l.set.Variables))
	for tier, names := range l.Knowledge.Tiers {
		members, err := l.indices(names)
		if err != nil {
			return nil, err
		}
		for _, v := range members {
			if tiers[v] != 0 && tiers[v] != tier+1 {
				return nil, i18n.Errorf("%q is in two tiers", l.name(v))
			}
			tiers[v] = tier + 1
		}
	}
	return tiers, nil
}

// lockedParents lists the parents of each locked node. The list is nil for the other nodes only.
func (l *learner) lockedParents() (dag.Graph, error) {
	locked := make(dag.Graph, len(l.set.Variables))
	for _, name := range l.Knowledge.Locked {
		drawn, found := 0, false
		if l.Drawn != nil {
			drawn, found = l.Drawn.Index(name)
		}
		if !found {
			return nil, i18n.Errorf("cannot lock %q: there is no such node", name)
		}
		nodes := append([]int{drawn}, l.Drawn.Node(drawn).Parents...)
		family, err := l.indices(l.Drawn.Names(nodes))
		if err != nil {
			return nil, err
		}
		for i, v := range family {
			if !slices.Equal(l.set.Variables[v].States, l.Drawn.Node(nodes[i]).States) {
				return nil, i18n.Errorf("cannot keep the locked table of %q: the data gives %q other states", name, l.name(v))
			}
		}
		locked[family[0]] = family[1:]
	}
	return locked, nil
}

func (l *learner) checkRequired() error {
	required := l.rules.Required
	if _, err := network.Uniform(l.set.Variables, required); err != nil {
		return i18n.Errorf("the required arcs cannot all hold: %w", err)
	}
	for _, arc := range required.List() {
		if !l.rules.Allows(arc.From, arc.To) {
			return i18n.Errorf("the arc %s → %s is required, but a forbidden arc, a tier or a locked table rules it out", l.name(arc.From), l.name(arc.To))
		}
		if l.MaxParents > 0 && len(required[arc.To]) > l.MaxParents {
			return i18n.Errorf("%q is required to have %d parents, but the limit is %d", l.name(arc.To), len(required[arc.To]), l.MaxParents)
		}
	}
	return nil
}

func (l *learner) resolveOrder() (err error) {
	if len(l.Order) == 0 {
		return nil
	}
	if l.Search != K2 {
		return i18n.Errorf("only the search k2 takes an order; for the others, give tiers")
	}
	if l.order, err = l.indices(l.Order); err != nil {
		return err
	}
	var missing []string
	for v := range l.set.Variables {
		if !slices.Contains(l.order, v) {
			missing = append(missing, l.name(v))
		}
	}
	if missing != nil {
		return i18n.Errorf("the order leaves out %s", strings.Join(missing, ", "))
	} else if len(l.order) > len(l.set.Variables) {
		return i18n.Errorf("the order names a variable twice")
	}
	place := inverse(l.order)
	for _, arc := range l.rules.Required.List() {
		if place[arc.From] > place[arc.To] {
			return i18n.Errorf("the required arc %s → %s runs against the order", l.name(arc.From), l.name(arc.To))
		}
	}
	return nil
}

func (l *learner) resolveClass() error {
	if l.Search != TAN {
		return nil
	}
	if l.Class == "" {
		return i18n.Errorf("the search tan needs a class variable; choose one (--class)")
	}
	class, err := l.indices([]string{l.Class})
	if err == nil {
		l.class = class[0]
	}
	return err
}

// resolveStart finds the first graph. A hidden variable with no arcs is independent of everything and would
// never gain one, so it starts as a parent, for the search to prune.
func (l *learner) resolveStart() error {
	var arcs []dag.Arc
	if l.Drawn != nil {
		for _, arc := range l.Drawn.Graph().List() {
			ends, err := l.indices(l.Drawn.Names([]int{arc.From, arc.To}))
			if err == nil && (l.FromDrawn || slices.Contains(l.hidden, ends[0]) || slices.Contains(l.hidden, ends[1])) {
				arcs = append(arcs, dag.Arc{From: ends[0], To: ends[1]})
			}
		}
	}
	children := l.rules.Admit(len(l.set.Variables), arcs).Children()
	for _, h := range l.hidden {
		named, err := l.indices(l.HiddenChildren[l.name(h)])
		if err != nil {
			return err
		}
		for v := range l.set.Variables {
			if slices.Contains(named, v) || len(named) == 0 && len(children[h]) == 0 && !slices.Contains(l.hidden, v) {
				arcs = append(arcs, dag.Arc{From: h, To: v})
			}
		}
	}
	l.start = l.rules.Admit(len(l.set.Variables), arcs)
	_, err := network.Uniform(l.set.Variables, l.start)
	return err
}
