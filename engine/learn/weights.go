package learn

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
)

// Weights says what the weights of a table's rows are. Any other value leaves that to be judged from the table.
type Weights string

// The sorts of weight.
const (
	// Counts are numbers of cases that were each observed.
	Counts Weights = "counts"
	// Survey weights say how many people one respondent represents. Each row is still one observation.
	Survey Weights = "survey"
)

// Evidence returns the table with weights that add up to its number of observations, which is what a score's
// penalty and a test's level depend on. Survey weights taken as counts would make every chance pattern an arc.
func (w Weights) Evidence(ctx context.Context, data *table.Table) (*table.Table, []string, error) {
	const heavy, manyRows = 10, 100
	rows, total, lightest, fractional := 0, 0.0, float64(heavy), false
	for _, weight := range data.Weights() {
		if weight > 0 {
			rows, total, lightest, fractional = rows+1, total+weight, min(lightest, weight), fractional || weight != math.Trunc(weight)
		}
	}
	mean := total / float64(rows)
	shares, doubtful := mean < 1.0/heavy, lightest >= heavy || fractional && mean >= heavy
	if w == Survey && data.Weights() == nil {
		return nil, nil, i18n.Errorf("no column holds the survey weights; choose it (--weight)")
	} else if rows == 0 || w == Counts || w != Survey && (rows < manyRows || !shares && !doubtful) {
		return data, nil, nil
	}
	var notes []string
	if w != Survey {
		if tally, err := couldBeTally(ctx, data, rows, fractional); err != nil || tally && !shares {
			return data, []string{i18n.T("The weights are taken as counts of %.0f observed cases. If they are survey weights, say so (--weights survey).", total)}, err
		}
		notes = []string{i18n.T("The weights look like survey weights, so the evidence is that of %d rows, not of their sum, %.0f. If they are counts, say so (--weights counts).", rows, total)}
	}
	place, scaled := weightColumn(data), slices.Clone(data.Weights())
	for row := range scaled {
		scaled[row] /= mean
	}
	data, err := data.WithColumn(table.NumericColumn(data.Names()[place], scaled)).WithChoices(place, table.Choices{Role: table.Weight})
	return data, notes, err
}

// couldBeTally reports whether so many rows, none of them rare, could be a tally of cases. A tally that leaves
// nearly all combinations of states unseen has some that were seen only once or twice (Good, 1953). Fractions
// are no counts of what was observed, but may be expected counts if each combination has only one row.
func couldBeTally(ctx context.Context, data *table.Table, rows int, fractional bool) (bool, error) {
	set, _, err := data.Cases(ctx, "")
	if err != nil {
		return false, err
	}
	combinations := 1.0
	for _, variable := range set.Variables {
		combinations *= float64(len(variable.States))
	}
	return combinations <= 100*float64(rows) && (!fractional || !repeatsRow(set)), nil
}

func repeatsRow(set *cases.Set) bool {
	seen := map[string]bool{}
	for row := range set.Rows {
		var key []byte
		for _, column := range set.Columns {
			key = binary.LittleEndian.AppendUint16(key, column[row])
		}
		if seen[string(key)] {
			return true
		}
		seen[string(key)] = true
	}
	return false
}

func weightColumn(data *table.Table) int {
	return slices.IndexFunc(data.Columns(), func(c *table.Column) bool { return c.Role() == table.Weight })
}
