package search

import (
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// A set is some of one variable's candidate parents, as bits in the order of its candidates.
type set = uint64

const maxCandidates = 64

// A family is a set of parents with its score. A chooser makes only one for each set.
type family struct {
	parents set
	score   float64
	// settled holds the candidates that are known to improve it neither by joining it nor by replacing a parent.
	settled atomic.Uint64
	// additions holds its score with each known candidate added.
	known     set
	additions []float64
}

// A chooser picks one variable's parents from whichever candidates precede it, and remembers every score.
// Its answers are pure functions of its arguments, so concurrent searches can share it.
type chooser struct {
	problem    *Problem
	child      int
	candidates []int
	required   set

	mu       sync.Mutex
	scores   map[set]float64
	families map[set]*family
}

func newChooser(p *Problem, child int) *chooser {
	return &chooser{problem: p, child: child, scores: map[set]float64{}, families: map[set]*family{}}
}

// enlist makes u a candidate if there is room, and returns its bit, or 0.
func (c *chooser) enlist(u int) set {
	place := slices.Index(c.candidates, u)
	if place < 0 {
		if place = len(c.candidates); place == maxCandidates {
			return 0
		}
		c.candidates = append(c.candidates, u)
	}
	return 1 << place
}

func (c *chooser) members(s set) []int {
	members := make([]int, 0, bits.OnesCount64(s))
	for ; s != 0; s &= s - 1 {
		members = append(members, c.candidates[bits.TrailingZeros64(s)])
	}
	return members
}

// improve climbs from the allowed parents of a family by adding, dropping and swapping allowed candidates.
func (c *chooser) improve(f *family, allowed set) *family {
	if f.parents&^allowed == 0 && allowed&^f.settled.Load() == 0 {
		return f
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for f = c.family(f.parents & allowed); allowed&^f.settled.Load() != 0; {
		if better := c.step(f, allowed); better != f.parents {
			f = c.family(better)
		} else {
			f.settled.Or(allowed)
		}
	}
	return f
}

// A choice is the best set of parents so far.
type choice struct {
	parents set
	score   float64
}

// step returns better parents than a family's: by a deletion if it can, else by an addition, else by a swap.
func (c *chooser) step(f *family, allowed set) set {
	best, optional := choice{f.parents, f.score}, f.parents&^c.required
	// A family that has settled gains by no deletion.
	for rest := optional &^ f.settled.Load(); rest != 0; rest &= rest - 1 {
		if fewer := c.family(f.parents &^ (rest & -rest)); fewer.score > best.score {
			best = choice{fewer.parents, fewer.score}
		}
	}
	untried := allowed &^ f.settled.Load() &^ f.parents
	if best.parents == f.parents {
		best = c.bestAddition(f, untried, best)
	}
	for rest := optional; rest != 0 && best.parents == f.parents; rest &= rest - 1 {
		best = c.bestAddition(c.family(f.parents&^(rest&-rest)), untried, best)
	}
	return best.parents
}

func (c *chooser) family(parents set) *family {
	f := c.families[parents]
	if f == nil {
		score, known := c.scores[parents]
		if !known {
			score = c.problem.Family(c.child, c.members(parents))
			c.scores[parents] = score
		}
		f = &family{parents: parents, score: score}
		c.families[parents] = f
	}
	return f
}

// bestAddition returns the best choice of a family with one of some candidates added, if that beats best.
func (c *chooser) bestAddition(f *family, candidates set, best choice) choice {
	if missing := candidates &^ f.known; missing != 0 {
		c.count(f, missing)
	}
	minGain := c.problem.minGain()
	for rest := candidates; rest != 0; rest &= rest - 1 {
		if score := f.additions[bits.TrailingZeros64(rest)]; score > best.score+minGain {
			best = choice{f.parents | rest&-rest, score}
		}
	}
	return best
}

// count scores a family with each of some candidates added.
func (c *chooser) count(f *family, missing set) {
	f.known |= missing
	f.additions = append(f.additions, make([]float64, len(c.candidates)-len(f.additions))...)
	for rest := missing; rest != 0; rest &= rest - 1 {
		if score, known := c.scores[f.parents|rest&-rest]; known {
			f.additions[bits.TrailingZeros64(rest)] = score
			missing &^= rest & -rest
		}
	}
	var scores [maxCandidates]float64
	c.problem.extend(scores[:], c.child, c.members(f.parents), f.score, c.members(missing))
	for i, rest := 0, missing; rest != 0; i, rest = i+1, rest&(rest-1) {
		f.additions[bits.TrailingZeros64(rest)] = scores[i]
		if !math.IsInf(scores[i], -1) {
			c.scores[f.parents|rest&-rest] = scores[i]
		}
	}
}
