package gui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/testkit"
	"github.com/credence-bn/credence/gui/editor"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
)

// manyRows opens a table whose corrections are made in the background.
func (u *user) manyRows() *grid.Grid {
	u.openFiles(u.file("rows.csv", "a,b\n"+strings.Repeat("x,y\ny,x\n", 20_000)))
	u.idle()
	return within[*grid.Grid](u.front())[0]
}

func TestSavingAndClosingWaitForCorrections(t *testing.T) {
	u := newUser(t)
	cells, path := u.manyRows(), u.saveAsNew()
	_ = cells.OnEdit(grid.Place{Row: 1}, "first")
	_ = cells.OnEdit(grid.Place{Row: 1}, "second")
	u.choose("File", "Save")
	u.choose("File", "Close tab")
	u.idle()
	saved, _, err := projects.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	if got := saved.Items()[0].Table.Columns()[0].Cell(1); got != "second" || u.tabs.currentItem().ID != "" || u.history.Unsaved() {
		t.Errorf("the file has %q, and the tab in view is %q", got, u.tabs.current.title)
	}
}

func TestUndoTakesBackACorrectionThatIsStillBeingMade(t *testing.T) {
	u := newUser(t)
	_ = u.manyRows().OnEdit(grid.Place{}, "new")
	u.press("Undo")
	u.idle()
	u.has("rows")
	if u.press("Redo"); u.tabs.currentItem().Table.Columns()[0].Cell(0) != "new" {
		t.Error("Redo did not bring it back")
	}
}

func TestEditsOfHugeTablesKeepTheirOrderAndWhatIsDoneMeanwhile(t *testing.T) {
	u := newUser(t)
	item := u.add(projects.NewNetwork("Huge", family(4, 9)))
	u.idle()
	canvas := u.tabs.current.view.(*editor.Editor).Canvas()
	canvas.Reveal("Child")
	canvas.Cut()
	canvas.Reveal("P0")
	canvas.ToggleEvidence(1, 2, false)
	if u.tabs.currentItem().Network.Net.Len() != 10 {
		t.Fatal("the window waited for the edit")
	}
	u.idle()
	canvas.Paste()
	canvas.SelectAll()
	canvas.Copy()
	u.newNetwork()
	item, _ = u.item(item.ID)
	item.Name = "Renamed"
	u.host.Edit("Rename", item)
	u.idle()
	item, _ = u.item(item.ID)
	if doc := item.Network; item.Name != "Renamed" || doc.Net.Node(9).Name != "Child" || len(doc.Net.Node(9).Parents) != 0 || len(doc.Evidence) != 1 {
		t.Errorf("%s has %v, with the evidence %v", item.Name, doc.Net.Variables(), doc.Evidence)
	}
}

func TestTablesTooLargeForTheClipboardArePastedWhole(t *testing.T) {
	u, doc := newUser(t), family(4, 8)
	u.add(projects.NewNetwork("Large", doc))
	u.idle()
	u.choose("Edit", "Select all")
	u.choose("Edit", "Copy")
	u.idle()
	u.press("New network")
	u.choose("Edit", "Paste")
	u.idle()
	if net := u.tabs.currentItem().Network.Net; net.Len() != 9 || !slices.Equal(net.Node(0).CPT, doc.Net.Node(0).CPT) || len(u.app.Clipboard().Content()) > 100 {
		t.Errorf("%d nodes came through %d bytes", net.Len(), len(u.app.Clipboard().Content()))
	}
	u.app.Clipboard().SetContent("")
	if u.choose("Edit", "Paste"); !strings.Contains(u.tabs.current.view.(*editor.Editor).Canvas().Message(), "holds no nodes") {
		t.Error("an empty clipboard was not refused:", u.dialogText())
	}
}

func TestAPanicInAnEditHoldsUpNothing(t *testing.T) {
	u, value := newUser(t), 1
	edits := view.Edits[int]{Host: u.host, Now: func() int { return value }}
	keep := func(now int, _ error) { value = now }
	edits.Add(view.Edit[int]{Slow: true, Done: keep, Make: func(context.Context, int) (int, error) { panic("in an edit") }})
	u.idle()
	u.sees("in an edit")
	if edits.Add(view.Edit[int]{Done: keep, Make: func(_ context.Context, n int) (int, error) { return n + 1, nil }}); value != 2 {
		t.Error("the next edit was not made")
	}
}

func TestAColumnIsRenamed(t *testing.T) {
	u := newUser(t)
	cells := u.manyRows()
	rename := func(name string) {
		items := cells.Menu(grid.Place{Row: -1})
		items[slices.IndexFunc(items, func(item *fyne.MenuItem) bool { return item.Label == "Rename column…" })].Action()
		u.answer(name)
	}
	rename("b")
	u.sees("already a column")
	u.press("Close")
	rename("年龄")
	saved, _, err := projects.Open(u.saveAsNew())
	if err != nil || !slices.Equal(saved.Items()[0].Table.Names(), []string{"年龄", "b"}) {
		t.Error(err, u.tabs.currentItem().Table.Names())
	}
}

// family is a node with so many states and so many parents like it.
func family(states, parents int) *network.Document {
	var names []string
	for k := range states {
		names = append(names, fmt.Sprint("s", k))
	}
	doc := testkit.Must(network.NewDocument("").AddNode("Child", names, nil))
	for i := range parents {
		doc = testkit.Must(testkit.Must(doc.AddNode(fmt.Sprint("P", i), names, nil)).AddArc(fmt.Sprint("P", i), "Child"))
	}
	return doc
}
