package view

import (
	"context"

	"github.com/credence-bn/credence/engine/network"
)

// Load is Host.Go for work that gives a value or fails. A failure is shown, unless it was cancelled.
func Load[T any](host Host, label string, work func(context.Context) (T, error), then func(T)) (cancel func()) {
	return host.Go(label, func(ctx context.Context) func() {
		value, err := work(ctx)
		if err != nil {
			return func() { host.Fail(err) }
		}
		return func() { then(value) }
	})
}

// Latest is background work of which only the newest matters. The zero value has none.
type Latest struct{ cancel func() }

// Is takes the result of Host.Go or Load, and cancels the work before it.
func (l *Latest) Is(cancel func()) {
	if l.cancel != nil {
		l.cancel()
	}
	l.cancel = cancel
}

// Stop cancels the work, if there is any.
func (l *Latest) Stop() { l.Is(nil) }

// An Edit makes a new value of an old one.
type Edit[T any] struct {
	Label string
	// Slow sends Make to the background, so it must read nothing that the UI thread writes.
	Slow bool
	Make func(context.Context, T) (T, error)
	// Done takes the outcome, on the UI thread.
	Done func(T, error)
}

// Edits makes edits of a value in the order in which they come, without the window waiting for slow ones.
type Edits[T comparable] struct {
	Host Host
	// Now gives the present value. If that changes during an edit, the edit is made again of the new one.
	Now func() T

	waiting []Edit[T]
	running Latest
}

// Add makes an edit before it returns, unless it is slow or others are waiting.
func (q *Edits[T]) Add(e Edit[T]) {
	if !e.Slow && !q.Busy() {
		e.Done(e.Make(context.Background(), q.Now()))
	} else if q.waiting = append(q.waiting, e); len(q.waiting) == 1 {
		q.start()
	}
}

// Busy reports whether any edit has yet to be made.
func (q *Edits[T]) Busy() bool { return len(q.waiting) > 0 }

// Drop gives up the edits that have yet to be made.
func (q *Edits[T]) Drop() {
	q.waiting = nil
	q.running.Stop()
}

func (q *Edits[T]) start() {
	e, before := q.waiting[0], q.Now()
	q.running.Is(q.Host.Change(e.Label, func(ctx context.Context) (then func()) {
		defer func() {
			if then == nil { // a panic must not leave later edits waiting for ever
				q.Host.Post(q.Drop)
			}
		}()
		after, err := e.Make(ctx, before)
		return func() {
			if q.Now() != before {
				q.start()
				return
			}
			q.waiting = q.waiting[1:]
			more := q.Busy()
			if e.Done(after, err); more && q.Busy() {
				q.start()
			}
		}
	}))
}

// Heavy reports whether an edit of a network's tables may be slow. Edits read every table, and a new parent
// multiplies one by its states.
func Heavy(doc *network.Document) bool {
	const quickCells, cellsToADraft = 2_000_000, 50
	cells, largest, mostStates := 0, 0, 0
	for v := range doc.Net.Len() {
		node := doc.Net.Node(v)
		cells += len(node.CPT) + cellsToADraft*len(doc.Drafts[node.Name])
		largest, mostStates = max(largest, len(node.CPT)), max(mostStates, len(node.States))
	}
	return cells+largest*mostStates > quickCells
}
