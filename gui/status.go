package gui

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/view"
)

// A statusBar shows a passing message, and the newest of the tasks.
type statusBar struct {
	w              *Window
	content, busy  *fyne.Container
	message, doing *view.Text
	meter          *meter
	cancel         *widget.Button
	fade           *time.Timer
}

// messageLife is how long a message stays.
const messageLife = 12 * time.Second

func newStatusBar(w *Window) *statusBar {
	s := &statusBar{w: w, message: view.Muted("").Clipped(), doing: view.Body("").Clipped(), meter: newMeter()}
	s.cancel = view.Flat(i18n.T("Cancel"), theme.CancelIcon(), func() {
		if n := len(w.tasks); n > 0 && w.tasks[n-1].cancel != nil {
			w.tasks[n-1].cancel()
		}
	})
	s.busy = view.Flush(nil, nil, view.Wide(160, s.meter.content), s.cancel, view.Wide(380, s.doing))
	s.content = view.Panel(view.Inset(0, 8, view.Flush(nil, nil, nil, s.busy, s.message)))
	s.update()
	return s
}

func (s *statusBar) say(message string) {
	s.message.SetText(message)
	if s.fade != nil {
		s.fade.Stop()
	}
	s.fade = time.AfterFunc(messageLife, func() {
		s.w.host.Post(func() {
			if s.message.String() == message { // a newer one may have overtaken this call
				s.message.SetText("")
			}
		})
	})
}

func (s *statusBar) update() {
	tasks := s.w.tasks
	if idle := len(tasks) == 0; idle != s.busy.Hidden {
		s.busy.Hidden = idle
		s.content.Refresh()
	}
	if len(tasks) == 0 {
		return
	}
	t := tasks[len(tasks)-1]
	if len(tasks) > 1 {
		s.doing.SetText(i18n.T("%s (and %d more)", t.label, len(tasks)-1))
	} else {
		s.doing.SetText(t.label)
	}
	s.meter.show(t.fraction)
	view.Enable(s.cancel, t.cancel != nil)
}

// A meter is a thin progress bar. Fyne's endless one would repaint the whole window sixty times a second.
type meter struct {
	content  *fyne.Container
	from, to float32
}

func newMeter() *meter {
	m := new(meter)
	m.content = container.New(m, view.Ground(theme.ColorNameSeparator, 3), view.Ground(theme.ColorNamePrimary, 3))
	return m
}

// show fills a share of the bar or, if that is unknown, moves a short piece along it.
func (m *meter) show(fraction float64) {
	if m.from, m.to = 0, float32(min(fraction, 1)); fraction <= 0 {
		const steps = 10
		m.from = float32(time.Now().UnixNano()/int64(tickEvery)%steps) / (steps + 2)
		m.to = m.from + 3.0/(steps+2)
	}
	m.content.Refresh()
}

func (m *meter) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(40, 6) }

func (m *meter) Layout(parts []fyne.CanvasObject, size fyne.Size) {
	top := (size.Height - 6) / 2
	parts[0].Move(fyne.NewPos(0, top))
	parts[0].Resize(fyne.NewSize(size.Width, 6))
	parts[1].Move(fyne.NewPos(m.from*size.Width, top))
	parts[1].Resize(fyne.NewSize((m.to-m.from)*size.Width, 6))
}
