package learn

import (
	"slices"

	"github.com/credence-bn/credence/engine/cases"
)

// mostlyUnobserved reports whether a column is a gap in more than three rows out of four.
func mostlyUnobserved(column []cases.State) bool { return observedShare(column) < 0.25 }

// Hidden lists the variables that are never observed.
func Hidden(set *cases.Set) (hidden []int) {
	for v, column := range set.Columns {
		if !slices.ContainsFunc(column, func(s cases.State) bool { return s != cases.Gap }) {
			hidden = append(hidden, v)
		}
	}
	return hidden
}

// copiesFor is the number of completions of each row that makes about so many rows in all.
func copiesFor(set *cases.Set, rows, most int) int {
	// A heavy row stands for many cases, which should not all be completed alike.
	const mostCells = 1 << 26
	wanted := max(float64(rows), set.Total()) / float64(set.Rows)
	if set.Weights != nil {
		most *= 16
	}
	return max(1, min(int(wanted+0.5), most, mostCells/(set.Rows*len(set.Columns))))
}

// observedShare is the share of a column's cells that are not gaps.
func observedShare(column []cases.State) float64 {
	observed := 0
	for _, state := range column {
		if state != cases.Gap {
			observed++
		}
	}
	return float64(observed) / float64(len(column))
}
