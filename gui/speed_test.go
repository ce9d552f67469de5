//go:build linux || darwin

package gui

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/testkit"
	"github.com/credence-bn/credence/gui/diagram"
	"github.com/credence-bn/credence/gui/editor"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/importer"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/projects/job"
)

// BenchmarkHolds tries every control on large inputs, and reports the longest that each held the UI thread.
// It prints the worst few of each input, or all with -v.
func BenchmarkHolds(b *testing.B) {
	for _, input := range []struct {
		name string
		walk func(*walker)
	}{
		{"munin", func(w *walker) { w.network(w.public("munin.bif.gz")); w.questions() }},
		{"diabetes", func(w *walker) { w.network(w.public("diabetes.bif.gz")) }},
		{"barley", func(w *walker) { w.network(w.public("barley.bif.gz")) }},
		{"mildew", func(w *walker) { w.network(w.public("mildew.bif.gz")); w.questions() }},
		{"4M-cells", func(w *walker) { w.network(family(4, 10)) }},
		{"5000-states", func(w *walker) { w.network(family(5000, 0)); w.questions() }},
		{"long-notes", func(w *walker) {
			w.network(family(2, 2).With(func(d *network.Document) { d.Description = strings.Repeat("Rain wets it. 下雨。", 400) }))
		}},
		{"1M-rows", func(w *walker) { w.data(w.csv(1_000_000, 8, 3)) }},
		{"2000-columns", func(w *walker) {
			settings := job.Defaults[job.TrainNaive]()
			settings.Target = "c0"
			w.data(w.csv(1000, 2000, 3))
			w.job("naive-train", settings)
		}},
		{"9000-values", func(w *walker) { w.data(w.csv(200_000, 4, 9000)) }},
		{"100000-values", func(w *walker) { w.data(w.csv(200_000, 4, 100_000)) }},
		{"learning", func(w *walker) { w.open(w.csv(500, 150, 3)); w.job("learn", nil) }},
		{"newsgroups", func(w *walker) { w.data(w.newsgroups()); w.job("text-train", nil) }},
		{"clusters", func(w *walker) {
			settings := job.Defaults[job.Cluster]()
			settings.Clusters, settings.Covariance = 5, "full"
			w.open(w.csv(200_000, 8, 0))
			w.job(job.ClusterKind, settings)
		}},
		{"500-runs", (*walker).runs},
	} {
		b.Run(input.name, func(b *testing.B) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			w := &walker{user: newUser(b), longest: map[string]hold{}}
			w.paint()
			for b.Loop() {
				input.walk(w)
			}
			w.report(b)
		})
	}
}

func (w *walker) public(name string) *network.Document {
	w.open(testkit.Data(w.t, "networks", name))
	return w.tabs.currentItem().Network
}

// csv writes a table with gaps whose odd columns are numbers. The even ones have so many words, or with 0 numbers too.
func (w *walker) csv(rows, columns, words int) string {
	text, rng := []byte("c0"), testkit.Rand(1)
	for c := 1; c < columns; c++ {
		text = fmt.Append(text, ",c", c)
	}
	for i := range rows * columns {
		c := i % columns
		switch text = append(text, "\n,"[min(c, 1)]); {
		case rng.IntN(50) == 0:
		case c%2 == 1 || words == 0:
			text = strconv.AppendFloat(text, rng.NormFloat64()+float64(i/columns%5*c%7), 'f', 3, 64)
		default:
			text = fmt.Append(text, "w", rng.IntN(words))
		}
	}
	return w.file("data.csv", string(text))
}

func (w *walker) newsgroups() string {
	folder := w.t.TempDir()
	testkit.Must(exec.Command("tar", "-xf", testkit.Data(w.t, "text", "20news-bydate.tar.xz"), "-C", folder).Output())
	return filepath.Join(folder, "20news-bydate-train")
}

func (w *walker) open(path string) { w.time("open the file", func() { w.openFiles(path) }) }

// network tries the editor with nothing selected, with the node that has the largest table, and with all.
func (w *walker) network(doc *network.Document) {
	if w.tabs.currentItem().Network != doc {
		w.time("open the network", func() { w.add(projects.NewNetwork("Network", doc)) })
	}
	largest := slices.MaxFunc(doc.Net.Nodes(), func(a, b network.Node) int { return len(a.CPT) - len(b.CPT) }).Name
	canvas := func() *diagram.Canvas { return w.tabs.current.view.(*editor.Editor).Canvas() }
	w.tryAll("network", func() { canvas().Select(diagram.Selection{}) })
	w.tryAll("node", func() { canvas().Reveal(largest) })
	w.tryAll("all nodes", func() { canvas().SelectAll() })
	w.saveAndSwitch()
}

func (w *walker) questions() {
	net := w.tabs.currentItem().Network.Net
	sensitivity, sample := job.Defaults[job.Sensitivity](), job.Defaults[job.Sample]()
	sensitivity.Target = net.Node(net.Len() - 1).Name
	w.job("query", nil)
	w.job("explain", nil)
	w.job("independent", &job.Independent{Variable: sensitivity.Target})
	w.job("sensitivity", sensitivity)
	w.job("sample", sample)
}

// data tries a table with a column of each kind selected, then its settings, its import and the lessons on it.
func (w *walker) data(path string) {
	w.open(path)
	id := w.tabs.current.item
	for _, part := range []string{"Rows", "Settings"} {
		for column := range 2 {
			w.tryAll(fmt.Sprint(part, ", column ", column), func() {
				w.press("Rows")
				if hidden := within[*importer.ColumnPanel](w.front()) == nil; hidden == (part == "Settings") {
					w.press("Settings")
				}
				within[*grid.Grid](w.tabs.current.frame)[0].Select(grid.Place{Column: column})
			})
		}
	}
	w.time("save with corrections waiting", func() {
		cells := within[*grid.Grid](w.front())[0]
		cells.SelectRange(grid.Place{Column: 1}, grid.Place{Row: 49, Column: 1})
		cells.Clear()
		w.save(nil)
	})
	w.escape()
	w.saveAndSwitch()
	if !files.IsFolder(path) {
		w.time("import with options", func() { w.importWithOptions(path) })
		w.tryControls("import", func() { w.importWithOptions(path) })
	}
	for _, lesson := range w.classroomPages() {
		w.time(lesson.Label, lesson.Action, func() { within[*modal.Select](w.front())[0].SetSelectedIndex(1) }, func() {
			lists := within[*modal.Select](w.front())
			lists[min(1, len(lists)-1)].Tapped(&fyne.PointEvent{})
		}, w.escape)
	}
	w.tabs.openItem(id)
}

// job runs a job on the item in view, and tries the run and all that it made.
func (w *walker) job(kind string, settings job.Job) {
	item := w.tabs.currentItem()
	from := projects.Sources{Data: item.ID}
	if item.Network != nil {
		from = projects.Sources{Network: item.ID}
	}
	w.time(kind+": run", func() { w.host.Start(kind, settings, from) })
	runs := w.project().Items(projects.Run)
	run := runs[len(runs)-1]
	if run.Run.Failure != "" {
		w.t.Error(kind, run.Run.Failure)
	}
	for _, made := range append(w.project().MadeBy(run.ID), run) {
		show := func() { w.tabs.openItem(made.ID) }
		w.time(fmt.Sprint(kind, ": open the ", made.Kind), show)
		w.tryControls(fmt.Sprint(kind, " ", made.Kind), show)
	}
	w.tabs.openItem(item.ID)
}

func (w *walker) runs() {
	doc := &network.Document{Net: testkit.Network(testkit.Rand(1), 8, 2, 2)}
	w.add(projects.NewNetwork("Network", doc))
	kind, _ := job.KindNamed("sample")
	result := &job.Result{Network: arranged(w.t.Context(), doc), Trace: make([]float64, 1000), Notes: []string{strings.Repeat("a long note ", 5000)}}
	for number := range 500 { // with a full history, since results join every step of it
		run := testkit.Must(w.project().Begin(number+1, kind, kind.New(), projects.Sources{Network: w.tabs.current.item}))
		w.history.Do("Edit", w.project().With(projects.Finish(run, time.Second, result, nil)...))
	}
	w.time("change the project", w.changed)
	w.job("query", nil)
	w.tryAll("network", func() {})
	w.time("open the runs", func() { w.tabs.openPage(runsPage()) })
	w.tryControls("runs", func() { w.tabs.openPage(runsPage()) })
	for _, item := range w.project().Items(projects.Run)[:40] {
		w.time("open one of many tabs", func() { w.tabs.openItem(item.ID) })
	}
	w.saveAndSwitch()
}

// saveAndSwitch does what is the same in every view.
func (w *walker) saveAndSwitch() {
	id, path := w.tabs.current.item, filepath.Join(w.t.TempDir(), "large.credence")
	w.time("change the language", func() { w.setLanguage(chinese) }, func() { w.setLanguage(english) })
	w.time("change the appearance", func() { w.setAppearance(view.Night) }, func() { w.setAppearance(view.Light) })
	w.time("resize the window", func() { w.window.Resize(fyne.NewSize(1900, 1050)) }, func() { w.window.Resize(fyne.NewSize(1280, 800)) })
	w.time("save the project", func() { w.write(projects.At(path), nil) })
	w.time("open the project", func() { w.openFiles(path) }, func() { w.tabs.openItem(id) })
}
