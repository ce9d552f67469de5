package form

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
)

// An input is one of the items that a kind of job reads.
type input struct {
	label    string
	required bool
	id       *projects.ID
	fits     func(projects.Item) bool
}

func inputsOf(kind job.Kind, from *projects.Sources) []input {
	var inputs []input
	add := func(need job.Need, label string, id *projects.ID, fits func(projects.Item) bool) {
		if need != job.Unused {
			inputs = append(inputs, input{label, need == job.Required, id, fits})
		}
	}
	isNetwork := func(item projects.Item) bool { return item.Network != nil }
	if kind.Model != "" {
		add(job.Required, i18n.T("Model"), &from.Model, func(item projects.Item) bool { return item.Model != nil && item.Model.Kind == kind.Model })
	}
	add(kind.Data, i18n.T("Data"), &from.Data, func(item projects.Item) bool { return item.Table != nil })
	add(kind.Network, i18n.T("Network"), &from.Network, isNetwork)
	add(kind.Other, i18n.T("Second network"), &from.Other, isNetwork)
	return inputs
}

// Guess fills in the sources that are empty or gone. A required input takes the first item that fits it: the
// current one, a likely one, or the newest. An optional input takes only the current one, and a network
// only for the sake of its constraints: to start from whatever happens to be open would bias the result.
func Guess(p *projects.Project, kind job.Kind, from projects.Sources, current projects.Item, likely []projects.Item) projects.Sources {
	newest := p.Items()
	slices.Reverse(newest)
	given := from != projects.Sources{}
	for _, in := range inputsOf(kind, &from) {
		if item, ok := p.Item(*in.id); ok && in.fits(item) {
			continue
		}
		*in.id = ""
		var candidates []projects.Item
		if in.required {
			candidates = slices.Concat([]projects.Item{current}, likely, newest)
		} else if !given && (current.Network == nil || constrains(current.Network.Knowledge)) {
			candidates = []projects.Item{current}
		}
		if i := slices.IndexFunc(candidates, func(item projects.Item) bool { return in.fits(item) && item.ID != from.Network }); i >= 0 {
			*in.id = candidates[i].ID
		}
	}
	age := func(id projects.ID) int {
		return slices.IndexFunc(newest, func(item projects.Item) bool { return item.ID == id })
	}
	if !given && from.Other != "" && age(from.Other) > age(from.Network) {
		from.Network, from.Other = from.Other, from.Network // a comparison reads from the older to the newer
	}
	return from
}

func constrains(k network.Knowledge) bool {
	return len(k.Required)+len(k.Forbidden)+len(k.Tiers)+len(k.Locked) > 0
}

func (f *form) inputPicker(in input) fyne.CanvasObject {
	holder := container.NewStack()
	choose := func(id projects.ID) {
		*in.id = id
		f.follow()
	}
	list := func() {
		var ids []projects.ID
		var names []string
		if !in.required {
			ids, names = []projects.ID{""}, []string{i18n.T("None")}
		}
		for _, item := range f.host.Project().Items() {
			if in.fits(item) {
				for slices.Contains(names, item.Name) {
					item.Name += " " // a menu tells its options apart by their text
				}
				ids, names = append(ids, item.ID), append(names, item.Name)
			}
		}
		menu := newMenu(names, slices.Index(ids, *in.id), func(i int) { choose(ids[i]) })
		if len(ids) == 0 {
			menu.PlaceHolder = i18n.T("The project has none yet")
			menu.Disable()
		}
		holder.Objects = []fyne.CanvasObject{menu}
		holder.Refresh()
	}
	list()
	open := modal.NewButton(i18n.T("Open…"), theme.FolderOpenIcon(), func() {
		f.Import(func(item projects.Item) {
			if in.fits(item) {
				choose(item.ID)
			}
			list()
		})
	})
	return container.NewBorder(nil, nil, nil, open, holder)
}
