package infer

import (
	"context"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/network"
)

// quickCells is the size of a junction tree so quick to solve that it is not worth trying for a smaller one.
const quickCells = 1 << 22

// An inquiry finds exact posteriors in some rows that all have the same gaps, and so share their plans.
type inquiry struct {
	*question
	completer *Completer
	// posteriors are by row and node.
	posteriors [][][]float64
	// open lists the targets that still lack a posterior, children first.
	open []int
	// logEvidence is summed over the rows.
	logEvidence float64
}

// inquire readies an inquiry into the targets, or into all nodes if they are nil.
func (q *question) inquire(rows *cases.Set, targets []int, limit int) *inquiry {
	in := &inquiry{question: q, completer: limited(q.net, rows, limit), posteriors: make([][][]float64, rows.Rows)}
	for row := range in.posteriors {
		in.posteriors[row] = make([][]float64, q.net.Len())
	}
	wanted := marked(q.net.Len(), targets...)
	for _, v := range slices.Backward(q.net.Order()) {
		if rows.Columns[v][0] == cases.Gap && (targets == nil || wanted[v]) {
			in.open = append(in.open, v)
		}
	}
	return in
}

// limited is a completer that never goes beyond its limit.
func limited(net *network.Network, rows *cases.Set, limit int) *Completer {
	c := Prepare(net, rows)
	c.Limit, c.ceiling = limit, limit
	return c
}

// solveExactly finds posteriors until it has them all, or the next would need too large a tree. Unless it is to
// persist, it also gives up after much work.
//
// A posterior depends only on the ancestors of its node and of the evidence. So where one tree for all targets
// is large, several for a few targets each may be far smaller. The size that is good enough grows with the
// work done, which keeps the total within a small multiple of that of the one large tree.
func (in *inquiry) solveExactly(ctx context.Context, persist bool) (bool, error) {
	const patience = 16 // trees of the largest size
	batch, spent, largest := len(in.open), 0.0, in.completer.Limit
	for first := true; first || len(in.open) > 0; {
		goodEnough, limit := min(max(quickCells, spent), float64(largest)), largest
		if batch = min(batch, len(in.open)); batch > 1 {
			limit = int(goodEnough)
		}
		p, cells, err := in.planFor(ctx, in.open[:batch], first, limit)
		switch {
		case err != nil:
			return false, err
		case p == nil && batch <= 1, !persist && spent > patience*float64(largest):
			return false, nil
		case p == nil:
			batch, spent = batch/2, spent+goodEnough/4
			continue
		}
		if err := in.solve(ctx, p, first); err != nil {
			return false, err
		}
		in.open = slices.DeleteFunc(in.open, func(v int) bool { return in.posteriors[0][v] != nil })
		first, batch, spent = false, 2*batch, spent+cells
	}
	return true, nil
}

// planFor readies an exact pass for some targets, and for all the evidence if asked. It is nil if too large.
func (in *inquiry) planFor(ctx context.Context, targets []int, allEvidence bool, limit int) (*pass, float64, error) {
	p, err := in.completer.focusedPass(ctx, in.net, focus{prune: true, wanted: marked(in.net.Len(), targets...), wantedOnly: !allEvidence})
	if err != nil {
		return nil, 0, err
	}
	p.limit = limit
	cells, exact := p.planAll(ctx)
	if !exact {
		return nil, 0, ctx.Err()
	}
	p.tasks = min(p.tasks, int(2*MaxCells/(cells+1))+1) // each may hold the largest tree
	return p, cells, nil
}

func marked(n int, nodes ...int) []bool {
	marks := make([]bool, n)
	for _, v := range nodes {
		marks[v] = true
	}
	return marks
}

func (in *inquiry) solve(ctx context.Context, p *pass, allEvidence bool) error {
	t, err := in.completer.tally(ctx, p, func(v *visit) float64 {
		return v.posteriors(func(node int32, posterior []float64) {
			kept := slices.Clone(posterior)
			for _, row := range v.rows {
				in.posteriors[row][node] = kept
			}
		})
	})
	if allEvidence {
		in.logEvidence = math.Min(t.logLikelihood, 0) // rounding can pass 0
	}
	return in.check(ctx, t, err)
}
