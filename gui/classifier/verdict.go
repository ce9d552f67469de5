package classifier

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/text"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
)

const (
	verdictWidth, verdictMargin = 280, 6
	textSize, lineHeight        = 13, 22
	// A longer document is classified whole, but only so much of it is drawn.
	mostCharacters, mostLines = 6000, 150
	mostBars                  = 5
)

// A verdict is an explanation laid out as bars for the likeliest classes, a key, and the text with its words tinted.
type verdict struct {
	text.Explanation
	classes []string
	// bars lists the classes that get one.
	bars   []int
	pieces []piece
	height float64
}

// A piece is a word, or another stretch of text that is not broken across lines.
type piece struct {
	text string
	box  render.Rect
	// pull runs from 1 for the strongest word for the winner to −1 for one as strong for the runner-up.
	pull float64
}

func newVerdict(model *text.Model, document string) *verdict {
	v := &verdict{Explanation: model.Explain(document), classes: model.Classes}
	for c := range v.classes {
		if c != v.Winner && c != v.RunnerUp {
			v.bars = append(v.bars, c)
		}
	}
	slices.SortStableFunc(v.bars, func(a, b int) int { return cmp.Compare(v.Probabilities[b], v.Probabilities[a]) })
	v.bars = slices.Insert(v.bars, 0, v.Winner, v.RunnerUp)[:min(len(v.classes), mostBars)]
	v.pieces = split(view.Excerpt(document, mostCharacters), v.Clues)
	v.flow(v.keyTop() + 2.5*lineHeight)
	return v
}

func (v *verdict) keyTop() float64 { return float64(len(v.bars))*1.6*lineHeight + 8 }

// split cuts a text into words, spaces and single other characters, and gives each its pull. A pair's
// weight is shared between its ends.
func split(document string, clues []text.Clue) []piece {
	var pieces []piece
	owner := make([]int, len(document)) // the piece of each byte
	inWord := false
	for at, r := range document {
		const firstWideCharacter = 0x2e80
		wordy := r < firstWideCharacter && (unicode.IsLetter(r) || unicode.IsDigit(r))
		if last := len(pieces) - 1; last >= 0 && (unicode.IsMark(r) || wordy && inWord && len(pieces[last].text) < 20) {
			pieces[last].text += string(r)
		} else {
			pieces, inWord = append(pieces, piece{text: string(r)}), wordy
		}
		for i := at; i < min(at+len(string(r)), len(owner)); i++ {
			owner[i] = len(pieces) - 1
		}
	}
	for _, clue := range clues {
		if clue.End <= len(owner) {
			pieces[owner[clue.Start]].pull += clue.Weight / 2
			pieces[owner[clue.End-1]].pull += clue.Weight / 2
		}
	}
	strongest := math.SmallestNonzeroFloat64
	for _, p := range pieces {
		strongest = max(strongest, math.Abs(p.pull))
	}
	for i := range pieces {
		pieces[i].pull /= strongest
	}
	return pieces
}

// flow places the pieces in lines, drops the spaces, and sets the height.
func (v *verdict) flow(top float64) {
	var placed []piece
	x, line, space := float64(verdictMargin), 0, render.Measure(" ", textSize, false)
	for _, p := range v.pieces {
		if p.text == "\n" {
			x, line = verdictMargin, line+1
			continue
		} else if strings.TrimFunc(p.text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) == "" {
			x += space + 1
			continue
		}
		width := render.Measure(p.text, textSize, false)
		if x+width > verdictWidth-verdictMargin && (x+width > verdictWidth || !strings.ContainsFunc(p.text, unicode.IsPunct)) {
			x, line = verdictMargin, line+1
		}
		if line >= mostLines {
			x, line, p = verdictMargin, mostLines, piece{text: "…"}
		}
		p.box = render.XYWH(x, top+float64(line)*lineHeight, width, lineHeight-3)
		if x, placed = x+width, append(placed, p); line == mostLines {
			break
		}
	}
	v.pieces, v.height = placed, top+float64(min(line, mostLines)+1)*lineHeight
}

func (v *verdict) scene(palette render.Palette) render.Scene {
	const inner, strongestTint = verdictWidth - 2*verdictMargin, 0.55
	scene := render.Scene{Background: palette.Panel}
	colours := []color.NRGBA{palette.SeriesColour(0), palette.SeriesColour(1), palette.Muted}
	for i, class := range v.bars {
		y, p := float64(i)*1.6*lineHeight+lineHeight/2+4, v.Probabilities[class]
		scene.Add(
			render.Text{Text: render.Elide(v.classes[class], textSize, i == 0, inner-60), At: render.Pt(verdictMargin, y), Size: textSize, Bold: i == 0, Colour: palette.Text},
			render.Text{Text: percent(p), At: render.Pt(verdictMargin+inner, y), Size: textSize, Bold: i == 0, Align: render.Right, Colour: palette.Text},
			render.Path{Outline: render.Box(render.XYWH(verdictMargin, y+11, inner, 6), 3), Fill: render.Fade(palette.Muted, 0.18)},
			render.Path{Outline: render.Box(render.XYWH(verdictMargin, y+11, inner*p, 6), min(3, inner*p/2)), Fill: colours[min(i, 2)]})
	}
	// Words for the runner-up are also underlined, so that colour is not the only sign.
	tint := func(box render.Rect, pull float64) {
		colour := colours[0]
		if pull < 0 {
			colour = colours[1]
		}
		scene.Add(render.Path{Outline: render.Box(box, 2), Fill: render.Fade(colour, strongestTint*math.Pow(math.Abs(pull), 0.7))})
		if pull < -0.15 {
			scene.Add(render.Path{Outline: render.Line(render.Pt(box.Min.X, box.Max.Y), box.Max), Stroke: colour, Width: 1.5})
		}
	}
	for i, class := range v.bars[:2] {
		y := v.keyTop() + float64(i)*lineHeight + lineHeight/2
		tint(render.XYWH(verdictMargin, y-6, 18, 12), float64(1-2*i))
		scene.Add(render.Text{Text: render.Elide(i18n.T("Words that point to %s", v.classes[class]), textSize-1, false, inner-26),
			At: render.Pt(verdictMargin+26, y), Size: textSize - 1, Colour: palette.Muted})
	}
	for _, p := range v.pieces {
		if p.pull != 0 {
			tint(p.box, p.pull)
		}
		scene.Add(render.Text{Text: p.text, At: render.Pt(p.box.Min.X, (p.box.Min.Y+p.box.Max.Y)/2), Size: textSize, Colour: palette.Text})
	}
	return scene
}
