package text

import (
	"slices"
	"sort"
)

// A lexicon numbers the words of a vocabulary, and after them some pairs of those words, in order.
type lexicon struct {
	*vocabulary
	// The pairs that begin with word w end with seconds[firsts[w]:firsts[w+1]].
	firsts, seconds []uint32
}

func (l *lexicon) size() int { return l.len() + len(l.seconds) }

// pair returns the number of a pair, or unknown.
func (l *lexicon) pair(first, second uint32) uint32 {
	if first == unknown || len(l.seconds) == 0 {
		return unknown
	}
	from := l.firsts[first]
	if at, ok := slices.BinarySearch(l.seconds[from:l.firsts[first+1]], second); ok {
		return uint32(l.len()+at) + from
	}
	return unknown
}

// spelling is that of a word or a pair.
func (l *lexicon) spelling(w uint32) string {
	at := int(w) - l.len()
	if at < 0 {
		return string(l.word(w))
	}
	first := sort.Search(l.len(), func(first int) bool { return int(l.firsts[first+1]) > at })
	return spellPair(l.word(uint32(first)), l.word(l.seconds[at]))
}

// A term is a word and the number of times that a document has it.
type term struct{ word, count uint32 }

// A bagger turns texts into terms, in the order of their first appearance.
type bagger struct {
	*scanner
	words *lexicon
	learn bool // whether new words join the vocabulary, or are skipped
	// numbers has the word of each token of the last text, and then the pair of each link.
	numbers []uint32
	// place says where in terms each word was last put. It is never cleared: a stale place holds another word.
	place []uint32
	terms []term
}

// bag returns a text's terms. They last until the next call.
func (b *bagger) bag(text string) []term {
	tokens := b.scan(text)
	numbers := roomFor(b.numbers[:0], len(tokens)+len(b.links))[:len(tokens)]
	// Looking every word up first lets the processor overlap the cache misses.
	for i, t := range tokens {
		numbers[i] = b.words.find(b.word(t), b.learn)
	}
	for i := 0; i < len(b.links) && !b.learn; i++ {
		numbers = append(numbers, b.words.pair(numbers[b.links[i].first], numbers[b.links[i].second]))
	}
	b.numbers, b.terms = numbers, roomFor(b.terms[:0], len(numbers))
	b.place = roomFor(b.place, b.words.size()-len(b.place))[:b.words.size()]
	terms, n := b.terms[:len(numbers)], uint32(0)
	for i, w := range numbers {
		if w == unknown || b.silent(i) {
			continue
		}
		if at := b.place[w]; at < n && terms[at].word == w {
			terms[at].count++
		} else {
			b.place[w], terms[n] = n, term{w, 1}
			n++
		}
	}
	return terms[:n]
}
