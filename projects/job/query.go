package job

import (
	"context"
	"fmt"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/infer"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/render/chart"
)

// Query finds posteriors.
type Query struct {
	Variables []string `json:"variables,omitempty" arg:"" optional:"" sep:"none" label:"Variables" pick:"node" help:"The variables to report; all of them if none is named."`
	Findings
	Method  string `json:"method" label:"Method" default:"auto" enum:"auto,exact,importance,gibbs,weighting" choices:"Exact if it fits in memory|Exact|Importance sampling|Gibbs sampling|Likelihood weighting" help:"auto (exact if it fits in memory), exact, importance, gibbs or weighting."`
	Samples int    `json:"samples" label:"Samples" advanced:"" default:"20000" help:"How many cases a sampling method draws."`
	Seed    uint64 `json:"seed" label:"Seed" advanced:"" default:"1" help:"The seed of the random numbers."`
}

func queryMethods() map[string]infer.Method {
	return map[string]infer.Method{"auto": infer.Automatic, "exact": infer.Exact, "importance": infer.Importance,
		"gibbs": infer.Gibbs, "weighting": infer.LikelihoodWeighting}
}

type querySummary struct {
	LogEvidence float64                       `json:"log_evidence"`
	Method      string                        `json:"method"`
	Samples     int                           `json:"samples,omitempty"`
	Posteriors  map[string]map[string]float64 `json:"posteriors"`
	Errors      map[string]map[string]float64 `json:"standard_errors,omitempty"`
}

// Run implements Job.
func (j *Query) Run(ctx context.Context, in Inputs, _ func(Progress)) (*Result, error) {
	net := in.Network.Net
	findings, err := j.resolve(in.Network)
	if err != nil {
		return nil, err
	}
	for _, name := range j.Variables {
		_, unknown := typedNode(net, name)
		if _, _, err := parseAssignment(net, name, table.Resolve); err == nil && unknown != nil {
			return nil, i18n.Errorf("%q is evidence, not a variable; put -e before each observation", name)
		}
	}
	targets, err := typedNodes(net, j.Variables)
	if err != nil {
		return nil, err
	}
	answer, err := infer.Query(ctx, net, findings, infer.Options{Method: queryMethods()[j.Method], Targets: targets, Samples: j.Samples, Seed: j.Seed})
	if err != nil {
		return nil, err
	}
	result := &Result{Report: Report{Charts: posteriorCharts(net, targets, answer)}}
	for v := 0; len(j.Variables) == 0 && v < net.Len(); v++ {
		targets = append(targets, v)
	}
	if len(findings) > 0 {
		result.Report.Facts = []Fact{{i18n.Mark("P(evidence)"), logProbabilityText(answer.LogEvidence)}}
	}
	result.Report.Tables = append([]Sheet{posteriorSheet(net, targets, answer)}, evidenceSheets(findings)...)
	summary := querySummary{LogEvidence: answer.LogEvidence, Samples: answer.Samples, Posteriors: byStateName(net, targets, answer.Posteriors)}
	if answer.Method != infer.Exact {
		summary.Errors = byStateName(net, targets, answer.Errors)
		if j.Method == "auto" {
			result.Notes = append(result.Notes, i18n.T("The network is too densely connected for exact inference, so it was sampled."))
		}
		result.Notes = append(result.Notes, answer.Note())
	}
	for name, method := range queryMethods() {
		if method == answer.Method {
			summary.Method = name
		}
	}
	return summarise(result, summary)
}

func byStateName(net *network.Network, nodes []int, figures [][]float64) map[string]map[string]float64 {
	named := make(map[string]map[string]float64, len(nodes))
	for _, v := range nodes {
		node := net.Node(v)
		named[node.Name] = make(map[string]float64, len(node.States))
		for k, state := range node.States {
			named[node.Name][state] = figures[v][k]
		}
	}
	return named
}

func posteriorSheet(net *network.Network, nodes []int, answer *infer.Answer) Sheet {
	sheet := Sheet{Header: []string{i18n.T("Variable"), i18n.T("State"), i18n.T("Probability")}}
	if answer.Errors != nil {
		sheet.Header = append(sheet.Header, i18n.T("Standard error"))
	}
	for _, v := range nodes {
		for k, state := range net.Node(v).States {
			row := []string{net.Node(v).Name, state, probabilityText(answer.Posteriors[v][k])}
			if answer.Errors != nil {
				row = append(row, fmt.Sprintf("%.4f", answer.Errors[v][k]))
			}
			sheet.Rows = append(sheet.Rows, row)
		}
	}
	return sheet
}

// mostBars is how many bars a chart can show and still be read.
const mostBars = 20

func posteriorCharts(net *network.Network, nodes []int, answer *infer.Answer) (charts []chart.Chart) {
	const mostCharts = 6
	for _, v := range nodes {
		if node := net.Node(v); len(nodes) <= mostCharts && len(node.States) <= mostBars {
			charts = append(charts, chart.Chart{Title: node.Name, XLabel: i18n.T("Probability"), XRange: chart.Range{Max: 1},
				Series: []chart.Series{{Mark: chart.Bars, Labels: node.States, X: answer.Posteriors[v]}}})
		}
	}
	return charts
}
