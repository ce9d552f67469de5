package job

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table/cell"
	"github.com/credence-bn/credence/engine/text"
)

// TextSettings say how to train a text classifier.
type TextSettings struct {
	CorpusColumns `embed:""`
	Model         string `json:"model" enum:"auto,multinomial,complement" default:"auto" label:"Model" choices:"Choose by cross-validation|Multinomial, the plain formula|Complement with tf-idf" help:"auto chooses and calibrates by cross-validation; multinomial is the plain formula; complement works on tf-idf."`

	Smoothing        string   `json:"smoothing" default:"auto" placeholder:"A" advanced:"" label:"Smoothing" help:"What is added to every count: a number, or auto, which is 1 for multinomial and is otherwise chosen."`
	Words            string   `json:"words" enum:"auto,single,pairs" default:"auto" advanced:"" label:"Words" choices:"Pairs if they help|Single words|Words and their pairs" help:"single words, their pairs as well, or auto: single for multinomial, and otherwise whichever does better."`
	StopWords        []string `json:"stop_words,omitempty" placeholder:"WORD" advanced:"" label:"Stop words" help:"Leave these words out."`
	DropCommon       bool     `json:"drop_function_words,omitempty" name:"drop-function-words" advanced:"" label:"Drop function words" help:"Leave out words such as the and of, in English and Chinese."`
	DropHeaders      bool     `json:"drop_headers,omitempty" advanced:"" label:"Drop mail headers" help:"Skip the header lines of mail and news, which may give the class away."`
	MinLength        int      `json:"min_length,omitempty" placeholder:"N" advanced:"" label:"Least length of a word" help:"Leave out the words of fewer letters than this."`
	MinCount         int      `json:"min_count,omitempty" placeholder:"N" advanced:"" label:"Least count of a word" help:"Leave out the words seen fewer times than this."`
	DropCommonest    int      `json:"drop_commonest,omitempty" placeholder:"N" advanced:"" label:"Commonest words to drop" help:"Leave out this many of the commonest words."`
	MaxWords         int      `json:"max_words,omitempty" placeholder:"N" advanced:"" label:"Most words" help:"Keep only this many of the commonest words that remain; 0 keeps all."`
	Classic          bool     `json:"classic,omitempty" advanced:"" label:"Classic set-up" help:"The multinomial model, without words of one letter, the 100 commonest words and those seen fewer than 3 times."`
	EM               bool     `json:"em,omitempty" name:"em" advanced:"" label:"Learn from unlabelled documents" help:"Let the documents that have no label join training, through EM."`
	UnlabelledWeight float64  `json:"unlabelled_weight" default:"1" placeholder:"W" advanced:"" label:"Weight of an unlabelled document" help:"What an unlabelled document counts for beside a labelled one, up to 1."`
	Seed             uint64   `json:"seed" default:"1" advanced:"" label:"Seed" help:"The seed of the shuffle into folds."`

	// Unlabelled are texts to learn from through EM, besides those of the corpus.
	Unlabelled []string `json:"-" kong:"-"`
}

// prepare finds the corpus in the data, and turns the settings into the engine's.
func (s TextSettings) prepare(in Inputs) (*corpus, text.Settings, error) {
	settings := text.Settings{Method: text.Method(s.Model), TryPairs: s.Words == "auto", Seed: s.Seed,
		Tokeniser: text.Tokeniser{Pairs: s.Words == "pairs", StopWords: s.StopWords, MinLength: s.MinLength, DropHeaders: s.DropHeaders},
		Limits:    text.Limits{MinCount: s.MinCount, DropCommonest: s.DropCommonest, MaxWords: s.MaxWords}}
	if s.DropCommon {
		settings.Tokeniser.StopWords = slices.Concat(s.StopWords, text.CommonWords())
	}
	if s.Classic {
		if settings.Method == text.Complement {
			return nil, settings, i18n.Errorf("the classic set-up is the multinomial model, not the complement one")
		}
		settings.Method, settings.Tokeniser.MinLength = text.Multinomial, cmp.Or(s.MinLength, 2)
		settings.Limits.DropCommonest, settings.Limits.MinCount = cmp.Or(s.DropCommonest, 100), cmp.Or(s.MinCount, 3)
	}
	if typed := strings.TrimSpace(s.Smoothing); typed != "auto" && typed != "" {
		smoothing, err := strconv.ParseFloat(typed, 64)
		if err != nil {
			return nil, settings, i18n.Errorf("the smoothing must be a number or auto, not %q", s.Smoothing)
		}
		settings.Smoothing = &smoothing
	}
	c, err := s.read(in.Data)
	if err != nil {
		return nil, settings, err
	}
	c.notes = append(c.notes, loneClassNote(c.Corpus)...)
	c.Texts, c.Labels = slices.Concat(c.Texts, s.Unlabelled), slices.Concat(c.Labels, slices.Repeat([]int{-1}, len(s.Unlabelled)))
	switch {
	case !s.EM && s.Unlabelled == nil:
		c.notes = append(c.notes, unscoredNote(c.Labels)...)
	case !slices.Contains(c.Labels, -1):
		c.notes = append(c.notes, i18n.T("Every document has a label, so EM has nothing to add."))
	default:
		settings.Unlabelled = s.UnlabelledWeight
	}
	return c, settings, nil
}

// loneClassNote names the classes of one document among many, which are often slips of the pen.
func loneClassNote(c text.Corpus) []string {
	const many, mostNamed = 20, 10
	sizes := map[int]int{}
	for _, label := range c.Labels {
		sizes[label]++
	}
	var lone []string
	for label, class := range c.Classes {
		if sizes[label] == 1 && len(c.Labels) >= many && len(lone) < mostNamed {
			lone = append(lone, strconv.Quote(cell.Excerpt(class)))
		}
	}
	if lone == nil {
		return nil
	}
	return []string{i18n.T("Some classes have only one document, and may be slips: %s.", strings.Join(lone, ", "))}
}

// during reports the engine's progress as the given stretch of a job.
func during(progress func(Progress), message string, from, to float64) func(float64) {
	return func(done float64) { progress(Progress{Message: message, Fraction: from + done*(to-from)}) }
}

// TrainText trains a text classifier.
type TrainText struct {
	TextSettings `embed:""`
	Folds        int `json:"folds" placeholder:"K" advanced:"" label:"Folds" help:"Also test the model by cross-validation with this many folds; 0 for none."`
	Telling      int `json:"telling,omitempty" placeholder:"N" help:"List this many of each class's most telling words."`
}

// Run needs Data. The result has the Model, and its Summary is a Training.
func (j *TrainText) Run(ctx context.Context, in Inputs, progress func(Progress)) (*Result, error) {
	c, settings, err := j.prepare(in)
	if err != nil {
		return nil, err
	}
	share := 1 / float64(max(j.Folds, 0)+1)
	settings.Progress = during(progress, i18n.T("Training the classifier"), 0, share)
	model, err := text.Train(ctx, c.Corpus, settings)
	if err != nil {
		return nil, err
	}
	file, err := model.Encode()
	if err != nil {
		return nil, err
	}
	result := &Result{Model: &Model{TextModel, file}, Report: TextModelReport(model, j.Telling), Notes: c.notes}
	if settings.Method != text.Multinomial && model.Trials == nil {
		result.Notes = append(result.Notes, i18n.T("There are too few documents for cross-validation to choose or calibrate anything, so the plain formula is used."))
	} else if settings.Unlabelled > 0 && !model.Recipe.EM {
		result.Notes = append(result.Notes, i18n.T("A model without the unlabelled documents did best in cross-validation, so they were left out."))
	}
	summary := Training{Rows: len(c.Texts), Text: c.texts.Name(), Label: c.labels.Name()}
	if j.Folds != 0 {
		settings.Progress = during(progress, i18n.T("Testing on held-out documents"), share, 1)
		predictions, err := text.Validate(ctx, c.Corpus, settings, j.Folds)
		if err == nil {
			err = summary.addHeldOut(ctx, result, in.Data, predictions)
		}
		if err != nil {
			return nil, err
		}
	}
	return summarise(result, struct {
		Training
		Recipe text.Recipe `json:"model"`
		Words  int         `json:"words"`
	}{summary, model.Recipe, model.Words()})
}

// RecipeName describes how a text model was fitted.
func RecipeName(r text.Recipe) string {
	switch {
	case r.Method == text.Complement:
		return i18n.T("Complement, tf-idf")
	case r.EM:
		return i18n.T("Multinomial, EM")
	}
	return i18n.T("Multinomial")
}

// TextModelReport describes a text model, with so many of each class's telling words.
func TextModelReport(m *text.Model, telling int) Report {
	documents := 0
	for _, n := range m.Documents {
		documents += n
	}
	words := map[bool]string{false: i18n.T("Single"), true: i18n.T("With pairs")}
	report := Report{Facts: []Fact{
		{i18n.Mark("Model"), RecipeName(m.Recipe)},
		{i18n.Mark("Smoothing"), fmt.Sprint(m.Recipe.Smoothing)},
		{i18n.Mark("Words"), words[m.Recipe.Pairs]},
		{i18n.Mark("Vocabulary"), strconv.Itoa(m.Words())},
		{i18n.Mark("Documents"), strconv.Itoa(documents)},
		{i18n.Mark("Classes"), strconv.Itoa(len(m.Classes))},
	}}
	if m.Trials != nil {
		sheet := Sheet{Title: i18n.T("Candidates, by cross-validation on the training data"),
			Header: []string{i18n.T("Model"), i18n.T("Smoothing"), i18n.T("Words"), i18n.T("Accuracy"), i18n.T("Log loss")}}
		for _, t := range m.Trials {
			sheet.Rows = append(sheet.Rows,
				[]string{RecipeName(t.Recipe), fmt.Sprint(t.Smoothing), words[t.Pairs], fmt.Sprintf("%.2f%%", 100*t.Accuracy), fmt.Sprintf("%.4f", t.LogLoss)})
		}
		report.Tables = append(report.Tables, sheet)
	}
	if telling > 0 {
		sheet := Sheet{Header: []string{i18n.T("Class"), i18n.T("Telling words")}}
		for c, list := range m.TellingWords(telling) {
			var words []string
			for _, word := range list {
				words = append(words, word.Word)
			}
			sheet.Rows = append(sheet.Rows, []string{m.Classes[c], strings.Join(words, ", ")})
		}
		report.Tables = append(report.Tables, sheet)
	}
	return report
}

// ValidateText scores a way of training by cross-validation, and keeps no model.
type ValidateText struct {
	TextSettings `embed:""`
	Folds        int `json:"folds" default:"5" placeholder:"K" help:"The number of folds."`
	Caution      `embed:""`
}

// Run needs Data. The result's Summary is a Scores.
func (j *ValidateText) Run(ctx context.Context, in Inputs, progress func(Progress)) (*Result, error) {
	c, settings, err := j.prepare(in)
	if err = cmp.Or(err, j.check()); err != nil {
		return nil, err
	}
	settings.Progress = during(progress, i18n.T("Testing on held-out documents"), 0, 1)
	predictions, err := text.Validate(ctx, c.Corpus, settings, j.Folds)
	if err != nil {
		return nil, err
	}
	return j.scored(ctx, predictions, c.notes)
}
