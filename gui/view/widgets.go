package view

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/render"
)

// Empty fills a view that has nothing to show yet: what it is for, and buttons for what to do next.
func Empty(title, hint string, actions ...fyne.CanvasObject) fyne.CanvasObject {
	return container.NewVBox(layout.NewSpacer(), Column(460, Tight(Subtitle(title).Centred().Wrapped(), Muted(hint).Centred().Wrapped())),
		container.NewCenter(container.NewHBox(actions...)), layout.NewSpacer())
}

// Notice shows notes on a tinted ground. With none it is hidden.
func Notice(notes ...string) fyne.CanvasObject {
	lines := Tight()
	for _, note := range notes {
		lines.Add(Body(note).Wrapped())
	}
	icon := container.NewVBox(Inset(6, 0, Icon(theme.InfoIcon())))
	notice := container.NewStack(Ground(ColorNotice, 6), Inset(4, 10, container.NewBorder(nil, nil, icon, nil, lines)))
	notice.Hidden = len(notes) == 0
	return notice
}

// Panel puts content on the ground of side panels and bars.
func Panel(content fyne.CanvasObject) *fyne.Container {
	return container.NewStack(Ground(ColorPanel, 0), content)
}

// Card puts content in a rounded box.
func Card(content fyne.CanvasObject) *fyne.Container {
	return container.NewStack(Ground(ColorPanel, 8), Inset(6, 8, content))
}

// Ground is a rectangle whose colour follows the theme.
func Ground(colour fyne.ThemeColorName, radius float32) fyne.CanvasObject {
	g := &ground{colour: colour, box: canvas.Rectangle{CornerRadius: radius}}
	g.ExtendBaseWidget(g)
	return g
}

type ground struct {
	widget.BaseWidget
	colour fyne.ThemeColorName
	box    canvas.Rectangle
}

func (g *ground) CreateRenderer() fyne.WidgetRenderer {
	g.box.FillColor = theme.Color(g.colour)
	return widget.NewSimpleRenderer(&g.box)
}

func (g *ground) Refresh() {
	g.box.FillColor = theme.Color(g.colour)
	g.BaseWidget.Refresh()
}

// Primary is the button that a view most expects to be pressed.
func Primary(label string, icon fyne.Resource, tapped func()) *widget.Button {
	return &widget.Button{Text: label, Icon: icon, OnTapped: tapped, Importance: widget.HighImportance}
}

// Flat is a button with no ground of its own, for toolbars.
func Flat(label string, icon fyne.Resource, tapped func()) *widget.Button {
	return &widget.Button{Text: label, Icon: icon, OnTapped: tapped, Importance: widget.LowImportance}
}

// Enable enables or disables a widget, and redraws it only if that is a change.
func Enable(w fyne.Disableable, enabled bool) {
	if enabled && w.Disabled() {
		w.Enable()
	} else if !enabled && !w.Disabled() {
		w.Disable()
	}
}

// Accented is an icon in the theme's accent colour.
func Accented(icon fyne.Resource) fyne.Resource {
	return theme.NewColoredResource(icon, theme.ColorNamePrimary)
}

// SetVisible shows or hides an object.
func SetVisible(object fyne.CanvasObject, visible bool) {
	if visible {
		object.Show()
	} else {
		object.Hide()
	}
}

// Press shows a flat button as held down, with the given importance, or lets it up.
func Press(b *widget.Button, importance widget.Importance, pressed bool) {
	if !pressed {
		importance = widget.LowImportance
	}
	if b.Importance != importance {
		b.Importance = importance
		b.Refresh()
	}
}

// PopUp shows a menu at a place in the window.
func PopUp(c fyne.Canvas, at fyne.Position, items ...*fyne.MenuItem) {
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", items...), c, at)
}

// Submenu is a menu's item that opens another menu.
func Submenu(label string, items ...*fyne.MenuItem) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, ChildMenu: fyne.NewMenu("", items...), Disabled: len(items) == 0}
}

// MenuButton drops down a menu, which is made as it opens.
func MenuButton(host Host, label string, items func() []*fyne.MenuItem) *widget.Button {
	b := Flat(label, theme.MenuDropDownIcon(), nil)
	b.IconPlacement = widget.ButtonIconTrailingText
	b.OnTapped = func() {
		PopUp(host.Window().Canvas(), fyne.CurrentApp().Driver().AbsolutePositionForObject(b).AddXY(0, b.Size().Height), items()...)
	}
	return b
}

// Drawing is a widget's face as a scene, in the widget's own units and the colours of the theme.
func Drawing(of fyne.Widget, scene func(render.Palette) render.Scene) *canvas.Raster {
	var rasteriser render.Rasteriser
	pixels := new(image.RGBA)
	raster := canvas.NewRaster(func(width, height int) image.Image {
		if area := image.Rect(0, 0, width, height); pixels.Rect != area {
			pixels = image.NewRGBA(area)
		}
		if units := of.Size().Width; units > 0 {
			rasteriser.Draw(pixels, scene(Palette()), render.Viewport{Scale: float64(width) / float64(units)})
		}
		return pixels
	})
	raster.ScaleMode = canvas.ImageScalePixels
	return raster
}

// Point is a position as scenes have it.
func Point(at fyne.Position) render.Point { return render.Pt(float64(at.X), float64(at.Y)) }

// Icon is widget.NewIcon for a view, which outlasts a change of theme: Fyne's keeps its colours when refreshed.
func Icon(resource fyne.Resource) fyne.CanvasObject {
	picture := canvas.NewImageFromResource(resource)
	picture.FillMode = canvas.ImageFillContain
	picture.SetMinSize(fyne.NewSquareSize(theme.IconInlineSize()))
	return picture
}
