package job

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/naive"
	"github.com/credence-bn/credence/engine/table"
)

// NaiveSettings say how to train naive Bayes on a table.
type NaiveSettings struct {
	Target  string  `json:"target,omitempty" aliases:"class" placeholder:"COL" pick:"column" label:"Column to predict" help:"The column of classes. By default it is one called class or label, or else the last."`
	Numbers string  `json:"numbers" enum:"gaussian,bins" default:"gaussian" label:"Numeric columns" choices:"A Gaussian in each class|Cut into bins" help:"Model numeric columns as gaussian, or cut them into bins, which makes the model a network."`
	M       float64 `json:"m" name:"m-estimate" short:"m" default:"1" placeholder:"M" advanced:"" label:"Equivalent sample size (m)" help:"The m of the m-estimate; 0 gives plain frequencies."`
	Seed    uint64  `json:"seed" default:"1" advanced:"" label:"Seed" help:"The seed of the shuffle into folds."`
}

// findTarget returns the data with the column of classes made categorical, and that column's name.
func (s NaiveSettings) findTarget(t *table.Table) (data *table.Table, target string, notes []string, err error) {
	const fewClasses = 10
	column := usualLabel(t)
	if s.Target != "" {
		if column, err = t.Find(s.Target); err != nil {
			return nil, "", nil, err
		}
	} else {
		for _, last := range slices.Backward(t.Columns()) {
			if column == nil && last.Used() {
				column = last
			}
		}
		if column == nil {
			return nil, "", nil, i18n.Errorf("no column holds classes; choose the column to predict (--target)")
		}
		notes = append(notes, i18n.T("The column to predict is %q.", column.Name()))
	}
	choices, place := column.Choices(), slices.Index(t.Columns(), column)
	if column.Kind() != table.Categorical && len(choices.Binning.Cuts) == 0 {
		choices.Kind, choices.Role = table.Categorical, table.Use
		if t, err = t.WithChoices(place, choices); err != nil {
			return nil, "", nil, err
		}
		if n := len(t.Columns()[place].States()); n > fewClasses && n > t.Rows()/10 {
			return nil, "", nil, i18n.Errorf("the column %q has %d different values, too many to be classes; choose another (--target), or give it cut points (--cuts)", column.Name(), n)
		}
	}
	return t, column.Name(), notes, nil
}

// code turns a table into the engine's data. A numeric column that the user has said how to bin is binned.
func (s NaiveSettings) code(ctx context.Context, t *table.Table, target string) (data naive.Data, notes []string, err error) {
	var discrete []*table.Column
	for _, column := range t.Columns() {
		binning := column.Choices().Binning
		binned := s.Numbers == "bins" || len(binning.Cuts) > 0 || binning.Bins > 0 || binning.Method != ""
		switch {
		case column.Name() == target:
			discrete = slices.Insert(discrete, 0, column)
		case column.Used() && column.Kind() == table.Numeric && !binned:
			data.Numeric = append(data.Numeric, naive.Numbers{Name: column.Name(), Values: column.Numbers()})
			notes = append(notes, column.Notes()...)
		default:
			discrete = append(discrete, column)
		}
	}
	set, more, err := table.New(discrete...).Cases(ctx, target)
	data.Set = set
	return data, append(more, notes...), err
}

// validate predicts each labelled row with a model that has not seen it, and whose bins have not either.
func (s NaiveSettings) validate(ctx context.Context, t *table.Table, whole naive.Data, k int, progress func(float64)) (*evaluate.Predictions, error) {
	class := whole.Variables[0]
	if err := evaluate.CheckSize(whole.Rows, len(class.States)); err != nil {
		return nil, err
	}
	all := evaluate.NewPredictions(class.States, whole.Labels(), whole.Weights)
	folds, err := evaluate.Folds(all.Truth, k, s.Seed)
	if err != nil {
		return nil, err
	}
	for f, fold := range folds {
		progress(float64(f) / float64(len(folds)))
		data, _, err := s.code(ctx, t.Subset(fold.Train()), class.Name)
		if err != nil {
			return nil, err
		}
		model, err := naive.Train(ctx, data, s.M)
		if err != nil {
			return nil, err
		}
		p, _, err := answerRows(ctx, model, t.Subset(fold.Test))
		if err != nil {
			return nil, err
		}
		for i, row := range fold.Test {
			copy(all.Row(row), p.Row(i))
		}
	}
	return all, nil
}

func (s NaiveSettings) prepare(ctx context.Context, in Inputs) (*table.Table, naive.Data, []string, error) {
	t, target, notes, err := s.findTarget(in.Data)
	if err != nil {
		return nil, naive.Data{}, nil, err
	}
	data, more, err := s.code(ctx, t, target)
	if err != nil {
		return nil, data, nil, err
	}
	return t, data, slices.Concat(notes, more, unscoredNote(data.Labels())), data.Check()
}

// TrainNaive trains naive Bayes on a table.
type TrainNaive struct {
	NaiveSettings `embed:""`
	Folds         int `json:"folds" placeholder:"K" advanced:"" label:"Folds" help:"Also test the model by cross-validation with this many folds; 0 for none."`
}

// Run needs Data. The result has the Model, and its Summary is a Training.
func (j *TrainNaive) Run(ctx context.Context, in Inputs, progress func(Progress)) (*Result, error) {
	t, data, notes, err := j.prepare(ctx, in)
	if err != nil {
		return nil, err
	}
	model, err := naive.Train(ctx, data, j.M)
	if err != nil {
		return nil, err
	}
	file, err := model.Encode()
	if err != nil {
		return nil, err
	}
	result := &Result{Model: &Model{NaiveModel, file}, Report: NaiveModelReport(model), Notes: notes}
	summary := Training{Rows: data.Rows, Label: model.Class.Name}
	if j.Folds != 0 {
		predictions, err := j.validate(ctx, t, data, j.Folds, during(progress, i18n.T("Testing on held-out rows"), 0, 1))
		if err == nil {
			err = summary.addHeldOut(ctx, result, t, predictions)
		}
		if err != nil {
			return nil, err
		}
	}
	return summarise(result, summary)
}

// NaiveModelReport describes a model, and lays out its parameters with a column for each class.
func NaiveModelReport(m *naive.Model) Report {
	sheet := Sheet{Title: i18n.T("Parameters"), Header: slices.Concat([]string{i18n.T("Column"), i18n.T("Value")}, m.Class.States)}
	add := func(column, value, format string, byClass []float64) {
		row := []string{column, value}
		for _, x := range byClass {
			row = append(row, fmt.Sprintf(format, x))
		}
		sheet.Rows = append(sheet.Rows, row)
	}
	add(m.Class.Name, i18n.T("prior"), "%.4f", m.Prior())
	for v, column := range m.Categorical {
		distributions, byClass := make([][]float64, len(m.Sizes)), make([]float64, len(m.Sizes))
		for c := range distributions {
			distributions[c] = m.Distribution(v, c)
		}
		for k, state := range column.States {
			for c, p := range distributions {
				byClass[c] = p[k]
			}
			add(column.Name, state, "%.4f", byClass)
		}
	}
	for _, g := range m.Numeric {
		add(g.Name, i18n.T("mean"), "%.6g", g.Means)
		add(g.Name, i18n.T("standard deviation"), "%.4g", g.Deviations)
	}
	return Report{Tables: []Sheet{sheet}, Facts: []Fact{
		{i18n.Mark("Classes"), strconv.Itoa(len(m.Sizes))},
		{i18n.Mark("Categorical columns"), strconv.Itoa(len(m.Categorical))},
		{i18n.Mark("Gaussian columns"), strconv.Itoa(len(m.Numeric))},
	}}
}

// ValidateNaive scores naive Bayes on a table by cross-validation, and keeps no model.
type ValidateNaive struct {
	NaiveSettings `embed:""`
	Folds         int `json:"folds" default:"5" placeholder:"K" help:"The number of folds."`
	Caution       `embed:""`
}

// Run needs Data. The result's Summary is a Scores.
func (j *ValidateNaive) Run(ctx context.Context, in Inputs, progress func(Progress)) (*Result, error) {
	t, data, notes, err := j.prepare(ctx, in)
	if err != nil {
		return nil, err
	}
	predictions, err := j.validate(ctx, t, data, j.Folds, during(progress, i18n.T("Testing on held-out rows"), 0, 1))
	if err != nil {
		return nil, err
	}
	return j.scored(ctx, predictions, notes)
}
