package diagram

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/render/figure"
	"github.com/credence-bn/credence/render/layout"
)

// A Preview shows the graph of a network, or of two compared, that can be panned and zoomed but not
// edited. It lays out in the background, and keeps the whole graph in view.
type Preview struct {
	widget.BaseWidget
	host   view.Host
	canvas *Canvas
	// next waits while a layout is under way, so that a stream of documents cannot starve the picture.
	next func(context.Context) (figure.Comparison, error)
	busy bool
	// Stop gives up the layout under way, for a preview that will not be shown again.
	Stop func()
}

// NewPreview makes an empty preview.
func NewPreview(host view.Host) *Preview {
	p := &Preview{host: host, canvas: New(nil), Stop: func() {}}
	p.ExtendBaseWidget(p)
	return p
}

// CreateRenderer is for Fyne.
func (p *Preview) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(p.canvas) }

// PassWheelTo makes the mouse wheel scroll the page that holds the preview, rather than zoom.
func (p *Preview) PassWheelTo(page func(*fyne.ScrollEvent)) { p.canvas.wheel = page }

// SetDocument shows a network by its nodes' names. It may be called as often as a search finds a better one.
func (p *Preview) SetDocument(doc *network.Document) {
	if doc == nil {
		return
	}
	p.request(func(ctx context.Context) (figure.Comparison, error) {
		placed, err := layout.Place(ctx, doc.With(func(d *network.Document) { d.Bars, d.Evidence, d.Notes = false, nil, nil }))
		if err == nil && doc.Bars {
			placed, err = layout.Resize(ctx, placed) // names need less room
		}
		return figure.Comparison{Doc: placed}, err
	})
}

// Compare shows the second network, with the arcs that it has added to the first, lost and reversed.
func (p *Preview) Compare(first, second *network.Document) {
	p.request(func(ctx context.Context) (figure.Comparison, error) {
		c, err := figure.Compare(first.Net, second.Net)
		if err == nil {
			c.Doc, err = layout.Arrange(ctx, c.Doc, layout.TopDown, c.Lost...)
		}
		return c, err
	})
}

func (p *Preview) request(prepare func(context.Context) (figure.Comparison, error)) {
	if p.busy {
		p.next = prepare
		return
	}
	p.busy, p.next = true, nil
	p.canvas.SetHint("", i18n.T("Arranging…"))
	p.Stop = p.host.Go("", func(ctx context.Context) func() {
		c, err := prepare(ctx)
		return func() {
			if p.busy = false; err != nil {
				p.canvas.SetAlert(err.Error())
			} else {
				p.canvas.SetAlert("")
				p.canvas.SetDocument(c.Doc, figure.Options{Changes: c.Changes})
			}
			p.canvas.SetHint("", "")
			if p.next != nil {
				p.request(p.next)
			}
		}
	})
}

// Export asks where to save the picture, and writes it.
func (p *Preview) Export() { p.canvas.Export(p.host, i18n.T("network")) }

// Export asks where to save the picture as it is on screen, or the graph as DOT, and writes it.
func (c *Canvas) Export(host view.Host, name string) {
	doc, options := c.figure.Doc, c.figure.Options
	formats := append(view.PictureFormats(), view.Format{Name: i18n.T("Graphviz graph"), Extension: ".dot"})
	host.SaveFile(i18n.T("Export picture"), name, formats, func(ctx context.Context, path string) error {
		_, err := files.WriteFigure(ctx, path, doc, options)
		return err
	})
}
