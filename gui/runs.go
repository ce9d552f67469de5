package gui

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/form"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
)

// runsView compares the project's runs in a table.
type runsView struct {
	host      view.Host
	content   *fyne.Container
	runs      []projects.Item
	comparing view.Latest
}

func runsPage() page {
	return page{key: "runs", title: i18n.Mark("Compare runs"), icon: theme.ListIcon(), make: func(host view.Host) view.View {
		v := &runsView{host: host, content: container.NewStack()}
		v.Update(projects.Item{})
		return v
	}}
}

func (v *runsView) Content() fyne.CanvasObject { return v.content }

func (v *runsView) Commands() view.Commands {
	return view.Commands{Export: when(len(v.runs) > 0, v.export)}
}

func (v *runsView) Update(projects.Item) {
	runs := v.host.Project().Items(projects.Run)
	if len(v.content.Objects) > 0 && slices.Equal(runs, v.runs) {
		return
	}
	v.runs = runs
	v.comparing.Is(v.host.Go("", func(context.Context) func() {
		header, rows := compareRuns(runs)
		return func() { view.Fill(v.content, v.layOut(runs, header, rows)) }
	}))
}

func (v *runsView) layOut(runs []projects.Item, header []string, rows [][]string) fyne.CanvasObject {
	if len(runs) == 0 {
		return view.Empty(i18n.T("No runs yet"), i18n.T("Each job that you run is recorded, and appears here beside the others."))
	}
	cells := grid.Strings(header, rows)
	cells.OnActivate = func(at grid.Place) { v.host.Open(runs[at.Row].ID) }
	heading := view.Tight(view.Title(i18n.T("Compare runs")),
		view.Muted(i18n.T("The settings that differ, and the results. Scores can be compared only on the same data. Double-click a run to open it.")).Wrapped())
	return view.Inset(14, 20, container.NewBorder(heading, nil, nil, nil, cells))
}

func (v *runsView) export() {
	runs := v.runs
	view.ExportTable(v.host, i18n.T("Export the table of runs"), i18n.T("Runs"), func(context.Context) (*table.Table, error) {
		return tableOf(compareRuns(runs)), nil
	})
}

// compareRuns has a row for each run: its inputs, the settings on which the runs disagree, and its results.
func compareRuns(runs []projects.Item) (header []string, rows [][]string) {
	rows = make([][]string, len(runs))
	addColumns := func(cellsOf func(projects.Item) []form.Setting, onlyIfVaried bool) {
		var labels []string
		columns := map[string][]string{}
		for r, run := range runs {
			for _, cell := range cellsOf(run) {
				if columns[cell.Label] == nil {
					labels, columns[cell.Label] = append(labels, cell.Label), make([]string, len(runs))
				}
				columns[cell.Label][r] = cell.Value
			}
		}
		for _, label := range labels {
			first := cmp.Or(columns[label]...)
			if onlyIfVaried && !slices.ContainsFunc(columns[label], func(value string) bool { return value != "" && value != first }) {
				continue
			}
			header = append(header, label)
			for r := range rows {
				rows[r] = append(rows[r], columns[label][r])
			}
		}
	}
	addColumns(func(run projects.Item) []form.Setting {
		return []form.Setting{{Label: i18n.T("Run"), Value: run.Name}, inputsOf(run.Run)}
	}, false)
	addColumns(func(run projects.Item) []form.Setting { return settingsOf(run.Run) }, true)
	addColumns(func(run projects.Item) []form.Setting { return factsOf(run.Run.Report) }, false)
	addColumns(func(run projects.Item) []form.Setting {
		cells := []form.Setting{{Label: i18n.T("Time"), Value: duration(run.Run.Took)}}
		if run.Run.Stopped {
			return append(cells, form.Setting{Label: i18n.T("Ending"), Value: i18n.T("Stopped")})
		} else if run.Run.Failure != "" {
			return append(cells, form.Setting{Label: i18n.T("Ending"), Value: i18n.T("No result")})
		}
		return cells
	}, false)
	return header, rows
}
