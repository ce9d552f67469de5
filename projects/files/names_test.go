package files

import (
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/formats"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/engine/testkit"
	"github.com/credence-bn/credence/projects"
)

var awkwardNames = []string{`x"y`, `it's`, `<b>`, `a&amp;b`, `end\`, `\N`, `a=b`, `=1+1`, `@SUM(1)`, `../up`, `]]>`, `-->`, `*/`, `//c`, `};`, `%d`, `a,b`, `吸烟`}

const twoLines = "two\nlines"

// awkwardNetwork is a chain of nodes, each with an awkward name and a state of that name.
func awkwardNetwork() *network.Document {
	var nodes []network.Node
	doc := &network.Document{Name: strings.Join(awkwardNames, " "), Description: twoLines + strings.Join(awkwardNames, "\n"), Looks: map[string]network.Look{}}
	for v, name := range awkwardNames {
		node := network.Node{Variable: cases.Variable{Name: name, States: []string{name, "other"}}, CPT: []float64{.25, .75}}
		if v > 0 {
			node.Parents, node.CPT = []int{v - 1}, []float64{.25, .75, .5, .5}
		}
		nodes, doc.Looks[name] = append(nodes, node), network.Look{Centre: &network.Point{X: 100, Y: 200 * float64(v+1)}, Comment: twoLines + name}
	}
	doc.Net, doc.Fitted = testkit.Must(network.New(nodes)), true
	return doc
}

func awkwardTable() (*table.Table, []string) {
	texts := append(slices.Clone(awkwardNames), twoLines)
	var columns []*table.Column
	for _, name := range awkwardNames {
		columns = append(columns, table.TextColumn(name, texts))
	}
	return table.New(columns...), texts
}

func checkSameNames(t *testing.T, where string, got, want *network.Document) {
	t.Helper()
	for v, name := range awkwardNames {
		if node := got.Net.Node(v); node.Name != name || node.States[0] != name || got.Looks[name].Comment != want.Looks[name].Comment {
			t.Errorf("%s: %q came back as %q, %q and %q", where, name, node.Name, node.States, got.Looks[name].Comment)
		}
	}
	if got.Name != want.Name || got.Description != want.Description {
		t.Errorf("%s: the network came back as %q, %q", where, got.Name, got.Description)
	}
}

// xmlTexts parses a whole file, and returns its runs of text.
func xmlTexts(t *testing.T, path string) (texts []string) {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(string(testkit.Must(os.ReadFile(path)))))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatalf("%s: %v", path, err)
		} else if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
}

func TestNamesStayTextInNetworksAndPictures(t *testing.T) {
	t.Chdir(t.TempDir())
	doc := awkwardNetwork()
	for _, format := range formats.All() {
		path := "net" + format.Extensions[0]
		testkit.Must(WriteNetwork(path, doc))
		got, _, err := ReadNetwork(path, "")
		if err != nil {
			t.Fatal(err)
		} else if path != "net.uai" { // which numbers its nodes
			checkSameNames(t, path, got, doc)
		}
	}
	testkit.Must(WritePicture(t.Context(), "net.svg", doc))
	for _, path := range []string{"net.xml", "net.xdsl", "net.svg"} {
		texts := xmlTexts(t, path)
		for _, name := range awkwardNames {
			if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, name) }) {
				t.Errorf("%s lacks the text %q", path, name)
			}
		}
	}
	testkit.Must(WritePicture(t.Context(), "net.dot", doc))
	nodes, arcs := 0, 0
	for _, statement := range testkit.Must(dot.ParseFile("net.dot")).Graphs[0].Stmts {
		switch statement.(type) {
		case *ast.NodeStmt:
			nodes++
		case *ast.EdgeStmt:
			arcs++
		}
	}
	if nodes != len(awkwardNames) || arcs != nodes-1 {
		t.Errorf("the DOT file has %d nodes and %d arcs", nodes, arcs)
	}
}

func TestNamesStayTextInTables(t *testing.T) {
	t.Chdir(t.TempDir())
	data, texts := awkwardTable()
	for _, path := range []string{"data.csv", "data.tsv.gz", "data.xlsx"} {
		if err := WriteTable(t.Context(), path, data); err != nil {
			t.Fatal(err)
		}
		var options table.Options
		options.Header = "yes" // here the names are also among the cells
		if got := testkit.Must(ReadTable(t.Context(), path, options)); !slices.Equal(got.Names(), awkwardNames) || !slices.Equal(got.Columns()[0].Texts(), texts) {
			t.Errorf("%s came back as %q and %q", path, got.Names(), got.Columns()[0].Texts())
		}
	}
	book := testkit.Must(excelize.OpenFile("data.xlsx"))
	defer book.Close()
	cells := testkit.Must(book.GetRows(book.GetSheetName(0)))
	records := testkit.Must(csv.NewReader(strings.NewReader(strings.TrimPrefix(string(testkit.Must(os.ReadFile("data.csv"))), "\ufeff"))).ReadAll())
	for row, want := range slices.Concat(awkwardNames[:1], texts) {
		formula := testkit.Must(book.GetCellFormula(book.GetSheetName(0), testkit.Must(excelize.CoordinatesToCellName(1, row+1))))
		if cells[row][0] != want || formula != "" {
			t.Errorf("the workbook has %q and the formula %q for %q", cells[row][0], formula, want)
		}
		if got := records[row][0]; strings.TrimPrefix(got, "'") != want || strings.ContainsAny(got[:1], "=+-@") && want != "-->" {
			t.Errorf("the CSV file has %q for %q", got, want)
		}
	}
}

func TestNamesStayTextInProjects(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, "inner", "p"+projects.Extension)
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	doc := awkwardNetwork()
	data, texts := awkwardTable()
	project := (&projects.Project{}).With(projects.NewNetwork(twoLines, doc))
	for _, name := range awkwardNames {
		project = project.With(projects.NewDataset(name, data))
	}
	testkit.Must(projects.Save(project, projects.At(path)))
	got, _, err := projects.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	checkSameNames(t, path, got.Items(projects.Network)[0].Network, doc)
	for i, item := range got.Items(projects.Dataset) {
		if item.Name != awkwardNames[i] || !slices.Equal(item.Table.Names(), awkwardNames) || !slices.Equal(item.Table.Columns()[0].Texts(), texts) {
			t.Errorf("%q came back as %q, with %q", awkwardNames[i], item.Name, item.Table.Names())
		}
	}
	if entries := testkit.Must(os.ReadDir(root)); len(entries) != 1 {
		t.Errorf("a name led outside the project's folder: %v", entries)
	}
}
