package editor

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render/layout"
)

// patience is how long a network may stay out of sight while it is first laid out.
const patience = 30 * time.Second

// drawable returns the document if it can be drawn. If not, it starts a first layout and returns a blank.
func (e *Editor) drawable(doc *network.Document) *network.Document {
	if doc.Net.Len() == 0 && !doc.Fitted {
		doc = layout.FirstLook(doc).With(func(d *network.Document) { d.Fitted = true })
	}
	if layout.Ready(doc) {
		e.canvas.SetHint(i18n.T("Double-click anywhere to add a node"),
			i18n.T("Or drag one in from the left. Then join nodes by dragging their blue handles."))
		return doc
	}
	e.canvas.SetHint("", i18n.T("Arranging…"))
	e.arranging.Is(e.host.Go("", func(ctx context.Context) func() {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		placed, err := layout.PlaceLegibly(ctx, doc)
		if err != nil {
			placed = layout.Shelve(doc)
		}
		return func() {
			if item, _ := e.host.Project().Item(e.item.ID); item.Network == doc {
				e.store("", placed)
				e.canvas.Fit()
			}
			if errors.Is(err, context.DeadlineExceeded) {
				e.host.Status(i18n.T("This network is slow to arrange, so its nodes are set in rows. Choose Arrange to wait for a layout."))
			} else if err != nil {
				e.host.Fail(err)
			}
		}
	}))
	return network.NewDocument("")
}

// arrange lays the network out afresh.
func (e *Editor) arrange(direction layout.Direction) {
	e.relayout(i18n.T("Arrange"), func(ctx context.Context, doc *network.Document) (*network.Document, error) {
		return layout.Arrange(ctx, doc, direction)
	})
}

// showBars shows nodes as bars or as names, and makes room for them.
func (e *Editor) showBars(bars bool) {
	if bars == e.doc.Bars {
		e.arranging.Stop()
		return
	}
	e.relayout(i18n.T("Change view"), func(ctx context.Context, doc *network.Document) (*network.Document, error) {
		return layout.Resize(ctx, doc.With(func(d *network.Document) { d.Bars = bars }))
	})
}

// relayout runs a layout in the background. Only its positions are taken, so edits made meanwhile stay.
func (e *Editor) relayout(label string, work func(context.Context, *network.Document) (*network.Document, error)) {
	if e.Settle(); !e.doc.Fitted {
		return
	}
	before := e.doc
	e.arranging.Is(view.Load(e.host, i18n.T("Arranging…"),
		func(ctx context.Context) (*network.Document, error) { return work(ctx, before) },
		func(laid *network.Document) {
			centres, moved := map[string]network.Point{}, false
			for _, variable := range before.Net.Variables() {
				centre := *laid.Looks[variable.Name].Centre
				centres[variable.Name], moved = centre, moved || centre != *before.Looks[variable.Name].Centre
			}
			e.change(label, func(doc *network.Document) *network.Document {
				return doc.Move(centres).With(func(d *network.Document) {
					if d.Routes, d.Bars = laid.Routes, laid.Bars; slices.Equal(d.Notes, before.Notes) {
						d.Notes = laid.Notes
					}
				})
			})
			if name, ok := e.selected(); moved && ok && laid.Bars != before.Bars {
				e.canvas.Reveal(name)
			} else if moved {
				e.canvas.Fit()
			}
		}))
}
