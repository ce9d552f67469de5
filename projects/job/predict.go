package job

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/infer"
	"github.com/credence-bn/credence/engine/table"
)

// Predict adds to a dataset the most probable state of a target, and the probability of each state.
type Predict struct {
	Target string `json:"target" required:"" label:"Target" pick:"node" placeholder:"VAR" help:"The variable to predict. Its own column, if there is one, is used only to score the predictions."`
}

// rowsSummary is what jobs that answer row by row have in common.
type rowsSummary struct {
	Rows        int `json:"rows"`
	Approximate int `json:"approximate_rows"`
	Impossible  int `json:"impossible_rows"`
}

type predictSummary struct {
	rowsSummary
	*evaluate.Evaluation
}

// Run implements Job.
func (j *Predict) Run(ctx context.Context, in Inputs, progress func(Progress)) (*Result, error) {
	net := in.Network.Net
	target, err := targetNode(net, j.Target)
	if err != nil {
		return nil, err
	}
	set, notes, err := table.Bind(in.Data, net.Variables())
	if err != nil {
		return nil, err
	}
	prediction, err := infer.Predict(ctx, net, set, target, shareProgress(progress))
	if err != nil {
		return nil, err
	}
	result := &Result{Notes: append(notes, exceptionNotes(prediction.Exceptions)...),
		Table: table.New(slices.Concat(in.Data.AsSpelled().Columns(), predictionColumns(set, target, prediction))...)}
	summary := predictSummary{rowsSummary: rowsSummary{set.Rows, prediction.Approximate, len(prediction.Impossible)}}
	if slices.ContainsFunc(set.Columns[target], func(state cases.State) bool { return state != cases.Gap }) {
		if summary.Evaluation, err = scorePrediction(ctx, set, target, prediction); err != nil {
			return nil, err
		}
		result.Report = EvaluationReport(summary.Evaluation)
	}
	result.Report.Facts = append(result.Report.Facts, Fact{i18n.Mark("Rows predicted"), strconv.Itoa(set.Rows - summary.Impossible)})
	return summarise(result, summary)
}

// shareProgress reports work that has nothing to tell but how far it has come.
func shareProgress(progress func(Progress)) func(share float64) {
	return func(share float64) {
		progress(Progress{Message: i18n.T("%.0f%% done", 100*share), Fraction: share})
	}
}

func predictionColumns(set *cases.Set, target int, prediction *infer.Prediction) []*table.Column {
	variable, best := set.Variables[target], make([]cases.State, set.Rows)
	for row := range best {
		best[row] = cases.State(infer.Likeliest(prediction.Row(row)))
	}
	for _, row := range prediction.Impossible {
		best[row] = cases.Gap
	}
	columns := []*table.Column{table.CategoricalColumn(variable.Name+"_predicted", variable.States, best)}
	for k, state := range variable.States {
		probabilities := make([]float64, set.Rows)
		for row := range probabilities {
			if probabilities[row] = prediction.Row(row)[k]; best[row] == cases.Gap {
				probabilities[row] = math.NaN()
			}
		}
		columns = append(columns, probabilityColumn("P("+variable.Name+"="+state+")", probabilities))
	}
	return columns
}

// probabilityColumn rounds, in place, to nine significant digits, which spares the file the noise of the last bits.
func probabilityColumn(name string, probabilities []float64) *table.Column {
	for row, p := range probabilities {
		if _, exponent := math.Frexp(p); p > 1e-290 {
			scale := math.Pow10(9 - exponent*3/10)
			probabilities[row] = math.Round(p*scale) / scale
		}
	}
	return table.NumericColumn(name, probabilities)
}

func scorePrediction(ctx context.Context, set *cases.Set, target int, prediction *infer.Prediction) (*evaluate.Evaluation, error) {
	truth := make([]int, set.Rows)
	for row, state := range set.Columns[target] {
		if truth[row] = int(state); state == cases.Gap {
			truth[row] = -1
		}
	}
	scored := evaluate.NewPredictions(set.Variables[target].States, truth, set.Weights)
	for row := range truth {
		copy(scored.Row(row), prediction.Row(row))
	}
	return scored.Evaluate(ctx)
}

func exceptionNotes(e infer.Exceptions) (notes []string) {
	if e.Approximate > 0 {
		notes = append(notes, i18n.T("Rows with too many linked gaps for exact inference, which were sampled: %d.", e.Approximate))
	}
	if e.Rough > 0 {
		notes = append(notes, i18n.T("Sampled rows whose results are unreliable, because few samples fitted their cells: %d.", e.Rough))
	}
	if len(e.Impossible) > 0 {
		notes = append(notes, i18n.T("Rows left unanswered because the network finds their cells impossible: %d. The first is row %d.", len(e.Impossible), e.Impossible[0]+1))
	}
	return notes
}
