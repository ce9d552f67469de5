package hypothesis

import "math/bits"

// An exampleSet has a bit for each example.
type exampleSet [(MaxExamples + 63) / 64]uint64

func (s *exampleSet) add(i int) { s[i/64] |= 1 << (i % 64) }

func (s exampleSet) and(other *exampleSet) exampleSet {
	for i := range s {
		s[i] &= other[i]
	}
	return s
}

// firstDifference is the first example that is in only one of two sets, or −1.
func (s *exampleSet) firstDifference(other *exampleSet) int {
	for i := range s {
		if s[i] != other[i] {
			return 64*i + bits.TrailingZeros64(s[i]^other[i])
		}
	}
	return -1
}

// A lesson has the examples as sets.
type lesson struct {
	examples      []Example
	all, positive exampleSet
	// having has those with each value of each attribute.
	having [][]exampleSet
}

func newLesson(sizes []int, examples []Example) *lesson {
	l := &lesson{examples: examples}
	for _, size := range sizes {
		l.having = append(l.having, make([]exampleSet, size))
	}
	for i, e := range examples {
		if l.all.add(i); e.Positive {
			l.positive.add(i)
		}
		for a, value := range e.Values {
			l.having[a][value].add(i)
		}
	}
	return l
}

// needsEveryConstraint reports whether dropping any one constraint would let in a negative example.
func (l *lesson) needsEveryConstraint(c Concept, negatives exampleSet) bool {
	for dropped := range c {
		if c[dropped] == Any {
			continue
		}
		covered := negatives
		for a, demanded := range c {
			if demanded != Any && a != dropped {
				covered = covered.and(&l.having[a][demanded])
			}
		}
		if covered == (exampleSet{}) {
			return false
		}
	}
	return true
}
