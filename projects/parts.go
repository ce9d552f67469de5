package projects

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/credence-bn/credence/engine/formats"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/parallel"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/projects/job"
)

// A stored project is a manifest and a part for each network, table, model and record. The project's file
// keeps them in a ZIP archive, and the autosave in a folder.
const (
	manifestName = "project.json"
	formatTag    = "credence-project"
	// formatVersion goes up when an older Credence would misread a file or drop some of it.
	formatVersion = 2
	// maxPart bounds what a damaged or hostile file can make us allocate for one part.
	maxPart = 2 << 30
)

type manifest struct {
	Format  string  `json:"format"`
	Version int     `json:"version"`
	Items   []entry `json:"items"`
	// Origin is set only in an autosave.
	Origin Origin `json:"origin,omitzero"`
}

// An entry is an Item with the names of parts in place of pointers.
type entry struct {
	ID        ID            `json:"id"`
	Kind      Kind          `json:"kind"`
	Name      string        `json:"name"`
	MadeBy    ID            `json:"made_by,omitempty"`
	Network   string        `json:"network,omitempty"`
	Table     string        `json:"table,omitempty"`
	Model     string        `json:"model,omitempty"`
	ModelKind job.ModelKind `json:"model_kind,omitempty"`
	Run       string        `json:"run,omitempty"`
}

// partNames gives the part that holds each value. A value is a pointer, and what it points to never changes.
type partNames map[any]string

// A packer stores the parts of a project, each once.
type packer struct {
	// stored has the parts that are already there, and used gets those that this project needs.
	stored, used partNames
	// put stores one part. packed says that compressing it would gain nothing.
	put func(name string, packed bool, fill func(io.Writer) error) error
	// waiting lists the values that are used and not yet stored.
	waiting []any
}

// pack stores a project's parts and then, last of all, its manifest.
func (k *packer) pack(p *Project, origin Origin) error {
	m := manifest{Format: formatTag, Version: formatVersion, Items: []entry{}, Origin: origin}
	for _, item := range p.items {
		e := entry{ID: item.ID, Kind: item.Kind, Name: item.Name, MadeBy: item.MadeBy}
		doc := item.Network
		switch item.Kind {
		case Dataset, Corpus:
			e.Table = k.name(item.Table, "table-%s.bin")
		case Model:
			e.Model, e.ModelKind = k.name(item.Model, "model-%s.bin"), item.Model.Kind
		case Run:
			e.Run, doc = k.name(item.Run, "run-%s.json"), item.Run.Network
		}
		if doc != nil {
			e.Network = k.name(doc, "network-%s.json")
		}
		m.Items = append(m.Items, e)
	}
	if err := k.storeWaiting(); err != nil {
		return err
	}
	return k.put(manifestName, false, func(w io.Writer) error { return json.NewEncoder(w).Encode(m) })
}

// name gives the part that holds a value, or will.
func (k *packer) name(value any, pattern string) string {
	if k.used[value] = cmp.Or(k.used[value], k.stored[value]); k.used[value] == "" {
		k.used[value], k.waiting = fmt.Sprintf(pattern, newID()), append(k.waiting, value)
	}
	return k.used[value]
}

// storeWaiting spells out the parts on all cores. A table uses them all itself, and is too large to hold twice.
func (k *packer) storeWaiting() error {
	type piece struct {
		value any
		data  []byte
	}
	return parallel.Pipe(context.Background(), func(p *piece) error {
		if len(k.waiting) == 0 {
			return parallel.ErrEnough
		}
		p.value, k.waiting = k.waiting[0], k.waiting[1:]
		return nil
	}, func(p *piece) (err error) {
		switch value := p.value.(type) {
		case *network.Document:
			p.data, err = formats.Marshal(value)
		case *Record:
			p.data, err = json.Marshal(value)
		case *job.Model:
			p.data = value.File
		}
		return err
	}, func(p *piece) error {
		t, isTable := p.value.(*table.Table)
		err := k.put(k.used[p.value], isTable, func(w io.Writer) error {
			if isTable {
				return t.Encode(&boundedWriter{Writer: w})
			}
			_, err := (&boundedWriter{Writer: w}).Write(p.data)
			return err
		})
		if err == nil {
			k.stored[p.value] = k.used[p.value]
		}
		return err
	})
}

func partTooLarge() error {
	return i18n.Errorf("an item takes more than %d GB, which is the limit", maxPart>>30)
}

// A boundedWriter refuses a part that could not be read back.
type boundedWriter struct {
	io.Writer
	written int64
}

func (w *boundedWriter) Write(data []byte) (int, error) {
	if w.written += int64(len(data)); w.written > maxPart {
		return 0, partTooLarge()
	}
	return w.Writer.Write(data)
}
