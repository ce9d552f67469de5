package classifier

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2/container"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects/job"
	"github.com/credence-bn/credence/render"
)

// heldOut is a table of cases with their held-out predictions.
type heldOut struct {
	classes []string
	// cases are in order of confidence, so that the worst mistakes come first.
	cases []heldOutCase
	// details are the columns that say what a case is. For text, the documents come first.
	details []*table.Column
}

type heldOutCase struct {
	row, truth, predicted int
	confidence            float64
}

// findHeldOut returns nil if the table no longer has the columns that training gave it.
func findHeldOut(t *table.Table, training job.Training) *heldOut {
	var own []*table.Column
	for _, name := range []string{training.Label, training.Predicted, training.Confidence} {
		column, err := t.Find(name)
		if err != nil {
			return nil
		}
		own = append(own, column)
	}
	h, places := &heldOut{}, map[string]int{}
	for c, class := range training.Classes {
		h.classes, places[class.Name] = append(h.classes, class.Name), c
	}
	for _, column := range t.Columns() {
		if column.Name() == training.Text {
			h.details = slices.Insert(h.details, 0, column)
		} else if !slices.Contains(own, column) {
			h.details = append(h.details, column)
		}
	}
	for row, confidence := range own[2].Numbers() {
		truth, labelled := places[own[0].Cell(row)]
		if predicted, tested := places[own[1].Cell(row)]; labelled && tested {
			h.cases = append(h.cases, heldOutCase{row, truth, predicted, confidence})
		}
	}
	slices.SortFunc(h.cases, func(a, b heldOutCase) int { return cmp.Or(cmp.Compare(b.confidence, a.confidence), a.row-b.row) })
	return h
}

// The choices that come before the classes in a caseList's two selectors.
const (
	anyClass = iota
	wrongClass
)

// A caseList shows the cases of one true class and one prediction.
type caseList struct {
	*heldOut
	tab              *container.TabItem
	truth, predicted *modal.Select
	count            *view.Text
	grid             *grid.Grid
	// shown lists places in cases.
	shown []int32
	trial *trial
}

// newCaseList starts with the mistakes. A document that is clicked is explained by the trial, if there is one.
func newCaseList(h *heldOut, trial *trial) *caseList {
	l := &caseList{heldOut: h, trial: trial, count: view.Muted("").Clipped(), grid: grid.New(grid.Content{}),
		truth:     modal.NewSelect(slices.Concat([]string{i18n.T("(any class)")}, h.classes), nil),
		predicted: modal.NewSelect(slices.Concat([]string{i18n.T("(any class)"), i18n.T("(a wrong class)")}, h.classes), nil)}
	l.choose(anyClass, wrongClass)
	title := i18n.T("Rows")
	if trial != nil {
		title = i18n.T("Documents")
		l.grid.OnSelect = func(grid.Range) { l.explain(l.grid.Active().Row) }
	}
	filters := container.NewHBox(view.Body(i18n.T("True class")), view.Wide(170, l.truth), view.Body(i18n.T("Predicted")), view.Wide(170, l.predicted))
	l.tab = container.NewTabItem(title, view.Inset(8, 12, container.NewBorder(container.NewBorder(nil, nil, filters, nil, l.count), nil, nil, nil, l.grid)))
	return l
}

// show lists one cell of the confusion matrix.
func (l *caseList) show(truth, predicted int) {
	l.choose(anyClass+1+truth, wrongClass+1+predicted)
	l.explain(0)
}

func (l *caseList) choose(truth, predicted int) {
	l.truth.OnChanged, l.predicted.OnChanged = nil, nil
	l.truth.SetSelectedIndex(truth)
	l.predicted.SetSelectedIndex(predicted)
	l.truth.OnChanged = func(string) { l.choose(l.truth.SelectedIndex(), l.predicted.SelectedIndex()) }
	l.predicted.OnChanged = l.truth.OnChanged
	l.shown = nil
	for i, c := range l.cases {
		if (truth == anyClass || truth == anyClass+1+c.truth) &&
			(predicted == anyClass || predicted == wrongClass && c.predicted != c.truth || predicted == wrongClass+1+c.predicted) {
			l.shown = append(l.shown, int32(i))
		}
	}
	l.count.SetText(i18n.T("%d of %d", len(l.shown), len(l.cases)))
	l.grid.SetContent(l.content())
}

func (l *caseList) explain(row int) {
	if l.trial != nil && row < len(l.shown) && len(l.details) > 0 {
		c := l.cases[l.shown[row]]
		l.trial.read(l.details[0].Cell(c.row), i18n.T("Document %d, as the final model reads it. That model was trained on it, so it may do better than the held-out one.", c.row+1))
	}
}

func (l *caseList) content() grid.Content {
	shown, headers := l.shown, []string{i18n.T("True class"), i18n.T("Predicted"), i18n.T("Confidence")}
	own := len(headers)
	for _, column := range l.details {
		headers = append(headers, column.Name())
	}
	return grid.Content{Rows: len(shown), Columns: len(headers), Empty: i18n.T("There are no such cases."),
		Header: func(column int) grid.Cell { return grid.Cell{Text: headers[column]} },
		RowHeaders: []grid.RowHeader{{Cell: func(row int) grid.Cell {
			return grid.Cell{Text: strconv.Itoa(l.cases[shown[row]].row + 1), Tone: grid.Muted}
		}}},
		Cell: func(row, column int) grid.Cell {
			switch c := l.cases[shown[row]]; {
			case column == 0:
				return grid.Cell{Text: l.classes[c.truth]}
			case column == 1 && c.predicted != c.truth:
				return grid.Cell{Text: l.classes[c.predicted], Tone: grid.Warning}
			case column == 1:
				return grid.Cell{Text: l.classes[c.predicted]}
			case column == 2:
				return grid.Cell{Text: percent(c.confidence), Align: render.Right}
			default:
				const longest = 400
				return grid.Cell{Text: strings.Join(strings.Fields(view.Excerpt(l.details[column-own].Cell(c.row), longest)), " ")}
			}
		}}
}

// percent never rounds to certainty.
func percent(p float64) string {
	switch {
	case p > 0.999:
		return ">99.9%"
	case p < 0.001:
		return "<0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*p)
}
