package factor

import "github.com/credence-bn/credence/engine/kernel"

// Draw writes joint states drawn from the normalised product, after a Sum that was finite: so many copies for
// each of so many cases. The copies of one case are stratified. Copy l of case i of variable v goes to
// states[(v*cases+i)*copies+l].
func (s *Solver) Draw(states []uint16, cases, copies int) {
	if !s.plan.Exact() {
		s.resample(states, s.Random.Next(cases, copies))
		return
	}
	for i := len(s.plan.cliques) - 1; i >= 0 && !s.stopped(cases*copies); i-- {
		s.drawClique(&s.plan.cliques[i], states, s.Random.Next(cases, copies))
	}
}

// stopped reports whether to give up a draw of so many copies. Short ones are not worth the asking.
func (s *Solver) stopped(copies int) bool {
	const long = 4096
	if copies < long {
		return false
	}
	select {
	case <-s.Done:
		return true
	default:
		return false
	}
}

// drawClique draws a clique's variable once for each of the random numbers.
func (s *Solver) drawClique(c *clique, states []uint16, numbers []float64) {
	places, picked := s.locate(c, states, len(numbers))[:len(numbers)], states[int(c.variable)*len(numbers):][:len(numbers)]
	work := s.work
	product := func(at pair) float64 {
		x, y := at.split()
		return work[x] * work[y]
	}
	switch {
	case c.states == 2 && !s.inLogs:
		for l, at := range places {
			first := product(at)
			picked[l] = one(first <= numbers[l]*(first+product(at+c.stride)))
		}
	case c.states == 3 && !s.inLogs:
		for l, at := range places {
			first := product(at)
			two := first + product(at+c.stride)
			u := numbers[l] * (two + product(at+2*c.stride))
			picked[l] = one(first <= u) + one(two <= u)
		}
	default:
		for l, at := range places {
			picked[l] = Pick(s.rowAt(c, at), numbers[l])
		}
	}
}

// locate finds, for each of n draws of a clique's other variables, where their row begins in its operands.
func (s *Solver) locate(c *clique, states []uint16, n int) []pair {
	s.places = kernel.Resized(s.places, n)
	fill(s.places, c.operands)
	for _, link := range within(s.plan.links, c.links) {
		advance(s.places, link.stride, states[int(link.variable)*n:])
	}
	return s.places
}

func advance(places []pair, stride pair, states []uint16) {
	for l, state := range states[:len(places)] {
		places[l] += pair(state) * stride
	}
}

// rowAt is a multiple of the distribution of a clique's variable, in a reused slice.
func (s *Solver) rowAt(c *clique, at pair) []float64 {
	s.row = kernel.Resized(s.row, int(c.states))
	row, work := s.row, s.work
	for k := range row {
		if x, y := at.split(); s.inLogs {
			row[k] = work[x] + work[y]
		} else {
			row[k] = work[x] * work[y]
		}
		at += c.stride
	}
	if s.inLogs {
		exponentiate(row)
	}
	return row
}

// Pick returns the index at which the running sum of the weights passes the share u of their total, and so never
// one of weight zero. It has no branch that depends on u, since those cannot be predicted.
func Pick(weights []float64, u float64) uint16 {
	u *= kernel.Sum(weights)
	picked, running := uint16(0), 0.0
	for _, w := range weights[:len(weights)-1] {
		running += w
		picked += one(running <= u)
	}
	return picked
}

func one(yes bool) uint16 {
	if yes {
		return 1
	}
	return 0
}
