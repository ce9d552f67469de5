package gui

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/credence-bn/credence/assets/examples"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/render/layout"
)

func (w *Window) newNetwork() {
	name := w.project().FreeName(projects.Network, i18n.T("Network"))
	w.add(projects.NewNetwork(name, layout.FirstLook(network.NewDocument(name))))
}

func (w *Window) chooseAndOpen() {
	w.chooseFile(i18n.T("Open a project, a network, data or a model"), true, func(path string) { w.openFiles(path) })
}

func (w *Window) chooseAndImport() {
	w.chooseFile(i18n.T("Import data with options"), false, w.importWithOptions)
}

// openFiles opens a project if there is one among the paths, and then adds the other files to it in order.
func (w *Window) openFiles(paths ...string) {
	i := slices.IndexFunc(paths, files.IsProject)
	if i < 0 {
		if len(paths) > 0 {
			w.importFile(paths[0], nil, func() { w.openFiles(paths[1:]...) })
		}
		return
	}
	path, rest := paths[i], slices.DeleteFunc(slices.Clone(paths), files.IsProject)
	if len(rest) < len(paths)-1 {
		w.host.Fail(i18n.Errorf("A window holds one project. Open them one at a time."))
		return
	}
	w.whenNotSaving(func() {
		before := w.origin
		w.host.Go(i18n.T("Opening %s", filepath.Base(path)), func(context.Context) func() {
			p, origin, err := projects.Open(path)
			if err != nil {
				return func() { w.host.Fail(err) }
			}
			return func() {
				w.leave(func() {
					if w.origin != before && w.origin.Path == origin.Path { // leaving has just saved over what we read
						w.openFiles(paths...)
						return
					}
					w.rememberFile(path)
					w.replace(p, origin)
					w.showFirstItem()
					w.openFiles(rest...)
				})
			}
		})
	})
}

// importFile adds what a file holds to the project. Either function may be nil; next is called even after
// a failure.
func (w *Window) importFile(path string, added func(projects.Item), next func()) {
	var notes []string
	var needsOptions bool
	modal.Read(w.host, path, func(ctx context.Context, encoding string) (item projects.Item, err error) {
		item, notes, err = files.ReadItem(ctx, path, encoding)
		if _, needsOptions = errors.AsType[files.TableError](err); needsOptions && added == nil {
			return item, nil // the import options say what is wrong, and ask for an encoding themselves
		}
		item.Network = arranged(ctx, item.Network)
		return item, err
	}, func(item projects.Item, err error) {
		switch {
		case err != nil:
			w.host.Fail(err)
		case needsOptions:
			w.importWithOptions(path)
		default:
			w.rememberFile(path)
			if item = w.add(item, notes...); added != nil {
				added(item)
			}
		}
		if next != nil {
			next()
		}
	})
}

// arranged lays out a network that is new to the project. If that fails the editor tries again, and says why.
// A large one is left to the editor too, so that a result or a Cancel never waits on a slow layout.
func arranged(ctx context.Context, doc *network.Document) *network.Document {
	const mostNodes = 60
	if doc != nil && doc.Net.Len() <= mostNodes {
		_ = catch(func() {
			if placed, err := layout.PlaceLegibly(ctx, doc); err == nil {
				doc = placed
			}
		})
	}
	return doc
}

func (w *Window) exampleMenu() group {
	var items group
	for _, example := range examples.All() {
		items = append(items, w.command(i18n.Lookup(example.Title), nil, func() { w.openExample(example) }))
	}
	return items
}

func (w *Window) openExample(example examples.Example) {
	w.loadExample(example, func(p *projects.Project, origin projects.Origin) {
		w.leave(func() {
			w.replace(p, origin)
			w.tabs.openItem(p.Items()[0].ID)
		})
	})
}

// openFirstExample has an example ready behind the welcome view, unless the user has been quicker.
func (w *Window) openFirstExample() {
	empty := w.project()
	w.loadExample(examples.All()[0], func(p *projects.Project, origin projects.Origin) {
		if w.project() == empty && w.origin.Path == "" {
			w.history, w.origin, w.firstExample = projects.NewHistory(p), origin, p
			w.changed()
		}
	})
}

func (w *Window) loadExample(example examples.Example, loaded func(*projects.Project, projects.Origin)) {
	w.host.Go(i18n.T("Opening %s", i18n.Lookup(example.Title)), func(ctx context.Context) func() {
		items := example.Items()
		for i := range items {
			items[i].Network = arranged(ctx, items[i].Network)
		}
		return func() {
			loaded(new(projects.Project).With(items...), projects.Origin{Name: i18n.Lookup(example.Title)})
		}
	})
}
