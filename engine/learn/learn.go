// Package learn learns the tables and the structure of Bayesian networks, from data with or without gaps.
package learn

import (
	"cmp"
	"context"
	"slices"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/count"
	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/infer"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/search"
)

// A Stage is a part of the work.
type Stage int

// The stages.
const (
	// Searching reports the search's score, Completing the observed-data score of a round of structural EM,
	// and Fitting the log-likelihood with the prior's log-density.
	Searching Stage = iota
	Completing
	Fitting
)

// Progress is one step of the work.
type Progress struct {
	Stage Stage
	Step  int
	Score float64
	// Network builds the network of this step. It is nil when the structure is given.
	Network func() *network.Network
}

// A Result is a learned network. If learning was cancelled it is the best so far.
type Result struct {
	Network    *network.Network
	Likelihood infer.Likelihood
	// Used is the cases that the likelihood is of.
	Used *cases.Set
	// Undecided lists the arcs whose direction neither the data nor the expert's knowledge fixes.
	Undecided []network.Arc
	Trace     []float64
	Steps     int
	Stop      em.Reason
}

// A learner holds one task, with the variables numbered by name so that the order of columns cannot matter.
type learner struct {
	Options
	set    *cases.Set
	hidden []int
	rules  search.Rules
	start  dag.Graph
	order  []int
	class  int
	// warm means that start was learned from a sample of the rows.
	warm    bool
	observe func(Progress)
	trace   []float64
}

// Network learns a structure and its tables. A variable that is never observed is hidden.
func Network(ctx context.Context, set *cases.Set, options Options, observe func(Progress)) (*Result, error) {
	set, err := usableRows(set, options.Gaps)
	if err != nil {
		return nil, err
	}
	byName := nameOrder(set)
	l, err := newLearner(set.Select(byName), options, observe)
	if err != nil {
		return nil, err
	}
	var result *Result
	switch err = l.warmStart(ctx); {
	case err != nil:
	case l.warm && ctx.Err() != nil:
		result, err = l.fitStart(context.WithoutCancel(ctx))
	case !set.HasGaps():
		result, err = l.fromComplete(ctx)
	case l.Gaps == SingleArc:
		result, err = l.singleArc(ctx)
	case l.Gaps == PerCandidate:
		result, err = l.perCandidate(ctx)
	default:
		result, err = l.structuralEM(ctx)
	}
	if err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		result.Stop = em.Cancelled
	}
	result.Used, result.Trace, result.Steps, result.Undecided = set, l.trace, len(l.trace), l.undecided(result.Network)
	result.Network, err = renumbered(result.Network, inverse(byName))
	return result, err
}

func usableRows(set *cases.Set, gaps Gaps) (*cases.Set, error) {
	if set.Total() <= 0 || len(set.Columns) == 0 {
		return nil, i18n.Errorf("there are no rows to learn from")
	}
	if gaps != DropRows || !set.HasGaps() {
		return set, nil
	}
	var complete []int
	for row := range set.Rows {
		if !slices.ContainsFunc(set.Columns, func(column []cases.State) bool { return column[row] == cases.Gap }) {
			complete = append(complete, row)
		}
	}
	if set = set.Subset(complete); set.Total() <= 0 {
		return nil, i18n.Errorf("every row has a gap, so dropping them leaves none; structural EM can use them all")
	}
	return set, nil
}

func nameOrder(set *cases.Set) []int {
	order := make([]int, len(set.Variables))
	for v := range order {
		order[v] = v
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(set.Variables[a].Name, set.Variables[b].Name) })
	return order
}

func newLearner(set *cases.Set, options Options, observe func(Progress)) (*learner, error) {
	l := &learner{Options: options, set: set, hidden: Hidden(set), observe: observe}
	l.Search, l.Updates = cmp.Or(l.Search, Orders), cmp.Or(l.Updates, 5)
	l.SampleSize, l.Alpha = cmp.Or(l.SampleSize, 1), cmp.Or(l.Alpha, 0.01)
	if l.Criterion == "" && l.Search == K2 {
		l.Criterion = search.K2
	}
	l.Criterion = cmp.Or(l.Criterion, search.BIC)
	switch {
	case !(l.Alpha > 0 && l.Alpha < 1):
		return nil, i18n.Errorf("the significance level must be between 0 and 1")
	case !(l.SampleSize > 0):
		return nil, i18n.Errorf("the weight of BDeu's prior must be positive")
	case l.MaxParents < 0 || l.Updates < 0:
		return nil, i18n.Errorf("the number of parents or of updates cannot be negative")
	case (l.Gaps == SingleArc || l.Gaps == PerCandidate) && l.Search != Orders && l.Search != HillClimb:
		return nil, i18n.Errorf("%s changes one arc at a time, so it cannot use the search %s; use sem with that", l.Gaps, l.Search)
	}
	return l, l.resolveNames()
}

func (l *learner) report(stage Stage, score float64, build func() *network.Network) {
	l.trace = append(l.trace, score)
	if l.observe != nil {
		l.observe(Progress{Stage: stage, Step: len(l.trace), Score: score, Network: build})
	}
}

func (l *learner) problem(counter *count.Counter) *search.Problem {
	return &search.Problem{Counts: counter, Rules: l.rules, Score: l.score()}
}

func (l *learner) score() search.Score {
	return search.Score{Criterion: l.Criterion, SampleSize: l.SampleSize}
}

// searchesArcs reports whether the search may return any graph, rather than one of a shape of its own.
func (l *learner) searchesArcs() bool {
	return l.Search == Orders || l.Search == HillClimb || l.Search == Tabu
}

// find runs the chosen search.
func (l *learner) find(ctx context.Context, p *search.Problem, start dag.Graph, effort search.Effort, seed uint64) dag.Graph {
	switch l.Search {
	case HillClimb:
		return p.HillClimb(ctx, start)
	case Tabu:
		return p.Tabu(ctx, start)
	case K2:
		order := l.order
		if order == nil {
			byBIC := search.Problem{Counts: p.Counts, Rules: p.Rules, Score: search.Score{Criterion: search.BIC}}
			order, _ = byBIC.Orders(ctx, start, quick, seed).Order()
		}
		return p.Greedy(ctx, order)
	case PC:
		return search.PC(ctx, len(start), p.GSquared, l.Alpha, p.Rules)
	case Tree:
		return p.Tree(ctx)
	case TAN:
		return p.TAN(ctx, l.class)
	}
	return p.Orders(ctx, start, effort, seed)
}

func (l *learner) fitOptions() FitOptions {
	return FitOptions{Prior: Prior{PerCell: l.PerCell}, Locked: l.Knowledge.Locked, Seed: l.Seed}
}

// structure makes a network of a graph, whose tables are uniform unless they are locked.
func (l *learner) structure(graph dag.Graph) (*network.Network, error) {
	nodes := make([]network.Node, len(graph))
	for v, variable := range l.set.Variables {
		nodes[v] = network.Node{Variable: variable, Parents: graph[v]}
		if slices.Contains(l.Knowledge.Locked, variable.Name) {
			drawn, _ := l.Drawn.Index(variable.Name)
			nodes[v].CPT = l.Drawn.Node(drawn).CPT
			nodes[v].Parents, _ = l.indices(l.Drawn.Names(l.Drawn.Node(drawn).Parents))
		}
	}
	return network.New(nodes)
}

func (l *learner) undecided(net *network.Network) []network.Arc {
	graph := net.Graph()
	class := graph.Class()
	l.rules.Direct(class)
	class.Propagate()
	var arcs []network.Arc
	for _, arc := range graph.List() {
		if !class.Directed(arc.From, arc.To) {
			arcs = append(arcs, l.named(arc))
		}
	}
	return arcs
}
