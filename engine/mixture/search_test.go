package mixture

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/testkit"
)

func TestBICFindsTheNumberOfClusters(t *testing.T) {
	for _, c := range []struct{ rows, d, k int }{{300, 2, 1}, {1500, 9, 12}, {70000, 4, 3}} {
		if got := len(fit(t, blobs(testkit.Rand(c.rows), c.rows, c.d, c.k, 8), Settings{Restarts: 3}).Components); got != c.k {
			t.Errorf("%+v: found %d clusters", c, got)
		}
	}
}

func TestUnitsDoNotChangeTheLabels(t *testing.T) {
	for seed := range 4 {
		rng := testkit.Rand(seed)
		data := blobs(rng, 150, 3, 3, 2).withGaps(rng, 0.05*float64(seed%2))
		if seed >= 2 {
			data = data.mapped(func(_ int, x float64) float64 { return math.Round(2 * x) })
		}
		converted := data.mapped(func(j int, x float64) float64 { return x*[]float64{1e-9, 1.8, 1e12}[j] + []float64{0, 32, 5}[j] })
		for _, settings := range []Settings{{MaxK: 5}, {K: 4}} {
			if !slices.Equal(labels(t, data, settings), labels(t, converted, settings)) {
				t.Errorf("seed %d, %+v: the labels changed", seed, settings)
			}
		}
	}
}

func TestCoresAndColumnOrderChangeNothing(t *testing.T) {
	data := blobs(testkit.Rand(1), 9000, 3, 3, 2).withGaps(testkit.Rand(2), 0.02)
	first := fit(t, data, Settings{K: 3})
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	slices.Reverse(data.Names)
	slices.Reverse(data.Columns)
	if second := fit(t, data, Settings{K: 3}); first.BIC != second.BIC || first.Components[1].Covariance[0][1] != second.Components[1].Covariance[2][1] {
		t.Errorf("BIC was %v and then %v", first.BIC, second.BIC)
	}
}

func TestNoSpikeWinsOnRoundedOrRepeatedValues(t *testing.T) {
	for seed := range 3 {
		rng := testkit.Rand(seed)
		rounded := blobs(rng, 600, 1+seed, 1, 0).mapped(func(_ int, x float64) float64 { return math.Round(x) })
		if k := len(fit(t, rounded, Settings{MaxK: 6, Restarts: 4}).Components); k != 1 {
			t.Errorf("seed %d: one rounded Gaussian has %d clusters", seed, k)
		}
		repeated := blobs(rng, 300, 1+seed, 1, 0)
		for _, column := range repeated.Columns {
			copy(column, slices.Repeat([]float64{0.3}, 20))
		}
		for _, c := range fit(t, repeated, Settings{MaxK: 6, Restarts: 4}).Components {
			if c.Covariance[0][0] < 1e-3 {
				t.Errorf("seed %d: a cluster of weight %.3f has variance %g", seed, c.Weight, c.Covariance[0][0])
			}
		}
	}
}

func TestClustersDoNotLineUpAlongACutOff(t *testing.T) {
	data := blobs(testkit.Rand(1), 600, 2, 1, 0)
	for row, y := range data.Columns[1] {
		data.Columns[1][row] = max(y, -0.5)
	}
	if k := len(fit(t, data, Settings{Restarts: 4}).Components); k > 6 {
		t.Errorf("one Gaussian, cut off, has %d clusters", k)
	}
}

func TestAFarClusterMayBeAsNarrowAsItLikes(t *testing.T) {
	data := blobs(testkit.Rand(1), 300, 2, 1, 0)
	for row := range 100 {
		data.Columns[0][row], data.Columns[1][row] = -999, data.Columns[1][row]+1e7
	}
	m := fit(t, data, Settings{MaxK: 4})
	if len(m.Components) != 2 || m.Degenerate {
		t.Fatalf("found %d clusters", len(m.Components))
	}
	near(t, "the weight", m.Components[1].Weight, 1.0/3, 1e-12)
	near(t, "a variance beside a distance of 1e7", math.Log(m.Components[0].Covariance[1][1]), 0.5, 1.5)
}

func TestSingularDataHasAFiniteFit(t *testing.T) {
	rng := testkit.Rand(1)
	base := blobs(rng, 60, 2, 2, 6)
	x, y, sum := base.Columns[0], base.Columns[1], make([]float64, 60)
	for row := range sum {
		sum[row] = x[row] + y[row]
	}
	far := named(x, x).mapped(func(_ int, x float64) float64 { return x + 1e9*math.Round(x/20) })
	for name, data := range map[string]Data{
		"dependent":           named(x, y, sum, x),
		"dependent with gaps": named(x, y, sum, x).withGaps(rng, 0.2),
		"dependent and far":   far,
		"constant":            named(x, make([]float64, 60)),
		"wide":                blobs(rng, 5, 12, 1, 0),
		"all alike":           named(make([]float64, 60), make([]float64, 60)),
		"two rows":            named([]float64{1, 2}, []float64{5, 5}),
		"tiny and huge":       base.mapped(func(j int, x float64) float64 { return x * []float64{1e-100, 1e100}[j] }),
	} {
		for _, shape := range append(fittedShapes, "") {
			file, err := fit(t, data, Settings{K: 2, Shape: shape, Restarts: 2}).Marshal()
			if err == nil {
				_, err = Unmarshal(file)
			}
			if err != nil {
				t.Errorf("%s, %s: %v", name, shape, err)
			}
		}
	}
}

func TestImpossibleRequestsAreRefused(t *testing.T) {
	three := named([]float64{1, 1, 2})
	for want, c := range map[string]struct {
		Data
		Settings
	}{
		"no numeric column":          {},
		"no rows":                    {Data: named(nil)},
		"clusters (4) than rows (3)": {three, Settings{K: 4}},
		"negative":                   {three, Settings{K: -1}},
		"above zero":                 {three, Settings{Shape: Known, Variance: math.NaN()}},
		`row 2 of column "x0" holds`: {Data: named([]float64{1, math.Inf(1)})},
		`column "x1" has no values`:  {Data: named([]float64{1}, []float64{math.NaN()})},
		"1024 columns, not 1025":     {Data: blobs(testkit.Rand(1), 2, 1025, 1, 0)},
	} {
		if _, err := Fit(t.Context(), c.Data, c.Settings, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancellingGivesTheBestSoFar(t *testing.T) {
	data := blobs(testkit.Rand(1), 200, 2, 2, 8)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m, err := Fit(ctx, data, Settings{}, func(p Progress) {
		if p.K == 3 {
			cancel()
		}
	})
	if err != nil || m.Stop != em.Cancelled || len(m.Components) != 2 {
		t.Fatalf("got %+v, %v", m, err)
	}
	near(t, "the log-likelihood", m.LogLikelihood, logLikelihood(m.Components, data), 1e-8)
}

func ExampleFit() {
	heights := []float64{158, 160, 161, 162, 164, 178, 180, 181, 182, 184, math.NaN()}
	m, err := Fit(context.Background(), Data{Names: []string{"height"}, Columns: [][]float64{heights}}, Settings{}, nil)
	if err != nil {
		panic(err)
	}
	for _, c := range m.Components {
		fmt.Printf("%.2f of the rows lie round %.0f\n", c.Weight, c.Mean[0])
	}
	// Output:
	// 0.50 of the rows lie round 161
	// 0.50 of the rows lie round 181
}

// A cluster of one row in 500 has too few rows in the trial to pay for its parameters.
func TestARareClusterIsFoundInALargeTable(t *testing.T) {
	rng := testkit.Rand(1)
	data, rare := blobs(rng, 30000, 12, 3, 4), blobs(rng, 60, 12, 1, 4)
	for j := range data.Columns {
		data.Columns[j] = append(data.Columns[j], rare.Columns[j]...)
	}
	m := fit(t, data, Settings{Shape: Full})
	if len(m.Components) != 4 {
		t.Fatalf("found %d clusters", len(m.Components))
	}
	near(t, "its rows", m.Components[3].Weight*30060, 60, 1)
}

func TestTheSearchDoesNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	data := blobs(testkit.Rand(2), 7000, 5, 6, 3).withGaps(testkit.Rand(3), 0.05)
	var files []string
	for _, cores := range []int{1, 6} {
		runtime.GOMAXPROCS(cores)
		m := fit(t, data, Settings{})
		files = append(files, fmt.Sprintf("%.9g", m.Components))
	}
	if files[0] != files[1] {
		t.Errorf("the clusters differ:\n%s\n%s", files[0], files[1])
	}
}

func TestAwkwardTablesGiveModelsThatScoreAsReported(t *testing.T) {
	for seed := range 60 {
		rng := testkit.Rand(seed)
		data := blobs(rng, 1+rng.IntN(1<<rng.IntN(8)), 1+rng.IntN(6), 1+rng.IntN(4), 5*rng.Float64())
		if step := rng.Float64() * 8; seed%2 == 0 {
			data = data.mapped(func(_ int, x float64) float64 { return math.Round(x / step) })
		}
		data = data.withGaps(rng, max(0, rng.Float64()-0.5))
		for i := 0; seed%3 == 0 && i < len(data.Columns[0]); i++ {
			data.Weights = append(data.Weights, float64(rng.IntN(3))*rng.ExpFloat64())
		}
		m, err := Fit(t.Context(), data, Settings{K: rng.IntN(2) * rng.IntN(5), MaxK: 5}, nil)
		if err != nil {
			if !strings.Contains(err.Error(), "no values") && !strings.Contains(err.Error(), "rows") {
				t.Errorf("seed %d: %v", seed, err)
			}
			continue
		}
		read := testkit.Must(Unmarshal(testkit.Must(m.Marshal())))
		near(t, fmt.Sprint("the score at seed ", seed), testkit.Must(read.Score(t.Context(), data)), m.LogLikelihood, 1e-5*(1+math.Abs(m.LogLikelihood)))
	}
}

func TestTheStepsOfASmallTableShowEMAtWork(t *testing.T) {
	m := fit(t, blobs(testkit.Rand(1), 400, 2, 2, 5), Settings{})
	first, last := m.Steps[0], m.Steps[len(m.Steps)-1]
	if last.MeanLogLikelihood-first.MeanLogLikelihood < 0.3 || first.Components == nil {
		t.Errorf("they go from %v to %v", first, last)
	}
	near(t, "the last step", 400*last.MeanLogLikelihood, m.LogLikelihood, 1e-9)
}

func TestATableWiderThanItIsLongIsClusteredAlongItsAxes(t *testing.T) {
	model := fit(t, blobs(testkit.Rand(1), 45, 300, 3, 3), Settings{MaxK: 3})
	if len(model.Components) != 3 || slices.ContainsFunc(model.Candidates, func(c Candidate) bool { return !c.Shape.alongAxes() }) {
		t.Errorf("found %d clusters among %v", len(model.Components), model.Candidates)
	}
}
