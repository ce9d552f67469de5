// Package infer answers questions of Bayesian networks, about one case or about every row of a dataset.
//
// Given its observed cells, a case's gaps fall into independent groups. Each group is solved exactly on a
// junction tree of its own, or by importance sampling if that tree would be too large.
package infer

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/factor"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/parallel"
)

// MaxCells is the size of the largest junction tree that is ever allocated, in cells of its cliques.
const MaxCells = 1 << 26

// A Completer reasons about the gaps in a set's rows, under any tables for one structure. It finds the groups
// of gaps when they are first needed and remembers them. It is safe for concurrent use.
type Completer struct {
	// Limit is the size of junction tree, in cells, above which a group of gaps is sampled if it samples
	// well. Change it before the first use, or not at all.
	Limit int
	// ceiling is the size above which a group is sampled however it goes.
	ceiling int

	layout *layout
	set    *cases.Set

	mu           sync.Mutex
	full, pruned *grouping
	observed     []float64 // the counts of fully observed families, laid out like the values
}

// Prepare pairs a network's structure with a set whose columns are its nodes, in order.
func Prepare(structure *network.Network, set *cases.Set) *Completer {
	const passCells = 1 << 31 // some seconds, if every row were at the limit
	limit := min(max(passCells/max(set.Rows, 1), 1<<16), MaxCells/4)
	return &Completer{Limit: limit, ceiling: MaxCells / 4, layout: newLayout(structure), set: set}
}

// Forget frees the groups and their plans, which are found again if they are needed.
func (c *Completer) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.full, c.pruned = nil, nil
}

// A Likelihood is the fit of a network to the observed cells.
type Likelihood struct {
	// Log is Σ weight × ln P(the row's observed cells).
	Log float64
	// Approximate counts the rows that had a group of gaps too large for exact work, and Rough those of
	// them that few samples fitted.
	Approximate, Rough int
}

// An ImpossibleRowError tells of rows to which the network gives probability zero.
type ImpossibleRowError struct {
	// Row is the first of them, counting from 0, and Rows is their number.
	Row, Rows int
	// Findings are cells of that row that cannot all hold.
	Findings []network.Finding
}

func (e *ImpossibleRowError) Error() string {
	if e.Rows == 1 {
		return i18n.T("row %d is impossible in this network: %s has probability zero", e.Row+1, Describe(e.Findings))
	}
	return i18n.T("%d rows are impossible in this network; the first is row %d, where %s has probability zero", e.Rows, e.Row+1, Describe(e.Findings))
}

// LogLikelihood scores the observed cells. A row of probability zero gives an *ImpossibleRowError.
func (c *Completer) LogLikelihood(ctx context.Context, net *network.Network) (Likelihood, error) {
	p, err := c.pass(ctx, net, true)
	if err != nil {
		return Likelihood{}, err
	}
	return c.score(ctx, net, p, sumOnly)
}

func sumOnly(v *visit) float64 {
	logProbability, _ := v.sum()
	return logProbability
}

// Expect is the E-step. It returns the expected counts of every family, laid out like the tables.
func (c *Completer) Expect(ctx context.Context, net *network.Network) ([][]float64, Likelihood, error) {
	return c.step(ctx, net, false)
}

// ExpectRelevant is Expect without the gaps that have nothing observed at or below them. Those would only be
// counted in proportion to the present tables, so EM has the same fixed points without them, and gets there sooner.
func (c *Completer) ExpectRelevant(ctx context.Context, net *network.Network) ([][]float64, Likelihood, error) {
	return c.step(ctx, net, true)
}

func (c *Completer) step(ctx context.Context, net *network.Network, prune bool) ([][]float64, Likelihood, error) {
	p, err := c.pass(ctx, net, prune)
	if err != nil {
		return nil, Likelihood{}, err
	}
	p.keep = true
	return c.expect(ctx, net, p)
}

func (c *Completer) expect(ctx context.Context, net *network.Network, p *pass) ([][]float64, Likelihood, error) {
	// Each task has counts of its own, which should not outweigh its work.
	p.tasks = max(1, min(p.tasks, 2+4*p.size/max(c.layout.cells(), 1)))
	parts := make([][]float64, p.tasks)
	likelihood, err := c.score(ctx, net, p, func(v *visit) float64 {
		logProbability, possible := v.sum()
		if possible {
			if parts[v.task] == nil {
				parts[v.task] = make([]float64, c.layout.cells())
			}
			v.solver.Distribute(v.weight, parts[v.task], nil)
		}
		return logProbability
	})
	if err != nil {
		return nil, likelihood, err
	}
	counts := slices.Clone(c.observed)
	for _, part := range parts {
		for i, count := range part {
			counts[i] += count
		}
	}
	return c.layout.tables(counts), likelihood, nil
}

// pass readies a pass over all the gaps, or over those that are not barren.
func (c *Completer) pass(ctx context.Context, net *network.Network, prune bool) (p *pass, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept := &c.full
	if prune {
		kept = &c.pruned
	}
	if *kept == nil {
		if *kept, err = newGrouping(ctx, c.layout, c.set, focus{prune: prune}); err != nil {
			return nil, err
		}
		(*kept).reuse = 4
	}
	return c.passOver(*kept, net), nil
}

// focusedPass readies a pass that will not be repeated.
func (c *Completer) focusedPass(ctx context.Context, net *network.Network, f focus) (*pass, error) {
	g, err := newGrouping(ctx, c.layout, c.set, f)
	if err != nil {
		return nil, err
	}
	p := c.passOver(g, net)
	p.tasks = maxTasks
	return p, nil
}

func (c *Completer) passOver(g *grouping, net *network.Network) *pass {
	return &pass{grouping: g, layout: c.layout, values: c.layout.values(net), limit: c.Limit, ceiling: c.ceiling,
		tasks: min(maxTasks, 1+g.size/taskSize), particles: defaultParticles}
}

// tally runs a pass, and adds what the fully observed families contribute.
func (c *Completer) tally(ctx context.Context, p *pass, solve func(*visit) float64) (tally, error) {
	if err := c.countObserved(ctx); err != nil {
		return tally{}, err
	}
	t, err := p.run(ctx, solve)
	for v := range c.layout.sizes {
		part := 0.0
		for at := c.layout.offsets[v]; at < c.layout.offsets[v+1]; at++ {
			if c.observed[at] > 0 {
				part += c.observed[at] * math.Log(p.values.Linear[at])
			}
		}
		if math.IsInf(part, -1) {
			t.impossible = append(t.impossible, c.rowsAtZero(v, p.values)...)
		} else {
			t.logLikelihood += part
		}
	}
	t.impossible = distinct(t.impossible)
	return t, err
}

// score is tally for callers to whom an impossible row is an error.
func (c *Completer) score(ctx context.Context, net *network.Network, p *pass, solve func(*visit) float64) (Likelihood, error) {
	t, err := c.tally(ctx, p, solve)
	return c.likelihood(ctx, net, t, err)
}

func (c *Completer) likelihood(ctx context.Context, net *network.Network, t tally, err error) (Likelihood, error) {
	if err != nil {
		return Likelihood{}, err
	}
	impossible := slices.DeleteFunc(t.impossible, func(row int32) bool { return c.set.Weight(int(row)) == 0 })
	if len(impossible) > 0 {
		row := int(impossible[0])
		return Likelihood{}, &ImpossibleRowError{row, len(impossible), conflict(ctx, net, rowFindings(c.set, row))}
	}
	if len(t.unsolved) > 0 {
		return Likelihood{}, i18n.Errorf("row %d has too many gaps for exact inference, and sampling found no possible way to fill them", t.unsolved[0]+1)
	}
	return Likelihood{t.logLikelihood, len(t.sampled), len(t.rough)}, nil
}

func (c *Completer) countObserved(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.observed != nil {
		return nil
	}
	counts := make([]float64, c.layout.cells())
	err := parallel.For(ctx, len(c.layout.sizes), func(_, v int) error {
		c.countFamily(v, counts[c.layout.offsets[v]:c.layout.offsets[v+1]])
		return nil
	})
	if err == nil {
		c.observed = counts
	}
	return err
}

// countFamily counts the rows in which a family is fully observed. Gaps are unpredictable, so rather than
// branch on them it lets them push the index past the table.
func (c *Completer) countFamily(v int, counts []float64) {
	var buffer [chunkRows]int64
	spill := make([]float64, len(counts)+1)
	for from := 0; from < c.set.Rows; from += chunkRows {
		places := buffer[:min(chunkRows, c.set.Rows-from)]
		clear(places)
		for _, member := range c.layout.families[v] {
			for i, state := range c.set.Columns[member.Variable][from:][:len(places)] {
				places[i] += int64(state)*int64(member.Stride) + int64(isGap(state))<<32
			}
		}
		for i, at := range places {
			spill[min(at, int64(len(counts)))] += c.set.Weight(from + i)
		}
	}
	copy(counts, spill)
}

func (c *Completer) rowsAtZero(v int, values *factor.Values) (rows []int32) {
	for row := range c.set.Rows {
		if at, observed := c.layout.entry(v, c.set.Columns, row); observed && values.Linear[at] == 0 {
			rows = append(rows, int32(row))
		}
	}
	return rows
}
