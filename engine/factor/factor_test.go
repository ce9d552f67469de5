package factor

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func Example() {
	// P(A), and P(B = b0 | A) read in place from a table with a row for each state of A.
	values := NewValues([]float64{0.3, 0.7, 0.9, 0.1, 0.2, 0.8})
	problem := &Problem{Sizes: []int32{2}}
	problem.AddTerm(0, 1)
	problem.EndFactor()
	problem.AddTerm(0, 2)
	problem.EndFactor()

	var planner Planner
	var solver Solver
	logTotal := solver.Sum(planner.Exact(context.Background(), problem, 100, 1), values, []int32{0, 2})
	posterior := make([]float64, 2)
	solver.Distribute(1, nil, posterior)
	fmt.Printf("%.2f %.3f\n", math.Exp(logTotal), posterior)
	// Output: 0.41 [0.659 0.341]
}

// randomProblem is dense enough for cliques of several blocks. Its entries are below scale.
func randomProblem(rng *rand.Rand, scale float64) (p *Problem, entries []float64, bases []int32) {
	sizes := make([]int32, 8)
	for v := range sizes {
		sizes[v] = 1 + rng.Int32N(5)
	}
	return problemOver(rng, sizes, scale)
}

func problemOver(rng *rand.Rand, sizes []int32, scale float64) (p *Problem, entries []float64, bases []int32) {
	p = &Problem{Sizes: sizes}
	variables := len(sizes)
	for v := range int32(variables) {
		p.Depths = append(p.Depths, v)
	}
	for f := range 2 * variables {
		stride := int32(1)
		for i, offset := range append([]int{0}, rng.Perm(variables - 1)[:rng.IntN(4)]...) {
			v := int32((f + offset + min(i, 1)) % variables)
			p.AddTerm(v, stride)
			stride *= p.Sizes[v]
		}
		p.EndFactor()
		bases = append(bases, int32(len(entries)))
		for range stride {
			entries = append(entries, scale*(0.1+0.9*rng.Float64()))
		}
	}
	return p, entries, bases
}

func selected(p *Problem, bases []int32, states []uint16) []int32 {
	places := slices.Clone(bases)
	for f := range places {
		for _, term := range p.factor(f) {
			places[f] += int32(states[term.Variable]) * term.Stride
		}
	}
	return places
}

// enumerate works in units of scale for each factor.
func enumerate(p *Problem, entries []float64, bases []int32, scale float64) (total, best float64, counts []float64) {
	counts = make([]float64, len(entries))
	for states, v := make([]uint16, len(p.Sizes)), 0; v < len(states); {
		places, product := selected(p, bases, states), 1.0
		for _, at := range places {
			product *= entries[at] / scale
		}
		total, best = total+product, max(best, product)
		for _, at := range places {
			counts[at] += product
		}
		for v = 0; v < len(states); v++ {
			if states[v] = (states[v] + 1) % uint16(p.Sizes[v]); states[v] > 0 {
				break
			}
		}
	}
	return total, best, counts
}

func TestSolverMatchesEnumeration(t *testing.T) {
	var planner Planner
	solver, blocked, split := Solver{Particles: 20_000}, false, false
	for seed := range 24 {
		scale := []float64{1, 1e-100}[seed%2] // the second underflows
		p, entries, bases := randomProblem(rand.New(rand.NewPCG(uint64(seed), 0)), scale)
		total, best, want := enumerate(p, entries, bases, scale)
		unit := float64(len(bases)) * math.Log(scale)
		for _, limit := range []int{1 << 20, 100} {
			plan, values, tolerance := planner.Exact(t.Context(), p, limit, 1), NewValues(entries), 1e-9
			if plan == nil {
				plan = planner.Split(p, limit)
			}
			blocked = blocked || slices.ContainsFunc(plan.runs, func(r run) bool { return r.loops.len() > 0 })
			if !plan.Exact() {
				split, tolerance = true, 0.06
			}
			logTotal, counts := solver.Sum(plan, values, bases), make([]float64, len(entries))
			solver.Distribute(1, counts, nil)
			for i := range counts {
				if !(math.Abs(counts[i]-want[i]/total) < tolerance && math.Abs(logTotal-unit-math.Log(total)) < tolerance) {
					t.Fatalf("seed %d, limit %d: total %g and count %g, want %g and %g", seed, limit, logTotal-unit, counts[i], math.Log(total), want[i]/total)
				}
			}
			states := make([]uint16, len(p.Sizes))
			logBest, attained := solver.Max(plan, values, bases, states), 0.0
			for _, at := range selected(p, bases, states) {
				attained += math.Log(entries[at])
			}
			if !(math.Abs(logBest-attained) < 1e-9 && math.Abs(logBest-unit-math.Log(best)) < tolerance) {
				t.Fatalf("seed %d, limit %d: best %g, of states worth %g, want %g", seed, limit, logBest-unit, attained-unit, math.Log(best))
			}
		}
	}
	if !blocked || !split {
		t.Errorf("not reached: loops %v, split cliques %v", blocked, split)
	}
}

// Steps that are wide, long or scalar must give what the cell-by-cell sums do, in logs too.
func TestLargeProductsMatchEnumeration(t *testing.T) {
	var planner Planner
	var solver Solver
	forms := map[[2]bool]bool{}
	for seed := range 40 {
		rng, scale := rand.New(rand.NewPCG(uint64(seed), 1)), []float64{1, 1e-100}[seed%2]
		sizes := []int32{1 + rng.Int32N(200), 1 + rng.Int32N(12), 1 + rng.Int32N(4), 2 + rng.Int32N(6)}
		p, entries, bases := problemOver(rng, sizes, scale)
		for i := range entries {
			if rng.IntN(8) == 0 {
				entries[i] = 0
			}
		}
		total, _, want := enumerate(p, entries, bases, scale)
		plan, counts := planner.Exact(t.Context(), p, 1<<20, 1), make([]float64, len(entries))
		for _, r := range plan.runs {
			forms[[2]bool{r.scalar, r.loops.len() > 0}] = true
		}
		if logTotal := solver.Sum(plan, NewValues(entries), bases); total == 0 && math.IsInf(logTotal, -1) {
			continue
		}
		solver.Distribute(total, counts, nil)
		if !slices.EqualFunc(counts, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*b }) {
			t.Fatalf("seed %d: the counts differ", seed)
		}
	}
	if len(forms) < 4 {
		t.Errorf("only these forms of run were reached: %v", forms)
	}
}

func TestFillsKeepUpWithElimination(t *testing.T) {
	for seed := range 20 {
		rng := rand.New(rand.NewPCG(uint64(seed), 2))
		p, _, _ := problemOver(rng, slices.Repeat([]int32{2, 3, 5}, 30), 1)
		var search triangulator
		search.load(p)
		search.greedy(minWeightedFill+heuristic(seed%2), false, -1) // which eliminates nothing
		order := rng.Perm(len(p.Sizes))
		for i, v := range order {
			search.eliminate(int32(v))
			for _, u := range order[i+1:] {
				kept := search.fills[u]
				if search.countFill(int32(u)); search.fills[u] != kept {
					t.Fatalf("seed %d, after %d: the fill is %d, not %d", seed, i, search.fills[u], kept)
				}
			}
		}
	}
}

func TestStrataAreEvenAndIndependent(t *testing.T) {
	var s Strata
	s.Seed(1, 0)
	for _, copies := range []int{1, 2, 16, 100} {
		const calls = 4000
		low, bothLow := 0, 0
		for range calls {
			first := slices.Clone(s.Next(1, copies))
			if second := s.Next(1, copies); first[0] < 0.5 {
				if low++; second[0] < 0.5 {
					bothLow++
				}
			}
			slices.Sort(first)
			for l, u := range first {
				if math.Abs(u*float64(copies)-float64(l)-0.5) > 0.5001 {
					t.Fatalf("%d copies: number %d is %g", copies, l, u)
				}
			}
		}
		if math.Abs(float64(low)/calls-0.5) > 0.03 || math.Abs(float64(bothLow)/calls-0.25) > 0.03 {
			t.Errorf("%d copies: %d and %d of %d are low", copies, low, bothLow, calls)
		}
	}
}
