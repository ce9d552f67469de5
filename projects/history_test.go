package projects

import (
	"fmt"
	"maps"
	"testing"

	"pgregory.net/rapid"

	"github.com/credence-bn/credence/engine/network"
)

// plainHistory is the same behaviour by the simplest means: two stacks of whole copies, and one list of
// results that the snapshots know nothing of until an edit touches them.
type plainHistory struct {
	past, future []map[ID]string
	now          map[ID]string
	results      map[ID]string
}

const deleted = "(deleted)"

func (m *plainHistory) set(id ID, name string) {
	m.past, m.future = append(m.past, maps.Clone(m.now)), nil
	m.now[id] = name
}

func (m *plainHistory) move(from, to *[]map[ID]string) {
	if last := len(*from) - 1; last >= 0 {
		*to, m.now, *from = append(*to, m.now), (*from)[last], (*from)[:last]
	}
}

func (m *plainHistory) names() map[ID]string {
	names := maps.Clone(m.results)
	maps.Copy(names, m.now)
	maps.DeleteFunc(names, func(_ ID, name string) bool { return name == deleted })
	return names
}

func namesIn(p *Project) map[ID]string {
	names := map[ID]string{}
	for _, item := range p.Items() {
		names[item.ID] = item.Name
	}
	return names
}

func TestRandomEditsAgreeWithAPlainModel(t *testing.T) {
	blank := network.NewDocument("")
	rapid.Check(t, func(t *rapid.T) {
		h, model := NewHistory(new(Project)), &plainHistory{now: map[ID]string{}, results: map[ID]string{}}
		onDisk, made := map[ID]string{}, []Item{NewNetwork("never added", blank)}
		for step := range 100 {
			name, item := fmt.Sprint(step), rapid.SampledFrom(made).Draw(t, "item")
			_, present := model.names()[item.ID]
			item.Name = name
			switch rapid.IntRange(0, 9).Draw(t, "action") {
			case 0:
				item = NewNetwork(name, blank)
				made = append(made, item)
				h.Do("add", h.Project().With(item))
				model.set(item.ID, name)
			case 1:
				item = NewNetwork(name, blank)
				made = append(made, item)
				h.Append(item)
				model.results[item.ID] = name
			case 2:
				if h.Edit("rename", item); present {
					model.set(item.ID, name)
				}
			case 3:
				if h.Amend(item); present {
					model.now[item.ID] = name
				}
			case 4:
				h.Do("delete", h.Project().Without(item.ID))
				model.set(item.ID, deleted)
			case 5:
				h.MarkSaved(h.Project())
				onDisk = model.names()
			case 6, 7:
				h.Undo()
				model.move(&model.past, &model.future)
			default:
				h.Redo()
				model.move(&model.future, &model.past)
			}
			_, canUndo := h.UndoLabel()
			_, canRedo := h.RedoLabel()
			if got, want := namesIn(h.Project()), model.names(); !maps.Equal(got, want) {
				t.Fatalf("the project has %v, want %v", got, want)
			} else if canUndo != (len(model.past) > 0) || canRedo != (len(model.future) > 0) {
				t.Fatalf("undo %v and redo %v, with %d steps behind and %d ahead", canUndo, canRedo, len(model.past), len(model.future))
			} else if !h.Unsaved() && !maps.Equal(got, onDisk) {
				t.Fatalf("%v counts as saved, but the file has %v", got, onDisk)
			}
		}
	})
}

func TestUndoingToTheSavedStateNeedsNoSave(t *testing.T) {
	h := NewHistory(new(Project))
	h.Do("add", h.Project().With(NewNetwork("a", nil)))
	if !h.Unsaved() {
		t.Error("an edit counts as saved")
	}
	if h.Undo(); h.Unsaved() {
		t.Error("the saved state counts as unsaved")
	}
}

func TestHistoryForgetsOnlyItsOldestSteps(t *testing.T) {
	item := NewNetwork("0", nil)
	h := NewHistory(new(Project).With(item))
	for i := 1; i <= maxSteps+20; i++ {
		item.Name = fmt.Sprint(i)
		h.Edit("rename", item)
	}
	for range 2 * maxSteps {
		h.Undo()
	}
	if got := h.Project().Items()[0].Name; got != "20" {
		t.Errorf("undo went back to %s, want 20", got)
	}
}

func BenchmarkAppendToAFullHistory(b *testing.B) {
	p := new(Project)
	for range 1000 {
		p = p.With(NewModel("model", nil))
	}
	h := NewHistory(p)
	for range maxSteps {
		h.Do("edit", p.With())
	}
	for b.Loop() {
		h.Append(NewModel("run", nil), NewModel("result", nil))
	}
}
