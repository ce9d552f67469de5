package hypothesis

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/credence-bn/credence/engine/i18n"
)

// A Sample is rows of inputs x with a target d.
type Sample struct {
	// Inputs has a column for each input.
	Inputs [][]float64
	Target []float64
	// Weights says how many cases each row stands for.
	Weights []float64
}

// A Linear function is w₀ + Σ w_j x_j.
type Linear []float64

// At is the function's value.
func (w Linear) At(x ...float64) float64 { return w[0] + floats.Dot(w[1:], x) }

// A design is a column of ones followed by the inputs, each perhaps moved and scaled.
type design struct {
	columns      [][]float64
	shift, scale []float64
}

// design standardises the inputs if asked to, so that a fit does not depend on their units or origin.
func (s Sample) design(standardise bool) design {
	d := design{columns: [][]float64{slices.Repeat([]float64{1}, len(s.Target))}}
	for _, input := range s.Inputs {
		column, shift, scale := slices.Clone(input), 0.0, 1.0
		if standardise {
			if shift, scale = stat.PopMeanStdDev(input, s.Weights); slices.Min(input) == slices.Max(input) {
				shift, scale = input[0], 1
			}
			floats.AddConst(-shift, column)
			floats.Scale(1/scale, column)
		}
		d.columns, d.shift, d.scale = append(d.columns, column), append(d.shift, shift), append(d.scale, scale)
	}
	return d
}

// apply writes the function's value at the rows from one on.
func (d design) apply(to, w []float64, first int) {
	clear(to)
	for j, column := range d.columns {
		floats.AddScaled(to, w[j], column[first:][:len(to)])
	}
}

// inOwnUnits turns weights of the design's columns into those of the inputs.
func (d design) inOwnUnits(w []float64) Linear {
	own := slices.Clone(w)
	floats.Div(own[1:], d.scale)
	own[0] -= floats.Dot(own[1:], d.shift)
	return own
}

func tooLarge() error { return i18n.Errorf("the numbers are too large to fit; rescale them") }
