package job

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/naive"
	"github.com/credence-bn/credence/engine/table"
)

// ClassifyRows labels or ranks the rows of a table with a naive Bayes model.
type ClassifyRows struct {
	Labelling `embed:""`
}

// Run needs Data and Model. The result's Table is the data with the answers beside it.
func (j *ClassifyRows) Run(ctx context.Context, in Inputs, _ func(Progress)) (*Result, error) {
	model, err := naive.Decode(in.Model.File)
	if err != nil {
		return nil, &ModelError{err}
	}
	p, notes, err := answerRows(ctx, model, in.Data)
	if err != nil {
		return nil, err
	}
	return j.label(in.Data, p, p.Odds, notes)
}

// EvaluateNaive scores a naive Bayes model on labelled rows.
type EvaluateNaive struct {
	Caution `embed:""`
}

// Run needs Data and Model. The result's Summary is a Scores.
func (j *EvaluateNaive) Run(ctx context.Context, in Inputs, _ func(Progress)) (*Result, error) {
	model, err := naive.Decode(in.Model.File)
	if err != nil {
		return nil, &ModelError{err}
	}
	labels, err := in.Data.Find(model.Class.Name)
	if err != nil {
		return nil, err
	}
	if len(model.Class.Cuts) > 0 {
		set, _, err := table.Bind(in.Data, []cases.Variable{model.Class})
		if err != nil {
			return nil, err
		}
		labels = table.CategoricalColumn(labels.Name(), model.Class.States, set.Columns[0])
	}
	p, notes, err := answerRows(ctx, model, in.Data)
	if err != nil {
		return nil, err
	}
	p, more, err := againstLabels(p, labels)
	if err != nil {
		return nil, err
	}
	return j.scored(ctx, p, append(notes, more...))
}

// answerRows finds the model's columns in a table by name, and predicts its rows. Those that are absent are gaps.
func answerRows(ctx context.Context, model *naive.Model, t *table.Table) (p *evaluate.Predictions, notes []string, err error) {
	variables, gaps := model.Variables(), cases.Gaps(t.Rows())
	data := naive.Data{Set: &cases.Set{Variables: variables, Columns: slices.Repeat([][]cases.State{gaps}, len(variables)), Rows: t.Rows(), Weights: t.Weights()}}
	wanted := slices.Clone(variables[1:])
	for _, g := range model.Numeric {
		wanted = append(wanted, cases.Variable{Name: g.Name})
	}
	var absent []string
	for i, column := range t.Match(wanted) {
		switch categorical := i < len(model.Categorical); {
		case column == nil:
			if absent = append(absent, wanted[i].Name); !categorical {
				data.Numeric = append(data.Numeric, naive.Numbers{Values: slices.Repeat([]float64{math.NaN()}, t.Rows())})
			}
		case categorical:
			// Bind refuses a column in which nothing fits. Here the other columns may still tell.
			if set, more, err := table.Bind(table.New(column), wanted[i:i+1]); err == nil {
				data.Columns[i+1], notes = set.Columns[0], append(notes, more...)
			} else {
				notes = append(notes, i18n.T("No value of the column %q is one that the model knows, so all are read as gaps.", column.Name()))
			}
		default:
			data.Numeric = append(data.Numeric, naive.Numbers{Values: column.Numbers()})
			if column.Kind() == table.Numeric {
				notes = append(notes, column.Notes()...)
			} else if !column.HasNumbers() && column.Missing() < t.Rows() {
				notes = append(notes, i18n.T("The model takes the column %q for numbers, so its other values are read as gaps.", column.Name()))
			}
		}
	}
	if len(absent) == len(wanted) {
		return nil, nil, i18n.Errorf("the data has none of the model's columns, which are %s", strings.Join(absent, ", "))
	} else if absent != nil {
		notes = append(notes, i18n.T("These columns of the model are absent, and count as gaps: %s.", strings.Join(absent, ", ")))
	}
	p, err = model.Predict(ctx, data)
	return p, notes, err
}
