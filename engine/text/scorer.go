package text

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/kernel"
)

// leastSmoothing stands in for none. It gives the limit of the formula, so that a text which no class
// could have written goes to the class that lacks the fewest of its words, and never to NaN.
const leastSmoothing = 1e-300

// A scorer gives each class the evidence Σ_w amount(w) × (base[class] + lift[w, class]), in which lift is
// 0 for a word that the class never had. With n the tally, α the smoothing and V the vocabulary's size:
//
//	multinomial   base + lift = ln (n[w,c] + α) / (n[c] + αV)
//	complement    base + lift = −ln (n[w,¬c] + α) / (n[¬c] + αV), less a term that all classes share
//
// The complement model is that of Rennie, Shih, Teevan and Karger (2003), without weight normalisation.
type scorer struct {
	*tally
	// words is V, and sizes has each n[c].
	words                int
	sizes                []float64
	base, lift, logPrior []float64
}

func newScorer(t *tally, method Method, smoothing float64) *scorer {
	s := &scorer{tally: t, words: t.known(), sizes: t.totals(), lift: make([]float64, len(t.amount)), logPrior: logShares(t.documents)}
	alpha, all := max(smoothing, leastSmoothing), kernel.Sum(s.sizes)
	pseudo := alpha * float64(max(s.words, 1))
	for _, size := range s.sizes {
		if method == Multinomial {
			s.base = append(s.base, math.Log(alpha)-math.Log(size+pseudo))
		} else {
			s.base = append(s.base, math.Log(max(all-size, 0)+pseudo))
		}
	}
	for w := 1; w < len(t.starts); w++ {
		amounts, ratios, total := t.amount[t.starts[w-1]:t.starts[w]], s.lift[t.starts[w-1]:t.starts[w]], 0.0
		for _, n := range amounts {
			total += n
		}
		for i, n := range amounts {
			with, without := n, 0.0
			if method == Complement {
				with, without = total, total-n
			}
			if ratios[i] = (with + alpha) / (without + alpha); ratios[i] > math.MaxFloat64 {
				ratios[i] = math.MaxFloat64
			}
		}
	}
	kernel.Log(s.lift)
	return s
}

func logShares(sizes []float64) []float64 {
	shares, total := make([]float64, len(sizes)), kernel.Sum(sizes)
	for c, size := range sizes {
		shares[c] = math.Log(size / total)
	}
	return shares
}

// amounts weighs the terms, with 0 for an unknown word, and reuses dst. With unitLength it scales them to that even
// without tf-idf, since no one calibration could suit both a line and a long document.
func (s *scorer) amounts(dst []float64, terms []term, unitLength bool) []float64 {
	dst, squares := roomFor(dst[:0], len(terms))[:len(terms)], 0.0
	for i, t := range terms {
		if dst[i] = 0; s.starts[t.word] < s.starts[t.word+1] {
			dst[i] = s.damped(t.count) * s.rarityOf(int(t.word))
			squares += dst[i] * dst[i]
		}
	}
	if squares > 0 && (unitLength || s.rarity != nil) {
		floats.Scale(1/math.Sqrt(squares), dst)
	}
	return dst
}

// lifts are those of one word, in the classes that have it.
type lifts struct {
	class []uint16
	lift  []float64
}

func (s *scorer) lifts(word int) lifts {
	from, to := s.starts[word], s.starts[word+1]
	return lifts{s.class[from:to], s.lift[from:to]}
}

// spreadOver gives a word that many of the classes have a lift in them all, which is then quicker to add.
func (l lifts) spreadOver(all []float64) lifts {
	if len(l.lift) == len(all) || len(l.lift) < max(vectorClasses, len(all)/3) {
		return l
	}
	clear(all)
	for j, class := range l.class {
		all[class] = l.lift[j]
	}
	return lifts{lift: all}
}

// vectorClasses is the number of classes from which a vector sum is quicker than a loop.
const vectorClasses = 6

func (l lifts) addTo(evidence []float64, amount float64) {
	if len(l.lift) == len(evidence) && len(evidence) >= vectorClasses {
		floats.AddScaled(evidence, amount, l.lift)
		return
	}
	for j, class := range l.class {
		evidence[class] += amount * l.lift[j]
	}
}

// evidence writes each class's evidence into dst, and reports whether any of the words was known.
func (s *scorer) evidence(dst []float64, terms []term, amounts []float64) bool {
	clear(dst)
	length := 0.0
	for i, t := range terms {
		length += amounts[i]
		s.lifts(int(t.word)).addTo(dst, amounts[i])
	}
	floats.AddScaled(dst, length, s.base)
	return length > 0
}
