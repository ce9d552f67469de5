package text

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// A reading gathers the evidence for some documents of an index, word by word. Their amounts are not yet scaled.
type reading struct {
	classes  int
	evidence []float64
	sums     []rowSums
}

// rowSums are over the amounts of a document's known words.
type rowSums struct{ length, squares float64 }

func (s *rowSums) add(amount float64) { s.length, s.squares = s.length+amount, s.squares+amount*amount }

func newReading(rows, classes int) *reading {
	return &reading{classes, make([]float64, rows*classes), make([]rowSums, rows)}
}

func (r *reading) row(i int) []float64 { return r.evidence[i*r.classes:][:r.classes] }

// atUnitLength ends the reading.
func (r *reading) atUnitLength() []float64 {
	for i, sums := range r.sums {
		if sums.squares > 0 {
			floats.Scale(1/math.Sqrt(sums.squares), r.row(i))
		}
	}
	return r.evidence
}

// wordsPerCheck is how often a reading looks whether it has been cancelled.
const wordsPerCheck = 256

// read scores the documents in [from, to) that have a row.
func (r *reading) read(ctx context.Context, x *index, s *scorer, rows []int32, from, to int) error {
	dense := make([]float64, r.classes)
	for w := range x.words.size() {
		if w%wordsPerCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		lifts := s.lifts(w)
		if len(lifts.lift) == 0 {
			continue
		}
		lifts = lifts.spreadOver(dense)
		for _, p := range between(x.documentsWith(w), from, to) {
			if row := rows[p.document]; row >= 0 {
				amount := s.damped(p.count) * s.rarityOf(w)
				r.sums[row].add(amount)
				lifts.addTo(r.row(int(row)), amount)
			}
		}
	}
	for _, row := range rows[from:to] {
		if row >= 0 {
			floats.AddScaled(r.row(int(row)), r.sums[row].length, s.base)
		}
	}
	return nil
}
