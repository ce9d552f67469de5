package gui

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
)

// A tree lists the project's items by kind.
type tree struct {
	w       *Window
	content fyne.CanvasObject
	name    *view.Text
	list    *widget.List
	folded  map[projects.Kind]bool
	lines   []treeLine
	// revealed is the item that the list last scrolled to.
	revealed projects.ID
}

// A treeLine is all that one line shows: an item or, with no ID, the heading of a kind.
type treeLine struct {
	id                        projects.ID
	kind                      projects.Kind
	text, count               string
	folded, running, selected bool
}

func newTree(w *Window) *tree {
	t := &tree{w: w, name: view.Heading("").Clipped(), folded: map[projects.Kind]bool{}}
	t.list = widget.NewList(func() int { return len(t.lines) }, func() fyne.CanvasObject { return newTreeRow(t) },
		func(i int, row fyne.CanvasObject) { row.(*treeRow).show(t.lines[i]) })
	t.list.HideSeparators = true
	t.list.OnSelected = func(i int) { // by the keyboard
		t.list.UnselectAll()
		t.tapped(t.lines[i])
	}
	heading := view.Flush(nil, widget.NewSeparator(), nil, nil, view.Inset(2, 8, t.name))
	t.content = view.Panel(view.Wide(150, view.Flush(heading, nil, nil, nil, view.Inset(6, 6, t.list))))
	return t
}

func (t *tree) update() {
	t.name.SetText(t.w.origin.Name)
	var lines []treeLine
	for _, kind := range projects.Kinds() {
		items := t.w.project().Items(kind)
		for _, run := range t.w.running {
			if kind == projects.Run {
				items = append(items, run.item)
			}
		}
		folded := t.folded[kind] || len(items) == 0
		lines = append(lines, treeLine{kind: kind, text: kindTitle(kind), count: strconv.Itoa(len(items)), folded: folded})
		if folded {
			continue
		}
		for _, item := range items {
			lines = append(lines, treeLine{id: item.ID, kind: kind, text: item.Name, running: t.w.runningAs(item.ID) != nil,
				selected: t.w.tabs.current != nil && t.w.tabs.current.item == item.ID})
		}
	}
	if !slices.Equal(lines, t.lines) {
		t.lines = lines
		t.list.Refresh()
		if i := slices.IndexFunc(lines, func(line treeLine) bool { return line.selected }); i >= 0 && lines[i].id != t.revealed {
			t.revealed = lines[i].id
			t.list.ScrollTo(i)
		}
	}
}

func (t *tree) tapped(line treeLine) {
	if line.id != "" {
		t.w.tabs.openItem(line.id)
		return
	}
	t.folded[line.kind] = !line.folded
	t.update()
}

func kindTitle(kind projects.Kind) string {
	switch kind {
	case projects.Network:
		return i18n.T("Networks")
	case projects.Dataset:
		return i18n.T("Datasets")
	case projects.Corpus:
		return i18n.T("Corpora")
	case projects.Model:
		return i18n.T("Models")
	}
	return i18n.T("Runs")
}

// A treeRow shows whichever line has scrolled into its place.
type treeRow struct {
	widget.BaseWidget
	line                 treeLine
	tile                 *view.Tile
	arrow, icon          *widget.Icon
	heading, name, count *view.Text
}

func newTreeRow(t *tree) *treeRow {
	r := &treeRow{arrow: widget.NewIcon(nil), icon: widget.NewIcon(nil), heading: view.Muted(""), name: view.Body("").Named(), count: view.Caption("")}
	r.ExtendBaseWidget(r)
	item := view.Flush(nil, nil, r.icon, nil, r.name)
	r.tile = view.NewTile(view.Flush(nil, nil, r.arrow, container.NewCenter(r.count), container.NewStack(r.heading, item)), 5, func() { t.tapped(r.line) })
	r.tile.OnMenu = func(at fyne.Position) {
		if r.line.id != "" {
			view.PopUp(t.w.canvas(), at, t.w.itemMenu(r.line.id)...)
		}
	}
	return r
}

func (r *treeRow) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(r.tile) }

func (r *treeRow) show(line treeLine) {
	if line == r.line {
		return
	}
	var arrow, icon fyne.Resource
	heading, name := "", line.text
	switch {
	case line.running:
		icon = theme.NewSuccessThemedResource(theme.MediaPlayIcon())
	case line.id != "":
		icon = view.Accented(kindIcon(line.kind))
	case line.folded:
		arrow, heading, name = mutedIcon(theme.MenuExpandIcon()), line.text, ""
	default:
		arrow, heading, name = mutedIcon(theme.MenuDropDownIcon()), line.text, ""
	}
	r.line, r.arrow.Resource, r.icon.Resource = line, arrow, icon
	r.heading.SetText(heading)
	r.name.SetText(name)
	r.count.SetText(line.count)
	r.tile.SetSelected(line.selected)
	r.tile.Refresh()
}

// itemMenu is what can be done with an item of the tree.
func (w *Window) itemMenu(id projects.ID) []*fyne.MenuItem {
	menu := []*fyne.MenuItem{w.command(i18n.T("Open"), nil, func() { w.tabs.openItem(id) })}
	if run := w.runningAs(id); run != nil {
		return append(menu, w.command(i18n.T("Cancel"), nil, run.task.cancel))
	}
	menu = append(menu, w.command(i18n.T("Rename…"), nil, func() { w.rename(id) }))
	if item, _ := w.project().Item(id); item.Kind == projects.Run {
		menu = append(menu, w.command(i18n.T("Run again…"), nil, func() { runAgain(w.host, item.Run) }))
	} else {
		menu = append(menu, w.command(i18n.T("Duplicate"), nil, func() { w.duplicate(id) }),
			w.command(i18n.T("Export…"), nil, func() { w.tabs.openItem(id); w.export() }))
	}
	return append(menu, fyne.NewMenuItemSeparator(), w.command(i18n.T("Delete"), nil, func() { w.remove(id) }))
}
