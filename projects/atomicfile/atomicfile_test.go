//go:build unix

package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/credence-bn/credence/engine/testkit"
)

func text(s string, then error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return errors.Join(err, then)
	}
}

func oldFile(t *testing.T, mode os.FileMode) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("old"), mode); err != nil {
		t.Fatal(err)
	}
	return path
}

func holdsOnly(t *testing.T, path, want string) {
	t.Helper()
	if got := string(testkit.Must(os.ReadFile(path))); got != want {
		t.Errorf("the file has %.20q, want %q", got, want)
	}
	if entries := testkit.Must(os.ReadDir(filepath.Dir(path))); len(entries) != 1 {
		t.Errorf("its folder has %v", entries)
	}
}

func TestAFailureLeavesTheOldFile(t *testing.T) {
	path := oldFile(t, 0o644)
	if err := Write(path, text(strings.Repeat("new", 100_000), io.ErrShortWrite)); !errors.Is(err, io.ErrShortWrite) {
		t.Error(err)
	}
	holdsOnly(t, path, "old")
}

func TestALinkAndPermissionsSurvive(t *testing.T) {
	path, link := oldFile(t, 0o600), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.Symlink(path, link), Write(link, text("new", nil))); err != nil {
		t.Fatal(err)
	}
	holdsOnly(t, path, "new")
	if mode := testkit.Must(os.Stat(path)).Mode().Perm(); mode != 0o600 {
		t.Errorf("a private file became %v", mode)
	}
}

func TestWhatIsReadOnlyIsRefused(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("nothing is read-only to root")
	}
	file, inFolder := oldFile(t, 0o444), oldFile(t, 0o644)
	if err := os.Chmod(filepath.Dir(inFolder), 0o555); err != nil {
		t.Fatal(err)
	}
	defer os.Chmod(filepath.Dir(inFolder), 0o755) //nolint:errcheck // removing the folder will complain
	for _, path := range []string{file, inFolder} {
		if err := Write(path, text("new", nil)); err == nil || err.Error() != "cannot write "+path+": permission denied" {
			t.Error(err)
		}
		holdsOnly(t, path, "old")
	}
}

func TestOnlyAbandonedDraftsAreRemoved(t *testing.T) {
	folder, longAgo := t.TempDir(), time.Now().Add(-2*abandonedAfter)
	var draft string
	_ = Write(filepath.Join(folder, "first"), func(io.Writer) error {
		draft = testkit.Must(os.ReadDir(folder))[0].Name()
		return io.ErrShortWrite
	})
	for name, when := range map[string]time.Time{draft: longAgo, ".credence-BEINGSAVED.tmp": time.Now(), ".credence-notes.tmp": longAgo} {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, when, when)); err != nil {
			t.Fatal(err)
		}
	}
	if err := Write(filepath.Join(folder, "second"), text("new", nil)); err != nil {
		t.Fatal(err)
	}
	if left := testkit.Must(fs.Glob(os.DirFS(folder), "*")); strings.Join(left, " ") != ".credence-BEINGSAVED.tmp .credence-notes.tmp second" {
		t.Errorf("the folder has %q", left)
	}
}

func TestAFullDeviceIsReported(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	if err := Write("/dev/full", text("new", nil)); !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "/dev/full") {
		t.Error(err)
	}
}
