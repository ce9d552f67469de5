//go:build linux || darwin

package gui

import (
	"cmp"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/gui/cpt"
	"github.com/credence-bn/credence/gui/diagram"
	"github.com/credence-bn/credence/gui/grid"
)

// A way is one use of a control.
type way struct {
	name  string
	steps []func()
}

func (w *walker) waysToUse(control fyne.Focusable) (ways []way) {
	add := func(name string, steps ...func()) { ways = append(ways, way{name, steps}) }
	typeOn := func() {
		for _, char := range "17" {
			if focused := w.canvas().Focused(); focused != nil {
				focused.TypedRune(char)
			}
		}
	}
	typing := func() { w.canvas().Focus(control); typeOn() }
	paste := func(words int) func() {
		return func() { w.app.Clipboard().SetContent(strings.Repeat("long text ", words/2)); w.choose("Edit", "Paste") }
	}
	key := func(name fyne.KeyName) func() {
		return func() {
			if focused := w.canvas().Focused(); focused != nil {
				focused.TypedKey(&fyne.KeyEvent{Name: name})
			}
		}
	}
	choose := func(i int) func() { // from a pop-up menu
		return func() {
			if menu, ok := w.canvas().Focused().(*widget.PopUpMenu); ok && i < len(menu.Items) {
				if item, ok := menu.Items[i].(fyne.Tappable); ok {
					item.Tapped(&fyne.PointEvent{})
				}
			}
		}
	}
	switch c := control.(type) {
	case *grid.Grid:
		at := func(row int) *fyne.PointEvent {
			return &fyne.PointEvent{Position: c.Centre(grid.Place{Row: row, Column: c.Active().Column})}
		}
		click := func(row int) func() {
			return func() { c.MouseDown(&desktop.MouseEvent{PointEvent: *at(row)}); c.Tapped(at(row)); c.DragEnd() }
		}
		if c.Content().Rows > 0 {
			add("grid: click, page down", click(0), key(fyne.KeyPageDown), key(fyne.KeyPageUp))
			add("grid: sort", click(-1), click(-1), click(-1))
			add("grid: type", typing, key(fyne.KeyReturn), key(fyne.KeyEscape))
			add("grid: menu", func() { c.TappedSecondary(at(0)) })
			add("grid: copy and paste all", c.SelectAll, c.Copy, c.Paste)
			add("grid: copy and paste most", func() {
				columns := min(c.Content().Columns, 500)
				c.SelectRange(grid.Place{}, grid.Place{Row: 250_000/columns - 1, Column: columns - 1})
			}, c.Copy, c.Paste)
			add("grid: clear all, type, normalise", c.SelectAll, c.Clear, click(0), typing, key(fyne.KeyReturn), func() {
				for _, table := range within[*cpt.Table](w.front()) {
					table.Uniform()
					table.Normalise()
				}
			})
			add("grid: open a cell", click(0), key(fyne.KeyF2), key(fyne.KeyEscape))
		}
	case *diagram.Canvas:
		add("canvas: zoom", c.Fit, func() { c.SetZoom(0.3) }, func() { c.SetZoom(1) })
		if c.Tool() == diagram.SelectTool {
			add("canvas: nudge", c.Focus, key(fyne.KeyLeft))
			add("canvas: rename", c.Rename, typeOn, key(fyne.KeyReturn))
			add("canvas: copy and paste", c.Copy, c.Paste)
		}
	case *widget.Slider:
		add("slider", func() { c.SetValue(0) })
	case interface{ SelectedText() string }:
		add("entry: type", typing, key(fyne.KeyReturn), key(fyne.KeyBackspace), key(fyne.KeyBackspace), w.canvas().Unfocus)
		add("entry: paste", typing, paste(276), key(fyne.KeyBackspace), paste(100_000), w.canvas().Unfocus)
	case fyne.Tappable:
		label, choices := "list", 2
		if button := buttonOf(c); button != nil {
			label, choices = "button "+button.Text, cmp.Or(map[string]int{"Highlight": 5, "": 3}[button.Text], 1)
		}
		for i := range choices {
			add(fmt.Sprint(label, " ", i), func() { c.Tapped(&fyne.PointEvent{}) }, choose(i))
		}
	}
	return ways
}
