package text

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/credence-bn/credence/engine/testkit"
)

func TestWords(t *testing.T) {
	for _, c := range []struct {
		tokeniser  Tokeniser
		text, want string
	}{
		{Tokeniser{}, "Hello, WORLD! x_y 42nd", "hello|world|x|y|42nd"},
		{Tokeniser{}, "CAFÉ cafe\u0301 ＡＢＣ１ co\u00adop ΟΔΟΣ οδος", "café|café|abc1|coop|οδοσ|οδοσ"},
		{Tokeniser{}, "我要退款", "我|要|退|款|我要|要退|退款"},
		{Tokeniser{}, "好，WiFi很\r\n慢😡", "好|wifi|很|慢|😡|很慢"},
		{Tokeniser{}, "ﾃﾞｰﾀと", "デ|ー|タ|と|デー|ータ|タと"},
		{Tokeniser{}, "a\xffb\ufffdc\u00a0d—e", "a|b|c|d|e"},
		{Tokeniser{Pairs: true, StopWords: []string{"THE"}}, "not the best 菜品", "not|best|菜|品|菜品|not best|best 菜"},
		{Tokeniser{StopWords: []string{"我们", "的"}}, "我们的", "我|们|们的"},
		{Tokeniser{DropHeaders: true}, "From: a\r\nNewsgroups: b\r\n c\r\n\r\nBody: d\n\ne", "body|d|e"},
		{Tokeniser{DropHeaders: true}, "Dear all:\n\nhi", "dear|all|hi"},
		{Tokeniser{Pairs: true}, "不好吃，差", "不|好|吃|差|不好|好吃|不好吃"},
		{Tokeniser{Pairs: true, StopWords: []string{"我们", "的"}}, "我们的", "我|们|们的|我们的"},
		{Tokeniser{MinLength: 2}, "a é to 好 😡", "to|好|😡"},
		{Tokeniser{}, "", ""},
	} {
		if got := strings.Join(c.tokeniser.Words(c.text), "|"); got != c.want {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestASCIIWordsAreThoseOfARegexp(t *testing.T) {
	word := regexp.MustCompile(`[a-z0-9]+`)
	for seed := range 500 {
		rng, text := testkit.Rand(seed), make([]byte, seed)
		for i := range text {
			if text[i] = byte(rng.IntN(128)); rng.IntN(10) < seed%10 {
				text[i] = 'Q'
			}
		}
		if got, want := (Tokeniser{}).Words(string(text)), word.FindAllString(strings.ToLower(string(text)), -1); !slices.Equal(got, want) {
			t.Fatalf("%q: got %q", text, got)
		}
	}
}

func TestCountingAllocatesNothing(t *testing.T) {
	b := bagger{scanner: Tokeniser{Pairs: true, StopWords: CommonWords()}.scanner(), words: &lexicon{vocabulary: newVocabulary(0)}, learn: true}
	if n := testing.AllocsPerRun(5, func() { b.bag("The Extraordinarily naïve café 我要退款 😡") }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzScan(f *testing.F) {
	f.Add("From: a\n\nNaïve ﾃﾞｰﾀ 退款\xff❤️")
	f.Fuzz(func(t *testing.T, text string) {
		s := Tokeniser{Pairs: true, DropHeaders: true, StopWords: []string{"a"}}.scanner()
		for _, token := range s.scan(text) {
			if word := s.word(token); len(word) == 0 || word[0] == 0 || !utf8.Valid(word) || token.start >= token.end || int(token.end) > len(text) {
				t.Fatalf("bad token %q %v", word, token)
			}
		}
	})
}
