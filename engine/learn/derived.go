package learn

import (
	"context"
	"slices"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/dag"
	"github.com/credence-bn/credence/engine/parallel"
)

// derivedArcs reports the arcs that the default search avoids because some columns are functions of others,
// as a region is of a town. It is nil if there are none, or if the user has said anything about the arcs.
//
// A score that counts a table's zeros as parameters gains by pointing the region at the town, which nobody
// would draw. And of two columns that only relabel each other, no score can tell which the rest depend on:
// the first by name takes all the children, where the search would scatter them at random.
func (l *learner) derivedArcs(ctx context.Context) func(from, to int) bool {
	k := l.Knowledge
	if l.Search != Orders || l.start.Arcs() > 0 && (!l.warm || l.Drawn != nil) || len(k.Required)+len(k.Forbidden)+len(k.Tiers)+len(k.Locked) > 0 {
		return nil
	}
	sources := make(dag.Graph, len(l.start))
	_ = parallel.For(ctx, len(sources), func(_, b int) error {
		column, states := l.set.Columns[b], len(l.set.Variables[b].States)
		changes := firstChanges(column)
		for a, source := range l.set.Variables {
			if a != b && len(source.States) >= states && changesWith(l.set.Columns[a], changes) && determines(l.set.Columns[a], column, len(source.States)) {
				sources[b] = append(sources[b], a)
			}
		}
		return nil
	})
	if sources.Arcs() == 0 {
		return nil
	}
	return func(from, to int) bool {
		return slices.ContainsFunc(sources[from], func(source int) bool {
			if twins := sources.HasArc(from, source); twins {
				return source < from
			}
			return source == to
		})
	}
}

// firstChanges lists some pairs of rows between which a column changes.
func firstChanges(column []cases.State) (changes [][2]int) {
	const enough = 32
	for row, last := 0, -1; row < len(column) && len(changes) < enough; row++ {
		if column[row] == cases.Gap {
			continue
		}
		if last >= 0 && column[last] != column[row] {
			changes = append(changes, [2]int{last, row})
		}
		last = row
	}
	return changes
}

// changesWith rules out most columns at a glance: one that determines another must change wherever that does.
func changesWith(column []cases.State, changes [][2]int) bool {
	return len(changes) > 0 && !slices.ContainsFunc(changes, func(rows [2]int) bool {
		return column[rows[0]] == column[rows[1]] && column[rows[0]] != cases.Gap
	})
}

// determines reports whether b is a function of a, which has so many states, in enough varied rows to rule out chance.
func determines(a, b []cases.State, states int) bool {
	const changesPerState = 10
	image := cases.Gaps(states)
	changes, last := 0, cases.Gap
	for row, x := range a {
		y := b[row]
		if x == cases.Gap || y == cases.Gap {
			continue
		}
		if image[x] != y && image[x] != cases.Gap {
			return false
		}
		if image[x] = y; y != last {
			changes, last = changes+1, y
		}
	}
	return changes >= changesPerState*states
}
