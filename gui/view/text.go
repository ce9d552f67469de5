package view

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/render"
)

// longestText is the most characters that a Text shows. Fyne takes too long to lay out more.
const longestText = 3000

// TooLong reports whether a text would hold up an entry of the given width. Wrapping measures what is left of a
// paragraph again for each of its lines.
func TooLong(text string, width float32) bool {
	const workPerWidth, mostBytes, mostLines = 8700, 20_000, 200
	if len(text) > mostBytes || strings.Count(text, "\n") > mostLines {
		return true
	}
	work := 0
	for paragraph := range strings.Lines(text) {
		work += len(paragraph) * (len(paragraph) + 100)
	}
	return work > workPerWidth*int(max(width, 240))
}

// Excerpt is a text, or if it is longer its first characters and an ellipsis.
func Excerpt(text string, characters int) string {
	for at := range text {
		if characters--; characters < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

// Text is a label whose colour and size follow the theme. Its words are never read as markup.
type Text struct {
	widget.RichText
	segment *widget.TextSegment
	// words is the whole text, of which less may be shown.
	words          string
	clipped, named bool
}

func newText(text string, style widget.RichTextStyle) *Text {
	style.Inline = true
	t := &Text{words: text, segment: &widget.TextSegment{Text: Excerpt(text, longestText), Style: style}}
	t.Segments, t.Scroll = []widget.RichTextSegment{t.segment}, container.ScrollNone
	t.ExtendBaseWidget(t)
	return t
}

// String is the whole text, even if less is shown.
func (t *Text) String() string { return t.words }

// SetText changes the words.
func (t *Text) SetText(text string) {
	t.words = text
	t.fit(t.Size().Width)
}

func (t *Text) fit(width float32) {
	if shown := t.shown(width); t.segment.Text != shown {
		t.segment.Text = shown
		t.Refresh()
	}
}

// shown is the words as they fit a width. Fyne's own ellipsis would shape them anew at every refresh.
func (t *Text) shown(width float32) string {
	words, style := Excerpt(t.words, longestText), t.segment.Style
	if !t.clipped {
		return words
	}
	const longestLine, slack, leastHead = 400, 2, 16
	words = strings.ReplaceAll(Excerpt(words, longestLine), "\n", " ")
	room, size := width-2*theme.InnerPadding(), theme.Size(cmp.Or(style.SizeName, theme.SizeNameText))
	if room <= 0 || fyne.MeasureText(words, size, style.TextStyle).Width <= room {
		return words
	}
	elide := func(text string, room float64) string {
		return render.Elide(text, float64(size), style.TextStyle.Bold, room-slack)
	}
	if at := strings.LastIndexAny(words, "(（"); t.named && at > 0 && strings.ContainsAny(words[at:], "0123456789") {
		if left := float64(room) - render.Measure(words[at:], float64(size), style.TextStyle.Bold); left >= leastHead {
			return elide(words[:at], left) + words[at:]
		}
	}
	return elide(words, float64(room))
}

// Sliver is a width such as layouts first try on wrapped text. Breaking that letter by letter would take most of
// the time of opening a view.
const Sliver = 60

// Resize ignores a Sliver.
func (t *Text) Resize(size fyne.Size) {
	if t.Wrapping == fyne.TextWrapOff || size.Width > Sliver {
		t.RichText.Resize(size)
		t.fit(size.Width)
	}
}

// Wrapped makes the text break into lines, and Clipped makes it end in an ellipsis. Either way it takes the
// width that it is given, so it does not belong in an HBox.
func (t *Text) Wrapped() *Text { t.Wrapping = fyne.TextWrapWord; return t }

// Clipped is described with Wrapped.
func (t *Text) Clipped() *Text {
	t.Truncation, t.clipped = fyne.TextTruncateClip, true
	t.segment.Text = t.shown(0)
	return t
}

// Named is Clipped for the name of an item. It keeps a number in brackets at the end, as in "survey (run 3)",
// since that is often all that tells two items apart.
func (t *Text) Named() *Text { t.named = true; return t.Clipped() }

// Centred centres the text in its width.
func (t *Text) Centred() *Text { t.segment.Style.Alignment = fyne.TextAlignCenter; return t }

// Title heads a page.
func Title(text string) *Text {
	return newText(text, widget.RichTextStyle{SizeName: theme.SizeNameHeadingText, TextStyle: fyne.TextStyle{Bold: true}})
}

// Subtitle is between a Title and a Heading in size.
func Subtitle(text string) *Text {
	return newText(text, widget.RichTextStyle{SizeName: theme.SizeNameSubHeadingText, TextStyle: fyne.TextStyle{Bold: true}})
}

// Heading heads a section or a panel.
func Heading(text string) *Text {
	return newText(text, widget.RichTextStyle{TextStyle: fyne.TextStyle{Bold: true}})
}

// Body is ordinary text.
func Body(text string) *Text { return newText(text, widget.RichTextStyle{}) }

// Muted is secondary text.
func Muted(text string) *Text { return newText(text, widget.RichTextStyle{ColorName: ColorMuted}) }

// Caption is small secondary text.
func Caption(text string) *Text {
	return newText(text, widget.RichTextStyle{ColorName: ColorMuted, SizeName: theme.SizeNameCaptionText})
}

// Problem is text that says what is wrong.
func Problem(text string) *Text {
	return newText(text, widget.RichTextStyle{ColorName: theme.ColorNameError})
}
