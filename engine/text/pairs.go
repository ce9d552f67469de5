package text

import (
	"context"
	"slices"

	"github.com/credence-bn/credence/engine/parallel"
)

// addPairs turns the list of the words that follow each word into the postings of its pairs, in place.
func (x *index) addPairs(ctx context.Context, linkStarts []uint32) error {
	cuts := evenRuns(linkStarts, parallel.Workers())
	sorters := make([]pairSorter, len(cuts)-1)
	x.words.firsts = make([]uint32, len(linkStarts))
	err := parallel.For(ctx, len(sorters), func(_, i int) error {
		s := pairSorter{marks: make([]pairMark, x.words.len()), out: x.postings[linkStarts[cuts[i]]:][:0]}
		for w := cuts[i]; w < cuts[i+1] && ctx.Err() == nil; w++ {
			x.words.firsts[w+1] = uint32(s.sort(x.postings[linkStarts[w]:linkStarts[w+1]]))
		}
		sorters[i] = s
		return ctx.Err()
	})
	for w := range x.words.len() {
		x.words.firsts[w+1] += x.words.firsts[w]
	}
	x.postings = x.postings[:linkStarts[0]]
	for _, s := range sorters {
		x.starts = slices.Grow(x.starts, len(s.ends))
		for _, end := range s.ends {
			x.starts = append(x.starts, uint32(len(x.postings))+end)
		}
		x.postings, x.words.seconds = append(x.postings, s.out...), append(x.words.seconds, s.seconds...)
	}
	return err
}

// A pairSorter sorts lists of links by their second words, by counting. out grows over the lists already read.
type pairSorter struct {
	marks         []pairMark
	links, out    []posting
	met           []uint32
	seconds, ends []uint32
}

// A pairMark has the last document that had a second word, counting from 1, and at first the number of such
// documents; later it has the place of the word's next posting.
type pairMark struct{ last, n uint32 }

// sort takes the links of one first word, and returns the number of its pairs.
func (s *pairSorter) sort(links []posting) int {
	s.links, s.met = append(s.links[:0], links...), s.met[:0]
	for _, l := range s.links {
		m := &s.marks[l.count]
		if m.n == 0 {
			s.met = append(s.met, l.count)
		}
		if m.last != l.document+1 {
			m.last, m.n = l.document+1, m.n+1
		}
	}
	slices.Sort(s.met)
	for _, second := range s.met {
		at := uint32(len(s.out))
		s.out, s.marks[second] = s.out[:at+s.marks[second].n], pairMark{0, at}
		s.seconds, s.ends = append(roomFor(s.seconds, 1), second), append(roomFor(s.ends, 1), uint32(len(s.out)))
	}
	for _, l := range s.links {
		if m := &s.marks[l.count]; m.last == l.document+1 {
			s.out[m.n-1].count++
		} else {
			s.out[m.n], m.last, m.n = posting{l.document, 1}, l.document+1, m.n+1
		}
	}
	for _, second := range s.met {
		s.marks[second] = pairMark{}
	}
	return len(s.met)
}
