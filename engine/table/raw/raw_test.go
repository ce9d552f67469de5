package raw_test

import (
	"fmt"

	"github.com/credence-bn/credence/engine/table/raw"
)

func ExampleJoin() {
	var pieces []raw.Piece
	for _, cells := range [][]string{{"yes", "no"}, {"no", "?"}} { // each core has its own builder
		var b raw.Builder
		b.Reserve(len(cells))
		for row, text := range cells {
			b.Set(row, []byte(text), false)
		}
		pieces = append(pieces, b.Finish(len(cells)))
	}
	column := raw.Join(pieces)
	fmt.Println(column.Words, column.Codes)
	// Output: [? no yes] [2 1 1 0]
}
