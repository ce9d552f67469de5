package search

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/credence-bn/credence/engine/dag"
)

// A link joins a variable to one that it may have as a parent or as a child.
type link struct {
	other int
	// asParent is other's bit among the variable's candidates, and asChild the variable's among other's.
	// Either may be 0.
	asParent, asChild set
}

// A space is what all orderings of one search share.
type space struct {
	minGain  float64
	choosers []*chooser
	links    [][]link
	// effort has the generations that are left.
	effort Effort
}

// An ordering is an order of the variables, in which each has good parents among those before it.
type ordering struct {
	*space
	order, place []int
	// before[v] is those of v's candidates that precede it.
	before   []set
	families []*family
	// total is the sum of the families' scores.
	total float64
	// queue lists the variables that may have a better place, since a family near them has changed.
	queue  []int
	queued []bool
	// stale is working memory: it marks the places whose variables may have other candidates before them.
	stale []bool
}

func (s *space) newOrdering() *ordering {
	n := len(s.choosers)
	return &ordering{space: s, order: make([]int, n), place: make([]int, n), before: make([]set, n),
		families: make([]*family, n), queued: make([]bool, n), stale: make([]bool, n)}
}

// become makes o a copy of an ordering. Neither has anything queued.
func (o *ordering) become(other *ordering) {
	copy(o.order, other.order)
	copy(o.place, other.place)
	copy(o.before, other.before)
	copy(o.families, other.families)
	o.total = other.total
}

func (s *space) graph(families []*family) dag.Graph {
	graph := make(dag.Graph, len(families))
	for v, f := range families {
		graph[v] = s.choosers[v].members(f.parents)
		slices.Sort(graph[v])
	}
	return graph
}

func (o *ordering) enqueue(v int) {
	if !o.queued[v] {
		o.queue, o.queued[v] = append(o.queue, v), true
	}
}

// settle updates everything about the variables in places [from, to], of which some have moved past the rest.
func (o *ordering) settle(from, to int, moved ...int) {
	for place := from; place <= to; place++ {
		o.place[o.order[place]] = place
	}
	clear(o.stale[from : to+1])
	for _, v := range moved {
		o.stale[o.place[v]] = true
		for _, l := range o.links[v] {
			o.stale[o.place[l.other]] = true
		}
	}
	for place := from; place <= to; place++ {
		if v := o.order[place]; o.stale[place] {
			o.before[v] = o.preceding(v)
			o.adopt(v, o.choosers[v].improve(o.families[v], o.before[v]))
		}
	}
}

func (o *ordering) preceding(v int) set {
	var before set
	for i, u := range o.choosers[v].candidates {
		before |= set(o.place[u]-o.place[v]) >> 63 << i // the sign, since a branch would be a coin toss
	}
	return before
}

func (o *ordering) adopt(v int, f *family) {
	if f == o.families[v] {
		return
	}
	for rest := f.parents | o.families[v].parents; rest != 0; rest &= rest - 1 {
		o.enqueue(o.choosers[v].candidates[bits.TrailingZeros64(rest)])
	}
	o.enqueue(v)
	o.total += f.score - o.families[v].score
	o.families[v] = f
}

// descend moves each queued variable to its best place, until none gains.
func (o *ordering) descend(stopped func() bool) {
	var keys []uint64
	var links []link
	for len(o.queue) > 0 && !stopped() {
		v := o.queue[0]
		o.queue, o.queued[v] = o.queue[1:], false
		// Plain numbers sort several times faster than links with a function to compare them.
		keys, links = keys[:0], links[:0]
		for i, l := range o.links[v] {
			keys = append(keys, uint64(o.place[l.other])<<32|uint64(i))
		}
		slices.Sort(keys)
		for _, key := range keys {
			links = append(links, o.links[v][uint32(key)])
		}
		o.relocate(v, links)
	}
}

// relocate walks v past its links, which are in order, to each end in turn, and leaves it at the best place.
func (o *ordering) relocate(v int, links []link) {
	here, _ := slices.BinarySearchFunc(links, o.place[v], func(l link, place int) int { return o.place[l.other] - place })
	bestGain, bestPlace, bestFamily := o.minGain, -1, o.families[v]
	for _, step := range [2]int{-1, 1} {
		own, before, others := o.families[v], o.before[v], 0.0
		for i := here + min(step, 0); i >= 0 && i < len(links); i += step {
			l := links[i]
			u := l.other
			if l.asParent&o.choosers[v].required != 0 || l.asChild&o.choosers[u].required != 0 {
				break
			}
			before ^= l.asParent
			own = o.choosers[v].improve(own, before)
			others += o.choosers[u].improve(o.families[u], o.before[u]^l.asChild).score - o.families[u].score
			if gain := others + own.score - o.families[v].score; gain > bestGain {
				bestGain, bestPlace, bestFamily = gain, o.place[u], own
			} else if gain < -o.effort.Valley {
				break
			}
		}
	}
	if bestPlace < 0 {
		return
	}
	from := o.place[v]
	o.order = slices.Insert(slices.Delete(o.order, from, from+1), bestPlace, v)
	o.adopt(v, bestFamily)
	o.settle(min(from, bestPlace), max(from, bestPlace), v)
}

// tuck puts v before its parent u, and takes along those of v's ancestors that lie between them (Lam,
// Andrews and Ramsey, 2022). It does nothing if that would break a required arc.
func (o *ordering) tuck(u, v int) {
	from, to := o.place[u], o.place[v]
	taken := make([]bool, to-from+1)
	taken[to-from] = true
	var ahead, behind []int
	for place := to; place > from; place-- {
		w := o.order[place]
		if !taken[place-from] {
			behind = append(behind, w)
			continue
		}
		ahead = append(ahead, w)
		for rest := o.families[w].parents; rest != 0; rest &= rest - 1 {
			parent := o.choosers[w].candidates[bits.TrailingZeros64(rest)]
			if parent == u && o.choosers[w].required&rest&-rest != 0 {
				return
			} else if o.place[parent] > from {
				taken[o.place[parent]-from] = true
			}
		}
	}
	copy(o.order[from:], slices.Concat(behind, []int{u}, ahead))
	slices.Reverse(o.order[from : to+1])
	o.settle(from, to, ahead...)
}

// shake reverses some arcs along a random walk from v.
func (o *ordering) shake(v, steps int, rng *rand.Rand) {
	var joined []int
	for range steps {
		joined = joined[:0]
		for _, l := range o.links[v] {
			if o.families[v].parents&l.asParent != 0 || o.families[l.other].parents&l.asChild != 0 {
				joined = append(joined, l.other)
			}
		}
		if len(joined) == 0 {
			return
		}
		u := joined[rng.IntN(len(joined))]
		if o.place[u] < o.place[v] {
			o.tuck(u, v)
		} else {
			o.tuck(v, u)
		}
		if rng.IntN(2) == 0 {
			v = u
		}
	}
}
