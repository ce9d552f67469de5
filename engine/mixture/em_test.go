package mixture

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/testkit"
)

func TestValuesFarFromZeroKeepTheirDigits(t *testing.T) {
	for _, shape := range append(fittedShapes, "") {
		c := fit(t, named([]float64{1e9, 1e9 + 1, 1e9 + 2, 1e9 + 3}), Settings{K: 1, Shape: shape}).Components[0]
		near(t, string(shape)+" variance", c.Covariance[0][0], 1.25, 1e-13)
		near(t, string(shape)+" mean", c.Mean[0], 1e9+1.5, 0)
	}
}

func TestGapsAreUsedExactly(t *testing.T) {
	data := named([]float64{0, 1, 2, 3, 4, 5}, []float64{0, 2, 1, 3, math.NaN(), math.NaN()})
	c := fit(t, data, Settings{K: 1, Shape: Full}).Components[0]
	near(t, "the mean of x", c.Mean[0], 2.5, 1e-9)
	near(t, "the mean of y", c.Mean[1], 2.3, 1e-6)
	near(t, "the variance of y", c.Covariance[1][1], 0.45+0.8*0.8*35/12, 1e-5) // from the regression of y on x
}

func logLikelihood(components []Component, data Data) (sum float64) {
	for row := range data.Columns[0] {
		sum += data.weight(row) * math.Log(floats.Sum(joint(components, data, row)))
	}
	return sum
}

// The fit must be a maximum of the likelihood as it is worked out independently, gaps and weights included.
func TestTheFitIsAMaximumOfTheObservedLikelihood(t *testing.T) {
	for seed, shape := range fittedShapes {
		rng := testkit.Rand(seed)
		data := blobs(rng, 260, 3, 2, 2).withGaps(rng, 0.25)
		for range 260 {
			data.Weights = append(data.Weights, float64(rng.IntN(4)))
		}
		m := fit(t, data, Settings{K: 2, Shape: shape}).Model
		best := logLikelihood(m.Components, data)
		near(t, string(shape)+" log-likelihood", m.LogLikelihood, best, 1e-8)
		near(t, string(shape)+" BIC", m.BIC, best-float64(shape.Parameters(2, 3))/2*math.Log(floats.Sum(data.Weights)), 1e-8)
		score, _ := m.Score(t.Context(), data)
		near(t, string(shape)+" score", score, best, 1e-8)

		a, b := &m.Components[0], &m.Components[1]
		nudges := map[string]func(by float64){
			"weights": func(by float64) { a.Weight, b.Weight = a.Weight+by, b.Weight-by },
			"mean":    func(by float64) { b.Mean[1] += by },
			"spread": func(by float64) {
				for _, row := range slices.Concat(a.Covariance, b.Covariance) {
					floats.Scale(math.Exp(by), row)
				}
			},
		}
		if shape == Full {
			nudges["covariance"] = func(by float64) { a.Covariance[0][2] += by; a.Covariance[2][0] += by }
		}
		for name, nudge := range nudges {
			for _, by := range []float64{1e-3, -1e-3} {
				if nudge(by); logLikelihood(m.Components, data) >= best {
					t.Errorf("%s: changing the %s by %g raises the likelihood", shape, name, by)
				}
				nudge(-by)
			}
		}
	}
}

func TestProbabilitiesAgreeWithBayesRule(t *testing.T) {
	rng := testkit.Rand(1)
	m := fit(t, blobs(rng, 300, 5, 3, 1), Settings{K: 3, Shape: Full}).Model
	fresh := blobs(rng, 500, 5, 3, 1).withGaps(rng, 0.4)
	assignment := testkit.Must(m.Assign(t.Context(), fresh.Columns, true))
	for row, label := range assignment.Labels {
		p := joint(m.Components, fresh, row)
		near(t, "a label", float64(label), float64(floats.MaxIdx(p)), 0)
		for c := range p {
			near(t, "a probability", assignment.Probabilities[c][row], p[c]/floats.Sum(p), 1e-11)
		}
	}
}

func TestExactIterationsArePlainUpdatesThatNeverLose(t *testing.T) {
	rng := testkit.Rand(2)
	for _, data := range []Data{blobs(rng, 200, 3, 3, 1).withGaps(rng, 0.2), blobs(rng, 7000, 2, 2, 20)} {
		for _, shape := range fittedShapes {
			m := fit(t, data, Settings{K: 3, Shape: shape, Iterations: 25, Restarts: 2})
			for i, step := range m.Steps {
				if step.Iteration != i || step.Rows != m.Rows || i > 0 && step.MeanLogLikelihood < m.Steps[i-1].MeanLogLikelihood-1e-12 {
					t.Fatalf("%s: step %d is %v", shape, i, step)
				}
			}
			near(t, "the number of updates", float64(m.Iterations()), 25, 0)
		}
	}
}

func TestTheTeachingCaseTakesTheTextbooksSteps(t *testing.T) {
	data := blobs(testkit.Rand(3), 100, 1, 2, 3)
	m := fit(t, data, Settings{K: 2, Shape: Known, Variance: 1.5})
	for i, step := range m.Steps[1:min(len(m.Steps), 10)] {
		for c, got := range step.Components {
			var sum, total float64
			for row, x := range data.Columns[0] {
				p := joint(m.Steps[i].Components, data, row)
				sum, total = sum+x*p[c]/floats.Sum(p), total+p[c]/floats.Sum(p)
			}
			near(t, "a mean", got.Mean[0], sum/total, 1e-12)
			near(t, "a weight", got.Weight, 0.5, 0)
			near(t, "the variance", got.Covariance[0][0], 1.5, 1e-14)
		}
	}
}

func TestWeightsCountAsRepeatedRows(t *testing.T) {
	rng := testkit.Rand(4)
	weighted, repeated := blobs(rng, 150, 2, 2, 4), named(nil, nil)
	for row := range 150 {
		weighted.Weights = append(weighted.Weights, float64(rng.IntN(4)))
		for j, column := range weighted.Columns {
			repeated.Columns[j] = append(repeated.Columns[j], slices.Repeat(column[row:row+1], int(weighted.Weights[row]))...)
		}
	}
	a, b := fit(t, weighted, Settings{K: 2}), fit(t, repeated, Settings{K: 2})
	near(t, "BIC", a.BIC, b.BIC, 1e-6)
	near(t, "a mean", a.Components[1].Mean[1], b.Components[1].Mean[1], 1e-4)
}

func BenchmarkFortyUpdates(b *testing.B) {
	for _, gaps := range []float64{0, 0.1} {
		data := blobs(testkit.Rand(1), 200000, 16, 10, 1).withGaps(testkit.Rand(2), gaps)
		b.Run(fmt.Sprint("gaps=", gaps), func(b *testing.B) {
			for b.Loop() {
				fit(b, data, Settings{K: 10, Shape: Full, Restarts: 1, Iterations: 40})
			}
		})
	}
}

func BenchmarkSearch(b *testing.B) {
	data := blobs(testkit.Rand(1), 200000, 16, 10, 1)
	for b.Loop() {
		fit(b, data, Settings{})
	}
}

func TestTheShortCutForTiedComponentsChangesNothing(t *testing.T) {
	rng := testkit.Rand(5)
	data := blobs(rng, 700, 37, 5, 0.5)
	for range 700 {
		data.Weights = append(data.Weights, rng.Float64())
	}
	f := testkit.Must(newFitter(t.Context(), data, Settings{K: 5}))
	tied := testkit.Must(f.partition(t.Context(), f.all, f.all.seeds(nil, 5, rng), Tied))
	short, got, _ := f.all.expect(t.Context(), tied)
	long, want, _ := f.all.expect(t.Context(), mixture{Full, tied.parts})
	if short.all == nil || long.all != nil {
		t.Fatal("both went the same way")
	}
	near(t, "the log-likelihood", got, want, 1e-8)
	if !floats.EqualApprox(flatten(f.maximise(tied, short)), flatten(f.maximise(tied, long)), 1e-11) {
		t.Error("the updates differ")
	}
}

// So many gaps leave no room to keep each row's conditional covariance from the densities to the sums.
func TestAnUpdateWithManyGapsIsTheSumOfItsRows(t *testing.T) {
	rng := testkit.Rand(6)
	whole := blobs(rng, 240, 60, 5, 1)
	data := whole.withGaps(rng, 0.6)
	f := testkit.Must(newFitter(t.Context(), whole, Settings{K: 5}))
	for _, shape := range []Shape{Tied, Full} {
		m := f.reshaped(testkit.Must(f.partition(t.Context(), f.all, f.all.seeds(nil, 5, rng), Tied)), shape)
		product := func(rows []int32) float64 {
			sums, logLikelihood, _ := testkit.Must(newBatch(t.Context(), data, rows, f.units)).expect(t.Context(), m)
			return logLikelihood + *sums.parts[4].Product(7, 3) + *sums.parts[0].Product(9, 9)
		}
		sum := 0.0
		for rows := range slices.Chunk(data.counted(), 10) {
			sum += product(rows)
		}
		near(t, string(shape), product(data.counted()), sum, 1e-8)
	}
}
