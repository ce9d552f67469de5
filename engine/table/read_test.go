package table

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/credence-bn/credence/engine/charset"
	"github.com/credence-bn/credence/engine/table/source"
	"github.com/credence-bn/credence/engine/testkit"
)

func read(t testing.TB, text string, options ...Options) *Table {
	t.Helper()
	table, err := Read(t.Context(), strings.NewReader(text), "", append(options, Options{})[0])
	if err != nil {
		t.Fatalf("reading %.200q: %v", text, err)
	}
	return table
}

// show writes a table on one line, as "A|B / a|b".
func show(t *Table) string {
	lines := []string{strings.Join(t.Names(), "|")}
	for row := range t.Rows() {
		var cells []string
		for _, c := range t.Columns() {
			cells = append(cells, c.Cell(row))
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, " / ")
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func TestLayoutsGiveOneTable(t *testing.T) {
	const (
		body  = "cat,1.5,y\ndog,2.5,n\ncat,3.5,n\ndog,4.5,y\n"
		clean = "pet,size,ok\n" + body
		want  = "pet|size|ok / cat|1.5|y / dog|2.5|n / cat|3.5|n / dog|4.5|y"
	)
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	quote := func(q string) string { return q + strings.TrimSuffix(swap(",", q+","+q, "\n", q+"\n"+q), q) }
	for name, text := range map[string]string{
		"clean": clean, "gzip": zipped(clean), "mark": "\uFEFF" + clean, "no last break": strings.TrimSpace(clean),
		"utf-16": "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"crlf":   swap("\n", "\r\n"), "cr": swap("\n", "\r"), "doubled cr": swap("\n", "\r\r\n"),
		"tabs": swap(",", "\t"), "bars": swap(",", "|"), "spaces": swap(",", " "), "aligned": swap(",", "  \t ", "\n", " \n  "),
		"padded": swap(",", " , "), "double quotes": quote(`"`), "single quotes": quote("'"),
		"decimal commas": swap(",", ";", ".", ","), "decimal commas and spaces": swap(",", " ", ".", ","),
		"trailing separators": swap("\n", ",\n"), "trailing in rows": "pet,size,ok\n" + strings.ReplaceAll(body, "\n", ",\n"),
		"trailing in header": "pet,size,ok,\n" + body, "margin": "," + swap("\n", "\n,"),
		"blank rows": swap("\n", "\n\n \n"), "bare rows": swap("n\n", "n\n,,\n") + ",,\n,,\n",
		"title": "Pets of the street\n\n" + clean, "padded title": "Pets,,\n,,\n" + clean, "title with comma": "Pets, 2024\n" + clean,
		"title of full width": "Pets, by size, 2024\n\n" + clean, "groups": "Animal,Facts,\n" + clean,
		"comments": "# made by hand\n// twice\n" + swap("2.5,n\n", "2.5,n\n# half way\n"), "numpy": "# " + clean, "hint": "sep=;\n" + swap(",", ";"),
		"notes": clean + "\nCounted in May, by the vet\nDraft\n", "source": clean + "Source: the vet,,\n", "totals": clean + "Total,12,\n",
		"units": "pet,size,ok\n,kg,\n" + body,
		"arff":  "% pets\n@RELATION p\n@attribute pet {cat, 'dog'}\n@attribute 'size' REAL\n@attribute ok{y,n}\n@data\n'cat', 1.5,y % one\n{0 dog, 1 2.5, 2 n}\ncat 3.5 n\n{0 dog,1 4.5}\n",
	} {
		table, err := Read(t.Context(), strings.NewReader(text), "", Options{})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := show(table); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestShortNamesBelowATitleAreNotUnits(t *testing.T) {
	const clean = "x,y\n1.5,2.5\n3.5,4.25\n5.5,6.5\n7.25,8.5\n9.5,0.5\n"
	read := func(text string) string {
		return show(testkit.Must(Read(t.Context(), strings.NewReader(text), "", Options{})))
	}
	for _, text := range []string{"Points,\n" + clean, "Points of May,\n,\n" + clean, strings.Replace(clean, "\n", "\ncm,kg\n", 1)} {
		if got, want := read(text), read(clean); got != want {
			t.Errorf("%q gave %s, want %s", text, got, want)
		}
	}
}

func TestSmallFiles(t *testing.T) {
	for text, want := range map[string]string{
		"A,B\na,x\nb,y\na,y\nb,x\n":                        "A|B / a|x / b|y / a|y / b|x",
		"a,x\nb,y\na,y\nb,x\n":                             "V1|V2 / a|x / b|y / a|y / b|x",
		"A,B\na0,b0\n":                                     "A|B / a0|b0",
		"A,B\n,b0\n,b1\n":                                  "A|B / |b0 / |b1",
		"A,B\na0,b0\na1,b1\na2,\n":                         "A|B / a0|b0 / a1|b1 / a2|",
		"0,1\na,x\nb,y\na,y\nb,x\n":                        "0|1 / a|x / b|y / a|y / b|x",
		"0,1\na,x\nb,y\n":                                  "0|1 / a|x / b|y",
		"0,1,2\n1,1,0\n0,0,1\n":                            "0|1|2 / 1|1|0 / 0|0|1",
		"smoker,ill\nsmoker,y\nno,n\nno,y\nsmoker,n\n":     "smoker|ill / smoker|y / no|n / no|y / smoker|n",
		"land,2019,2020\nA,1,2\nB,3,4\n":                   "land|2019|2020 / A|1|2 / B|3|4",
		"x y\n1 2 3\n2 4 5\n":                              "V1|x|y / 1|2|3 / 2|4|5",
		"city\nNew York\nSan Jose\nNew York\n":             "city / New York / San Jose / New York",
		"x\n1,5\n2,5\n3,25\n":                              "x / 1.5 / 2.5 / 3.25",
		"Ward survey\nage\n31\n48\n62\n25\n":               "age / 31 / 48 / 62 / 25",
		"病房患者调查表\n\n吸烟\n是\n否\n是\n否\n":                      "吸烟 / 是 / 否 / 是 / 否",
		"Answers to the first question\nok\ny\nn\ny\nn\n":  "ok / y / n / y / n",
		"blood type\nAB\nA\nO\nA\nO\n":                     "blood type / AB / A / O / A / O",
		"dose given\n<5\n7\n8\n9\n6\n":                     "dose given / <5 / 7 / 8 / 9 / 6",
		"1\n2\n3\n":                                        "V1 / 1 / 2 / 3",
		"a,a,\n1,2,3\n":                                    "a|a_2|V3 / 1|2|3",
		"My report,\n,\nk,v\na,one\nb,two\na,six\nb,ten\n": "k|v / a|one / b|two / a|six / b|ten",
		"label,text\nA,x x\nB,y y\n":                       "label|text / A|x x / B|y y",
		"billing,我要退款\naccount,无法登录\nbilling,怎么退款\n":           "V1|V2 / billing|我要退款 / account|无法登录 / billing|怎么退款",
		"ham\t\"Hi there\nspam\tWin \"big\"\nham\tSee you\"\n": "V1|V2 / ham|\"Hi there / spam|Win \"big\" / ham|See you\"",
		"a,b\n\"x\"\"y\",\"1\r\n2\"\n5\" nail,z\n":             "a|b / x\"y|1\n2 / 5\" nail|z",
		"hue,n\n#fff,1\n#000,2\n#fff,3\n":                      "hue|n / #fff|1 / #000|2 / #fff|3",
		"A B C\nx  z\nx y z\n y z\n":                           "A|B|C / x||z / x|y|z / |y|z",
		"A,B\nx,\n,y\n,\nx,y\n":                                "A|B / x| / |y / | / x|y",
	} {
		table, err := Read(t.Context(), strings.NewReader(text), "", Options{})
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := show(table); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestJoinedFilesLoseTheirSecondHeader(t *testing.T) {
	file := "a,b,c\n" + strings.Repeat("x,y,z\nz,y,x\n", 20)
	if table := read(t, file+"\uFEFF"+file); table.Rows() != 80 || table.Names()[0] != "a" || len(table.Notes()) != 1 {
		t.Error(show(table), table.Notes())
	}
}

func TestTinyCorpus(t *testing.T) {
	for _, text := range []string{"A,x x\nB,y y\n", "label,text\nA,x x\nB,y y\n", "billing\t我要退款\naccount\t无法登录\n"} {
		if table := read(t, text, Options{Layout: source.Layout{StrayBytes: true}}); table.Rows() != 2 || len(table.Columns()) != 2 {
			t.Error(show(table))
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	long := "a,b,c\n" + strings.Repeat("x,y,z\n", 200_000)
	for text, want := range map[string]string{
		"":                                             "the file is empty",
		"\n \n":                                        "the file is empty",
		"a,b\n":                                        "no rows",
		"a,b,c\n1,2,3\n4,5\n6,7,8\n":                   "line 3: the row has too few cells, 2 where the table has 3",
		"a,b,c\r1,2,3\r4,5,6,7\r":                      "line 3: the row has too many cells, 4 where",
		"a,b,c\nx,y,z\nx,y\n":                          "line 3: the row has too few",
		"a,b\nx,y\nx,y\nw\n":                           "line 4: the row has too few",
		"a,b\nx,y,z\nx,y\n":                            "line 2: the row has too many",
		"a,b,c\n1,2\n1,2\n":                            "line 2: the row has too few",
		"a, b, c\n1, 2, 3\n4 5, 6\n":                   "line 3: the row has too few",
		"a,b\n1,\"x\ny\"\n2,\"z\n3,w\n":                "line 4: a quote opens here",
		long + "x,y\n" + long:                          "line 200002: the row has too few",
		long + "x,\xe9,z\n":                            "line 200002: the text is not UTF-8",
		"a\tb\nx\t1,234\ny\t5,678\n":                   "--decimal",
		"a,NumCases\nx,1\ny,-2\n":                      "row 2: the weight",
		zipped(long)[:500]:                             "damaged or cut short",
		"PK\x03\x04junk":                               "not an .xlsx workbook",
		"\xd0\xcf\x11\xe0":                             "old .xls",
		"a\x00,\x00b\x00\n\x00":                        "utf-16le",
		strings.Repeat("x,", source.MaxColumns+1):      "limit of 50000 columns",
		strings.Repeat("x", source.MaxRowBytes*2):      "line 1: the row is longer than the limit",
		"@relation r\n@attribute a {x}\n@data\nx\ny\n": `row 2: "y" is not among`,
		"@relation r\n@attribute a {x}\n@attribute b real\n@data\nx\n": "line 5: the row does not have one value",
		"@relation r\n@attribute a relational\n@data\n":                `line 2: attribute "a" has the type "relational"`,
	} {
		if _, err := Read(t.Context(), strings.NewReader(text), "", Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %q", text, err, want)
		}
	}
}

func TestEncodings(t *testing.T) {
	const gbk = "\xce\xfc\xd1\xcc,b\n\xca\xc7,1\n"
	_, err := Read(t.Context(), strings.NewReader(gbk), "", Options{})
	if _, ok := errors.AsType[*charset.Error](err); !ok {
		t.Errorf("with no encoding: %v", err)
	}
	if got := show(read(t, gbk, Options{Layout: source.Layout{Encoding: "gb18030"}})); got != "吸烟|b / 是|1" {
		t.Error(got)
	}
	if _, err := Read(t.Context(), strings.NewReader(gbk), "", Options{Layout: source.Layout{Encoding: "utf-8"}}); err == nil {
		t.Error("the wrong encoding gave garbled names")
	}
	corpus := read(t, "label,text\na,it\x92s a fine day\n", Options{Layout: source.Layout{StrayBytes: true}})
	if got := corpus.Columns()[1].Cell(0); got != "it s a fine day" || len(corpus.Notes()) != 1 {
		t.Error(got, corpus.Notes())
	}
}

// A file of many blocks, with every way of storing a column, reads as encoding/csv reads it, on any number of cores.
func TestLargeFileAgreesWithEncodingCSV(t *testing.T) {
	rng := testkit.Rand(1)
	awkward := []string{"a,b", "two\nlines", `say "hi"`, "a state with a long name", "fifteen letters", "seven77", "eight888", "x", "", "是"}
	rows := [][]string{{"letter", "awkward", "many", "real", "late", "unique", "last"}}
	for row := range 60_000 {
		late := strconv.Itoa(rng.IntN(3 + row/100))
		number := strconv.FormatFloat(rng.NormFloat64()+10, 'f', -1, 64)
		if rng.IntN(50) == 0 {
			number = ""
		}
		rows = append(rows, []string{string(rune('a' + rng.IntN(5))), awkward[rng.IntN(len(awkward))], fmt.Sprint("s", rng.IntN(900)),
			number, late, fmt.Sprint("u", row), awkward[rng.IntN(len(awkward))]})
	}
	path := filepath.Join(t.TempDir(), "large.csv")
	for _, cores := range []int{1, 3} {
		var text bytes.Buffer
		w := csv.NewWriter(&text)
		w.UseCRLF = cores > 1
		if err := errors.Join(w.WriteAll(rows), os.WriteFile(path, bytes.Replace(text.Bytes(), []byte("\nb,"), []byte("\n\n\nb,"), 3), 0o600)); err != nil {
			t.Fatal(err)
		}
		before := runtime.GOMAXPROCS(cores)
		table, err := readFile(t, path, Options{})
		if runtime.GOMAXPROCS(before); err != nil || table.Rows() != len(rows)-1 {
			t.Fatal(err)
		}
		for i, c := range table.Columns() {
			for row, got := range c.Texts() {
				if got != rows[row+1][i] {
					t.Fatalf("%d cores, row %d of %s: got %q, want %q", cores, row, c.Name(), got, rows[row+1][i])
				}
			}
		}
		if got := kinds(table); got != "cccnnic" {
			t.Errorf("kinds %s", got)
		}
	}
}

func readFile(t testing.TB, path string, options Options) (*Table, error) {
	file := testkit.Must(os.Open(path))
	defer file.Close()
	return Read(t.Context(), file, path, options)
}

func kinds(t *Table) (letters string) {
	for _, c := range t.Columns() {
		letters += string(c.Kind()[0])
	}
	return letters
}

func TestReadingStopsEarly(t *testing.T) {
	text := "a,b\n" + strings.Repeat("x,y\n", 2_000_000)
	table, found, err := Examine(t.Context(), strings.NewReader(text), "", Options{Layout: source.Layout{MaxRows: 10}})
	if err != nil || found.Partial != (table.Rows() < 2_000_000) || runtime.GOMAXPROCS(0) < 8 && !found.Partial {
		t.Errorf("a preview gave %+v, %v", found, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, strings.NewReader(text), "", Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestPublicFiles(t *testing.T) {
	type facts struct {
		rows, columns, gaps int
		first, encoding     string
	}
	want := map[string]facts{
		"adult-test.csv": {16281, 15, 2203, "V1", ""}, "agaricus-lepiota.data": {8124, 23, 2480, "edibility", ""},
		"breast-cancer-wisconsin.data": {699, 11, 16, "V1", ""}, "breast-cancer.csv": {286, 10, 9, "V1", ""},
		"coronary.csv": {1841, 6, 0, "Smoking", ""}, "datasus-sexo-latin1.csv": {5, 4, 0, "Município", "windows-1252"},
		"faithful.csv": {272, 3, 0, "V1", ""}, "genie-CancerMAX_2k.txt": {2000, 5, 0, "Smoker", ""}, "heart-c.arff": {303, 14, 7, "age", ""},
		"house-votes-84.data": {435, 17, 392, "Class", ""}, "iris.csv": {150, 5, 0, "V1", ""}, "netica-Vehicles.cas": {100, 8, 0, "IDnum", ""},
		"netica-cancer_cases_missing.txt": {1000, 5, 1012, "Pollution", ""}, "netica-numcases.cas": {3, 5, 1, "IDnum", ""},
		"penguins.csv": {344, 8, 19, "species", ""}, "sachs-continuous.txt": {7466, 11, 0, "raf", ""}, "sachs-discrete.txt": {5400, 11, 0, "raf", ""},
		"soybean.arff": {683, 36, 2337, "date", ""}, "titanic-train.csv": {891, 12, 866, "PassengerId", ""},
		"titanic3.xlsx": {1309, 14, 3855, "pclass", ""}, "vote.arff": {435, 17, 392, "handicapped-infants", ""},
		"watermelon-2.0-gbk.csv": {17, 8, 0, "编号", "gb18030"}, "watermelon-2.0.txt": {17, 8, 0, "编号", ""}, "watermelon-2.0a.txt": {17, 8, 13, "编号", ""},
		"watermelon-3.0-bom.csv": {17, 10, 0, "编号", ""}, "watermelon-4.0.txt": {30, 2, 0, "V1", ""}, "weather.nominal.arff": {14, 5, 0, "outlook", ""},
		"wine.csv": {178, 14, 0, "V1", ""}, "winequality-red.csv": {1599, 12, 0, "fixed acidity", ""}, "西瓜数据集3.0.xlsx": {17, 10, 0, "编号", ""},
		"../text/SMSSpamCollection": {5574, 2, 0, "V1", ""}, "../text/waimai_10k.csv": {11987, 2, 0, "label", ""},
	}
	wantKinds := map[string]string{"titanic-train.csv": "icctcnccinic", "faithful.csv": "inn", "breast-cancer-wisconsin.data": "icccccccccc",
		"watermelon-3.0-bom.csv": "iccccccnnc", "../text/waimai_10k.csv": "ct", "../text/SMSSpamCollection": "ct"}
	for name, w := range want {
		path := testkit.Data(t, "tables", name)
		if _, err := readFile(t, path, Options{}); w.encoding != "" && (err == nil || !strings.Contains(err.Error(), "--encoding")) {
			t.Errorf("%s with no encoding: %v", name, err)
		}
		table, err := readFile(t, path, Options{Layout: source.Layout{Encoding: w.encoding}})
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		got := facts{table.Rows(), len(table.Columns()), 0, table.Names()[0], w.encoding}
		for _, c := range table.Columns() {
			got.gaps += c.Missing()
		}
		if got != w || wantKinds[name] != "" && kinds(table) != wantKinds[name] {
			t.Errorf("%s: got %v %s, want %v", name, got, kinds(table), w)
		}
		set, _, err := table.Cases(t.Context(), "")
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if bound, _, err := Bind(table, set.Variables); err != nil || !slices.EqualFunc(bound.Columns, set.Columns, slices.Equal) {
			t.Errorf("%s does not bind to its own variables: %v", name, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"a,b\n1,\"x\"\"\n\"\n,\n", "t\n\na;b\n1,5;2\nTotal;3\nNote: x", "a b\n'x' 1\n#c\n", "a\tb\r\"\t2\r",
		"@relation r\n@attribute a {x,'y'}\n@attribute b real\n@data\nx,1,{2}\n{1 3}\n"} {
		f.Add(seed)
	}
	f.Fuzz(readAnything)
}

func readAnything(t *testing.T, text string) {
	table, err := Read(t.Context(), strings.NewReader(text), "", Options{})
	if err != nil {
		return
	}
	if set, _, err := table.Cases(t.Context(), ""); err == nil && set.Rows != table.Rows() {
		t.Fatalf("%q: rows were lost", text)
	}
	if back := recoded(t, table); show(back) != show(table) {
		t.Fatalf("%q: saved %q, loaded %q", text, show(table), show(back))
	}
}

// Files strung together from the marks that steer the reader reach more of it than random bytes do.
func TestJumbledFilesNeverCrash(t *testing.T) {
	marks := []string{",", ",", ";", "\t", " ", "\n", "\n", "\n", "\r", `"`, "'", "a", "b", "1", "2.5", "#", "NA", "Total", "Note: x", "\uFEFF", "{", "}", "\x00", "-", "%"}
	starts := []string{"", "", "a,b\n", "x\n", "a b c\n", "@relation r\n@attribute a {a,b}\n@attribute b real\n@data\n"}
	rng := testkit.Rand(1)
	for range 4000 {
		text := starts[rng.IntN(len(starts))]
		for range rng.IntN(25) {
			text += marks[rng.IntN(len(marks))]
		}
		readAnything(t, text)
	}
}

func BenchmarkRead(b *testing.B) {
	rng := testkit.Rand(1)
	words := []string{"present", "absent", "a699_250", "decompensate"}
	for _, shape := range []struct {
		name          string
		rows, columns int
		cell          func() string
	}{
		{"words", 100_000, 70, func() string { return words[rng.IntN(len(words))] }},
		{"letters", 10_000, 441, func() string { return strconv.Itoa(rng.IntN(3)) }},
		{"numbers", 200_000, 16, func() string { return strconv.FormatFloat(rng.NormFloat64(), 'f', 6, 64) }},
	} {
		var text strings.Builder
		for i := range shape.rows * shape.columns {
			text.WriteString(shape.cell() + string(",\n"[(i%shape.columns+1)/shape.columns]))
		}
		b.Run(shape.name, func(b *testing.B) {
			b.SetBytes(int64(text.Len()))
			for b.Loop() {
				read(b, text.String())
			}
		})
	}
}

// Plain rows take a short cut, which must agree with the same rows in every other way that ARFF allows.
func TestARFFRowsAgreeHoweverTheyAreWritten(t *testing.T) {
	const header = "@relation r\n@attribute a {no,yes,'x,y','it\\'s'}\n@attribute n numeric\n@attribute s string\n@data\n"
	rng, states := testkit.Rand(1), []string{"no", "yes", "'x,y'", `'it\'s'`, "?"}
	var plain, mixed strings.Builder
	for range 30_000 {
		a, n, s := states[rng.IntN(5)], strconv.Itoa(rng.IntN(2)*rng.IntN(900)), "'text "+strings.Repeat("s", rng.IntN(20))+".'"
		fmt.Fprintf(&plain, "%s,%s,%s\n", a, n, s)
		forms := []string{"%s,%s,%s\n", " %s, %s , %s\r\n", "%s,%s,%s\n\n", "%s,%s,%s %% a, b\n%%c\n", "%s,%s,%s,{1}\n", "{0 %s,1 %s,2 %s}\n"}
		row := fmt.Sprintf(forms[rng.IntN(len(forms))], a, n, s)
		if row[0] == '{' {
			row = strings.NewReplacer("0 no,", "", "1 0,", "").Replace(row)
		}
		if !strings.HasPrefix(a, "'") && rng.IntN(9) == 0 {
			row = a + "\t" + n + " " + s + "\n"
		}
		mixed.WriteString(row)
	}
	if got, want := show(read(t, header+mixed.String())), show(read(t, header+plain.String())); got != want || !strings.Contains(want, "/ x,y|0|text ss.") {
		t.Errorf("got %.200q, want %.200q", got, want)
	}
}
