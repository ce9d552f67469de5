package translations_test

import (
	"go/ast"
	"go/parser"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/credence-bn/credence/engine/testkit"
)

// prose matches a capitalised word at the start of a text, or two words in a row.
var prose = regexp.MustCompile(`^[A-Z][a-z]+([ .:…]|$)|\b[A-Za-z][a-z]+ [a-z]{2,}\b`)

// notForReading are texts that look like prose but are names, keys or lists of words.
var notForReading = regexp.MustCompile(`^(Credence ?|Text|English|Language / 语言|state of )$|^no n false|– Credence$`)

// untranslated lists the prose in a file that does not go through i18n. In the window that is any string;
// beneath it, where strings are also the keywords of formats, it is the text of an error or a note.
func untranslated(file *ast.File, window bool) (found []phrase) {
	var visit func(root ast.Node, shown bool)
	visit = func(root ast.Node, shown bool) {
		ast.Inspect(root, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.ImportSpec, *ast.Field:
				return false
			case *ast.ValueSpec:
				return !strings.HasPrefix(node.Names[0].Name, "err") // one that code only compares with
			case *ast.CallExpr:
				switch nameOf(node.Fun) {
				case "panic":
					return false
				case "i18n.T", "i18n.Errorf", "i18n.Mark":
					for _, argument := range node.Args[1:] {
						visit(argument, true)
					}
					return false
				case "errors.New", "fmt.Errorf":
					visit(node.Args[0], true)
					return false
				}
			case *ast.KeyValueExpr:
				if slices.Contains([]string{"Title", "About", "Label", "XLabel", "YLabel", "Message", "Notes", "Header"}, nameOf(node.Key)) {
					visit(node.Value, true)
					return false
				}
			case *ast.BasicLit:
				if text, ok := literal(node); ok && shown && prose.MatchString(text) && !notForReading.MatchString(text) {
					found = append(found, phrase{text, positions.Position(node.Pos())})
				}
			}
			return true
		})
	}
	visit(file, window)
	return found
}

func TestNoEnglishBypassesTranslation(t *testing.T) {
	for _, file := range source(t) {
		path := filepath.ToSlash(positions.Position(file.Pos()).Filename)
		if strings.Contains(path, "/viewtest/") || strings.Contains(path, "/testkit/") {
			continue
		}
		for _, p := range untranslated(file, strings.HasPrefix(path, root+"/gui/")) {
			t.Errorf("%s: pass %q to i18n.T, i18n.Errorf or i18n.Mark", p.where, p.text)
		}
	}
}

func TestUntranslatedEnglishIsFound(t *testing.T) {
	const code = `package p; var _ = f(button("Save"), i18n.T("Open"), i18n.T("%s failed", "the job"), errors.New("no such row"), Sheet{Title: "Rows"}, "key")`
	file := testkit.Must(parser.ParseFile(positions, "p.go", code, 0))
	if inWindow, beneath := untranslated(file, true), untranslated(file, false); len(inWindow) != 4 || len(beneath) != 3 {
		t.Error(inWindow, beneath)
	}
}
