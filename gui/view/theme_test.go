package view

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"golang.org/x/image/font/sfnt"

	"github.com/credence-bn/credence/engine/testkit"
)

func TestWidgetsNeedNoFontOfTheSystem(t *testing.T) {
	tried := []fyne.Resource{Theme(Light).Font(fyne.TextStyle{}), theme.DefaultTextFont(), theme.DefaultEmojiFont()}
	for _, char := range "→↑↓≤≥≠≈−∞中" {
		if !slices.ContainsFunc(tried, func(font fyne.Resource) bool {
			glyph, _ := testkit.Must(sfnt.Parse(font.Content())).GlyphIndex(nil, char)
			return glyph != 0
		}) {
			t.Errorf("no font has %c", char)
		}
	}
}
