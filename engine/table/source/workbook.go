package source

import (
	"bytes"
	"context"
	"encoding/xml"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/credence-bn/credence/engine/i18n"
)

// The limits of a workbook: the file itself, and any part that is held whole.
const (
	maxWorkbookBytes = 1 << 30
	maxOutlineBytes  = 64 << 20
)

// A workbook is an XLSX file, opened as far as its list of sheets.
type workbook struct {
	parts  map[string]*zip.File
	sheets []worksheet
	// strings is the table of text that cells refer to.
	strings  []string
	styles   []style
	from1904 bool
}

type worksheet struct {
	name, part string
	hidden     bool
}

// A style is what a cell's format says about its value.
type style struct {
	date bool
	// literal is set for text typed after an apostrophe.
	literal bool
}

func errWorkbook() error {
	return i18n.Errorf("this is a damaged workbook, or a zip file that is not an .xlsx workbook")
}

func openWorkbook(ctx context.Context, r io.Reader) (*workbook, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxWorkbookBytes+1))
	if err != nil {
		return nil, err
	} else if len(data) > maxWorkbookBytes {
		return nil, i18n.Errorf("the file holds more than the limit of %d GB", maxWorkbookBytes>>30)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errWorkbook()
	}
	w := &workbook{parts: map[string]*zip.File{}}
	for _, file := range archive.File {
		w.parts[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var links struct {
		Links []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if decodePart(w, "xl/workbook.xml", &book) != nil || decodePart(w, "xl/_rels/workbook.xml.rels", &links) != nil {
		return nil, errWorkbook()
	}
	w.from1904 = book.Properties.From1904
	sheetParts := map[string]string{}
	for _, link := range links.Links {
		part, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			part = path.Join("xl", part)
		}
		switch path.Base(link.Type) {
		case "worksheet":
			sheetParts[link.ID] = part
		case "sharedStrings":
			err = w.readStrings(ctx, part)
		case "styles":
			err = w.readStyles(part)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, sheet := range book.Sheets {
		if part, ok := sheetParts[sheet.Link]; ok {
			w.sheets = append(w.sheets, worksheet{sheet.Name, part, strings.HasSuffix(strings.ToLower(sheet.State), "hidden")})
		}
	}
	if len(w.sheets) == 0 {
		return nil, errWorkbook()
	}
	return w, nil
}

// open reads a part, which the zip reader holds to the size that it declares.
func (w *workbook) open(part string, limit uint64) (io.ReadCloser, error) {
	file := w.parts[strings.ToLower(part)]
	if file == nil {
		return nil, errWorkbook()
	} else if file.UncompressedSize64 > limit {
		return nil, i18n.Errorf("the workbook's part %s unzips to more than the limit of %d MB", part, limit>>20)
	}
	r, err := file.Open()
	if err != nil {
		return nil, errWorkbook()
	}
	return r, nil
}

func decodePart[T any](w *workbook, part string, into *T) error {
	r, err := w.open(part, maxOutlineBytes)
	if err != nil {
		return err
	}
	defer r.Close()
	if xml.NewDecoder(r).Decode(into) != nil {
		return errWorkbook()
	}
	return nil
}

func (w *workbook) readStrings(ctx context.Context, part string) error {
	r, err := w.open(part, maxWorkbookBytes)
	if err != nil {
		return err
	}
	defer r.Close()
	return list[string]{"sst", "si", appendString}.each(ctx, r, func(texts []string) error {
		w.strings = append(w.strings, texts...)
		return nil
	})
}

func appendString(texts []string, tag *scanner) ([]string, error) {
	if string(tag.name) != "si" {
		return texts, nil
	}
	text, err := tag.content()
	return append(texts, string(text)), err
}

func (w *workbook) readStyles(part string) error {
	var sheet struct {
		Formats []struct {
			ID   int    `xml:"numFmtId,attr"`
			Code string `xml:"formatCode,attr"`
		} `xml:"numFmts>numFmt"`
		Styles []struct {
			Format  int  `xml:"numFmtId,attr"`
			Literal bool `xml:"quotePrefix,attr"`
		} `xml:"cellXfs>xf"`
	}
	if err := decodePart(w, part, &sheet); err != nil {
		return err
	}
	custom := map[int]bool{}
	for _, format := range sheet.Formats {
		custom[format.ID] = isDateFormat(format.Code)
	}
	for _, s := range sheet.Styles {
		date, isCustom := custom[s.Format]
		if id := s.Format; !isCustom { // the built-in formats of dates and times, East Asian ones included
			date = id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 45 && id <= 47 || id >= 50 && id <= 58
		}
		w.styles = append(w.styles, style{date, s.Literal})
	}
	return nil
}

func isDateFormat(code string) bool {
	for i := 0; i < len(code); i++ {
		switch c := code[i]; c {
		case '\\', '_', '*':
			i++
		case '"':
			i += 1 + strings.IndexByte(code[i+1:], '"')
		case '[':
			i += 1 + strings.IndexByte(code[i+1:], ']')
		case 'y', 'Y', 'd', 'D', 'h', 'H', 'm', 'M', 's', 'S':
			return true
		}
	}
	return false
}
