// Package mixture clusters rows of numbers by fitting a mixture of Gaussians with EM. Gaps are integrated
// out exactly, and the number of components and their shape can be chosen by BIC.
package mixture

import (
	"math"

	"github.com/credence-bn/credence/engine/i18n"
)

// A Shape says what the components' covariance matrices have in common.
type Shape string

// The shapes. All but the last two give the same clusters whatever the columns' units.
const (
	// Full gives each component a matrix of its own, and Tied gives them all the same one.
	Full Shape = "full"
	Tied Shape = "tied"
	// Diagonal has no correlations within a component.
	Diagonal Shape = "diagonal"
	// Scaled is Spherical in units that are fitted too: each component has a multiple of one diagonal matrix.
	Scaled Shape = "scaled"
	// Spherical gives a component one variance for all columns.
	Spherical Shape = "spherical"
	// Known is the teaching case: equal weights and one given variance, so that only the means are fitted.
	Known Shape = "known"
)

// Name is the shape in the user's language.
func (s Shape) Name() string {
	switch s {
	case Full:
		return i18n.T("Full")
	case Tied:
		return i18n.T("Tied")
	case Diagonal:
		return i18n.T("Diagonal")
	case Scaled:
		return i18n.T("Scaled spherical")
	case Spherical:
		return i18n.T("Spherical")
	case Known:
		return i18n.T("Known variance")
	}
	return ""
}

// alongAxes is whether the shape has no correlations.
func (s Shape) alongAxes() bool { return s != Full && s != Tied }

// entries is the size of a covariance matrix as a gaussian holds it.
func (s Shape) entries(d int) int {
	if s.alongAxes() {
		return d
	}
	return d * d
}

// comparesColumns is whether the shape takes all columns to be in the same unit.
func (s Shape) comparesColumns() bool { return s == Spherical || s == Known }

// Parameters counts the free parameters of k components in d columns.
func (s Shape) Parameters(k, d int) int {
	weights, means := k-1, k*d
	switch s {
	case Full:
		return weights + means + k*d*(d+1)/2
	case Tied:
		return weights + means + d*(d+1)/2
	case Diagonal:
		return weights + means + k*d
	case Scaled:
		return weights + means + k + d - 1
	case Spherical:
		return weights + means + k
	}
	return means
}

// A Component is one Gaussian, in the data's own units.
type Component struct {
	Weight     float64     `json:"weight"`
	Mean       []float64   `json:"mean"`
	Covariance [][]float64 `json:"covariance"`
}

// A Model is a fitted mixture. Its components run from the heaviest to the lightest.
type Model struct {
	Columns    []string    `json:"columns"`
	Shape      Shape       `json:"shape"`
	Components []Component `json:"components"`
	// Rows is the number of rows that it was fitted to. LogLikelihood is of their observed cells, and BIC is
	// that less ½ ln(total weight) for each parameter, so higher is better.
	Rows          int     `json:"rows"`
	LogLikelihood float64 `json:"log_likelihood"`
	BIC           float64 `json:"bic"`
	// Candidates are the fits that were compared, on ComparedRows rows: a sample, if the table was large.
	Candidates   []Candidate `json:"candidates,omitempty"`
	ComparedRows int         `json:"compared_rows,omitempty"`
	// Steps is the way that EM took to this model.
	Steps []Step `json:"steps,omitempty"`
}

// A Candidate is the best fit that was found for a number of components and a shape.
type Candidate struct {
	K     int     `json:"k"`
	Shape Shape   `json:"shape"`
	BIC   float64 `json:"bic"`
	// Degenerate marks a fit that owes its BIC to a spike on a few rows or on repeated values.
	Degenerate bool `json:"degenerate,omitempty"`
}

// A Step is the state of EM after so many updates.
type Step struct {
	Iteration int `json:"iteration"`
	// Rows is the number of rows in use: on a large table, the first steps see only a sample.
	Rows int `json:"rows"`
	// MeanLogLikelihood is per row, or per unit of weight.
	MeanLogLikelihood float64 `json:"mean_log_likelihood"`
	// Components are kept for as many of the first steps as a small file allows.
	Components []Component `json:"components,omitempty"`
}

// Iterations is the number of updates that led to the model.
func (m *Model) Iterations() int {
	if len(m.Steps) == 0 {
		return 0
	}
	return m.Steps[len(m.Steps)-1].Iteration
}

// At is the mixture as it was at a step that kept its components.
func (m *Model) At(step Step) *Model {
	return &Model{Columns: m.Columns, Shape: m.Shape, Components: step.Components}
}

// units are the mean and the standard deviation of each column under the whole mixture.
func (m *Model) units() units {
	u := units{make([]float64, len(m.Columns)), make([]float64, len(m.Columns))}
	for j := range m.Columns {
		first := m.Components[0].Mean[j] // summing differences keeps the digits of means far from zero
		for _, c := range m.Components {
			u.centre[j] += c.Weight * (c.Mean[j] - first)
		}
		u.centre[j] += first
		for _, c := range m.Components {
			offset := c.Mean[j] - u.centre[j]
			u.scale[j] += c.Weight * (c.Covariance[j][j] + offset*offset)
		}
		u.scale[j] = math.Sqrt(u.scale[j])
	}
	return u
}

// standardised is the model in the given units.
func (m *Model) standardised(u units) mixture {
	standard := mixture{shape: m.Shape}
	for _, c := range m.Components {
		g := gaussian{weight: c.Weight}
		for i, row := range c.Covariance {
			g.mean = append(g.mean, (c.Mean[i]-u.centre[i])/u.scale[i])
			for j, entry := range row {
				if i == j || !m.Shape.alongAxes() {
					g.cov = append(g.cov, entry/u.scale[i]/u.scale[j])
				}
			}
		}
		standard.parts = append(standard.parts, g)
	}
	return standard
}

// component is g in the data's units. Its column i is g's column places[i].
func (u units) component(g gaussian, places []int) Component {
	c := Component{Weight: g.weight}
	for _, i := range places {
		row := make([]float64, len(places))
		for at, j := range places {
			row[at] = g.covariance(i, j) * (u.scale[i] * u.scale[j])
		}
		c.Mean, c.Covariance = append(c.Mean, u.centre[i]+g.mean[i]*u.scale[i]), append(c.Covariance, row)
	}
	return c
}
