package infer

import (
	"context"
	"slices"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/factor"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/parallel"
)

// Gibbs is like Draw, but a row's copies are the successive sweeps of one Gibbs chain over its gaps. The
// chain starts at a draw from the posterior, so it needs no burn-in, and zeros in the tables do not bias it.
func (c *Completer) Gibbs(ctx context.Context, net *network.Network, sweeps int, seed uint64) (*cases.Set, Likelihood, error) {
	drawn, err := repeated(ctx, c.set, sweeps)
	if err != nil {
		return nil, Likelihood{}, err
	}
	starts, likelihood, err := c.Draw(ctx, net, 1, seed)
	if err != nil {
		return nil, likelihood, err
	}
	values := c.layout.values(net)
	return drawn, likelihood, parallel.For(ctx, parallel.Chunks(c.set.Rows, chunkRows), func(_, chunk int) error {
		chain := newChain(c.layout, values, ^seed, chunk)
		from, to := parallel.Span(c.set.Rows, chunkRows, chunk)
		for row := from; row < to && ctx.Err() == nil; row++ {
			chain.start(c.set, row, starts, row)
			for l := range sweeps {
				chain.sweep()
				for _, v := range chain.gaps {
					drawn.Columns[v][l*c.set.Rows+row] = chain.states[v]
				}
			}
		}
		return ctx.Err()
	})
}

// A chain is a Gibbs sampler over the gaps of one case.
type chain struct {
	*layout
	values  []float64
	random  factor.Strata
	states  []cases.State
	gaps    []int
	entries []int32   // the entry of each family's table that the states select
	strides [][]int32 // of each node, in each family that touches it
	weights []float64 // of the states of the variable last drawn, given its Markov blanket
}

func newChain(l *layout, values *factor.Values, seed uint64, stream int) *chain {
	n := len(l.sizes)
	c := &chain{layout: l, values: values.Linear, states: make([]cases.State, n), entries: make([]int32, n), strides: make([][]int32, n)}
	c.random.Seed(seed, uint64(stream))
	for v, families := range l.touching {
		for _, family := range families {
			i := slices.IndexFunc(l.families[family], func(t factor.Term) bool { return int(t.Variable) == v })
			c.strides[v] = append(c.strides[v], l.families[family][i].Stride)
		}
	}
	return c
}

// start sets the chain to walk over the gaps of one row, from a completion of it.
func (c *chain) start(set *cases.Set, row int, completions *cases.Set, completion int) {
	completions.Row(c.states, completion)
	c.gaps = c.gaps[:0]
	for _, v := range c.order {
		c.entries[v], _ = c.entry(v, completions.Columns, completion)
		if set.Columns[v][row] == cases.Gap {
			c.gaps = append(c.gaps, v)
		}
	}
}

func (c *chain) sweep() {
	for _, v := range c.gaps {
		c.redraw(v)
	}
}

func (c *chain) redraw(v int) {
	old, strides := int32(c.states[v]), c.strides[v]
	c.weights = append(c.weights[:0], c.values[c.entries[v]-old:][:c.sizes[v]]...)
	for i := 1; i < len(strides); i++ {
		first := c.entries[c.touching[v][i]] - old*strides[i]
		for k := range c.weights {
			c.weights[k] *= c.values[first+int32(k)*strides[i]]
		}
		if i%16 == 0 { // many children would underflow
			network.Normalise(c.weights, len(c.weights))
		}
	}
	if c.weights[old] == 0 { // only by underflow, since the chain is at a possible state
		clear(c.weights)
		c.weights[old] = 1
	}
	c.states[v] = factor.Pick(c.weights, c.random.Uniform())
	for i, family := range c.touching[v] {
		c.entries[family] += (int32(c.states[v]) - old) * strides[i]
	}
}
