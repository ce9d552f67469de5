package factor

import (
	"math/rand/v2"

	"github.com/credence-bn/credence/engine/kernel"
)

const (
	// Up to pooledCopies, shuffles come from a pool of pooledShuffles rather than being made afresh.
	pooledCopies   = 64
	pooledShuffles = 256
)

// Strata is a source of Latin hypercube samples. Each number is uniform and independent of those of other
// cases, so each copy is an exact draw; within a case they are evenly spread, which cuts the variance of a mean.
type Strata struct {
	source  rand.PCG
	copies  int
	pool    []uint32
	numbers []float64
}

// Seed starts one of a seed's streams.
func (s *Strata) Seed(seed, stream uint64) {
	s.source.Seed(seed, (stream+1)*0x9e3779b97f4a7c15)
	s.source.Uint64()
}

// Uniform returns one number in [0, 1).
func (s *Strata) Uniform() float64 { return float64(s.source.Uint64()>>11) / (1 << 53) }

// Next returns, for each of some cases, one number from each of so many equal parts of [0, 1), in random order.
func (s *Strata) Next(cases, copies int) []float64 {
	if copies != s.copies {
		s.reset(copies)
	}
	s.numbers = kernel.Resized(s.numbers, cases*copies)
	for rest := s.numbers; len(rest) > 0; rest = rest[copies:] {
		random, starts := s.source.Uint64(), s.pool
		if copies <= pooledCopies {
			starts = starts[int(random>>32%pooledShuffles)*copies:]
		} else {
			shuffleStrata(starts, &s.source)
		}
		for l, start := range starts[:copies] {
			rest[l] = float64(start+uint32(random)) / (1 << 32)
		}
	}
	return s.numbers
}

func (s *Strata) reset(copies int) {
	s.copies = copies
	if copies > pooledCopies {
		s.pool = kernel.Resized(s.pool, copies)
		return
	}
	s.pool = kernel.Resized(s.pool, copies*pooledShuffles)
	fixed := rand.NewPCG(1, 1)
	for i := range pooledShuffles {
		shuffleStrata(s.pool[i*copies:][:copies], fixed)
	}
}

func shuffleStrata(starts []uint32, source *rand.PCG) {
	width := uint64(1<<32) / uint64(len(starts))
	for i := range starts {
		j := source.Uint64() >> 32 * uint64(i+1) >> 32
		starts[i] = starts[j]
		starts[j] = uint32(uint64(i) * width)
	}
}
