package infer

import (
	"context"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
)

// A Method is a way to find posteriors.
type Method int

// The methods.
const (
	// Automatic is Exact where that fits in memory, and otherwise Importance.
	Automatic Method = iota
	Exact
	// Importance samples from a junction tree whose large cliques have been split.
	Importance
	Gibbs
	LikelihoodWeighting
)

// Options are the settings of a query. The zero value asks for every posterior, exactly if possible.
type Options struct {
	Method Method
	// Targets are the nodes whose posteriors are wanted. Nil means all.
	Targets []int
	// Samples is how many cases a sampling method draws. Zero means DefaultSamples.
	Samples int
	Seed    uint64
	// Limit is the size of the largest junction tree to allocate. Zero means MaxCells.
	Limit int
}

// An Answer is the posteriors of a network's nodes.
type Answer struct {
	// Posteriors has a distribution for each node that was asked for; others may be nil.
	Posteriors [][]float64
	// LogEvidence is ln P(evidence).
	LogEvidence float64
	// Method is the one that was used, never Automatic.
	Method Method
	// Errors has the standard error of each posterior, and is nil if all are exact.
	Errors [][]float64
	// Samples is the number of cases drawn.
	Samples int
}

// WorstError is the greatest standard error, or 0 for an exact answer.
func (a *Answer) WorstError() float64 {
	worst := 0.0
	for _, errors := range a.Errors {
		for _, e := range errors {
			worst = max(worst, e)
		}
	}
	return worst
}

// Note tells the user that an answer is approximate, and is empty if it is exact.
func (a *Answer) Note() string {
	const unreliable = 0.05
	switch worst := a.WorstError(); {
	case a.Method == Exact:
		return ""
	case worst > unreliable:
		return i18n.T("These probabilities are unreliable: few of the %d samples fit the evidence, and standard errors reach %.2g. Try more samples or another method.", a.Samples, worst)
	default:
		return i18n.T("These probabilities are estimates from %d samples, with standard errors of up to %.2g.", a.Samples, worst)
	}
}

// Query finds posteriors given the findings. Evidence of probability zero gives an *ImpossibleError.
func Query(ctx context.Context, net *network.Network, findings []network.Finding, options Options) (*Answer, error) {
	q, err := ask(ctx, net, findings)
	if err != nil {
		return nil, err
	}
	if options.Limit == 0 {
		options.Limit = MaxCells
	}
	in := q.inquire(q.row, options.Targets, options.Limit)
	s := &solution{inquiry: in, Options: options, answer: &Answer{Posteriors: in.posteriors[0], Method: Exact}}
	for _, v := range q.observed() {
		s.answer.Posteriors[v] = make([]float64, len(q.net.Node(v).States))
		s.answer.Posteriors[v][q.state(v)] = 1
	}
	solved := false
	if options.Method == Automatic || options.Method == Exact {
		if solved, err = s.solveExactly(ctx, options.Method == Exact); err != nil {
			return nil, err
		}
	}
	if !solved && options.Method == Exact {
		return nil, errTooLarge(options.Limit)
	} else if !solved {
		if err := s.sample(ctx); err != nil {
			return nil, err
		}
		s.answer.Errors = s.answer.Errors[:net.Len()]
	}
	s.answer.Posteriors = s.answer.Posteriors[:net.Len()]
	s.answer.LogEvidence = s.logEvidence + q.logScale
	return s.answer, nil
}

func errTooLarge(limit int) error {
	return i18n.Errorf("the network is too densely connected for exact inference: its junction tree would have over %d cells", limit)
}

// A solution is a query in progress.
type solution struct {
	*inquiry
	Options
	answer *Answer
}
