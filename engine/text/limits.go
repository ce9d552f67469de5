package text

import (
	"cmp"
	"slices"
	"strings"
)

// Limits leave words out of the vocabulary by their frequency in the training documents.
type Limits struct {
	// MinCount drops the words seen fewer times than this.
	MinCount int `json:"min_count,omitempty"`
	// DropCommonest drops this many of the commonest words.
	DropCommonest int `json:"drop_commonest,omitempty"`
	// MaxWords, unless 0, keeps only this many of the commonest words that remain.
	MaxWords int `json:"max_words,omitempty"`
}

// A census says how many of the training documents have each word. It is 0 for a word that is left out.
type census []int32

// census counts the documents whose label is at least the lowest, and applies the limits.
func (x *index) census(labels []label, lowest label, limits Limits) census {
	type seen struct{ word, times int }
	having := make(census, x.words.size())
	var ranked []seen
	for w := range having {
		documents, times := 0, 0
		for _, p := range x.documentsWith(w) {
			if labels[p.document] >= lowest {
				documents, times = documents+1, times+int(p.count)
			}
		}
		if documents == 0 || times < limits.MinCount {
			continue
		}
		if having[w] = int32(documents); limits.DropCommonest > 0 || limits.MaxWords > 0 {
			ranked = append(ranked, seen{w, times})
		}
	}
	byTimes := func(a, b seen) int { return cmp.Compare(b.times, a.times) }
	slices.SortFunc(ranked, byTimes)
	from, to := min(limits.DropCommonest, len(ranked)), len(ranked)
	if limits.MaxWords > 0 {
		to = from + min(limits.MaxWords, to-from)
	}
	for _, cut := range []int{from, to} { // only the ties that a cut runs through need their spellings
		if cut == 0 || cut == len(ranked) {
			continue
		}
		first, _ := slices.BinarySearchFunc(ranked, ranked[cut], byTimes)
		end, _ := slices.BinarySearchFunc(ranked, seen{times: ranked[cut].times - 1}, byTimes)
		spellings := make(map[int]string, end-first)
		for _, s := range ranked[first:end] {
			spellings[s.word] = x.words.spelling(uint32(s.word))
		}
		slices.SortFunc(ranked[first:end], func(a, b seen) int { return strings.Compare(spellings[a.word], spellings[b.word]) })
	}
	for _, s := range slices.Concat(ranked[:from], ranked[to:]) {
		having[s.word] = 0
	}
	return having
}
