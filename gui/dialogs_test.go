package gui

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/credence-bn/credence/gui/modal"
)

func TestEscapeClosesAFormWhateverHasTheFocus(t *testing.T) {
	u := newUser(t)
	u.Start(nil)
	u.idle()
	for i, controls := 0, 1; i < controls; i++ {
		u.press("Learn structure (SEM)")
		u.press("Advanced")
		all := within[fyne.Focusable](u.front())
		controls = len(all)
		if all[i].TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape}); u.dialogText() != "" {
			t.Fatalf("the form stayed open under a %T", all[i])
		}
	}
}

func TestSavingListsOnlyFoldersAndFilesOfItsFormats(t *testing.T) {
	u, folder := newUser(t), t.TempDir()
	for _, name := range []string{"old.BIF", "rows.csv"} {
		if err := errors.Join(os.WriteFile(filepath.Join(folder, name), nil, 0o600), os.MkdirAll(filepath.Join(folder, "more"), 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	u.preferences.Folder = folder
	u.press("New network")
	u.press("Export")
	u.idle()
	if listed := u.dialogText(); !strings.Contains(listed, "old.BIF") || !strings.Contains(listed, "more") || strings.Contains(listed, "rows.csv") {
		t.Error(listed)
	}
}

func TestALongListIsNarrowedByTyping(t *testing.T) {
	u, picked := newUser(t), ""
	var names []string
	for i := range 1000 {
		names = append(names, fmt.Sprint("n", i))
	}
	modal.NewSelect(names, func(name string) { picked = name }).Tapped(&fyne.PointEvent{})
	u.answer("no such")
	u.sees("Click a line")
	if u.answer("N12"); picked != "n12" || u.dialogText() != "" {
		t.Errorf("%q was picked", picked)
	}
}

func TestAPasteTooLongForABoxIsRefused(t *testing.T) {
	u := newUser(t)
	u.press("New network")
	u.choose("Edit", "Rename this item")
	u.app.Clipboard().SetContent(strings.Repeat("word ", 100_000))
	if u.choose("Edit", "Paste"); u.canvas().Focused().(*modal.Entry).Text != "Network" || !strings.Contains(u.status.message.String(), "too long") {
		t.Error("the box took it, or nothing was said")
	}
}
