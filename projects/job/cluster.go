package job

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/credence-bn/credence/engine/em"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/mixture"
	"github.com/credence-bn/credence/render/clusterchart"
)

// Cluster fits a mixture of Gaussians to a dataset.
type Cluster struct {
	Clusters   int      `json:"clusters" short:"k" placeholder:"N" label:"Number of clusters" help:"The number of clusters. BIC chooses it if it is 0."`
	Covariance string   `json:"covariance" enum:"auto,full,diagonal,tied,spherical,scaled" default:"auto" label:"Shape of the clusters" choices:"Chosen by BIC|Full: any ellipse|Diagonal: no correlations|Tied: all alike|Spherical: round in the data's units|Scaled: round in fitted units" help:"The covariance matrices: full, diagonal, tied, spherical or scaled. With auto, BIC chooses."`
	Columns    []string `json:"columns,omitempty" placeholder:"COL" pick:"column" label:"Columns" help:"The columns to cluster; by default all that hold measurements."`

	KnownVariance float64 `json:"known_variance,omitempty" placeholder:"V" advanced:"" label:"Known variance" help:"The teaching case: fit only the means, with equal weights and this variance in every column."`
	MaxClusters   int     `json:"max_clusters" default:"20" advanced:"" label:"Most clusters to try" help:"The most clusters that BIC chooses from."`
	Restarts      int     `json:"restarts,omitempty" placeholder:"N" advanced:"" label:"Starts" help:"The number of starts; 3 to 20 by default, by the size of the search."`
	Iterations    int     `json:"iterations,omitempty" placeholder:"N" advanced:"" label:"Exact number of iterations" help:"Make exactly this many plain EM updates, with no acceleration and no early stop."`
	Seed          uint64  `json:"seed" default:"1" advanced:"" label:"Seed" help:"The seed of the random starts."`
}

func (c *Cluster) settings() (mixture.Settings, error) {
	s := mixture.Settings{K: c.Clusters, MaxK: c.MaxClusters, Variance: c.KnownVariance, Restarts: c.Restarts, Iterations: c.Iterations, Seed: c.Seed}
	if c.Covariance != "auto" {
		s.Shape = mixture.Shape(c.Covariance)
	}
	if c.KnownVariance != 0 {
		if s.Shape != "" && s.Shape != mixture.Spherical {
			return s, i18n.Errorf("with a known variance the clusters are spherical, so no other shape can be chosen")
		}
		s.Shape = mixture.Known
	}
	return s, nil
}

// Validate finds settings that contradict each other.
func (c *Cluster) Validate() error {
	_, err := c.settings()
	return err
}

// Run fits the mixture.
func (c *Cluster) Run(ctx context.Context, in Inputs, progress func(Progress)) (*Result, error) {
	settings, err := c.settings()
	if err != nil {
		return nil, err
	}
	data, notes, err := mixture.Select(in.Data, c.Columns)
	if err != nil {
		return nil, err
	}
	result := &Result{}
	fit, err := mixture.Fit(ctx, data, settings, func(p mixture.Progress) {
		if !p.Final {
			progress(Progress{Message: i18n.T("Trying k = %d", p.K)})
			return
		}
		result.Trace = append(result.Trace, p.LogLikelihood)
		progress(Progress{Message: i18n.T("k = %d, iteration %d, log-likelihood %.2f", p.K, p.Iteration, p.LogLikelihood), Score: p.LogLikelihood, Scored: true})
	})
	if err != nil {
		return nil, err
	}
	file, err := fit.Marshal()
	if err != nil {
		return nil, err
	}
	result.Model, result.Report, result.Stopped = &Model{Kind: MixtureModel, File: file}, mixtureReport(fit.Model), fit.Stop == em.Cancelled
	result.Notes = slices.Concat(notes, blankRowNotes(data), c.notes(fit))
	return summarise(result, struct {
		*mixture.Model
		Parameters int      `json:"parameters"`
		Iterations int      `json:"iterations"`
		Steps      struct{} `json:"steps,omitzero"` // hides the model's
	}{Model: fit.Model, Parameters: fit.Shape.Parameters(len(fit.Components), len(fit.Columns)), Iterations: fit.Iterations()})
}

func (c *Cluster) notes(fit *mixture.Outcome) (notes []string) {
	if fit.ComparedRows < fit.Rows && len(fit.Candidates) > 1 {
		notes = append(notes, i18n.T("The candidates were compared on a sample of %d rows, and the best was then fitted to all of them.", fit.ComparedRows))
	}
	if fit.AtLimit {
		notes = append(notes, i18n.T("BIC was still rising at %d clusters, the most that were tried.", len(fit.Components)))
	}
	if fit.Degenerate {
		notes = append(notes, i18n.T("A cluster rests on very few rows or on repeated values, so its spread and the BIC mean little."))
	}
	if fit.Stop == em.OutOfIterations && c.Iterations == 0 {
		notes = append(notes, i18n.T("EM was still gaining a little when it stopped, after %d iterations.", fit.Iterations()))
	}
	return notes
}

func blankRowNotes(data mixture.Data) []string {
	if rows := data.Blank(); rows > 0 {
		return []string{i18n.T("Rows with no value in any of the columns (%d) go to the largest cluster.", rows)}
	}
	return nil
}

func mixtureReport(m *mixture.Model) Report {
	report := Report{Facts: []Fact{
		{i18n.Mark("Clusters"), strconv.Itoa(len(m.Components))},
		{i18n.Mark("Covariance"), m.Shape.Name()},
		{i18n.Mark("Rows"), strconv.Itoa(m.Rows)},
		{i18n.Mark("Log-likelihood"), strconv.FormatFloat(m.LogLikelihood, 'f', 3, 64)},
		{i18n.Mark("BIC"), strconv.FormatFloat(m.BIC, 'f', 3, 64)},
		{i18n.Mark("Iterations"), strconv.Itoa(m.Iterations())},
	}}
	report.Tables = []Sheet{ComponentSheet(m)}
	if len(m.Candidates) > 1 {
		report.Charts = append(report.Charts, clusterchart.BIC(m))
	}
	return report
}

// ComponentSheet lists the components of a mixture.
func ComponentSheet(m *mixture.Model) Sheet {
	sheet := Sheet{Title: i18n.T("Means ± standard deviations"), Header: append([]string{i18n.T("Cluster"), i18n.T("Weight")}, m.Columns...)}
	typical := make([]float64, len(m.Columns))
	for _, c := range m.Components {
		for j := range typical {
			typical[j] += c.Weight * math.Sqrt(c.Covariance[j][j])
		}
	}
	for k, c := range m.Components {
		row := []string{strconv.Itoa(k + 1), strconv.FormatFloat(c.Weight, 'f', 4, 64)}
		for j, mean := range c.Mean {
			row = append(row, meanAndDeviation(mean, math.Sqrt(c.Covariance[j][j]), typical[j]))
		}
		sheet.Rows = append(sheet.Rows, row)
	}
	return sheet
}

// meanAndDeviation writes both to the third digit of the typical deviation in their column.
func meanAndDeviation(mean, deviation, typical float64) string {
	decimals := 2 - int(math.Floor(math.Log10(typical)))
	if decimals > 8 || decimals < -9 {
		return strconv.FormatFloat(mean, 'g', 8, 64) + " ± " + strconv.FormatFloat(deviation, 'g', 3, 64)
	}
	return strconv.FormatFloat(mean, 'f', max(0, decimals), 64) + " ± " + strconv.FormatFloat(deviation, 'f', max(0, decimals), 64)
}
