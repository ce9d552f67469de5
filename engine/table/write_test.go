package table

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/xuri/excelize/v2"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/table/source"
	"github.com/credence-bn/credence/engine/testkit"
)

func written(t testing.TB, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func recoded(t testing.TB, table *Table) *Table {
	t.Helper()
	back, err := Decode(strings.NewReader(written(t, table.Encode)))
	if err != nil {
		t.Fatal(err)
	}
	return back
}

func awkwardTable(seed int) *Table {
	words := []string{"-1", "+", "<5", "=x", "NA", "?", "a b", `x"y`, "(1,999, 20]", "是", "'=y", "@a", "-x", "Aa", "aa", "0", "1", "a;b", "#1", "&lt;", "_x0041_", "it's", "a\nb"}
	rng := testkit.Rand(seed)
	rows, names := 30+rng.IntN(30), rng.Perm(len(words))
	var columns []*Column
	for i := range 1 + rng.IntN(4) {
		states, codes := append(cases.Pick(words, rng.Perm(len(words))[:1+rng.IntN(4)]), "plain"), cases.Gaps(rows)
		numbers := make([]float64, rows)
		for row := range rows {
			if numbers[row] = math.NaN(); rng.IntN(4) > 0 {
				codes[row], numbers[row] = cases.State(rng.IntN(len(states))), rng.NormFloat64()*1e3
			}
		}
		codes[rows/2] = cases.State(len(states) - 1)
		name := strings.ReplaceAll(words[names[i]], "\n", " ")
		if columns = append(columns, CategoricalColumn(name, states, codes)); rng.IntN(4) == 0 {
			columns[i] = NumericColumn(name, numbers)
		}
	}
	return New(columns...)
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	for seed := range 150 {
		table := awkwardTable(seed)
		tabs := func(w io.Writer) error { return table.WriteDelimited(w, '\t') }
		for format, write := range map[string]func(io.Writer) error{"csv": table.WriteCSV, "tsv": tabs, "xlsx": table.WriteXLSX} {
			if format == "xlsx" && seed%5 > 0 {
				continue
			}
			back, err := Read(t.Context(), strings.NewReader(written(t, write)), "t."+format, Options{})
			if err != nil {
				t.Fatalf("seed %d, %s: %v: %.100q", seed, format, err, show(table))
			} else if show(back) != show(table) {
				t.Fatalf("seed %d, %s:\n got %.150q\nwant %.150q\n%q", seed, format, show(back), show(table), back.Notes())
			}
		}
		if back := recoded(t, table); show(back) != show(table) {
			t.Fatalf("seed %d: the saved table differs", seed)
		}
	}
}

func TestTextNeverBecomesAFormula(t *testing.T) {
	texts := []string{"=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "\t=1", "x;=1", "a<b&\x01_x000D_"}
	table := New(TextColumn("=name", texts))
	for _, row := range testkit.Must(csv.NewReader(strings.NewReader(written(t, table.WriteCSV))).ReadAll()) {
		if strings.ContainsAny(row[0][:1], "=+-@\t") {
			t.Errorf("CSV has the formula %q", row[0])
		}
	}
	book := testkit.Must(excelize.OpenReader(strings.NewReader(written(t, table.WriteXLSX))))
	defer book.Close()
	for row, want := range texts {
		place := testkit.Must(excelize.CoordinatesToCellName(1, row+2))
		if got := testkit.Must(book.GetCellValue("Data", place)); got != want || testkit.Must(book.GetCellFormula("Data", place)) != "" {
			t.Errorf("XLSX has %q for %q", got, want)
		}
	}
}

func TestWorkbookOfAnotherTool(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	day := time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)
	testkit.Must(book.NewSheet("数据"))
	_ = book.SetCellValue("Sheet1", "A1", "Read me first")
	_ = book.SetCellValue("数据", "B1", "A survey")
	_ = book.SetSheetRow("数据", "B3", &[]any{"who", "day", "ok", "x"})
	_ = book.SetSheetRow("数据", "B4", &[]any{"a > b & c", day, true, 0.1})
	_ = book.SetSheetRow("数据", "B5", &[]any{nil, day.Add(36 * time.Hour), false, 2.5})
	_ = book.SetCellRichText("数据", "B5", []excelize.RichTextRun{{Text: "rich "}, {Text: "text", Font: &excelize.Font{Bold: true}}})
	file := testkit.Must(book.WriteToBuffer()).String()
	if got := show(read(t, file)); got != "who|day|ok|x / a > b & c|2024-03-01|TRUE|0.1 / rich text|2024-03-02 12:00:00|FALSE|2.5" {
		t.Error(got)
	}
	if _, err := Read(t.Context(), strings.NewReader(file), "", Options{Layout: source.Layout{Sheet: "x"}}); err == nil || !strings.Contains(err.Error(), "Sheet1, 数据") {
		t.Errorf("an unknown sheet: %v", err)
	}
}

// sheetOf is a workbook whose one sheet has the given XML.
func sheetOf(sheet string) string {
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for name, text := range map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Data" id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Links><Relationship Id="1" Type="worksheet" Target="sheet.xml"/><Relationship Type="sharedStrings" Target="texts.xml"/></Links>`,
		"xl/texts.xml":               `<sst><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si><si><t/></si></sst>`,
		"xl/sheet.xml":               sheet,
	} {
		_, _ = io.WriteString(testkit.Must(archive.CreateHeader(&zip.FileHeader{Name: name})), text)
	}
	_ = archive.Close()
	return file.String()
}

func TestASheetOfManyBlocksHoweverItsXMLIsSpelt(t *testing.T) {
	const rows = 6000
	var sheet, want strings.Builder
	sheet.WriteString(`<x:worksheet><x:sheetData><x:row><x:c t='str'><x:v>n</x:v></x:c><x:c t="str"><x:v>city</x:v></x:c></x:row>`)
	want.WriteString("n|city")
	for row := range rows {
		city, name := `<x:c t="s"><x:v>0</x:v></x:c>`, "東京"
		if row%3 == 0 {
			city, name = "<x:c\n t = 'inlineStr'><x:is><x:t><![CDATA[<a>]]>&amp;_x0041_<!-- > --></x:t></x:is></x:c>", "<a>&A"
		}
		fmt.Fprintf(&sheet, "<x:row>\n <x:c><x:f>1&gt;2</x:f><x:v>%d</x:v></x:c>%s<x:c s=\"0\"/></x:row>", row, city)
		fmt.Fprintf(&want, " / %d|%s", row, name)
	}
	sheet.WriteString(strings.Repeat(`<x:row ht="9"/>`, 50_000) + "</x:sheetData>" + strings.Repeat(`<x:mergeCell ref="D1:E1"/>`, 50_000) + "</x:worksheet>")
	if got := show(read(t, sheetOf(sheet.String()))); got != want.String() {
		t.Errorf("got %.200q, of %d bytes and not %d", got, len(got), want.Len())
	}
}

func TestSheetsPastTheLimitsAreRefused(t *testing.T) {
	const header = `<row><c t="str"><v>a</v></c></row><row><c><v>1</v></c></row>`
	for rows, cause := range map[string]string{
		strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 5000): "nearly empty",
		`<row r="1048577"><c><v>1</v></c></row>`:                    "damaged",
		`<row><c r="ZZZZZZZZZZZZZZ3"><v>1</v></c></row>`:            "damaged",
		`<row><c t="s"><v>2</v></c></row>`:                          "damaged",
		`<row><c><v>` + strings.Repeat("1", 1<<20):                  "damaged",
	} {
		if _, err := Read(t.Context(), strings.NewReader(sheetOf(header+rows)), "", Options{}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.60s: %v", rows, err)
		}
	}
}

func TestAStrayCellInTheFarCornerCostsNothing(t *testing.T) {
	table := read(t, sheetOf(`<row><c t="str"><v>a</v></c></row><row><c><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>2</v></c></row>`))
	if notes := strings.Join(table.Notes(), " "); table.Rows() > 3 || len(table.Columns()) != 2 || !strings.Contains(notes, "(1048573)") {
		t.Errorf("%d rows of %d columns: %s", table.Rows(), len(table.Columns()), notes)
	}
}

func FuzzWorksheet(f *testing.F) {
	f.Add(`<row r="1"><c r="A1" t="inlineStr"><is><t>a</t></is></c><c s="1"><v>1</v></c></row><row><c t="s"><v>0</v></c><c/></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		if table, err := Read(t.Context(), strings.NewReader(sheetOf(rows)), "", Options{}); err == nil && table.Rows() == 0 {
			t.Fatal("a table with no rows was read")
		}
	})
}

const messy = "Title\n,pet,size,n\n1,Cat,1.5,2\n2,cat,-9,1\n3,NA,2.5,1\n4,dog,3.5,1\n"

func TestEncodingLosesNothing(t *testing.T) {
	table := read(t, messy, Options{Columns: map[string]Choices{"pet": {Order: []string{"dog"}}, "n": {Role: Weight},
		"size": {Gaps: []string{"-9"}, Binning: Binning{Cuts: []float64{2}}}}})
	for _, table := range []*Table{table, table.Subset([]int{0, 2})} {
		back := recoded(t, table)
		set, notes, _ := table.Cases(t.Context(), "")
		backSet, backNotes, _ := back.Cases(t.Context(), "")
		if !reflect.DeepEqual(set, backSet) || !slices.Equal(notes, backNotes) || !slices.Equal(table.Notes(), back.Notes()) || kinds(table) != kinds(back) {
			t.Errorf("saved %v %q, loaded %v %q", set, notes, backSet, backNotes)
		}
		if pet := testkit.Must(back.WithChoices(1, Choices{Gaps: []string{}})).Columns()[1]; !slices.Contains(pet.States(), "NA") {
			t.Errorf("the mark NA was lost: %q", pet.States())
		}
	}
	file := []byte(written(t, table.Encode))
	for i := range file {
		damaged := slices.Clone(file)
		damaged[i] ^= 0x10
		for _, bad := range [][]byte{damaged, file[:i]} {
			if _, err := Decode(bytes.NewReader(bad)); err == nil {
				t.Fatalf("damage at byte %d went unseen", i)
			}
		}
	}
}

// The checksums would stop a fuzzer at the door, so it supplies the contents of the blocks.
func FuzzDecode(f *testing.F) {
	f.Add(`{"rows":2,"columns":[{"name":"a","kind":"categorical","role":"use","states":["x"],"width":1}]}`, "\x01x\x00", "\x00\x01")
	f.Add(`{"rows":1,"columns":[{"name":"a","kind":"numeric","role":"use","width":8}]}`, "\x00", "\x00\x00\x00\x00\x00\x00\xf8\x7f")
	f.Fuzz(func(t *testing.T, outline, words, rows string) {
		file := append([]byte(magic), version)
		for _, block := range []string{outline, words, rows} {
			file = appendBlock(file, []byte(block), testkit.Must(zstd.NewWriter(nil)))
		}
		if table, err := Decode(bytes.NewReader(file)); err == nil {
			_, _, _ = table.Cases(t.Context(), "")
			written(t, table.WriteCSV)
		}
	})
}
