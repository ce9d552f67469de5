package projects

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/klauspost/compress/gzip"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/projects/atomicfile"
)

const lockSuffix = ".lock"

// An Autosave is a folder, private to the user, with one window's unsaved project. A part is written once,
// so an edit costs only the network that it changed; the manifest is replaced last, so the folder is whole
// whenever the program dies. The system drops its lock then, which is how the next start can tell.
// It belongs to one goroutine at a time.
type Autosave struct {
	folder string
	lock   *flock.Flock
	stored partNames
}

// NewAutosave reserves a place under root. It touches nothing until the first Write.
func NewAutosave(root string) *Autosave { return autosaveAt(filepath.Join(root, string(newID()))) }

func autosaveAt(folder string) *Autosave {
	return &Autosave{folder: folder, lock: flock.New(folder + lockSuffix), stored: partNames{}}
}

// Write stores a project in place of the last.
func (a *Autosave) Write(p *Project, origin Origin) error {
	if err := a.prepare(); err != nil {
		return err
	}
	k := packer{stored: a.stored, used: partNames{}, put: func(name string, packed bool, fill func(io.Writer) error) error {
		return atomicfile.Write(filepath.Join(a.folder, name), func(w io.Writer) error {
			level := gzip.BestSpeed
			if packed {
				level = gzip.NoCompression
			}
			zipper, _ := gzip.NewWriterLevel(w, level) // only a bad level fails
			return errors.Join(fill(zipper), zipper.Close())
		})
	}}
	if err := k.pack(p, origin); err != nil {
		return err
	}
	a.stored = k.used
	needed := map[string]bool{manifestName: true}
	for _, name := range k.used {
		needed[name] = true
	}
	present, err := os.ReadDir(a.folder)
	for _, file := range present {
		if !needed[file.Name()] {
			_ = os.Remove(filepath.Join(a.folder, file.Name())) // the next Write tries again
		}
	}
	return err
}

// prepare takes the lock before it makes the folder, so no other window ever sees the folder unlocked.
func (a *Autosave) prepare() error {
	if err := os.MkdirAll(filepath.Dir(a.folder), 0o700); err != nil {
		return err
	}
	if err := a.lock.Lock(); err != nil {
		return err
	}
	if _, err := os.Stat(a.folder); err != nil {
		clear(a.stored) // it is new, or someone has tidied it away
	}
	return os.MkdirAll(a.folder, 0o700)
}

// Clear removes what is stored, because it has been saved or is not wanted.
func (a *Autosave) Clear() error {
	clear(a.stored)
	_ = os.Remove(filepath.Join(a.folder, manifestName)) // first, so that half a folder is never offered
	return os.RemoveAll(a.folder)
}

// Close gives up the folder. What is still in it will be offered at the next start.
func (a *Autosave) Close() {
	_ = a.lock.Close()
	if _, err := os.Stat(a.folder); err != nil {
		_ = os.Remove(a.lock.Path())
	}
}

// Read returns the stored project. Later writes do not store its parts again.
func (a *Autosave) Read() (*Project, Origin, error) {
	u := unpacker{open: a.open}
	p, origin, err := u.unpack()
	if err != nil {
		return nil, origin, i18n.Errorf("cannot recover the work in %s: %w", a.folder, err)
	}
	a.stored = u.names
	return p, origin, nil
}

func (a *Autosave) open(name string) (io.ReadCloser, error) {
	file, err := os.OpenInRoot(a.folder, name)
	if err != nil {
		return nil, err
	}
	unzipper, err := gzip.NewReader(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{unzipper, file}, nil
}

// A Leftover is the autosave of a window that ended with unsaved work.
type Leftover struct {
	*Autosave
	Name string
	When time.Time
}

// Leftovers finds the autosaves under root that no running window holds, newest first. They are now the
// caller's, to Close.
func Leftovers(root string) []Leftover {
	var found []Leftover
	entries, _ := os.ReadDir(root) // there may be no such folder yet
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		a := autosaveAt(filepath.Join(root, entry.Name()))
		if free, _ := a.lock.TryLock(); !free {
			continue
		}
		info, err := os.Stat(filepath.Join(a.folder, manifestName))
		if errors.Is(err, os.ErrNotExist) {
			_ = a.Clear() // it died during its first write
		}
		if err != nil {
			a.Close()
			continue
		}
		m, _ := (&unpacker{open: a.open}).manifest() // Read will say what is wrong
		found = append(found, Leftover{a, m.Origin.Name, info.ModTime()})
	}
	slices.SortFunc(found, func(a, b Leftover) int { return b.When.Compare(a.When) })
	return found
}
