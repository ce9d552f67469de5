package evaluate

import (
	"math"
	"slices"
)

// A Curve is a ROC curve: the true positive rate against the false positive rate, from (0, 0) to (1, 1).
type Curve struct{ FalsePositive, TruePositive []float64 }

// noise is how far rounding may have moved the bits of a probability: about 1e-12 of it, or of what it lacks of 1.
func noise(bits uint64) uint64 {
	lack := 1 - math.Float64frombits(bits)
	if lack > 0.5 {
		lack = 0.5
	}
	return min(bits, uint64(4+8192*lack))
}

// roc returns the curve of one class against the rest, thinned for drawing, and the exact area under it,
// in which a tie, to within rounding, counts as half. It needs rows both in the class and outside it.
func (p *Predictions) roc(class int) (Curve, *float64) {
	// The curve only turns at the scores of the class's own rows, so the others need no sorting. Probabilities are in
	// the order of their bits, which are quicker to compare.
	score := func(row int) uint64 { return math.Float64bits(p.Probabilities[row*len(p.Classes)+class]) }
	var turns []uint64
	for row, truth := range p.Truth {
		if truth == class {
			turns = append(turns, score(row))
		}
	}
	if slices.Sort(turns); turns == nil {
		return Curve{}, nil
	}
	distinct := turns[:1]
	for _, turn := range turns {
		if turn-noise(turn) > distinct[len(distinct)-1] {
			distinct = append(distinct, turn)
		}
	}
	turns = distinct
	// Step 2i holds the scores just below turn i, and step 2i+1 those equal to it.
	in, out := make([]float64, 2*len(turns)+1), make([]float64, 2*len(turns)+1)
	var positives, negatives float64
	for row, truth := range p.Truth {
		step, equal := 0, false
		if s := score(row); s+noise(s) >= turns[0] { // with many classes, most are not
			step, _ = slices.BinarySearch(turns, s-noise(s))
			equal = step < len(turns) && turns[step] <= s+noise(s)
		}
		if step *= 2; equal {
			step++
		}
		if w := p.weight(row); truth == class {
			in[step] += w
			positives += w
		} else {
			out[step] += w
			negatives += w
		}
	}
	if positives == 0 || negatives == 0 {
		return Curve{}, nil
	}
	const spacing = 0.004
	curve := Curve{[]float64{0}, []float64{0}}
	var x, y, area, drawn float64
	for step := len(in) - 1; step >= 0; step-- {
		dx, dy := out[step]/negatives, in[step]/positives
		area += dx * (y + dy/2)
		if x, y = x+dx, y+dy; x+y-drawn >= spacing || step == 0 {
			curve.FalsePositive, curve.TruePositive, drawn = append(curve.FalsePositive, x), append(curve.TruePositive, y), x+y
		}
	}
	return curve, new(min(area, 1))
}
