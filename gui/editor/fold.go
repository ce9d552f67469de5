package editor

import (
	"strings"

	"github.com/credence-bn/credence/gui/view"
)

// A fold is a line break that is only there to spare Fyne a long paragraph. Its hair space tells it from the user's own.
const fold = "\u200a\n"

// folded is a text with as few folds as let a field take it, if any number does.
func folded(text string) (shown string, fits bool) {
	const longest, shortest = 800, 100
	shown = text
	for size := longest; view.TooLong(shown, inspectorWidth); size /= 2 {
		if size < shortest {
			return "", false
		}
		shown = foldedEvery(text, size)
	}
	return shown, true
}

// foldedEvery cuts paragraphs into pieces of about so many bytes, after a space if one is near.
func foldedEvery(text string, size int) string {
	var shown strings.Builder
	for rest := range strings.Lines(text) {
		for len(rest) > size {
			end := strings.LastIndexByte(rest[:size], ' ') + 1
			if end < size/2 {
				for end = range rest {
					if end >= size {
						break
					}
				}
			}
			shown.WriteString(rest[:end] + fold)
			rest = rest[end:]
		}
		shown.WriteString(rest)
	}
	return shown.String()
}

func unfolded(shown string) string { return strings.ReplaceAll(shown, fold, "") }

// A clipping is a clipboard that holds one text.
type clipping string

func (c clipping) Content() string { return string(c) }
func (clipping) SetContent(string) {}
