package infer

import (
	"math/bits"

	"github.com/credence-bn/credence/engine/cases"
)

// A focus says which gaps matter.
type focus struct {
	// prune leaves out barren gaps: those with nothing observed or wanted at or below them. They sum to 1.
	prune bool
	// wanted marks the variables that are never barren. It may be nil.
	wanted []bool
	// wantedOnly leaves out the groups that hold no wanted variable.
	wantedOnly bool
}

// wordRows is the number of rows that a finder takes at once, with a bit for each.
const wordRows = 64

// A finder splits rows into groups, and numbers their shapes for itself.
type finder struct {
	*layout
	focus
	// shapes has the number of variables, the variables, and the families.
	shapes interner
	// Each node has a bit for each row in which it is a gap, and one if its family counts, until a group takes them.
	gaps, counted []uint64
	shape, held   []int32
	found         []occurrence
}

// An occurrence is one group in one row.
type occurrence struct{ row, shape int32 }

func newFinder(l *layout, f focus) *finder {
	n := len(l.sizes)
	return &finder{layout: l, focus: f, gaps: make([]uint64, n), counted: make([]uint64, n), shape: make([]int32, 2*n+2)}
}

// scan finds the groups of up to wordRows rows.
func (f *finder) scan(set *cases.Set, from, to int) {
	for i := len(f.order) - 1; i >= 0; i-- {
		v := f.order[i]
		gaps, barren := gapBits(set.Columns[v][from:to]), uint64(0)
		if f.prune && (f.wanted == nil || !f.wanted[v]) {
			barren = gaps
			for _, child := range f.touching[v][1:] {
				barren &^= f.counted[child]
			}
		}
		f.gaps[v], f.counted[v] = gaps&^barren, ^barren
	}
	for _, v := range f.order {
		for f.gaps[v] != 0 && (!f.wantedOnly || f.wanted[v]) {
			row := bits.TrailingZeros64(f.gaps[v])
			f.found = append(f.found, occurrence{int32(from + row), f.shapes.intern(f.flood(int32(v), uint(row)))})
		}
	}
}

// isGap is 1 for a gap and otherwise 0, with no branch to mispredict.
func isGap(state cases.State) int { return (int(state) + 1) >> 16 }

func gapBits(column []cases.State) (gaps uint64) {
	for i := len(column) - 1; i >= 0; i-- {
		gaps += gaps + uint64(isGap(column[i]))
	}
	return gaps
}

// flood takes the group of one gap, and returns its shape. Gaps are unpredictable, so rather than branch on them
// it writes every neighbour down, and keeps only those that are gaps.
func (f *finder) flood(start int32, row uint) []int32 {
	row %= wordRows
	gaps, shape, held, bit, end := f.gaps, f.shape, f.held[:0], uint64(1)<<row, 2
	shape[1] = start
	gaps[start] &^= bit
	for i := 1; i < end; i++ {
		for _, family := range f.touching[shape[i]] {
			if f.counted[family]&bit == 0 {
				continue
			}
			f.counted[family] &^= bit
			held = append(held, family)
			for _, member := range f.families[family] {
				shape[end] = member.Variable
				end += int(gaps[member.Variable] >> row & 1)
				gaps[member.Variable] &^= bit
			}
		}
	}
	f.held, shape[0] = held, int32(end-1)
	return append(shape[:end], held...)
}
