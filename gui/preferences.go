package gui

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"fyne.io/fyne/v2/lang"

	"github.com/credence-bn/credence/assets"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects/atomicfile"
)

const (
	english, chinese = "en", "zh-Hans"
	maxRecent        = 8
)

// choices are what is remembered from one start to the next. Whatever is empty follows the system.
type choices struct {
	Appearance view.Appearance `json:"appearance,omitempty"`
	Language   string          `json:"language,omitempty"`
	Recent     []string        `json:"recent,omitempty"`
	// Folder is where a file was last opened or saved.
	Folder string `json:"folder,omitempty"`
}

// preferences keeps choices in a file. Fyne's own store empties its file before it writes, so a crash or a
// second window finds nothing there, and it makes the UI thread wait for the disk.
type preferences struct {
	choices
	path string
	// latest is what the file should say, and writing keeps an older text from landing on a newer.
	latest  atomic.Pointer[choices]
	writing sync.Mutex
}

// read takes the former file until the folder has its own, and leaves the defaults if there is no sound one.
func (p *preferences) read(folder, former string) {
	p.path = filepath.Join(folder, "preferences.json")
	text, err := os.ReadFile(p.path)
	if err != nil {
		text, _ = os.ReadFile(former)
	}
	_ = json.Unmarshal(text, &p.choices)
}

// keepPreferences writes them in the background. A folder that cannot be written is reported by the autosave.
func (w *Window) keepPreferences() {
	p := &w.preferences
	p.latest.Store(new(p.choices))
	w.writers.Go(func() {
		p.writing.Lock()
		defer p.writing.Unlock()
		if now := p.latest.Swap(nil); now != nil && os.MkdirAll(w.Folder, 0o700) == nil {
			_ = atomicfile.Write(p.path, func(file io.Writer) error { return json.NewEncoder(file).Encode(now) })
		}
	})
}

func (w *Window) applyAppearance() { w.app.Settings().SetTheme(view.Theme(w.preferences.Appearance)) }

// setAppearance changes the theme of an empty window, and builds it again in steps, around the same views. Left
// to itself, Fyne reads its fonts again and refreshes each widget once for every container around it, in one go.
func (w *Window) setAppearance(appearance view.Appearance) {
	w.preferences.Appearance = appearance
	w.keepPreferences()
	w.dropFocus()
	if w.root.Objects != nil {
		w.root.Objects, w.tabs.current.dark = nil, view.Dark()
	}
	w.applyAppearance()
	readFont(false)
	w.inTurn(func() { readFont(true) }, w.build)
}

func (w *Window) applyLanguage() {
	var catalog i18n.Catalog
	if strings.HasPrefix(cmp.Or(w.preferences.Language, lang.SystemLocale().String()), "zh") {
		_ = json.Unmarshal(assets.Chinese, &catalog) // a test reads it
	}
	i18n.Use(catalog)
}

func (w *Window) setLanguage(language string) {
	w.settle(func() {
		w.preferences.Language = language
		w.keepPreferences()
		nameless := w.origin == untitled()
		if w.applyLanguage(); nameless {
			w.origin = untitled()
		}
		for _, t := range w.tabs.open {
			t.release()
		}
		w.build()
	})
}

func (w *Window) rememberFile(path string) {
	path, _ = filepath.Abs(path)
	others := slices.DeleteFunc(slices.Clone(w.preferences.Recent), func(other string) bool { return other == path })
	w.preferences.Recent = append([]string{path}, others[:min(len(others), maxRecent-1)]...)
	w.rememberFolder(path)
}

func (w *Window) forgetFiles() {
	w.preferences.Recent = nil
	w.keepPreferences()
	w.tabs.current.seen = nil // the welcome view lists them
	w.refresh()
}

func (w *Window) rememberFolder(of string) {
	w.preferences.Folder = filepath.Dir(of)
	w.keepPreferences()
}

// lastFolder is where choosing a file starts.
func (w *Window) lastFolder() string {
	if _, err := os.Stat(w.preferences.Folder); err == nil {
		return w.preferences.Folder
	}
	folder, _ := os.Getwd()
	return folder
}
