package importer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/engine/testkit"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/view/viewtest"
)

type preview struct {
	*View
	h      *viewtest.Host
	t      *testing.T
	closed bool
}

func open(t *testing.T, text string) *preview {
	path := filepath.Join(t.TempDir(), "survey.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	p := &preview{h: viewtest.New(t), t: t}
	p.View = New(p.h, path, func() { p.closed = true })
	p.h.Show(p.View, "")
	p.h.Wait()
	return p
}

func (p *preview) selectColumn(column int) {
	p.grid.Select(grid.Place{Column: column})
	p.h.Wait()
}

func (p *preview) imported() *table.Table {
	p.t.Helper()
	test.Tap(p.accept)
	p.h.Wait()
	items := p.h.Project().Items()
	if len(items) != 1 || !p.closed || items[0].Name != "survey" {
		p.t.Fatalf("items %v, closed %v", items, p.closed)
	}
	return items[0].Table
}

func survey(rows int) string {
	rng := testkit.Rand(1)
	var text strings.Builder
	text.WriteString("Street survey\n\nid;age;land;smoker;people\n")
	for row := range rows {
		age := 18 + rng.IntN(30) + rng.IntN(40)
		fmt.Fprintf(&text, "%d;%d;%s;%s;%d\n", row+1, age, []string{"US", "NA", "FR"}[rng.IntN(3)], []string{"yes", "no", "No", "n", ""}[rng.IntN(5)], 1+rng.IntN(3))
	}
	return text.String()
}

func TestChoicesReachTheDataset(t *testing.T) {
	p := open(t, survey(300))
	if p.bar.separator.Selected != "Semicolon" || p.panel.kind.Selected != "Identifier" {
		t.Fatalf("shown as %q and %q", p.bar.separator.Selected, p.panel.kind.Selected)
	}
	p.selectColumn(2)
	p.panel.gaps.SetText("?")
	p.selectColumn(3) // moving on takes in what was typed
	p.h.Screenshot("importer-states")
	if err := p.panel.states.rename(grid.Place{}, "no"); err != nil {
		t.Fatal(err)
	}
	p.h.Wait()
	test.Tap(p.panel.states.down)
	p.selectColumn(4)
	p.panel.role.SetSelected("Row weight")
	p.selectColumn(1)
	p.h.Screenshot("importer-bins")
	p.bar.header.SetSelected("Names") // reads the file again
	p.h.Wait()
	p.selectColumn(1)
	p.panel.binning.cuts.SetText("65, 40") // still being typed when Import is pressed
	set, _, err := p.imported().Cases(t.Context(), "")
	if got := fmt.Sprint(set.Variables); err != nil || set.Weights == nil || got != "[{age [<=40 (40, 65] >65] [40 65]} {land [FR NA US] []} {smoker [yes no] []}]" {
		t.Error(got, err)
	}
}

func TestBadChoicesAreRefused(t *testing.T) {
	p := open(t, survey(50))
	p.selectColumn(2)
	p.panel.role.SetSelected("Row weight")
	p.h.Wait()
	if !p.panel.problem.Visible() || p.panel.role.Selected != "Use" {
		t.Error("words were taken for weights")
	}
	p.selectColumn(1)
	p.panel.binning.cuts.SetText("young")
	test.Tap(p.accept)
	p.h.Wait()
	if p.closed || !p.panel.problem.Visible() {
		t.Error("the import went on without the cut points that were typed")
	}
}

func TestSettleTakesInWhatIsTyped(t *testing.T) {
	p := open(t, survey(50))
	p.selectColumn(1)
	p.panel.binning.cuts.SetText("40")
	err := p.panel.Settle()
	if p.h.Wait(); err != nil || !slices.Equal(p.table.Columns()[1].Choices().Binning.Cuts, []float64{40}) {
		t.Errorf("the typed cut point is not in the table: %v", err)
	}
}

func TestEncodingIsPickedFromSamples(t *testing.T) {
	p := open(t, "\xce\xfc\xd1\xcc,b\n\xca\xc7,1\n")
	p.h.Screenshot("importer-encodings")
	if !p.accept.Disabled() || p.encodings.Content().Cell(0, 1).Text != "吸烟,b" {
		t.Fatal("the list does not show how GB18030 reads")
	}
	p.encodings.OnTap(grid.Place{})
	p.h.Wait()
	if names := p.imported().Names(); !slices.Equal(names, []string{"吸烟", "b"}) {
		t.Error(names)
	}
}

func TestLayoutMendsAnUnreadableFile(t *testing.T) {
	p := open(t, "a\tb\nx\t1,234\ny\t5,678\n")
	p.h.Screenshot("importer-failure")
	if !p.accept.Disabled() {
		t.Fatal("an ambiguous file can be imported")
	}
	p.bar.decimal.SetSelected("Comma")
	p.h.Wait()
	if x := p.imported().Columns()[1].Numbers()[0]; x != 1.234 {
		t.Error(x)
	}
}

func TestImportReadsWhatThePreviewLeft(t *testing.T) {
	const rows = 5 * previewRows
	p := open(t, "a,b\n"+strings.Repeat("some,thing\n", rows-1)+"other,thing\n")
	p.selectColumn(1)
	p.panel.role.SetSelected("Leave out")
	if got := p.imported(); got.Rows() != rows || len(got.Columns()[0].States()) != 2 || got.Columns()[1].Used() {
		t.Errorf("%d rows, states %q", got.Rows(), got.Columns()[0].States())
	}
}
