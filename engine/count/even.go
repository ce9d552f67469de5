package count

import (
	"context"
	"math"
	"slices"
)

// Evened returns a counter that gives up a little accuracy to count weighted rows as bitsets, several times
// faster. It repeats the rows in proportion to their weights, by systematic sampling, so each case is off by less
// than one repeat: a few per cent of the noise in any sample. Whole weights are kept exactly. If the rows have no
// weights, or are too heavy or too many to repeat, it returns c.
func (c *Counter) Evened(ctx context.Context) (*Counter, error) {
	const mostGrowth, mostCells = 4, 1 << 27
	originals := c.set.Rows / c.copies
	// A whole number of repeats stands for one case.
	perCase := max(1, math.Round(float64(max(c.set.Rows, 2*originals))/c.cases))
	if repeats := perCase * c.cases; c.set.Weights == nil || repeats > float64(min(mostGrowth*c.set.Rows, mostCells/c.Len())) {
		return c, nil
	}
	// The repeats are dealt into piles, so that each pile is a sample of all the cases, as a copy is.
	piles, reached, dealt := make([][]int, c.copies), 0.5, 0
	for row, weight := range c.set.Weights[:originals] {
		reached += weight * perCase
		for repeat := 0; dealt < int(reached); repeat, dealt = repeat+1, dealt+1 {
			piles[dealt%c.copies] = append(piles[dealt%c.copies], repeat%c.copies*originals+row)
		}
	}
	unweighted := *c.set
	unweighted.Weights = nil
	return index(ctx, unweighted.Subset(slices.Concat(piles...)), c.copies, 1/perCase, c.cases)
}
