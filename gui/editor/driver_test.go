package editor

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/testkit"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view/viewtest"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/render"
)

// A user works an editor with the events that Fyne's desktop driver would send.
type user struct {
	*Editor
	t    testing.TB
	host *viewtest.Host
	// keys are held down during presses.
	keys fyne.KeyModifier
}

func open(t testing.TB, doc *network.Document) *user {
	item := projects.NewNetwork("Test", doc)
	host := viewtest.New(t, item)
	u := &user{Editor: New(host, item), t: t, host: host}
	host.Show(u.Editor, item.ID)
	return u
}

// sprinkler is Pearl's example: Cloudy causes Sprinkler and Rain, and they cause Wet.
func sprinkler() *network.Document {
	doc := network.NewDocument("Sprinkler").With(func(d *network.Document) { d.Bars, d.Fitted = true, true })
	for _, node := range []struct {
		name    string
		x, y    float64
		parents []string
		table   []float64
	}{
		{"Cloudy", 0, 0, nil, []float64{.5, .5}},
		{"Sprinkler", -130, 130, []string{"Cloudy"}, []float64{.1, .9, .5, .5}},
		{"Rain", 130, 150, []string{"Cloudy"}, []float64{.8, .2, .2, .8}},
		{"Wet", 20, 280, []string{"Sprinkler", "Rain"}, []float64{.99, .01, .9, .1, .9, .1, 0, 1}},
	} {
		doc = testkit.Must(doc.AddNode(node.name, []string{"yes", "no"}, &network.Point{X: node.x, Y: node.y}))
		for _, parent := range node.parents {
			doc = testkit.Must(doc.AddArc(parent, node.name))
		}
		doc = testkit.Must(doc.SetTable(node.name, node.table))
	}
	return doc
}

// saved is the document as the project has it.
func (u *user) saved() *network.Document { return u.host.Item().Network }

func (u *user) index(name string) int {
	v, ok := u.doc.Net.Index(name)
	if !ok {
		u.t.Fatalf("no node %q", name)
	}
	return v
}

func (u *user) box(name string) render.Rect { return u.canvas.Figure().Nodes[u.index(name)].Box }

func (u *user) title(name string) fyne.Position {
	return u.canvas.PositionOf(u.canvas.Figure().Header(u.index(name)).Centre())
}

func (u *user) state(name string, k int) fyne.Position {
	return u.canvas.PositionOf(u.canvas.Figure().Row(u.index(name), k).Centre())
}

func (u *user) handle(name string) fyne.Position {
	return u.canvas.PositionOf(render.Pt(u.box(name).Max.X, u.box(name).Centre().Y)).AddXY(11, 0)
}

func (u *user) arc(from, to string) fyne.Position {
	return u.canvas.PositionOf(u.box(from).Centre().Towards(u.box(to).Centre(), 0.5))
}

func (u *user) event(button desktop.MouseButton, at fyne.Position) *desktop.MouseEvent {
	return &desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: at, AbsolutePosition: at}, Button: button, Modifier: u.keys}
}

// hold presses at the first point and drags through the others.
func (u *user) hold(path ...fyne.Position) {
	u.canvas.MouseMoved(u.event(0, path[0]))
	u.canvas.MouseDown(u.event(desktop.MouseButtonPrimary, path[0]))
	for _, at := range path[1:] {
		u.canvas.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: at}})
	}
}

func (u *user) drag(path ...fyne.Position) {
	u.hold(path...)
	u.canvas.MouseUp(u.event(desktop.MouseButtonPrimary, path[len(path)-1]))
	u.host.Wait()
}

func (u *user) click(at fyne.Position) { u.drag(at) }

func (u *user) doubleClick(at fyne.Position) {
	u.click(at)
	u.click(at)
}

func (u *user) press(keys ...fyne.KeyName) {
	for _, key := range keys {
		u.host.Window().Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: key})
	}
	u.host.Wait()
}

func (u *user) write(text string) {
	for _, char := range text {
		u.host.Window().Canvas().Focused().TypedRune(char)
	}
}

func (u *user) enter(text string) {
	u.write(text)
	u.press(fyne.KeyReturn)
}

// overtype selects the text of the inspector's nth field that shows old, and types over it.
func (u *user) overtype(old string, n int, text string) {
	matching := slices.DeleteFunc(slices.Clone(u.inspector.fields), func(f *field) bool { return f.Text != old })
	u.host.Window().Canvas().Focus(matching[n])
	matching[n].TypedShortcut(&fyne.ShortcutSelectAll{})
	u.write(text)
}

// choose follows labels through a menu and its submenus.
func (u *user) choose(items []*fyne.MenuItem, labels ...string) {
	i := slices.IndexFunc(items, func(item *fyne.MenuItem) bool { return item.Label == labels[0] && !item.Disabled })
	switch {
	case i < 0:
		u.t.Fatalf("no menu item %q", labels[0])
	case len(labels) > 1:
		u.choose(items[i].ChildMenu.Items, labels[1:]...)
	default:
		items[i].Action()
		u.host.Wait()
	}
}

func (u *user) context(labels ...string) { u.choose(u.contextItems(render.Point{}), labels...) }

// pick chooses an option in whichever of the inspector's lists has it.
func (u *user) pick(option string) {
	for _, object := range test.LaidOutObjects(u.inspector.content) {
		if list, ok := object.(*modal.Select); ok && slices.Contains(list.Options, option) {
			list.SetSelected(option)
			u.host.Wait()
			return
		}
	}
	u.t.Fatalf("no option %q", option)
}

func (u *user) wantBar(name string, want float64) {
	u.t.Helper()
	if got := u.canvas.Figure().Beliefs[u.index(name)][0]; got < want-5e-5 || got > want+5e-5 {
		u.t.Errorf("the first bar of %s shows %.5f, want %.5f", name, got, want)
	}
}

func (u *user) wantSelected(names ...string) {
	u.t.Helper()
	if got := slices.Sorted(slices.Values(u.canvas.Selection().Nodes)); !slices.Equal(got, names) {
		u.t.Errorf("selected %v, want %v", got, names)
	}
}

func (u *user) hasArc(from, to string) bool {
	return u.saved().Net.Graph().HasArc(u.index(from), u.index(to))
}
