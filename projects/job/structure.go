package job

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/learn"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/search"
	"github.com/credence-bn/credence/engine/table"
)

// Structure is the settings of every job that learns a structure.
type Structure struct {
	Search     string   `json:"search" enum:"order,hc,tabu,k2,pc,tree,tan" default:"order" label:"Search" choices:"Over orders (best)|Hill climbing|Tabu|K2|PC-stable|Chow-Liu tree|Tree-augmented naive Bayes" help:"How to find the arcs."`
	Class      string   `json:"class,omitempty" placeholder:"VAR" only:"Search=tan" pick:"column" label:"Class" help:"The class of tree-augmented naive Bayes."`
	Order      []string `json:"order,omitempty" placeholder:"A,B" only:"Search=k2" pick:"column" label:"Order" help:"K2's order of all the variables; else that of a quick search."`
	Alpha      float64  `json:"alpha" default:"0.01" only:"Search=pc" label:"Significance level" help:"The level of PC's tests of independence."`
	Score      string   `json:"score" enum:"auto,bic,aic,bdeu,k2" default:"auto" label:"Score" choices:"Automatic|BIC|AIC|BDeu|K2" help:"What makes one graph better: BIC by default, or K2 for the K2 search. AIC admits more arcs."`
	MaxParents int      `json:"max_parents" placeholder:"N" label:"Most parents" help:"The most parents that a node may have; 0 is no limit."`

	Require []string `json:"require,omitempty" sep:"none" placeholder:"A:B" advanced:"knowledge" label:"Required arcs" help:"An arc that must be there, as A:B."`
	Forbid  []string `json:"forbid,omitempty" sep:"none" placeholder:"A:B" advanced:"knowledge" label:"Forbidden arcs" help:"An arc that must not be there, as A:B."`
	Tiers   []string `json:"tiers,omitempty" name:"tier" sep:"none" placeholder:"A,B" advanced:"knowledge" label:"Time tiers" help:"A tier of variables, the earliest first. No arc runs back in time."`
	Hidden  []string `json:"hidden,omitempty" sep:"none" placeholder:"NAME:STATES" advanced:"knowledge" label:"Hidden variables" help:"A variable with no column, as Cause:2, or as Cause:2:A,B to start it as a parent of only those."`

	Gaps       string   `json:"gaps" enum:"sem,sem-single-arc,em-per-candidate,drop-rows" default:"sem" advanced:"" label:"Gaps" choices:"Structural EM|Structural EM, one arc at a time|A full EM for each candidate|Drop rows with gaps" help:"How to learn when the data has gaps."`
	Updates    int      `json:"updates" default:"5" placeholder:"R" advanced:"" only:"Gaps=sem-single-arc" label:"Updates a round" help:"The EM updates between the steps of single-arc structural EM."`
	Method     string   `json:"method" enum:"em,gibbs" default:"em" advanced:"" only:"Gaps=em-per-candidate" label:"EM for each candidate" choices:"Exact|Gibbs" help:"The EM that fits each candidate, when every one gets its own."`
	Weights    string   `json:"weights" enum:"auto,counts,survey" default:"auto" advanced:"" label:"Row weights are" choices:"Automatic|Counts of cases|Survey weights" help:"What the column of row weights holds. With survey weights, each row is still only one observation."`
	Prior      *float64 `json:"prior,omitempty" placeholder:"A" advanced:"" label:"Prior" help:"Pseudo-counts for every cell; 0 gives maximum likelihood. By default they are estimated from the data."`
	SampleSize float64  `json:"sample_size" default:"1" advanced:"" only:"Score=bdeu" label:"BDeu sample size" help:"The weight of BDeu's prior, in cases."`
	Seed       uint64   `json:"seed" default:"1" advanced:"" label:"Seed" help:"The seed of the random numbers."`
}

// A task is Structure read against the inputs.
type task struct {
	learn.Options
	hidden []cases.Variable
	// data has its weights as evidence, and notes says what was assumed of them.
	data  *table.Table
	notes []string
	// names maps each column's name to its variable's, which is its node's if a network was given.
	names map[string]string
}

func (s *Structure) task(ctx context.Context, in Inputs) (*task, error) {
	data, notes, err := learn.Weights(s.Weights).Evidence(ctx, in.Data)
	if err != nil {
		return nil, err
	}
	t := &task{data: data, notes: notes, names: map[string]string{}, Options: learn.Options{
		Search: learn.Search(s.Search), Gaps: learn.Gaps(s.Gaps), SampleSize: s.SampleSize, Alpha: s.Alpha, MaxParents: s.MaxParents,
		Updates: s.Updates, Method: learn.Method(s.Method), PerCell: s.Prior, Seed: s.Seed, HiddenChildren: map[string][]string{}}}
	if s.Score != "auto" {
		t.Criterion = search.Criterion(s.Score)
	}
	if in.Network != nil {
		t.adopt(in.Network)
	}
	for _, text := range s.Hidden {
		if err := t.addHidden(text); err != nil {
			return nil, err
		}
	}
	required, err := t.arcs(s.Require)
	if err != nil {
		return nil, err
	}
	forbidden, err := t.arcs(s.Forbid)
	if err != nil {
		return nil, err
	}
	k := &t.Knowledge
	k.Required, k.Forbidden = slices.Concat(k.Required, required), slices.Concat(k.Forbidden, forbidden)
	if len(s.Tiers) > 0 {
		k.Tiers = nil
	}
	for _, tier := range s.Tiers {
		k.Tiers = append(k.Tiers, t.variables(table.SplitList(tier)))
	}
	t.Order, t.Class = t.variables(s.Order), t.variables([]string{s.Class})[0]
	return t, nil
}

// adopt takes a network and its constraints, but for those on columns that the user has since set aside.
func (t *task) adopt(doc *network.Document) {
	var setAside []string
	t.data = t.data.WithStatesOf(doc.Net.Variables())
	for v, column := range t.data.Match(doc.Net.Variables()) {
		name := doc.Net.Node(v).Name
		if _, exists := t.data.Index(name); column == nil && exists {
			setAside = append(setAside, name)
		} else if column != nil {
			t.names[column.Name()] = name
		}
	}
	if setAside != nil {
		doc = doc.RemoveNodes(setAside...)
	}
	t.Drawn, t.Knowledge = doc.Net, doc.Knowledge
}

// variable finds what a typed name means, forgiving case and spaces in the names of columns.
func (t *task) variable(typed string) (string, bool) {
	typed = strings.TrimSpace(typed)
	if slices.ContainsFunc(t.hidden, func(v cases.Variable) bool { return v.Name == typed }) {
		return typed, true
	}
	if t.Drawn != nil {
		if _, ok := t.Drawn.Index(typed); ok {
			return typed, true
		}
	}
	i, ok := t.data.Index(typed)
	if !ok || typed == "" {
		return typed, false
	}
	column := t.data.Columns()[i].Name()
	if name, renamed := t.names[column]; renamed {
		return name, true
	}
	return column, true
}

// variables leaves a name that means nothing as it is, for the learner to refuse.
func (t *task) variables(typed []string) []string {
	var names []string
	for _, text := range typed {
		name, _ := t.variable(text)
		names = append(names, name)
	}
	return names
}

func (t *task) arcs(typed []string) ([]network.Arc, error) {
	var arcs []network.Arc
	for _, text := range typed {
		arc, err := t.arc(text)
		if err != nil {
			return nil, err
		}
		arcs = append(arcs, arc)
	}
	return arcs, nil
}

// arc tries every place where the text might divide, since a name may hold a colon itself.
func (t *task) arc(text string) (network.Arc, error) {
	err := i18n.Errorf("%q is not an arc; write it as A:B", text)
	for i := range text {
		for _, mark := range []string{":", "：", "->", "→"} {
			if rest, ok := strings.CutPrefix(text[i:], mark); ok {
				from, fromKnown := t.variable(text[:i])
				to, toKnown := t.variable(rest)
				if fromKnown && toKnown {
					return network.Arc{From: from, To: to}, nil
				} else if fromKnown {
					from = to
				}
				err = i18n.Errorf("in the arc %q, there is no variable %q", text, from)
			}
		}
	}
	return network.Arc{}, err
}

func (t *task) addHidden(text string) error {
	const mostStates = 1000
	parts := strings.SplitN(strings.ReplaceAll(text, "：", ":"), ":", 3)
	variable := cases.Variable{Name: strings.TrimSpace(parts[0])}
	if len(parts) > 1 {
		count, err := strconv.Atoi(strings.TrimSpace(parts[1]))
		if err != nil {
			variable.States = table.SplitList(parts[1])
		}
		for k := 0; k < count && count <= mostStates; k++ {
			variable.States = append(variable.States, "s"+strconv.Itoa(k+1))
		}
	}
	if variable.Name == "" || len(variable.States) < 2 {
		return i18n.Errorf("%q is not a hidden variable; write a name and 2 to %d states, as in Cause:2", text, mostStates)
	}
	if len(parts) > 2 {
		t.HiddenChildren[variable.Name] = t.variables(table.SplitList(parts[2]))
	}
	t.hidden = append(t.hidden, variable)
	return nil
}

// cases codes some rows of the task's data.
func (t *task) cases(ctx context.Context, rows *table.Table, class string) (*cases.Set, []string, error) {
	for column, name := range t.names {
		if name == class {
			class = column
		}
	}
	set, notes, err := t.Cases(ctx, rows, class, t.hidden)
	return set, slices.Concat(notes, t.notes), err
}
