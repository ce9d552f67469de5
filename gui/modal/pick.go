package modal

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/view"
)

// A line is one entry of a list in a dialog.
type line struct {
	icon         fyne.Resource
	text, detail string
}

// A list shows any number of lines.
type list struct{ widget.List }

func newList(count func() int, at func(int) line, tapped func(int)) *list {
	list := &list{widget.List{Length: count,
		CreateItem: func() fyne.CanvasObject {
			return container.NewBorder(nil, nil, view.Inset(0, 4, widget.NewIcon(nil)), view.Caption(""), view.Body("").Clipped())
		},
		UpdateItem: func(i int, o fyne.CanvasObject) {
			parts, l := o.(*fyne.Container).Objects, at(i)
			parts[0].(*view.Text).SetText(l.text)
			parts[1].(*fyne.Container).Objects[0].(*widget.Icon).SetResource(l.icon)
			parts[2].(*view.Text).SetText(l.detail)
			o.Refresh()
		}, HideSeparators: true}}
	list.ExtendBaseWidget(list)
	list.OnSelected = func(i int) {
		list.UnselectAll() // so that the same line can be clicked again
		tapped(i)
	}
	return list
}

func (l *list) TypedKey(key *fyne.KeyEvent) {
	if answers(key) {
		TypedKey(canvasOf(l), key)
	} else {
		l.List.TypedKey(key)
	}
}

// A picker is a list of names under a box that narrows it.
type picker struct {
	shown  []string
	filter *Entry
	list   *list
}

func newPicker(c fyne.Canvas, names []string, at func(name string) line, tapped func(name string)) *picker {
	p := &picker{shown: names, filter: NewEntry(c, "")}
	p.list = newList(func() int { return len(p.shown) }, func(i int) line { return at(p.shown[i]) }, func(i int) { tapped(p.shown[i]) })
	p.filter.SetPlaceHolder(i18n.T("Type to narrow the list"))
	p.filter.OnChanged = func(text string) {
		text = strings.ToLower(text)
		p.shown = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.Contains(strings.ToLower(name), text) })
		p.list.ScrollToTop()
		p.list.Refresh()
	}
	return p
}

func (p *picker) show(title string, buttons []fyne.CanvasObject, choose Answer) *Dialog {
	defer p.filter.Take()
	top := container.NewBorder(nil, nil, nil, container.NewHBox(buttons...), p.filter)
	return Show(p.filter.canvas, title, 440, container.NewBorder(top, nil, nil, nil, view.AtLeast(fyne.NewSize(0, 330), p.list)), Cancel(), choose)
}

// PickOne asks for one of many names. A click takes it, and Enter takes the one typed or the only one left.
func PickOne(c fyne.Canvas, title string, names []string, present string, picked func(string)) {
	var dialog *Dialog
	p := newPicker(c, names, func(name string) line {
		if name == present {
			return line{icon: view.Accented(theme.ConfirmIcon()), text: name}
		}
		return line{text: name}
	}, func(name string) { dialog.Dismiss(); picked(name) })
	typed := func() int {
		if len(p.shown) == 1 {
			return 0
		}
		return slices.IndexFunc(p.shown, func(name string) bool { return strings.EqualFold(name, p.filter.Text) })
	}
	dialog = p.show(title, nil, Answer{Label: i18n.T("Choose"), Do: func() { picked(p.shown[typed()]) }, Check: func() error {
		if typed() < 0 {
			return i18n.Errorf("Click a line, or type until only one is left.")
		}
		return nil
	}})
}

// Pick asks for any number of names, in the order clicked.
func Pick(c fyne.Canvas, title string, names, chosen []string, picked func([]string)) {
	var p *picker
	choose := func(names []string) {
		chosen = names
		p.list.Refresh()
		c.Focus(p.filter)
	}
	p = newPicker(c, names, func(name string) line {
		if place := slices.Index(chosen, name); place >= 0 {
			return line{view.Accented(theme.CheckButtonCheckedIcon()), name, strconv.Itoa(place + 1)}
		}
		return line{icon: theme.CheckButtonIcon(), text: name}
	}, func(name string) {
		if place := slices.Index(chosen, name); place >= 0 {
			choose(slices.Delete(slices.Clone(chosen), place, place+1))
		} else {
			choose(append(slices.Clip(chosen), name))
		}
	})
	p.show(title, []fyne.CanvasObject{NewButton(i18n.T("None"), nil, func() { choose(nil) }), NewButton(i18n.T("All"), nil, func() { choose(slices.Clone(p.shown)) })},
		Answer{Label: i18n.T("Choose"), Do: func() { picked(chosen) }})
}
