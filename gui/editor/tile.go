package editor

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
)

// A tile is a small button that is drawn as a scene: a tool, a colour, or a state's bar.
type tile struct {
	widget.BaseWidget
	size    fyne.Size
	draw    func(area render.Rect, p render.Palette) []render.Shape
	tapped  func()
	hovered bool
}

func newTile(width, height float32, draw func(render.Rect, render.Palette) []render.Shape, tapped func()) *tile {
	t := &tile{size: fyne.NewSize(width, height), draw: draw, tapped: tapped}
	t.ExtendBaseWidget(t)
	return t
}

func (t *tile) CreateRenderer() fyne.WidgetRenderer {
	raster := view.Drawing(t, func(p render.Palette) render.Scene {
		scene, area := render.Scene{Background: p.Panel}, render.XYWH(0, 0, float64(t.Size().Width), float64(t.Size().Height))
		if t.hovered {
			scene.Add(render.Path{Outline: render.Box(area, 6), Fill: render.Fade(p.Text, 0.07)})
		}
		scene.Add(t.draw(area, p)...)
		return scene
	})
	raster.SetMinSize(t.size)
	return widget.NewSimpleRenderer(raster)
}

func (t *tile) Tapped(*fyne.PointEvent)        { t.tapped() }
func (t *tile) MouseIn(*desktop.MouseEvent)    { t.hovered = true; t.Refresh() }
func (t *tile) MouseMoved(*desktop.MouseEvent) {}
func (t *tile) MouseOut()                      { t.hovered = false; t.Refresh() }
