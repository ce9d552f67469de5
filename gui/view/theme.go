package view

import (
	"image/color"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/credence-bn/credence/assets/fonts"
	"github.com/credence-bn/credence/render"
)

// Colours of our own, for theme.Color and for RichText.
const (
	// ColorPanel is the ground of side panels and bars, a shade off the content's.
	ColorPanel fyne.ThemeColorName = "credencePanel"
	// ColorMuted is for captions and other secondary text.
	ColorMuted fyne.ThemeColorName = "credenceMuted"
	// ColorNotice is the ground of notes.
	ColorNotice fyne.ThemeColorName = "credenceNotice"
)

// An Appearance chooses between light and dark. Preferences store these words.
type Appearance string

// The appearances.
const (
	System Appearance = ""
	Light  Appearance = "light"
	Night  Appearance = "dark"
)

// Theme is Credence's look.
func Theme(a Appearance) fyne.Theme {
	addSigns()
	return look{Theme: theme.DefaultTheme(), appearance: a}
}

// addSigns gives Fyne's widgets → ≤ ≥ and −. They look for a character in the theme's font, in their own, in
// their font of emoji and then in the system's, so the signs take the place of the emoji.
var addSigns = sync.OnceFunc(func() {
	if last, ok := theme.DefaultEmojiFont().(*fyne.StaticResource); ok && last != nil {
		last.StaticContent = fonts.Symbols
	}
})

// Dark is whether the theme in use is dark. Ask in Refresh, never at construction.
func Dark() bool {
	r, g, b, _ := theme.Color(theme.ColorNameBackground).RGBA()
	return r+g+b < 3*0x8000
}

// Palette is the colours of diagrams and charts in the theme in use. Ask in Refresh, too.
func Palette() render.Palette {
	if Dark() {
		return dark()
	}
	return light()
}

type look struct {
	fyne.Theme
	appearance Appearance
}

func (l look) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	if l.appearance == Night || l.appearance == System && variant == theme.VariantDark {
		return l.colour(name, theme.VariantDark, dark())
	}
	return l.colour(name, theme.VariantLight, light())
}

var light, dark = sync.OnceValue(render.Light), sync.OnceValue(render.Dark)

func (l look) colour(name fyne.ThemeColorName, variant fyne.ThemeVariant, p render.Palette) color.Color {
	switch name {
	case theme.ColorNameBackground:
		return p.Background
	case ColorPanel, theme.ColorNameHeaderBackground:
		return p.Panel
	case theme.ColorNameMenuBackground, theme.ColorNameOverlayBackground:
		return p.Surface
	case theme.ColorNameForeground:
		// Fyne draws a menu's shortcuts with the low byte of 0.95 times this alpha, which for a wholly
		// opaque colour is too faint to read. This one is 99.8% opaque, and gives them 70%.
		return color.RGBA64{R: uint16(p.Text.R) * 0x101, G: uint16(p.Text.G) * 0x101, B: uint16(p.Text.B) * 0x101, A: 65400}
	case ColorMuted:
		return p.Muted
	case theme.ColorNamePlaceHolder:
		return render.Mix(p.Muted, p.Background, 0.2)
	case theme.ColorNameDisabled:
		return render.Mix(p.Muted, p.Background, 0.35)
	case theme.ColorNamePrimary, theme.ColorNameHyperlink:
		return p.Accent
	case theme.ColorNameForegroundOnPrimary, theme.ColorNameForegroundOnError:
		return p.OnAccent
	case theme.ColorNameButton:
		return render.Mix(p.Panel, p.Line, 0.14)
	case theme.ColorNameDisabledButton:
		return render.Mix(p.Panel, p.Line, 0.05)
	case theme.ColorNameInputBackground:
		if p.Dark {
			return render.Mix(p.Background, color.NRGBA{A: 0xff}, 0.15)
		}
		return render.Mix(p.Panel, p.Line, 0.05)
	case theme.ColorNameInputBorder:
		return render.Mix(p.Border, p.Grid, 0.3)
	case theme.ColorNameSeparator:
		return render.Mix(p.Grid, p.Border, 0.25)
	case theme.ColorNameHover:
		return render.Fade(p.Text, 0.07)
	case theme.ColorNameSelection, theme.ColorNameFocus:
		return render.Fade(p.Accent, 0.2)
	case theme.ColorNameShadow:
		if p.Dark {
			return color.NRGBA{A: 0x58}
		}
		return color.NRGBA{R: 0x10, G: 0x24, B: 0x44, A: 0x22}
	case theme.ColorNameScrollBar:
		return render.Fade(p.Text, 0.3)
	case theme.ColorNameError:
		return p.Bad
	case theme.ColorNameWarning:
		return p.Warning
	case theme.ColorNameSuccess:
		return p.Good
	case ColorNotice:
		return p.Note
	}
	return l.Theme.Color(name, variant)
}

// Font is the Chinese font. It has no Latin letters, so Fyne takes those from its own font of the style.
func (l look) Font(style fyne.TextStyle) fyne.Resource {
	if style.Symbol {
		return l.Theme.Font(style)
	}
	return chinese()
}

var chinese = sync.OnceValue(func() fyne.Resource { return fyne.NewStaticResource("chinese.ttf", fonts.CJK) })

// Icon gives a list a different arrow in the dark, since it draws the arrow again only if that is another.
func (l look) Icon(name fyne.ThemeIconName) fyne.Resource {
	if name == theme.IconNameArrowDropDown && Dark() {
		return darkArrow()
	}
	return l.Theme.Icon(name)
}

var darkArrow = sync.OnceValue(func() fyne.Resource {
	return theme.NewThemedResource(theme.DefaultTheme().Icon(theme.IconNameArrowDropDown))
})

func (l look) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameText:
		return 13
	case theme.SizeNameCaptionText:
		return 11.5
	case theme.SizeNameSubHeadingText:
		return 16
	case theme.SizeNameHeadingText:
		return 21
	case theme.SizeNameInnerPadding:
		return 6
	case theme.SizeNameInlineIcon:
		return 17
	case theme.SizeNameScrollBar:
		return 10
	}
	return l.Theme.Size(name)
}
