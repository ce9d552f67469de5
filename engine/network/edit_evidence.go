package network

import (
	"math"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/kernel"
)

// Finding is what the evidence says of one node, if anything.
func (d *Document) Finding(name string) (Finding, bool) {
	if i := d.findingPlace(name); i >= 0 {
		return d.Evidence[i], true
	}
	return Finding{}, false
}

// SetFinding enters a finding, in place of any other for that node.
func (d *Document) SetFinding(f Finding) (*Document, error) {
	v, err := d.find(f.Variable)
	if len(f.Likelihood) == 0 {
		_, _, err = d.findState(f.Variable, f.State)
	} else if sum := kernel.Sum(f.Likelihood); err == nil &&
		(len(f.Likelihood) != len(d.Net.nodes[v].States) || slices.Min(f.Likelihood) < 0 || !(sum > 0) || math.IsInf(sum, 0)) {
		err = i18n.Errorf("soft evidence on %q needs a likelihood for each state, none negative and not all zero", f.Variable)
	}
	if err != nil {
		return d, err
	}
	return d.With(func(e *Document) { e.Evidence = put(d.Evidence, d.findingPlace(f.Variable), f) }), nil
}

// ClearFindings retracts the findings for the named nodes.
func (d *Document) ClearFindings(names ...string) *Document {
	return d.SetEvidence(filter(d.Evidence, func(f Finding) bool { return !slices.Contains(names, f.Variable) }))
}

// SetEvidence replaces all the evidence: with a scenario's, say, or with none.
func (d *Document) SetEvidence(evidence []Finding) *Document {
	return d.With(func(e *Document) { e.Evidence = evidence })
}

// SaveScenario keeps the present evidence under a name, in place of any scenario of that name.
func (d *Document) SaveScenario(name string) (*Document, error) {
	if name = strings.TrimSpace(name); name == "" {
		return d, i18n.Errorf("a scenario needs a name")
	}
	i := slices.IndexFunc(d.Scenarios, func(s Scenario) bool { return s.Name == name })
	return d.With(func(e *Document) { e.Scenarios = put(d.Scenarios, i, Scenario{name, d.Evidence}) }), nil
}

// RemoveScenario forgets a scenario.
func (d *Document) RemoveScenario(name string) *Document {
	return d.With(func(e *Document) { e.Scenarios = filter(d.Scenarios, func(s Scenario) bool { return s.Name != name }) })
}

func (d *Document) findingPlace(name string) int {
	return slices.IndexFunc(d.Evidence, func(f Finding) bool { return f.Variable == name })
}

// rewriteFindings alters, in a fresh copy of a document, the evidence and that of every scenario.
func (d *Document) rewriteFindings(change func(*Finding) (keep bool)) {
	d.Evidence = rewritten(d.Evidence, change)
	d.Scenarios = rewritten(d.Scenarios, func(s *Scenario) bool {
		s.Evidence = rewritten(s.Evidence, change)
		return true
	})
}
