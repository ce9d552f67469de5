package job

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/learn"
	"github.com/credence-bn/credence/engine/network"
)

// Bootstrap measures the confidence in each arc, and averages the networks.
type Bootstrap struct {
	Samples   int     `json:"samples" default:"100" label:"Resamples" help:"How many networks to learn."`
	Threshold float64 `json:"threshold" default:"0.5" label:"Threshold" help:"The share of those networks that must have an arc for the averaged network to keep it."`
	Structure `embed:""`
}

type bootstrapSummary struct {
	learnedScore
	Samples   int              `json:"samples"`
	Strengths []learn.Strength `json:"strengths"`
}

// Run implements Job.
func (j *Bootstrap) Run(ctx context.Context, in Inputs, progress func(Progress)) (*Result, error) {
	t, err := j.task(ctx, in)
	if err != nil {
		return nil, err
	}
	set, notes, err := t.cases(ctx, t.data, t.Class)
	if err != nil {
		return nil, err
	}
	average, err := learn.Bootstrap(ctx, set, t.Options, j.Samples, j.Threshold, func(done int) {
		progress(Progress{Message: i18n.T("Resample %d of %d", done, j.Samples), Fraction: float64(done) / float64(j.Samples)})
	})
	if err != nil {
		return nil, err
	}
	result, score := learnedResult(average.Result, set, notes)
	result.Report.Facts = append(result.Report.Facts, Fact{i18n.Mark("Resamples"), strconv.Itoa(average.Samples)})
	result.Network = t.document(average.Result, in.Network)
	result.Network.Support, result.Report.Tables = arcSupport(average)
	if score.Arcs == 0 {
		result.Notes = append(result.Notes, i18n.T("There are no arcs, because none was in enough of the resampled networks."))
	}
	return summarise(result, bootstrapSummary{score, average.Samples, average.Strengths})
}

func arcSupport(average *learn.Average) (support []network.Support, sheets []Sheet) {
	const worthListing = 0.2
	net := average.Network
	has := func(arc network.Arc) bool {
		from, _ := net.Index(arc.From)
		to, _ := net.Index(arc.To)
		return net.Graph().HasArc(from, to)
	}
	sheet := Sheet{Title: i18n.T("Confidence in each arc"),
		Header: []string{i18n.T("From"), i18n.T("To"), i18n.T("Joined"), i18n.T("This way"), i18n.T("In the average")}}
	for _, s := range average.Strengths {
		if back := (network.Arc{From: s.To, To: s.From}); has(back) {
			s.Arc, s.Direction = back, 1-s.Direction
		}
		kept := i18n.T("No")
		if has(s.Arc) {
			kept = i18n.T("Yes")
			support = append(support, network.Support{Arc: s.Arc, Confidence: s.Confidence, Undecided: slices.Contains(average.Undecided, s.Arc)})
		} else if s.Confidence < worthListing {
			continue
		}
		sheet.Rows = append(sheet.Rows, []string{s.From, s.To, fmt.Sprintf("%.0f%%", 100*s.Confidence), fmt.Sprintf("%.0f%%", 100*s.Direction), kept})
	}
	if sheet.Rows != nil {
		sheets = []Sheet{sheet}
	}
	return support, sheets
}
