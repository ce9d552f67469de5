package text

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/kernel"
)

// An Explanation says why a text got its class.
type Explanation struct {
	Probabilities []float64
	// Winner and RunnerUp are the two likeliest classes.
	Winner, RunnerUp int
	// Clues has each occurrence of a known word. Those of pairs overlap those of their parts.
	Clues []Clue
}

// A Clue is the word at text[Start:End].
type Clue struct {
	Word       string
	Start, End int
	// Weight is what it adds to the log odds of the winner against the runner-up.
	Weight float64
}

// Explain classifies one text, and weighs each of its words.
func (m *Model) Explain(text string) Explanation {
	b := m.bagger()
	terms := b.bag(text)
	amounts, scores := m.amounts(nil, terms), make([]float64, len(m.Classes))
	m.score(scores, terms, amounts)
	e := Explanation{Probabilities: slices.Clone(scores), Winner: floats.MaxIdx(scores)}
	evaluate.Softmax(e.Probabilities)
	if e.RunnerUp = floats.MaxIdx(slices.Delete(slices.Clone(scores), e.Winner, e.Winner+1)); e.RunnerUp >= e.Winner {
		e.RunnerUp++
	}
	for at, w := range b.numbers {
		if w == unknown || b.silent(at) {
			continue
		}
		span := link{uint32(at), uint32(at)}
		if at >= len(b.tokens) {
			span = b.links[at-len(b.tokens)]
		}
		if i := b.place[w]; m.scorer.evidence(scores, terms[i:i+1], amounts[i:i+1]) {
			weight := m.calibration.Evidence * (scores[e.Winner] - scores[e.RunnerUp]) / float64(terms[i].count)
			e.Clues = append(e.Clues, Clue{m.words.spelling(w), int(b.tokens[span.first].start), int(b.tokens[span.second].end), weight})
		}
	}
	return e
}

// A TellingWord marks a class.
type TellingWord struct {
	Word string
	// Ratio is how many times more of the class's text it makes up than of the other classes' text.
	Ratio float64
	merit float64
}

// TellingWords lists for each class at most n words, the most telling first. A word must be both
// particular to the class and common in it: its merit is ln ratio × ln(1 + amount / the mean amount).
func (m *Model) TellingWords(n int) [][]TellingWord {
	s := m.scorer
	totals, lists := s.sizes, make([][]TellingWord, len(m.Classes))
	all := kernel.Sum(totals)
	unit := all / float64(len(s.amount))
	byMerit := func(a, b TellingWord) int {
		return cmp.Or(cmp.Compare(b.merit, a.merit), strings.Compare(a.Word, b.Word))
	}
	for w := range uint32(m.words.size()) {
		total := kernel.Sum(s.amount[s.starts[w]:s.starts[w+1]])
		for cell := s.starts[w]; cell < s.starts[w+1]; cell++ {
			class, amount := s.class[cell], s.amount[cell]
			// Both rates are smoothed by the same small one, so that a rare word's ratio is near 1.
			floor := 2 * unit / all
			ratio := (amount/totals[class] + floor) / ((total-amount)/max(all-totals[class], unit) + floor)
			list, merit := lists[class], math.Log(ratio)*math.Log1p(amount/unit)
			if merit <= 0 || len(list) == n && (n == 0 || merit < list[n-1].merit) {
				continue
			}
			word := TellingWord{m.words.spelling(w), ratio, merit}
			at, _ := slices.BinarySearchFunc(list, word, byMerit)
			lists[class] = slices.Insert(list, at, word)[:min(len(list)+1, n)]
		}
	}
	return lists
}
