package editor

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/testkit"
	"github.com/credence-bn/credence/gui/view"
)

func TestFoldsComeOutAgain(t *testing.T) {
	pieces := []string{"word ", "a", "西瓜", "。", "🙂", "  ", "\u00a0"}
	for seed := range 50 {
		var text string
		for rng := testkit.Rand(seed); len(text) < 150*seed; {
			if text += pieces[rng.IntN(2+seed%6)]; rng.IntN(700) == 0 {
				text += "\n"
			}
		}
		shown, fits := folded(text)
		if !fits || view.TooLong(shown, inspectorWidth) || !utf8.ValidString(shown) || unfolded(shown) != text {
			t.Errorf("seed %d: %d bytes became %q", seed, len(text), shown)
		}
	}
}

func TestALongNoteIsEditedAndGainsNoLineBreak(t *testing.T) {
	note := strings.Repeat("草地湿了，可能是下过雨。", 60) + "\n" + strings.Repeat("The lawn is wet. ", 100) + "Why?"
	u := open(t, sprinkler().With(func(d *network.Document) { d.Description = note }))
	box := u.inspector.fields[0]
	u.host.Window().Canvas().Focus(box)
	u.write("So: ")
	pasted := strings.Repeat("pasted ", 300)
	if !box.ReadLong(pasted) || box.ReadLong(strings.Repeat(pasted, 50)) {
		t.Error("the box should take a long paragraph, but not a book")
	}
	if u.Settle(); u.saved().Description != "So: "+pasted+note || box.Disabled() {
		t.Errorf("the note became %q", u.saved().Description)
	}
}
