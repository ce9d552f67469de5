// Package cell reads the text of single cells: numbers, dates, marks for a gap, and spellings of one word.
package cell

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// IsGapMark reports whether text stands for a gap unless the user says otherwise. "None" does not, nor do
// "Na" and "Nan", which are an element and a name.
func IsGapMark(text string) bool {
	switch text {
	case "", "?", "？", "*", "NA", "na", "N/A", "n/a", "N/a", "#N/A", "<NA>", "NaN", "nan", "NAN":
		return true
	}
	return false
}

// Fold gives one key to the spellings that differ only in case, spaces, width, Unicode composition, or a
// full stop after the last letter.
func Fold(text string) string {
	var key strings.Builder
	key.Grow(len(text))
	afterDigit, spaced := false, false
	for _, r := range narrowed(text) {
		if unicode.IsSpace(r) {
			spaced = true
			continue
		}
		if spaced && afterDigit && unicode.IsDigit(r) {
			key.WriteByte(' ') // "1 2" is not "12"
		}
		key.WriteRune(unicode.ToLower(r))
		afterDigit, spaced = unicode.IsDigit(r), false
	}
	if word, stopped := strings.CutSuffix(key.String(), "."); stopped {
		if last, _ := utf8.DecodeLastRuneInString(word); unicode.IsLetter(last) {
			return word
		}
	}
	return key.String()
}

// narrowed turns full-width letters and digits into plain ones.
func narrowed(text string) string {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return norm.NFC.String(width.Fold.String(text))
		}
	}
	return text
}

// Compare orders words as people do: without regard to case, and with "s2" before "s10".
func Compare(a, b string) int {
	x, y := a, b
	for x != "" && y != "" {
		i, j := leadingDigits(x), leadingDigits(y)
		order := 0
		if i > 0 && j > 0 {
			m, n := strings.TrimLeft(x[:i], "0"), strings.TrimLeft(y[:j], "0")
			order = cmp.Or(cmp.Compare(len(m), len(n)), cmp.Compare(m, n))
		} else {
			r, m := utf8.DecodeRuneInString(x)
			s, n := utf8.DecodeRuneInString(y)
			if i, j = m, n; r != s {
				order = cmp.Compare(unicode.ToLower(r), unicode.ToLower(s))
			}
		}
		if order != 0 {
			return order
		}
		x, y = x[i:], y[j:]
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(a, b))
}

func leadingDigits(text string) int {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// Guard puts an apostrophe before text that a spreadsheet would run as a formula. Numbers and bare signs,
// such as -1 and +, are harmless and stay as they are.
func Guard(text string) string {
	if runs(strings.TrimLeft(text, "'")) {
		return "'" + text
	}
	return text
}

// Unguard undoes Guard.
func Unguard(text string) string {
	if strings.HasPrefix(text, "'") && runs(strings.TrimLeft(text, "'")) {
		return text[1:]
	}
	return text
}

func runs(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	if text == "" || !strings.ContainsRune("=+-@", rune(text[0])) || strings.Trim(text, "+-/") == "" {
		return false
	}
	_, n := Scan([]byte(text), '.')
	return n != len(text)
}

// Excerpt shortens text for a message.
func Excerpt(text string) string {
	if runes := []rune(text[:min(len(text), 200)]); len(runes) > 40 {
		return string(runes[:39]) + "…"
	}
	return text
}

// NeedsQuotes reports whether a field of delimited text must be quoted. Quoting every likely separator also
// keeps a spreadsheet that expects another one from splitting off a formula.
func NeedsQuotes(field string) bool {
	return strings.ContainsAny(field, ",;\t|\"\r\n") || strings.HasPrefix(field, "'") || field != strings.TrimSpace(field)
}
