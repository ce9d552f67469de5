package projects

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/projects/atomicfile"
)

// Extension ends the name of a project's file.
const Extension = ".credence"

// An Origin says where a project came from.
type Origin struct {
	Name string `json:"name"`
	// Path is empty until the project has been saved.
	Path string `json:"path,omitempty"`
	// Digest is the SHA-256 of the file as we last read or wrote it. Empty, it lets Save replace any file.
	Digest string `json:"digest,omitempty"`
}

// At is the origin of a project that is to be saved at path, over whatever is there.
func At(path string) Origin {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return Origin{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Path: path}
}

// A ChangedError is Save's refusal to replace a file that something else has changed.
type ChangedError struct{ Path string }

func (e *ChangedError) Error() string {
	return i18n.T("%s has been changed by another program or window since it was opened.", e.Path)
}

// Save writes a project whole or not at all, and returns the origin for the next save.
func Save(p *Project, to Origin) (Origin, error) {
	digest := sha256.New()
	err := atomicfile.Write(to.Path, func(w io.Writer) error {
		if err := writeArchive(io.MultiWriter(w, digest), p); err != nil {
			return err
		}
		return to.checkUnchanged() // as late as can be, since writing may have taken a while
	})
	if err != nil {
		return to, err
	}
	to.Digest = hex.EncodeToString(digest.Sum(nil))
	return to, nil
}

func writeArchive(w io.Writer, p *Project) error {
	archive := zip.NewWriter(w)
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed) // only a bad level fails
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		deflater.Reset(w)
		return deflater, nil
	})
	k := packer{stored: partNames{}, used: partNames{}, put: func(name string, packed bool, fill func(io.Writer) error) error {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
		if packed {
			header.Method = zip.Store
		}
		part, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		return fill(part)
	}}
	if err := k.pack(p, Origin{}); err != nil {
		return err
	}
	return archive.Close()
}

func (o Origin) checkUnchanged() error {
	if o.Digest == "" {
		return nil
	}
	file, err := os.Open(o.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	digest, _, err := digestOf(file)
	if err == nil && digest != o.Digest {
		return &ChangedError{o.Path}
	}
	return err
}

func digestOf(file *os.File) (digest string, size int64, err error) {
	hash := sha256.New()
	size, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), size, err
}

// Open reads a project's file.
func Open(path string) (*Project, Origin, error) {
	p, digest, err := readArchive(path)
	if cause, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one is about a part, not the file
		return nil, Origin{}, i18n.Errorf("cannot read %s: %w", path, cause.Err)
	} else if err != nil {
		return nil, Origin{}, i18n.Errorf("%s: %w", path, err)
	}
	origin := At(path)
	origin.Digest = digest
	return p, origin, nil
}

func readArchive(path string) (p *Project, digest string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	digest, size, err := digestOf(file)
	if err != nil {
		return nil, "", err
	}
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, "", i18n.Errorf("this is not a Credence project, or it has been cut short")
	}
	u := unpacker{open: func(name string) (io.ReadCloser, error) { return archive.Open(name) }}
	p, _, err = u.unpack()
	return p, digest, err
}
