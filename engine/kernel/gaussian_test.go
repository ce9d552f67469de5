package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func normals(rng *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}

func randomLanes(rng *rand.Rand, count int) []Lane {
	lanes := make([]Lane, count)
	for j := range lanes {
		lanes[j] = Lane(normals(rng, Rows))
	}
	return lanes
}

// randomWeights are zero for half of the first n rows, and for all of the rest.
func randomWeights(rng *rand.Rand, n int) *Lane {
	var weights Lane
	for r := range n {
		weights[r] = max(0, rng.NormFloat64())
	}
	return &weights
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

// onEachSize runs a check on each path, for widths and heights on both sides of the kernels' tiles.
func onEachSize(t *testing.T, check func(t *testing.T, rng *rand.Rand, d, n int)) {
	onEachPath(t, func(t *testing.T) {
		for _, d := range []int{1, 2, 3, 4, 5, 16, 23} {
			for _, n := range []int{1, 3, 16, 17, 239, Rows} {
				check(t, rand.New(rand.NewPCG(uint64(d), uint64(n))), d, n)
			}
		}
	})
}

func TestDensityAgreesWithTheFormula(t *testing.T) {
	onEachSize(t, func(t *testing.T, rng *rand.Rand, d, n int) {
		x, mean, w := randomLanes(rng, d), normals(rng, d), normals(rng, d*d)
		var full, axes, line Lane
		g, h := NewDensity(3, mean, w), NewDensity(3, mean, w[:d])
		g.Evaluate(&full, x, n)
		h.Evaluate(&axes, x, n)
		Combine(&line, x, n, mean, 3)
		for r := range n {
			wantFull, wantAxes, wantLine := 3.0, 3.0, 3.0
			for i := range d {
				wantLine += mean[i] * x[i][r]
				z, alone := 0.0, w[i]*(x[i][r]-mean[i])
				for j := range i + 1 {
					z += w[i*d+j] * (x[j][r] - mean[j])
				}
				wantFull, wantAxes = wantFull-z*z/2, wantAxes-alone*alone/2
			}
			near(t, "the full density", full[r], wantFull, 1e-11)
			near(t, "the diagonal density", axes[r], wantAxes, 1e-11)
			near(t, "the combination", line[r], wantLine, 1e-12)
		}
	})
}

func TestAddRowsAgreesWithTheFormula(t *testing.T) {
	onEachSize(t, func(t *testing.T, rng *rand.Rand, rows, n int) {
		matrix, factors, before := normals(rng, rows*(n+2)), normals(rng, rows), normals(rng, n+1)
		after := slices.Clone(before)
		AddRows(after[:n], matrix, n+2, factors)
		for j, want := range before {
			for r := 0; r < rows && j < n; r++ {
				want += factors[r] * matrix[r*(n+2)+j]
			}
			near(t, "a sum", after[j], want, 1e-12)
		}
	})
}

func TestSoftmaxAgreesWithTheFormula(t *testing.T) {
	onEachSize(t, func(t *testing.T, rng *rand.Rand, k, n int) {
		logs, weights := randomLanes(rng, k), randomWeights(rng, n)
		for c := range logs {
			for r := range logs[c] {
				logs[c][r] *= 15
			}
		}
		if k > 1 {
			logs[1][0] = math.Inf(-1)
		}
		var top, total Lane
		shares := slices.Clone(logs)
		Softmax(shares, n, weights, &top, &total)
		for r := range n {
			sum := 0.0
			for c := range logs {
				sum += math.Exp(logs[c][r])
			}
			near(t, "the log of the sum", top[r]+math.Log(total[r]), math.Log(sum), 1e-13)
			for c := range logs {
				want := weights[r] * math.Exp(logs[c][r]) / sum
				near(t, "a share", shares[c][r], want, 2e-14*want+5e-18*weights[r])
			}
		}
	})
}

func TestScatterAgreesWithTheFormula(t *testing.T) {
	onEachSize(t, func(t *testing.T, rng *rand.Rand, d, n int) {
		x, centre, weights := randomLanes(rng, d), normals(rng, d), randomWeights(rng, n)
		thrice := func(term func(r int) float64) (sum float64) {
			for r := range n {
				sum += 3 * weights[r] * term(r)
			}
			return sum
		}
		for _, axes := range []bool{false, true} {
			s, other, dirty := NewScatter(d, axes), NewScatter(d, axes), randomLanes(rng, len(ScatterScratch(d)))
			for _, into := range []Scatter{s, s, other} {
				into.Add(x, n, weights, centre, dirty)
			}
			s.Merge(other)
			near(t, "the weight", s.Weight(), thrice(func(int) float64 { return 1 }), 1e-10)
			for i := range d {
				near(t, "a sum", s.Sum(i), thrice(func(r int) float64 { return x[i][r] - centre[i] }), 1e-10)
				for j := i; j >= 0 && (j == i || !axes); j-- {
					want := thrice(func(r int) float64 { return (x[i][r] - centre[i]) * (x[j][r] - centre[j]) })
					near(t, "a product", *s.Product(i, j), want, 1e-10)
				}
			}
		}
	})
}

func BenchmarkBlockOf16Columns(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	x, mean, weights, out := randomLanes(rng, 16), normals(rng, 16), randomWeights(rng, Rows), randomLanes(rng, 12)
	density, scatter, scratch := NewDensity(0, mean, normals(rng, 256)), NewScatter(16, false), ScatterScratch(16)
	onEachPath(b, func(b *testing.B) {
		for _, kernel := range []struct {
			name string
			run  func()
		}{
			{"density", func() { density.Evaluate(&out[0], x, Rows) }},
			{"softmax", func() { Softmax(out[:10], Rows, weights, &out[10], &out[11]) }},
			{"scatter", func() { scatter.Add(x, Rows, weights, mean, scratch) }},
		} {
			b.Run(kernel.name, func(b *testing.B) {
				for b.Loop() {
					kernel.run()
				}
			})
		}
	})
}

func BenchmarkManyBlocksOf200Columns(b *testing.B) {
	const d, blocks, k = 200, 32, 4
	rng := rand.New(rand.NewPCG(1, 2))
	x, mean, weights, out := randomLanes(rng, d*blocks), normals(rng, d), randomWeights(rng, Rows), new(Lane)
	full, axes, scratch := NewDensity(0, mean, normals(rng, d*d)), NewDensity(0, mean, mean), ScatterScratch(d)
	products, moments := NewScatter(d, false), NewScatter(d, true)
	for name, run := range map[string]func(x []Lane){
		"full":     func(x []Lane) { full.Evaluate(out, x, Rows) },
		"axes":     func(x []Lane) { axes.Evaluate(out, x, Rows) },
		"combine":  func(x []Lane) { Combine(out, x, Rows, mean, 0) },
		"products": func(x []Lane) { products.Add(x, Rows, weights, mean, scratch) },
		"moments":  func(x []Lane) { moments.Add(x, Rows, weights, mean, scratch) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for i := range blocks * k {
					run(x[i/k*d:][:d])
				}
			}
		})
	}
}
