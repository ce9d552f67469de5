package mixture

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// A pile is a value that fills much of a column, as 0 does where measurements are cut off. Components that are
// not free to flatten themselves on it can still raise BIC without end, by lining up along it like beads.
type pile struct {
	column       int
	value, share float64
}

// piles finds, for each column, the commonest value if it has a tenth of the weight.
func (b *batch) piles() (piles []pile) {
	shares := make(map[float64]float64, b.count)
	for j := range b.d {
		best := pile{column: j}
		clear(shares)
		for _, blk := range b.blocks {
			for r, x := range blk.x[j][:len(blk.rows)] {
				if !blk.lacks(r, j) {
					if shares[x] += blk.weights[r] / b.weight; shares[x] > best.share {
						best.value, best.share = x, shares[x]
					}
				}
			}
		}
		if best.share >= 0.1 && len(shares) > 1 {
			piles = append(piles, best)
		}
	}
	return piles
}

func (blk *block) lacks(row, column int) bool {
	return blk.x[column][row] == 0 && slices.Contains(blk.gaps, cell{uint16(row), uint16(column)})
}

// adjoins is whether a component on the pile lies within four deviations of its neighbour. Tied components can also
// slice up the pile's own column, at just about that spacing, so along it the limit is five.
func (p pile) adjoins(m mixture, c int, n neighbour) bool {
	const mostly = 0.75
	other := m.parts[n.place]
	step := m.parts[c].mean[p.column] - other.mean[p.column]
	return n.distance < 4*4 || n.distance < 5*5 && step*step > mostly*n.distance*other.cov[other.at(p.column)]
}

// beaded reports whether a component lies mostly on a pile, close to another.
func (f *fitter) beaded(ctx context.Context, m mixture) (bool, error) {
	// On a pile means half as likely to be off it as rows in general are.
	const less = 0.5
	k := len(m.parts)
	if f.piles == nil || k == 1 {
		return false, nil
	}
	// off has, for each chunk, each component's weight off each pile.
	off := make([][]float64, f.trial.chunks(k))
	for chunk := range off {
		off[chunk] = make([]float64, len(f.piles)*k)
	}
	_, err := f.trial.judge(ctx, m, func(chunk int, blk *block, w *workspace) {
		for p, pile := range f.piles {
			isOff := w.top[:len(blk.rows)]
			for r := range isOff {
				if isOff[r] = 1; blk.x[pile.column][r] == pile.value {
					isOff[r] = 0
				}
			}
			for c := range k {
				off[chunk][p*k+c] += floats.Dot(isOff, w.shares[c][:len(isOff)])
			}
		}
	})
	if err != nil {
		return false, err
	}
	neighbours := sync.OnceValue(func() []neighbour { return f.neighbours(m) })
	for p, pile := range f.piles {
		for c, part := range m.parts {
			weight := 0.0
			for _, sums := range off {
				weight += sums[p*k+c]
			}
			if weight < less*(1-pile.share)*part.weight*f.trial.weight && pile.adjoins(m, c, neighbours()[c]) {
				return true, nil
			}
		}
	}
	return false, nil
}
