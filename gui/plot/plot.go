// Package plot is the widget that shows a chart. Dragging zooms, and a button exports the picture.
package plot

import (
	"cmp"
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/render"
	"github.com/credence-bn/credence/render/chart"
)

// A Plot shows a chart in the colours of the theme, at whatever size it is given.
type Plot struct {
	widget.BaseWidget
	host  view.Host
	chart chart.Chart
	// zoomX and zoomY are zero unless the user has zoomed in.
	zoomX, zoomY chart.Range
	// version counts the changes to what is shown.
	version int
	// frame is the layout on screen, or nil before the first.
	frame *chart.Frame
	// band is the rectangle being dragged out, from Min to Max in either direction, or nil.
	band *render.Rect

	export, whole *widget.Button
	selection     fyne.CanvasObject
}

// New returns a plot of a chart. Attach it to a host, unless the chart is small and needs no export.
func New(c chart.Chart) *Plot {
	p := &Plot{chart: c, selection: view.Ground(theme.ColorNameSelection, 0)}
	p.export = &widget.Button{Icon: theme.DownloadIcon(), Importance: widget.LowImportance, OnTapped: p.Export}
	p.whole = &widget.Button{Icon: theme.ZoomFitIcon(), Importance: widget.LowImportance, OnTapped: p.ResetZoom}
	p.export.Hidden, p.whole.Hidden = true, true
	p.selection.Hide()
	p.ExtendBaseWidget(p)
	return p
}

// Attach lets the plot export its picture, and draw large charts in the background.
func (p *Plot) Attach(host view.Host) *Plot {
	p.host = host
	p.export.Show()
	return p
}

// Chart is the chart as it is shown, zoom included.
func (p *Plot) Chart() chart.Chart {
	c := p.chart
	c.XRange, c.YRange = cmp.Or(p.zoomX, c.XRange), cmp.Or(p.zoomY, c.YRange)
	return c
}

// SetChart shows another chart. A zoom is kept if the axes have the same labels and fixed ranges as before.
func (p *Plot) SetChart(c chart.Chart) {
	old := p.chart
	p.chart = c
	if c.XLabel == old.XLabel && c.YLabel == old.YLabel && c.XRange == old.XRange && c.XRange != (chart.Range{}) {
		p.zoom(p.zoomX, p.zoomY)
	} else {
		p.ResetZoom()
	}
}

// ResetZoom shows the whole chart.
func (p *Plot) ResetZoom() { p.zoom(chart.Range{}, chart.Range{}) }

func (p *Plot) zoom(x, y chart.Range) {
	p.zoomX, p.zoomY, p.whole.Hidden = x, y, x == chart.Range{}
	p.version++
	p.Refresh()
}

// Export asks where to save the picture, and writes it in the light colours, which suit paper.
func (p *Plot) Export() {
	c := p.Chart()
	p.host.SaveFile(i18n.T("Export the chart"), cmp.Or(c.Title, i18n.T("Chart")), view.PictureFormats(), func(_ context.Context, path string) error {
		return files.WriteScene(path, c.Scene())
	})
}

// zoomable is whether there is a picture, with two axes of numbers.
func (p *Plot) zoomable() bool {
	if p.frame == nil {
		return false
	}
	_, _, ok := p.frame.Values(p.frame.Area)
	return ok
}

// Cursor hints that a rectangle can be dragged out.
func (p *Plot) Cursor() desktop.Cursor {
	if p.zoomable() {
		return desktop.CrosshairCursor
	}
	return desktop.DefaultCursor
}

// Dragged stretches the rectangle to zoom to.
func (p *Plot) Dragged(event *fyne.DragEvent) {
	if !p.zoomable() {
		return
	}
	within := func(at fyne.Position) render.Point {
		q, area := view.Point(at), p.frame.Area
		return render.Pt(min(max(q.X, area.Min.X), area.Max.X), min(max(q.Y, area.Min.Y), area.Max.Y))
	}
	if p.band == nil {
		p.band = &render.Rect{Min: within(event.Position.Subtract(event.Dragged))}
	}
	p.band.Max = within(event.Position)
	r := render.Spanning(p.band.Min, p.band.Max)
	p.selection.Move(fyne.NewPos(float32(r.Min.X), float32(r.Min.Y)))
	p.selection.Resize(fyne.NewSize(float32(r.W()), float32(r.H())))
	p.selection.Show()
}

// DragEnd zooms, unless the rectangle is so small that it was a slip.
func (p *Plot) DragEnd() {
	const slip = 8
	if p.band == nil {
		return
	}
	r := render.Spanning(p.band.Min, p.band.Max)
	p.band = nil
	p.selection.Hide()
	if x, y, ok := p.frame.Values(r); ok && r.W() > slip && r.H() > slip && x.Min < x.Max && y.Min < y.Max {
		p.zoom(x, y)
	}
}

// DoubleTapped undoes the zoom.
func (p *Plot) DoubleTapped(*fyne.PointEvent) { p.ResetZoom() }
