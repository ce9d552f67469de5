package gui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
)

// A page says what a tab holds: an item, or something else such as the welcome view.
type page struct {
	// key tells tabs apart. For an item it is the ID.
	key  string
	item projects.ID
	// title is an item's name, or English from i18n.Mark.
	title string
	icon  fyne.Resource
	make  func(view.Host) view.View
}

// A tab is an open page.
type tab struct {
	page
	host *host
	view view.View
	// frame holds the view under a banner of notes.
	frame, banner *fyne.Container
	// seen is the project when the view was last updated, and dark the theme when it was last on screen.
	seen *projects.Project
	dark bool
	// button is the tab in the strip, made for the title and the state in drawn, and width is what it wants.
	button fyne.CanvasObject
	drawn  tabLook
	width  float32
	// shown orders tabs by their last use.
	shown int
}

// tabs is the strip of tabs and the view under it. Only the current view is in the widget tree.
type tabs struct {
	w       *Window
	open    []*tab
	current *tab
	clock   int

	strip, holder *fyne.Container
	scroll        *container.Scroll
}

// build makes the widgets, around the tabs that are open.
func (ts *tabs) build() fyne.CanvasObject {
	ts.strip, ts.holder = container.New(stripLayout{ts}), container.NewStack()
	ts.scroll = container.NewHScroll(ts.strip)
	for _, t := range ts.open {
		t.button = nil
	}
	if current := ts.current; current != nil {
		ts.current = nil
		ts.show(current)
	}
	return view.Flush(view.Panel(view.Flush(nil, widget.NewSeparator(), nil, nil, ts.scroll)), nil, nil, nil, ts.holder)
}

func (ts *tabs) find(key string) *tab {
	if i := slices.IndexFunc(ts.open, func(t *tab) bool { return t.key == key }); i >= 0 {
		return ts.open[i]
	}
	return nil
}

// place gives a page a tab, without showing it. Its view is made when it is first shown.
func (ts *tabs) place(p page) *tab {
	t := ts.find(p.key)
	if t == nil {
		t = &tab{page: p, banner: container.NewStack()}
		t.banner.Hide()
		ts.open = append(ts.open, t)
		ts.drawStrip()
	}
	return t
}

func (ts *tabs) openPage(p page) *tab {
	t := ts.place(p)
	ts.show(t)
	return t
}

// openItem shows an item's tab, and returns nil if there is no such item.
func (ts *tabs) openItem(id projects.ID) *tab {
	if item, ok := ts.w.item(id); ok {
		return ts.openPage(ts.w.pageOf(item))
	}
	return nil
}

func (ts *tabs) show(t *tab) {
	if ts.current == t {
		return
	}
	if old := ts.current; old != nil {
		old.dark = view.Dark()
	}
	ts.w.dropFocus()
	if t.view == nil {
		t.host, t.seen, t.dark = newHost(ts.w.host.ctx, ts.w), ts.w.project(), view.Dark()
		if crash := catch(func() { t.view = t.make(t.host) }); crash != nil {
			t.view = plainView{view.Empty(i18n.T("This cannot be shown"), ts.w.explain(crash).Error())}
		}
		t.frame = view.Flush(t.banner, nil, nil, nil, t.view.Content())
	}
	ts.clock++
	ts.current, t.shown = t, ts.clock
	ts.updateCurrent()
	ts.holder.Objects = []fyne.CanvasObject{t.frame}
	t.frame.Resize(ts.holder.Size())
	if t.dark != view.Dark() {
		t.dark = view.Dark()
		t.frame.Refresh()
	}
	ts.drawStrip()
	ts.w.refreshChrome()
}

// update closes the tabs of items that have gone, and updates the view on screen.
func (ts *tabs) update() {
	for _, t := range ts.open {
		if t.item == "" {
			continue
		}
		if item, ok := ts.w.item(t.item); !ok {
			ts.drop(t)
		} else if item.Name != t.title {
			t.title = item.Name
			ts.drawStrip()
		}
	}
	ts.showLatest()
	ts.updateCurrent()
}

func (ts *tabs) updateCurrent() {
	if t := ts.current; t.seen != ts.w.project() {
		t.seen = ts.w.project()
		item, _ := ts.w.item(t.item)
		t.view.Update(item)
	}
}

// showLatest makes sure that some tab is showing: the one used last, or else the welcome view.
func (ts *tabs) showLatest() {
	switch {
	case ts.current != nil:
	case len(ts.open) == 0:
		ts.openPage(ts.w.welcomePage())
	default:
		ts.show(ts.byLastUse()[0])
	}
}

func (ts *tabs) byLastUse() []*tab {
	return slices.SortedStableFunc(slices.Values(ts.open), func(a, b *tab) int { return b.shown - a.shown })
}

// close closes a tab, asking first if that would lose a draft.
func (ts *tabs) close(t *tab) {
	ts.w.settleTabs([]*tab{t}, func() {
		ts.drop(t)
		ts.showLatest()
	})
}

// tidy closes the welcome view and the tabs of finished runs, which the tree still lists. Otherwise a few
// questions would crowd out the network that they are about.
func (ts *tabs) tidy() {
	ts.drop(slices.DeleteFunc(slices.Clone(ts.open), func(t *tab) bool {
		item, _ := ts.w.project().Item(t.item)
		return t == ts.current || item.Run == nil && t.key != welcomeKey
	})...)
}

// drop closes tabs without asking.
func (ts *tabs) drop(gone ...*tab) {
	for _, t := range gone {
		if t.release(); ts.current == t {
			ts.current = nil
		}
	}
	if len(gone) > 0 {
		ts.open = slices.DeleteFunc(slices.Clone(ts.open), func(t *tab) bool { return slices.Contains(gone, t) })
		ts.drawStrip()
	}
}

func (t *tab) release() {
	if t.view != nil {
		t.view = nil
		t.host.close()
	}
}

// step shows the next tab to the right or left.
func (ts *tabs) step(by int) {
	ts.show(ts.open[(slices.Index(ts.open, ts.current)+by+len(ts.open))%len(ts.open)])
}

// currentItem is the item on screen, or the zero Item.
func (ts *tabs) currentItem() projects.Item {
	if ts.current == nil {
		return projects.Item{}
	}
	item, _ := ts.w.project().Item(ts.current.item)
	return item
}

func (ts *tabs) commands() view.Commands {
	if ts.current != nil {
		if commander, ok := ts.current.view.(view.Commander); ok {
			return commander.Commands()
		}
	}
	return view.Commands{}
}

func (t *tab) settle() (unfinished string) {
	if drafter, ok := t.view.(view.Drafter); ok {
		return drafter.Settle()
	}
	return ""
}

func (ts *tabs) closeOthers(kept *tab) {
	others := slices.DeleteFunc(slices.Clone(ts.open), func(t *tab) bool { return t == kept })
	ts.w.settleTabs(others, func() {
		ts.show(kept)
		ts.drop(others...)
	})
}

// afterEdits takes in what is being typed in a tab, which may be nil, and calls then once that is in the project.
func (t *tab) afterEdits(then func()) {
	if t == nil || t.view == nil {
		then()
		return
	}
	t.settle()
	t.host.whenChanged(then)
}
