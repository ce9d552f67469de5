package infer

import (
	"slices"

	"github.com/credence-bn/credence/engine/kernel"
)

// An interner numbers distinct lists in order of appearance. Unlike a map keyed by strings it allocates
// nothing for each list.
type interner struct {
	items  []int32
	ends   []int
	hashes []uint32
	slots  []int32 // a list's number plus one, or 0
}

// reset forgets the lists, and keeps their memory.
func (t *interner) reset() { *t = interner{t.items[:0], t.ends[:0], t.hashes[:0], t.slots[:0]} }

func (t *interner) len() int { return len(t.ends) }

func (t *interner) list(id int) []int32 {
	if id == 0 {
		return t.items[:t.ends[0]]
	}
	return t.items[t.ends[id-1]:t.ends[id]]
}

func (t *interner) intern(list []int32) int32 {
	if 2*t.len() >= len(t.slots) {
		t.grow()
	}
	hash, mask := hashOf(list), uint32(len(t.slots)-1)
	slot := hash & mask
	for ; t.slots[slot] != 0; slot = (slot + 1) & mask {
		if id := t.slots[slot] - 1; t.hashes[id] == hash && slices.Equal(t.list(int(id)), list) {
			return id
		}
	}
	if len(t.items)+len(list) > cap(t.items) {
		t.items = slices.Grow(t.items, len(list)+min(len(t.items), max(1<<22, len(t.items)/4)))
	}
	t.items = append(t.items, list...)
	t.ends, t.hashes = append(t.ends, len(t.items)), append(t.hashes, hash)
	t.slots[slot] = int32(t.len())
	return int32(t.len() - 1)
}

func (t *interner) grow() {
	t.slots = kernel.Resized(t.slots, max(16, 4*len(t.slots)))
	clear(t.slots)
	mask := uint32(len(t.slots) - 1)
	for id, hash := range t.hashes {
		slot := hash & mask
		for t.slots[slot] != 0 {
			slot = (slot + 1) & mask
		}
		t.slots[slot] = int32(id + 1)
	}
}

func hashOf(list []int32) uint32 {
	hash := uint64(0)
	for _, x := range list {
		hash = (hash + uint64(x) + 1) * 0x9e3779b97f4a7c15
	}
	return uint32(hash >> 32)
}
