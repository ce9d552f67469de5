package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/credence-bn/credence/engine/count"
	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/parallel"
)

// A Test gives, for each of others, the p-value of its independence from x given some variables. One too small
// to hold may be negative instead: the lower, the stronger the dependence.
type Test func(x int, given, others []int) []float64

// GSquared is the likelihood-ratio test, with degrees of freedom for only the states that occur in each
// stratum. Where there are fewer cases than cells there is no test to make, and the value is −∞.
func (p *Problem) GSquared(x int, given, others []int) []float64 {
	const mostCells = 1 << 20
	values, cells := slices.Repeat([]float64{math.Inf(-1)}, len(others)), float64(p.Counts.States(x))
	for _, z := range given {
		cells *= float64(p.Counts.States(z))
	}
	if len(given) > 0 && cells > min(p.Counts.Cases(), mostCells) {
		return values
	}
	var base float64
	p.Counts.Family(x, given, func(t count.Table) { base = logLikelihood(t) })
	p.Counts.Extend(x, given, others, func(i int, t count.Table) {
		switch freedom, xVaries, otherVaries := degreesOfFreedom(t); {
		case freedom > 0:
			// G² is twice the gain in log-likelihood, and P(χ² > g) = Q(df/2, g/2).
			gain := max(0, logLikelihood(t)-base) * p.Counts.Unit()
			values[i] = cmp.Or(mathext.GammaIncRegComp(float64(freedom)/2, gain), -gain)
		case (xVaries || p.standsIn(given, x)) && (otherVaries || p.standsIn(given, others[i])):
			values[i] = 1
		}
	})
	return values
}

// standsIn reports whether some variables that determine v may take over its edges. Of two that determine
// each other only the first may, or each would separate the other from everything.
func (p *Problem) standsIn(given []int, v int) bool {
	return !slices.ContainsFunc(given, func(z int) bool { return z > v && p.Counts.States(z) == p.Counts.States(v) })
}

// degreesOfFreedom also reports whether the child, and the added variable, vary within any stratum.
func degreesOfFreedom(t count.Table) (freedom int, childVaries, addedVaries bool) {
	for j := range t.Seen {
		rows, columns := 0, 0
		for k := range t.States {
			if slices.ContainsFunc(t.At(j, k), func(n float64) bool { return n > 0 }) {
				rows++
			}
		}
		for x := range t.Extra {
			counts, stride := t.Column(j, x)
			for i := 0; i < len(counts); i += stride {
				if counts[i] > 0 {
					columns++
					break
				}
			}
		}
		freedom += max(rows-1, 0) * max(columns-1, 0)
		childVaries, addedVaries = childVaries || rows > 1, addedVaries || columns > 1
	}
	return freedom, childVaries, addedVaries
}

// A separation is the set that best makes two variables independent, and its p-value.
type separation struct {
	given []int
	p     float64
}

// PC is PC-stable (Colombo and Maathuis, 2014) at significance level alpha. It returns one graph of the
// equivalence class that it finds. Where tests contradict each other or the rules, the surer ones win.
func PC(ctx context.Context, nodes int, test Test, alpha float64, rules Rules) dag.Graph {
	adjacent, found := skeleton(ctx, nodes, test, alpha, rules)
	if ctx.Err() != nil {
		return rules.Admit(nodes, nil) // a half-pruned skeleton is far too dense to be a network
	}
	pattern := dag.NewPattern(adjacent)
	rules.Direct(pattern)
	type collider struct {
		a, middle, b int
		p            float64
	}
	var colliders []collider
	for middle, neighbours := range adjacent {
		for i, a := range neighbours {
			for _, b := range neighbours[i+1:] {
				if s := found[a][b]; s.p > alpha && !pattern.Adjacent(a, b) && !slices.Contains(s.given, middle) {
					colliders = append(colliders, collider{a, middle, b, s.p})
				}
			}
		}
	}
	slices.SortStableFunc(colliders, func(a, b collider) int { return cmp.Compare(b.p, a.p) })
	for _, c := range colliders {
		if pattern.CanDirect(c.a, c.middle) && pattern.CanDirect(c.b, c.middle) {
			pattern.Direct(c.a, c.middle)
			pattern.Direct(c.b, c.middle)
		}
	}
	pattern.Propagate()
	arcs := pattern.Extend().List()
	slices.SortStableFunc(arcs, func(a, b dag.Arc) int { return cmp.Compare(found[a.From][a.To].p, found[b.From][b.To].p) })
	return rules.Admit(nodes, arcs)
}

// Direct gives a direction to those edges of a pattern that the rules allow only one way.
func (r Rules) Direct(pattern *dag.Pattern) {
	for _, rule := range []func(u, v int) bool{r.Requires, func(u, v int) bool { return !r.Allows(v, u) }} {
		for _, edge := range pattern.Undirected() {
			if rule(edge.From, edge.To) {
				pattern.Direct(edge.From, edge.To)
			} else if rule(edge.To, edge.From) {
				pattern.Direct(edge.To, edge.From)
			}
		}
	}
}

// skeleton removes each edge whose ends are independent given some neighbours of one of them. A level's
// tests all use the neighbours as they were at its start, so their order does not matter.
func skeleton(ctx context.Context, nodes int, test Test, alpha float64, rules Rules) (adjacent [][]int, found [][]separation) {
	adjacent, found = make([][]int, nodes), make([][]separation, nodes)
	for x := range nodes {
		found[x] = slices.Repeat([]separation{{p: math.Inf(-1)}}, nodes)
		for y := range nodes {
			if rules.Allows(x, y) || rules.Allows(y, x) || rules.Requires(x, y) || rules.Requires(y, x) {
				adjacent[x] = append(adjacent[x], y)
			}
		}
	}
	for level := 0; ctx.Err() == nil && slices.ContainsFunc(adjacent, func(n []int) bool { return len(n) > level }); level++ {
		_ = parallel.For(ctx, nodes, func(_, x int) error {
			separate(ctx, x, adjacent[x], level, test, alpha, found[x])
			return nil
		})
		for x := range nodes {
			for _, y := range adjacent[x] {
				if found[y][x].p > found[x][y].p || found[y][x].p == found[x][y].p && y < x {
					found[x][y] = found[y][x]
				}
			}
			adjacent[x] = slices.DeleteFunc(adjacent[x], func(y int) bool {
				return found[x][y].p > alpha && !rules.Requires(x, y) && !rules.Requires(y, x)
			})
		}
	}
	return adjacent, found
}

// maxSets bounds the sets that one variable is tested with at one level, since their number is exponential
// in that of its neighbours. Past it, only the most dependent neighbours are given. Tests with more than four
// given variables have large tables and little power, so they get ever fewer sets.
func maxSets(level int) float64 { return max(1.5, 1000*math.Pow(4, float64(min(0, 4-level)))) }

// separate tests x against its neighbours given each set of level others, and keeps the highest p-values.
// While x has many neighbours, one that has been separated is neither tested nor given again. The most dependent
// are given first, since they separate most.
func separate(ctx context.Context, x int, neighbours []int, level int, test Test, alpha float64, found []separation) {
	const fewNeighbours = 12
	if len(neighbours) <= level {
		return
	}
	gone := func(y int) bool { return len(neighbours) > fewNeighbours && found[y].p > alpha }
	closest, places := slices.Clone(neighbours), make([]int, level)
	slices.SortStableFunc(closest, func(a, b int) int { return cmp.Compare(found[a].p, found[b].p) })
	for level > 1 && combin.GeneralizedBinomial(float64(len(closest)), float64(level)) > maxSets(level) {
		closest = closest[:len(closest)-1]
	}
	for sets := combin.NewCombinationGenerator(len(closest), level); sets.Next() && ctx.Err() == nil; {
		given := make([]int, level)
		for i, place := range sets.Combination(places) {
			given[i] = closest[place]
		}
		if slices.ContainsFunc(given, gone) {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(neighbours), func(y int) bool { return slices.Contains(given, y) || gone(y) })
		if len(others) == 0 {
			continue
		}
		for i, p := range test(x, given, others) {
			if p > found[others[i]].p {
				found[others[i]] = separation{given, p}
			}
		}
	}
}
