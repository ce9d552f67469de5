//go:build cgo

package launch

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui"
	_ "github.com/credence-bn/credence/gui/launch/locale"
)

// Window opens the window with the given files, and returns when it has closed.
func (d Details) Window(files []string) error {
	if !hasDisplay() {
		return i18n.Errorf("there is no display to open a window on (DISPLAY is %q); credence --help lists the commands that need none", os.Getenv("DISPLAY"))
	}
	settings, err := os.UserConfigDir()
	if err != nil {
		return i18n.Errorf("there is no folder for settings and autosaves: %w", err)
	}
	folder := filepath.Join(settings, "credence")
	if log, err := gui.OpenCrashLog(folder); err == nil {
		_ = debug.SetCrashOutput(log, debug.CrashOptions{})
		_ = log.Close()
	}
	app.SetMetadata(fyne.AppMetadata{Name: d.Name, Version: d.Version, Build: d.Build, Icon: gui.Icon(),
		Migrations: map[string]bool{"fyneDo": true}})
	application := app.NewWithID("") // with an ID, Fyne would keep and watch a file of preferences that we do not use
	window := gui.New(application, gui.Options{Version: d.Version, Folder: folder, FormerPreferences: formerPreferences(settings), Post: fyne.Do})
	defer window.Shutdown() // after a signal or a panic, too
	application.Lifecycle().SetOnStarted(func() { window.Start(files) })
	application.Run()
	return nil
}

// formerPreferences is where Fyne kept those of version 0.1.0, given the user's folder for settings.
func formerPreferences(settings string) string {
	if runtime.GOOS == "darwin" {
		settings = filepath.Join(settings, "../Preferences")
	}
	return filepath.Join(settings, "fyne", "io.github.credence-bn.credence", "preferences.json")
}

// hasDisplay asks first, since Fyne panics if there is none. The library's own second start does nothing.
func hasDisplay() (found bool) {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return true
	} else if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return false
	}
	defer func() { _ = recover() }() // Init only logs a display that does not answer; the next call panics
	if glfw.Init() != nil {
		return false
	}
	glfw.GetPrimaryMonitor()
	return true
}
