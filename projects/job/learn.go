package job

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/infer"
	"github.com/credence-bn/credence/engine/learn"
	"github.com/credence-bn/credence/engine/network"
)

// Learn learns a network's structure and tables.
type Learn struct {
	Structure `embed:""`
	Afresh    bool `json:"afresh,omitempty" advanced:"" label:"Start from no arcs" help:"Take only the constraints and the hidden nodes of the given network."`
}

type learnedScore struct {
	networkScore
	Arcs    int  `json:"arcs"`
	Steps   int  `json:"steps"`
	Stopped bool `json:"stopped"`
}

// Run implements Job.
func (j *Learn) Run(ctx context.Context, in Inputs, progress func(Progress)) (*Result, error) {
	t, err := j.task(ctx, in)
	if err != nil {
		return nil, err
	}
	t.FromDrawn = !j.Afresh
	set, notes, err := t.cases(ctx, t.data, t.Class)
	if err != nil {
		return nil, err
	}
	learned, err := learn.Network(ctx, set, t.Options, learningProgress(progress))
	if err != nil {
		return nil, err
	}
	result, score := learnedResult(learned, set, notes)
	result.Network = t.document(learned, in.Network)
	result.Notes = append(result.Notes, t.structureNotes(learned)...)
	return summarise(result, score)
}

// learningProgress passes on every score, and a network now and then, since one takes time to build.
func learningProgress(progress func(Progress)) func(learn.Progress) {
	shown := time.Now()
	return func(p learn.Progress) {
		report := Progress{Score: p.Score, Scored: true}
		switch p.Stage {
		case learn.Searching:
			report.Message = i18n.T("Step %d, score %.1f", p.Step, p.Score)
		case learn.Completing:
			report.Message = i18n.T("Round %d, score %.1f", p.Step, p.Score)
		case learn.Fitting:
			report.Message = i18n.T("Update %d, objective %.2f", p.Step, p.Score)
		}
		if p.Network != nil && time.Since(shown) > 200*time.Millisecond {
			report.Best, shown = p.Network(), time.Now()
		}
		progress(report)
	}
}

// learnedResult reports what every learner does: the fit to the cases that it was given.
func learnedResult(learned *learn.Result, given *cases.Set, notes []string) (*Result, learnedScore) {
	net, used := learned.Network, learned.Used
	score := learnedScore{scoreOf(net, used, learned.Likelihood), net.Graph().Arcs(), learned.Steps, learned.Stop == em.Cancelled}
	notes = append(notes, exceptionNotes(infer.Exceptions{Approximate: score.Approximate})...)
	if used.Rows < given.Rows {
		notes = append(notes, i18n.T("Rows dropped for their gaps: %d of %d. The scores are of the rest.", given.Rows-used.Rows, given.Rows))
	}
	switch learned.Stop {
	case em.Cancelled:
		notes = append(notes, i18n.T("Learning was stopped early. This is the best network so far."))
	case em.OutOfIterations:
		notes = append(notes, i18n.T("The likelihood was still rising, very slowly, at the last update."))
	}
	return &Result{Notes: notes, Trace: learned.Trace, Stopped: score.Stopped, Report: Report{Facts: []Fact{
		{i18n.Mark("BIC"), fmt.Sprintf("%.2f", score.BIC)},
		{i18n.Mark("Log-likelihood"), fmt.Sprintf("%.2f", score.LogLikelihood)},
		{i18n.Mark("Nodes"), strconv.Itoa(net.Len())},
		{i18n.Mark("Arcs"), strconv.Itoa(score.Arcs)},
		{i18n.Mark("Parameters"), strconv.Itoa(score.Parameters)},
		{i18n.Mark("Rows"), strconv.Itoa(score.Rows)},
	}}}, score
}

// document keeps the constraints, so that the next run obeys them too, and the titles, comments and colours
// of the given network. Other arcs call for another layout, so positions are not kept.
func (t *task) document(learned *learn.Result, given *network.Document) *network.Document {
	doc := &network.Document{Net: learned.Network, Knowledge: t.Knowledge}
	for _, arc := range learned.Undecided {
		doc.Support = append(doc.Support, network.Support{Arc: arc, Undecided: true})
	}
	if given == nil {
		return doc
	}
	doc.Looks = map[string]network.Look{}
	for name, look := range given.Looks {
		look.Centre = nil
		if _, kept := doc.Net.Index(name); kept && look != (network.Look{}) {
			doc.Looks[name] = look
		}
	}
	return doc
}

// structureNotes give the reason for an empty graph, or for a hidden variable that came to nothing.
func (t *task) structureNotes(learned *learn.Result) (notes []string) {
	net, k := learned.Network, t.Knowledge
	if learned.Stop == em.Cancelled {
		return nil
	}
	for _, h := range learn.Hidden(learned.Used) {
		if len(net.Graph().Children()[h]) == 0 {
			notes = append(notes, i18n.T("The hidden variable %q has no children: the data gives no sign of it.", net.Node(h).Name))
		}
	}
	varying := slices.DeleteFunc(net.Variables(), func(v cases.Variable) bool { return len(v.States) < 2 })
	switch {
	case net.Graph().Arcs() > 0:
		return notes
	case len(varying) < 2:
		return append(notes, i18n.T("There are no arcs, because fewer than two of the columns in use vary."))
	case t.Search == learn.PC:
		notes = append(notes, i18n.T("There are no arcs, because no two variables tested as dependent at the level %g. More rows or a higher level would let weaker arcs in.", t.Alpha))
	default:
		notes = append(notes, i18n.T("There are no arcs, because in these %s cases no dependence is strong enough to pay for its parameters. More rows, fewer states or the score AIC would let weaker arcs in.", caseCount(learned.Used.Total())))
	}
	if len(k.Forbidden)+len(k.Tiers)+len(k.Locked) > 0 {
		notes = append(notes, i18n.T("Arcs that the constraints rule out were not tried."))
	}
	return notes
}
