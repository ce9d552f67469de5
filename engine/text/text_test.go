package text

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/testkit"
)

func ExampleTrain() {
	corpus := Corpus{
		Texts:   []string{"refund invoice refund", "refund refund card", "refund fee", "password login refund"},
		Classes: []string{"billing", "account"},
		Labels:  []int{0, 0, 0, 1},
	}
	model, _ := Train(context.Background(), corpus, Settings{Method: Multinomial})
	file, _ := model.Encode()
	model, _ = Decode(file)
	fmt.Printf("%.5f\n", model.Explain("refund refund refund password login").Probabilities[0])
	fmt.Printf("%.5f\n", model.Explain("refund refund refund password login zebra").Probabilities[0])
	// Output:
	// 0.68976
	// 0.68976
}

func pair(a, b string) Corpus { return Corpus{[]string{a, b}, []string{"A", "B"}, []int{0, 1}} }

func TestNoSmoothing(t *testing.T) {
	for _, method := range []Method{Multinomial, Complement} {
		m := testkit.Must(Train(t.Context(), pair("x x", "y y"), Settings{Method: method, Smoothing: new(0.0)}))
		for text, want := range map[string]float64{"x": 1, "x y": .5, "x x y": 1, "": .5} {
			if got := m.Explain(text).Probabilities[0]; !(math.Abs(got-want) < 1e-12) {
				t.Errorf("%s, %q: %v, want %v", method, text, got, want)
			}
		}
	}
}

func TestChineseWorksByDefault(t *testing.T) {
	m := testkit.Must(Train(t.Context(), pair("我要退款", "无法登录"), Settings{Method: Auto}))
	if e := m.Explain("怎么退款"); e.Winner != 0 || e.Probabilities[0] < .8 {
		t.Errorf("got %+v", e)
	}
}

// topics draws documents of which one word in four is from the class's own 40, and the rest from 400.
// Each word is written echo times.
func topics(seed, documents, classes, echo int) Corpus {
	rng, c := testkit.Rand(seed), Corpus{}
	for class := range classes {
		c.Classes = append(c.Classes, fmt.Sprint("c", class))
	}
	for d := range documents {
		class, text := d%(classes+1)%classes, ""
		for range 5 + rng.IntN(30) {
			word := rng.IntN(400)
			if rng.IntN(4) == 0 {
				word = 40*class + rng.IntN(40)
			}
			text += strings.Repeat(fmt.Sprint([]string{"w", "longerword"}[word%2], word, " "), echo)
		}
		c.Texts, c.Labels = append(c.Texts, text), append(c.Labels, class)
	}
	return c
}

// byFormula scores a text with maps and dense sums.
func byFormula(c Corpus, method Method, alpha float64, text string) []float64 {
	having := map[string]float64{}
	for _, text := range c.Texts {
		for _, word := range slices.Compact(slices.Sorted(strings.FieldsSeq(text))) {
			having[word]++
		}
	}
	vector := func(text string) map[string]float64 {
		x, squares := map[string]float64{}, 0.0
		for word := range strings.FieldsSeq(text) {
			if having[word] > 0 {
				x[word]++
			}
		}
		if method == Complement {
			for word, n := range x {
				x[word] = (1 + math.Log(n)) * (1 + math.Log(float64(1+len(c.Texts))/(1+having[word])))
				squares += x[word] * x[word]
			}
			for word := range x {
				x[word] /= math.Sqrt(squares)
			}
		}
		return x
	}
	scores := make([]float64, len(c.Classes))
	for class := range scores {
		sums, total, size := map[string]float64{}, 0.0, 0.0
		for d, text := range c.Texts {
			if c.Labels[d] == class {
				size++
			}
			if (c.Labels[d] == class) == (method == Multinomial) {
				for word, x := range vector(text) {
					sums[word] += x
					total += x
				}
			}
		}
		for word, x := range vector(text) {
			scores[class] += x * math.Log((sums[word]+alpha)/(total+alpha*float64(len(having))))
		}
		if method == Complement {
			scores[class] *= -1
		}
		scores[class] += math.Log(size)
	}
	evaluate.Softmax(scores)
	return scores
}

func TestScoresFollowTheFormulas(t *testing.T) {
	for seed := range 20 {
		corpus, texts := topics(seed, leastHeldOut-1, 3, 1+seed%3), topics(-1, 4, 3, 2).Texts
		method := []Method{Multinomial, Complement}[seed%2]
		trained := testkit.Must(Train(t.Context(), corpus, Settings{Method: method, Smoothing: new(0.4)}))
		answers := testkit.Must(testkit.Must(Decode(testkit.Must(trained.Encode()))).Classify(t.Context(), texts))
		for i, text := range texts {
			got, want := make([]float64, 3), byFormula(corpus, method, 0.4, text)
			answers.Probabilities(got, i)
			if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
				t.Fatalf("seed %d: got %v, want %v", seed, got, want)
			}
		}
	}
}

func TestCluesAddUpToTheVerdict(t *testing.T) {
	corpus := topics(1, 200, 3, 1)
	for _, method := range []Method{Multinomial, Complement} {
		m := testkit.Must(Train(t.Context(), corpus, Settings{Method: method}))
		text := "W2 w2 unseen " + corpus.Texts[1]
		e := m.Explain(text)
		sum := m.calibration.Prior * (m.scorer.logPrior[e.Winner] - m.scorer.logPrior[e.RunnerUp])
		for _, clue := range e.Clues {
			if sum += clue.Weight; !strings.EqualFold(text[clue.Start:clue.End], clue.Word) {
				t.Errorf("misplaced %+v", clue)
			}
		}
		if want := math.Log(e.Probabilities[e.Winner] / e.Probabilities[e.RunnerUp]); math.Abs(sum-want) > 1e-9 {
			t.Errorf("%s: the clues give %v, want %v", method, sum, want)
		}
		for class, words := range m.TellingWords(5) {
			for _, word := range words {
				if n, _ := strconv.Atoi(strings.TrimLeft(word.Word, "longerwd")); n/40 != class || len(words) != 5 {
					t.Errorf("%s: %q is said to tell of class %d", method, word.Word, class)
				}
			}
		}
	}
}

func TestTheDefaultIsCalibrated(t *testing.T) {
	overconfidence := func(method Method) float64 {
		e := testkit.Must(testkit.Must(Validate(t.Context(), topics(2, 1000, 4, 5), Settings{Method: method}, 2)).Evaluate(t.Context()))
		gap := 0.0
		for _, bin := range e.Calibration {
			gap += (bin.Confidence - bin.Accuracy) * bin.Cases / e.Cases
		}
		return gap
	}
	if plain, auto := overconfidence(Multinomial), overconfidence(Auto); plain < .08 || math.Abs(auto) > .04 {
		t.Errorf("too sure by %.3f when plain, and by %.3f by default", plain, auto)
	}
}

func TestValidationLearnsNothingFromRandomLabels(t *testing.T) {
	corpus := topics(3, 600, 2, 1)
	testkit.Rand(1).Shuffle(600, func(i, j int) { corpus.Labels[i], corpus.Labels[j] = corpus.Labels[j], corpus.Labels[i] })
	if e := testkit.Must(testkit.Must(Validate(t.Context(), corpus, Settings{Method: Auto}, 3)).Evaluate(t.Context())); e.Accuracy > e.Baseline+.03 {
		t.Errorf("accuracy %v against %v", e.Accuracy, e.Baseline)
	}
}

func TestUnlabelledDocumentsHelp(t *testing.T) {
	corpus, test := topics(4, 1500, 3, 1), topics(5, 500, 3, 1)
	for d := 40; d < len(corpus.Labels); d++ {
		corpus.Labels[d] = -1
	}
	accuracy := func(s Settings) float64 {
		answers := testkit.Must(testkit.Must(Train(t.Context(), corpus, s)).Classify(t.Context(), test.Texts))
		p := evaluate.NewPredictions(test.Classes, test.Labels, nil)
		for d := range test.Texts {
			answers.Probabilities(p.Row(d), d)
		}
		return testkit.Must(p.Evaluate(t.Context())).Accuracy
	}
	for _, method := range []Method{Multinomial, Auto} {
		if without, with := accuracy(Settings{Method: method}), accuracy(Settings{Method: method, Unlabelled: 1}); with < without+.1 {
			t.Errorf("%s: %v with them, %v without", method, with, without)
		}
	}
	trainer := testkit.Must(newTrainer(t.Context(), corpus, Settings{Method: Multinomial, Unlabelled: .3}))
	x, labels := trainer.indexes[false], trainer.labels()
	training := x.newTraining(labels, 3, x.census(labels, unlabelled, Limits{}), false)
	trace := testkit.Must(training.learnFromUnlabelled(t.Context(), .3, .5)).Trace
	if len(trace) < 3 || !slices.IsSorted(trace) {
		t.Errorf("the objective went %v", trace)
	}
}

func TestLimits(t *testing.T) {
	corpus := pair("a a a a b b b c", "a d d d e e")
	for limits, want := range map[Limits]string{{MinCount: 3}: "abd", {DropCommonest: 2}: "cde", {DropCommonest: 1, MaxWords: 2}: "bd"} {
		got := ""
		for _, clue := range testkit.Must(Train(t.Context(), corpus, Settings{Method: Multinomial, Limits: limits})).Explain("a b c d e").Clues {
			got += clue.Word
		}
		if got != want {
			t.Errorf("%+v keeps %s, want %s", limits, got, want)
		}
	}
}

func TestTheModelDoesNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var files [][]byte
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		files = append(files, testkit.Must(testkit.Must(Train(t.Context(), topics(6, 300, 4, 1), Settings{Method: Auto})).Encode()))
	}
	if !bytes.Equal(files[0], files[1]) {
		t.Error("the files differ")
	}
}

func TestRefusals(t *testing.T) {
	for want, corpus := range map[string]Corpus{
		"two classes": {[]string{"a", "b"}, []string{"A"}, []int{0, 0}},
		"no document": {[]string{"a"}, nil, []int{-1}},
		"no words":    pair("", "?!"),
	} {
		if _, err := Train(t.Context(), corpus, Settings{Method: Auto}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Train(ctx, topics(1, 100, 2, 1), Settings{Method: Auto, Progress: func(float64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	cancel()
}

func TestDamagedFilesAreRefused(t *testing.T) {
	file := testkit.Must(testkit.Must(Train(t.Context(), pair("a b extraordinary", "b c"), Settings{Method: Complement})).Encode())
	for i := range file {
		changed := slices.Clone(file)
		changed[i] ^= 4
		if _, err := Decode(changed); err == nil || i == len(Magic) && !strings.Contains(err.Error(), "update Credence") {
			t.Errorf("a change to byte %d: %v", i, err)
		}
		if _, err := Decode(file[:i]); err == nil {
			t.Errorf("accepted the first %d bytes", i)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, method := range []Method{Multinomial, Complement} {
		file := testkit.Must(testkit.Must(Train(f.Context(), pair("a b extraordinary", "b c"), Settings{Method: method})).Encode())
		f.Add(file[:len(file)-crc32.Size])
	}
	first := testkit.Must(os.ReadFile("testdata/version1.model"))
	f.Add(first[:len(first)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		if m, err := Decode(binary.LittleEndian.AppendUint32(slices.Clip(body), crc32.ChecksumIEEE(body))); err == nil {
			if m.TellingWords(3); slices.ContainsFunc(m.Explain("a b c").Probabilities, math.IsNaN) {
				t.Error("NaN")
			}
		}
	})
}

func BenchmarkTrain(b *testing.B) {
	corpus := topics(1, 20_000, 10, 3)
	for _, method := range []Method{Multinomial, Auto} {
		b.Run(string(method), func(b *testing.B) {
			for b.Loop() {
				testkit.Must(Train(b.Context(), corpus, Settings{Method: method}))
			}
		})
	}
}

func TestPairsAreChosenWhereOrderMatters(t *testing.T) {
	corpus := pair("dog bites man", "man bites dog")
	corpus.Texts, corpus.Labels = slices.Repeat(corpus.Texts, 20), slices.Repeat(corpus.Labels, 20)
	settings := Settings{Method: Auto, TryPairs: true}
	m := testkit.Must(Decode(testkit.Must(testkit.Must(Train(t.Context(), corpus, settings)).Encode())))
	e := testkit.Must(testkit.Must(Validate(t.Context(), corpus, settings, 4)).Evaluate(t.Context()))
	if p := m.Explain("A man bites.").Probabilities; p[1] < .8 || e.Accuracy < 1 {
		t.Errorf("%+v gives %v, and accuracy %v", m.Recipe, p, e.Accuracy)
	}
}

// Taking a document out of the tally must give what training without it does.
func TestLeavingOutAgreesWithTrainingAfresh(t *testing.T) {
	corpus := topics(7, 60, 3, 2)
	trainer := testkit.Must(newTrainer(t.Context(), corpus, Settings{Method: Auto, TryPairs: true}))
	labels := trainer.labels()
	c := testkit.Must(trainer.newContest(labels))
	for _, method := range []Method{Multinomial, Complement} {
		for _, pairs := range []bool{false, true} {
			family := trainer.smoothed(Recipe{Method: method, Pairs: pairs}, 1, 0.3, 0.01)
			whole := trainer.newFitter(t.Context(), labels)
			evidence := testkit.Must(c.leaveOut(t.Context(), whole, family))
			for d, text := range corpus.Texts {
				r := d % len(family)
				s := testkit.Must(trainer.newFitter(t.Context(), without(labels, []int{d})).fit(t.Context(), family[r]))
				if method == Complement { // the other documents keep their amounts
					others, rarity := *testkit.Must(whole.tally(family[r])).training, s.rarity
					others.labels = without(labels, []int{d})
					s = newScorer(testkit.Must(others.tally(t.Context(), nil)), method, family[r].Smoothing)
					s.rarity = rarity
				}
				b := bagger{scanner: Tokeniser{Pairs: pairs}.scanner(), words: trainer.indexes[pairs].words}
				terms, got, want := b.bag(text), evidence[r][3*d:][:3], make([]float64, 3)
				s.evidence(want, terms, s.amounts(nil, terms, true))
				for class := range want {
					if gap := (got[class] - got[0]) - (want[class] - want[0]); !(math.Abs(gap) <= 1e-9) {
						t.Fatalf("%+v, document %d: got %v, want %v up to a constant", family[r], d, got, want)
					}
				}
			}
		}
	}
}

func TestTheIndexHasEachDocumentsWordsAndPairs(t *testing.T) {
	texts := slices.Concat(topics(8, 50, 2, 2).Texts, []string{"", "我们的菜不好吃 w1 the w2 不好吃"})
	tokeniser := Tokeniser{Pairs: true, StopWords: []string{"the", "我们"}}
	x, got := testkit.Must(newIndex(t.Context(), texts, tokeniser)), make([][]string, len(texts))
	for w := range x.words.size() {
		for _, p := range x.documentsWith(w) {
			got[p.document] = append(got[p.document], slices.Repeat([]string{x.words.spelling(uint32(w))}, int(p.count))...)
		}
	}
	for d, text := range texts {
		if slices.Sort(got[d]); !slices.Equal(got[d], slices.Sorted(slices.Values(tokeniser.Words(text)))) {
			t.Errorf("%q has %q", text, got[d])
		}
	}
}

func TestAFileOfTheFirstVersionIsRead(t *testing.T) {
	old := testkit.Must(Decode(testkit.Must(os.ReadFile("testdata/version1.model"))))
	corpus := pair("New York 不好吃 pizza pizza", "good food 很好吃 new")
	fresh := testkit.Must(Train(t.Context(), corpus, Settings{Method: Complement, Tokeniser: Tokeniser{Pairs: true}}))
	for _, text := range append(corpus.Texts, "不好吃 new pizza", "food 很好") {
		if got, want := fmt.Sprintf("%.9v", old.Explain(text)), fmt.Sprintf("%.9v", fresh.Explain(text)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestALargeModelIsRoundedOnlySlightly(t *testing.T) {
	corpus := topics(9, 9000, 4, 1)
	trained := testkit.Must(Train(t.Context(), corpus, Settings{Method: Complement, Tokeniser: Tokeniser{Pairs: true}}))
	read := testkit.Must(Decode(testkit.Must(trained.Encode())))
	if trained.scorer.precision() == 8 || read.Words() != trained.Words() {
		t.Fatalf("%d words became %d, at %d bytes", trained.Words(), read.Words(), trained.scorer.precision())
	}
	for _, text := range topics(10, 50, 4, 1).Texts {
		if got, want := read.Explain(text).Probabilities, trained.Explain(text).Probabilities; !floats.EqualApprox(got, want, 1e-3) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// A body that is deflated and checksummed correctly, but makes no sense, must be refused or be harmless.
func TestSenselessBodiesDoNoHarm(t *testing.T) {
	rng := testkit.Rand(1)
	for _, method := range []Method{Multinomial, Complement} {
		m := testkit.Must(Train(t.Context(), pair("a b extraordinary", "b c a b"), Settings{Method: method, Tokeniser: Tokeniser{Pairs: true}}))
		for range 3000 {
			h, body := m.columns()
			body[rng.IntN(len(body))] = byte(rng.IntN(1 << rng.IntN(9)))
			if changed, err := Decode(testkit.Must(pack(h, body))); err == nil {
				if changed.TellingWords(3); slices.ContainsFunc(changed.Explain("a b c a").Probabilities, math.IsNaN) {
					t.Fatalf("%q gives NaN", body)
				}
			}
		}
	}
}
