package charset_test

import (
	"fmt"
	"io"
	"strings"

	"github.com/credence-bn/credence/engine/charset"
)

func ExampleReader() {
	for _, name := range []string{"gbk", ""} {
		r, _ := charset.Reader(strings.NewReader("\xce\xfc\xd1\xcc"), name)
		text, err := io.ReadAll(r)
		fmt.Printf("%q %v\n", text, err)
	}
	// Output:
	// "吸烟" <nil>
	// "" encoding: invalid UTF-8
}
