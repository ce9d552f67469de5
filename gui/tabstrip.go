package gui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/view"
)

// The least and the most room that a tab takes.
const narrowestTab, widestTab = 150, 270

// A tabLook is all that a tab's button shows.
type tabLook struct {
	title   string
	current bool
}

// stripLayout gives each tab the width that it wants, and narrows the widest while they do not fit.
type stripLayout struct{ *tabs }

// widthOf never narrows the current tab, so that its name can be read.
func (l stripLayout) widthOf(t *tab, limit float32) float32 {
	if t == l.current {
		limit = widestTab
	}
	return min(t.width, limit)
}

func (l stripLayout) total(limit float32) (width float32) {
	for _, t := range l.open {
		width += l.widthOf(t, limit)
	}
	return width
}

func (l stripLayout) MinSize(buttons []fyne.CanvasObject) fyne.Size {
	if len(buttons) == 0 {
		return fyne.Size{}
	}
	return fyne.NewSize(l.total(narrowestTab), buttons[0].MinSize().Height)
}

func (l stripLayout) Layout(buttons []fyne.CanvasObject, size fyne.Size) {
	var limit, x float32 = widestTab, 0
	for limit > narrowestTab && l.total(limit) > size.Width {
		limit--
	}
	for i, button := range buttons {
		button.Move(fyne.NewPos(x, 0))
		button.Resize(fyne.NewSize(l.widthOf(l.open[i], limit), size.Height))
		x += button.Size().Width
	}
}

func (ts *tabs) drawStrip() {
	ts.strip.Objects = nil
	var current fyne.CanvasObject
	for _, t := range ts.open {
		if look := (tabLook{t.title, t == ts.current}); t.button == nil || look != t.drawn {
			t.button, t.drawn = ts.newButton(t), look
		}
		if ts.strip.Objects = append(ts.strip.Objects, t.button); t == ts.current {
			current = t.button
		}
	}
	ts.scroll.Refresh()
	if current != nil && ts.scroll.Size().Width > 0 {
		left := current.Position().X
		ts.scroll.ScrollToOffset(fyne.NewPos(min(left, max(ts.scroll.Offset.X, left+current.Size().Width-ts.scroll.Size().Width)), 0))
	}
}

func (ts *tabs) newButton(t *tab) fyne.CanvasObject {
	title := t.title
	if t.item == "" {
		title = i18n.Lookup(title)
	}
	label, icon := view.Muted(title), mutedIcon(t.icon)
	layers := container.NewStack()
	if t == ts.current {
		label, icon = view.Body(title), view.Accented(t.icon)
		accent := view.AtLeast(fyne.NewSize(0, 2), view.Ground(theme.ColorNamePrimary, 0))
		layers.Add(view.Flush(nil, accent, nil, nil, view.Ground(theme.ColorNameBackground, 0)))
	}
	const trimmings = 62 // the icon, the cross and the margins
	t.width = float32(int(fyne.MeasureText(title, theme.TextSize(), fyne.TextStyle{}).Width + 2*theme.InnerPadding() + trimmings))
	closer := view.NewTile(view.Inset(2, 2, widget.NewIcon(mutedIcon(theme.CancelIcon()))), 4, func() { ts.close(t) })
	face := view.Flush(nil, nil, widget.NewIcon(icon), container.NewCenter(closer), label.Named())
	tile := view.NewTile(view.Inset(2, 9, face), 0, func() { ts.show(t) })
	tile.OnMenu = func(at fyne.Position) {
		view.PopUp(ts.w.canvas(), at,
			fyne.NewMenuItem(i18n.T("Close tab"), func() { ts.close(t) }),
			fyne.NewMenuItem(i18n.T("Close the other tabs"), func() { ts.closeOthers(t) }))
	}
	layers.Add(tile)
	return view.Flush(nil, nil, nil, widget.NewSeparator(), layers)
}
