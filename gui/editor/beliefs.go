package editor

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/infer"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/view"
)

// grace is how long the old bars may stay while new ones are worked out. Emptying them at once would make
// every click flicker.
const grace = 120 * time.Millisecond

// beliefs is the latest question put to the network, and what has come of it so far.
type beliefs struct {
	net      *network.Network
	evidence []network.Finding
	// Until one of answer and err is set, the question is open.
	answer *infer.Answer
	err    error
	// posteriors is what the bars show. It, or any row, may be nil.
	posteriors [][]float64
	asking     view.Latest
}

// ask starts inference in the background, unless the network and the evidence are as they were.
func (e *Editor) ask() {
	b, net, evidence := &e.beliefs, e.doc.Net, e.doc.Evidence
	if net == b.net && reflect.DeepEqual(evidence, b.evidence) {
		return
	}
	b.asking.Stop()
	*b = beliefs{net: net, evidence: evidence, posteriors: b.carriedTo(net)}
	show := func(posteriors [][]float64) {
		b.posteriors = posteriors
		e.redraw()
		e.toolbar.refresh()
		e.inspector.refresh()
	}
	open := true
	timer := time.AfterFunc(grace, func() {
		e.host.Post(func() {
			if open {
				show(nil)
			}
		})
	})
	cancel := e.host.Go("", func(ctx context.Context) func() {
		answer, err := infer.Query(ctx, net, network.Bounded(evidence), infer.Options{})
		return func() {
			timer.Stop()
			if open, b.answer, b.err = false, answer, err; err != nil {
				show(nil)
			} else {
				show(answer.Posteriors)
			}
		}
	})
	b.asking.Is(func() {
		open = false
		timer.Stop()
		cancel()
	})
}

// carriedTo is the present bars, for the nodes of another network that they still fit.
func (b *beliefs) carriedTo(net *network.Network) [][]float64 {
	if b.posteriors == nil {
		return nil
	}
	carried := make([][]float64, net.Len())
	for v := range carried {
		if old, ok := b.net.Index(net.Node(v).Name); ok && len(b.posteriors[old]) == len(net.Node(v).States) {
			carried[v] = b.posteriors[old]
		}
	}
	return carried
}

// problem says why there are no bars, or is empty.
func (b *beliefs) problem() string {
	if impossible, ok := errors.AsType[*infer.ImpossibleError](b.err); ok {
		return i18n.T("This evidence is impossible: the tables give probability 0 to %s. Clear a finding, or change a table.", infer.Describe(impossible.Findings))
	} else if b.err != nil {
		return i18n.T("The probabilities cannot be worked out: %v.", b.err)
	}
	return ""
}

// summary gives the probability of the evidence.
func (b *beliefs) summary() string {
	_, impossible := errors.AsType[*infer.ImpossibleError](b.err)
	switch {
	case len(b.evidence) == 0:
		return i18n.T("No evidence")
	case impossible:
		return i18n.T("P(evidence) = %s", "0")
	case b.answer == nil:
		return i18n.T("P(evidence) = %s", "…")
	case b.answer.Errors != nil:
		return i18n.T("P(evidence) ≈ %s", fromLog(b.answer.LogEvidence))
	}
	return i18n.T("P(evidence) = %s", fromLog(b.answer.LogEvidence))
}

// fromLog writes exp(log), even where that is too small for a float.
func fromLog(log float64) string {
	if log > -700 {
		return strconv.FormatFloat(math.Exp(log), 'g', 4, 64)
	}
	exponent := math.Floor(log / math.Ln10)
	return fmt.Sprintf("%.4ge%.0f", math.Exp(log-exponent*math.Ln10), exponent)
}
