// Package text classifies documents by naive Bayes: the textbook multinomial model, and the complement
// model on tf-idf. It can choose between them, calibrate their confidence, and learn from unlabelled
// documents too.
package text

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/i18n"
)

// MaxClasses is the most classes that a corpus may have.
const MaxClasses = 1000

// A Corpus is a set of documents and their classes.
type Corpus struct {
	Texts   []string
	Classes []string
	// Labels has each text's place in Classes, or −1 if it has no label.
	Labels []int
}

// A Method is a kind of model.
type Method string

// The methods.
const (
	// Auto chooses one of the others, and its smoothing, by cross-validation, and calibrates it.
	Auto Method = "auto"
	// Multinomial is the plain formula on counts, with add-one smoothing unless another is given.
	Multinomial Method = "multinomial"
	// Complement works on tf-idf. Its smoothing is chosen, and its confidence calibrated, by cross-validation.
	Complement Method = "complement"
)

// Settings say how to train.
type Settings struct {
	Method Method
	// Smoothing is the amount added to every count. Nil leaves it to the method.
	Smoothing *float64
	Tokeniser Tokeniser
	// TryPairs lets cross-validation turn the tokeniser's pairs on. The multinomial method has none.
	TryPairs bool
	Limits   Limits
	// Unlabelled, unless 0, is what a document with no label counts for beside a labelled one, in EM.
	Unlabelled float64
	Seed       uint64
	// Progress, unless nil, is told the share of the work done.
	Progress func(done float64)
}

// A Recipe is one way to fit a model.
type Recipe struct {
	Method    Method  `json:"method"`
	Smoothing float64 `json:"smoothing"`
	Pairs     bool    `json:"pairs,omitempty"`
	// EM is whether unlabelled documents take part.
	EM bool `json:"em,omitempty"`
}

func (s Settings) check(corpus Corpus) error {
	highest := -1
	for _, class := range corpus.Labels {
		highest = max(highest, class)
	}
	switch {
	case s.Method != Auto && s.Method != Multinomial && s.Method != Complement:
		return i18n.Errorf("%q is not a kind of text model", s.Method)
	case s.Smoothing != nil && !(*s.Smoothing >= 0 && *s.Smoothing <= 1e9):
		return i18n.Errorf("the smoothing must be from 0 to 1e9, not %v", *s.Smoothing)
	case min(s.Limits.MinCount, s.Limits.DropCommonest, s.Limits.MaxWords) < 0:
		return i18n.Errorf("a limit on words cannot be negative")
	case s.Unlabelled != 0 && !(s.Unlabelled >= 1e-6 && s.Unlabelled <= 1):
		return i18n.Errorf("the weight of an unlabelled document must be from 0.000001 to 1, not %v", s.Unlabelled)
	case s.Unlabelled > 0 && s.Method == Complement:
		return i18n.Errorf("the complement model cannot learn from unlabelled documents; choose auto or multinomial")
	case len(corpus.Classes) > MaxClasses:
		return i18n.Errorf("there are %d different labels, and the limit is %d; is the right column the label?", len(corpus.Classes), MaxClasses)
	case highest < 0:
		return i18n.Errorf("no document has a label")
	case !slices.ContainsFunc(corpus.Labels, func(class int) bool { return class >= 0 && class < highest }):
		return i18n.Errorf("every labelled document is of the class %q; a classifier needs at least two classes", corpus.Classes[highest])
	}
	return evaluate.CheckSize(len(corpus.Texts), len(corpus.Classes))
}

// A trainer fits models to subsets of one corpus.
type trainer struct {
	Corpus
	Settings
	// indexes has the words of each recipe that may be tried, by whether it has pairs.
	indexes map[bool]*index
}

func newTrainer(ctx context.Context, corpus Corpus, settings Settings) (*trainer, error) {
	// Pairs are not tried on more text than this, since they take several times the memory.
	const mostPairedBytes = 100 << 20
	if err := settings.check(corpus); err != nil {
		return nil, err
	}
	if settings.Progress == nil {
		settings.Progress = func(float64) {}
	}
	if !slices.Contains(corpus.Labels, -1) {
		settings.Unlabelled = 0
	}
	tokeniser := settings.Tokeniser
	tokeniser.Pairs = tokeniser.Pairs || settings.TryPairs && settings.Method != Multinomial && totalLength(corpus.Texts) <= mostPairedBytes
	x, err := newIndex(ctx, corpus.Texts, tokeniser)
	if err != nil {
		return nil, err
	} else if len(x.postings) == 0 {
		return nil, i18n.Errorf("the documents hold no words")
	}
	t := &trainer{corpus, settings, map[bool]*index{tokeniser.Pairs: x}}
	if !settings.Tokeniser.Pairs {
		t.indexes[false] = x.withoutPairs()
	}
	return t, nil
}

func (t *trainer) labels() []label {
	labels := make([]label, len(t.Labels))
	for d, class := range t.Labels {
		labels[d] = max(label(class), unlabelled)
	}
	return labels
}

// without marks some documents as absent, in a copy.
func without(labels []label, documents []int) []label {
	labels = slices.Clone(labels)
	for _, d := range documents {
		labels[d] = absent
	}
	return labels
}

// Train fits a model to the whole corpus.
func Train(ctx context.Context, corpus Corpus, settings Settings) (*Model, error) {
	t, err := newTrainer(ctx, corpus, settings)
	if err != nil {
		return nil, err
	}
	return t.train(ctx, t.labels(), t.Progress)
}

// Validate predicts each labelled document with a model that has not seen it. Everything that training
// chooses, from the vocabulary to the calibration, is chosen afresh within each fold.
func Validate(ctx context.Context, corpus Corpus, settings Settings, folds int) (*evaluate.Predictions, error) {
	t, err := newTrainer(ctx, corpus, settings)
	if err != nil {
		return nil, err
	}
	splits, err := evaluate.Folds(corpus.Labels, folds, settings.Seed)
	if err != nil {
		return nil, err
	}
	predictions, labels := evaluate.NewPredictions(corpus.Classes, corpus.Labels, nil), t.labels()
	for f, fold := range splits {
		model, err := t.train(ctx, without(labels, fold.Test), func(done float64) { t.Progress((float64(f) + done) / float64(len(splits))) })
		if err != nil {
			return nil, err
		}
		answers, err := model.Classify(ctx, cases.Pick(corpus.Texts, fold.Test))
		if err != nil {
			return nil, err
		}
		for i, d := range fold.Test {
			answers.Probabilities(predictions.Row(d), i)
		}
	}
	return predictions, nil
}

func (t *trainer) train(ctx context.Context, labels []label, progress func(float64)) (*Model, error) {
	m := &Model{About: About{Classes: t.Classes, Tokeniser: t.Tokeniser, Limits: t.Limits}, calibration: bayesRule()}
	m.Recipe = Recipe{Method: Multinomial, Smoothing: 1, Pairs: t.Tokeniser.Pairs, EM: t.Unlabelled > 0}
	if t.Method == Complement {
		m.Recipe.Method = Complement
	}
	if t.Smoothing != nil {
		m.Recipe.Smoothing = *t.Smoothing
	} else if m.Recipe.EM {
		m.Recipe.Smoothing = unlabelledSmoothing
	}
	for _, size := range classSizes(labels, len(t.Classes)) {
		m.Documents = append(m.Documents, int(size))
	}
	f := t.newFitter(ctx, labels)
	if t.Method != Multinomial {
		if err := t.tune(ctx, m, f, progress); err != nil {
			return nil, err
		}
	}
	var err error
	if m.scorer, err = f.fit(ctx, m.Recipe); err != nil {
		return nil, err
	} else if len(m.scorer.amount) == 0 && t.Limits != (Limits{}) {
		return nil, i18n.Errorf("the limits on word frequency leave no words; loosen them, or add documents")
	}
	m.words, m.Tokeniser.Pairs = t.indexes[m.Recipe.Pairs].words, m.Recipe.Pairs
	progress(1)
	return m, nil
}

// A fitter fits recipes to some documents, from any goroutine. Those that differ only in smoothing share a tally.
type fitter struct {
	*trainer
	labels  []label
	tallies map[Recipe]func() (tallied, error)
}

type tallied struct {
	*training
	sums *tally
}

func (t *trainer) newFitter(ctx context.Context, labels []label) *fitter {
	f := &fitter{t, labels, map[Recipe]func() (tallied, error){}}
	for pairs, x := range t.indexes {
		having := sync.OnceValue(func() census { return x.census(labels, 0, t.Limits) })
		for _, method := range []Method{Multinomial, Complement} {
			f.tallies[Recipe{Method: method, Pairs: pairs}] = sync.OnceValues(func() (tallied, error) {
				training := x.newTraining(labels, len(t.Classes), having(), method == Complement)
				sums, err := training.tally(ctx, nil)
				return tallied{training, sums}, err
			})
		}
	}
	return f
}

func (f *fitter) tally(recipe Recipe) (tallied, error) {
	return f.tallies[Recipe{Method: recipe.Method, Pairs: recipe.Pairs}]()
}

func (f *fitter) fit(ctx context.Context, recipe Recipe) (*scorer, error) {
	if x := f.indexes[recipe.Pairs]; recipe.EM {
		training := x.newTraining(f.labels, len(f.Classes), x.census(f.labels, unlabelled, f.Limits), false)
		result, err := training.learnFromUnlabelled(ctx, f.Unlabelled, recipe.Smoothing)
		return result.Model, err
	}
	t, err := f.tally(recipe)
	if err != nil {
		return nil, err
	}
	return newScorer(t.sums, recipe.Method, recipe.Smoothing), nil
}

func impossible(logPrior float64) bool { return math.IsInf(logPrior, -1) }
