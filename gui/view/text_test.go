package view

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestANarrowNameKeepsItsRun(t *testing.T) {
	test.NewTempApp(t)
	const whole = "A survey of many households (run 12)"
	name := Body(whole).Named()
	if name.Resize(fyne.NewSize(150, 30)); !strings.HasPrefix(name.RichText.String(), "A s") || !strings.HasSuffix(name.RichText.String(), "…(run 12)") {
		t.Error(name.RichText.String())
	}
	if name.Resize(fyne.NewSize(500, 30)); name.RichText.String() != whole {
		t.Error(name.RichText.String())
	}
}
