package grid

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"github.com/credence-bn/credence/engine/testkit"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/gui/view/viewtest"
	"github.com/credence-bn/credence/render"
)

func numbered(rows, columns int) Content {
	return Content{
		Rows: rows, Columns: columns, RowHeaders: []RowHeader{Numbers()},
		Header: func(column int) Cell { return Cell{Text: fmt.Sprint("列", column)} },
		Cell: func(row, column int) Cell {
			return Cell{Text: fmt.Sprint(row, ":", column), Align: render.Right, Shade: float64((row+column)%5) / 4}
		},
	}
}

func show(t testing.TB, content Content) (*Grid, fyne.Window) {
	test.NewTempApp(t).Settings().SetTheme(view.Theme(view.Light))
	g := New(content)
	w := test.NewTempWindow(t, g)
	w.SetPadded(false)
	w.Resize(fyne.NewSize(1060, 660))
	g.Focus()
	return g, w
}

func press(g *Grid, at fyne.Position) {
	g.MouseDown(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: at}, Button: desktop.MouseButtonPrimary})
}

func click(g *Grid, at Place) {
	press(g, g.Centre(at))
	g.Tapped(&fyne.PointEvent{Position: g.Centre(at)})
}

func drag(g *Grid, from, to fyne.Position) {
	press(g, from)
	g.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: to}})
	g.DragEnd()
}

func keys(w fyne.Window, text string, names ...fyne.KeyName) {
	for _, char := range text {
		w.Canvas().Focused().TypedRune(char)
	}
	for _, name := range names {
		w.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: name})
	}
}

func TestTheVeryLastCellCanBeReached(t *testing.T) {
	g, w := show(t, numbered(1_000_000, 1000))
	drag(g, fyne.NewPos(1055, 35), fyne.NewPos(1055, 900))
	if last := g.top + g.pageRows() - 1; last != 999_999 {
		t.Errorf("the scroll bar ends at row %d", last)
	}
	test.Scroll(w.Canvas(), fyne.NewPos(300, 300), 0, 25)
	if last := g.top + g.pageRows() - 1; last != 999_996 {
		t.Errorf("a notch of the wheel went back to row %d", last)
	}
	g.TypedShortcut(&desktop.CustomShortcut{KeyName: fyne.KeyEnd, Modifier: fyne.KeyModifierShortcutDefault})
	end := Place{999_999, 999}
	if got := g.spotAt(view.Point(g.Centre(end))); got != (spot{onCell, end}) || !g.body.Contains(g.area(Range{end, end}).Max) {
		t.Errorf("the last cell is not in sight: found %v", got)
	}
	viewtest.Screenshot(t, w, "grid", func() {})
}

func TestTypingMovesOnAndARefusalKeepsTheText(t *testing.T) {
	content := numbered(3, 3)
	content.Editable = func(column int) bool { return column < 2 }
	g, w := show(t, content)
	typed := map[Place]string{}
	g.Across, g.OnEdit = true, func(at Place, text string) error {
		if text == "bad" {
			return errors.New("not that")
		}
		typed[at] = text
		return nil
	}
	keys(w, "好瓜", fyne.KeyReturn)
	keys(w, "b", fyne.KeyTab)
	keys(w, "dropped", fyne.KeyEscape)
	keys(w, "bad", fyne.KeyReturn)
	if !g.Editing() || g.Problem() != "not that" {
		t.Errorf("a refused text closed the cell, or said %q", g.Problem())
	}
	keys(w, "ge", fyne.KeyDown, fyne.KeyF2)
	keys(w, "!")
	w.Canvas().Unfocus()
	if want := (map[Place]string{{0, 0}: "好瓜", {0, 1}: "b", {1, 0}: "badge", {2, 0}: "2:0!"}); !reflect.DeepEqual(typed, want) {
		t.Errorf("typed %v, want %v", typed, want)
	}
}

func TestSelectingAndCopying(t *testing.T) {
	g, w := show(t, numbered(50, 4))
	clipboard := fyne.CurrentApp().Clipboard()
	drag(g, g.Centre(Place{2, 2}), g.Centre(Place{1, 1}))
	if g.Copy(); clipboard.Content() != "1:1\t1:2\n2:1\t2:2" {
		t.Errorf("copied %q", clipboard.Content())
	}
	click(g, Place{0, 0})
	g.KeyDown(&fyne.KeyEvent{Name: desktop.KeyShiftLeft})
	keys(w, "", fyne.KeyRight)
	if g.CopyWithHeadings(); clipboard.Content() != "\t列0\t列1\n1\t0:0\t0:1" {
		t.Errorf("copied %q", clipboard.Content())
	}
}

func TestHeadersSizeColumnsAndTakeClicks(t *testing.T) {
	g, _ := show(t, numbered(5, 4))
	tapped := -1
	g.OnHeader = func(column int) { tapped = column }
	drag(g, fyne.NewPos(float32(g.x(1)), 10), fyne.NewPos(float32(g.x(0))+200, 10))
	g.Update(numbered(6, 4))
	if click(g, Place{-1, 2}); tapped != 2 || g.x(1)-g.x(0) != 200 {
		t.Errorf("tapped column %d, and the first is %g wide", tapped, g.x(1)-g.x(0))
	}
	if g.wheel.Visible() {
		t.Error("a table that fits keeps the wheel from its page")
	}
}

func TestAnyBlockSurvivesTheClipboard(t *testing.T) {
	pieces := []string{"", "a", `"`, "\t", "\n", "瓜", " ", `""`}
	g, _ := show(t, Content{})
	for seed := range 300 {
		rng := testkit.Rand(seed)
		rows, header := make([][]string, 1+rng.IntN(3)), make([]string, 1+rng.IntN(3))
		for i := range rows {
			for range header {
				rows[i] = append(rows[i], pieces[rng.IntN(len(pieces))]+pieces[rng.IntN(len(pieces))])
			}
		}
		rows[len(rows)-1][0] += "z" // An empty last line is only the end of the one before.
		g.SetContent(StringContent(header, rows))
		g.SelectAll()
		g.Copy()
		if got := splitBlock(fyne.CurrentApp().Clipboard().Content()); !reflect.DeepEqual(got, rows) {
			t.Fatalf("%q came back as %q", rows, got)
		}
	}
}

func TestAnEmptyGridTakesAnyGesture(t *testing.T) {
	for _, content := range []Content{{}, numbered(0, 3)} {
		g, w := show(t, content)
		g.OnEdit = func(Place, string) error { t.Error("edited nothing"); return nil }
		drag(g, fyne.NewPos(40, 10), fyne.NewPos(300, 300))
		keys(w, "x", fyne.KeyReturn, fyne.KeyF2, fyne.KeyDown)
		g.SelectAll()
		g.Cut()
		w.Canvas().Capture()
	}
}

func BenchmarkScrollAMillionRows(b *testing.B) {
	g, _ := show(b, numbered(1_000_000, 1000))
	for b.Loop() {
		g.wheel.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -25)})
		g.raster.Generator(1060, 660)
	}
}
