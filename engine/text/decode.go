package text

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/flate"

	"github.com/credence-bn/credence/engine/i18n"
)

// Decode reads a model's file.
func Decode(file []byte) (*Model, error) {
	rest, ok := bytes.CutPrefix(file, []byte(Magic))
	if !ok {
		return nil, i18n.Errorf("this is not a text model's file")
	}
	r := reader{rest: rest}
	v := r.number(math.MaxInt32)
	if v > version {
		return nil, i18n.Errorf("the model's file is of version %d, and this Credence reads up to version %d; update Credence", v, version)
	}
	if end := len(file) - crc32.Size; len(r.rest) >= crc32.Size && crc32.ChecksumIEEE(file[:end]) == binary.LittleEndian.Uint32(file[end:]) {
		r.rest = r.rest[:len(r.rest)-crc32.Size]
		if m := r.model(v); m != nil {
			return m, nil
		}
	}
	return nil, i18n.Errorf("the model's file is damaged or cut short; train the model again")
}

// A reader gives zeros once it has failed.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) number(most int) int {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || most < 0 || n > uint64(most) {
		r.failed = true
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

// bytes always returns n bytes.
func (r *reader) bytes(n int) []byte {
	if n > len(r.rest) {
		r.failed = true
		return make([]byte, n)
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// bounds reads the lengths of so many lists, which must come to a total, and returns where they start and end.
func (r *reader) bounds(lists, total int) []uint32 {
	starts := make([]uint32, lists+1)
	for i := range lists {
		starts[i+1] = starts[i] + uint32(r.number(total-int(starts[i])))
	}
	return starts
}

// ascending reads lists with the given bounds, each of ever greater numbers below a limit.
func ascending[T uint16 | uint32](r *reader, starts []uint32, limit int) []T {
	items := make([]T, starts[len(starts)-1])
	for i := 1; i < len(starts); i++ {
		last := 0
		for at := starts[i-1]; at < starts[i]; at++ {
			step := r.number(limit - 1 - last)
			last += step
			items[at], r.failed = T(last), r.failed || step == 0 && at > starts[i-1]
		}
	}
	return items
}

func (r *reader) fractions(n, precision int) []float64 {
	values, planes := make([]float64, n), r.bytes(n*precision)
	for i := range values {
		var x uint64
		for plane := range precision {
			x |= uint64(planes[plane*n+i]) << (56 - 8*plane)
		}
		values[i] = math.Float64frombits(x)
	}
	return values
}

// plausible bounds every number in a file, so that no score can overflow.
func plausible(x float64) bool { return x >= 0 && x <= 1e18 }

func (h *header) valid(bodySize int) bool {
	return len(h.Classes) >= 2 && len(h.Classes) <= MaxClasses && len(h.Sizes) == len(h.Classes) && len(h.Documents) == len(h.Classes) &&
		min(h.Words, h.Pairs, h.Cells, h.Precision) >= 0 && max(h.Words, h.Pairs, h.Cells) <= bodySize/2 && h.Precision <= 8 &&
		(h.Recipe.Method == Multinomial || h.Recipe.Method == Complement) && plausible(h.Recipe.Smoothing) &&
		plausible(h.Calibration.Evidence) && plausible(math.Abs(h.Calibration.Prior)) &&
		slices.Min(h.Sizes) >= 0 && slices.Max(h.Sizes) > 0 && plausible(slices.Max(h.Sizes))
}

// model is nil if the file makes no sense.
func (r *reader) model(version int) *Model {
	const tightest = 8 // Huffman codes take at least a bit for each byte
	var h header
	if json.Unmarshal(r.bytes(r.number(len(r.rest))), &h) != nil || h.Body < 0 || h.Body > tightest*len(r.rest) {
		return nil
	}
	read := r.firstVersion
	if version > 1 {
		body := make([]byte, h.Body)
		if _, err := io.ReadFull(flate.NewReader(bytes.NewReader(r.rest)), body); err != nil {
			return nil
		}
		r.rest, read = body, r.columns
	}
	if !h.valid(len(r.rest)) {
		return nil
	}
	words, t := read(&h)
	if r.failed || len(r.rest) > 0 || slices.ContainsFunc(t.amount, func(n float64) bool { return n == 0 || !plausible(n) }) ||
		slices.ContainsFunc(t.rarity, func(x float32) bool { return !plausible(float64(x)) }) {
		return nil
	}
	return &Model{h.About, words, newScorer(t, h.Recipe.Method, h.Recipe.Smoothing), h.Calibration}
}

// learn numbers a word of the file.
func (r *reader) learn(words *vocabulary, word []byte) uint32 {
	if r.failed = r.failed || len(word) == 0 || word[0] == 0; r.failed {
		return 0
	}
	return words.find(slices.Grow(word, keyBytes), true)
}

func (r *reader) columns(h *header) (*lexicon, *tally) {
	l := &lexicon{vocabulary: newVocabulary(h.Words)}
	ends := r.bounds(h.Words, len(r.rest))
	letters := r.bytes(int(ends[h.Words]))
	for w := range uint32(h.Words) {
		if r.learn(l.vocabulary, letters[ends[w]:ends[w+1]]) != w {
			r.failed = true
		}
	}
	if h.Pairs > 0 {
		l.firsts = r.bounds(h.Words, h.Pairs)
		l.seconds = ascending[uint32](r, l.firsts, h.Words)
	}
	t := &tally{documents: h.Sizes, starts: r.bounds(l.size(), h.Cells)}
	t.class = ascending[uint16](r, t.starts, len(h.Classes))
	t.amount = r.fractions(len(t.class), h.Precision)
	for i := 0; i < len(t.amount) && h.Precision == 0; i++ {
		t.amount[i] = float64(r.number(math.MaxInt))
	}
	if h.Recipe.Method == Complement {
		t.rarity = make([]float32, l.size())
		for w, x := range r.fractions(l.size(), h.Precision) {
			t.rarity[w] = float32(x)
		}
	}
	return l, t
}
