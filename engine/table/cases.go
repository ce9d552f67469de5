package table

import (
	"context"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/parallel"
	"github.com/credence-bn/credence/engine/table/bins"
	"github.com/credence-bn/credence/engine/table/cell"
)

// Cases codes the used columns for learning, and bins the numeric ones from these rows alone. class names the
// column to be predicted, or is "": it is included even if left out by default, and guides MDL binning.
// The notes tell of gaps, merged spellings, bins and columns left out.
func (t *Table) Cases(ctx context.Context, class string) (*cases.Set, []string, error) {
	t, err := t.using(class)
	if err != nil {
		return nil, nil, err
	}
	used := slices.DeleteFunc(slices.Clone(t.columns), func(c *Column) bool { return !c.Used() })
	if len(used) == 0 {
		return nil, nil, i18n.Errorf("no column can be learned from: each is empty or left out (%s); choose some to use (--use)", list(t.Names()))
	}
	set := &cases.Set{Variables: make([]cases.Variable, len(used)), Columns: make([][]cases.State, len(used)), Rows: t.Rows(), Weights: t.Weights()}
	if set.Total() == 0 {
		return nil, nil, i18n.Errorf("there are no cases to learn from")
	}
	err = parallel.For(ctx, len(used), func(_, v int) (err error) {
		set.Variables[v], set.Columns[v], err = t.variable(used[v], class)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	var binned []string
	for v, c := range used {
		if c.kind == Numeric {
			binned = append(binned, i18n.T("%s (%d)", c.name, len(set.Variables[v].States)))
		}
	}
	notes := t.ColumnNotes()
	if binned != nil {
		notes = append(notes, i18n.T("Numbers are cut into bins: %s.", list(binned)))
	}
	return set, notes, nil
}

// using returns the table with the named column, if any, in use.
func (t *Table) using(name string) (*Table, error) {
	if name == "" {
		return t, nil
	}
	c, err := t.Find(name)
	if err != nil || c.Used() {
		return t, err
	}
	choices := c.choices
	choices.Role = Use
	return t.WithChoices(slices.Index(t.columns, c), choices)
}

func (t *Table) variable(c *Column, class string) (cases.Variable, []cases.State, error) {
	if c.kind != Numeric {
		return cases.Variable{Name: c.name, States: c.states}, c.codes, nil
	}
	cuts, err := t.Cuts(c, class)
	if err != nil {
		return cases.Variable{}, nil, err
	}
	v := cases.Variable{Name: c.name, Cuts: cuts}
	numbers := c.allNumbers()
	if len(cuts) > 0 {
		v.States = bins.Names(cuts)
	} else if row := slices.IndexFunc(numbers, func(x float64) bool { return !math.IsNaN(x) }); row >= 0 {
		v.States = []string{cell.Format(numbers[row])}
	} else {
		v.States = []string{"0"} // these rows have only gaps, but a variable needs a state
	}
	codes := cases.Gaps(len(numbers))
	for row, x := range numbers {
		if !math.IsNaN(x) {
			codes[row] = cases.State(v.Bin(x))
		}
	}
	return v, codes, nil
}

// Cuts chooses the cut points of one of the table's numeric columns, as its Binning says.
func (t *Table) Cuts(c *Column, class string) ([]float64, error) {
	b := c.choices.Binning
	if len(b.Cuts) > 0 {
		return b.Cuts, nil
	}
	if b.Method == MDL {
		if class == "" {
			class = b.Class
		}
		if class == "" {
			return nil, i18n.Errorf("binning by MDL needs a class to predict; choose its column (--bin-class)")
		}
		with, err := t.using(class)
		if err != nil {
			return nil, err
		}
		if target, _ := with.Find(class); target.name != c.name {
			v, classes, err := with.variable(target, class)
			if err != nil {
				return nil, err
			}
			if cuts := bins.MDL(c.allNumbers(), t.Weights(), classes, len(v.States)); cuts != nil {
				return cuts, nil
			}
		}
	}
	sample := bins.NewSample(c.allNumbers(), t.Weights())
	if b.Bins == 0 {
		b.Bins = sample.DefaultCount()
	}
	if b.Method == EqualWidth {
		return sample.EqualWidth(b.Bins), nil
	}
	return sample.Quantiles(b.Bins), nil
}
