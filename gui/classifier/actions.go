package classifier

import (
	"context"
	"encoding/json"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
)

func (v *View) buttons(f findings) fyne.CanvasObject {
	use := view.MenuButton(v.host, i18n.T("Label or rank"), func() []*fyne.MenuItem {
		return append([]*fyne.MenuItem{
			fyne.NewMenuItem(i18n.T("A file or folder…"), v.labelFile),
			fyne.NewMenuItem(i18n.T("Data in this project…"), func() { v.host.Form(v.kind("classify"), nil, projects.Sources{Model: v.item.ID}) }),
		}, v.rankings(f)...)
	})
	use.Importance = widget.HighImportance
	row := container.NewHBox(use, widget.NewButton(i18n.T("Test…"), v.test), widget.NewButton(i18n.T("Save model…"), v.save))
	if f.table != nil {
		row.Add(widget.NewButton(i18n.T("Open as a network"), func() { v.openNetwork(f) }))
	}
	return container.NewCenter(row)
}

// rankings is a menu that saves typing a class's name, unless there are too many to list.
func (v *View) rankings(f findings) []*fyne.MenuItem {
	var classes []string
	if f.text != nil {
		classes = f.text.Classes
	} else {
		classes = f.table.Class.States
	}
	if len(classes) > modal.LongestMenu {
		return nil
	}
	by := &fyne.MenuItem{Label: i18n.T("Rank by class"), ChildMenu: fyne.NewMenu("")}
	for _, class := range classes {
		by.ChildMenu.Items = append(by.ChildMenu.Items, fyne.NewMenuItem(class, func() {
			var settings job.Job = &job.ClassifyRows{Labelling: job.Labelling{Rank: class}}
			if f.text != nil {
				settings = &job.ClassifyTexts{Labelling: job.Labelling{Rank: class}}
			}
			v.host.Form(v.kind("classify"), settings, projects.Sources{Model: v.item.ID})
		}))
	}
	return []*fyne.MenuItem{fyne.NewMenuItemSeparator(), by}
}

// kind names the job that does something with this model.
func (v *View) kind(verb string) string { return string(v.item.Model.Kind) + "-" + verb }

func (v *View) test() { v.host.Form(v.kind("evaluate"), nil, projects.Sources{Model: v.item.ID}) }

// labelFile adds a file to the project, and opens the form that labels or ranks it.
func (v *View) labelFile() {
	modal.ImportTable(v.host, i18n.T("Choose what to label"), v.item.Model.Kind == job.TextModel, func(data projects.ID) {
		v.host.Form(v.kind("classify"), nil, projects.Sources{Data: data, Model: v.item.ID})
	})
}

func (v *View) save() { view.ExportModel(v.host, v.item) }

// openNetwork opens the model in the editor. One with Gaussian columns must first be trained again with bins.
func (v *View) openNetwork(f findings) {
	if len(f.table.Numeric) == 0 {
		view.Load(v.host, "", func(context.Context) (*network.Network, error) { return f.table.Network() }, func(net *network.Network) {
			v.host.Add(projects.NewNetwork(v.item.Name, &network.Document{Net: net, Name: v.item.Name, Bars: true}))
		})
		return
	}
	settings := job.Defaults[job.TrainNaive]()
	if f.run == nil || json.Unmarshal(f.run.Settings, settings) != nil {
		v.host.Fail(i18n.Errorf("A network cannot hold Gaussian columns. Train the model again with its numbers cut into bins."))
		return
	}
	settings.Numbers = "bins"
	v.host.Status(i18n.T("A network cannot hold Gaussian columns. Train the model again with its numbers cut into bins."))
	v.host.Form(f.run.Job, settings, f.run.Sources)
}
