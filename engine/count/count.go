// Package count counts the configurations of families of variables in complete cases.
//
// Rows are split by the family's states. A cell that holds many rows stays a bitset, and is crossed with
// each candidate's states by AND and popcount; the rows of the other cells are visited one by one. So the
// cost is the lesser of the two methods', cell by cell, and all candidates share the split.
package count

import (
	"context"
	"sync"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/parallel"
)

const (
	// maxBitsetStates bounds the bitsets' memory at twice that of the codes.
	maxBitsetStates = 32
	// blockWords keeps the masks of one block of rows in the first-level cache.
	blockWords = 512
)

// A Counter counts the cases of a set that has no gaps. It is safe for concurrent use.
type Counter struct {
	set    *cases.Set
	copies int
	// unit is the number of cases that a count of 1 stands for.
	unit, cases float64
	states      []int
	words       int
	// bits[v][s] marks the rows where v is in state s. It is nil for a variable whose rows are always
	// visited one by one: one with many states, and all of them if rows have weights.
	bits    [][][]uint64
	tallies sync.Pool
}

// New indexes a set in which each case stands the given number of times, as completions do. Counts are in
// those copies; Unit turns them into cases.
func New(ctx context.Context, set *cases.Set, copies int) (*Counter, error) {
	return index(ctx, set, copies, 1/float64(copies), set.Total()/float64(copies))
}

func index(ctx context.Context, set *cases.Set, copies int, unit, total float64) (*Counter, error) {
	c := &Counter{set: set, copies: copies, unit: unit, cases: total, bits: make([][][]uint64, len(set.Columns))}
	for _, variable := range set.Variables {
		c.states = append(c.states, len(variable.States))
	}
	c.words = parallel.Chunks(set.Rows, 64*kernel.Words) * kernel.Words
	c.tallies.New = func() any { return &tally{Counter: c} }
	return c, parallel.For(ctx, len(set.Columns), func(_, v int) error {
		if set.Weights == nil && c.States(v) <= maxBitsetStates {
			c.bits[v] = bitsets(set.Columns[v], c.States(v), c.words)
		}
		return nil
	})
}

// bitsets gathers the bits of 64 codes at a time into planes, and forms each state's word from those.
func bitsets(column []cases.State, states, words int) [][]uint64 {
	sets, backing := make([][]uint64, states), make([]uint64, states*words)
	for s := range sets {
		sets[s] = backing[s*words : (s+1)*words]
	}
	for w := 0; w*64 < len(column); w++ {
		var bytes [8]uint64
		codes := column[w*64 : min(len(column), w*64+64)]
		present := ^uint64(0) >> (64 - len(codes))
		if len(codes) < 64 {
			codes = append(codes[:len(codes):len(codes)], make([]cases.State, 64-len(codes))...)
		}
		for i := range bytes {
			c := codes[i*8 : i*8+8]
			bytes[i] = uint64(c[0]) | uint64(c[1])<<8 | uint64(c[2])<<16 | uint64(c[3])<<24 |
				uint64(c[4])<<32 | uint64(c[5])<<40 | uint64(c[6])<<48 | uint64(c[7])<<56
		}
		sets[0][w] = present
		for bit := 0; 1<<bit < states; bit++ {
			var plane uint64
			for i, b := range bytes {
				// The product moves the lowest bit of each byte into the top byte.
				plane |= (b >> bit & 0x0101010101010101) * 0x0102040810204080 >> 56 << (8 * i)
			}
			for s := range 1 << bit {
				if high := s | 1<<bit; high < states {
					sets[high][w] = sets[s][w] & plane
				}
				sets[s][w] &^= plane
			}
		}
	}
	return sets
}

// Once returns a counter of only the first copy of each case.
func (c *Counter) Once(ctx context.Context) (*Counter, error) {
	first := *c.set
	first.Rows /= c.copies
	first.Columns = make([][]cases.State, len(c.set.Columns))
	for v, column := range c.set.Columns {
		first.Columns[v] = column[:first.Rows]
	}
	if first.Weights != nil {
		first.Weights = first.Weights[:first.Rows]
	}
	return index(ctx, &first, 1, c.unit*float64(c.copies), c.cases)
}

// Len is the number of variables.
func (c *Counter) Len() int { return len(c.set.Columns) }

// States is the number of v's states.
func (c *Counter) States(v int) int { return c.states[v] }

// Rows is the number of rows that a count passes over.
func (c *Counter) Rows() int { return c.set.Rows }

// Cases is the number of cases that the rows stand for.
func (c *Counter) Cases() float64 { return c.cases }

// Unit is the number of cases that a count of 1 stands for.
func (c *Counter) Unit() float64 { return c.unit }

// A Table holds the counts of a child, its parents and one more variable, for only those configurations
// of the parents that occur. It is valid during the call that it is passed to.
type Table struct {
	// States counts the child's states, and Extra those of the added variable, or 1 if there is none.
	States, Extra int
	// Configurations counts those of the parents, whether they occur or not, and Seen those that do.
	Configurations, Seen int
	counts               []float64
	stride               int
}

// At returns the counts, by state of the added variable, of the j-th configuration seen and child state k.
func (t Table) At(j, k int) []float64 {
	start := (j*t.States + k) * t.stride
	return t.counts[start : start+t.Extra]
}

// Column returns the counts of the j-th configuration seen and state x of the added variable. The child's states
// lie a stride apart in them.
func (t *Table) Column(j, x int) (counts []float64, stride int) {
	start := j*t.States*t.stride + x
	return t.counts[start : start+(t.States-1)*t.stride+1], t.stride
}

// Family calls use with the counts of a child and its parents.
func (c *Counter) Family(child int, parents []int, use func(Table)) {
	t := c.tally(child, parents, nil)
	defer c.tallies.Put(t)
	use(t.table(0, 1))
}

// Dense returns the number of cases in each cell of a family, laid out as its probability table is.
func (c *Counter) Dense(child int, parents []int) []float64 {
	t := c.tally(child, parents, nil)
	defer c.tallies.Put(t)
	table := t.table(0, 1)
	dense := make([]float64, table.Configurations*table.States)
	for j, configuration := range t.seen {
		for k := range table.States {
			dense[configuration*table.States+k] = table.At(j, k)[0] * c.Unit()
		}
	}
	return dense
}

// Extend calls use with the counts of a child, its parents and candidates[i], for each i.
func (c *Counter) Extend(child int, parents, candidates []int, use func(i int, t Table)) {
	// A batch is bounded in memory, and its candidates either all have bitsets or all lack them.
	const batchCells = 1 << 22
	cells := c.States(child)
	for _, p := range parents {
		cells *= c.States(p)
	}
	for from := 0; from < len(candidates); {
		to, width := from, 0
		for to < len(candidates) && cells*width < batchCells && (c.bits[candidates[to]] == nil) == (c.bits[candidates[from]] == nil) {
			width += c.States(candidates[to])
			to++
		}
		t := c.tally(child, parents, candidates[from:to])
		for i, x := range candidates[from:to] {
			use(from+i, t.table(t.offsets[i], c.States(x)))
		}
		c.tallies.Put(t)
		from = to
	}
}
