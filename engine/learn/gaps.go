package learn

import (
	"slices"

	"github.com/credence-bn/credence/engine/cases"
)

// mostlyUnobserved lists the variables that are gaps in more than three rows out of four.
func mostlyUnobserved(set *cases.Set) []int {
	var found []int
	for v, column := range set.Columns {
		seen := 0
		for row := 0; row < len(column) && seen*4 < len(column); row++ {
			if column[row] != cases.Gap {
				seen++
			}
		}
		if seen*4 < len(column) {
			found = append(found, v)
		}
	}
	return found
}

// Hidden lists the variables that are never observed.
func Hidden(set *cases.Set) []int {
	return slices.DeleteFunc(mostlyUnobserved(set), func(v int) bool {
		return slices.ContainsFunc(set.Columns[v], func(s cases.State) bool { return s != cases.Gap })
	})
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

// gapShare is the share of the cells that are gaps, among the variables that are not hidden.
func gapShare(set *cases.Set) float64 {
	gaps, cells := 0, 0
	for _, column := range set.Columns {
		missing := 0
		for _, state := range column {
			if state == cases.Gap {
				missing++
			}
		}
		if missing < len(column) {
			gaps, cells = gaps+missing, cells+len(column)
		}
	}
	return float64(gaps) / float64(max(cells, 1))
}
