package network

import (
	"context"
	"math/rand/v2"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/factor"
	"github.com/credence-bn/credence/engine/parallel"
)

// Sample draws cases from the network, and then blanks each cell with probability missing. The cells that
// remain are the same whatever missing is.
func (n *Network) Sample(ctx context.Context, rows int, missing float64, seed uint64) (*cases.Set, error) {
	const chunk = 4096
	set := &cases.Set{Variables: n.Variables(), Columns: make([][]cases.State, n.Len()), Rows: rows}
	for v := range set.Columns {
		set.Columns[v] = make([]cases.State, rows)
	}
	err := parallel.For(ctx, parallel.Chunks(rows, chunk), func(_, i int) error {
		rng := rand.New(rand.NewPCG(seed, uint64(i)))
		block := make([][blockRows]chance, n.Len())
		for from, to := parallel.Span(rows, chunk, i); from < to && ctx.Err() == nil; from += blockRows {
			size := min(blockRows, to-from)
			for row := range size {
				for _, v := range n.order {
					block[v][row] = chance{rng.Float64(), rng.Float64() < missing}
				}
			}
			n.drawBlock(set.Columns, from, size, block)
		}
		return ctx.Err()
	})
	return set, err
}

// blockRows is the number of cases that are drawn together, node by node, while its table is in the cache.
const blockRows = 64

// A chance decides one cell.
type chance struct {
	share float64
	blank bool
}

func (n *Network) drawBlock(columns [][]cases.State, from, size int, block [][blockRows]chance) {
	for _, v := range n.order {
		var rows [blockRows]int
		for _, p := range n.nodes[v].Parents {
			states := len(n.nodes[p].States)
			for i, state := range columns[p][from:][:size] {
				rows[i] = rows[i]*states + int(state)
			}
		}
		node, column := &n.nodes[v], columns[v][from:][:size]
		for i := range column {
			column[i] = factor.Pick(node.Row(rows[i]), block[v][i].share)
		}
	}
	for v, column := range columns {
		for i := range size {
			if block[v][i].blank {
				column[from+i] = cases.Gap
			}
		}
	}
}

// Randomised returns the same structure with each row drawn uniformly from the simplex.
func (n *Network) Randomised(rng *rand.Rand) *Network {
	tables := make([][]float64, n.Len())
	for v := range n.nodes {
		tables[v] = make([]float64, len(n.nodes[v].CPT))
		for i := range tables[v] {
			tables[v][i] = rng.ExpFloat64()
		}
		Normalise(tables[v], len(n.nodes[v].States))
	}
	return n.WithTables(tables, nil)
}

// Normalise scales each row of a table, in place, to sum to 1. A row of zeros becomes uniform.
func Normalise(table []float64, states int) {
	for ; len(table) > 0; table = table[states:] {
		if row := table[:states]; !(factor.Normalise(row) > 0) {
			for k := range row {
				row[k] = 1 / float64(states)
			}
		}
	}
}
