package factor

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/credence-bn/credence/engine/kernel"
)

// A heuristic says which variable is cheapest to eliminate next (Kjærulff 1990).
type heuristic int

const (
	minWeight       heuristic = iota // the smallest clique
	minWeightedFill                  // the least new edges, each counting as the product of its ends' sizes
	minFill                          // the fewest new edges
	heuristics
)

const (
	// stepsPerCell is how many steps of the search are worth spending on each cell of a clique that is to be solved.
	// They take about a third as long as solving it.
	stepsPerCell = 0.3
	// The search ends after maxTrials, or after patience that find nothing better than an order that will do.
	maxTrials, patience = 200, 24
	// beyondReach is a size at which the rest of the order no longer matters, and would be slow to find.
	beyondReach = 1 << 50
)

// A triangulator searches for an elimination order with small cliques.
type triangulator struct {
	sizes        []int32
	summed       []bool
	words        int
	moral, edges []uint64 // a row of bits for each variable; edges is the copy that elimination changes
	stale        []uint64 // the variables whose scores are out of date
	heuristic    heuristic
	noisy        bool
	// Eliminating a variable would make a clique of so many cells, and add edges that count for so much fill.
	cells, scores []float64
	fills         []int
	left, around  []int32
	trial, best   []int32
	steps         float64
	noise         rand.PCG
}

// order returns the best order found and the number of cells in its cliques. It goes on trying while the
// search has taken less time than solving the problem so many times would.
func (t *triangulator) order(ctx context.Context, p *Problem, limit, uses int) ([]int32, float64) {
	t.load(p)
	cells := t.greedy(minWeight, false, math.Inf(1))
	t.best, t.trial = t.trial, t.best
	t.noise.Seed(1, 1)
	for trial, bettered := 1, 0; trial < maxTrials && ctx.Err() == nil; trial++ {
		worth := min(cells, float64(limit)) * float64(uses) * stepsPerCell
		hopeless := trial >= int(heuristics) && cells > 1000*float64(limit)
		settled := trial > bettered+patience && cells <= float64(limit)
		if worth < t.steps+100 || hopeless || settled {
			break
		}
		h := heuristic(trial) % heuristics
		if found := t.greedy(h, trial >= int(heuristics), cells); found < cells {
			cells, bettered, t.best, t.trial = found, trial, t.trial, t.best
		}
	}
	return t.best, cells
}

func (t *triangulator) load(p *Problem) {
	n := len(p.Sizes)
	t.sizes, t.summed, t.words, t.steps = p.Sizes, p.Summed, (n+63)/64, 0
	t.moral, t.stale, t.scores = kernel.Resized(t.moral, n*t.words), kernel.Resized(t.stale, t.words), kernel.Resized(t.scores, n)
	t.cells, t.fills = kernel.Resized(t.cells, n), kernel.Resized(t.fills, n)
	clear(t.moral)
	for f := range p.ends {
		terms := p.factor(f)
		for i, a := range terms {
			for _, b := range terms[:i] {
				t.moral[int(a.Variable)*t.words+int(b.Variable>>6)] |= 1 << (b.Variable & 63)
				t.moral[int(b.Variable)*t.words+int(a.Variable>>6)] |= 1 << (a.Variable & 63)
			}
		}
	}
}

func (t *triangulator) row(v int32) []uint64 { return t.edges[int(v)*t.words:][:t.words] }

// greedy writes an order into t.trial and returns its cells. It gives up once they pass bound.
func (t *triangulator) greedy(h heuristic, noisy bool, bound float64) float64 {
	t.edges, t.left, t.trial = append(t.edges[:0], t.moral...), t.left[:0], t.trial[:0]
	t.heuristic, t.noisy = h, noisy
	for v := range int32(len(t.sizes)) {
		t.left = append(t.left, v)
		t.countFill(v)
		t.countCells(v)
		t.rescore(v)
	}
	cells := 0.0
	for len(t.left) > 0 && cells <= bound {
		at, least := 0, math.Inf(1)
		for i, v := range t.left {
			if t.scores[v] < least {
				at, least = i, t.scores[v]
			}
		}
		t.steps += float64(len(t.left))/2 + 20
		v, last := t.left[at], len(t.left)-1
		t.left[at], t.left, t.trial = t.left[last], t.left[:last], append(t.trial, v)
		if cells += t.eliminate(v); cells > beyondReach {
			t.trial = append(t.trial, t.left...)
			break
		}
	}
	return cells
}

// eliminate joins v's neighbours to each other, removes v, and returns the size of its clique.
func (t *triangulator) eliminate(v int32) float64 {
	clique := t.row(v)
	t.around = members(t.around[:0], clique)
	copy(t.stale, clique)
	for i := 0; t.heuristic != minWeight && t.fills[v] > 0; i++ {
		for _, b := range t.around[i+1:] {
			if a := t.around[i]; t.row(a)[b>>6]>>(b&63)&1 == 0 {
				t.join(a, b)
			}
		}
	}
	for _, u := range t.around {
		row := t.row(u)
		for w, word := range clique {
			row[w] |= word
		}
		row[u>>6] &^= 1 << (u & 63)
		row[v>>6] &^= 1 << (v & 63)
		if t.countCells(u); t.heuristic != minWeight {
			t.fills[u] -= t.worth(v) * t.worthOutside(row, clique)
		}
	}
	t.around = members(t.around[:0], t.stale)
	for _, u := range t.around {
		if u != v {
			t.rescore(u)
		}
	}
	return t.cells[v]
}

// join adds an edge, and brings the fills up to date, which is far quicker than counting them again.
func (t *triangulator) join(a, b int32) {
	rowA, rowB, edge := t.row(a), t.row(b), t.worth(a)*t.worth(b)
	t.fills[a] += t.worth(b) * t.worthOutside(rowA, rowB)
	t.fills[b] += t.worth(a) * t.worthOutside(rowB, rowA)
	for w, word := range rowA {
		word &= rowB[w]
		for t.stale[w] |= word; word != 0; word &= word - 1 {
			t.fills[w<<6+bits.TrailingZeros64(word)] -= edge
		}
	}
	rowA[b>>6] |= 1 << (b & 63)
	rowB[a>>6] |= 1 << (a & 63)
	t.steps += float64(t.words + len(t.around))
}

func (t *triangulator) countCells(v int32) {
	cells, steps := float64(t.sizes[v]), 2*t.words
	for w, word := range t.row(v) {
		for ; word != 0; word &= word - 1 {
			cells, steps = cells*float64(t.sizes[w<<6+bits.TrailingZeros64(word)]), steps+1
		}
	}
	t.cells[v], t.steps = cells, t.steps+float64(steps)
}

func (t *triangulator) countFill(v int32) {
	if t.heuristic == minWeight {
		return
	}
	twice := 0
	t.around = members(t.around[:0], t.row(v))
	for _, u := range t.around {
		twice += t.worth(u) * (t.worthOutside(t.row(v), t.row(u)) - t.worth(u))
	}
	t.fills[v] = twice / 2
}

// worth is what one end of an edge counts for in a fill.
func (t *triangulator) worth(v int32) int {
	if t.heuristic == minFill {
		return 1
	}
	return int(t.sizes[v])
}

// worthOutside adds up the worth of the variables that are in one set and not in another.
func (t *triangulator) worthOutside(set, other []uint64) (total int) {
	for w, word := range set {
		for word &^= other[w]; word != 0; word &= word - 1 {
			total += t.worth(int32(w<<6 + bits.TrailingZeros64(word)))
		}
	}
	t.steps += float64(10 + t.words)
	return total
}

func (t *triangulator) rescore(v int32) {
	score := t.cells[v]
	if t.heuristic != minWeight {
		score = float64(t.fills[v]) + 1 - 1/score // ties go to the smaller clique
	}
	if t.noisy {
		score *= 1 + float64(t.noise.Uint64()>>11)/(1<<53)*0.7
	}
	if len(t.summed) > 0 && t.summed[v] { // ahead of all the others, and in the same order among themselves
		score = -1 / (1 + min(score, beyondReach))
	}
	t.scores[v] = score
	t.steps += 4
}

func members(list []int32, set []uint64) []int32 {
	for w, word := range set {
		for ; word != 0; word &= word - 1 {
			list = append(list, int32(w<<6+bits.TrailingZeros64(word)))
		}
	}
	return list
}
