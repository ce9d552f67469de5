package learn

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/infer"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/parallel"
	"github.com/credence-bn/credence/engine/table"
)

// A Validation is how well learning does on rows that it has not seen.
type Validation struct {
	Predictions *evaluate.Predictions
	Folds       []FoldScore
	// LogLikelihood is per held-out case, of all its observed cells. It is −∞ if one was impossible.
	LogLikelihood float64
	Notes         []string
}

// A FoldScore is the outcome of one fold.
type FoldScore struct {
	Cases, LogLikelihood float64
	Arcs                 int
}

// A Trainer makes a network from the training rows of one fold, and from nothing else.
type Trainer func(ctx context.Context, training *table.Table) (*network.Network, error)

// CrossValidate predicts a target in each fold with a network that was trained on the other folds.
func CrossValidate(ctx context.Context, data *table.Table, target string, k int, seed uint64, train Trainer, observe func(done, folds int)) (*Validation, error) {
	data, err := oneRowPerCase(data)
	if err != nil {
		return nil, err
	}
	column, err := data.Find(target)
	if err != nil {
		return nil, err
	}
	whole, notes, err := data.Cases(ctx, column.Name())
	if err != nil {
		return nil, err
	}
	place, ok := whole.Index(column.Name())
	if !ok || len(whole.Variables[place].States) < 2 {
		return nil, i18n.Errorf("the target %q needs at least two states", column.Name())
	}
	// A numeric target is binned once: its bins are the question, and must be the same in every fold.
	class, truth := whole.Variables[place], make([]int, whole.Rows)
	if len(class.Cuts) > 0 {
		data = data.WithColumn(table.CategoricalColumn(class.Name, class.States, whole.Columns[place]))
	}
	for row, state := range whole.Columns[place] {
		if truth[row] = int(state); state == cases.Gap {
			truth[row] = -1
		}
	}
	folds, err := evaluate.Folds(truth, k, seed)
	if err != nil {
		return nil, err
	}
	v := &Validation{Predictions: evaluate.NewPredictions(class.States, truth, whole.Weights), Folds: make([]FoldScore, len(folds)), Notes: notes}
	var mu sync.Mutex
	done := 0
	err = parallel.For(ctx, len(folds), func(_, i int) error {
		net, err := train(ctx, data.Subset(folds[i].Train()))
		if err != nil {
			return err
		}
		if v.Folds[i], err = v.test(ctx, net, data, folds[i].Test, class); err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		if done++; observe != nil {
			observe(done, len(folds))
		}
		return ctx.Err() // a network whose learning was cut short says nothing of the method
	})
	total := 0.0
	for _, fold := range v.Folds {
		v.LogLikelihood, total = v.LogLikelihood+fold.LogLikelihood, total+fold.Cases
	}
	v.LogLikelihood /= total
	return v, err
}

func (v *Validation) test(ctx context.Context, net *network.Network, data *table.Table, rows []int, class cases.Variable) (FoldScore, error) {
	variables := net.Variables()
	target := slices.IndexFunc(data.Match(variables), func(c *table.Column) bool { return c != nil && c.Name() == class.Name })
	if target < 0 {
		return FoldScore{}, i18n.Errorf("the network has no node for the target %q", class.Name)
	}
	set, _, err := table.Bind(data.Subset(rows), variables)
	if err != nil {
		return FoldScore{}, err
	}
	prediction, err := infer.Predict(ctx, net, set, target, nil)
	if err != nil {
		return FoldScore{}, err
	}
	for k, name := range class.States {
		if state, err := table.Resolve(variables[target], name); err == nil && state != cases.Gap {
			for i, row := range rows {
				v.Predictions.Row(row)[k] = prediction.Row(i)[state]
			}
		}
	}
	likelihood, err := infer.Prepare(net, set).LogLikelihood(ctx, net)
	if _, impossible := errors.AsType[*infer.ImpossibleRowError](err); impossible {
		likelihood.Log, err = math.Inf(-1), nil
	}
	return FoldScore{set.Total(), likelihood.Log, net.Graph().Arcs()}, err
}

// oneRowPerCase repeats rows whose weights are counts. Holding such a row out whole would hide every case
// of its kind from training.
func oneRowPerCase(data *table.Table) (*table.Table, error) {
	const mostCells = 1 << 27
	var rows []int
	for row, weight := range data.Weights() {
		if weight != math.Trunc(weight) || (float64(len(rows))+weight)*float64(len(data.Columns())) > mostCells {
			return data, nil
		}
		rows = append(rows, slices.Repeat([]int{row}, int(weight))...)
	}
	if rows == nil {
		return data, nil
	}
	return data.Subset(rows).WithChoices(weightColumn(data), table.Choices{Role: table.Ignore})
}
