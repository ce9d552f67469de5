package raw

import (
	"math"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/table/cell"
)

// Join puts pieces together. What each row holds does not depend on which builder made which piece.
func Join(pieces []Piece) Column {
	var builders []*Builder
	rows := 0
	for _, p := range pieces {
		if rows += len(p.codes) + len(p.values); !slices.Contains(builders, p.from) {
			builders = append(builders, p.from)
		}
	}
	words, ways, places := mergeWords(builders)
	c := Column{Words: words, Comma: builders[0].Comma}
	if model := builders[0]; model.Room == nil && len(words) <= byteWords || !model.Numeric && len(words) <= indexedWords {
		c.Exact = exactWords(words, ways)
		c.Words = sortWords(words, places)
		c.Codes = joinCodes(pieces, places, rows)
	} else {
		c.Words, c.Values = joinValues(pieces, places, rows, words)
	}
	return c
}

// mergeWords lists the words of all the builders, and says where each builder's words are in that list.
func mergeWords(builders []*Builder) (words []string, ways []quoting, places map[*Builder][]int) {
	places = map[*Builder][]int{}
	index, most := map[string]int{}, 0
	for _, b := range builders {
		most += len(b.words)
	}
	words, ways = make([]string, 0, most), make([]quoting, 0, most)
	for _, b := range builders {
		own := make([]int, len(b.words))
		for i, word := range b.words {
			place, known := 0, false
			if len(words) <= indexedWords {
				if place, known = index[word]; !known {
					index[word] = len(words)
				}
			}
			if !known {
				place, words, ways = len(words), append(words, word), append(ways, 0)
			}
			own[i] = place
			ways[place] |= b.quoting[i]
		}
		places[b] = own
	}
	return words, ways, places
}

// sortWords puts the words in the order that their states will most likely have, and updates places.
func sortWords(words []string, places map[*Builder][]int) []string {
	compare := cell.Compare
	if len(words) > byteWords { // so many are seldom states, and any fixed order will do
		compare = strings.Compare
	}
	sorted := slices.SortedFunc(slices.Values(words), compare)
	for _, own := range places {
		for i, place := range own {
			own[i], _ = slices.BinarySearchFunc(sorted, words[place], compare)
		}
	}
	return sorted
}

func joinCodes(pieces []Piece, places map[*Builder][]int, rows int) []uint16 {
	codes := make([]uint16, rows)
	rest := codes
	var byByte [256]uint16
	for _, p := range pieces {
		place := places[p.from]
		for i, code := range place[:min(len(place), len(byByte))] {
			byByte[i] = uint16(code)
		}
		for i, into := 0, rest[:len(p.codes)]; i < len(into); i++ {
			into[i] = byByte[p.codes[i]]
		}
		for i, x := range p.values {
			rest[i] = uint16(place[Unbox(x)])
		}
		rest = rest[len(p.codes)+len(p.values):]
	}
	return codes
}

// joinValues also turns into numbers the words that were stored before their builder was wide.
func joinValues(pieces []Piece, places map[*Builder][]int, rows int, words []string) (kept []string, values []float64) {
	meaning, model, kept := make([]float64, len(words)), pieces[0].from, words[:0]
	for i, word := range words {
		isNumber := false
		if model.Numeric {
			meaning[i], isNumber = cell.Plain(word, model.Comma)
		}
		if !isNumber {
			meaning[i], kept = Box(len(kept)), append(kept, word)
		}
	}
	if values = model.Room[:0]; !fitRoom(pieces) {
		values = make([]float64, 0, rows)
	}
	for _, p := range pieces {
		place := places[p.from]
		for _, code := range p.codes {
			values = append(values, meaning[place[code]])
		}
		for i := 0; i < len(p.values) && len(place) > 0; i++ {
			if x := p.values[i]; math.IsNaN(x) {
				p.values[i] = meaning[place[Unbox(x)]]
			}
		}
		values = append(values, p.values...) // moves nothing if the piece is in its place already
	}
	return kept, values
}

// fitRoom reports whether the pieces can close up within their room, and will fill most of it.
func fitRoom(pieces []Piece) bool {
	rows, room := 0, len(pieces[0].from.Room)
	for _, p := range pieces {
		if p.first >= 0 && p.first < rows {
			return false
		}
		rows += len(p.codes) + len(p.values)
	}
	return rows <= room && rows > room/2
}

// exactWords finds the words that are quoted for no other reason than to be taken literally: in a column that
// otherwise does without quotes, and never has one word both ways.
func exactWords(words []string, ways []quoting) []string {
	var exact []string
	plain := false
	for i, word := range words {
		switch {
		case word == "":
		case ways[i] == bare|quoted:
			return nil
		case ways[i] == bare:
			plain = plain || !cell.IsGapMark(word)
		case !cell.NeedsQuotes(word):
			exact = append(exact, word)
		}
	}
	if !plain {
		return nil
	}
	slices.Sort(exact)
	return exact
}
