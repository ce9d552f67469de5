package job

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
)

// Caution is the confidence below which a classifier gives no label.
type Caution struct {
	Threshold float64 `json:"threshold,omitempty" placeholder:"P" label:"Least confidence" help:"Give no label where the likeliest class has a lower probability than this, from 0 to 1."`
}

func (c Caution) check() error {
	if !(c.Threshold >= 0 && c.Threshold <= 1) {
		return i18n.Errorf("the threshold is a probability, from 0 to 1, not %v", c.Threshold)
	}
	return nil
}

// Scores is the summary of a classifier's test.
type Scores struct {
	*evaluate.Evaluation
	// Confident tells of the cases that reach the threshold, if there is one and any do.
	Confident *ConfidentScores `json:"confident,omitempty"`
}

// ConfidentScores says how many cases reach a threshold, and how many of those are right.
type ConfidentScores struct {
	Share    float64 `json:"share"`
	Accuracy float64 `json:"accuracy"`
}

func (c Caution) score(ctx context.Context, p *evaluate.Predictions) (Scores, Report, error) {
	all, err := p.Evaluate(ctx)
	if err = cmp.Or(c.check(), err); err != nil {
		return Scores{}, Report{}, err
	}
	scores, report := Scores{Evaluation: all}, EvaluationReport(all)
	if c.Threshold > 0 {
		share, accuracy := p.Confident(c.Threshold)
		report.Facts = append(report.Facts, Fact{i18n.Mark("Confident enough"), fmt.Sprintf("%.2f%%", 100*share)})
		if share > 0 {
			scores.Confident = &ConfidentScores{share, accuracy}
			report.Facts = append(report.Facts, Fact{i18n.Mark("Accuracy when confident"), fmt.Sprintf("%.2f%%", 100*accuracy)})
		}
	}
	return scores, report, nil
}

// scored is the result of a job that only tests.
func (c Caution) scored(ctx context.Context, p *evaluate.Predictions, notes []string) (*Result, error) {
	scores, report, err := c.score(ctx, p)
	if err != nil {
		return nil, err
	}
	return summarise(&Result{Report: report, Notes: notes}, scores)
}

// verdicts makes the columns predicted and confidence. Rows that skip holds for are gaps.
func (c Caution) verdicts(p *evaluate.Predictions, skip func(row int) bool) []*table.Column {
	classes, confidences := cases.Gaps(len(p.Truth)), slices.Repeat([]float64{math.NaN()}, len(p.Truth))
	for row := range classes {
		if best := floats.MaxIdx(p.Row(row)); !skip(row) {
			if confidences[row] = sixPlaces(p.Row(row)[best]); p.Row(row)[best] >= c.Threshold {
				classes[row] = cases.State(best)
			}
		}
	}
	return []*table.Column{table.CategoricalColumn("predicted", p.Classes, classes), table.NumericColumn("confidence", confidences)}
}

func sixPlaces(p float64) float64 { return math.Round(p*1e6) / 1e6 }

// Training is the summary of a job that trains a classifier. If that had folds, the summary has their
// scores, and the job's table is its data with each row's held-out prediction.
type Training struct {
	Scores
	Rows int `json:"rows"`
	// These name columns of the job's table.
	Text       string `json:"text_column,omitempty"`
	Label      string `json:"label_column"`
	Predicted  string `json:"predicted_column,omitempty"`
	Confidence string `json:"confidence_column,omitempty"`
}

// addHeldOut puts what cross-validation found before the rest of a result.
func (t *Training) addHeldOut(ctx context.Context, result *Result, data *table.Table, p *evaluate.Predictions) error {
	scores, report, err := Caution{}.score(ctx, p)
	if err != nil {
		return err
	}
	p.Truth = p.Truth[:data.Rows()] // any more are unlabelled texts from elsewhere
	result.Table = table.New(slices.Concat(data.Columns(), Caution{}.verdicts(p, func(row int) bool { return p.Truth[row] < 0 }))...)
	added := result.Table.Names()[len(data.Columns()):]
	t.Scores, t.Predicted, t.Confidence = scores, added[0], added[1]
	result.Report = Report{slices.Concat(report.Facts, result.Report.Facts), slices.Concat(report.Tables, result.Report.Tables), report.Charts}
	return nil
}

// Labelling says what to make of a classifier's answers.
type Labelling struct {
	Rank    string `json:"rank,omitempty" placeholder:"CLASS" label:"Rank by class" help:"Sort the rows by the probability of this class, the highest first."`
	Top     string `json:"top,omitempty" placeholder:"N" label:"Keep the top" help:"Keep only so many of the ranked rows: a number, or a share such as 10%."`
	Caution `embed:""`
}

// kept is how many of the rows Top keeps.
func (l Labelling) kept(rows int) (int, error) {
	top, isShare := strings.CutSuffix(strings.TrimSpace(l.Top), "%")
	n, err := strconv.ParseFloat(strings.TrimSpace(top), 64)
	switch {
	case l.Top == "":
		return rows, nil
	case l.Rank == "":
		return 0, i18n.Errorf("to keep the top rows, name the class to rank them by (--rank)")
	case err != nil || !(n > 0) || isShare && n > 100 || !isShare && n != math.Trunc(n):
		return 0, i18n.Errorf("the rows to keep must be a whole number or a share such as 10%%, not %q", l.Top)
	case isShare:
		n = math.Ceil(n * float64(rows) / 100)
	}
	return int(min(n, float64(rows))), nil
}

// label adds the answers to the data as columns. merit orders the rows within a class.
func (l Labelling) label(data *table.Table, p *evaluate.Predictions, merit func(row, class int) float64, notes []string) (*Result, error) {
	kept, err := l.kept(data.Rows())
	if err = cmp.Or(err, l.check()); err != nil {
		return nil, err
	}
	added := l.verdicts(p, func(int) bool { return false })
	for c, class := range p.Classes {
		probabilities := make([]float64, data.Rows())
		for row := range probabilities {
			probabilities[row] = sixPlaces(p.Row(row)[c])
		}
		added = append(added, table.NumericColumn("P("+class+")", probabilities))
	}
	labelled := table.New(slices.Concat(data.Columns(), added)...)
	if l.Rank != "" {
		class, err := table.Resolve(cases.Variable{Name: "predicted", States: p.Classes}, l.Rank)
		if err != nil {
			return nil, i18n.Errorf("%q is not a class of the model; its classes are %s", l.Rank, strings.Join(p.Classes, ", "))
		}
		order, merits := make([]int, data.Rows()), make([]float64, data.Rows())
		for row := range order {
			order[row], merits[row] = row, merit(row, int(class))
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(merits[b], merits[a]), a-b) })
		labelled = labelled.Subset(order[:kept])
	}
	predicted := labelled.Columns()[len(data.Columns())]
	sheet, counts := Sheet{Header: []string{i18n.T("Predicted class"), i18n.T("Rows")}}, map[string]int{}
	for c, n := range predicted.Counts() {
		sheet.Rows, counts[predicted.States()[c]] = append(sheet.Rows, []string{predicted.States()[c], strconv.Itoa(n)}), n
	}
	facts := []Fact{{i18n.Mark("Rows"), strconv.Itoa(kept)}}
	if l.Threshold > 0 {
		facts = append(facts, Fact{i18n.Mark("Left unlabelled"), strconv.Itoa(predicted.Missing())})
	}
	return summarise(&Result{Table: labelled, Report: Report{Facts: facts, Tables: []Sheet{sheet}}, Notes: notes}, struct {
		Rows       int            `json:"rows"`
		Unlabelled int            `json:"unlabelled"`
		Classes    map[string]int `json:"classes"`
	}{kept, predicted.Missing(), counts})
}

// againstLabels pairs a model's answers with a column of true classes. A class that the model never saw
// is added with no probability, so its rows count as wrong.
func againstLabels(p *evaluate.Predictions, labels *table.Column) (*evaluate.Predictions, []string, error) {
	const mostStrangers = 1000
	classes, truth, places := slices.Clone(p.Classes), make([]int, len(p.Truth)), map[string]int{"": -1}
	shared := false
	for row, label := range labels.Texts() {
		place, seen := places[label]
		if !seen {
			if state, err := table.Resolve(cases.Variable{States: p.Classes}, label); err == nil {
				place, shared = int(state), true
			} else if place, classes = len(classes), append(classes, label); place > len(p.Classes)+mostStrangers {
				shared = false
				break
			}
			places[label] = place
		}
		truth[row] = place
	}
	strangers := classes[len(p.Classes):]
	if !shared && len(strangers) > 0 {
		return nil, nil, i18n.Errorf("the labels in the column %q, such as %q, are not the model's classes, which are %s", labels.Name(), strangers[0], strings.Join(p.Classes, ", "))
	} else if len(strangers) == 0 {
		p.Truth = truth
		return p, unscoredNote(truth), nil
	}
	wider := evaluate.NewPredictions(classes, truth, p.Weights)
	for row := range truth {
		copy(wider.Row(row), p.Row(row))
	}
	return wider, append(unscoredNote(truth), i18n.T("The model does not know these classes, so their rows count as wrong: %s.", strings.Join(strangers, ", "))), nil
}

func unscoredNote(labels []int) []string {
	if n := occurrencesOf(labels, -1); n > 0 {
		return []string{i18n.T("Rows with no label were left out: %d.", n)}
	}
	return nil
}

func occurrencesOf[T comparable](items []T, wanted T) (n int) {
	for _, item := range items {
		if item == wanted {
			n++
		}
	}
	return n
}
