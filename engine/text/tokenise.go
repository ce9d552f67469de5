package text

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Tokeniser says how a text becomes words. A word is a run of letters and digits, in lower case and
// normal form NFKC, or an emoji. Scripts that put no spaces between words give their characters, and
// every pair of neighbouring characters.
type Tokeniser struct {
	// Pairs adds each pair of neighbouring words and, in scripts without spaces, each three characters.
	Pairs bool `json:"pairs,omitempty"`
	// StopWords are left out.
	StopWords []string `json:"stop_words,omitempty"`
	// MinLength leaves out the words of fewer letters and digits than this.
	MinLength int `json:"min_length,omitempty"`
	// DropHeaders skips the header lines of a mail or a news article.
	DropHeaders bool `json:"drop_headers,omitempty"`
}

// Words lists the words of a text, with the pairs last.
func (t Tokeniser) Words(text string) []string {
	s := t.scanner()
	var words []string
	for i, token := range s.scan(text) {
		if !s.silent(i) {
			words = append(words, string(s.word(token)))
		}
	}
	for _, l := range s.links {
		words = append(words, spellPair(s.word(s.tokens[l.first]), s.word(s.tokens[l.second])))
	}
	return words
}

// A link is two tokens, by their places, that make a pair: two words, or two characters and a third.
type link struct{ first, second uint32 }

func spellPair(first, second []byte) string {
	if runTogether(first, second) {
		return string(first) + string(second)
	}
	return string(first) + " " + string(second)
}

func runTogether(first, second []byte) bool {
	return firstKind(first) == character && firstKind(second) == character
}

// A token's spelling is buffer[from:to], and it came from text[start:end].
type token struct{ from, to, start, end uint32 }

// A scanner holds the memory that tokenising reuses, so that it allocates nothing for a word.
type scanner struct {
	Tokeniser
	stop *vocabulary
	// buffer holds the text with its ASCII in lower case, and then the words that had to be respelt.
	buffer []byte
	edges  []uint32
	tokens []token
	// characters lists the tokens that are single characters of a script without spaces.
	characters []uint32
	links      []link
	// dropped marks the tokens that are left out, if any can be. They stay in the list, as parts of triples.
	dropped []bool
	normal  []byte
}

func (t Tokeniser) scanner() *scanner {
	s := &scanner{Tokeniser: t}
	if len(t.StopWords) > 0 {
		s.stop = newVocabulary(0)
		plain := Tokeniser{}.scanner()
		for _, word := range t.StopWords {
			tokens := plain.scan(word)
			if n := len(plain.characters); n > 1 && len(tokens) == 2*n-1 { // its characters also make other words
				tokens = tokens[n:]
			}
			for _, token := range tokens {
				s.stop.find(plain.word(token), true)
			}
		}
	}
	return s
}

// word is a token's spelling, with the spare capacity that a vocabulary needs.
func (s *scanner) word(t token) []byte { return s.buffer[t.from:t.to] }

// scan returns the tokens of a text, and finds its links. They last until the next call.
func (s *scanner) scan(text string) []token {
	begin := 0
	if s.DropHeaders {
		begin = bodyStart(text)
	}
	ascii := s.findRuns(text, begin)
	s.tokens, s.characters = slices.Grow(s.tokens[:0], len(s.edges)/2), s.characters[:0]
	for i := 0; i < len(s.edges); i += 2 {
		if start, end := s.edges[i], s.edges[i+1]; ascii {
			s.tokens = append(s.tokens, token{start, end, start, end})
		} else {
			s.splitRun(text, start, end)
		}
	}
	words := len(s.tokens)
	s.links, s.dropped = s.links[:0], s.dropped[:0]
	s.pairCharacters(text)
	s.buffer = slices.Grow(s.buffer, keyBytes)
	for i := 0; i < len(s.tokens) && (s.stop != nil || s.MinLength > 1); i++ {
		word := s.word(s.tokens[i])
		s.dropped = append(s.dropped,
			s.stop != nil && s.stop.find(word, false) != unknown || utf8.RuneCount(word) < s.MinLength && firstKind(word) == letter)
	}
	if s.Pairs {
		s.linkWords(words)
	}
	return s.tokens
}

func (s *scanner) silent(token int) bool { return token < len(s.dropped) && s.dropped[token] }

// pairCharacters adds a token for each two neighbouring characters and, with Pairs, links it to a third.
func (s *scanner) pairCharacters(text string) {
	paired := false
	for i := 1; i < len(s.characters); i++ {
		a, b := s.tokens[s.characters[i-1]], s.tokens[s.characters[i]]
		neighbours := a.end == b.start || strings.Trim(text[a.end:b.start], "\r\n") == ""
		if neighbours && paired && s.Pairs {
			s.links = append(s.links, link{uint32(len(s.tokens) - 1), s.characters[i]})
		}
		if paired = neighbours; paired {
			from := uint32(len(s.buffer))
			s.buffer = append(append(s.buffer, s.word(a)...), s.word(b)...)
			s.tokens = append(s.tokens, token{from, uint32(len(s.buffer)), a.start, b.end})
		}
	}
}

// linkWords links each of the first tokens to the next that is kept, unless both are characters.
func (s *scanner) linkWords(tokens int) {
	last := -1
	for i := range tokens {
		if s.silent(i) {
			continue
		}
		if last >= 0 && (len(s.characters) == 0 || !runTogether(s.word(s.tokens[last]), s.word(s.tokens[i]))) {
			s.links = append(s.links, link{uint32(last), uint32(i)})
		}
		last = i
	}
}

// findRuns copies the text into the buffer, lowers its ASCII, and lists in edges where each run of ASCII
// letters, digits and other scripts' bytes starts and ends. It reports whether the text was all ASCII.
// Eight bytes are classified at a time, since a branch on every byte would cost most of the training time.
func (s *scanner) findRuns(text string, begin int) bool {
	const ones, high, block = 0x0101010101010101, 0x8080808080808080, 64
	s.buffer = append(append(s.buffer[:0], text...), make([]byte, block)...)
	edges := s.edges[:0]
	var seen, inRun uint64
	for at := begin; at <= len(text); at += block {
		bytes := (*[block]byte)(s.buffer[at:])
		var mask uint64
		for i := 0; i < block; i += 8 {
			x := binary.LittleEndian.Uint64(bytes[i:])
			low := x &^ high
			folded := low | 0x20*ones
			letters := (folded + (0x80-'a')*ones) &^ (folded + (0x7f-'z')*ones) &^ x & high
			digits := (low + (0x80-'0')*ones) &^ (low + (0x7f-'9')*ones)
			binary.LittleEndian.PutUint64(bytes[i:], x|letters>>2)
			seen |= x
			mask = mask>>8 | ((letters|digits|x)&high)*0x0002040810204081&(0xff<<56) // gathers the high bits
		}
		for changes := mask ^ (mask<<1 | inRun); changes != 0; changes &= changes - 1 {
			edges = append(edges, uint32(at+bits.TrailingZeros64(changes)))
		}
		inRun = mask >> 63
	}
	s.edges = edges
	return seen&high == 0
}

// A kind is the part that a character plays in words.
type kind int

const (
	separator kind = iota
	letter
	mark      // belongs to the character before it
	character // of a script without spaces
	emoji
)

func kindOf(r rune) kind {
	switch {
	case r < utf8.RuneSelf: // runs hold no other ASCII
		return letter
	case isCommonHan(r):
		return character
	case unicode.IsMark(r) || r == 'ﾞ' || r == 'ﾟ' || r == '\u00ad':
		return mark
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		if r >= 0x0e00 && (r == 'ー' || r == 'ｰ' ||
			unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Han, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)) {
			return character
		}
		return letter
	case r >= 0x2600 && r != utf8.RuneError && unicode.Is(unicode.So, r):
		return emoji
	}
	return separator
}

func isCommonHan(r rune) bool { return r >= 0x4e00 && r <= 0x9fff }

func firstKind(word []byte) kind {
	r, _ := utf8.DecodeRune(word)
	return kindOf(r)
}

// splitRun finds the tokens of a run that may hold more than ASCII.
func (s *scanner) splitRun(text string, start, end uint32) {
	current, from, plain := separator, start, true
	for i, r := range text[start:end] {
		next, at := kindOf(r), start+uint32(i)
		if next != mark && (next != letter || current != letter) {
			s.emit(current, from, at, plain)
			current, from, plain = next, at, true
		}
		plain = plain && (r < utf8.RuneSelf || isCommonHan(r))
	}
	s.emit(current, from, end, plain)
}

// emit adds a token, which it respells unless it is plain.
func (s *scanner) emit(k kind, start, end uint32, plain bool) {
	if k == separator {
		return
	}
	t := token{start, end, start, end}
	if !plain {
		spelling := s.word(t)
		if norm.NFKC.QuickSpan(spelling) < len(spelling) {
			s.normal = norm.NFKC.Append(s.normal[:0], spelling...)
			spelling = s.normal
		}
		t.from = uint32(len(s.buffer))
		for len(spelling) > 0 {
			r, size := utf8.DecodeRune(spelling)
			if spelling = spelling[size:]; r != '\u00ad' && r != '\ufe0f' { // a soft hyphen and an emoji's style spell nothing
				s.buffer = utf8.AppendRune(s.buffer, unicode.ToLower(unicode.ToUpper(r)))
			}
		}
		t.to = uint32(len(s.buffer))
	}
	if k == character {
		s.characters = append(s.characters, uint32(len(s.tokens)))
	}
	s.tokens = append(s.tokens, t)
}

// bodyStart is the place after the first empty line if the text opens with a header field, and else 0.
func bodyStart(text string) int {
	name := strings.IndexFunc(text, func(r rune) bool { return r <= ' ' || r == ':' || r > '~' })
	if name < 1 || text[name] != ':' && !strings.HasPrefix(text, "From ") {
		return 0
	}
	at := 0
	for line := range strings.Lines(text) {
		if at += len(line); strings.TrimSpace(line) == "" {
			return at
		}
	}
	return 0
}

// CommonWords lists the function words of English and Chinese, for use as stop words. Negations are not
// among them, because they often decide the class.
func CommonWords() []string {
	return strings.Fields(`a about after all also am an and any are as at be because been before being between both but by
		can could did do does doing during each for from had has have having he her here hers him his how i if in into is it
		its itself just ll me my of on or other our ours re s she should so some such than that the their theirs them then
		there these they this those through to until us ve was we were what when where which while who whom why will with
		would you your yours 的 了 是 在 和 与 及 或 我 你 他 她 它 们 这 那 就 也 都 而 着 之 吗 呢 吧 啊 把 被 我们 你们 他们 这个 那个`)
}
