package text

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/parallel"
)

// About says what a model knows and how it was made.
type About struct {
	Classes []string `json:"classes"`
	// Documents is the number of labelled documents of each class.
	Documents []int     `json:"documents"`
	Recipe    Recipe    `json:"recipe"`
	Tokeniser Tokeniser `json:"tokeniser"`
	Limits    Limits    `json:"limits"`
	// Trials is empty unless the model was chosen, and calibrated, by cross-validation.
	Trials []Trial `json:"trials,omitempty"`
}

// A Model is a trained classifier. Nothing changes it, so goroutines may share it.
type Model struct {
	About
	words       *lexicon
	scorer      *scorer
	calibration calibration
}

// Words is the size of the vocabulary.
func (m *Model) Words() int { return m.scorer.words }

func (m *Model) amounts(dst []float64, terms []term) []float64 {
	return m.scorer.amounts(dst, terms, m.Trials != nil)
}

// score writes the log of each class's probability, up to a constant, and reports whether any word was known.
func (m *Model) score(dst []float64, terms []term, amounts []float64) bool {
	known := m.scorer.evidence(dst, terms, amounts)
	if known {
		m.calibration.apply(dst, m.scorer.logPrior)
	} else {
		copy(dst, m.scorer.logPrior) // calibration offsets a bias of the evidence, and there is none to offset
	}
	return known
}

func (m *Model) bagger() *bagger { return &bagger{scanner: m.Tokeniser.scanner(), words: m.words} }

// Answers are a model's verdicts on some texts.
type Answers struct {
	classes int
	scores  []float64
	// Guessed marks the texts with no known word, which only the sizes of the classes decide.
	Guessed []bool
}

// Probabilities writes the distribution of one text's class into dst.
func (a *Answers) Probabilities(dst []float64, text int) {
	copy(dst, a.scores[text*a.classes:(text+1)*a.classes])
	evaluate.Softmax(dst)
}

// LogOdds is ln P(class) / P(any other). It still ranks texts whose probabilities have all rounded to 1.
func (a *Answers) LogOdds(text, class int) float64 {
	scores := a.scores[text*a.classes : (text+1)*a.classes]
	return scores[class] - floats.LogSumExp(slices.Concat(scores[:class], scores[class+1:]))
}

// Classify scores the texts on all cores.
func (m *Model) Classify(ctx context.Context, texts []string) (*Answers, error) {
	const chunk = 64
	classes := len(m.Classes)
	if err := evaluate.CheckSize(len(texts), classes); err != nil {
		return nil, err
	}
	a := &Answers{classes, make([]float64, len(texts)*classes), make([]bool, len(texts))}
	baggers := make([]*bagger, parallel.Workers())
	return a, parallel.For(ctx, parallel.Chunks(len(texts), chunk), func(worker, part int) error {
		if baggers[worker] == nil {
			baggers[worker] = m.bagger()
		}
		var amounts []float64
		for d, end := parallel.Span(len(texts), chunk, part); d < end; d++ {
			terms := baggers[worker].bag(texts[d])
			amounts = m.amounts(amounts, terms)
			a.Guessed[d] = !m.score(a.scores[d*classes:(d+1)*classes], terms, amounts)
		}
		return nil
	})
}
