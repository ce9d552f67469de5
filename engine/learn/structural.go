package learn

import (
	"context"
	"slices"

	"github.com/credence-bn/credence/engine/count"
	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/infer"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/search"
)

// roundLimit is the largest group of gaps that is solved exactly while the structure is still changing. Sampling
// saves nothing on a group that is no larger than a few of the network's tables.
func roundLimit(net *network.Network) int {
	limit := 1 << 12
	for _, node := range net.Nodes() {
		limit = max(limit, min(4*len(node.CPT), 1<<17))
	}
	return limit
}

// A model is a network in the middle of structural EM.
type model struct {
	net    *network.Network
	fitter *fitter
	round  int
}

// A completion is the data completed under a model.
type completion struct {
	counter    *count.Counter
	likelihood infer.Likelihood
}

type structuralRun = em.Result[model, completion]

type roundSearch func(ctx context.Context, p *search.Problem, from dag.Graph, round int) dag.Graph

// A plan says how the rounds of one phase of structural EM go.
type plan struct {
	// copies is the number of completions of each row, and updates that of EM updates after each search.
	copies, updates int
	search          roundSearch
	settings        em.Settings
	// shown, unless it is nil, makes the phase lenient: see search.Score.
	shown []float64
}

// rounds runs structural EM. The completions choose each graph, and the observed data judges it.
func (l *learner) rounds(ctx context.Context, start model, plan plan) (structuralRun, error) {
	problem := em.Problem[model, completion]{
		Expect: func(ctx context.Context, m model) (completion, float64, error) {
			drawn, likelihood, err := m.fitter.completer.Draw(ctx, m.net, plan.copies, l.Seed+uint64(m.round)<<32)
			if err != nil {
				return completion{}, 0, err
			}
			counter, err := count.New(ctx, drawn, plan.copies)
			if err == nil {
				counter, err = counter.Evened(ctx)
			}
			if err != nil {
				return completion{}, 0, err
			}
			// For BIC and AIC this is the score of the observed data. For the marginal likelihoods it is
			// Cheeseman and Stutz's approximation to that.
			return completion{counter, likelihood}, likelihood.Log - l.problem(counter).Complexity(m.net.Graph()), nil
		},
		Maximise: func(ctx context.Context, m model, c completion) (model, error) {
			p := l.problem(c.counter)
			p.Score.Shown, p.Score.Leniency = plan.shown, plan.leniency(m.round-start.round, p.Score.Penalty(c.counter.Cases()))
			p.Score.Toll = plan.toll(len(l.start))
			return l.advance(ctx, m, p, plan)
		},
	}
	return problem.Run(ctx, start, plan.settings, func(s em.State[model, completion]) {
		if s.Iteration > 0 || len(l.trace) == 0 {
			l.report(Completing, s.Objective, func() *network.Network { return s.Model.net })
		}
	})
}

// advance searches the completions, and fits tables to the graph that it finds.
func (l *learner) advance(ctx context.Context, m model, p *search.Problem, plan plan) (model, error) {
	from := sortedGraph(m.net)
	graph := plan.search(ctx, p, from, m.round)
	next := model{fitter: m.fitter, round: m.round + 1}
	if !slices.EqualFunc(graph, from, slices.Equal) {
		m.fitter.completer.Forget() // earlier models are kept, in case they prove the best
		var err error
		if next.fitter, err = l.fitterFor(ctx, graph); err != nil {
			return m, err
		}
	}
	f := next.fitter
	next.net = f.apply(f.net, denseCounts(p.Counts, f.net.Graph()))
	if plan.updates == 0 {
		return next, ctx.Err()
	}
	settings := f.settings()
	settings.Iterations, settings.Exact = plan.updates, l.Gaps == SingleArc
	run, err := f.problem().Run(ctx, next.net, settings, nil)
	next.net = run.Model
	return next, err
}

func sortedGraph(net *network.Network) dag.Graph {
	graph := net.Graph().Clone()
	for _, parents := range graph {
		slices.Sort(parents)
	}
	return graph
}

// fitterFor prepares to fit a graph while the structure is still changing. It keeps some prior even if the
// result is to have none, since a zero in a table would rule a completion out for good.
func (l *learner) fitterFor(ctx context.Context, graph dag.Graph) (*fitter, error) {
	net, err := l.structure(graph)
	if err != nil {
		return nil, err
	}
	options := l.fitOptions()
	options.Prior = Prior{}
	return newFitter(ctx, net, l.set, options, roundLimit(net))
}

// firstModel fits the starting graph.
func (l *learner) firstModel(ctx context.Context) (model, error) {
	f, err := l.fitterFor(ctx, l.start)
	if err != nil {
		return model{}, err
	}
	if len(l.hidden) == 0 {
		return model{net: f.fromObserved(), fitter: f}, nil
	}
	// The user's own tables say what a hidden variable's states are meant to be.
	f.net = mapTables(f.net, func(v int, table []float64) []float64 { return l.drawnTable(f.net, v, table) })
	run, err := f.best(ctx, nil)
	return model{net: run.Model, fitter: f}, err
}

// drawnTable is the user's table for node v if that has the same family, and else the given one.
func (l *learner) drawnTable(net *network.Network, v int, table []float64) []float64 {
	if l.Drawn == nil || !l.FromDrawn {
		return table
	}
	drawn, ok := l.Drawn.Index(l.name(v))
	if ok && len(l.Drawn.Node(drawn).CPT) == len(table) && slices.Equal(l.Drawn.Names(l.Drawn.Node(drawn).Parents), net.Names(net.Node(v).Parents)) {
		return l.Drawn.Node(drawn).CPT
	}
	return table
}

// fitFinally fits the final tables exactly, with the prior that the user chose.
func (l *learner) fitFinally(ctx context.Context, net *network.Network) (*Result, error) {
	f, err := newFitter(ctx, net, l.set, l.fitOptions(), 0)
	if err != nil {
		return nil, err
	}
	fitted, err := f.problem().Run(ctx, net, f.settings(), nil)
	return resultOf(fitted), err
}

// finish fits the final tables of a model that follows from a run. If cancelled, it returns the run's own.
func (l *learner) finish(ctx context.Context, run structuralRun, final model) (*Result, error) {
	if result, err := l.fitFinally(ctx, final.net); ctx.Err() == nil {
		return result, err
	}
	return &Result{Network: run.Model.net, Likelihood: run.Statistics.likelihood}, nil
}

func (l *learner) structuralEM(ctx context.Context) (*Result, error) {
	m, err := l.firstModel(ctx)
	if err != nil {
		return nil, err
	}
	var run structuralRun
	for _, plan := range l.phases(ctx) {
		next, err := l.rounds(ctx, m, plan)
		if err != nil && ctx.Err() != nil && run.Trace != nil {
			break
		} else if err != nil {
			return nil, err
		}
		run, m = next, next.Model
	}
	if m, err = l.prune(ctx, m); err != nil && ctx.Err() == nil {
		return nil, err
	}
	run.Model.fitter.completer.Forget()
	return l.finish(ctx, run, m)
}
