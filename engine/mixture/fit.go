package mixture

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/i18n"
)

// Settings say what to fit. Whatever is zero is chosen automatically.
type Settings struct {
	// K is the number of components. If it is zero, BIC chooses up to MaxK of them.
	K, MaxK int
	Shape   Shape
	// Variance is that of the shape Known.
	Variance float64
	// Restarts is the number of starts for each number of components.
	Restarts int
	// Iterations, if set, is the exact number of plain updates from each start.
	Iterations int
	Seed       uint64
}

// defaultMaxK is the most components that BIC chooses from, unless Settings say otherwise.
const defaultMaxK = 20

// Progress is told of each number of components tried, and then of each step of the final fit.
type Progress struct {
	K int
	// Final is whether the final fit has begun. Until then the rest is zero.
	Final         bool
	Iteration     int
	LogLikelihood float64
}

// An Outcome is a model and the way that its fit ended.
type Outcome struct {
	*Model
	Stop em.Reason
	// Degenerate is whether the model has a spike, as it can when the settings leave no other choice.
	Degenerate bool
	// AtLimit is whether BIC chose the most components that it was allowed.
	AtLimit bool
}

// A fitter holds what all the runs of one fit share.
type fitter struct {
	Settings
	units
	grain
	// On a large table, starts are tried on a small sample of the rows, and candidates compared on a larger
	// one. On a small table these three are the same.
	trial, comparison, all *batch
	// whole is the one Gaussian of the rows. It has correlations if any candidate may.
	whole factored
	// piles are looked for only if BIC is to choose the number of components.
	piles    []pile
	progress func(Progress)
	// candidates has the best run of each size and shape, the smallest first.
	candidates []*run
	// restarted has the sizes that have had their fresh starts.
	restarted map[int]bool
	// divisions remembers those that have been tried.
	divisions map[membership]division
}

// Fit fits a mixture. If it is cancelled it returns the best so far, if there is one. progress may be nil.
func Fit(ctx context.Context, data Data, settings Settings, progress func(Progress)) (*Outcome, error) {
	if len(data.Columns) == 0 {
		return nil, i18n.Errorf("there is no numeric column to cluster")
	}
	// The columns are taken in the order of their names, so that their own order makes no difference.
	sorted := Data{Weights: data.Weights, Names: slices.Sorted(slices.Values(data.Names)), Columns: make([][]float64, len(data.Columns))}
	places := make([]int, len(data.Columns))
	for j, name := range data.Names {
		places[j] = slices.Index(sorted.Names, name)
		if sorted.Columns[places[j]] != nil {
			return nil, i18n.Errorf("column %q is named twice", name)
		}
		sorted.Columns[places[j]] = data.Columns[j]
	}
	f, err := newFitter(ctx, sorted, settings)
	if err != nil {
		return nil, err
	}
	if f.progress = progress; progress == nil {
		f.progress = func(Progress) {}
	}
	if err := f.search(ctx); len(f.candidates) == 0 || err != nil && ctx.Err() == nil {
		return nil, err
	}
	best, err := f.finish(ctx)
	if err != nil {
		return nil, err
	}
	model := f.model(best, places)
	model.Columns, model.ComparedRows = data.Names, f.comparison.count
	for _, c := range f.candidates {
		model.Candidates = append(model.Candidates, Candidate{c.k(), c.model.shape, c.comparedBIC, c.degenerate})
	}
	return &Outcome{model, best.stop, best.degenerate, f.K == 0 && best.k() > 1 && best.k() == f.most()}, nil
}

func (s Settings) check(rows, d int) error {
	switch {
	case min(s.K, s.MaxK, s.Restarts, s.Iterations) < 0:
		return i18n.Errorf("the numbers of clusters, restarts and iterations cannot be negative")
	case s.Restarts > mostRestarts:
		return i18n.Errorf("there can be at most %d restarts", mostRestarts)
	case s.Shape != "" && s.Shape.Name() == "":
		return i18n.Errorf("there is no covariance shape %q", s.Shape)
	case s.Shape == Known && !(s.Variance > 0 && s.Variance < math.MaxFloat64):
		return i18n.Errorf("the known variance must be a number above zero")
	case rows == 0:
		return i18n.Errorf("there are no rows to cluster")
	case s.K > rows:
		return i18n.Errorf("there are more clusters (%d) than rows (%d)", s.K, rows)
	}
	return checkSize(s.K, d)
}

// The purposes of random numbers, after those of the restarts.
const (
	mostRestarts = 1000
	dealing      = mostRestarts + iota
	dividing
	retracing = 1 << 20
)

// random is the source for one purpose, so that work can be done in any order.
func (s Settings) random(k, purpose int) *rand.Rand {
	return rand.New(rand.NewPCG(s.Seed, uint64(k)<<32|uint64(purpose)))
}

func newFitter(ctx context.Context, data Data, settings Settings) (f *fitter, err error) {
	rows, d := data.counted(), len(data.Columns)
	if err := settings.check(len(rows), d); err != nil {
		return nil, err
	}
	f = &fitter{Settings: settings, restarted: map[int]bool{}, divisions: map[membership]division{}}
	if f.units, f.grain, err = data.measure(ctx, rows, f.Shape.comparesColumns()); err != nil {
		return nil, err
	}
	if f.Variance /= f.scale[0] * f.scale[0]; f.Shape == Known && !(f.Variance > 1e-60 && f.Variance < 1e60) {
		return nil, i18n.Errorf("the known variance %g is out of all proportion to the data", settings.Variance)
	}
	if f.all, err = newBatch(ctx, data, rows, f.units); err != nil {
		return nil, err
	}
	// narrowed draws a sample, unless that would save little, or has too few distinct rows to start from.
	narrowed := func(from *batch, size int) (*batch, error) {
		if size = max(size, 200*f.K, 20*d); 2*from.count <= 3*size {
			return from, nil
		}
		drawn := from.data.subset(sample(from.data.counted(), size, f.random(0, size)))
		b, err := newBatch(ctx, drawn, drawn.counted(), f.units)
		if k := max(f.K, 2); err != nil || len(b.seeds(nil, k, f.random(0, 0))) < k {
			return from, err
		}
		return b, nil
	}
	const comparisonRows, trialRows = 40000, 4000
	if f.comparison = f.all; f.K == 0 || f.Shape == "" {
		if f.comparison, err = narrowed(f.all, comparisonRows); err != nil {
			return nil, err
		}
	}
	if f.trial, err = narrowed(f.comparison, trialRows); err != nil {
		return nil, err
	}
	if f.K == 0 && f.Shape != Known {
		f.piles = f.trial.piles()
	}
	return f, f.fitWhole(ctx)
}

func (f *fitter) fitWhole(ctx context.Context) error {
	shape := Diagonal
	if slices.ContainsFunc(f.shapes(1), func(s Shape) bool { return !s.alongAxes() }) {
		shape = Tied
	}
	start := around([][]float64{make([]float64, f.all.d)}, shape, 1)
	settings := em.Settings{Iterations: 1}
	if f.trial.gaps {
		settings = em.Settings{Iterations: 20, Tolerance: 1e-4 * f.trial.weight}
	}
	result, err := f.problem(f.trial, shape).Run(ctx, start, settings, nil)
	if err != nil {
		return err
	}
	whole, err := result.Model.factor(true)
	if err == nil {
		f.whole = whole.parts[0]
	}
	return err
}

// model turns a finished run into the data's units, with the heaviest component first.
func (f *fitter) model(r *run, places []int) *Model {
	order := make([]int, len(r.model.parts))
	for c := range order {
		order[c] = c
	}
	slices.SortStableFunc(order, func(a, b int) int {
		const tie = 1e-7 // so that rounding does not decide between equal weights
		p, q := r.model.parts[a], r.model.parts[b]
		if math.Abs(p.weight-q.weight) > tie {
			return cmp.Compare(q.weight, p.weight)
		}
		return slices.CompareFunc(p.mean, q.mean, func(x, y float64) int { return cmp.Compare(math.Round(x/tie), math.Round(y/tie)) })
	})
	components := func(parts []gaussian) (all []Component) {
		for _, c := range order[:len(parts)] {
			all = append(all, f.component(parts[c], places))
		}
		return all
	}
	m := &Model{Shape: r.model.shape, Components: components(r.model.parts), Rows: f.all.count, LogLikelihood: r.logLikelihood, BIC: r.bic}
	for _, s := range r.steps {
		s.Components = components(s.parts)
		m.Steps = append(m.Steps, s.Step)
	}
	return m
}
