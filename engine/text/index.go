package text

import (
	"context"
	"slices"
	"sort"

	"github.com/credence-bn/credence/engine/parallel"
)

// An index lists the documents that have each word and pair. Training goes through it word by word, so that what it
// needs of a word is worked out once, and memory is read in order.
type index struct {
	words *lexicon
	// Word w has postings[starts[w]:starts[w+1]], in the order of the documents.
	starts   []uint32
	postings []posting
}

// A posting is a document and the number of times that it has a word.
type posting struct{ document, count uint32 }

func (x *index) documentsWith(w int) []posting { return x.postings[x.starts[w]:x.starts[w+1]] }

// between keeps the postings of the documents in [from, to).
func between(postings []posting, from, to int) []posting {
	place := func(document int) int {
		return sort.Search(len(postings), func(i int) bool { return int(postings[i].document) >= document })
	}
	if n := len(postings); n > 0 && int(postings[n-1].document) >= to {
		postings = postings[:place(to)]
	}
	if len(postings) > 0 && int(postings[0].document) < from {
		postings = postings[place(from):]
	}
	return postings
}

// withoutPairs shares the index's memory.
func (x *index) withoutPairs() *index {
	n := x.words.len()
	return &index{words: &lexicon{vocabulary: x.words.vocabulary}, starts: x.starts[:n+1], postings: x.postings[:x.starts[n]]}
}

// A stretch is some neighbouring documents, tokenised with a vocabulary of their own.
type stretch struct {
	words *vocabulary
	// numbers has the whole corpus's number for each of those words.
	numbers []uint32
	first   int
	// A link is held as a term whose count is the second word.
	terms, links lists
}

// lists has some terms for each document, in large blocks, and the number of terms of each word.
type lists struct {
	documents [][]term
	sizes     []uint32
	room      []term
}

func (l *lists) add(terms []term, words int) {
	const block = 1 << 16
	if len(terms) > len(l.room) {
		l.room = make([]term, max(len(terms), block))
	}
	n := copy(l.room, terms)
	l.documents, l.room = append(l.documents, l.room[:n]), l.room[n:]
	l.sizes = roomFor(l.sizes, words-len(l.sizes))[:words]
	for _, t := range terms {
		l.sizes[t.word]++
	}
}

func (s *stretch) read(ctx context.Context, texts []string, tokeniser Tokeniser) error {
	s.words, s.terms.documents = newVocabulary(0), make([][]term, 0, len(texts))
	if tokeniser.Pairs {
		s.links.documents = make([][]term, 0, len(texts))
	}
	b := bagger{scanner: tokeniser.scanner(), words: &lexicon{vocabulary: s.words}, learn: true}
	var links []term
	for d := 0; d < len(texts) && ctx.Err() == nil; d++ {
		terms := b.bag(texts[d])
		if s.terms.add(terms, s.words.len()); tokeniser.Pairs {
			links = links[:0]
			for _, l := range b.links {
				links = append(links, term{b.numbers[l.first], b.numbers[l.second]})
			}
			s.links.add(links, s.words.len())
		}
	}
	return ctx.Err()
}

// newIndex tokenises a stretch of the texts on each core. Merging their vocabularies in order numbers the words by
// first appearance, however many stretches there were.
func newIndex(ctx context.Context, texts []string, tokeniser Tokeniser) (*index, error) {
	cuts := evenCuts(texts, parallel.Workers())
	stretches := make([]stretch, len(cuts)-1)
	err := parallel.For(ctx, len(stretches), func(_, s int) error {
		stretches[s].first = cuts[s]
		return stretches[s].read(ctx, texts[cuts[s]:cuts[s+1]], tokeniser)
	})
	if err != nil {
		return nil, err
	}
	words := stretches[0].words
	for i := range stretches {
		s := &stretches[i]
		s.numbers = make([]uint32, s.words.len())
		for w := range uint32(len(s.numbers)) {
			if s.numbers[w] = w; i > 0 {
				s.numbers[w] = words.find(s.words.word(w), true)
			}
		}
	}
	starts := allot(stretches, func(s *stretch) *lists { return &s.terms }, words.len(), 0)
	linkStarts := allot(stretches, func(s *stretch) *lists { return &s.links }, words.len(), starts[words.len()])
	x := &index{&lexicon{vocabulary: words}, starts, make([]posting, linkStarts[words.len()])}
	err = parallel.For(ctx, len(stretches), func(_, s int) error {
		stretches[s].post(x.postings)
		return nil
	})
	if linkStarts[words.len()] == linkStarts[0] || err != nil {
		return x, err
	}
	return x, x.addPairs(ctx, linkStarts)
}

// allot lays out a list for each word from a place on, and returns their bounds. It turns each stretch's sizes into
// the places of its own parts of those lists.
func allot(stretches []stretch, of func(*stretch) *lists, words int, from uint32) []uint32 {
	starts := make([]uint32, words+1)
	for i := range stretches {
		for w, size := range of(&stretches[i]).sizes {
			starts[stretches[i].numbers[w]+1] += size
		}
	}
	starts[0] = from
	for w := range words {
		starts[w+1] += starts[w]
	}
	next := slices.Clone(starts)
	for i := range stretches {
		sizes := of(&stretches[i]).sizes
		for w, size := range sizes {
			place := &next[stretches[i].numbers[w]]
			sizes[w], *place = *place, *place+size
		}
	}
	return starts
}

// post fills the places that were allotted.
func (s *stretch) post(postings []posting) {
	for d, terms := range s.terms.documents {
		for _, t := range terms {
			postings[s.terms.sizes[t.word]] = posting{uint32(s.first + d), t.count}
			s.terms.sizes[t.word]++
		}
	}
	for d, links := range s.links.documents {
		for _, l := range links {
			postings[s.links.sizes[l.word]] = posting{uint32(s.first + d), s.numbers[l.count]}
			s.links.sizes[l.word]++
		}
	}
}

func totalLength(texts []string) int {
	total := 0
	for _, text := range texts {
		total += len(text)
	}
	return total
}

// evenCuts cuts the texts into at most n runs of about equal length, and returns their bounds.
func evenCuts(texts []string, n int) []int {
	cuts, done, total := []int{0}, 0, totalLength(texts)
	for d, text := range texts {
		if done*n > total*len(cuts) {
			cuts = append(cuts, d)
		}
		done += len(text)
	}
	return append(cuts, len(texts))
}

// evenRuns cuts the lists with the given bounds into n runs of about equal work, and returns the runs' bounds.
func evenRuns(starts []uint32, n int) []int {
	const perList = 4 // a list costs as much as so many of its items
	work := func(w int) int { return int(starts[w]-starts[0]) + perList*w }
	cuts, lists := make([]int, n+1), len(starts)-1
	for i := range cuts {
		cuts[i] = sort.Search(lists, func(w int) bool { return work(w)*n >= work(lists)*i })
	}
	return cuts
}
