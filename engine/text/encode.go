package text

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"math"
	"slices"

	"github.com/klauspost/compress/flate"
)

// A model's file is the magic line, the version, the length of a JSON header and that header, the deflated body, and
// the CRC-32 of all that. Whole numbers are unsigned varints. The body keeps like with like, so that it packs well:
//
//	the length of each word, and then their bytes
//	if there are pairs, the number that begin with each word, and then each one's second word, less the one before
//	the number of classes that have each word and pair, and then each of those classes, less the one before
//	their amounts, as whole numbers or as fractions
//	in a complement model, the rarity of each word and pair, as fractions
//
// Fractions are the leading bytes of float64s: the first byte of each, then the second, and so on.
const (
	// Magic begins every model's file.
	Magic   = "Credence text model\n"
	version = 2
)

type header struct {
	About
	Calibration calibration `json:"calibration"`
	// Sizes differs from Documents by the shares of unlabelled documents.
	Sizes []float64 `json:"sizes"`
	Words int       `json:"words"`
	Pairs int       `json:"pairs,omitempty"`
	Cells int       `json:"cells"`
	// Precision is the number of bytes in a fraction, or 0 if there are none.
	Precision int `json:"precision,omitempty"`
	// Body is its length before it was deflated.
	Body int `json:"body,omitempty"`
}

// precision keeps a small model exact. A large one is rounded to 1 part in 8,000, far within its sampling error.
func (t *tally) precision() int {
	const large = 100_000
	switch {
	case t.rarity == nil && !slices.ContainsFunc(t.amount, func(n float64) bool { return n != math.Trunc(n) }):
		return 0
	case len(t.amount) > large:
		return 3
	}
	return 8
}

// Encode returns the model's file.
func (m *Model) Encode() ([]byte, error) { return pack(m.columns()) }

func (m *Model) columns() (header, []byte) {
	h := header{About: m.About, Calibration: m.calibration, Sizes: m.scorer.documents, Cells: len(m.scorer.amount), Precision: m.scorer.precision()}
	w := writer{make([]byte, 0, len(m.words.letters)+8*m.words.size()+(1+max(h.Precision, 1))*h.Cells)}
	kept := w.lexicon(m.words, m.scorer.tally, &h)
	w.tally(m.scorer.tally, kept, h.Precision)
	h.Body = len(w.body)
	return h, w.body
}

func pack(h header, body []byte) ([]byte, error) {
	head, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	file := bytes.NewBuffer(append(make([]byte, 0, len(head)+h.Body), Magic...))
	file.Write(append(binary.AppendUvarint(binary.AppendUvarint(nil, version), uint64(len(head))), head...))
	packer, err := flate.NewWriter(file, flate.HuffmanOnly)
	if err == nil {
		_, err = packer.Write(body)
	}
	if err == nil {
		err = packer.Close()
	}
	return binary.LittleEndian.AppendUint32(file.Bytes(), crc32.ChecksumIEEE(file.Bytes())), err
}

type writer struct{ body []byte }

func (w *writer) number(n uint32) { w.body = binary.AppendUvarint(w.body, uint64(n)) }

func (w *writer) fractions(values []float64, precision int) {
	half := uint64(1) << 63 >> (8 * precision)
	for plane := range precision {
		for _, x := range values {
			w.body = append(w.body, byte((math.Float64bits(x)+half)>>(56-8*plane)))
		}
	}
}

// lexicon writes the words and pairs that the tally knows, and the words that those pairs are made of, and lists them.
func (w *writer) lexicon(l *lexicon, t *tally, h *header) (kept []uint32) {
	known := func(word uint32) bool { return t.starts[word] < t.starts[word+1] }
	words, needed := uint32(l.len()), make([]bool, l.len())
	var pairs []uint32
	begun := make([]uint32, words)
	for first := uint32(0); first < words && len(l.seconds) > 0; first++ {
		for at := l.firsts[first]; at < l.firsts[first+1]; at++ {
			if known(words + at) {
				pairs, needed[first], needed[l.seconds[at]] = append(pairs, words+at), true, true
				begun[first]++
			}
		}
	}
	numbers := make([]uint32, words)
	for word := range words {
		if needed[word] || known(word) {
			numbers[word], kept = uint32(len(kept)), append(kept, word)
			w.number(uint32(len(l.word(word))))
		}
	}
	for _, word := range kept {
		w.body = append(w.body, l.word(word)...)
	}
	if h.Words, h.Pairs = len(kept), len(pairs); pairs == nil {
		return kept
	}
	for _, first := range kept {
		w.number(begun[first])
	}
	rest := pairs
	for _, n := range begun {
		last := uint32(0)
		for _, pair := range rest[:n] {
			second := numbers[l.seconds[pair-words]]
			w.number(second - last)
			last = second
		}
		rest = rest[n:]
	}
	return append(kept, pairs...)
}

func (w *writer) tally(t *tally, kept []uint32, precision int) {
	for _, word := range kept {
		w.number(t.starts[word+1] - t.starts[word])
	}
	for _, word := range kept {
		last := uint16(0)
		for _, class := range t.class[t.starts[word]:t.starts[word+1]] {
			w.number(uint32(class - last))
			last = class
		}
	}
	for i := 0; i < len(t.amount) && precision == 0; i++ {
		w.body = binary.AppendUvarint(w.body, uint64(t.amount[i]))
	}
	if w.fractions(t.amount, precision); t.rarity != nil {
		rarities := make([]float64, len(kept))
		for i, word := range kept {
			rarities[i] = float64(t.rarity[word])
		}
		w.fractions(rarities, precision)
	}
}
