package source_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/credence-bn/credence/engine/table/source"
)

func ExampleRead() {
	file := strings.NewReader("Ward survey\n\nsmoker;age\nyes;31,5\nno;48\nyes;62\n")
	sheet, _ := source.Read(context.Background(), file, "survey.csv", source.Layout{})
	fmt.Printf("%q %c %s\n%s\n", sheet.Names, sheet.Separator, sheet.Columns[1].Text(0), sheet.Notes[0])
	// Output:
	// ["smoker" "age"] ; 31,5
	// The text above the table is left out, from "Ward survey".
}
