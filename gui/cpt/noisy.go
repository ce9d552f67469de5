package cpt

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2/container"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
)

func noisyName(node *network.Node) string {
	if len(node.States) > 2 {
		return i18n.T("Noisy-MAX")
	}
	return i18n.T("Noisy-OR")
}

// A noisyForm holds the parameters of a noisy-MAX: a line for each state of each parent, and one for the leak.
type noisyForm struct {
	net  *network.Network
	node *network.Node
	// reversed means that the node's first state is the one for no effect, and its last the strongest.
	reversed bool
	lines    []noisyLine
	grid     *grid.Grid
}

type noisyLine struct {
	cause string
	// effects has the probability of each level but the last, strongest first.
	effects []float64
}

func newNoisyForm(net *network.Network, v int) *noisyForm {
	f := &noisyForm{net: net, node: net.Node(v), reversed: startsAbsent(net.Node(v).States)}
	levels := len(f.node.States)
	for _, p := range f.node.Parents {
		parent := net.Node(p)
		absent := len(parent.States) - 1
		if startsAbsent(parent.States) {
			absent = 0
		}
		for k, state := range parent.States {
			line := noisyLine{parent.Name + " = " + state, make([]float64, levels-1)}
			if k != absent {
				line.effects[0] = 0.8
			}
			f.lines = append(f.lines, line)
		}
	}
	f.lines = append(f.lines, noisyLine{i18n.T("Other causes (leak)"), make([]float64, levels-1)})
	f.grid = grid.New(f.content())
	f.grid.Across, f.grid.MinRows, f.grid.OnEdit = true, 10, f.typed
	return f
}

// startsAbsent guesses, as a starting point for the form, whether the first state means "not there".
func startsAbsent(states []string) bool {
	words := strings.Fields("no n false f 0 none absent off never low normal negative 否 无 没有 假 低 正常 阴性")
	return slices.Contains(words, strings.ToLower(states[0]))
}

func (f *noisyForm) content() grid.Content {
	levels := slices.Clone(f.node.States)
	if f.reversed {
		slices.Reverse(levels)
	}
	return grid.Content{
		Rows: len(f.lines), Columns: len(levels), Trailing: 1, MinWidth: 96,
		Groups:     []grid.Group{{Title: f.node.Name, To: len(levels)}},
		RowHeaders: []grid.RowHeader{{Title: i18n.T("Cause, acting alone"), Cell: func(row int) grid.Cell { return grid.Cell{Text: f.lines[row].cause} }}},
		Header:     func(column int) grid.Cell { return grid.Cell{Text: levels[column]} },
		Cell: func(row, column int) grid.Cell {
			effects := f.lines[row].effects
			if column < len(effects) {
				return grid.Cell{Text: format(effects[column]), Shade: effects[column]}
			} else if overfull(effects) {
				return grid.Cell{Text: i18n.T("over 1"), Tone: grid.Bad}
			}
			return grid.Cell{Text: format(tidy(1 - total(effects))), Tone: grid.Muted}
		},
	}
}

func overfull(effects []float64) bool { return total(effects) > 1+1e-12 }

func (f *noisyForm) typed(at grid.Place, text string) error {
	p, err := parse(text)
	if err == nil {
		f.lines[at.Row].effects[at.Column] = p
		f.grid.Refresh()
	}
	return err
}

// check commits the cell being typed, and points out a line that sums to more than 1.
func (f *noisyForm) check() error {
	if f.grid.Commit() != nil {
		return i18n.Errorf("Correct the cell that is being typed, or press Escape.")
	}
	row := slices.IndexFunc(f.lines, func(line noisyLine) bool { return overfull(line.effects) })
	if row < 0 {
		return nil
	}
	f.grid.Select(grid.Place{Row: row})
	return i18n.Errorf("The probabilities for %s sum to more than 1.", f.lines[row].cause)
}

func (f *noisyForm) table() []float64 {
	var distributions [][]float64
	for _, line := range f.lines {
		distributions = append(distributions, append(slices.Clone(line.effects), tidy(1-total(line.effects))))
	}
	var causes []network.Cause
	for _, p := range f.node.Parents {
		states := len(f.net.Node(p).States)
		causes, distributions = append(causes, distributions[:states]), distributions[states:]
	}
	table := network.NoisyMax(causes, distributions[0])
	if f.reversed {
		for row := range slices.Chunk(table, len(f.node.States)) {
			slices.Reverse(row)
		}
	}
	return table
}

func (t *Table) openNoisy() {
	f, name := newNoisyForm(t.doc.Net, t.v), t.name
	ends := []string{f.node.States[0], f.node.States[len(f.node.States)-1]}
	absent := modal.NewSelect(ends, func(state string) {
		f.reversed = state == ends[0]
		f.grid.Update(f.content())
	})
	if absent.Selected = ends[1]; f.reversed {
		absent.Selected = ends[0]
	}
	about := view.Muted(i18n.T("Give the chance that each cause, acting alone, brings about each state. Causes act independently, and the strongest effect wins. This replaces the whole table."))
	body := container.NewVBox(about.Wrapped(), container.NewHBox(view.Body(i18n.T("With no cause at work, the state is")), view.Wide(160, absent)), f.grid)
	modal.Show(t.host.Window().Canvas(), noisyName(f.node), 540, body, modal.Cancel(), modal.Answer{Label: i18n.T("Fill table"), Check: f.check, Do: func() {
		t.grid.Complain(t.edit(noisyName(f.node), len(f.node.CPT), func(doc *network.Document, _ int) (*network.Document, error) {
			return doc.SetTable(name, f.table())
		}))
	}})
	f.grid.Focus()
}
