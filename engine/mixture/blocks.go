package mixture

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/parallel"
)

// A batch is standardised rows, in blocks that fit the cache. Rows with the same gaps lie together.
type batch struct {
	data     Data
	blocks   []block
	d, count int
	weight   float64
	weighted bool
	gaps     bool
	// logScale is the sum of ln scale over the observed cells: how much standardising adds to a log-likelihood.
	logScale float64
	// allProducts remembers products.
	allProducts func() kernel.Scatter
}

// size is the number of rows that the batch holds or stands for.
func (b *batch) size() float64 { return max(float64(b.count), b.weight) }

// penalty is what BIC takes from the log-likelihood of a mixture.
func (b *batch) penalty(m mixture) float64 { return float64(m.parameters()) / 2 * math.Log(b.weight) }

type block struct {
	// rows are the rows of the data that it holds, and first is the number in the blocks before it.
	first int
	rows  []int32
	// x has a lane for each column, with 0 in a gap.
	x       []kernel.Lane
	weights *kernel.Lane
	runs    []gapRun
	// gaps lists the missing cells, row by row.
	gaps []cell
	// pairs is the sum over the runs of the square of the number of columns that they lack.
	pairs int
}

type cell struct{ row, column uint16 }

// A gapRun is the rows [from, to) of a block, which all lack the same columns.
type gapRun struct {
	from, to int
	missing  []int
}

func newBatch(ctx context.Context, data Data, rows []int32, u units) (*batch, error) {
	const remote = 1e100 // a new row further out than this is taken to be here, so that squares stay finite
	rows, patternOf, patterns := groupByGaps(data, rows)
	b := &batch{data: data, d: len(data.Columns), count: len(rows), weighted: data.Weights != nil, gaps: len(patterns) > 1}
	b.allProducts = sync.OnceValue(b.products)
	b.blocks = make([]block, parallel.Chunks(len(rows), kernel.Rows))
	lanes := make([]kernel.Lane, len(b.blocks)*(b.d+1))
	shares := make([]float64, len(patterns))
	for _, row := range rows {
		if b.weight += data.weight(int(row)); b.gaps {
			shares[patternOf[row]] += data.weight(int(row))
		}
	}
	observed := slices.Repeat([]float64{b.weight}, b.d)
	for p, missing := range patterns {
		for _, j := range missing {
			observed[j] -= shares[p]
		}
	}
	for j, scale := range u.scale {
		b.logScale += observed[j] * math.Log(scale)
	}
	return b, parallel.For(ctx, len(b.blocks), func(_, i int) error {
		from, to := parallel.Span(len(rows), kernel.Rows, i)
		own := lanes[i*(b.d+1):]
		blk := block{first: from, rows: rows[from:to], x: own[:b.d], weights: &own[b.d]}
		for j, column := range data.Columns {
			lane, centre, factor := &blk.x[j], u.centre[j], 1/u.scale[j]
			for r, row := range blk.rows {
				if z := (column[row] - centre) * factor; math.Abs(z) <= remote {
					lane[r] = z
				} else if !math.IsNaN(z) {
					lane[r] = math.Copysign(remote, z)
				}
			}
		}
		for r, row := range blk.rows {
			blk.weights[r] = data.weight(int(row))
			if !b.gaps || patternOf[row] == 0 {
				continue
			}
			if r == 0 || patternOf[row] != patternOf[blk.rows[r-1]] {
				blk.runs = append(blk.runs, gapRun{r, r, patterns[patternOf[row]]})
				blk.pairs += len(patterns[patternOf[row]]) * len(patterns[patternOf[row]])
			}
			blk.runs[len(blk.runs)-1].to++
			for _, j := range patterns[patternOf[row]] {
				blk.gaps = append(blk.gaps, cell{uint16(r), uint16(j)})
			}
		}
		b.blocks[i] = blk
		return nil
	})
}

// groupByGaps sorts rows by their pattern, which is the list of columns that they lack. Pattern 0 is empty.
func groupByGaps(data Data, rows []int32) (sorted, patternOf []int32, patterns [][]int) {
	// Column by column, the rows with a gap move on from their pattern so far to a longer one.
	patterns = [][]int{nil}
	for j, column := range data.Columns {
		longer := map[int32]int32{}
		for _, row := range rows {
			if !math.IsNaN(column[row]) {
				continue
			}
			if patternOf == nil {
				patternOf = make([]int32, len(column))
			}
			old := patternOf[row]
			if longer[old] == 0 {
				longer[old] = int32(len(patterns))
				patterns = append(patterns, append(slices.Clip(patterns[old]), j))
			}
			patternOf[row] = longer[old]
		}
	}
	if patternOf == nil {
		return rows, nil, patterns
	}
	// Shorter patterns go first: loops that keep their length from row to row are predicted, and so much faster.
	next, nextOfLength := make([]int, len(patterns)), make([]int, len(data.Columns)+2)
	for _, row := range rows {
		next[patternOf[row]]++
		nextOfLength[len(patterns[patternOf[row]])+1]++
	}
	for m := range data.Columns {
		nextOfLength[m+1] += nextOfLength[m]
	}
	for p, count := range next {
		next[p] = nextOfLength[len(patterns[p])]
		nextOfLength[len(patterns[p])] += count
	}
	sorted = make([]int32, len(rows))
	for _, row := range rows {
		sorted[next[patternOf[row]]] = row
		next[patternOf[row]]++
	}
	return sorted, patternOf, patterns
}
