package table

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table/cell"
	"github.com/credence-bn/credence/engine/table/source"
)

// sheetCellLength is the most characters that a worksheet's cell holds.
const sheetCellLength = 1<<15 - 1

// WriteXLSX writes a workbook of one sheet. Text is stored as text, so it never runs as a formula.
func (t *Table) WriteXLSX(w io.Writer) error {
	if err := t.fitsSheet(); err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	var part io.Writer
	for _, p := range workbookParts() {
		var err error
		if part, err = archive.Create(p.name); err != nil {
			return err
		}
		if _, err := io.WriteString(part, xml.Header+p.text); err != nil {
			return err
		}
	}
	err := writeRows(part, t.Rows()+1, max(len(t.columns), 1), t.sheetRows())
	if err == nil {
		_, err = io.WriteString(part, "</sheetData></worksheet>")
	}
	return errors.Join(err, archive.Close())
}

// sheetRows returns the function that writes each line of the sheet, of which the first is the header.
func (t *Table) sheetRows() func(text []byte, line int) []byte {
	letters, ready := make([]string, len(t.columns)), make([]readyCells, len(t.columns))
	for i, c := range t.columns {
		for n := i + 1; n > 0; n = (n - 1) / 26 {
			letters[i] = string(rune('A'+(n-1)%26)) + letters[i]
		}
		ready[i] = c.readyCells(sheetSpeller(c.kind != Text))
	}
	return func(text []byte, line int) []byte {
		number := strconv.Itoa(line + 1)
		text = append(append(append(text, `<row r="`...), number...), `">`...)
		for i, c := range t.columns {
			start := len(text)
			text = append(append(append(append(text, `<c r="`...), letters[i]...), number...), '"')
			opened := len(text)
			if line == 0 {
				text = sheetSpeller(false).text(text, c.name, c.nameLooksLikeData())
			} else {
				text = ready[i].append(text, line-1)
			}
			if len(text) == opened && i == 0 { // a row of gaps must not pass for a blank one
				text = appendSheetText(text, "", true)
			} else if len(text) == opened {
				text = text[:start]
			}
		}
		return append(text, "</row>"...)
	}
}

func (t *Table) fitsSheet() error {
	if t.Rows() >= source.SheetRows || len(t.columns) > source.SheetColumns {
		return i18n.Errorf("a worksheet holds at most %d rows and %d columns; write CSV instead", source.SheetRows-1, source.SheetColumns)
	}
	for _, c := range t.columns {
		for word, text := range c.cells.Words {
			if len(text) > sheetCellLength && c.wordCount[word] > 0 && len(utf16.Encode([]rune(text))) > sheetCellLength {
				return i18n.Errorf("column %q has a text longer than the %d characters that a worksheet's cell holds; write CSV instead", c.name, sheetCellLength)
			}
		}
	}
	return nil
}

// A sheetSpeller finishes cells whose tags are open. It says whether numbers are stored as numbers, not as text.
type sheetSpeller bool

func (numeric sheetSpeller) number(text []byte, x float64) []byte {
	if !numeric {
		return appendSheetText(text, cell.Format(x), false)
	}
	return append(cell.Append(append(text, "><v>"...), x), "</v></c>"...)
}

func (numeric sheetSpeller) text(text []byte, value string, literal bool) []byte {
	if value == "" {
		return text
	} else if x, ok := cell.Plain(value, false); ok && bool(numeric) && !literal && (cell.Format(x) == value || strings.Contains(value, ".") && value[0] != '+') {
		return append(append(append(text, "><v>"...), value...), "</v></c>"...)
	}
	return appendSheetText(text, value, literal)
}

// appendSheetText gives a literal cell the style of text typed after an apostrophe.
func appendSheetText(text []byte, value string, literal bool) []byte {
	if literal || cell.Guard(value) != value {
		text = append(text, ` s="1"`...)
	}
	if text = append(text, ` t="inlineStr"><is><t`...); strings.ContainsAny(value, " \t\n") {
		text = append(text, ` xml:space="preserve"`...)
	}
	out := bytes.NewBuffer(append(text, '>'))
	for i, r := range value {
		switch {
		case strings.HasPrefix(value[i:], "_x") || r < ' ' && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF:
			fmt.Fprintf(out, "_x%04X_", r)
		case r == '<' || r == '>' || r == '&':
			fmt.Fprintf(out, "&#%d;", r)
		default:
			out.WriteRune(r)
		}
	}
	return append(out.Bytes(), "</t></is></c>"...)
}

// workbookParts is the fixed text of a workbook. The last part is the sheet, left open for its rows.
func workbookParts() []struct{ name, text string } {
	const (
		schemas   = "http://schemas.openxmlformats.org/"
		main      = ` xmlns="` + schemas + `spreadsheetml/2006/main"`
		relations = schemas + "officeDocument/2006/relationships"
		links     = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
		media     = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	)
	return []struct{ name, text string }{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + media + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + media + `styles+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + media + `worksheet+xml"/></Types>`},
		{"_rels/.rels", links + `<Relationship Id="rId1" Type="` + relations + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook` + main + ` xmlns:r="` + relations + `"><sheets><sheet name="Data" sheetId="1" r:id="rId1"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", links + `<Relationship Id="rId1" Type="` + relations + `/worksheet" Target="worksheets/sheet1.xml"/>` +
			`<Relationship Id="rId2" Type="` + relations + `/styles" Target="styles.xml"/></Relationships>`},
		{"xl/styles.xml", `<styleSheet` + main + `><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
			`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
			`<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>` +
			`<cellXfs count="2"><xf xfId="0"/><xf xfId="0" quotePrefix="1"/></cellXfs>` +
			`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`},
		{"xl/worksheets/sheet1.xml", `<worksheet` + main + `><sheetData>`},
	}
}
