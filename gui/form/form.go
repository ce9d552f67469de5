// Package form makes the form of any job from the tags of its settings.
package form

import (
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
)

const (
	dialogWidth = 680
	labelWidth  = 185
)

// A Request is what a form starts from. The form writes into Settings.
type Request struct {
	Kind     job.Kind
	Settings job.Job
	From     projects.Sources
	// Import asks for a file and adds what it holds to the project.
	Import func(added func(projects.Item))
}

type form struct {
	Request
	host   view.Host
	canvas fyne.Canvas
	dialog *modal.Dialog
	// collect copies what has been typed into the settings; reoffer renews what depends on a choice.
	collect []func() error
	reoffer []func()
}

// Show opens a form, whose Run button calls host.Start.
func Show(host view.Host, r Request) {
	f := &form{Request: r, host: host, canvas: host.Window().Canvas()}
	main := container.NewVBox()
	inputs := inputsOf(r.Kind, &f.From)
	for _, required := range []bool{true, false} {
		for _, in := range inputs {
			if in.required == required {
				main.Add(row(in.label, f.inputPicker(in), ""))
			}
		}
	}
	body := container.NewVBox(view.Muted(i18n.Lookup(r.Kind.About)).Wrapped(), main)
	body.Objects = append(body.Objects, f.addSettings(main)...)
	f.dialog = modal.Show(f.canvas, i18n.Lookup(r.Kind.Title), dialogWidth, body, modal.Cancel(),
		modal.Answer{Label: i18n.T("Run"), Check: f.check, Do: func() { host.Start(r.Kind.Name, r.Settings, f.From) }})
}

// addSettings adds a row for each setting, to main or to one of the folds that it returns.
func (f *form) addSettings(main *fyne.Container) (folds []fyne.CanvasObject) {
	sections, titles := map[string]*fyne.Container{"": main}, []string{}
	for _, field := range fieldsOf(f.Settings) {
		title := field.section()
		if sections[title] == nil {
			sections[title], titles = container.NewVBox(), append(titles, title)
			sections[title].Hide()
		}
		section, line := sections[title], row(field.label(), f.control(field), field.help())
		section.Hidden = section.Hidden && !field.changed() // a changed setting is never out of sight
		section.Objects = append(section.Objects, line)
		if field.has("only") {
			view.SetVisible(line, field.matters())
			f.reoffer = append(f.reoffer, func() { view.SetVisible(line, field.matters()); section.Refresh() })
		}
	}
	for _, title := range titles {
		folds = append(folds, container.NewHBox(f.disclosure(title, sections[title])), sections[title])
	}
	return folds
}

// follow brings the form up to date with a choice on which other settings may depend.
func (f *form) follow() {
	for _, offer := range f.reoffer {
		offer()
	}
	f.dialog.Fit()
}

func row(label string, control fyne.CanvasObject, help string) fyne.CanvasObject {
	if help != "" {
		control = container.New(layout.NewCustomPaddedVBoxLayout(-3), control, view.Caption(help).Wrapped())
	}
	caption := container.NewVBox(view.Wide(labelWidth, view.Body(label).Wrapped()))
	return view.Inset(2, 0, container.NewBorder(nil, nil, caption, nil, container.NewVBox(control)))
}

func (f *form) disclosure(title string, section *fyne.Container) fyne.CanvasObject {
	icon := func() fyne.Resource {
		if section.Hidden {
			return theme.MenuExpandIcon()
		}
		return theme.MenuDropDownIcon()
	}
	button := modal.NewButton(title, icon(), nil)
	button.Importance = widget.LowImportance
	button.OnTapped = func() {
		section.Hidden = !section.Hidden
		button.SetIcon(icon())
		f.dialog.Fit()
	}
	return button
}

func (f *form) check() error {
	for _, collect := range f.collect {
		if err := collect(); err != nil {
			return err
		}
	}
	if _, err := f.host.Project().Begin(0, f.Kind, f.Settings, f.From); err != nil {
		return err
	}
	for _, field := range fieldsOf(f.Settings) {
		if field.required() && field.text() == "" {
			return i18n.Errorf("%s: this must be filled in.", field.label())
		}
	}
	if settings, ok := f.Settings.(interface{ Validate() error }); ok {
		return settings.Validate()
	}
	return nil
}

func (f *form) control(field field) fyne.CanvasObject {
	values, captions := field.enum()
	switch kind := field.value.Kind(); {
	case kind == reflect.Bool:
		return modal.NewCheck(field.value.Bool(), field.value.SetBool)
	case values != nil:
		return newMenu(captions, slices.Index(values, field.text()), func(i int) { _ = field.parse(values[i]); f.follow() })
	case field.tag.Get("pick") != "":
		holder := container.NewStack()
		offer := func() { holder.Objects = []fyne.CanvasObject{f.namePicker(field)}; holder.Refresh() }
		f.reoffer = append(f.reoffer, offer)
		offer()
		return holder
	}
	entry := modal.NewEntry(f.canvas, field.text())
	f.collect = append(f.collect, func() error { return field.parse(entry.Text) })
	switch field.value.Kind() {
	case reflect.String:
		return entry
	case reflect.Slice:
		entry.MultiLine, entry.PlaceHolder = true, i18n.T("One on each line: %s", field.tag.Get("placeholder"))
		f.growWithLines(entry)
		return entry
	case reflect.Pointer:
		entry.PlaceHolder = i18n.T("Automatic")
	}
	return container.NewHBox(view.Wide(130, entry))
}

func (f *form) growWithLines(entry *modal.Entry) {
	wanted := func() int { return min(max(strings.Count(entry.Text, "\n")+1, 2), 8) }
	rows := wanted()
	entry.SetMinRowsVisible(rows)
	entry.OnChanged = func(string) {
		if now := wanted(); now != rows {
			rows = now
			entry.SetMinRowsVisible(rows)
			f.dialog.Fit()
		}
	}
}

func newMenu(options []string, selected int, chosen func(int)) *modal.Select {
	menu := modal.NewSelect(options, nil)
	menu.PlaceHolder = i18n.T("Choose…")
	menu.SetSelectedIndex(selected)
	menu.OnChanged = func(string) { chosen(menu.SelectedIndex()) }
	return menu
}

// offered lists the names that a field may pick from the chosen inputs.
func (f *form) offered(field field) []string {
	var names []string
	pick, nodes, in := field.tag.Get("pick"), map[string]bool{}, f.host.Project().Inputs(f.From)
	if of, ok := strings.CutPrefix(pick, "state of "); ok {
		if in.Network == nil {
			return nil
		} else if v, found := in.Network.Net.Index(field.group.FieldByName(of).String()); found {
			names = slices.Clone(in.Network.Net.Node(v).States)
		}
		return names
	}
	if in.Network != nil && pick != "column" {
		for _, variable := range in.Network.Net.Variables() {
			names, nodes[variable.Name] = append(names, variable.Name), true
		}
	}
	if in.Data != nil && pick != "node" {
		names = append(names, slices.DeleteFunc(in.Data.Names(), func(name string) bool { return nodes[name] })...)
	}
	return names
}

func (f *form) namePicker(field field) fyne.CanvasObject {
	names, several := f.offered(field), field.value.Kind() == reflect.Slice
	for _, name := range field.names() {
		if !slices.Contains(names, name) {
			names = append(names, name) // it stays in sight, and the job will say what is wrong with it
		}
	}
	unset := i18n.T("Not chosen")
	if !several {
		return newMenu(append([]string{unset}, names...), 1+slices.Index(names, field.text()), func(i int) {
			field.setNames(names[max(i-1, 0):i])
			f.host.Post(f.follow)
		})
	}
	summary := view.Body(unset).Clipped()
	if chosen := field.names(); len(chosen) > 0 {
		summary.SetText(strings.Join(chosen[:min(len(chosen), 30)], ", "))
	}
	face := container.NewBorder(nil, nil, nil, view.Inset(0, 6, widget.NewIcon(theme.MoreHorizontalIcon())), summary)
	return container.NewStack(view.Ground(theme.ColorNameInputBackground, 5), view.NewTile(face, 5, func() {
		modal.Pick(f.canvas, field.label(), names, field.names(), func(picked []string) {
			field.setNames(picked)
			f.follow()
		})
	}))
}
