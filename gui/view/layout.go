package view

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// Page stacks sections in a scrolling column with margins.
func Page(sections ...fyne.CanvasObject) *container.Scroll {
	return container.NewVScroll(Inset(14, 20, container.New(layout.NewCustomPaddedVBoxLayout(10), sections...)))
}

// Inset gives content margins.
func Inset(vertical, horizontal float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(vertical, vertical, horizontal, horizontal), content)
}

// Tight stacks lines of text closely, by overlapping their padding.
func Tight(lines ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedVBoxLayout(-8), lines...)
}

// Column centres content, and keeps it no wider than width.
func Column(width float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(columnLayout(width), content)
}

type columnLayout float32

func (columnLayout) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[0].MinSize() }

func (c columnLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := min(size.Width, max(float32(c), objects[0].MinSize().Width))
	objects[0].Resize(fyne.NewSize(width, size.Height))
	objects[0].Move(fyne.NewPos((size.Width-width)/2, 0))
}

// Wide makes content at least width wide.
func Wide(width float32, content fyne.CanvasObject) *fyne.Container {
	return AtLeast(fyne.NewSize(width, 0), content)
}

// AtLeast makes content at least this large.
func AtLeast(size fyne.Size, content fyne.CanvasObject) *fyne.Container {
	strut := canvas.NewRectangle(color.Transparent)
	strut.SetMinSize(size)
	return container.NewStack(strut, content)
}

// Flush is container.NewBorder with no gaps between the parts. Any of the edges may be nil.
func Flush(top, bottom, left, right, middle fyne.CanvasObject) *fyne.Container {
	c := container.NewBorder(top, bottom, left, right, middle)
	c.Layout = flushLayout{top, bottom, left, right, middle}
	return c
}

type flushLayout struct{ top, bottom, left, right, middle fyne.CanvasObject }

func leastSize(o fyne.CanvasObject) fyne.Size {
	if o == nil || !o.Visible() {
		return fyne.Size{}
	}
	return o.MinSize()
}

func (f flushLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	top, bottom, left, right, middle := leastSize(f.top), leastSize(f.bottom), leastSize(f.left), leastSize(f.right), leastSize(f.middle)
	return fyne.NewSize(max(top.Width, bottom.Width, left.Width+middle.Width+right.Width),
		top.Height+bottom.Height+max(left.Height, middle.Height, right.Height))
}

func (f flushLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	place := func(o fyne.CanvasObject, x, y, width, height float32) {
		if o != nil {
			o.Move(fyne.NewPos(x, y))
			o.Resize(fyne.NewSize(width, height))
		}
	}
	top, bottom, left, right := leastSize(f.top).Height, leastSize(f.bottom).Height, leastSize(f.left).Width, leastSize(f.right).Width
	between := size.Height - top - bottom
	place(f.top, 0, 0, size.Width, top)
	place(f.bottom, 0, size.Height-bottom, size.Width, bottom)
	place(f.left, 0, top, left, between)
	place(f.right, size.Width-right, top, right, between)
	place(f.middle, left, top, size.Width-left-right, between)
}

// Fill makes content all that a container holds.
func Fill(holder *fyne.Container, content fyne.CanvasObject) {
	holder.Objects = []fyne.CanvasObject{content}
	holder.Refresh()
}
