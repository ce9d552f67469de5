package gui

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"go.uber.org/goleak"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/testkit"
	"github.com/credence-bn/credence/gui/diagram"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/plot"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/projects/job"
)

// climb reports better and better networks until it is told to finish or is cancelled.
func climb(finish <-chan struct{}) func(context.Context, func(job.Progress)) (*job.Result, error) {
	return func(ctx context.Context, progress func(job.Progress)) (*job.Result, error) {
		best := testkit.Network(testkit.Rand(1), 4, 2, 2)
		for _, score := range []float64{-9, -5, -4} {
			progress(job.Progress{Message: "Climbing", Score: score, Scored: true, Best: best})
		}
		select {
		case <-finish:
		case <-ctx.Done():
		}
		return &job.Result{Network: &network.Document{Net: best}, Notes: []string{"A column was left out."}, Stopped: ctx.Err() != nil}, nil
	}
}

func TestARunShowsItsProgressAndCancelKeepsTheBest(t *testing.T) {
	u := newUser(t)
	u.run(climb(nil))
	u.until("the score and the graph were shown", func() bool {
		plots := within[*plot.Plot](u.front())
		return len(plots) == 1 && slices.Equal(plots[0].Chart().Series[0].Y, []float64{-9, -5, -4}) && len(within[*diagram.Preview](u.front())) == 1
	})
	u.sees("Climbing")
	u.press("Cancel")
	u.idle()
	u.has("Run 1: Script", "Result (run 1, stopped)")
	u.sees("A column was left out.")
	if doc := u.tabs.currentItem().Network; doc == nil || doc.Looks["V0"].Centre == nil {
		t.Error("the network is not on screen, laid out")
	}
}

func TestALateResultSparesEditsRedoAndTheKeyboard(t *testing.T) {
	u, finish := newUser(t), make(chan struct{})
	u.run(climb(finish))
	u.choose("File", "Close tab")
	u.press("New network")
	u.press("New network")
	u.press("Undo")
	close(finish)
	u.idle()
	if u.has("Network", "Run 1: Script", "Result (run 1)"); u.tabs.currentItem().Name != "Network" {
		t.Errorf("%q took over the screen", u.tabs.current.title)
	}
	u.press("Redo")
	u.has("Network", "Network (2)", "Run 1: Script", "Result (run 1)")
}

func TestAPanicBecomesAMessageAndALog(t *testing.T) {
	u := newUser(t)
	u.press("New network")
	u.run(func(context.Context, func(job.Progress)) (*job.Result, error) { panic("in a job") })
	u.idle()
	u.sees("in a job\nYour work is unharmed")
	u.host.Go("Working", func(context.Context) func() { panic("in the background") })
	u.idle()
	u.sees("in the background")
	u.has("Network", "Run 1: Script")
	log := string(testkit.Must(os.ReadFile(filepath.Join(u.Folder, "crash.log"))))
	if !strings.Contains(log, "panic: in a job") || strings.Count(log, "jobs_test.go") < 2 {
		t.Errorf("the log has:\n%s", log)
	}
}

func TestAFailureIsNotMissed(t *testing.T) {
	u := newUser(t)
	u.run(func(context.Context, func(job.Progress)) (*job.Result, error) {
		return nil, errors.New("no such column")
	})
	u.press("New network")
	if u.idle(); !strings.Contains(u.dialogText(), "no such column") {
		t.Error("nothing was said")
	}
}

func TestRandomWorkAroundRunningJobs(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent(), goleak.IgnoreAnyFunction("fyne.io/fyne/v2/test.NewApp.func1"))
	u, rng := newUser(t), testkit.Rand(2)
	defer u.die()
	path, finish := u.saveAsNew(), make(chan struct{}, 100)
	for range 80 {
		switch items := u.project().Items(); rng.IntN(9) {
		case 0:
			u.run(climb(finish))
		case 1:
			finish <- struct{}{}
		case 2:
			u.status.cancel.OnTapped()
		case 3:
			u.newNetwork()
		case 4:
			u.undo()
		case 5:
			u.redo()
		case 6:
			u.tabs.close(u.tabs.current)
		case 7:
			u.save(nil)
		case 8:
			if len(items) > 0 {
				u.remove(items[rng.IntN(len(items))].ID)
			}
		}
		u.until("posted work was done", func() bool { return len(u.posted) == 0 })
	}
	u.run(climb(nil))
	u.choose("File", "New project")
	u.until("the save was over", func() bool { return !u.saving })
	u.press("Abandon it")
	kept := namesIn(u.project())
	if u.dialogText() != "" {
		u.press("Save")
	}
	u.until("the project was left", func() bool { return u.origin.Path == "" || u.dialogText() != "" })
	for u.dialogText() != "" { // a result arrived during the save
		u.press("Save")
		u.until("the save was over", func() bool { return !u.saving })
	}
	u.idle()
	if u.has(); len(namesOnDisk(t, path)) < len(kept) {
		t.Errorf("the file has %q of %q", namesOnDisk(t, path), kept)
	}
}

func TestEveryKindOfJobIsInTheMenus(t *testing.T) {
	u := newUser(t)
	u.Start(nil)
	u.idle()
	for _, kind := range job.Kinds() {
		commands := commandsIn(u.window.MainMenu().Items...)
		i := slices.IndexFunc(commands, func(item *fyne.MenuItem) bool { return strings.TrimSuffix(item.Label, "…") == kind.Title })
		if i < 0 {
			t.Fatalf("%s is not in the menus", kind.Name)
		}
		commands[i].Action()
		if u.sees(kind.About); u.dialogText() != "" { // a lesson has a page instead
			u.press("Cancel")
		}
	}
}

func TestRunAgainWithAnotherSettingAndCompare(t *testing.T) {
	u := newUser(t)
	u.Start(nil)
	u.idle()
	u.choose("Network", "Sample cases")
	rows := func() *modal.Entry { return within[*modal.Entry](u.front())[0] }
	rows().SetText("ten")
	u.press("Run")
	u.sees(`"ten" is not a whole number`)
	rows().SetText(" １２ ")
	u.press("Run")
	u.idle()

	again := func(text string) {
		u.tabs.openItem(u.project().Items(projects.Run)[0].ID)
		if u.press("Run again…"); rows().Text != "12" {
			t.Errorf("the form came back with %q", rows().Text)
		}
		rows().SetText(text)
		u.press("Run")
		u.idle()
	}
	again("12")
	again("30")
	runs := u.project().Items(projects.Run)
	var samples [3]strings.Builder
	for i, run := range runs {
		_ = u.project().MadeBy(run.ID)[0].Table.WriteCSV(&samples[i])
	}
	if samples[0].String() != samples[1].String() || strings.Count(samples[2].String(), "\n") != 31 {
		t.Errorf("the runs gave\n%s\n%s\n%s", &samples[0], &samples[1], &samples[2])
	}
	header, cells := compareRuns(runs)
	if cells[0][2] != "12" || cells[2][2] != "30" || slices.Contains(header, "Seed") {
		t.Errorf("the table is %q\n%q", header, cells)
	}
	u.choose("Learn", "Compare runs")
	u.choose("File", "Export…")
	path := filepath.Join(t.TempDir(), "runs.csv")
	if u.answer(path); !strings.Contains(string(testkit.Must(os.ReadFile(path))), runs[2].Name+",Asia,30") {
		t.Error("the exported table lacks a run")
	}
}

func TestFromATableWithGapsToAnExportedNetwork(t *testing.T) {
	rng, rows := testkit.Rand(3), "Cause,Effect,Noise\n"
	for range 400 {
		cause := rng.IntN(2)
		cells := []string{[]string{"n", "y"}[cause], []string{"n", "y", "y"}[cause+rng.IntN(10)/9], []string{"n", "y"}[rng.IntN(2)]}
		if gap := rng.IntN(6); gap < len(cells) {
			cells[gap] = "?"
		}
		rows += strings.Join(cells, ",") + "\n"
	}
	u := newUser(t)
	u.Start(nil)
	u.idle()
	u.openFiles(u.file("votes.data", rows))
	u.idle()
	u.press("Learn structure (SEM)")
	u.press("Run")
	u.idle()
	path := filepath.Join(t.TempDir(), "learned.bif")
	u.choose("File", "Export…")
	u.answer(path)
	doc, _, err := files.ReadNetwork(path, "")
	if err != nil {
		t.Fatal(err)
	}
	var joined []string
	for _, node := range doc.Net.Nodes() {
		for _, parent := range doc.Net.Names(node.Parents) {
			joined = append(joined, parent, node.Name)
		}
	}
	if slices.Sort(joined); doc.Net.Len() != 3 || !slices.Equal(joined, []string{"Cause", "Effect"}) {
		t.Errorf("of %d nodes, arcs join %q", doc.Net.Len(), joined)
	}
}

func TestAHalfTypedRowStopsJobsAndExports(t *testing.T) {
	u := newUser(t)
	doc := &network.Document{Net: testkit.Network(testkit.Rand(1), 2, 2, 1)}
	doc.Drafts = map[string]network.Drafts{"V1": {0: {0.9, 0.9}}}
	item := u.add(projects.NewNetwork("Half", arranged(t.Context(), doc)))
	ask := func() { u.host.Start("query", nil, projects.Sources{Network: item.ID}) }
	for _, use := range []func(){u.export, ask} {
		use()
		u.sees("the table of V1 has a row that does not sum to 1")
		modal.Top(u.canvas()).Accept()
		u.idle()
		u.has("Half")
		u.sees("A draft row is not used")
	}
	ask()
	u.press("Use the old numbers")
	u.idle()
	u.has("Half", "Run 1: Tabulate posteriors")
}

func TestRunsCrowdNeitherNamesNorTabs(t *testing.T) {
	u := newUser(t)
	u.openFiles(u.file("pets.csv", "cat,dog\n"+strings.Repeat("yes,no\nno,yes\n", 20)))
	u.idle()
	from := projects.Sources{Data: u.tabs.current.item}
	for _, kind := range []string{"learn", "fit"} {
		u.host.Start(kind, nil, from)
		u.idle()
		from.Network = u.tabs.current.item
	}
	var titles []string
	for _, open := range u.tabs.open {
		titles = append(titles, open.title)
	}
	if want := []string{"pets", "pets (run 1)", "Run 2: Fit tables", "pets (run 2)"}; !slices.Equal(titles, want) {
		t.Errorf("the tabs are %q, want %q", titles, want)
	}
}

// Run it with -race too.
func TestAJobReadsItsSnapshotWhileTheUserEditsUndoesAndCloses(t *testing.T) {
	u := newUser(t)
	doc := arranged(t.Context(), &network.Document{Net: testkit.Network(testkit.Rand(1), 8, 3, 2)})
	item, finish := u.add(projects.NewNetwork("Edited", doc)), make(chan struct{})
	sample := func(net *network.Network) *cases.Set { return testkit.Must(net.Sample(t.Context(), 50, 0, 1)) }
	want := sample(doc.Net)
	kind, _ := job.KindNamed("sample")
	rereading := new(script)
	rereading.run = func(_ context.Context, progress func(job.Progress)) (*job.Result, error) {
		for reflect.DeepEqual(sample(rereading.in.Network.Net).Columns, want.Columns) {
			progress(job.Progress{Message: "Sampling", Scored: true})
			select {
			case <-finish:
				return new(job.Result), nil
			case <-time.After(time.Millisecond):
			}
		}
		return nil, errors.New("the job saw an edit")
	}
	u.start(kind, rereading, projects.Sources{Network: item.ID})
	u.until("the job was under way", func() bool { return strings.Contains(textOf(u.front()), "Sampling") })
	for _, name := range []string{"V0", "V3", "V5"} {
		u.reveal(item.ID, name)
		cells := within[*grid.Grid](u.front())[0]
		cells.Clear()
		u.press("Uniform")
		u.choose("Edit", "Delete")
		u.press("Undo")
		u.press("Redo")
		u.choose("File", "Close tab")
	}
	close(finish)
	u.idle()
	if item, _ = u.item(item.ID); item.Network.Net.Len() != 5 || u.project().Items(projects.Run)[0].Run.Failure != "" {
		t.Errorf("%d nodes are left, in a project of %q", item.Network.Net.Len(), namesIn(u.project()))
	}
}

func TestARunsTableIsExported(t *testing.T) {
	u, path := newUser(t), filepath.Join(t.TempDir(), "result.csv")
	u.run(func(context.Context, func(job.Progress)) (*job.Result, error) {
		return &job.Result{Report: job.Report{Tables: []job.Sheet{{Title: "First"}, {Header: []string{"a", "b"}, Rows: [][]string{{"x", "0.5"}, {"y"}}}}}}, nil
	})
	u.idle()
	u.press("Export")
	u.answer("a, b")
	if u.answer(path); !strings.HasSuffix(strings.ReplaceAll(string(testkit.Must(os.ReadFile(path))), "\r", ""), "a,b\nx,0.5\ny,\n") {
		t.Errorf("the file has %q", testkit.Must(os.ReadFile(path)))
	}
}
