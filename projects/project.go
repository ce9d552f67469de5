package projects

import (
	"fmt"
	"slices"

	"github.com/credence-bn/credence/projects/job"
)

// A Project is an immutable list of items. The zero value is an empty project.
type Project struct {
	// items are pointers, so that the hundreds of snapshots in a history share them.
	items []*Item
}

// Items lists the items of the given kinds, or all of them, oldest first.
func (p *Project) Items(kinds ...Kind) []Item {
	return p.matching(func(item Item) bool { return len(kinds) == 0 || slices.Contains(kinds, item.Kind) })
}

// MadeBy lists the results of a run that are still in the project.
func (p *Project) MadeBy(run ID) []Item {
	return p.matching(func(item Item) bool { return run != "" && item.MadeBy == run })
}

func (p *Project) matching(keep func(Item) bool) []Item {
	var found []Item
	for _, item := range p.items {
		if keep(*item) {
			found = append(found, *item)
		}
	}
	return found
}

// Item finds an item. If there is none it returns the zero Item, whose pointers are all nil.
func (p *Project) Item(id ID) (Item, bool) {
	if i := p.place(id); i >= 0 {
		return *p.items[i], true
	}
	return Item{}, false
}

func (p *Project) place(id ID) int {
	return slices.IndexFunc(p.items, func(item *Item) bool { return item.ID == id })
}

// With returns the project with each item in place of the one that has its ID, or else added at the end.
func (p *Project) With(items ...Item) *Project {
	changed := &Project{items: slices.Clone(p.items)}
	for _, item := range items {
		if i := changed.place(item.ID); i >= 0 {
			changed.items[i] = &item
		} else {
			changed.items = append(changed.items, &item)
		}
	}
	return changed
}

// Without returns the project less one item.
func (p *Project) Without(id ID) *Project {
	return &Project{items: slices.DeleteFunc(slices.Clone(p.items), func(item *Item) bool { return item.ID == id })}
}

// FreeName returns name, with a number after it if an item of the kind already has it.
func (p *Project) FreeName(kind Kind, name string) string {
	free := name
	for n := 2; slices.ContainsFunc(p.items, func(item *Item) bool { return item.Kind == kind && item.Name == free }); n++ {
		free = fmt.Sprintf("%s (%d)", name, n)
	}
	return free
}

// Inputs is the snapshot that a job reads. A source that is not in the project is nil.
func (p *Project) Inputs(from Sources) job.Inputs {
	find := func(id ID) Item {
		item, _ := p.Item(id)
		return item
	}
	return job.Inputs{Data: find(from.Data).Table, Network: find(from.Network).Network,
		Other: find(from.Other).Network, Model: find(from.Model).Model}
}
