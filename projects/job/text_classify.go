package job

import (
	"context"
	"slices"

	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/text"
)

// ClassifyTexts labels or ranks texts with a trained model.
type ClassifyTexts struct {
	TextChoice `embed:""`
	Labelling  `embed:""`
}

// Run needs Data and Model. The result's Table is the data with the answers beside it.
func (j *ClassifyTexts) Run(ctx context.Context, in Inputs, _ func(Progress)) (*Result, error) {
	texts, err := j.Find(in.Data)
	if err != nil {
		return nil, err
	}
	answers, predictions, notes, err := answerTexts(ctx, in.Model, texts.Texts())
	if err != nil {
		return nil, err
	}
	if len(in.Data.Columns()) > 1 && j.Text == "" && texts.Name() != "text" {
		notes = append(notes, i18n.T("The texts are in the column %q.", texts.Name()))
	}
	return j.label(in.Data, predictions, answers.LogOdds, notes)
}

// EvaluateText scores a trained model on labelled documents.
type EvaluateText struct {
	CorpusColumns `embed:""`
	Caution       `embed:""`
}

// Run needs Data and Model. The result's Summary is a Scores.
func (j *EvaluateText) Run(ctx context.Context, in Inputs, _ func(Progress)) (*Result, error) {
	c, err := j.read(in.Data)
	if err != nil {
		return nil, err
	}
	_, predictions, notes, err := answerTexts(ctx, in.Model, c.Texts)
	if err != nil {
		return nil, err
	}
	predictions, more, err := againstLabels(predictions, c.labels)
	if err != nil {
		return nil, err
	}
	return j.scored(ctx, predictions, slices.Concat(c.notes, notes, more))
}

func answerTexts(ctx context.Context, saved *Model, texts []string) (answers *text.Answers, p *evaluate.Predictions, notes []string, err error) {
	model, err := text.Decode(saved.File)
	if err != nil {
		return nil, nil, nil, &ModelError{err}
	}
	if answers, err = model.Classify(ctx, texts); err != nil {
		return nil, nil, nil, err
	}
	p = evaluate.NewPredictions(model.Classes, make([]int, len(texts)), nil)
	for row := range texts {
		answers.Probabilities(p.Row(row), row)
	}
	if n := occurrencesOf(answers.Guessed, true); n > 0 {
		notes = append(notes, i18n.T("Texts that are empty or have no word that the model knows get the commonest class: %d.", n))
	}
	return answers, p, notes, nil
}

// A ModelError is a fault in a classifier's file, rather than in the data.
type ModelError struct{ error }
