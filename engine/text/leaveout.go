package text

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/parallel"
)

// An omitter scores documents as if training had not seen them, by taking each one's own amounts out of the tally,
// under four smoothings at once. For the multinomial model that is exact. Under tf-idf the other documents keep the
// amounts that they had, although a word's rarity would have changed a little.
type omitter struct {
	tallied
	rows       []int32
	smoothings kernel.Quad
	// sign is 1 where a class is scored by its own amounts, and −1 where it is by the total less its own.
	sign     float64
	evidence []kernel.Quad
	omitted  []omitted
}

// omitted sums what a document's words come to.
type omitted struct {
	rowSums
	// own is what it added to its class, and unique the number of words that are known only thanks to it.
	own    float64
	unique int
}

// leaveOut gives the evidence for the scored documents, at unit length, under up to four recipes of one family.
func (c *contest) leaveOut(ctx context.Context, f *fitter, family []Recipe) ([][]float64, error) {
	t, err := f.tally(family[0])
	if err != nil {
		return nil, err
	}
	classes := len(t.sizes)
	o := omitter{tallied: t, rows: c.rows, sign: 1, evidence: make([]kernel.Quad, len(c.truth)*classes), omitted: make([]omitted, len(c.truth))}
	for q := range o.smoothings {
		o.smoothings[q] = max(family[q%len(family)].Smoothing, leastSmoothing)
	}
	if family[0].Method == Complement {
		o.sign = -1
	}
	part := parallel.Chunks(len(c.rows), parallel.Workers())
	err = parallel.For(ctx, parallel.Chunks(len(c.rows), part), func(_, i int) error {
		from, to := parallel.Span(len(c.rows), part, i)
		return o.addLifts(ctx, from, to)
	})
	o.addBases()
	evidence := make([][]float64, len(family))
	for r := range evidence {
		evidence[r] = make([]float64, len(o.evidence))
		for row, sums := range o.omitted {
			for at, scale := row*classes, 1/math.Sqrt(sums.squares); at < (row+1)*classes && sums.squares > 0; at++ {
				evidence[r][at] = scale * o.evidence[at][r]
			}
		}
	}
	return evidence, err
}

// signed writes amounts with the sign, and returns what they are to be added to.
func (o *omitter) signed(dst, amounts []float64) (from float64) {
	for i, n := range amounts {
		dst[i], from = o.sign*n, from+n
	}
	return max(0, -o.sign) * from
}

// add adds weight × sign × ln (smoothed amount) to some classes of a row, less a term that all classes share, with own
// taken from the amount at one place.
func (o *omitter) add(row int32, classes []uint16, signed []float64, from float64, place int, own, weight float64, smoothings *kernel.Quad) {
	kept := signed[place]
	signed[place] -= o.sign * own
	kernel.AddLogRatios(o.evidence[int(row)*len(o.sizes):][:len(o.sizes)], classes, signed, max(0, from-own), o.sign*weight, smoothings)
	signed[place] = kept
}

func (o *omitter) addLifts(ctx context.Context, first, end int) error {
	rarities := rarities(int(kernel.Sum(o.sizes)) - 1)
	signed, places := make([]float64, len(o.sizes)), make([]int, len(o.sizes))
	for w, having := range o.having {
		if w%wordsPerCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		} else if having == 0 {
			continue
		}
		var classes []uint16
		from, rarity := 0.0, 1.0
		for _, p := range between(o.documentsWith(w), first, end) {
			row := o.rows[p.document]
			if row < 0 {
				continue
			}
			sums, damped := &o.omitted[row], o.damped(p.count)
			own := o.unweighted(p) * o.rarityOf(w)
			if sums.own += own; having == 1 {
				sums.unique++
				continue
			}
			if classes == nil {
				classes, from = o.sums.class[o.sums.starts[w]:o.sums.starts[w+1]], o.signed(signed, o.sums.amount[o.sums.starts[w]:o.sums.starts[w+1]])
				for place, class := range classes {
					places[class] = place
				}
				if o.rarity != nil {
					rarity = float64(rarities(int(having) - 1))
				}
			}
			sums.add(damped * rarity)
			o.add(row, classes, signed, from, places[o.labels[p.document]], own, damped*rarity, &o.smoothings)
		}
	}
	return nil
}

func (o *omitter) addBases() {
	classes, signed, words := make([]uint16, len(o.sizes)), o.sums.totals(), o.sums.known()
	for c := range classes {
		classes[c] = uint16(c)
	}
	from := o.signed(signed, signed)
	for d, row := range o.rows {
		if row >= 0 {
			sums, pseudo := o.omitted[row], o.smoothings
			floats.Scale(float64(max(words-sums.unique, 1)), pseudo[:])
			o.add(row, classes, signed, from, int(o.labels[d]), sums.own, -sums.length, &pseudo)
		}
	}
}
