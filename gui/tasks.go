package gui

import (
	"slices"
	"time"
)

// A task is background work that the status bar shows.
type task struct {
	label string
	// fraction is the share done, or 0 if that is unknown.
	fraction float64
	// cancel is nil for work that must finish.
	cancel func()
	// tick, if set, is called on the UI thread a few times a second.
	tick  func()
	ended chan struct{}
}

// tickEvery is slow because each tick repaints the window, at the cost of the job's own cores.
const tickEvery = 250 * time.Millisecond

// beginTask leaves the status bar to the first tick, so that quick work does not make it flicker.
func (w *Window) beginTask(t *task) {
	w.tasks, t.ended = append(w.tasks, t), make(chan struct{})
	go func() {
		for {
			select {
			case <-t.ended:
				return
			case <-w.host.ctx.Done():
				return
			case <-time.After(tickEvery):
			}
			drawn := make(chan struct{})
			w.host.Post(func() {
				defer close(drawn)
				if t.tick != nil && slices.Contains(w.tasks, t) {
					t.tick()
				}
				w.status.update()
			})
			select { // ticks never pile up behind a busy UI thread
			case <-drawn:
			case <-w.host.ctx.Done():
			}
		}
	}()
}

func (w *Window) endTask(t *task) {
	if i := slices.Index(w.tasks, t); i >= 0 {
		w.tasks = slices.Delete(w.tasks, i, i+1)
		close(t.ended)
		w.status.update()
	}
}
