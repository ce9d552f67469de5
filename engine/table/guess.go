package table

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/table/cell"
)

const (
	// fewNumbers is the most different numbers that are states rather than measurements.
	fewNumbers = 10
	// manyStates is the most states that a column may have and still be used by default.
	manyStates = 200
	// surveyRows is how many rows of a wide column are looked at to tell its kind.
	surveyRows = 20_000
)

// A reason is why a column is left out of learning by default.
type reason uint8

const (
	noReason reason = iota
	holdsIDs
	holdsDates
	holdsText
	holdsManyStates
	holdsNothing
)

// A survey sums up the values of a column that are not gaps.
type survey struct {
	present, distinct        int
	numbers, distinctNumbers int
	dates, spaced, bytes     int
	fractions                bool
	low, high                float64
}

func (c *Column) survey() survey {
	s := survey{low: math.Inf(1), high: math.Inf(-1)}
	numbers, words := map[float64]struct{}{}, map[string]struct{}{}
	addNumber := func(x float64, count int) {
		numbers[x] = struct{}{}
		s.present, s.numbers = s.present+count, s.numbers+count
		s.fractions, s.low, s.high = s.fractions || x != math.Trunc(x), min(s.low, x), max(s.high, x)
	}
	addWord := func(word, count int) {
		text := c.cells.Words[word]
		switch {
		case count == 0 || c.wordIsGap[word]:
		case !math.IsNaN(c.wordNumber[word]):
			addNumber(c.wordNumber[word], count)
		default:
			words[strings.ToLower(text[:min(len(text), 200)])] = struct{}{}
			s.present, s.bytes = s.present+count, s.bytes+count*len(text)
			if strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || unicode.Is(unicode.Han, r) }) {
				s.spaced += count
			}
			if cell.IsDate(text) {
				s.dates += count
			}
		}
	}
	if c.cells.Values == nil {
		for word, count := range c.wordCount {
			addWord(word, count)
		}
	}
	enough := 1000
	if !slices.Contains(c.wordIsGap, false) { // no text is yet to come
		enough = fewNumbers
	}
	for row := 0; row < len(c.cells.Values) && s.present < surveyRows; row++ {
		if word, x := c.cells.At(row); word >= 0 {
			addWord(word, 1)
		} else if !slices.Contains(c.gapNumbers, x) {
			addNumber(x, 1)
		}
		if s.fractions && s.numbers == s.present && len(numbers) > enough {
			break // plainly measurements
		}
	}
	s.distinctNumbers, s.distinct = len(numbers), len(numbers)+len(words)
	return s
}

func (c *Column) guessKind() (Kind, reason) {
	switch chosen := c.choices; {
	case chosen.Kind == ID && chosen.Role != Use:
		return ID, holdsIDs
	case chosen.Kind == Text && chosen.Role != Use:
		return Text, holdsText
	case chosen.Kind == Numeric || chosen.Kind == Categorical:
		return chosen.Kind, noReason
	case chosen.Role == Weight || len(chosen.Binning.Cuts) > 0:
		return Numeric, noReason
	case c.cells.Declared != nil || len(chosen.Order) > 0:
		return Categorical, noReason
	}
	s := c.survey()
	free := c.choices.Role != Use // the user's wish to learn from a column rules out ids and text
	// A few words among many different numbers are slips, such as "n.a." or "#DIV/0!".
	numeric := s.numbers == s.present || s.distinctNumbers > fewNumbers && s.numbers*10 >= s.present*9 ||
		s.distinctNumbers > 2*fewNumbers && s.distinct-s.distinctNumbers <= 2
	switch {
	case s.present == 0:
		return Categorical, noReason
	case free && c.isID(s):
		return ID, holdsIDs
	case numeric && s.distinctNumbers <= fewNumbers && (s.distinct*2 <= s.present || !s.fractions && (s.distinct < s.present || s.distinct <= 2)):
		return Categorical, noReason
	case numeric:
		return Numeric, noReason
	case free && s.dates*10 >= s.present*9:
		return Text, holdsDates
	}
	varied := s.distinct > 20 && s.distinct*2 > s.present || s.distinct > fewNumbers && s.distinct == s.present || s.distinct > cases.MaxStates/2
	wordy := s.spaced*2 > s.present
	switch {
	case !free:
	case wordy && (varied || s.distinct == s.present && s.bytes > 30*s.present || s.distinct > manyStates && s.bytes > 30*s.present):
		return Text, holdsText
	case varied || !c.fitsStates():
		return ID, holdsIDs
	}
	return Categorical, noReason
}

// fitsStates reports whether the whole column, not just the rows surveyed, has few enough values to be states.
func (c *Column) fitsStates() bool {
	narrow, fits := c.cells.Narrow()
	return fits && len(narrow.Words) <= cases.MaxStates
}

// isID reports whether the column labels the rows. Distinct whole numbers do only under a header that says so,
// or under none.
func (c *Column) isID(s survey) bool {
	distinct := s.distinct*10 >= s.present*9
	switch {
	case s.fractions && s.numbers == s.present:
		return false
	case c.leading:
		counts := s.distinct == s.present && s.high-s.low+1 == float64(s.present) && s.present > fewNumbers
		return s.numbers == s.present && distinct && (counts || s.low >= 10_000 && s.present > 100)
	case c.unnamed:
		return distinct && s.present > 1
	}
	return isIDName(c.name) && (distinct && s.present > 2 || s.distinct > manyStates/4 || cell.Fold(c.name) == "idnum")
}

func isIDName(name string) bool {
	switch strings.Trim(cell.Fold(name), "._") {
	case "id", "idnum", "uid", "uuid", "guid", "#", "no", "nr", "index", "idx", "key", "row", "rowname", "rownames",
		"row.names", "rownumber", "case", "serial", "record", "unnamed:0", "identifier":
		return true
	}
	lower := strings.ToLower(name)
	for _, ending := range []string{"_id", " id", ".id", "-id", "编号", "序号", "学号", "工号", "单号", "证号", "編號", "序號"} {
		if strings.HasSuffix(lower, ending) {
			return true
		}
	}
	if stem := strings.TrimSuffix(strings.TrimSuffix(name, "ID"), "Id"); stem != name && stem != strings.ToUpper(stem) {
		return true
	}
	// In a name of one case, only the stem tells PASSENGERID from LIPID.
	stem, ends := strings.CutSuffix(lower, "id")
	return ends && slices.Contains([]string{"row", "case", "user", "passenger", "customer", "client", "patient", "person", "student",
		"subject", "participant", "respondent", "employee", "member", "sample", "record", "order", "item", "product", "object"}, stem) ||
		strings.HasPrefix(lower, "id_") || strings.HasPrefix(lower, "id ")
}

func (c *Column) guessRole() (Role, reason) {
	switch {
	case c.kind == Categorical && len(c.states) == 0 || c.kind == Numeric && c.missing == c.Rows() && c.choices.Role != Weight:
		return Ignore, holdsNothing
	case c.choices.Role != "":
		return c.choices.Role, noReason
	case c.reason != noReason:
		return Ignore, c.reason
	case len(c.states) > manyStates && c.choices.Kind == "" && c.cells.Declared == nil:
		return Ignore, holdsManyStates
	}
	return Use, noReason
}
