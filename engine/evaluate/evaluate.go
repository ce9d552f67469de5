// Package evaluate judges classifiers: it splits rows into folds, and scores predicted probabilities
// against the true classes. It knows no model.
package evaluate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/parallel"
)

// Predictions are a classifier's answers beside the truth.
type Predictions struct {
	Classes []string
	// Truth has each row's class. Rows where it is negative are left out of every figure.
	Truth []int
	// Probabilities has a distribution over the classes for each row, row after row.
	Probabilities []float64
	// Weights says how many cases each row stands for. Nil means one each.
	Weights []float64
}

// CheckSize refuses more probabilities than would fit in memory. Call it before allocating them.
func CheckSize(rows, classes int) error {
	const most = 200_000_000
	if float64(rows)*float64(classes) > most {
		return i18n.Errorf("%d rows of %d classes need more than %d probabilities; take the rows in parts", rows, classes, most)
	}
	return nil
}

// NewPredictions makes room for the answers, which the caller writes through Row.
func NewPredictions(classes []string, truth []int, weights []float64) *Predictions {
	return &Predictions{classes, truth, make([]float64, len(truth)*len(classes)), weights}
}

// Row is one row's distribution.
func (p *Predictions) Row(row int) []float64 {
	return p.Probabilities[row*len(p.Classes) : (row+1)*len(p.Classes)]
}

func (p *Predictions) weight(row int) float64 {
	switch {
	case p.Truth[row] < 0:
		return 0
	case p.Weights == nil:
		return 1
	}
	return p.Weights[row]
}

// An Evaluation says how good some predictions were.
type Evaluation struct {
	// Cases is the weight of the rows that were scored.
	Cases    float64 `json:"cases"`
	Accuracy float64 `json:"accuracy"`
	// Baseline is the accuracy of always answering with the commonest class.
	Baseline float64 `json:"baseline"`
	// LogLoss is the mean of −ln P(true class), with that probability no lower than 1e-15.
	LogLoss float64 `json:"log_loss"`
	Classes []Class `json:"classes"`
	// Confusion[t][p] is the weight of the rows of class t that were predicted as p.
	Confusion [][]float64 `json:"confusion"`
	// Calibration groups the rows by the probability of the predicted class, in tenths. Empty bins are left out.
	Calibration []Bin `json:"calibration"`
}

// A Class holds the figures of one class against the rest. A figure that is undefined, as precision is
// for a class that was never predicted, is nil.
type Class struct {
	Name      string   `json:"name"`
	Cases     float64  `json:"cases"`
	Precision *float64 `json:"precision"`
	Recall    *float64 `json:"recall"`
	F1        *float64 `json:"f1"`
	AUC       *float64 `json:"auc"`
	ROC       Curve    `json:"-"`
}

// A Bin compares how sure the classifier was of some rows with how often it was right.
type Bin struct {
	Cases      float64 `json:"cases"`
	Confidence float64 `json:"confidence"`
	Accuracy   float64 `json:"accuracy"`
}

// Evaluate scores the predictions.
func (p *Predictions) Evaluate(ctx context.Context) (*Evaluation, error) {
	const leastProbability = 1e-15
	e := &Evaluation{Confusion: make([][]float64, len(p.Classes))}
	for c := range e.Confusion {
		e.Confusion[c] = make([]float64, len(p.Classes))
	}
	var bins [10]Bin
	actual, predicted := make([]float64, len(p.Classes)), make([]float64, len(p.Classes))
	for row, truth := range p.Truth {
		w, answer := p.weight(row), p.Row(row)
		if w == 0 {
			continue
		}
		best := floats.MaxIdx(answer)
		e.Cases += w
		actual[truth] += w
		predicted[best] += w
		e.Confusion[truth][best] += w
		e.LogLoss -= w * math.Log(max(answer[truth], leastProbability))
		bin := &bins[min(int(answer[best]*float64(len(bins))), len(bins)-1)]
		bin.Cases += w
		bin.Confidence += w * answer[best]
		if best == truth {
			e.Accuracy += w
			bin.Accuracy += w
		}
	}
	if e.Cases == 0 {
		return nil, i18n.Errorf("no row has a known class, so there is nothing to score")
	}
	e.Accuracy, e.LogLoss, e.Baseline = e.Accuracy/e.Cases, e.LogLoss/e.Cases, actual[floats.MaxIdx(actual)]/e.Cases
	for _, bin := range bins {
		if bin.Cases > 0 {
			e.Calibration = append(e.Calibration, Bin{bin.Cases, bin.Confidence / bin.Cases, bin.Accuracy / bin.Cases})
		}
	}
	for c, name := range p.Classes {
		right := e.Confusion[c][c]
		e.Classes = append(e.Classes, Class{Name: name, Cases: actual[c], Precision: ratio(right, predicted[c]), Recall: ratio(right, actual[c]),
			F1: ratio(2*right, actual[c]+predicted[c])})
	}
	return e, parallel.For(ctx, len(p.Classes), func(_, c int) error {
		e.Classes[c].ROC, e.Classes[c].AUC = p.roc(c)
		return nil
	})
}

// Confident returns the share of the cases whose likeliest class reaches a probability, and the accuracy
// among them, which is NaN if there are none.
func (p *Predictions) Confident(threshold float64) (share, accuracy float64) {
	var all, sure, right float64
	for row, truth := range p.Truth {
		w, best := p.weight(row), floats.MaxIdx(p.Row(row))
		if all += w; p.Row(row)[best] >= threshold {
			if sure += w; best == truth {
				right += w
			}
		}
	}
	return sure / all, right / sure
}

// Odds is P(class) / P(any other) in one row. It still ranks rows whose probabilities have rounded to 1.
func (p *Predictions) Odds(row, class int) float64 {
	others := 0.0
	for c, probability := range p.Row(row) {
		if c != class {
			others += probability
		}
	}
	return p.Row(row)[class] / others
}

func ratio(part, whole float64) *float64 {
	if whole == 0 {
		return nil
	}
	return new(part / whole)
}

// Softmax turns log scores into probabilities in place, and returns the log of their sum. If every score
// is −Inf, nothing tells the classes apart, and they come out equal.
func Softmax(scores []float64) float64 {
	top, sum := scores[floats.MaxIdx(scores)], 0.0
	for i, score := range scores {
		if scores[i] = 1; score != top {
			scores[i] = math.Exp(score - top)
		}
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
	return top + math.Log(sum)
}
