package hypothesis

import (
	"context"
	"slices"

	"github.com/credence-bn/credence/engine/i18n"
)

// The limits of concept learning, which tries every hypothesis on every example.
const (
	MaxConcepts = 1_000_000
	MaxExamples = 1000
)

// Any is the constraint "?", which every value meets.
const Any = -1

// A Concept is a conjunction: for each attribute, the value that it demands, or Any. The nil Concept is ∅,
// which covers nothing.
type Concept []int

// An Example is a value for each attribute, and whether it belongs to the concept.
type Example struct {
	Values   []int
	Positive bool
}

// Covers reports whether an instance meets every constraint.
func (c Concept) Covers(values []int) bool {
	for a, demanded := range c {
		if demanded != Any && demanded != values[a] {
			return false
		}
	}
	return c != nil
}

// A Step is the state of learning after some examples.
type Step struct {
	// Consistent is the size of the version space. Under an even prior and no noise, each of its members is
	// a MAP hypothesis, with posterior 1/Consistent.
	Consistent int
	// FindS is the most specific concept that covers the positive examples. Unless the version space is
	// empty, it is the whole of the boundary S.
	FindS Concept
	// General is the size of the boundary G.
	General int
}

// A VersionSpace is the concepts that agree with every example.
type VersionSpace struct {
	// Steps has one more entry than there are examples: the first is before any.
	Steps []Step
	// Members is found by brute force, and General, the boundary G, by candidate elimination.
	Members, General []Concept
	// Concepts are numbered by their constraints plus 1, as digits with these place values. holds marks the members.
	places []int
	holds  []bool
}

// Learn finds the version space over attributes that have the given numbers of values.
func Learn(ctx context.Context, sizes []int, examples []Example) (*VersionSpace, error) {
	concepts := 1.0
	for _, size := range sizes {
		concepts *= float64(size + 1)
	}
	switch {
	case len(sizes) == 0:
		return nil, i18n.Errorf("there are no attributes to learn from")
	case concepts+1 > MaxConcepts:
		return nil, i18n.Errorf("these attributes make %.12g hypotheses, too many to try one by one; the limit is %d, so leave some attributes out", concepts+1, MaxConcepts)
	case len(examples) > MaxExamples:
		return nil, i18n.Errorf("there are %d examples; the limit for concept learning is %d", len(examples), MaxExamples)
	}
	space := &VersionSpace{Steps: make([]Step, len(examples)+1), places: make([]int, len(sizes)), holds: make([]bool, int(concepts))}
	place := 1
	for a, size := range slices.Backward(sizes) {
		space.places[a], place = place, place*(size+1)
	}
	l := newLesson(sizes, examples)
	space.enumerate(l)
	return space, space.eliminate(ctx, l)
}

func (s *VersionSpace) number(c Concept) (number int) {
	for a, demanded := range c {
		number += (demanded + 1) * s.places[a]
	}
	return number
}

// enumerate tries every concept, and counts it at each step up to the first example that it gets wrong.
func (s *VersionSpace) enumerate(l *lesson) {
	fits := func(c Concept, covered exampleSet) bool {
		wrong := covered.firstDifference(&l.positive)
		if wrong >= 0 {
			s.Steps[wrong].Consistent++
			return false
		}
		s.Steps[len(l.examples)].Consistent++
		s.Members = append(s.Members, slices.Clone(c))
		return true
	}
	fits(nil, exampleSet{})
	c := make(Concept, len(l.having))
	var try func(a int, covered exampleSet)
	try = func(a int, covered exampleSet) {
		if a == len(c) {
			s.holds[s.number(c)] = fits(c, covered)
			return
		}
		c[a] = Any
		try(a+1, covered)
		for c[a] = 0; c[a] < len(l.having[a]); c[a]++ {
			try(a+1, covered.and(&l.having[a][c[a]]))
		}
	}
	try(0, l.all)
	for step := len(l.examples) - 1; step >= 0; step-- {
		s.Steps[step].Consistent += s.Steps[step+1].Consistent
	}
}

// eliminate is the candidate elimination algorithm, which keeps only the boundaries.
func (s *VersionSpace) eliminate(ctx context.Context, l *lesson) error {
	var specific Concept
	var negatives exampleSet
	var spare []Concept
	general := []Concept{slices.Repeat(Concept{Any}, len(l.having))}
	s.Steps[0].General = 1
	for i, e := range l.examples {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if e.Positive {
			specific = generalise(specific, e.Values)
			general = slices.DeleteFunc(general, func(g Concept) bool { return !g.Covers(e.Values) })
		} else {
			negatives.add(i)
			general, spare = s.specialise(spare[:0], l, general, specific, e.Values, negatives), general
		}
		s.Steps[i+1].FindS, s.Steps[i+1].General = specific, len(general)
	}
	s.General = general
	return ctx.Err()
}

// generalise is one step of Find-S: the least change to a concept that makes it cover an instance.
func generalise(c Concept, values []int) Concept {
	wider := slices.Clone(values)
	for a, demanded := range c {
		if demanded != values[a] {
			wider[a] = Any
		}
	}
	return wider
}

// specialise appends the next general boundary. It replaces each concept that covers the excluded instance with those
// that have one more constraint, exclude it, still cover the specific boundary, and are as general as can be.
func (s *VersionSpace) specialise(next []Concept, l *lesson, general []Concept, specific Concept, excluded []int, negatives exampleSet) []Concept {
	seen, narrower := map[int]bool{}, make(Concept, len(excluded))
	for _, g := range general {
		if !g.Covers(excluded) {
			next = append(next, g)
			continue
		}
		for a, values := range l.having {
			for value := range values {
				if g[a] != Any || value == excluded[a] || specific != nil && specific[a] != value {
					continue
				}
				copy(narrower, g)
				if narrower[a] = value; l.needsEveryConstraint(narrower, negatives) && !seen[s.number(narrower)] {
					next, seen[s.number(narrower)] = append(next, slices.Clone(narrower)), true
				}
			}
		}
	}
	if len(next) == 0 && specific == nil {
		return []Concept{nil} // every instance is negative, and ∅ alone is left
	}
	return next
}

// Vote is the share of the version space that covers an instance: its Bayes optimal probability of being
// positive. The version space must not be empty.
func (s *VersionSpace) Vote(values []int) float64 {
	covering := []int{0} // the numbers of the concepts that demand nothing but the instance's own values
	for a, value := range values {
		for _, number := range covering {
			covering = append(covering, number+(value+1)*s.places[a])
		}
	}
	votes := slices.DeleteFunc(covering, func(number int) bool { return !s.holds[number] })
	return float64(len(votes)) / float64(len(s.Members))
}
