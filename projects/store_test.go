package projects

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/formats"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/engine/testkit"
	"github.com/credence-bn/credence/projects/job"
	"github.com/credence-bn/credence/render/chart"
)

const awkward = `../=1+1 "吸烟" <&> \n`

// sample has one item of every kind. testdata/version1.credence was saved from it.
func sample(t testing.TB) *Project {
	doc := network.NewDocument("Weather")
	doc = testkit.Must(doc.AddNode("Rain", []string{"yes", "no"}, &network.Point{X: 10, Y: 20}))
	doc = testkit.Must(doc.AddNode(awkward, []string{"wet", "dry"}, nil))
	doc = testkit.Must(doc.AddArc("Rain", awkward))
	doc = testkit.Must(doc.SetTable(awkward, []float64{0.9, 0.1, 0.2, 0.8}))
	net := NewNetwork(awkward, doc)
	p := new(Project).With(net,
		NewDataset("days", table.New(table.ParseColumn("Rain", []string{"yes", "", "no"}), table.NumericColumn("mm", []float64{1.5, math.NaN(), 0}))),
		NewCorpus("mail", table.New(table.TextColumn("text", []string{"你好", awkward}))))
	kind, _ := job.KindNamed("sample")
	run, err := p.Begin(1, kind, kind.New(), Sources{Network: net.ID})
	if err != nil {
		t.Fatal(err)
	}
	return p.With(Finish(run, 1500, &job.Result{Network: doc, Model: &job.Model{Kind: job.TextModel, File: []byte{0, 1, 255}},
		Trace: []float64{math.Inf(-1), -3, -2}, Notes: []string{awkward}, Summary: json.RawMessage(`{"rows":3}`),
		Report: job.Report{Facts: []job.Fact{{Label: "Rows", Value: "3"}},
			Charts: []chart.Chart{{Series: []chart.Series{{X: []float64{1, 2, 3}, Y: []float64{4, math.NaN(), 6}}}}}}}, nil)...)
}

// contents writes out all that a project holds, by other means than its file's.
func contents(p *Project) string {
	var text strings.Builder
	for _, item := range p.Items() {
		fmt.Fprintln(&text, item.ID, item.Kind, item.Name, item.MadeBy, item.Model)
		if item.Run != nil {
			r := *item.Run
			item.Network, r.Network, r.Started = r.Network, nil, r.Started.UTC().Round(0)
			fmt.Fprintln(&text, r)
		}
		if item.Network != nil {
			text.Write(testkit.Must(formats.Marshal(item.Network)))
		}
		if item.Table != nil {
			_ = item.Table.WriteCSV(&text)
		}
	}
	return text.String()
}

func saved(t testing.TB, p *Project) Origin {
	origin, err := Save(p, At(filepath.Join(t.TempDir(), "work"+Extension)))
	if err != nil {
		t.Fatal(err)
	}
	return origin
}

func TestAProjectComesBackAsItWasSaved(t *testing.T) {
	for _, p := range []*Project{sample(t), new(Project), new(Project).With(NewNetwork("blank", network.NewDocument("")))} {
		origin := saved(t, p)
		back, again, err := Open(origin.Path)
		if err != nil || again != origin || contents(back) != contents(p) {
			t.Fatalf("%v, %v; got\n%s\nwant\n%s", err, again, contents(back), contents(p))
		}
	}
}

func TestVersionOneStillOpens(t *testing.T) {
	p, _, err := Open("testdata/version1.credence")
	if err != nil {
		t.Fatal(err)
	}
	items := p.Items()
	var kinds []Kind
	for _, item := range items {
		kinds = append(kinds, item.Kind)
	}
	if !slices.Equal(kinds, []Kind{Network, Dataset, Corpus, Run, Model, Network}) {
		t.Fatalf("the items are %v", kinds)
	}
	days, run := items[1].Table.Columns(), items[3].Run
	kind, _, err := run.Recall()
	for _, c := range []struct{ got, want any }{
		{items[0].Name, awkward},
		{items[0].Network.Net.Node(1).CPT, []float64{0.9, 0.1, 0.2, 0.8}},
		{*items[0].Network.Looks["Rain"].Centre, network.Point{X: 10, Y: 20}},
		{[]any{days[0].Cell(0), days[0].IsGap(1), days[1].Numbers()[0]}, []any{"yes", true, 1.5}},
		{items[2].Table.Columns()[0].Texts(), []string{"你好", awkward}},
		{[]any{kind.Name, err, run.Sources.Network, run.Trace}, []any{"sample", nil, items[0].ID, []float64{-3, -2}}},
		{run.Report.Charts[0].Series[0].X, []float64{1, 3}},
		{*items[4].Model, job.Model{Kind: job.TextModel, File: []byte{0, 1, 255}}},
		{p.MadeBy(items[3].ID), items[4:]},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

func TestAFileChangedOnDiskIsNotReplaced(t *testing.T) {
	origin := saved(t, sample(t))
	theirs := testkit.Must(Save(new(Project), origin))
	_, err := Save(sample(t), origin)
	if _, refused := errors.AsType[*ChangedError](err); !refused {
		t.Fatalf("the second save gave %v", err)
	}
	if _, now, _ := Open(origin.Path); now != theirs {
		t.Error("the other window's save was lost")
	}
	if _, err := Save(sample(t), At(origin.Path)); err != nil {
		t.Errorf("replacing it on purpose: %v", err)
	}
	if _, err := Save(sample(t), origin); os.Remove(origin.Path) != nil || err == nil {
		t.Fatal("a stale origin was accepted")
	}
	if _, err := Save(sample(t), origin); err != nil {
		t.Errorf("saving where the file has been deleted: %v", err)
	}
}

func TestStrangeManifestsAreRefused(t *testing.T) {
	const start = `{"format":"credence-project","version":1,"items":`
	for manifest, want := range map[string]string{
		`{"format":"credence-project","version":3,"items":{"new":"shape"}}`: "newer Credence",
		`{"format":"other","version":1}`:                                    "not a Credence project",
		start:                                                               "damaged",
		start + `[{"id":"a","kind":"film","name":"x"}]}`:                    `"film" is not a kind`,
		start + `[{"id":"a","kind":"network","name":"x"}]}`:                 `at the item "x"`,
		start + `[{"id":"a","kind":"dataset","table":"../x"}]}`:             "damaged",
		start + `[{"id":"a","kind":"dataset","table":"project.json"}]}`:     "damaged",
		start + `[{"id":"","kind":"model","model":"project.json"}]}`:        "identity",
	} {
		var file bytes.Buffer
		archive := zip.NewWriter(&file)
		_, _ = testkit.Must(archive.Create(manifestName)).Write([]byte(manifest))
		path := filepath.Join(t.TempDir(), "odd"+Extension)
		if err := errors.Join(archive.Close(), os.WriteFile(path, file.Bytes(), 0o600)); err != nil {
			t.Fatal(err)
		}
		if _, _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s gave %v, want %q", manifest, err, want)
		}
	}
}

func TestDamageIsNeverReadAsSomethingElse(t *testing.T) {
	p := sample(t)
	path := saved(t, p).Path
	whole, want := testkit.Must(os.ReadFile(path)), contents(p)
	open := func(data []byte) (*Project, error) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		back, _, err := Open(path)
		return back, err
	}
	for at := 0; at < len(whole); at += 5 {
		if _, err := open(whole[:at]); err == nil {
			t.Fatalf("the first %d of %d bytes opened", at, len(whole))
		}
		flipped := slices.Clone(whole)
		flipped[at] ^= 1 << (at % 8)
		if back, err := open(flipped); err == nil && contents(back) != want {
			t.Fatalf("a flipped bit in byte %d changed the project unnoticed", at)
		}
	}
}

func TestADeletedDatasetLeavesTheFile(t *testing.T) {
	p := sample(t)
	data := p.Items(Dataset)[0]
	kind, _ := job.KindNamed("cluster")
	p = p.With(Finish(testkit.Must(p.Begin(2, kind, kind.New(), Sources{Data: data.ID})), 0, &job.Result{}, nil)...)
	archive := testkit.Must(zip.OpenReader(saved(t, p.Without(data.ID).Without(p.Items(Corpus)[0].ID)).Path))
	defer archive.Close()
	for _, part := range archive.File {
		if strings.HasPrefix(part.Name, "table") {
			t.Errorf("the file still has %s", part.Name)
		}
	}
}

func TestEveryKindOfRunRecallsItsSettings(t *testing.T) {
	for _, kind := range job.Kinds() {
		zeros := kind.New()
		reflect.ValueOf(zeros).Elem().SetZero()
		// A setting that was zero stays so, and one that did not yet exist takes its default.
		for saved, want := range map[string]job.Job{
			string(testkit.Must(json.Marshal(kind.New()))): kind.New(),
			string(testkit.Must(json.Marshal(zeros))):      zeros,
			string(testkit.Must(json.Marshal(struct{}{}))): kind.New(),
		} {
			record := Record{Job: kind.Name, Settings: []byte(saved)}
			if _, settings, err := record.Recall(); err != nil || !reflect.DeepEqual(settings, want) {
				t.Errorf("%s: got %+v (%v), want %+v", kind.Name, settings, err, want)
			}
		}
	}
}

// large is a project with a table of two million rows, half of it words and half numbers, and 300 runs that each
// made a network.
func large() *Project {
	rng := testkit.Rand(1)
	var columns []*table.Column
	for i := range 32 {
		codes, numbers := make([]cases.State, 2_000_000), make([]float64, 2_000_000)
		for row := range codes {
			codes[row], numbers[row] = cases.State(min(rng.IntN(4), rng.IntN(4))), math.Round(1e4*rng.NormFloat64())/100
		}
		if columns = append(columns, table.CategoricalColumn("word", []string{"a", "b", "c", "d"}, codes)); i%4 == 0 {
			columns = append(columns, table.NumericColumn("number", numbers))
		}
	}
	p := new(Project).With(NewDataset("rows", table.New(columns...)))
	kind, _ := job.KindNamed("learn")
	for number := range 300 {
		run := testkit.Must(p.Begin(number, kind, kind.New(), Sources{Data: p.items[0].ID}))
		p = p.With(Finish(run, 0, &job.Result{Network: &network.Document{Net: testkit.Network(rng, 150, 4, 3)}}, nil)...)
	}
	return p
}

func BenchmarkLargeProject(b *testing.B) {
	whole := large()
	for name, p := range map[string]*Project{"rows": new(Project).With(*whole.items[0]), "runs": whole.Without(whole.items[0].ID)} {
		origin := saved(b, p)
		b.Run("save/"+name, func(b *testing.B) {
			for b.Loop() {
				origin = testkit.Must(Save(p, origin))
			}
			b.ReportMetric(float64(testkit.Must(os.Stat(origin.Path)).Size())/1e6, "MB")
		})
		b.Run("open/"+name, func(b *testing.B) {
			for b.Loop() {
				if _, _, err := Open(origin.Path); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
