package job

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/learn"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/table"
)

// Validate cross-validates learning: each fold bins and learns afresh.
type Validate struct {
	Target    string `json:"target" required:"" placeholder:"VAR" pick:"column" label:"Target" help:"The column to predict."`
	Folds     int    `json:"folds" default:"10" placeholder:"K" label:"Folds" help:"The number of parts into which the rows are split."`
	Structure `embed:""`
	KeepArcs  bool `json:"keep_arcs,omitempty" advanced:"" label:"Keep the network's arcs" help:"Learn only the tables of the given network in each fold."`
}

type validationSummary struct {
	*evaluate.Evaluation
	Folds int `json:"folds"`
	// LogLikelihood is null if a held-out row was impossible.
	LogLikelihood *float64 `json:"log_likelihood_per_case"`
}

// Run implements Job.
func (j *Validate) Run(ctx context.Context, in Inputs, progress func(Progress)) (*Result, error) {
	t, err := j.task(ctx, in)
	if err != nil {
		return nil, err
	}
	train, err := j.trainer(t)
	if err != nil {
		return nil, err
	}
	v, err := learn.CrossValidate(ctx, t.data, j.Target, j.Folds, j.Seed, train, func(done, folds int) {
		progress(Progress{Message: i18n.T("Fold %d of %d", done, folds), Fraction: float64(done) / float64(folds)})
	})
	if err != nil {
		return nil, err
	}
	evaluation, err := v.Predictions.Evaluate(ctx)
	if err != nil {
		return nil, err
	}
	result := &Result{Notes: append(v.Notes, t.notes...), Report: EvaluationReport(evaluation)}
	summary := validationSummary{evaluation, len(v.Folds), &v.LogLikelihood}
	if math.IsInf(v.LogLikelihood, -1) {
		summary.LogLikelihood = nil
		result.Notes = append(result.Notes, i18n.T("Some held-out rows had probability zero. A prior above 0 prevents that."))
	}
	if j.KeepArcs && len(in.Network.Support) > 0 {
		result.Notes = append(result.Notes, i18n.T("If these arcs were learned from the same rows, the scores flatter them."))
	}
	folds := Sheet{Title: i18n.T("Each fold"), Header: []string{i18n.T("Fold"), i18n.T("Cases"), i18n.T("Arcs"), i18n.T("Log-likelihood per case")}}
	for i, fold := range v.Folds {
		folds.Rows = append(folds.Rows, []string{strconv.Itoa(i + 1), caseCount(fold.Cases), strconv.Itoa(fold.Arcs), fmt.Sprintf("%.4f", fold.LogLikelihood/fold.Cases)})
	}
	result.Report.Facts = append(result.Report.Facts, Fact{i18n.Mark("Log-likelihood per case"), fmt.Sprintf("%.4f", v.LogLikelihood)})
	result.Report.Tables = append(result.Report.Tables, folds)
	return summarise(result, summary)
}

func (j *Validate) trainer(t *task) (learn.Trainer, error) {
	target, _ := t.variable(j.Target)
	if t.Class == "" {
		t.Class = target
	}
	if j.KeepArcs && t.Drawn == nil {
		return nil, i18n.Errorf("there are no arcs to keep, since no network was given")
	}
	return func(ctx context.Context, training *table.Table) (*network.Network, error) {
		var learned *learn.Result
		var err error
		if j.KeepArcs {
			learned, err = t.refit(ctx, training)
		} else {
			learned, err = t.relearn(ctx, training, target)
		}
		if err != nil {
			return nil, err
		}
		return learned.Network, nil
	}, nil
}

func (t *task) relearn(ctx context.Context, rows *table.Table, target string) (*learn.Result, error) {
	set, _, err := t.cases(ctx, rows, target)
	if err != nil {
		return nil, err
	}
	return learn.Network(ctx, set, t.Options, nil)
}

// refit starts from random tables, since the network's own may have seen the held-out rows.
func (t *task) refit(ctx context.Context, rows *table.Table) (*learn.Result, error) {
	set, _, err := table.Bind(rows, t.Drawn.Variables())
	if err != nil {
		return nil, err
	}
	return learn.Fit(ctx, t.Drawn, set, learn.FitOptions{Start: learn.Random, Prior: learn.Prior{PerCell: t.PerCell}, Locked: t.Knowledge.Locked, Seed: t.Seed}, nil)
}
