package projects

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/projects/job"
	"github.com/credence-bn/credence/render/chart"
)

// Begin makes the item of a run that is about to start. It joins the project when it has finished.
func (p *Project) Begin(number int, kind job.Kind, settings job.Job, from Sources) (Item, error) {
	record := &Record{Number: number, Job: kind.Name, Sources: from, SourceNames: map[ID]string{}, Started: time.Now(), stems: map[ID]string{}}
	for _, id := range []ID{from.Data, from.Network, from.Other, from.Model} {
		if item, ok := p.Item(id); ok {
			record.SourceNames[id], record.stems[id] = item.Name, p.stem(item)
		}
	}
	switch in := p.Inputs(from); {
	case kind.Data == job.Required && in.Data == nil:
		return Item{}, i18n.Errorf("Choose the data first.")
	case kind.Network == job.Required && in.Network == nil:
		return Item{}, i18n.Errorf("Choose a network first.")
	case kind.Other == job.Required && in.Other == nil:
		return Item{}, i18n.Errorf("Choose a second network first.")
	case kind.Model != "" && in.Model == nil:
		return Item{}, i18n.Errorf("Choose a model first.")
	}
	var err error
	record.Settings, err = json.Marshal(settings)
	return NewRun(i18n.T("Run %d: %s", number, i18n.Lookup(kind.Title)), record), err
}

func (r *Record) resultName(stem string) string {
	if r.Stopped {
		return i18n.T("%s (run %d, stopped)", stem, r.Number)
	}
	return i18n.T("%s (run %d)", stem, r.Number)
}

// stem is an item's name without the number of the run that made it, so that such numbers do not pile up.
func (p *Project) stem(item Item) string {
	if maker, _ := p.Item(item.MadeBy); maker.Run != nil {
		return strings.TrimSuffix(item.Name, maker.Run.resultName(""))
	}
	return item.Name
}

// LastRun is the highest number of a run in the project, or 0.
func (p *Project) LastRun() int {
	last := 0
	for _, item := range p.Items(Run) {
		last = max(last, item.Run.Number)
	}
	return last
}

// Finish completes a run's record with what its job returned. It gives the run, and then an item for each
// thing that the job made, the chief one first.
func Finish(run Item, took time.Duration, result *job.Result, failure error) []Item {
	record := *run.Run
	names, from := record.stems, record.Sources
	run.Run, record.Took, record.stems = &record, took, nil
	if failure != nil {
		record.Failure = failure.Error()
		return []Item{run}
	}
	record.Report, record.Summary, record.Notes = result.Report, result.Summary, result.Notes
	record.Stopped, record.Network = result.Stopped, result.Network
	record.Trace = slices.DeleteFunc(slices.Clone(result.Trace), notFinite)
	record.Report.Charts = finiteCharts(result.Report.Charts)

	name := func(sources ...string) string { return record.resultName(cmp.Or(sources...)) }
	var made []Item
	fallback := i18n.T("Result")
	if result.Model != nil {
		made = append(made, NewModel(name(names[from.Data], fallback), result.Model))
	}
	if result.Network != nil {
		made = append(made, NewNetwork(name(names[from.Network], names[from.Data], fallback), result.Network))
	}
	if result.Table != nil {
		made = append(made, NewDataset(name(names[from.Data], names[from.Network], fallback), result.Table))
	}
	for i := range made {
		made[i].MadeBy = run.ID
	}
	return append([]Item{run}, made...)
}

// Recall returns the kind of a run's job and its settings, with which it can be run again.
func (r *Record) Recall() (job.Kind, job.Job, error) {
	kind, known := job.KindNamed(r.Job)
	if !known {
		return kind, nil, i18n.Errorf("this version of Credence has no job called %q", r.Job)
	}
	settings := kind.New() // a setting that is newer than the run keeps its default
	return kind, settings, json.Unmarshal(r.Settings, settings)
}

func notFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }

// finiteCharts leaves out the points that cannot be drawn. JSON cannot hold them either, and one of them
// would make the whole project impossible to save.
func finiteCharts(charts []chart.Chart) []chart.Chart {
	charts = slices.Clone(charts)
	for c := range charts {
		charts[c].Series = slices.Clone(charts[c].Series)
		for i, s := range charts[c].Series {
			bad := func(at int) bool {
				return at < len(s.X) && notFinite(s.X[at]) || at < len(s.Y) && notFinite(s.Y[at])
			}
			kept := &charts[c].Series[i]
			kept.X, kept.Y, kept.Labels = except(s.X, bad), except(s.Y, bad), except(s.Labels, bad)
			if notFinite(s.Base) {
				kept.Base = 0
			}
		}
	}
	return charts
}

func except[T any](values []T, drop func(at int) bool) []T {
	var kept []T
	for at, value := range values {
		if !drop(at) {
			kept = append(kept, value)
		}
	}
	return kept
}
