//go:build linux || darwin

package gui

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"golang.org/x/sys/unix"

	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/projects"
)

// A walker is a user who tries everything, and times the UI thread.
type walker struct {
	*user
	longest map[string]hold
}

// A hold is one call on the UI thread and the frame after it. The clock also counts waiting, for a core too.
type hold struct{ cpu, clock time.Duration }

func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now)
	return time.Duration(now.Nano())
}

// paint does the part of a frame that needs no graphics card: it measures every object, and draws every raster.
func (w *walker) paint() {
	for _, root := range append(w.canvas().Overlays().List(), w.window.Content()) {
		for _, object := range within[fyne.CanvasObject](root) {
			object.MinSize()
			if raster, ok := object.(*canvas.Raster); ok {
				raster.Generator(int(raster.Size().Width), int(raster.Size().Height))
			}
		}
	}
}

// time takes each step, and all that it posts, as holds of one action.
func (w *walker) time(action string, steps ...func()) {
	measure := func(f func()) {
		cpu, clock, worst := threadTime(), time.Now(), w.longest[action]
		pprof.Do(w.t.Context(), pprof.Labels("action", action), func(context.Context) { f(); w.paint() })
		w.longest[action] = hold{max(worst.cpu, threadTime()-cpu), max(worst.clock, time.Since(clock))}
	}
	for _, step := range steps {
		for measure(step); len(w.tasks)+w.errands > 0; {
			measure(<-w.posted)
		}
	}
	if strings.Contains(w.dialogText(), "crash.log") {
		w.t.Error(action, w.dialogText())
	}
}

func (w *walker) report(b *testing.B) {
	actions := slices.SortedFunc(maps.Keys(w.longest), func(a, b string) int { return cmp.Compare(w.longest[b].cpu, w.longest[a].cpu) })
	var clock time.Duration
	for _, action := range actions {
		h := w.longest[action]
		b.Logf("%5d ms (%d by the clock)  %s", h.cpu.Milliseconds(), h.clock.Milliseconds(), action)
		clock = max(clock, h.clock)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(actions)), "actions")
	b.ReportMetric(float64(w.longest[actions[0]].cpu.Milliseconds()), "worst-cpu-ms")
	b.ReportMetric(float64(clock.Milliseconds()), "worst-clock-ms")
}

func (w *walker) escape() {
	for top := w.canvas().Overlays().Top(); top != nil; top = w.canvas().Overlays().Top() {
		w.canvas().Overlays().Remove(top)
	}
}

// try times an action, and then its undoing and redoing. It leaves the project and the tab as they were.
func (w *walker) try(action string, ready func(), steps ...func()) {
	tab, before := w.tabs.current.page, w.project()
	w.time(action, steps...)
	w.escape()
	if _, edited := w.history.UndoLabel(); edited {
		w.time(action+", undo and redo", w.undo, w.redo)
	}
	if w.tabs.current.settle() != "" { // what was typed is refused, and would stop every later action
		w.tabs.drop(w.tabs.current)
	}
	w.time("go back", func() {})
	w.history = projects.NewHistory(before)
	w.time("go back", w.changed, func() { w.tabs.openPage(tab) }, ready)
}

// tryAll tries the commands of the menus and the controls of the view, each from the state that ready brings about.
func (w *walker) tryAll(state string, ready func()) {
	w.history = projects.NewHistory(w.project())
	w.time(state, ready)
	elsewhere := []string{"New project", "Quit", "Light", "Dark", "As the system", "English", "简体中文", "Clear this list"}
	for _, item := range slices.Concat(w.exampleMenu(), w.classroomPages()) {
		elsewhere = append(elsewhere, item.Label)
	}
	for _, item := range commandsIn(w.window.MainMenu().Items...) {
		name := state + ", menu: " + item.Label
		if strings.HasSuffix(item.Label, "…") { // a form is the same whatever is selected
			name = "menu: " + item.Label
		}
		_, tried := w.longest[name]
		if item.Action != nil && !item.Disabled && !tried && !slices.Contains(elsewhere, item.Label) && !filepath.IsAbs(item.Label) {
			w.try(name, ready, w.canvas().Unfocus, func() {
				for _, now := range commandsIn(w.window.MainMenu().Items...) {
					if now.Label == item.Label {
						now.Action()
					}
				}
			}, w.openLists)
		}
	}
	w.tryControls(state, ready)
}

// openLists drops down the lists of a dialog.
func (w *walker) openLists() {
	if modal.Top(w.canvas()) != nil {
		for _, list := range within[fyne.Tappable](w.front()) {
			if _, ok := list.(interface{ SelectedIndex() int }); ok {
				list.Tapped(&fyne.PointEvent{})
				return
			}
		}
	}
}

func (w *walker) tryControls(state string, ready func()) {
	w.history = projects.NewHistory(w.project())
	w.time(state, ready)
	w.tryPage(state, ready)
	for _, tabs := range within[*container.AppTabs](w.tabs.current.frame) {
		for i, page := range tabs.Items[1:] {
			show := func() { ready(); within[*container.AppTabs](w.tabs.current.frame)[0].SelectIndex(i + 1) }
			w.time(state+", "+page.Text, show)
			w.tryPage(state+", "+page.Text, show)
		}
	}
}

// tryPage finds each control afresh, since trying the last may have rebuilt the view.
func (w *walker) tryPage(state string, ready func()) {
	tried := map[string]int{}
	for i := 0; ; i++ {
		controls := within[fyne.Focusable](w.tabs.current.frame)
		if i >= len(controls) {
			return
		}
		for n := 0; i < len(controls) && n < len(w.waysToUse(controls[i])); n++ {
			way := w.waysToUse(controls[i])[n]
			if tried[way.name]++; tried[way.name] <= 3 { // the rows of a list are alike
				w.try(state+", "+way.name, ready, way.steps...)
			}
			controls = within[fyne.Focusable](w.tabs.current.frame)
		}
	}
}
