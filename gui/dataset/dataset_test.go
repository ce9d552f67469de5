package dataset

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/engine/testkit"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view/viewtest"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/files"
)

func people() *table.Table {
	return table.New(
		table.TextColumn("name", []string{"p10", "=1+1", "P2", "王芳", "p1"}),
		table.NumericColumn("age", []float64{30, math.NaN(), 9, 100, 30}),
		table.CategoricalColumn("smoker", []string{"yes", "no"}, []cases.State{1, cases.Gap, 0, 1, cases.Gap}),
	)
}

func open(t testing.TB, data *table.Table, others ...projects.Item) (*View, *viewtest.Host) {
	item := projects.NewDataset("people", data)
	host := viewtest.New(t, append(others, item)...)
	v := New(host, item)
	host.Show(v, item.ID)
	return v, host
}

// wantRows checks the row numbers down the left of the grid.
func wantRows(t *testing.T, v *View, want string) {
	t.Helper()
	v.host.(*viewtest.Host).Wait()
	var got []string
	for place := range v.grid.Content().Rows {
		got = append(got, v.grid.Content().RowHeaders[0].Cell(place).Text)
	}
	if strings.Join(got, " ") != want {
		t.Errorf("rows %v are shown, want %s", got, want)
	}
}

func typeInto(v *View, at grid.Place, text string) {
	v.grid.Select(at)
	test.Type(v.grid, text)
	v.grid.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
}

func choose(t *testing.T, items []*fyne.MenuItem, label string) *fyne.MenuItem {
	t.Helper()
	i := slices.IndexFunc(items, func(item *fyne.MenuItem) bool { return item.Label == label })
	if i < 0 {
		t.Fatalf("the menu has no %q", label)
	}
	return items[i]
}

func TestSortingKeepsTiesInOrderAndGapsLast(t *testing.T) {
	v, _ := open(t, people())
	for _, step := range []struct {
		column int
		want   string
	}{{1, "3 1 5 4 2"}, {1, "4 1 5 3 2"}, {1, "1 2 3 4 5"}, {0, "2 5 3 1 4"}, {2, "3 1 4 2 5"}} {
		test.TapAt(v.grid, v.grid.Centre(grid.Place{Row: -1, Column: step.column}))
		wantRows(t, v, step.want)
	}
}

func TestFiltering(t *testing.T) {
	v, host := open(t, people())
	v.grid.Select(grid.Place{Column: 1})
	test.Type(v.side.value, "ten")
	if v.side.addFilter(); !v.side.problem.Visible() {
		t.Error("a word was taken for a number")
	}
	v.side.value.SetText("10")
	v.side.addFilter()
	wantRows(t, v, "1 4 5")
	if p := v.profiles[v.table().Columns()[1]]; math.Abs(p.mean-160.0/3) > 1e-12 || math.Abs(p.deviation-40.41452) > 1e-5 {
		t.Errorf("the rows shown have the profile %+v", p)
	}
	choose(t, v.menu(grid.Place{Column: 2}), "Show rows where smoker = no").Action()
	wantRows(t, v, "1 4")
	test.Type(v.search, "芳")
	wantRows(t, v, "4")
	v.search.SetText("P")
	test.Tap(v.chips.Objects[1].(*widget.Button))
	wantRows(t, v, "1 5")
	v.search.SetText("nobody")
	wantRows(t, v, "")
	host.Screenshot("dataset-none")
}

func TestACorrectionGoesToTheRowShownAndCanBeUndone(t *testing.T) {
	v, host := open(t, people())
	v.cycleSort(1)
	host.Wait()
	typeInto(v, grid.Place{Column: 1}, "90")
	wantRows(t, v, "3 1 5 4 2")
	if got := host.Item().Table.Columns()[1].Cell(2); got != "90" {
		t.Errorf("the age is %q", got)
	}
	if typeInto(v, grid.Place{Column: 1}, "old"); !strings.Contains(v.Settle(), "not a number") {
		t.Errorf("saving was told %q", v.Settle())
	}
	v.grid.Cancel()
	host.Undo()
	if got := v.grid.Content().Cell(0, 1).Text; got != "9" {
		t.Errorf("after undo the age is %q", got)
	}
}

func TestChangingAColumnsSettingsIsAnEdit(t *testing.T) {
	v, host := open(t, people())
	choose(t, v.menu(grid.Place{Row: -1, Column: 1}), "Column settings").Action()
	host.Wait()
	host.Screenshot("dataset-settings")
	for _, object := range test.LaidOutObjects(v.side.settings) {
		if kinds, ok := object.(*modal.Select); ok && kinds.Selected == "Numeric" {
			kinds.SetSelected("Categorical")
		}
	}
	host.Wait()
	if got := host.Item().Table.Columns()[1].States(); !slices.Equal(got, []string{"9", "30", "100"}) {
		t.Errorf("age has the states %q", got)
	}
	host.Undo()
	if host.Wait(); v.side.column.Kind() != table.Numeric {
		t.Error("the panel did not follow undo")
	}
}

func TestALongTextIsReadBesideTheRowsAndCorrectedInADialog(t *testing.T) {
	letter := "Dear all,\n\n" + strings.Repeat("the meeting has moved to Friday. 会议改到星期五。", 30)
	v, host := open(t, table.New(table.ParseColumn("label", []string{"work", "spam"}), table.TextColumn("message", []string{letter, "Buy now"})))
	v.grid.Select(grid.Place{Column: 1})
	if host.Wait(); !v.side.textCard.Visible() {
		t.Error("the text is not shown")
	}
	host.Screenshot("dataset-corpus")
	v.grid.TypedKey(&fyne.KeyEvent{Name: fyne.KeyF2})
	host.Window().Canvas().Focused().TypedRune('!')
	modal.Top(host.Window().Canvas()).Accept()
	if host.Wait(); host.Item().Table.Columns()[1].Cell(0) != "!"+letter {
		t.Errorf("the text is now %q", host.Item().Table.Columns()[1].Cell(0))
	}
}

func large(rows, columns int) *table.Table {
	rng := testkit.Rand(1)
	numbers := make([]float64, rows)
	for row := range numbers {
		numbers[row] = rng.NormFloat64()
	}
	set := testkit.Must(testkit.Network(rng, columns-1, 4, 2).Sample(context.Background(), rows, 0.1, 1))
	return table.FromCases(set).WithColumn(table.NumericColumn("x", numbers))
}

func TestNoCorrectionOfALargeTableIsLost(t *testing.T) {
	v, host := open(t, large(2*quickRows, 3))
	typeInto(v, grid.Place{Row: 0, Column: 2}, "1")
	typeInto(v, grid.Place{Row: 1, Column: 2}, "oops")
	typeInto(v, grid.Place{Row: 2, Column: 2}, "3")
	host.Wait()
	typeInto(v, grid.Place{Row: 2*quickRows - 1, Column: 2}, "4")
	v.Settle()
	host.Wait()
	if x := host.Item().Table.Columns()[2]; x.Cell(0) != "1" || x.Cell(2) != "3" || x.Cell(2*quickRows-1) != "4" || len(host.Errors) != 1 {
		t.Errorf("the cells are %v, and the errors %v", x.Numbers()[:3], host.Errors)
	}
}

func TestPatternsOfGapsAgainstCountingByHand(t *testing.T) {
	data := large(3000, 6)
	counts := map[string]int{}
	for row := range data.Rows() {
		var names []string
		for _, c := range data.Columns() {
			if c.Cell(row) == "" {
				names = append(names, c.Name())
			}
		}
		counts[fmt.Sprint(names)]++
	}
	s := testkit.Must(surveyGaps(t.Context(), data))
	if len(s.patterns) != len(counts) || s.complete != counts["[]"] {
		t.Fatalf("%d patterns and %d complete rows, want %d and %d", len(s.patterns), s.complete, len(counts), counts["[]"])
	}
	for i, p := range s.patterns {
		f := s.filter(i)
		listed := testkit.Must(query{filters: []filter{f}}.run(t.Context(), data))
		if want := counts[fmt.Sprint(f.pattern)]; p.rows != want || len(listed.rows) != want {
			t.Errorf("%v: counted %d and listed %d, want %d", f, p.rows, len(listed.rows), want)
		}
	}
}

func TestHistogramsHoldEveryNumber(t *testing.T) {
	for _, numbers := range [][]float64{{7, 7}, {0.5}, {1, 2, 3, 4, 5, 6, 7, 99}, {-1e308, 1e308}, {1e20, 1e20}, {0, 5e-324}, {0.1, 0.7, 0.3}} {
		data := table.New(table.NumericColumn("x", numbers))
		sum := 0.0
		for _, count := range profileOf(data, data.Columns()[0], nil).counts {
			sum += count
		}
		if sum != float64(len(numbers)) {
			t.Errorf("the histogram of %v holds %g", numbers, sum)
		}
	}
}

func TestARowAsEvidence(t *testing.T) {
	net := testkit.Must(network.Uniform([]cases.Variable{
		{Name: "Age", States: []string{"young", "old"}, Cuts: []float64{40}}, {Name: "Smoker", States: []string{"no", "yes"}},
	}, [][]int{nil, nil}))
	target := projects.NewNetwork("health", &network.Document{Net: net})
	v, host := open(t, people(), target)
	for label, want := range map[string]string{"Use row as evidence in": "Age=old Smoker=no ", "Predict this cell from its row in": "Age=old "} {
		choose(t, choose(t, v.menu(grid.Place{Row: 3, Column: 2}), label).ChildMenu.Items, "health").Action()
		host.Wait()
		item, _ := host.Project().Item(target.ID)
		got := ""
		for _, f := range item.Network.Evidence {
			got += f.Variable + "=" + f.State + " "
		}
		if got != want || !slices.Contains(host.Opened, target.ID) {
			t.Errorf("%s: the evidence is %q (errors: %v)", label, got, host.Errors)
		}
	}
}

func TestExportKeepsTextAsText(t *testing.T) {
	v, host := open(t, people())
	v.addFilter(filter{column: "smoker", relation: isGap})
	host.Wait()
	for _, name := range []string{"out.xlsx", "out.csv"} {
		host.Path = filepath.Join(t.TempDir(), name)
		v.exportRows(v.shown)
		host.Wait()
		back, err := files.ReadTable(t.Context(), host.Path, table.Options{})
		if err != nil || !slices.Equal(back.Columns()[0].Texts(), []string{"=1+1", "p1"}) {
			t.Fatalf("%s did not come back: %v", name, err)
		}
	}
	if text := string(testkit.Must(os.ReadFile(host.Path))); strings.Contains(text, "\n=") {
		t.Errorf("a spreadsheet would run a formula in %q", text)
	}
}

func TestEveryPageOfARealFile(t *testing.T) {
	v, host := open(t, testkit.Must(files.ReadTable(t.Context(), testkit.Data(t, "tables", "titanic-train.csv"), table.Options{})))
	v.addFilter(filter{column: "Sex", value: "female"})
	v.cycleSort(5)
	host.Wait()
	if got := v.grid.Content().Rows; got != 314 {
		t.Errorf("%d women are listed", got)
	}
	for p, tab := range v.tabs {
		test.Tap(tab)
		host.Wait()
		host.Screenshot(fmt.Sprint("dataset-", p))
	}
}

func TestTablesWithNothingInThem(t *testing.T) {
	for _, data := range []*table.Table{table.New(), people().Subset(nil)} {
		v, host := open(t, data)
		test.Type(v.search, "x")
		for _, tab := range v.tabs {
			test.Tap(tab)
			host.Wait()
		}
		if len(host.Errors) > 0 {
			t.Error(host.Errors)
		}
	}
}

func BenchmarkAMillionRows(b *testing.B) {
	data := large(1_000_000, 20)
	item := projects.NewDataset("large", data)
	host := viewtest.New(b, item)
	for name, work := range map[string]func(){
		"open":    func() { New(host, item) },
		"sort":    func() { testkit.Must(query{sortBy: "x"}.run(b.Context(), data)) },
		"filter":  func() { testkit.Must(query{filters: []filter{{column: "V1", value: "s0"}}}.run(b.Context(), data)) },
		"search":  func() { testkit.Must(query{search: "s3"}.run(b.Context(), data)) },
		"gaps":    func() { testkit.Must(surveyGaps(b.Context(), data)) },
		"profile": func() { profileOf(data, data.Columns()[19], nil) },
		"correct": func() { testkit.Must(corrected(b.Context(), data, []correction{{7, 19, "1"}})) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
}
