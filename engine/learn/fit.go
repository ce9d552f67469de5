package learn

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/infer"
	"github.com/credence-bn/credence/engine/network"
)

// A Method is a way to learn tables from data with gaps.
type Method string

// The methods.
const (
	// EM takes exact expected counts.
	EM Method = "em"
	// Gibbs counts completions drawn by Gibbs sampling instead: Monte Carlo EM.
	Gibbs Method = "gibbs"
	// Gradient climbs the gradient of the likelihood, which it finds with EM's E-step.
	Gradient Method = "gradient"
)

// A Start is where the tables begin.
type Start string

// The starts.
const (
	// Auto begins from the better of the network's tables and those of the cases that show each family
	// whole. If a variable is mostly unobserved the likelihood has many peaks, so it tries random starts too.
	Auto   Start = "auto"
	Model  Start = "model"
	Random Start = "random"
)

// FitOptions are the settings for learning tables. The zero value is exact EM from an automatic start.
type FitOptions struct {
	Method Method
	Start  Start
	Prior  Prior
	// Iterations, unless it is nil, makes exactly that many plain updates.
	Iterations *int
	// Restarts is the number of starts; 0 chooses it.
	Restarts int
	// Sweeps is the number of Gibbs completions of each row; 0 chooses it.
	Sweeps int
	// Locked names the nodes whose tables stay as they are.
	Locked []string
	Seed   uint64
}

const (
	maxIterations = 2000
	// hiddenRestarts is how many starts are tried when a variable is mostly unobserved. Each gets
	// trialIterations updates, and only the best goes on.
	hiddenRestarts, trialIterations = 10, 40
)

// Fit learns the tables of a network's structure from a set whose columns are its nodes, in order.
func Fit(ctx context.Context, net *network.Network, set *cases.Set, options FitOptions, observe func(Progress)) (*Result, error) {
	if set.Total() <= 0 {
		return nil, i18n.Errorf("there are no rows to learn from")
	}
	if options.Restarts < 0 || options.Sweeps < 0 || options.Iterations != nil && *options.Iterations < 0 {
		return nil, i18n.Errorf("the number of updates, starts or completions cannot be negative")
	}
	options.Locked = slices.Concat(options.Locked, beyondTheData(net, set))
	f, err := newFitter(ctx, net, set, options, 0)
	if err != nil {
		return nil, err
	}
	run, err := f.best(ctx, func(s fitState) {
		if observe != nil {
			observe(Progress{Stage: Fitting, Step: s.Iteration, Score: s.Objective})
		}
	})
	if err != nil {
		return nil, err
	}
	result := resultOf(run)
	result.Used, result.Trace, result.Steps = set, run.Trace, run.Iteration
	return result, nil
}

// beyondTheData names the nodes that are never observed, and have nothing observed below them. The data says
// nothing of their tables.
func beyondTheData(net *network.Network, set *cases.Set) []string {
	hidden := Hidden(set)
	var seen []int
	for v := range net.Len() {
		if !slices.Contains(hidden, v) {
			seen = append(seen, v)
		}
	}
	informed := net.Graph().Ancestors(seen...)
	return net.Names(slices.DeleteFunc(hidden, func(v int) bool { return informed[v] }))
}

// An expectation is what an E-step finds.
type expectation struct {
	counts     [][]float64
	likelihood infer.Likelihood
}

type (
	fitState = em.State[*network.Network, expectation]
	fitRun   = em.Result[*network.Network, expectation]
)

func resultOf(run fitRun) *Result {
	return &Result{Network: run.Model, Likelihood: run.Statistics.likelihood, Stop: run.Stop}
}

// A fitter learns the tables of one structure from one set.
type fitter struct {
	FitOptions
	updater
	net       *network.Network
	set       *cases.Set
	completer *infer.Completer
	observed  [][]float64
}

// newFitter prepares to fit. limit, unless it is 0, is the largest group of gaps to solve exactly, in cells.
func newFitter(ctx context.Context, net *network.Network, set *cases.Set, options FitOptions, limit int) (*fitter, error) {
	f := &fitter{FitOptions: options, net: net, set: set, completer: infer.Prepare(net, set)}
	if limit > 0 {
		f.completer.Limit = limit
	}
	var err error
	if f.observed, err = f.completer.Observed(ctx); err != nil {
		return nil, err
	}
	f.updater, err = newUpdater(net, f.observed, options)
	return f, err
}

func (f *fitter) problem() em.Problem[*network.Network, expectation] {
	problem := em.Problem[*network.Network, expectation]{
		Expect: func(ctx context.Context, net *network.Network) (e expectation, objective float64, err error) {
			switch {
			case f.Method == Gibbs:
				e, err = f.sampleCounts(ctx, net)
			case f.Iterations != nil: // the textbook's updates
				e.counts, e.likelihood, err = f.completer.Expect(ctx, net)
			default:
				e.counts, e.likelihood, err = f.completer.ExpectRelevant(ctx, net)
			}
			return e, e.likelihood.Log + weightedLog(net, f.pseudo), err
		},
		Maximise: func(_ context.Context, net *network.Network, e expectation) (*network.Network, error) {
			return f.apply(net, e.counts), nil
		},
	}
	if f.Method != Gibbs {
		problem.Flatten, problem.Rebuild = flatten, f.rebuild
	}
	return problem
}

// sampleCounts is the Monte Carlo E-step. Its seed follows from the tables, so each update draws afresh.
func (f *fitter) sampleCounts(ctx context.Context, net *network.Network) (expectation, error) {
	sweeps := f.Sweeps
	if sweeps <= 0 {
		sweeps = copiesFor(f.set, 100_000, 1000)
	}
	drawn, likelihood, err := f.completer.Gibbs(ctx, net, sweeps, f.Seed^fingerprint(net))
	if err != nil {
		return expectation{}, err
	}
	counts, err := familyCounts(ctx, drawn, sweeps, net.Graph())
	return expectation{counts, likelihood}, err
}

// settings stop at a gain that is small beside the data; small data is cheap, and gets more digits.
func (f *fitter) settings() em.Settings {
	if f.Iterations != nil {
		return em.Settings{Iterations: *f.Iterations, Exact: true}
	}
	m := f.set.Total()
	settings := em.Settings{Iterations: maxIterations, Tolerance: m * min(1e-6, m*1e-10)}
	if f.Method == Gibbs {
		settings.Patience = 10
	}
	return settings
}

// best runs from the starts that the options call for.
func (f *fitter) best(ctx context.Context, observe func(fitState)) (fitRun, error) {
	problem, settings, restarts := f.problem(), f.settings(), f.Restarts
	manyPeaks := slices.ContainsFunc(f.set.Columns, mostlyUnobserved)
	start := func(restart int) (*network.Network, error) { return f.start(ctx, restart, manyPeaks) }
	if restarts > 0 || !manyPeaks || f.Start == Model || settings.Exact {
		return problem.Best(ctx, restarts, start, settings, observe)
	}
	brief := settings
	brief.Iterations = trialIterations
	trial, err := problem.Best(ctx, hiddenRestarts, start, brief, observe)
	if err != nil || trial.Stop != em.OutOfIterations {
		return trial, err
	}
	run, err := problem.Run(ctx, trial.Model, settings, observe)
	if err != nil && ctx.Err() != nil {
		trial.Stop = em.Cancelled
		return trial, nil
	}
	run.Trace, run.Iteration = append(trial.Trace[:len(trial.Trace)-1], run.Trace...), run.Iteration+trial.Iteration
	return run, err
}

func (f *fitter) start(ctx context.Context, restart int, manyPeaks bool) (*network.Network, error) {
	random := f.keepLocked(f.net.Randomised(rand.New(rand.NewPCG(f.Seed, uint64(restart)))))
	switch {
	case f.Start == Model && restart == 0:
		return f.net, nil
	case f.Start == Random || restart > 0:
		return random, nil
	case manyPeaks:
		// The network's tables say what the hidden states are meant to be. Noise breaks any symmetry.
		return f.keepLocked(blend(f.net, random, 0.2)), nil
	}
	counted := f.fromObserved()
	if !f.set.HasGaps() || isUniform(f.net) {
		return counted, nil
	}
	own := f.keepLocked(blend(f.net, counted, 1e-3)) // EM never leaves a zero
	ownFit, err := f.completer.LogLikelihood(ctx, own)
	if err != nil {
		return nil, err
	}
	if countedFit, err := f.completer.LogLikelihood(ctx, counted); err != nil || countedFit.Log >= ownFit.Log {
		return counted, err
	}
	return own, nil
}

// fromObserved estimates each table from the cases that show its whole family, leaving no zeros.
func (f *fitter) fromObserved() *network.Network {
	smooth := updater{pseudo: f.pseudo, locked: f.locked, step: maximise}
	if f.Prior.PerCell != nil {
		smooth.pseudo = Prior{}.pseudoCounts(f.net, f.observed)
	}
	return smooth.apply(f.net, f.observed)
}

func (f *fitter) keepLocked(net *network.Network) *network.Network {
	return mapTables(net, func(v int, table []float64) []float64 {
		if f.locked[v] {
			return f.net.Node(v).CPT
		}
		return table
	})
}
