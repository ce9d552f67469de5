package gui

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/credence-bn/credence/assets/examples"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/testkit"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view/viewtest"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/projects/job"
)

// TestScreenshots is `make screenshots`: it takes the examples through every view, and writes each light and
// dark. It fails if a job does, but the pictures are for people to judge.
func TestScreenshots(t *testing.T) {
	if os.Getenv("CREDENCE_SCREENSHOTS") == "" {
		t.Skip("make screenshots runs this")
	}
	for name, tour := range map[string]func(photographer){
		"questions": photographer.questions, "learning": photographer.learning, "models": photographer.models, "pages": photographer.pages,
	} {
		t.Run(name, func(t *testing.T) {
			p := photographer{newUser(t)}
			p.setLanguage(cmp.Or(os.Getenv("CREDENCE_LANGUAGE"), english))
			p.window.Resize(fyne.NewSize(1280, 800))
			tour(p)
		})
	}
}

type photographer struct{ *user }

func (p photographer) questions() {
	items := p.example("asia")
	asia, yes := items[0], items[0].Network.Net.Node(0).States[0]
	asia.Network = asia.Network.SetEvidence([]network.Finding{{Variable: i18n.T("AbnormalXRay"), State: yes}, {Variable: i18n.T("Dyspnoea"), State: yes}})
	p.host.Edit("", asia)
	p.reveal(asia.ID, i18n.T("Dyspnoea"))
	p.shoot("editor")

	target, from := i18n.T("LungCancer"), projects.Sources{Network: asia.ID}
	sensitivity := job.Defaults[job.Sensitivity]()
	sensitivity.Target = target
	for _, question := range []struct {
		kind     string
		settings job.Job
	}{{"advise", &job.Advise{Target: target}}, {"sensitivity", sensitivity}, {"independent", &job.Independent{Variable: target}}, {"explain", nil}, {"query", nil}} {
		p.do(question.kind, question.settings, from)
		p.shoot(question.kind)
	}
}

func (p photographer) learning() {
	items := p.example("gaps")
	truth, from := items[0].ID, projects.Sources{Data: items[1].ID}
	p.tabs.openItem(from.Data)
	p.shoot("dataset")
	p.showForm("learn", nil, from)
	p.shoot("form")
	modal.Top(p.canvas()).Dismiss()
	run := p.do("learn", nil, from)
	p.shoot("learned")
	learned := p.tabs.current.item
	p.tabs.openItem(run)
	p.shoot("run")
	p.do("compare", nil, projects.Sources{Network: truth, Other: learned, Data: from.Data})
	p.shoot("compare")

	bootstrap, validate := job.Defaults[job.Bootstrap](), job.Defaults[job.Validate]()
	bootstrap.Samples, validate.Target = 20, i18n.T("Late")
	p.tabs.openItem(p.do("bootstrap", bootstrap, from))
	p.shoot("bootstrap")
	p.do("validate", validate, from)
	p.shoot("validate")
	p.tabs.openPage(runsPage())
	p.shoot("runs")

	path := filepath.Join(p.t.TempDir(), "mornings.csv")
	if err := files.WriteTable(p.t.Context(), path, items[1].Table); err != nil {
		p.t.Fatal(err)
	}
	p.importWithOptions(path)
	p.shoot("import")
}

func (p photographer) models() {
	p.do(job.ClusterKind, nil, projects.Sources{Data: p.example("gaussians")[0].ID})
	p.shoot("clusters")
	corpus := p.example("inbox")[0].ID
	p.shoot("corpus")
	p.do("text-train", nil, projects.Sources{Data: corpus})
	p.shoot("classifier")
}

func (p photographer) pages() {
	p.tabs.showLatest()
	p.shoot("welcome")
	p.newNetwork()
	p.shoot("blank")
	for i, lesson := range p.classroomPages() {
		lesson.Action()
		p.shoot("classroom-" + string(rune('1'+i)))
		p.tabs.close(p.tabs.current)
	}
}

func (p photographer) example(name string) []projects.Item {
	p.history.MarkSaved(p.project())
	p.openExample(testkit.Must(examples.Find(name)))
	p.idle()
	return p.project().Items()
}

// do runs a job to its end, and returns its run.
func (p photographer) do(kind string, settings job.Job, from projects.Sources) projects.ID {
	p.host.Start(kind, settings, from)
	id := p.tabs.current.item
	p.idle()
	if run, _ := p.item(id); run.Run.Failure != "" {
		p.t.Fatal(kind, run.Run.Failure)
	}
	return id
}

func (p photographer) shoot(name string) {
	p.idle()
	p.status.say("")
	viewtest.Screenshot(p.t, p.window, name, p.idle)
}
