package text

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/parallel"
)

// A label is a document's class, or one of these.
type label int16

const (
	unlabelled label = -1
	// An absent document takes no part in training.
	absent label = -2
)

// classSizes counts the documents of each class.
func classSizes(labels []label, classes int) []float64 {
	sizes := make([]float64, classes)
	for _, class := range labels {
		if class >= 0 {
			sizes[class]++
		}
	}
	return sizes
}

// A weighting turns a document's counts into the amounts that are summed and scored: the counts themselves or, under
// tf-idf, (1 + ln count) × rarity scaled to unit length.
type weighting struct {
	// rarity is each word's inverse document frequency, and 0 for an unknown one. Nil leaves counts as they are.
	rarity []float32
}

func rarity(documents, having int) float32 {
	return float32(math.Log(float64(1+documents)/float64(1+having)) + 1)
}

// damped is what a count comes to before its word's rarity and its document's length.
func (w weighting) damped(count uint32) float64 {
	if count == 1 || w.rarity == nil {
		return float64(count)
	}
	return onePlusLog(count)
}

func onePlusLog(count uint32) float64 {
	const ln3, ln5, ln7 = 1.09861228866810969140, 1.60943791243410037460, 1.94591014905531330511
	if count <= 10 { // as nearly all are
		return 1 + [...]float64{0, 0, math.Ln2, ln3, 2 * math.Ln2, ln5, math.Ln2 + ln3, ln7, 3 * math.Ln2, 2 * ln3, math.Ln10}[count]
	}
	return 1 + math.Log(float64(count))
}

func (w weighting) rarityOf(word int) float64 {
	if w.rarity == nil {
		return 1
	}
	return float64(w.rarity[word])
}

// A training is the documents that a model is fitted to, and what they count for.
type training struct {
	*index
	weighting
	labels []label
	having census
	// scales has what each document's amounts are multiplied by under tf-idf.
	scales []float64
	// sizes has the number of documents of each class.
	sizes []float64
}

func (x *index) newTraining(labels []label, classes int, having census, tfidf bool) *training {
	t := &training{index: x, labels: labels, having: having, sizes: classSizes(labels, classes)}
	if !tfidf {
		return t
	}
	t.rarity, t.scales = make([]float32, len(having)), make([]float64, len(labels))
	rarities := rarities(int(kernel.Sum(t.sizes)))
	for w, n := range having {
		if n == 0 {
			continue
		}
		t.rarity[w] = rarities(int(n))
		for _, p := range x.documentsWith(w) {
			amount := t.damped(p.count) * float64(t.rarity[w])
			t.scales[p.document] += amount * amount
		}
	}
	for d, squares := range t.scales {
		t.scales[d] = 1 / math.Sqrt(squares)
	}
	return t
}

// unweighted is what a posting adds to a tally, but for its word's rarity.
func (t *training) unweighted(p posting) float64 {
	if t.scales == nil {
		return float64(p.count)
	}
	return t.damped(p.count) * t.scales[p.document]
}

// rarities is rarity among so many documents, remembered for the small numbers that most words have.
func rarities(documents int) func(having int) float32 {
	var few [64]float32
	for having := range few {
		few[having] = rarity(documents, having)
	}
	return func(having int) float32 {
		if having < len(few) {
			return few[having]
		}
		return rarity(documents, having)
	}
}

// A tally has the amount of each word in each class. It is sparse, since most words occur in one class.
type tally struct {
	weighting
	// documents is the size of each class.
	documents []float64
	// The cells of word w are starts[w] to starts[w+1], in the order of their classes. An unknown word has none.
	starts []uint32
	class  []uint16
	amount []float64
}

// A share is what an unlabelled document counts for in a class.
type share struct {
	class  label
	weight float64
}

// tally sums the labelled documents and, if they have shares, the unlabelled ones.
func (t *training) tally(ctx context.Context, shares [][]share) (*tally, error) {
	sums := &tally{weighting: t.weighting, documents: slices.Clone(t.sizes), starts: make([]uint32, len(t.having)+1)}
	for _, own := range shares {
		for _, s := range own {
			sums.documents[s.class] += s.weight
		}
	}
	cuts := evenRuns(t.starts, 4*parallel.Workers())
	classes, amounts := make([][]uint16, len(cuts)-1), make([][]float64, len(cuts)-1)
	err := parallel.For(ctx, len(classes), func(_, part int) error {
		room := 0
		for _, n := range t.having[cuts[part]:cuts[part+1]] {
			room += min(int(n), len(t.sizes))
		}
		class, amount := make([]uint16, 0, room), make([]float64, 0, room)
		sum, touched := make([]float64, len(t.sizes)), make([]uint64, parallel.Chunks(len(t.sizes), 64))
		for w := cuts[part]; w < cuts[part+1]; w++ {
			if t.having[w] == 0 {
				continue
			}
			t.addUp(sum, touched, t.documentsWith(w), shares)
			before := len(class)
			for i, set := range touched {
				for touched[i] = 0; set != 0; set &= set - 1 {
					c := 64*i + bits.TrailingZeros64(set)
					class, amount, sum[c] = append(class, uint16(c)), append(amount, sum[c]*t.rarityOf(w)), 0
				}
			}
			sums.starts[w+1] = uint32(len(class) - before)
		}
		classes[part], amounts[part] = class, amount
		return nil
	})
	for w := range t.having {
		sums.starts[w+1] += sums.starts[w]
	}
	sums.class, sums.amount = slices.Concat(classes...), slices.Concat(amounts...)
	return sums, err
}

// addUp adds one word's postings to the sums of their classes, and sets those classes' bits.
func (t *training) addUp(sum []float64, touched []uint64, postings []posting, shares [][]share) {
	for _, p := range postings {
		if c := t.labels[p.document]; c >= 0 {
			sum[c] += t.unweighted(p)
			touched[c>>6] |= 1 << (c & 63)
		} else if shares != nil {
			for _, s := range shares[p.document] {
				sum[s.class] += s.weight * float64(p.count)
				touched[s.class>>6] |= 1 << (s.class & 63)
			}
		}
	}
}

// known is the number of words that occur in some class.
func (t *tally) known() int {
	known := 0
	for w := 1; w < len(t.starts); w++ {
		if t.starts[w] > t.starts[w-1] {
			known++
		}
	}
	return known
}

// totals is the amount of all words in each class.
func (t *tally) totals() []float64 {
	totals := make([]float64, len(t.documents))
	for cell, class := range t.class {
		totals[class] += t.amount[cell]
	}
	return totals
}
