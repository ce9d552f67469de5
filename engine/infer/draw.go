package infer

import (
	"context"
	"slices"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/factor"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/parallel"
)

// maxDrawnCells bounds a set of completions, at 4 GB.
const maxDrawnCells = 1 << 31

// Draw completes each row so many times, from the joint posterior of its gaps. Copy l of row r is row
// l*Rows + r of the result, and has r's weight. The copies of a row are stratified, so their counts are
// closer to the expected counts than those of independent draws.
func (c *Completer) Draw(ctx context.Context, net *network.Network, copies int, seed uint64) (*cases.Set, Likelihood, error) {
	drawn, t, err := c.draw(ctx, net, copies, max(64, 4*copies), seed)
	likelihood, err := c.likelihood(ctx, net, t, err)
	if err != nil {
		return nil, likelihood, err
	}
	return drawn, likelihood, nil
}

func (c *Completer) draw(ctx context.Context, net *network.Network, copies, particles int, seed uint64) (*cases.Set, tally, error) {
	drawn, err := repeated(ctx, c.set, copies)
	if err != nil {
		return nil, tally{}, err
	}
	p, err := c.pass(ctx, net, true)
	if err != nil {
		return nil, tally{}, err
	}
	p.seed, p.particles = seed, particles
	t, err := c.tally(ctx, p, c.drawInto(drawn, copies))
	if err != nil {
		return nil, t, err
	}
	return drawn, t, c.drawBarren(ctx, p, drawn, copies)
}

func repeated(ctx context.Context, set *cases.Set, copies int) (*cases.Set, error) {
	if copies < 1 || float64(copies)*float64(set.Rows)*float64(len(set.Columns)) > maxDrawnCells {
		return nil, i18n.Errorf("cannot hold %d completions of each row; the limit is %d cells in all", copies, int64(maxDrawnCells))
	}
	result := &cases.Set{Variables: set.Variables, Columns: make([][]cases.State, len(set.Columns)), Rows: copies * set.Rows}
	if set.Weights != nil {
		result.Weights = slices.Repeat(set.Weights, copies)
	}
	return result, parallel.For(ctx, len(set.Columns), func(_, v int) error {
		result.Columns[v] = slices.Repeat(set.Columns[v], copies)
		return nil
	})
}

// batchDraws is about how many draws of one variable are made at once.
const batchDraws = 1024

func (c *Completer) drawInto(drawn *cases.Set, copies int) func(*visit) float64 {
	return func(v *visit) float64 {
		logProbability, possible := v.sum()
		for rows := range slices.Chunk(v.rows, max(batchDraws/copies, 1)) {
			if len(rows) < len(v.rows) && v.ctx.Err() != nil {
				break
			}
			v.cells = c.cellsOf(v.cells, rows, copies)
			v.states = kernel.Resized(v.states, len(v.variables)*len(v.cells))
			if possible {
				v.solver.Draw(v.states, len(rows), copies)
			} else { // an impossible row of no weight is let through, and must still hold states
				clear(v.states)
			}
			for i, variable := range v.variables {
				column := drawn.Columns[variable]
				for j, state := range v.states[i*len(v.cells):][:len(v.cells)] {
					column[v.cells[j]] = state
				}
			}
		}
		return logProbability
	}
}

// cellsOf lists the places of some rows' copies in a column of completions, in the old list's memory.
func (c *Completer) cellsOf(old, rows []int32, copies int) []int32 {
	cells := kernel.Resized(old, len(rows)*copies)
	for l := range copies {
		for i, row := range rows {
			cells[i*copies+l] = int32(l*c.set.Rows) + row
		}
	}
	return cells
}

// drawBarren fills the gaps that are left, which have no evidence below them, each from its own table.
func (c *Completer) drawBarren(ctx context.Context, p *pass, drawn *cases.Set, copies int) error {
	size := max(4*batchDraws/copies, 1)
	return parallel.For(ctx, parallel.Chunks(c.set.Rows, size), func(_, chunk int) error {
		w := workers.Get().(*worker)
		defer workers.Put(w)
		w.solver.Random.Seed(p.seed, uint64(maxTasks+chunk))
		from, to := parallel.Span(c.set.Rows, size, chunk)
		rows, entries := make([]int32, to-from+1), []int32(nil)
		for _, v := range c.layout.order {
			if copies > batchDraws && ctx.Err() != nil {
				break
			}
			column, family, gaps := drawn.Columns[v], c.layout.families[v], 0
			for i, state := range column[from:to] {
				rows[gaps] = int32(from + i)
				gaps += isGap(state)
			}
			w.cells = c.cellsOf(w.cells, rows[:gaps], copies)
			entries = kernel.Resized(entries, len(w.cells))
			clear(entries)
			for _, parent := range family[:len(family)-1] {
				states := drawn.Columns[parent.Variable]
				for j, cell := range w.cells {
					entries[j] += int32(states[cell]) * parent.Stride
				}
			}
			table, states := p.values.Linear[c.layout.offsets[v]:], c.layout.sizes[v]
			for j, u := range w.solver.Random.Next(gaps, copies) {
				column[w.cells[j]] = factor.Pick(table[entries[j]:][:states], u)
			}
		}
		return ctx.Err()
	})
}
