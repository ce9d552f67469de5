package table

import "slices"

// A Kind says what a column holds.
type Kind string

// The kinds of column. Dates count as text.
const (
	Categorical Kind = "categorical"
	Numeric     Kind = "numeric"
	Text        Kind = "text"
	ID          Kind = "id"
)

// A Role says what learning does with a column.
type Role string

// The roles.
const (
	Use    Role = "use"
	Ignore Role = "ignore"
	// Weight marks the column that says how many cases each row stands for.
	Weight Role = "weight"
)

// Choices is what the user has decided about a column. Whatever is left zero is worked out from its cells.
type Choices struct {
	Kind Kind `json:"kind,omitempty"`
	Role Role `json:"role,omitempty"`
	// Gaps, unless nil, replaces the usual marks for a gap. A blank is always one.
	Gaps []string `json:"gaps"`
	// Order puts these states first.
	Order []string `json:"order,omitempty"`
	// Merge maps a spelling to the state that it counts as.
	Merge map[string]string `json:"merge,omitempty"`
	// Exact keeps apart the spellings that differ only in case or spaces, such as the genotypes Aa and aa.
	Exact   bool    `json:"exact,omitempty"`
	Binning Binning `json:"binning,omitzero"`
}

// UsualGaps lists the marks for a gap, besides a blank, as they are shown to the user.
func UsualGaps() []string { return []string{"?", "*", "NA", "N/A", "NaN"} }

// A Method is a way to choose cut points.
type Method string

// The methods.
const (
	Quantiles  Method = "quantiles"
	EqualWidth Method = "width"
	// MDL is supervised: it cuts where that tells most about a class.
	MDL Method = "mdl"
)

// MaxBins is the most bins that a column may be cut into.
const MaxBins = 1000

// Binning says how a numeric column becomes states. The zero value is quantiles, 2 to 5 by the number of rows.
type Binning struct {
	Method Method `json:"method,omitempty"`
	Bins   int    `json:"bins,omitempty"`
	// Cuts, if there are any, are the user's own cut points, and the rest does not apply.
	Cuts []float64 `json:"cuts,omitempty"`
	// Class is the column that MDL predicts, where the job has no class of its own.
	Class string `json:"class,omitempty"`
}

// Chosen reports whether the binning is the user's own.
func (b Binning) Chosen() bool { return b.Method != "" || b.Bins > 0 || b.Cuts != nil }

// Merging returns the choices with the given spellings, and whatever was merged into them, counted as one state.
func (c Choices) Merging(state string, spellings ...string) Choices {
	merge := map[string]string{}
	for spelling, target := range c.Merge {
		if merge[spelling] = target; slices.Contains(spellings, target) {
			merge[spelling] = state
		}
	}
	for _, spelling := range spellings {
		merge[spelling] = state
	}
	c.Merge = merge
	return c
}
