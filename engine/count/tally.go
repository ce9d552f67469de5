package count

import (
	"math/bits"
	"slices"

	"github.com/credence-bn/credence/engine/kernel"
)

// A tally is the working memory of one count.
type tally struct {
	*Counter
	// family is the parents and then the child. below[d] counts the configurations of family[d:].
	family, below []int
	candidates    []int
	// Each cell of the family has width counts: those of candidate i start at offsets[i].
	offsets []int
	width   int
	counts  []float64
	// seen lists the parents' configurations that occur; slots gives 1 + their place in it, or 0.
	seen  []int
	slots []int32

	// The block of rows at hand is the words [from, to).
	from, to int
	masks    [][blockWords]uint64
	sets     [][]uint64
	overlaps []int
	// The block's rows that are visited one by one, and the cell of each.
	rows, cells []int32
}

func (c *Counter) tally(child int, parents, candidates []int) *tally {
	t := c.tallies.Get().(*tally)
	t.begin(child, parents, candidates)
	lacksBits := func(v int) bool { return c.bits[v] == nil }
	byRow := slices.ContainsFunc(t.family, lacksBits) || slices.ContainsFunc(candidates, lacksBits)
	for t.from = 0; t.from*64 < c.set.Rows; t.from = t.to {
		t.to = min(t.from+blockWords, c.words)
		t.rows, t.cells = t.rows[:0], t.cells[:0]
		if byRow {
			for row := t.from * 64; row < min(t.to*64, c.set.Rows); row++ {
				t.rows = append(t.rows, int32(row))
			}
			t.locate(0, 0)
		} else {
			t.splitBlock()
		}
		t.visitRows()
	}
	return t
}

func (t *tally) begin(child int, parents, candidates []int) {
	t.family = append(append(t.family[:0], parents...), child)
	t.below = kernel.Resized(t.below, len(t.family)+1)
	t.below[len(t.family)] = 1
	for d, v := range slices.Backward(t.family) {
		t.below[d] = t.below[d+1] * t.States(v)
	}
	t.candidates, t.offsets, t.width = candidates, t.offsets[:0], 0
	for _, x := range candidates {
		t.offsets = append(t.offsets, t.width)
		t.width += t.States(x)
	}
	t.width = max(t.width, 1)
	for _, configuration := range t.seen {
		t.slots[configuration] = 0
	}
	configurations := t.below[0] / t.States(child)
	t.slots = slices.Grow(t.slots[:0], configurations)[:configurations]
	t.seen, t.counts = t.seen[:0], t.counts[:0]
	t.masks = kernel.Resized(t.masks, len(t.family))
}

func (t *tally) table(offset, extra int) Table {
	states := t.below[len(t.family)-1]
	return Table{States: states, Extra: extra, Configurations: len(t.slots), Seen: len(t.seen),
		counts: t.counts[min(offset, len(t.counts)):], stride: t.width}
}

// start is the place in counts of the first cell of a configuration of the parents.
func (t *tally) start(configuration int) int {
	size := t.below[len(t.family)-1] * t.width
	if t.slots[configuration] == 0 {
		t.seen = append(t.seen, configuration)
		t.slots[configuration] = int32(len(t.seen))
		t.counts = append(t.counts, make([]float64, size)...)
	}
	return int(t.slots[configuration]-1) * size
}

func (t *tally) splitBlock() {
	// A candidate's last state is left out, and found by subtraction.
	t.sets = t.sets[:0]
	for _, x := range t.candidates {
		for _, set := range t.bits[x][:t.States(x)-1] {
			t.sets = append(t.sets, set[t.from:t.to])
		}
	}
	t.overlaps = kernel.Resized(t.overlaps, len(t.sets))
	for s, set := range t.bits[t.family[0]] {
		mask := set[t.from:t.to]
		t.split(mask, kernel.AndCount(mask, mask), 1, s)
	}
}

// split counts the rows of a mask, in which the first depth variables have the given configuration.
func (t *tally) split(mask []uint64, rows, depth, configuration int) {
	// Costs in the time to AND and count one word. A mask is taken to end as at most a few cells.
	const perRow, perRowAndVariable, fewCells = 40, 16, 4
	byRow := rows * (perRow + perRowAndVariable*(len(t.candidates)+len(t.family)-depth))
	byWord := len(mask) * (len(t.sets) + 1) * min(t.below[depth], fewCells)
	switch {
	case rows == 0:
	case depth == len(t.family) && len(t.candidates) == 0:
		t.counts[t.cell(configuration)] += float64(rows)
	case byRow < byWord:
		for w, word := range mask {
			for ; word != 0; word &= word - 1 {
				t.rows = append(t.rows, int32((t.from+w)*64+bits.TrailingZeros64(word)))
			}
		}
		t.locate(depth, configuration)
	case depth == len(t.family):
		t.cross(mask, rows, t.cell(configuration))
	default:
		v, part := t.family[depth], t.masks[depth][:len(mask)]
		for s := 0; rows > 0; s++ {
			found := kernel.And(part, mask, t.bits[v][s][t.from:t.to])
			t.split(part, found, depth+1, configuration*t.States(v)+s)
			rows -= found
		}
	}
}

// cell is the place in counts of a configuration of the whole family.
func (t *tally) cell(configuration int) int {
	states := t.below[len(t.family)-1]
	return t.start(configuration/states) + configuration%states*t.width
}

// cross counts one cell's rows by the states of each candidate.
func (t *tally) cross(mask []uint64, rows, cell int) {
	kernel.AndCounts(t.overlaps, mask, t.sets)
	overlaps := t.overlaps
	for i, x := range t.candidates {
		counts, last, rest := t.counts[cell+t.offsets[i]:], t.States(x)-1, rows
		for s, overlap := range overlaps[:last] {
			counts[s] += float64(overlap)
			rest -= overlap
		}
		counts[last] += float64(rest)
		overlaps = overlaps[last:]
	}
}

// locate finds the cells of the rows that have none yet, whose first depth variables have the given
// configuration.
func (t *tally) locate(depth, configuration int) {
	known := len(t.cells)
	t.cells = slices.Grow(t.cells, len(t.rows)-known)[:len(t.rows)]
	rows, cells, last := t.rows[known:], t.cells[known:], len(t.family)-1
	if depth > last {
		fill(cells, int32(t.cell(configuration)))
		return
	}
	fill(cells, int32(configuration))
	for _, p := range t.family[depth:last] {
		column, states := t.set.Columns[p], int32(t.States(p))
		for i, row := range rows {
			cells[i] = cells[i]*states + int32(column[row])
		}
	}
	column, size, width := t.set.Columns[t.family[last]], int32(t.below[last]*t.width), int32(t.width)
	for i, row := range rows {
		if t.slots[cells[i]] == 0 {
			t.start(int(cells[i]))
		}
		cells[i] = (t.slots[cells[i]]-1)*size + int32(column[row])*width
	}
}

func (t *tally) visitRows() {
	rows, cells, weights := t.rows, t.cells[:len(t.rows)], t.set.Weights
	if len(rows) == 0 {
		return
	}
	if len(t.candidates) == 0 {
		for i, row := range rows {
			t.counts[cells[i]] += t.set.Weight(int(row))
		}
	}
	for c, x := range t.candidates {
		column, counts := t.set.Columns[x], t.counts[t.offsets[c]:]
		if weights == nil {
			for i, row := range rows {
				counts[int(cells[i])+int(column[row])]++
			}
			continue
		}
		for i, row := range rows {
			counts[int(cells[i])+int(column[row])] += weights[row]
		}
	}
}

func fill(cells []int32, value int32) {
	for i := range cells {
		cells[i] = value
	}
}
