package classifier

import (
	"fmt"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/text"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/report"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects/job"
	"github.com/credence-bn/credence/render"
)

// fewClasses is the most whose confusion matrix shares a page with their scores.
const fewClasses = 6

// results makes the first tab and, if there are many classes, another for the confusion matrix.
func (v *View) results(f findings) []*container.TabItem {
	tab := container.NewTabItem(i18n.T("Results"), nil)
	e := f.training.Evaluation
	if e == nil {
		tab.Content = view.Empty(i18n.T("No test results"), i18n.T("This model has no record of cross-validation. Test it on labelled data that it has not seen."),
			widget.NewButton(i18n.T("Test…"), v.test))
		return []*container.TabItem{tab}
	}
	scores := job.EvaluationReport(e)
	classes := grid.Strings(scores.Tables[0].Header, scores.Tables[0].Rows)
	v.confusion = grid.New(confusionContent(e, scores.Tables[1]))
	classes.MinRows, v.confusion.MinRows = min(len(e.Classes), 4*fewClasses), fewClasses
	hint := i18n.T("Each row is a true class, and each column a prediction.")
	if f.heldOut != nil {
		hint = i18n.T("Each row is a true class, and each column a prediction. Click a cell to see its cases.")
		v.confusion.OnTap = func(at grid.Place) {
			v.cases.show(at.Row, at.Column)
			v.tabs.Select(v.cases.tab)
		}
		v.confusion.OnActivate = v.confusion.OnTap
	}
	sections := []fyne.CanvasObject{report.Notes(f.run.Notes), report.Facts(scores.Facts),
		view.Muted(i18n.T("Each case was predicted by a model that had not seen it.")).Wrapped(), view.Heading(i18n.T("Classes")), classes}
	if len(e.Classes) <= fewClasses {
		tab.Content = view.Page(append(sections, view.Tight(view.Heading(i18n.T("Confusion")), view.Caption(hint).Wrapped()), v.confusion)...)
		return []*container.TabItem{tab}
	}
	tab.Content = view.Page(sections...)
	return []*container.TabItem{tab, container.NewTabItem(i18n.T("Confusion"), underHint(hint, v.confusion))}
}

func underHint(hint string, g *grid.Grid) fyne.CanvasObject {
	return view.Inset(8, 12, container.NewBorder(view.Muted(hint).Wrapped(), nil, nil, nil, g))
}

// confusionContent shades the report's confusion matrix by each cell's share of its true class.
func confusionContent(e *evaluate.Evaluation, sheet job.Sheet) grid.Content {
	return grid.Content{Rows: len(e.Classes), Columns: len(e.Classes), MinWidth: float64(min(max(480/len(e.Classes), 36), 96)),
		Header:     func(column int) grid.Cell { return grid.Cell{Text: sheet.Header[column+1], Align: render.Centre} },
		RowHeaders: []grid.RowHeader{{Cell: func(row int) grid.Cell { return grid.Cell{Text: sheet.Rows[row][0]} }}},
		Cell: func(row, column int) grid.Cell {
			cell, weight := grid.Cell{Text: sheet.Rows[row][column+1], Align: render.Centre, Tone: grid.Muted}, e.Confusion[row][column]
			if weight > 0 {
				// The root lets the few mistakes show beside the many right answers.
				cell.Shade, cell.Tone, cell.Bold = math.Sqrt(weight/e.Classes[row].Cases), grid.Warning, row == column
				if row == column {
					cell.Tone = grid.Plain
				}
			}
			return cell
		}}
}

func tellingPage(classes []string, telling [][]text.TellingWord) fyne.CanvasObject {
	longest := slices.MaxFunc(telling, func(a, b []text.TellingWord) int { return len(a) - len(b) })
	words := grid.New(grid.Content{Rows: len(longest), Columns: len(classes), MinWidth: 150, RowHeaders: []grid.RowHeader{grid.Numbers()},
		Empty:  i18n.T("No word tells the classes apart."),
		Header: func(class int) grid.Cell { return grid.Cell{Text: classes[class]} },
		Cell: func(row, class int) grid.Cell {
			if row >= len(telling[class]) {
				return grid.Cell{}
			}
			return grid.Cell{Text: fmt.Sprintf("%s  ×%.1f", telling[class][row].Word, telling[class][row].Ratio)}
		}})
	return underHint(i18n.T("Words that are both common in a class and particular to it. ×5 means about five times as common there as elsewhere."), words)
}
