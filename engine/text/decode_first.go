package text

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// firstVersion reads a body of version 1, which is not deflated, and spells pairs out. For each word or pair it has
//
//	its length and its bytes
//	its rarity as a little-endian float32, in a complement model
//	the number of classes that have it, and for each the class and the amount: a whole number, or 0 and a float64
func (r *reader) firstVersion(h *header) (*lexicon, *tally) {
	// An entry's key is a word's number, or both numbers of a pair, the first counting from 1.
	type entry struct {
		key      uint64
		from, to uint32
		rarity   float32
	}
	l, entries, s := &lexicon{vocabulary: newVocabulary(0)}, make([]entry, h.Words), Tokeniser{}.scanner()
	classes, amounts := make([]uint16, 0, h.Cells), make([]float64, 0, h.Cells)
	for i := 0; i < len(entries) && !r.failed; i++ {
		e, word := &entries[i], r.bytes(r.number(len(r.rest)))
		if first, second, ok := s.splitPair(word); ok && h.Tokeniser.Pairs {
			e.key, word = uint64(1+r.learn(l.vocabulary, first))<<32, second
		}
		e.key, e.from = e.key|uint64(r.learn(l.vocabulary, word)), uint32(len(classes))
		if h.Recipe.Method == Complement {
			e.rarity = math.Float32frombits(binary.LittleEndian.Uint32(r.bytes(4)))
		}
		last := -1
		for range r.number(len(h.Classes)) {
			class, amount := r.number(len(h.Classes)-1), float64(r.number(math.MaxInt))
			if amount == 0 {
				amount = math.Float64frombits(binary.LittleEndian.Uint64(r.bytes(8)))
			}
			classes, amounts, r.failed, last = append(classes, uint16(class)), append(amounts, amount), r.failed || class <= last, class
		}
		e.to = uint32(len(classes))
	}
	for w := range l.len() { // a word may be there only as part of a pair
		entries = append(entries, entry{key: uint64(w)})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(b.to, a.to)) })
	t := &tally{documents: h.Sizes, starts: []uint32{0}, class: make([]uint16, 0, len(classes)), amount: make([]float64, 0, len(classes))}
	l.firsts = make([]uint32, l.len()+1)
	for _, e := range slices.CompactFunc(entries, func(a, b entry) bool { return a.key == b.key }) {
		if first := e.key >> 32; first > 0 && !r.failed {
			l.seconds = append(l.seconds, uint32(e.key))
			l.firsts[first]++
		}
		t.class, t.amount = append(t.class, classes[e.from:e.to]...), append(t.amount, amounts[e.from:e.to]...)
		if t.starts = append(t.starts, uint32(len(t.class))); h.Recipe.Method == Complement {
			t.rarity = append(t.rarity, e.rarity)
		}
	}
	for w := range l.len() {
		l.firsts[w+1] += l.firsts[w]
	}
	return l, t
}

// splitPair undoes spellPair.
func (s *scanner) splitPair(spelling []byte) (first, second []byte, ok bool) {
	if first, second, ok = bytes.Cut(spelling, []byte(" ")); ok || firstKind(spelling) != character {
		return first, second, ok
	}
	if tokens := s.scan(string(spelling)); len(s.characters) == 3 {
		third := tokens[s.characters[2]].start
		return spelling[:third], spelling[third:], true
	}
	return nil, nil, false
}
