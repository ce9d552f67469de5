package mixture

import (
	"github.com/credence-bn/credence/engine/kernel"
)

// The density of a row's observed cells is that of the row with its gaps at their conditional means, divided
// by the conditional density at its peak. So only a matrix of the size of the gaps is inverted, for four
// components at a time, and filled rows go through the same kernels as complete ones.

const side = len(kernel.Quad{})

// gapWork is the E-step's work on the gaps of one block.
type gapWork struct {
	blk *block
	// filled is the block with its gaps set to one component's means.
	filled []kernel.Lane
	solved []solvedGaps
	// keeps is whether there is room for the conditional covariances of all runs, or only of one at a time.
	keeps  bool
	pivots []float64
	sums   []kernel.Quad
}

// solvedGaps is what four components with correlations say of the gaps of a block.
type solvedGaps struct {
	// means has the conditional mean of each gap, and conditionals each run's covariance, end to end.
	means, conditionals []kernel.Quad
	// logPeaks has the log of the conditional density's peak, for each row.
	logPeaks [side]kernel.Lane
}

// densities sets each lane of dst to the log density, under that component, of each row's observed cells.
func (w *gapWork) densities(dst []kernel.Lane, blk *block, m *factoredMixture) {
	const mostKept = 1 << 18
	if w.blk, w.keeps = blk, len(m.fours)*blk.pairs <= mostKept; blk.runs != nil {
		w.filled, w.solved = append(w.filled[:0], blk.x...), kernel.Resized(w.solved, len(m.fours))
		for q := range w.solved {
			if q > 0 && m.shape == Tied && w.keeps {
				w.follow(&w.solved[q], &m.fours[q])
			} else {
				w.solve(&w.solved[q], &m.fours[q])
			}
		}
	}
	for c := range m.parts {
		g, out := &m.parts[c], &dst[c]
		g.density.Evaluate(out, w.completed(g, c), len(blk.rows))
		switch {
		case blk.runs == nil:
		case g.diagonal():
			for _, at := range blk.gaps {
				out[at.row] -= g.logPeaks[at.column]
			}
		default:
			logPeaks := &w.solved[c/side].logPeaks[c%side]
			for r := blk.runs[0].from; r < len(blk.rows); r++ {
				out[r] -= logPeaks[r]
			}
		}
	}
}

// eachRun hands each run the place of its conditional covariance.
func (w *gapWork) eachRun(s *solvedGaps, use func(run *gapRun, conditional []kernel.Quad)) {
	size, longest := w.blk.pairs, len(w.blk.runs[len(w.blk.runs)-1].missing)
	if !w.keeps {
		size = longest * longest
	}
	s.conditionals = kernel.Resized(s.conditionals, size+longest)
	rest := s.conditionals
	for i := range w.blk.runs {
		run := &w.blk.runs[i]
		if use(run, rest); w.keeps {
			rest = rest[len(run.missing)*len(run.missing):]
		}
	}
}

func (w *gapWork) solve(s *solvedGaps, four *kernel.Precisions) {
	s.means, w.pivots = kernel.Resized(s.means, len(w.blk.gaps)), kernel.Resized(w.pivots, side*len(w.blk.gaps))
	means, pivots, done := s.means, w.pivots, 0
	w.eachRun(s, func(run *gapRun, conditional []kernel.Quad) {
		four.Invert(conditional, pivots[done:], run.missing)
		means, done = w.expect(means, four, run, conditional), done+side*len(run.missing)
	})
	kernel.Log(pivots[:done])
	for _, run := range w.blk.runs {
		var a, b, c, d float64
		for range run.missing {
			a, b, c, d, pivots = a+pivots[0], b+pivots[1], c+pivots[2], d+pivots[3], pivots[side:]
		}
		constant, peaks := float64(len(run.missing))*logRoot2Pi, &s.logPeaks
		for r := run.from; r < run.to; r++ {
			peaks[0][r], peaks[1][r], peaks[2][r], peaks[3][r] = a/2-constant, b/2-constant, c/2-constant, d/2-constant
		}
	}
}

// follow is solve for tied components after the first four, whose conditional covariances they share.
func (w *gapWork) follow(s *solvedGaps, four *kernel.Precisions) {
	s.means, s.logPeaks = kernel.Resized(s.means, len(w.blk.gaps)), w.solved[0].logPeaks
	means := s.means
	w.eachRun(&w.solved[0], func(run *gapRun, conditional []kernel.Quad) { means = w.expect(means, four, run, conditional) })
}

// expect writes the means of a run's gaps, and returns the room after them.
func (w *gapWork) expect(means []kernel.Quad, four *kernel.Precisions, run *gapRun, conditional []kernel.Quad) []kernel.Quad {
	for r := run.from; r < run.to; r++ {
		four.Expect(means, conditional, run.missing, w.blk.x, r)
		means = means[len(run.missing):]
	}
	return means
}

// completed is the block as g, which is component c, sees it. It is good until the next call.
func (w *gapWork) completed(g *factored, c int) []kernel.Lane {
	gaps, filled := w.blk.gaps, w.filled
	switch {
	case gaps == nil:
		return w.blk.x
	case g.diagonal():
		for _, at := range gaps {
			filled[at.column][at.row] = g.mean[at.column]
		}
	default:
		means, place := w.solved[c/side].means[:len(gaps)], uint(c)%uint(side)
		for i, at := range gaps {
			filled[at.column][at.row] = means[i][place]
		}
	}
	return filled
}

// addUncertainty adds the conditional covariances to the products of filled cells, once for each share of a row.
func (w *gapWork) addUncertainty(to []kernel.Scatter, m *factoredMixture, shares []kernel.Lane) {
	if w.blk.runs == nil {
		return
	}
	d := len(w.blk.x)
	for first := 0; first < len(to); first += side {
		to, own := to[first:min(first+side, len(to))], [side]*kernel.Lane{}
		for place := range own {
			own[place] = &shares[first+min(place, len(to)-1)]
		}
		if m.fours == nil {
			lacking := w.zeros(d)
			for _, at := range w.blk.gaps {
				sum, r := &lacking[at.column], at.row
				sum[0], sum[1], sum[2], sum[3] = sum[0]+own[0][r], sum[1]+own[1][r], sum[2]+own[2][r], sum[3]+own[3][r]
			}
			for place, scatter := range to {
				for j, variance := range m.parts[first+place].cov {
					*scatter.Product(j, j) += lacking[j][place] * variance
				}
			}
			continue
		}
		solved := &w.solved[first/side]
		if m.shape == Tied {
			solved = &w.solved[0]
		}
		sums := w.spread(solved, &m.fours[first/side], own)
		for place, scatter := range to {
			for i := range d {
				for j := range i + 1 {
					*scatter.Product(i, j) += sums[i*d+j][place]
				}
			}
		}
	}
}

func (w *gapWork) zeros(n int) []kernel.Quad {
	w.sums = kernel.Resized(w.sums, n)
	clear(w.sums)
	return w.sums
}

// spread sums the conditional covariances of four components, by their shares, into a d × d matrix.
func (w *gapWork) spread(s *solvedGaps, four *kernel.Precisions, shares [side]*kernel.Lane) []kernel.Quad {
	sums := w.zeros(len(w.blk.x) * len(w.blk.x))
	w.eachRun(s, func(run *gapRun, conditional []kernel.Quad) {
		var a, b, c, d float64
		for r := run.from; r < run.to; r++ {
			a, b, c, d = a+shares[0][r], b+shares[1][r], c+shares[2][r], d+shares[3][r]
		}
		if a+b+c+d == 0 {
			return
		} else if !w.keeps {
			four.Invert(conditional, w.pivots, run.missing)
		}
		four.Spread(sums, conditional, run.missing, &kernel.Quad{a, b, c, d})
	})
	return sums
}
