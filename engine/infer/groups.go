package infer

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/factor"
	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/parallel"
)

// A grouping holds the independent groups of gaps of all rows: the connected pieces of the moral graph among
// each row's gaps. Shapes and groups that recur are held once.
type grouping struct {
	shapes []shape
	// size is the number of families in all the groups, which measures the work of a pass.
	size int
	// reuse is a guess at the number of passes. It is the same in all of them, so that a plan that is made again
	// is the one that might have been kept.
	reuse     int
	passes    atomic.Int64
	planBytes atomic.Int64
}

// A shape is some variables and the families that hold them, which is all that a plan depends on. A group of
// that shape is the slice of each family's table that a row selects.
type shape struct {
	variables, families []int32
	plan                atomic.Pointer[factor.Plan]
	// bases says, group by group, where each family's slice begins.
	bases []int32
	// Group g occurs in rows[firstRow[g]:firstRow[g+1]], which together weigh weights[g].
	rows, firstRow []int32
	weights        []float64
}

const chunkRows = 256

func newGrouping(ctx context.Context, l *layout, set *cases.Set, f focus) (*grouping, error) {
	finders := make([]*finder, parallel.Workers())
	chunks := make([]chunk, parallel.Chunks(set.Rows, chunkRows))
	err := parallel.For(ctx, len(chunks), func(worker, i int) error {
		if finders[worker] == nil {
			finders[worker] = newFinder(l, f)
		}
		finder := finders[worker]
		finder.found = finder.found[:0]
		for from, to := parallel.Span(set.Rows, chunkRows, i); from < to; from += wordRows {
			finder.scan(set, from, min(from+wordRows, to))
		}
		chunks[i] = chunk{&finder.shapes, slices.Clone(finder.found)}
		return nil
	})
	if err != nil {
		return nil, err
	}
	g := &grouping{shapes: mergeShapes(chunks), reuse: 1}
	const batch = 16 // shapes
	sorters := make([]sorter, parallel.Workers())
	err = parallel.For(ctx, parallel.Chunks(len(g.shapes), batch), func(worker, i int) error {
		for s, to := parallel.Span(len(g.shapes), batch, i); s < to; s++ {
			sorters[worker].sort(&g.shapes[s], l, set)
		}
		return nil
	})
	for s := range g.shapes {
		g.size += len(g.shapes[s].bases)
	}
	return g, err
}

// A chunk is what a finder found in some rows.
type chunk struct {
	shapes *interner
	found  []occurrence
}

// mergeShapes lists the shapes with their rows, in an order that does not depend on which finder took which chunk.
// Shapes that begin at one variable come together, since they read the same tables and columns.
func mergeShapes(chunks []chunk) []shape {
	var merged interner
	var counts []int
	var order []uint64 // each shape's first variable, and then its number
	renumbered, total := map[*interner][]int32{}, 0
	for _, c := range chunks {
		if renumbered[c.shapes] == nil {
			renumbered[c.shapes] = slices.Repeat([]int32{-1}, c.shapes.len())
		}
		numbers := renumbered[c.shapes]
		for i, found := range c.found {
			if numbers[found.shape] < 0 {
				list := c.shapes.list(int(found.shape))
				if numbers[found.shape] = merged.intern(list); merged.len() > len(counts) {
					order, counts = append(order, uint64(list[1])<<32|uint64(len(counts))), append(counts, 0)
				}
			}
			c.found[i].shape = numbers[found.shape]
			counts[c.found[i].shape]++
		}
		total += len(c.found)
	}
	slices.Sort(order)
	shapes, rows, next, from := make([]shape, len(order)), make([]int32, total), make([]int, len(order)), 0
	for i, key := range order {
		s, number := &shapes[i], int(uint32(key))
		list := merged.list(number)
		s.variables, s.families, s.rows = list[1:1+list[0]], list[1+list[0]:], rows[from:][:counts[number]]
		next[number], from = from, from+len(s.rows)
	}
	for _, c := range chunks {
		for _, found := range c.found {
			rows[next[found.shape]] = found.row
			next[found.shape]++
		}
	}
	return shapes
}

// A sorter sorts a shape's rows into groups.
type sorter struct {
	groups               interner
	bases, groupOf, rows []int32
}

func (t *sorter) sort(s *shape, l *layout, set *cases.Set) {
	t.groups.reset()
	t.groupOf, t.rows = t.groupOf[:0], append(t.rows[:0], s.rows...)
	for rows := range slices.Chunk(t.rows, chunkRows) {
		for bases := range slices.Chunk(t.basesOf(s.families, rows, l, set), len(s.families)) {
			t.groupOf = append(t.groupOf, t.groups.intern(bases))
		}
	}
	s.bases, s.weights = slices.Clone(t.groups.items), make([]float64, t.groups.len())
	first := make([]int32, t.groups.len()+2)
	for i, group := range t.groupOf {
		first[group+2]++
		s.weights[group] += set.Weight(int(t.rows[i]))
	}
	for group := range s.weights {
		first[group+2] += first[group+1]
	}
	for i, group := range t.groupOf { // which leaves each group's start where the one before it ends
		s.rows[first[group+1]] = t.rows[i]
		first[group+1]++
	}
	s.firstRow = first[:len(s.weights)+1]
}

// basesOf finds, row by row, where each family's slice begins. The rows have the same gaps in those families.
func (t *sorter) basesOf(families, rows []int32, l *layout, set *cases.Set) []int32 {
	t.bases = kernel.Resized(t.bases, len(rows)*len(families))
	for j, family := range families {
		bases := t.bases[j:]
		for i := range rows {
			bases[i*len(families)] = l.offsets[family]
		}
		for _, member := range l.families[family] {
			column, stride := set.Columns[member.Variable], member.Stride
			if column[rows[0]] == cases.Gap {
				stride = 0
			}
			for i, row := range rows {
				bases[i*len(families)] += int32(column[row]) * stride
			}
		}
	}
	return t.bases
}
