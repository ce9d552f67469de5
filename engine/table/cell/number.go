package cell

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode"
)

// exactDigits is the length of the longest whole numbers that a float64 always holds. Longer ones are codes.
const exactDigits = 15

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
	1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22}

// Scan reads the plain decimal number at the start of b, correctly rounded, and returns it with its length,
// which is 0 if there is none. Codes such as 007, whose text a number would not keep, do not count.
func Scan(b []byte, point byte) (x float64, n int) {
	if len(b) == 0 {
		return 0, 0
	}
	// Signs come at random, so a branch on them would often be mispredicted.
	negative := (uint32(b[0]^'-') - 1) >> 31
	i := int(negative | (uint32(b[0]^'+')-1)>>31)
	first, mantissa := i, uint64(0)
	for ; i < len(b) && b[i]-'0' <= 9; i++ {
		mantissa = mantissa*10 + uint64(b[i]-'0')
	}
	digits, exponent := i-first, 0
	if digits > 1 && b[first] == '0' {
		return 0, 0
	}
	if i < len(b) && b[i] == point {
		i++
		from := i
		mantissa, i = scanDigits(b, i, mantissa)
		digits, exponent = digits+i-from, from-i
	} else if digits > exactDigits {
		return 0, 0
	}
	if digits == 0 {
		return 0, 0
	}
	if i < len(b) && b[i]|0x20 == 'e' {
		power, length := scanExponent(b[i:])
		exponent, i = exponent+power, i+length
	}
	switch {
	case digits > 19 || exponent < -22 || exponent > 22 || mantissa >= 1<<53 && exponent >= 0:
		x, err := strconv.ParseFloat(strings.Replace(string(b[:i]), ",", ".", 1), 64)
		if err != nil {
			return 0, 0
		}
		return x, i
	case mantissa >= 1<<53:
		x = divide(mantissa, -exponent)
	case exponent <= 0: // both operands are exact, so the result is rounded once (Clinger, 1990)
		x = float64(int64(mantissa)) / powersOfTen[-exponent]
	default:
		x = float64(int64(mantissa)) * powersOfTen[exponent]
	}
	return math.Float64frombits(math.Float64bits(x) | uint64(negative)<<63), i
}

// scanDigits appends the digits from b[i:] to mantissa, up to eight in a step.
func scanDigits(b []byte, i int, mantissa uint64) (uint64, int) {
	for i+8 <= len(b) {
		word := binary.LittleEndian.Uint64(b[i:]) ^ 0x3030303030303030
		n := bits.TrailingZeros64(((word+0x7676767676767676)|word)&0x8080808080808080) >> 3
		word <<= 64 - 8*uint(n)
		word = (word*10 + word>>8) & 0x00FF00FF00FF00FF
		word = (word*100 + word>>16) & 0x0000FFFF0000FFFF
		mantissa = mantissa*uint64(int64(powersOfTen[n])) + (word*10000+word>>32)&0xFFFFFFFF
		if i += n; n < 8 {
			return mantissa, i
		}
	}
	for ; i < len(b) && b[i]-'0' <= 9; i++ {
		mantissa = mantissa*10 + uint64(b[i]-'0')
	}
	return mantissa, i
}

func scanExponent(b []byte) (power, n int) {
	i, sign := 1, 1
	if i < len(b) && (b[i] == '-' || b[i] == '+') {
		sign = ',' - int(b[i]) // the comma lies between + and -
		i++
	}
	first := i
	for ; i < len(b) && b[i]-'0' <= 9; i++ {
		power = min(power*10+int(b[i]-'0'), 1e6)
	}
	if i == first {
		return 0, 0
	}
	return sign * power, i
}

// divide is m / 10^k correctly rounded, for k ≤ 22: a 128-bit division by 5^k, whose remainder breaks ties.
func divide(m uint64, k int) float64 {
	five := math.Float64bits(powersOfTen[k])<<11 | 1<<63 // 10^k and 5^k have the same significand
	shift := bits.LeadingZeros64(m)
	m <<= shift
	quotient, remainder := bits.Div64(m>>2, m<<62, five)
	if remainder != 0 {
		quotient |= 1
	}
	scale := 1 - shift - (int(math.Float64bits(powersOfTen[k])>>52) - 1023)
	return float64(int64(quotient)) * math.Float64frombits(uint64(1023+scale)<<52)
}

// Point is the decimal mark of a column.
func Point(comma bool) byte {
	if comma {
		return ','
	}
	return '.'
}

// Plain reads text that is wholly what Scan accepts.
func Plain(text string, comma bool) (float64, bool) {
	if len(text) > 400 {
		return 0, false
	}
	x, n := Scan([]byte(text), Point(comma))
	return x, n > 0 && n == len(text)
}

// Number reads a number as people write it: with grouped thousands, full-width digits, a currency or per
// cent sign, or an accountant's minus. comma says how to read 1,234 and 1.234, which could go either way.
func Number(text string, comma bool) (float64, bool) {
	if x, ok := Plain(text, comma); ok {
		return x, true
	}
	if text == "" || len(text) > 64 || (text[0]|0x20)-'a' < 26 {
		return 0, false
	}
	body, sign := unsigned(text)
	if body == "" || leadingDigits(body) == 0 && body[0] != '.' && body[0] != ',' {
		return 0, false
	}
	x, ok := grouped(body, comma)
	if !ok {
		x, ok = grouped(body, !comma)
	}
	return sign * x, ok
}

// DecimalMark says which mark a number must be using: '.', ',', '?' for 1,234, or 0 if it shows nothing.
func DecimalMark(text string) byte {
	if len(text) > 64 || !strings.ContainsAny(text, ".,") {
		return 0
	}
	if _, plain := Plain(text, false); plain && len(text)-strings.IndexByte(text, '.') != len(".000") {
		return '.'
	}
	body, _ := unsigned(text)
	_, point := grouped(body, false)
	_, comma := grouped(body, true)
	switch {
	case point && comma && strings.Contains(body, ","):
		return '?'
	case point == comma:
		return 0
	}
	return Point(comma)
}

// Unit splits a measure such as "12 kg" into its number and its unit.
func Unit(text string) (number, unit string) {
	number = strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsLetter(r) || strings.ContainsRune("°℃/²³", r) })
	return strings.TrimSpace(number), text[len(number):]
}

func unsigned(text string) (body string, sign float64) {
	decoration := func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) || r == '%' }
	body, sign = strings.TrimFunc(strings.Replace(narrowed(text), "−", "-", 1), decoration), -1
	switch last := len(body) - 1; {
	case last < 1:
		sign = 1
	case body[0] == '(' && body[last] == ')':
		body = body[1:last]
	case body[0] == '-':
		body = body[1:]
	case body[last] == '-':
		body = body[:last]
	default:
		body, sign = strings.TrimPrefix(body, "+"), 1
	}
	return strings.TrimFunc(body, decoration), sign
}

// grouped reads an unsigned number whose whole part may be in groups of three.
func grouped(body string, comma bool) (float64, bool) {
	if body == "" || body[0] == '-' || body[0] == '+' {
		return 0, false
	}
	n := leadingDigits(body)
	whole, rest := body[:n], body[n:]
	for n > 0 && n <= 3 && whole[0] != '0' {
		group := strings.TrimLeft(rest, string(Point(!comma))+" '\u00a0\u202f")
		if len(group) == len(rest) || leadingDigits(group) != 3 {
			break
		}
		whole, rest = whole+group[:3], group[3:]
	}
	for len(whole) > 1 && whole[0] == '0' {
		whole = whole[1:]
	}
	return Plain(whole+rest, comma)
}

// Append writes the shortest text that Scan reads back as x.
func Append(dst []byte, x float64) []byte {
	if size := math.Abs(x); size >= 1e15 || size < 1e-5 && size > 0 {
		return strconv.AppendFloat(dst, x, 'e', -1, 64)
	}
	return strconv.AppendFloat(dst, x, 'f', -1, 64)
}

// Format is Append as a string.
func Format(x float64) string { return string(Append(make([]byte, 0, 24), x)) }
