package job

import (
	"context"
	"fmt"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/infer"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/render/chart"
)

// Sensitivity finds the parameters that move a posterior most.
type Sensitivity struct {
	Target string  `json:"target" required:"" label:"Target" pick:"node" placeholder:"VAR" help:"The variable whose probability is watched."`
	State  string  `json:"state,omitempty" label:"State" pick:"state of Target" help:"The state of the target; its first if none is named."`
	Spread float64 `json:"spread" label:"Spread" default:"0.2" help:"Move each probability up and down by this share of its distance from 0 or 1, whichever is nearer."`
	Top    int     `json:"top" label:"Parameters to list" advanced:"" default:"15" help:"List this many parameters, or all of them if 0."`
	Findings
}

type sensitivitySummary struct {
	Target     string           `json:"target"`
	State      string           `json:"state"`
	Posterior  float64          `json:"posterior"`
	Parameters []parameterEntry `json:"parameters"`
}

type parameterEntry struct {
	Variable string            `json:"variable"`
	State    string            `json:"state"`
	Parents  map[string]string `json:"parents"`
	Value    float64           `json:"value"`
	Low      float64           `json:"low"`
	High     float64           `json:"high"`
	AtLow    float64           `json:"posterior_at_low"`
	AtHigh   float64           `json:"posterior_at_high"`
	Slope    float64           `json:"derivative"`
}

// Run implements Job.
func (j *Sensitivity) Run(ctx context.Context, in Inputs, _ func(Progress)) (*Result, error) {
	net := in.Network.Net
	findings, err := j.resolve(in.Network)
	if err != nil {
		return nil, err
	}
	target, state, err := j.watched(net)
	if err != nil {
		return nil, err
	}
	s, err := infer.Sensitivities(ctx, net, findings, target, int(state), j.Spread, j.Top)
	if err != nil {
		return nil, err
	}
	summary := sensitivitySummary{net.Node(target).Name, net.Node(target).States[state], s.Posterior, []parameterEntry{}}
	watched := summary.Target + " = " + summary.State
	sheet := Sheet{Header: []string{i18n.T("Parameter"), i18n.T("Value"), i18n.T("Moved by"), i18n.T("Target if lower"), i18n.T("Target if higher"), i18n.T("Derivative")}}
	for _, p := range s.Parameters {
		summary.Parameters = append(summary.Parameters, newParameterEntry(net, p))
		sheet.Rows = append(sheet.Rows, []string{parameterName(net, p), probabilityText(p.Value), "±" + probabilityText(p.High-p.Value),
			probabilityText(p.AtLow), probabilityText(p.AtHigh), fmt.Sprintf("%+.4g", p.Slope)})
	}
	result := &Result{Report: Report{Facts: []Fact{{i18n.Mark("Target"), watched}, {i18n.Mark("Probability"), probabilityText(s.Posterior)}}}}
	if len(s.Parameters) == 0 {
		result.Notes = []string{i18n.T("No probability in the tables moves %s, other than zeros and ones.", watched)}
	} else {
		result.Report.Tables, result.Report.Charts = []Sheet{sheet}, []chart.Chart{tornado(net, watched, s)}
	}
	result.Report.Tables = append(result.Report.Tables, evidenceSheets(findings)...)
	return summarise(result, summary)
}

// watched also takes a target written as VAR=STATE.
func (j *Sensitivity) watched(net *network.Network) (target int, state cases.State, err error) {
	if target, err = targetNode(net, j.Target); err != nil && j.State == "" {
		if v, state, failure := parseAssignment(net, j.Target, table.Resolve); failure == nil {
			return v, state, nil
		}
	}
	if err == nil && j.State != "" {
		state, err = table.Resolve(net.Node(target).Variable, j.State)
	}
	return target, state, err
}

func newParameterEntry(net *network.Network, p infer.Parameter) parameterEntry {
	node := net.Node(p.Node)
	entry := parameterEntry{node.Name, node.States[p.State], map[string]string{}, p.Value, p.Low, p.High, p.AtLow, p.AtHigh, p.Slope}
	for i, state := range net.ParentStates(p.Node, p.Row) {
		parent := net.Node(node.Parents[i])
		entry.Parents[parent.Name] = parent.States[state]
	}
	return entry
}

func parameterName(net *network.Network, p infer.Parameter) string {
	node := net.Node(p.Node)
	name := node.Name + " = " + node.States[p.State]
	if len(node.Parents) > 0 {
		name += " | " + net.RowName(p.Node, p.Row)
	}
	return name
}

func tornado(net *network.Network, watched string, s *infer.Sensitivity) chart.Chart {
	lower := chart.Series{Name: i18n.T("Parameter lowered"), Mark: chart.Bars, Base: s.Posterior}
	higher := chart.Series{Name: i18n.T("Parameter raised"), Mark: chart.Bars, Base: s.Posterior, Colour: 1}
	for _, p := range s.Parameters[:min(mostBars, len(s.Parameters))] {
		lower.Labels, lower.X, higher.X = append(lower.Labels, parameterName(net, p)), append(lower.X, p.AtLow), append(higher.X, p.AtHigh)
	}
	higher.Labels = lower.Labels
	return chart.Chart{Title: i18n.T("What moves %s most", watched), XLabel: "P(" + watched + ")", Series: []chart.Series{lower, higher}}
}
