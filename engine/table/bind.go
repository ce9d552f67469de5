package table

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table/cell"
)

// Bind codes a table against a network's variables, by name. A variable with no column is all gaps, and so is
// a value that is none of its states; the notes count both. It fails if nothing at all fits.
func Bind(t *Table, variables []cases.Variable) (*cases.Set, []string, error) {
	set := &cases.Set{Variables: variables, Columns: make([][]cases.State, len(variables)), Rows: t.Rows(), Weights: t.Weights()}
	var notes, absent, names []string
	var hidden []cases.State
	var misfit error
	gaps, fits := gapTally{}, false
	for v, c := range t.Match(variables) {
		name := variables[v].Name
		if names = append(names, name); c == nil {
			if hidden == nil {
				hidden = cases.Gaps(set.Rows)
			}
			set.Columns[v], absent = hidden, append(absent, name)
			continue
		}
		b := c.bind(variables[v])
		set.Columns[v], fits = b.codes, fits || b.bound > 0
		gaps.add(c.name, b.marks)
		if len(b.unknown) > 0 {
			notes = append(notes, i18n.T("These values are not states of %q, and are read as gaps: %s.", name, counted(b.unknown)))
			misfit = i18n.Errorf("no value in the data is a state of the network: column %q has %s, but the states are %s", c.name, counted(b.unknown), list(variables[v].States))
		}
	}
	switch {
	case len(absent) == len(variables):
		return nil, nil, i18n.Errorf("no column is named as a variable of the network: the columns are %s, and the variables are %s", list(t.Names()), list(names))
	case !fits && misfit != nil:
		return nil, nil, misfit
	case absent != nil:
		notes = append(notes, i18n.T("These variables have no column, and count as unobserved: %s.", list(absent)))
	}
	for _, c := range t.columns {
		if c.role == Weight {
			notes = append(notes, c.weightNote())
		}
	}
	return set, append(notes, gaps.notes()...), nil
}

// Match finds each variable's column, or nil. Names may differ in case, spaces and punctuation where only one
// column fits. A column that the user has set aside fits nothing.
func (t *Table) Match(variables []cases.Variable) []*Column {
	matches := make([]*Column, len(variables))
	free := slices.DeleteFunc(slices.Clone(t.columns), func(c *Column) bool { return c.choices.Role == Ignore || c.role == Weight })
	for _, key := range []func(string) string{strings.Clone, cell.Fold, lettersAndDigits} {
		byKey := make(map[string][]int, len(free))
		for i, c := range free {
			if c != nil {
				byKey[key(c.name)] = append(byKey[key(c.name)], i)
			}
		}
		for v, variable := range variables {
			if matches[v] != nil {
				continue
			}
			if found := byKey[key(variable.Name)]; len(found) == 1 {
				matches[v], free[found[0]] = free[found[0]], nil
			}
		}
	}
	return matches
}

// WithStatesOf returns the table with each column that would be binned, or left out as ids, made categorical
// if all its values are states of its variable. A column for which the user has chosen stays as it is.
func (t *Table) WithStatesOf(variables []cases.Variable) *Table {
	columns := slices.Clone(t.columns)
	for v, c := range t.Match(variables) {
		if c == nil || c.kind == Categorical || c.choices.Kind != "" || len(variables[v].Cuts) > 0 || c.choices.Binning.Chosen() {
			continue
		}
		if b := c.bind(variables[v]); len(b.unknown) == 0 {
			choices := c.choices
			choices.Kind = Categorical
			if changed, err := interpret(c.heading, c.cells, choices, false); err == nil {
				columns[slices.Index(columns, c)] = changed
			}
		}
	}
	return &Table{columns: columns, notes: t.notes}
}

// lettersAndDigits drops the punctuation that formats and other tools replace in names.
func lettersAndDigits(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("._-", r) || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, cell.Fold(name))
}

// A binding is a column coded against a variable.
type binding struct {
	codes          []cases.State
	bound          int
	marks, unknown map[string]int
}

func (c *Column) bind(v cases.Variable) binding {
	b := binding{marks: map[string]int{}, unknown: map[string]int{}}
	states, merges := newLexicon(v.States), c.foldedMerges()
	wordState := cases.Gaps(len(c.cells.Words))
	for word, text := range c.cells.Words {
		count := c.wordCount[word]
		if count == 0 {
			continue
		}
		if merged, ok := merges(text); ok {
			text = merged
		}
		// A state of the network wins over the usual marks for a gap, but not over the user's own.
		state, ok := states.find(text)
		if x := c.wordNumber[word]; !ok && !math.IsNaN(x) {
			state, ok = stateOfNumber(v, states, x)
		}
		switch {
		case c.wordIsGap[word] && (!ok || c.choices.Gaps != nil || v.States[state] != text):
			b.marks[text] += count
		case ok:
			wordState[word], b.bound = cases.State(state), b.bound+count
		default:
			b.unknown[text] += count
		}
	}
	if c.cells.Values == nil {
		b.codes = c.coded(wordState)
		return b
	}
	b.codes = cases.Gaps(c.Rows())
	for row := range b.codes {
		if word, x := c.cells.At(row); word >= 0 {
			b.codes[row] = wordState[word]
		} else if slices.Contains(c.gapNumbers, x) {
			b.marks[cell.Format(x)]++
		} else if state, ok := stateOfNumber(v, states, x); ok {
			b.codes[row] = cases.State(state)
			b.bound++
		} else {
			b.unknown[cell.Format(x)]++
		}
	}
	return b
}

func stateOfNumber(v cases.Variable, states *lexicon, x float64) (int, bool) {
	if len(v.Cuts) > 0 {
		return v.Bin(x), true
	}
	return states.find(cell.Format(x))
}

// Resolve finds the state that a typed value means: its name, forgiving case, spaces and 1.0 for 1, or a raw
// number if the variable is binned.
func Resolve(v cases.Variable, text string) (cases.State, error) {
	states := newLexicon(v.States)
	state, ok := states.find(text)
	if x, isNumber := cell.Number(strings.TrimSpace(text), false); !ok && isNumber {
		state, ok = stateOfNumber(v, states, x)
	}
	switch {
	case ok:
		return cases.State(state), nil
	case len(v.Cuts) > 0:
		return cases.Gap, i18n.Errorf("%q is neither a number nor a state of %q; its states are %s", text, v.Name, list(v.States))
	}
	return cases.Gap, i18n.Errorf("%q is not a state of %q; its states are %s", text, v.Name, list(v.States))
}
