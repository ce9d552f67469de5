package projects

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/credence-bn/credence/engine/formats"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/parallel"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/projects/job"
)

// An unpacker reads what a packer stored, on all cores.
type unpacker struct {
	// open gives a part, whose checksum is checked as its end is read.
	open func(name string) (io.ReadCloser, error)

	mu sync.Mutex
	// reads has the one reading of each part, and names gets the values that came of them.
	reads map[string]func() (any, error)
	names partNames
}

func (u *unpacker) unpack() (*Project, Origin, error) {
	u.reads, u.names = map[string]func() (any, error){}, partNames{}
	m, err := u.manifest()
	if err != nil {
		return nil, Origin{}, err
	}
	p, first := &Project{items: make([]*Item, len(m.Items))}, map[ID]int{"": -1}
	for i, e := range m.Items {
		if _, seen := first[e.ID]; !seen {
			first[e.ID] = i
		}
	}
	err = parallel.For(context.Background(), len(m.Items), func(_, i int) (err error) {
		e := m.Items[i]
		if p.items[i], err = u.item(e); err == nil && first[e.ID] != i {
			err = i18n.Errorf("it has no identity of its own")
		}
		if err != nil {
			return i18n.Errorf("the project is damaged at the item %q: %w", e.Name, err)
		}
		return nil
	})
	if err != nil {
		return nil, Origin{}, err
	}
	return p, m.Origin, nil
}

func (u *unpacker) manifest() (m manifest, err error) {
	_, err = decodePart(u, manifestName, whole(func(data []byte) (*manifest, error) { return &m, json.Unmarshal(data, &m) }))
	// A newer manifest may have any shape, so its version is looked at before the error.
	switch {
	case m.Format == formatTag && m.Version > formatVersion:
		return m, i18n.Errorf("this project was saved by a newer Credence, in version %d of the format; this one reads up to version %d", m.Version, formatVersion)
	case err != nil:
		return m, i18n.Errorf("the project is damaged: %w", err)
	case m.Format != formatTag || m.Version < 1:
		return m, i18n.Errorf("this is not a Credence project")
	}
	return m, nil
}

func (u *unpacker) item(e entry) (item *Item, err error) {
	item = &Item{ID: e.ID, Kind: e.Kind, Name: e.Name, MadeBy: e.MadeBy}
	switch e.Kind {
	case Network:
		item.Network, err = sharedPart(u, e.Network, whole(formats.Unmarshal))
	case Dataset, Corpus:
		item.Table, err = sharedPart(u, e.Table, table.Decode)
	case Model:
		item.Model, err = sharedPart(u, e.Model, whole(func(data []byte) (*job.Model, error) { return &job.Model{Kind: e.ModelKind, File: data}, nil }))
	case Run:
		var doc *network.Document
		if e.Network != "" {
			if doc, err = sharedPart(u, e.Network, whole(formats.Unmarshal)); err != nil {
				return item, err
			}
		}
		item.Run, err = sharedPart(u, e.Run, whole(func(data []byte) (*Record, error) {
			record := &Record{Network: doc}
			return record, json.Unmarshal(data, record)
		}))
	default:
		err = i18n.Errorf("%q is not a kind of item", e.Kind)
	}
	return item, err
}

// sharedPart decodes a part once, so that items that shared it when saved share it again.
func sharedPart[T any](u *unpacker, name string, decode func(io.Reader) (*T, error)) (*T, error) {
	u.mu.Lock()
	if u.reads[name] == nil {
		u.reads[name] = sync.OnceValues(func() (any, error) { return decodePart(u, name, decode) })
	}
	read := u.reads[name]
	u.mu.Unlock()
	value, err := read()
	typed, fits := value.(*T)
	if !fits { // an item of another kind names it too
		return decodePart(u, name, decode)
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.names[typed] = name
	return typed, err
}

func decodePart[T any](u *unpacker, name string, decode func(io.Reader) (*T, error)) (*T, error) {
	part, err := u.open(name)
	if err != nil {
		return nil, err
	}
	defer part.Close()
	r := io.LimitReader(part, maxPart+1)
	value, err := decode(r)
	if err == nil {
		_, err = io.Copy(io.Discard, r)
	}
	return value, err
}

// whole adapts a decoder that needs all of a part at once.
func whole[T any](decode func([]byte) (*T, error)) func(io.Reader) (*T, error) {
	return func(r io.Reader) (*T, error) {
		data, err := io.ReadAll(r)
		if err != nil {
			return nil, err
		} else if len(data) > maxPart {
			return nil, partTooLarge()
		}
		return decode(data)
	}
}
