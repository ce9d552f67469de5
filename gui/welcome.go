package gui

import (
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/credence-bn/credence/assets/examples"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
)

// welcome offers the ways to begin: something new, a file, an example, or recent work.
type welcome struct {
	w      *Window
	page   *container.Scroll
	recent *fyne.Container
	listed []string
}

const welcomeKey = "welcome"

func (w *Window) welcomePage() page {
	return page{key: welcomeKey, title: i18n.Mark("Welcome"), icon: theme.HomeIcon(), make: func(view.Host) view.View { return newWelcome(w) }}
}

func newWelcome(w *Window) *welcome {
	v := &welcome{w: w, recent: container.NewVBox()}
	banner := container.NewBorder(nil, nil, view.Inset(0, 6, logo(52)), nil, view.Tight(view.Title("Credence"),
		view.Muted(i18n.T("Design, learn and question Bayesian networks.")).Clipped()))
	starts := cards(3,
		card(ownIcon("network"), i18n.T("Draw a network"), i18n.T("Drag out nodes and arcs, type the tables, and watch the bars move."), w.newNetwork),
		card(ownIcon("table"), i18n.T("Learn from data"), i18n.T("Open a CSV, Excel or ARFF file, or drop one here. Gaps are welcome."), w.chooseAndOpen),
		card(theme.FolderOpenIcon(), i18n.T("Open a file"), i18n.T("A project, or a network from GeNIe, Netica, Hugin or bnlearn."), w.chooseAndOpen))
	gallery := cards(3)
	for _, example := range examples.All() {
		gallery.Add(card(nil, i18n.Lookup(example.Title), i18n.Lookup(example.About), func() { w.openExample(example) }))
	}
	v.page = view.Page(view.Column(960, container.New(layout.NewCustomPaddedVBoxLayout(12), banner, starts, v.recent,
		container.NewVBox(view.Subtitle(i18n.T("Examples")), gallery))))
	v.recent.Hide()
	v.Update(projects.Item{})
	return v
}

func (v *welcome) Content() fyne.CanvasObject { return v.page }

func (v *welcome) Update(projects.Item) {
	const mostListed = 3
	paths := v.w.preferences.Recent
	if paths = paths[:min(len(paths), mostListed)]; slices.Equal(paths, v.listed) {
		return
	}
	list := cards(mostListed)
	for _, path := range paths {
		words := view.Tight(view.Heading(filepath.Base(path)).Clipped(), view.Caption(filepath.Dir(path)).Clipped())
		list.Add(pressable(words, func() { v.w.openFiles(path) }))
	}
	v.listed, v.recent.Hidden = paths, len(paths) == 0
	v.recent.Objects = []fyne.CanvasObject{view.Subtitle(i18n.T("Recent files")), list}
	v.page.Refresh()
}

func cards(columns int, cards ...fyne.CanvasObject) *fyne.Container {
	return container.NewGridWithColumns(columns, cards...)
}

func card(icon fyne.Resource, title, about string, tapped func()) fyne.CanvasObject {
	var face fyne.CanvasObject = view.Tight(view.Heading(title).Clipped(), view.Muted(about).Wrapped())
	if icon != nil {
		picture := view.AtLeast(fyne.NewSquareSize(30), view.Icon(view.Accented(icon)))
		face = view.Inset(6, 0, container.NewBorder(nil, nil, view.Inset(0, 4, container.NewCenter(picture)), nil, face))
	}
	return pressable(face, tapped)
}

func pressable(face fyne.CanvasObject, tapped func()) fyne.CanvasObject {
	return view.Inset(2, 2, container.NewStack(view.Ground(view.ColorPanel, 8), view.NewTile(view.Inset(4, 8, face), 8, tapped)))
}
