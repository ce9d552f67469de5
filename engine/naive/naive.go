// Package naive is naive Bayes on tables: m-estimates for categorical columns, a Gaussian in each class
// for numeric ones, and gaps skipped.
package naive

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/kernel"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/parallel"
)

// Data has the class as its set's first variable, the categorical columns after it, and the numeric
// columns beside.
type Data struct {
	*cases.Set
	Numeric []Numbers
}

// Numbers is a numeric column, with NaN for a gap.
type Numbers struct {
	Name   string
	Values []float64
}

// Labels has each row's class, or −1 for a gap.
func (d Data) Labels() []int {
	labels := make([]int, d.Rows)
	for row, class := range d.Columns[0] {
		if labels[row] = int(class); class == cases.Gap {
			labels[row] = -1
		}
	}
	return labels
}

// A Model is a trained classifier.
type Model struct {
	Class cases.Variable `json:"class"`
	// Sizes is the number of cases of each class. The prior is their shares.
	Sizes       []float64     `json:"sizes"`
	M           float64       `json:"m"`
	Categorical []Categorical `json:"categorical"`
	Numeric     []Gaussian    `json:"numeric"`
}

// A Categorical column has, for each class, the number of cases in each state.
type Categorical struct {
	cases.Variable
	Counts [][]float64 `json:"counts"`
}

// Check says why the data is not worth training on, if it is not.
func (d Data) Check() error {
	present := slices.DeleteFunc(classSizes(d), func(size float64) bool { return size == 0 })
	switch {
	case len(present) < 2:
		return i18n.Errorf("a classifier needs at least two classes, and the column %q has fewer", d.Variables[0].Name)
	case len(d.Variables) == 1 && len(d.Numeric) == 0:
		return i18n.Errorf("there is no categorical or numeric column from which to predict %q", d.Variables[0].Name)
	}
	for _, v := range d.Variables[1:] {
		if _, err := network.Cells(v, d.Variables[:1]); err != nil {
			return err
		}
	}
	return nil
}

func classSizes(data Data) []float64 {
	sizes := make([]float64, len(data.Variables[0].States))
	for row, class := range data.Columns[0] {
		if class != cases.Gap {
			sizes[class] += data.Weight(row)
		}
	}
	return sizes
}

// Train fits a model to the rows whose class is known. m is the equivalent sample size of the m-estimate.
func Train(ctx context.Context, data Data, m float64) (*Model, error) {
	if !(m >= 0 && m <= 1e9) {
		return nil, i18n.Errorf("m must be from 0 to 1e9, not %v", m)
	}
	model := &Model{Class: data.Variables[0], Sizes: classSizes(data), M: m,
		Categorical: make([]Categorical, len(data.Variables)-1), Numeric: make([]Gaussian, len(data.Numeric))}
	if kernel.Sum(model.Sizes) == 0 {
		return nil, i18n.Errorf("there are no cases to learn from")
	}
	return model, parallel.For(ctx, len(model.Numeric)+len(model.Categorical), func(_, i int) (err error) {
		if v := i - len(model.Numeric); v >= 0 {
			model.Categorical[v] = countStates(data, v+1)
		} else {
			model.Numeric[i], err = fitGaussian(data, data.Numeric[i])
		}
		return err
	})
}

func countStates(data Data, v int) Categorical {
	column := Categorical{Variable: data.Variables[v]}
	for range data.Variables[0].States {
		column.Counts = append(column.Counts, make([]float64, len(column.States)))
	}
	for row, class := range data.Columns[0] {
		if state := data.Columns[v][row]; class != cases.Gap && state != cases.Gap {
			column.Counts[class][state] += data.Weight(row)
		}
	}
	return column
}

// Distribution is P(state | class) in a categorical column, by the m-estimate (n_state + m/states) / (n + m).
func (m *Model) Distribution(column, class int) []float64 {
	p := slices.Clone(m.Categorical[column].Counts[class])
	size := m.M
	if size+kernel.Sum(p) == 0 {
		size = 1 // nothing is known, so it is uniform
	}
	floats.AddConst(size/float64(len(p)), p)
	floats.Scale(1/kernel.Sum(p), p)
	return p
}

// Prior is each class's share of the cases.
func (m *Model) Prior() []float64 {
	return floats.ScaleTo(make([]float64, len(m.Sizes)), 1/kernel.Sum(m.Sizes), m.Sizes)
}

// Variables lists the class and the categorical columns, as Predict needs them coded.
func (m *Model) Variables() []cases.Variable {
	variables := []cases.Variable{m.Class}
	for _, column := range m.Categorical {
		variables = append(variables, column.Variable)
	}
	return variables
}

// Network is the model as a network in which the class is every other node's parent. Numeric columns
// have no place in it.
func (m *Model) Network() (*network.Network, error) {
	nodes := []network.Node{{Variable: m.Class, CPT: m.Prior(), Counts: []float64{kernel.Sum(m.Sizes)}}}
	for v, column := range m.Categorical {
		node := network.Node{Variable: column.Variable, Parents: []int{0}}
		for c, counts := range column.Counts {
			node.CPT, node.Counts = append(node.CPT, m.Distribution(v, c)...), append(node.Counts, kernel.Sum(counts))
		}
		nodes = append(nodes, node)
	}
	return network.New(nodes)
}
