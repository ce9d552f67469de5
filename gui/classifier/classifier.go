// Package classifier is the view of a trained naive Bayes model, for text or for tables: how well it did on
// held-out cases, where it went wrong, what it has learned, and ways to use it.
package classifier

import (
	"context"
	"encoding/json"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/naive"
	"github.com/credence-bn/credence/engine/text"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/plot"
	"github.com/credence-bn/credence/gui/report"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
)

// A View shows a model of the kind job.TextModel or job.NaiveModel.
type View struct {
	host  view.Host
	item  projects.Item
	title *view.Text
	root  *fyne.Container

	// These are set once the model has been read; cases and confusion only if it was tested, and trial for text.
	tabs      *container.AppTabs
	confusion *grid.Grid
	cases     *caseList
	trial     *trial
}

// findings is all that the view shows, gathered off the UI thread.
type findings struct {
	// One of the models is set.
	text    *text.Model
	table   *naive.Model
	telling [][]text.TellingWord
	about   job.Report
	// run is nil for a model from a file, and heldOut if its table of predictions is gone.
	run      *projects.Record
	training job.Training
	heldOut  *heldOut
}

// New shows a model.
func New(host view.Host, item projects.Item) *View {
	v := &View{host: host, item: item, title: view.Title(item.Name).Clipped(),
		root: container.NewStack(container.NewCenter(view.Muted(i18n.T("Reading the model…"))))}
	project := host.Project()
	host.Go("", func(context.Context) func() {
		f, err := gather(project, item)
		return func() {
			if err != nil {
				view.Fill(v.root, view.Empty(i18n.T("This model cannot be read"), err.Error()))
			} else {
				view.Fill(v.root, v.layOut(f))
			}
		}
	})
	return v
}

func gather(project *projects.Project, item projects.Item) (f findings, err error) {
	const tellingWords = 30
	if item.Model.Kind == job.TextModel {
		if f.text, err = text.Decode(item.Model.File); err != nil {
			return f, err
		}
		f.telling, f.about = f.text.TellingWords(tellingWords), job.TextModelReport(f.text, 0)
	} else {
		if f.table, err = naive.Decode(item.Model.File); err != nil {
			return f, err
		}
		f.about = job.NaiveModelReport(f.table)
	}
	run, _ := project.Item(item.MadeBy)
	if f.run = run.Run; f.run == nil || json.Unmarshal(f.run.Summary, &f.training) != nil || f.training.Evaluation == nil {
		f.training = job.Training{}
		return f, nil
	}
	for _, made := range project.MadeBy(run.ID) {
		if made.Table != nil {
			f.heldOut = findHeldOut(made.Table, f.training)
		}
	}
	return f, nil
}

// Content is for view.View.
func (v *View) Content() fyne.CanvasObject { return v.root }

// Update follows a change of name. Nothing else about a model can change.
func (v *View) Update(item projects.Item) {
	if item.Name != v.item.Name {
		v.title.SetText(item.Name)
	}
	v.item = item
}

// Commands lets the menus save the model.
func (v *View) Commands() view.Commands { return view.Commands{Export: v.save} }

func (v *View) layOut(f findings) fyne.CanvasObject {
	v.tabs = container.NewAppTabs(v.results(f)...)
	if f.text != nil {
		v.trial = newTrial(v.host, f.text)
	}
	if f.heldOut != nil {
		v.cases = newCaseList(f.heldOut, v.trial)
		v.tabs.Append(v.cases.tab)
	}
	if f.text != nil {
		v.tabs.Append(container.NewTabItem(i18n.T("Telling words"), tellingPage(f.text.Classes, f.telling)))
	}
	if f.training.Evaluation != nil && len(f.run.Report.Charts) > 0 {
		curves := container.NewGridWithRows(1)
		for _, c := range f.run.Report.Charts {
			curves.Add(plot.New(c).Attach(v.host))
		}
		v.tabs.Append(container.NewTabItem(i18n.T("Curves"), view.Page(view.AtLeast(fyne.NewSize(0, 380), curves),
			view.Muted(i18n.T("A ROC curve is better the nearer it comes to the top left corner. Confidence can be trusted where the calibration line follows the diagonal.")).Wrapped())))
	}
	v.tabs.Append(container.NewTabItem(i18n.T("Model"), view.Page(report.New(v.host, f.about))))
	page := container.NewBorder(view.Inset(6, 12, container.NewBorder(nil, nil, nil, v.buttons(f), v.title)), nil, nil, nil, v.tabs)
	if v.trial == nil {
		return page
	}
	return container.NewBorder(nil, nil, nil, v.trial.panel, page)
}
