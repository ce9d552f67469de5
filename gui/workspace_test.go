package gui

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/credence-bn/credence/assets"
	"github.com/credence-bn/credence/assets/examples"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/testkit"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
)

func (u *user) saveAsNew() string {
	u.t.Helper()
	path := filepath.Join(u.t.TempDir(), "work")
	u.choose("File", "Save")
	u.answer(path)
	return path + projects.Extension
}

func namesOnDisk(t *testing.T, path string) []string {
	t.Helper()
	p, _, err := projects.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return namesIn(p)
}

func TestItStartsOnTheWelcomeViewWithAnExampleReady(t *testing.T) {
	u := newUser(t)
	u.Start(nil)
	u.idle()
	if len(u.project().Items(projects.Network)) != 1 || u.tabs.current.key != "welcome" || u.window.Title() != "Asia – Credence" {
		t.Errorf("%q shows %s, with %q", u.window.Title(), u.tabs.current.key, namesIn(u.project()))
	}
}

func TestEveryExampleOpensFitsAndNeedsNoSaving(t *testing.T) {
	u := newUser(t)
	for _, example := range examples.All() {
		u.choose("File", "Open an example", example.Title)
		u.idle()
		for _, item := range u.project().Items() {
			u.tabs.openItem(item.ID)
			u.idle()
			if size := u.window.Content().MinSize(); size.Width > 1280 || size.Height > 760 {
				t.Errorf("%s needs a window of %v", item.Name, size)
			}
		}
		if u.origin.Name != example.Title || u.history.Unsaved() || u.dialogText() != "" {
			t.Fatalf("%s opened as %q, saying %q", example.Name, u.window.Title(), u.dialogText())
		}
	}
}

func TestSaveReopenAndRecentFiles(t *testing.T) {
	u := newUser(t)
	u.press("New network")
	u.choose("Edit", "Rename this item")
	u.answer("../吸烟 <&>")
	if u.window.Title() != "*Untitled – Credence" {
		t.Error(u.window.Title())
	}
	path := u.saveAsNew()
	if u.window.Title() != "work – Credence" {
		t.Error(u.window.Title())
	}
	u.choose("File", "New project")
	u.has()
	u.choose("File", "Open recent", path)
	u.idle()
	u.has("../吸烟 <&>")
}

func TestUndoBringsBackADeletedItemAndShowsIt(t *testing.T) {
	u := newUser(t)
	u.press("New network")
	u.press("New network")
	u.choose("Edit", "Delete this item")
	u.has("Network")
	u.choose("Edit", "Undo: Delete Network (2)")
	if u.has("Network", "Network (2)"); u.tabs.currentItem().Name != "Network (2)" {
		t.Errorf("it shows %q", u.tabs.current.title)
	}
	u.press("Redo")
	u.has("Network")
}

func TestLeavingUnsavedWorkAsks(t *testing.T) {
	u := newUser(t)
	u.press("New network")
	path := u.saveAsNew()
	u.press("New network")
	u.choose("File", "New project")
	u.choose("Edit", "Undo") // a shortcut does nothing from behind a dialog
	u.press("Cancel")
	u.has("Network", "Network (2)")

	u.openFiles(path) // the same file, which saving is about to change
	u.idle()
	u.press("Save")
	u.idle()
	if u.has("Network", "Network (2)"); len(namesOnDisk(t, path)) != 2 {
		t.Error("the second network was not saved")
	}

	u.press("New network")
	u.choose("File", "Quit")
	u.press("Don't save")
	if u.die(); len(projects.Leftovers(u.recoveryFolder())) > 0 || len(namesOnDisk(t, path)) != 2 {
		t.Error("work that was given up was kept")
	}
}

func TestChoosingAFileTouchesNothingUnasked(t *testing.T) {
	u := newUser(t)
	path := u.file("theirs.credence", "precious")
	u.choose("File", "Save")
	u.answer(filepath.Join(path+"-nowhere", "x"))
	u.sees("There is no folder")
	u.answer(strings.TrimSuffix(path, projects.Extension))
	u.sees("already exists")
	u.press("Cancel")
	if got := string(testkit.Must(os.ReadFile(path))); got != "precious" {
		t.Fatalf("the file now has %q", got)
	}
	u.press("Save")
	u.press("Replace")
	if u.idle(); u.dialogText() != "" || len(namesOnDisk(t, path)) != 0 {
		t.Error(u.dialogText())
	}
}

func TestAFileChangedElsewhereIsReplacedOnlyOnRequest(t *testing.T) {
	u := newUser(t)
	path := u.saveAsNew()
	testkit.Must(projects.Save(new(projects.Project).With(examples.All()[0].Items()[0]), projects.At(path)))
	u.press("New network")
	u.press("Save")
	u.idle()
	if u.sees("has been changed"); !slices.Equal(namesOnDisk(t, path), []string{"Asia"}) {
		t.Fatal("it was replaced unasked")
	}
	u.press("Replace it")
	if u.idle(); !slices.Equal(namesOnDisk(t, path), []string{"Network"}) {
		t.Error("it was not replaced")
	}
}

func TestAFailedSaveSaysSoAndDoesNotLeave(t *testing.T) {
	u := newUser(t)
	path := u.saveAsNew()
	if err := os.RemoveAll(filepath.Dir(path)); err != nil {
		t.Fatal(err)
	}
	u.press("New network")
	u.choose("File", "New project")
	u.press("Save")
	u.idle()
	u.sees("cannot write " + path)
	if u.has("Network"); !u.history.Unsaved() {
		t.Error("it counts as saved")
	}
}

func TestAnEditDuringASaveIsStillUnsaved(t *testing.T) {
	u := newUser(t)
	path := u.saveAsNew()
	u.press("Save")
	u.press("New network")
	if u.idle(); !u.history.Unsaved() {
		t.Error("the edit counts as saved")
	}
	u.press("Save")
	u.press("New network")
	u.press("Save")
	if u.idle(); u.history.Unsaved() || len(namesOnDisk(t, path)) != 2 {
		t.Errorf("the second of two quick saves was lost: %q", u.dialogText())
	}
}

func TestUnsavedWorkIsOfferedAtTheNextStart(t *testing.T) {
	first := newUser(t)
	path := first.saveAsNew()
	first.press("New network")
	first.die()

	restart := func(answer string) *user {
		u := newUserIn(t, first.Folder)
		u.Start(nil)
		u.sees("the project work was saved")
		u.press(answer)
		u.idle()
		return u
	}
	restart("Ask next time").die()
	restart("Recover").die() // recovering and dying again loses nothing
	u := restart("Recover")
	u.has("Network")
	u.press("Save")
	u.idle()
	if u.die(); len(namesOnDisk(t, path)) != 1 || len(projects.Leftovers(u.recoveryFolder())) > 0 {
		t.Error("the recovered work did not go to its own file")
	}
}

func TestFilesOpenAsWhatTheyAre(t *testing.T) {
	u := newUser(t)
	const bif = "network n {}\nvariable A { type discrete [2] { x, y }; }\nprobability (A) { table 0.5, 0.5; }\n"
	folder := t.TempDir()
	for _, class := range []string{"ham", "spam"} {
		_ = os.MkdirAll(filepath.Join(folder, "mail", class), 0o700)
		_ = os.WriteFile(filepath.Join(folder, "mail", class, "1"), []byte("some words"), 0o600)
	}
	u.Start([]string{u.file("net.BIF", bif), u.file("rows.data", "a,b\nx,y\nx,z\n"), filepath.Join(folder, "mail"),
		filepath.Join("..", "assets", "examples", "inbox.csv"), u.file("legacy.bif", strings.ReplaceAll(bif, "A", "\xce\xfc\xd1\xcc"))})
	u.idle()
	u.sees("legacy.bif")
	u.press("Open") // as Simplified Chinese, the first choice
	u.idle()
	u.has("net", "rows", "mail", "inbox", "legacy")
	for i, kind := range []projects.Kind{projects.Network, projects.Dataset, projects.Corpus, projects.Corpus} {
		if item := u.project().Items()[i]; item.Kind != kind {
			t.Errorf("%s opened as a %s", item.Name, item.Kind)
		}
	}
	if name := u.tabs.currentItem().Network.Net.Node(0).Name; name != "吸烟" {
		t.Errorf("the node is called %q", name)
	}
	for _, bad := range []string{u.file("cut.credence", "PK"), u.file("cut.bif", bif[:40]), filepath.Join(folder, "absent.csv")} {
		u.openFiles(bad)
		u.idle()
		u.sees(bad)
		u.press("Close")
		u.has("net", "rows", "mail", "inbox", "legacy")
	}
}

type draftView struct {
	plainView
	unfinished string
}

func (v *draftView) Settle() string { return v.unfinished }

func TestADraftIsNotDroppedUnasked(t *testing.T) {
	u := newUser(t)
	draft := &draftView{plainView{view.Body("")}, "A cell says 0.x."}
	u.tabs.openPage(page{key: "draft", icon: ownIcon("run"), make: func(view.Host) view.View { return draft }})
	for _, command := range []string{"Close tab", "Save", "Quit"} {
		u.choose("File", command)
		u.sees(draft.unfinished)
		modal.TypedKey(u.canvas(), &fyne.KeyEvent{Name: fyne.KeyEscape})
		if u.tabs.current.key != "draft" || u.dialogText() != "" {
			t.Fatalf("%s went on", command)
		}
	}
	u.choose("File", "Close tab")
	if u.press("Go on without it"); u.tabs.find("draft") != nil {
		t.Error("the tab stayed")
	}
}

func TestEditingShortcutsReachTheFocusedEntry(t *testing.T) {
	u := newUser(t)
	u.press("New network")
	u.choose("Edit", "Rename this item")
	entry := u.canvas().Focused().(*modal.Entry)
	u.choose("Edit", "Cut")
	u.choose("Edit", "Paste")
	u.choose("Edit", "Paste")
	test.Type(entry, " x")
	u.choose("Edit", "Undo")
	if u.has("Network"); !strings.HasPrefix(entry.Text, "NetworkNetwork") || strings.HasSuffix(entry.Text, "x") {
		t.Errorf("the entry has %q", entry.Text)
	}
}

func TestTheLanguageChangesAtOnce(t *testing.T) {
	var catalog i18n.Catalog
	if err := json.Unmarshal(assets.Chinese, &catalog); err != nil {
		t.Fatal(err)
	}
	u := newUser(t)
	u.press("New network")
	u.choose("View", "Language", "简体中文")
	if label := u.window.MainMenu().Items[0].Label; label != "文件" || u.tabs.currentItem().Name != "Network" {
		t.Errorf("the first menu is %q, over the tab %q", label, u.tabs.current.title)
	}
}

func TestNoTwoCommandsShareAShortcut(t *testing.T) {
	u := newUser(t)
	u.Start(nil)
	u.idle()
	for _, item := range u.project().Items() {
		u.tabs.openItem(item.ID)
		owners := map[string]string{}
		for _, command := range commandsIn(u.window.MainMenu().Items...) {
			if command.Shortcut == nil {
				continue
			} else if other, taken := owners[command.Shortcut.ShortcutName()]; taken {
				t.Errorf("%q and %q share a shortcut", other, command.Label)
			}
			owners[command.Shortcut.ShortcutName()] = command.Label
		}
	}
	u.choose("Help", "Keyboard shortcuts")
	u.sees("+Shift+S\n")
}

func TestAPathMayBePastedOrWalked(t *testing.T) {
	u := newUser(t)
	path := u.file("吸烟 data.csv", "a,b\nx,y\nx,z\n")
	t.Setenv("HOME", filepath.Dir(path))
	t.Setenv("USERPROFILE", filepath.Dir(path))
	for _, typed := range [][]string{{` "` + path + `" `}, {"~/吸烟 data.csv"}, {filepath.Dir(path), "吸烟 data.csv"}} {
		u.press("Open")
		for _, text := range typed {
			u.answer(text)
		}
	}
	u.has("吸烟 data", "吸烟 data (2)", "吸烟 data (3)")
}

func TestRedoHasTwoShortcuts(t *testing.T) {
	u := newUser(t)
	for _, keys := range []fyne.Shortcut{&fyne.ShortcutRedo{}, ctrlShift(fyne.KeyZ)} {
		u.press("New network")
		u.press("Undo")
		for _, command := range commandsIn(u.window.MainMenu().Items...) {
			if command.Shortcut != nil && command.Shortcut.ShortcutName() == keys.ShortcutName() {
				command.Action()
			}
		}
	}
	u.has("Network", "Network (2)")
}

func TestThePreferencesOfTheFirstReleaseAreTakenOver(t *testing.T) {
	former := filepath.Join(t.TempDir(), "preferences.json")
	text := `{"appearance":"dark","folder":"/data","language":"zh-Hans","recent":["/data/西瓜.credence"]}` + "\n"
	if err := os.WriteFile(former, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var first, later preferences
	first.read(t.TempDir(), former)
	if first.Appearance != view.Night || first.Language != chinese || first.Folder != "/data" || !slices.Equal(first.Recent, []string{"/data/西瓜.credence"}) {
		t.Errorf("the first start has %+v", first.choices)
	}
	if later.read(newUser(t).Folder, former); later.Language != english || later.Recent != nil {
		t.Errorf("newer choices gave way to %+v", later.choices)
	}
}

func TestPreferencesOutlastTheWindow(t *testing.T) {
	u := newUser(t)
	u.choose("View", "Appearance", "Dark")
	path := u.saveAsNew()
	u.die()
	if u = newUserIn(t, u.Folder); !view.Dark() || !slices.Equal(u.preferences.Recent, []string{path}) {
		t.Errorf("the next start has %+v", u.preferences.choices)
	}
}
