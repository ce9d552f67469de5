package grid

import (
	"strings"

	"fyne.io/fyne/v2"

	"github.com/credence-bn/credence/engine/i18n"
)

// The clipboard is filled and read while the window waits, so there is a limit to what goes through it.
const maxClipboardCells, maxClipboardBytes = 250_000, 6 << 20

// Copy puts the selection on the clipboard, as a spreadsheet reads it.
func (g *Grid) Copy() { g.Complain(g.copyBlock(false)) }

// CopyWithHeadings is Copy with the titles of the columns and rows.
func (g *Grid) CopyWithHeadings() { g.Complain(g.copyBlock(true)) }

// Cut is Copy and then Clear.
func (g *Grid) Cut() {
	if !g.Complain(g.copyBlock(false)) {
		g.Clear()
	}
}

// Clear empties the selected cells, in a grid that allows it.
func (g *Grid) Clear() {
	if g.OnClear != nil && !g.content.empty() {
		g.Complain(g.OnClear(g.Selection()))
	}
}

// Paste enters the clipboard's cells at the selection.
func (g *Grid) Paste() {
	text := fyne.CurrentApp().Clipboard().Content()
	if text == "" || g.content.empty() || g.OnPaste == nil && !g.editable(g.active.Column) {
		return
	}
	if len(text) > maxClipboardBytes || strings.Count(text, "\t")+strings.Count(text, "\n") > 2*maxClipboardCells {
		g.Complain(i18n.Errorf("There is too much on the clipboard to paste here."))
		return
	}
	g.problem = ""
	switch block := splitBlock(text); {
	case g.OnPaste != nil:
		g.Complain(g.OnPaste(g.Selection(), block))
	case len(block) == 1 && len(block[0]) == 1:
		g.Complain(g.OnEdit(g.active, block[0][0]))
	default:
		g.Complain(i18n.Errorf("Only one cell at a time can be pasted here."))
	}
}

func (g *Grid) copyBlock(headings bool) error {
	c, cells := &g.content, g.Selection()
	if c.empty() {
		return nil
	}
	tooMuch := i18n.Errorf("That is too much to copy at once. Select fewer cells, or export the table.")
	if cells.Rows()*cells.Columns() > maxClipboardCells {
		return tooMuch
	}
	var text strings.Builder
	put := func(cell string, end byte) {
		cell = quoted(cell)
		text.Grow(len(cell) + 1) // which doubles: touching fresh memory is most of the cost
		text.WriteString(cell)
		text.WriteByte(end)
	}
	line := func(heading func(RowHeader) string, cell func(column int) string) {
		if headings {
			for _, header := range c.RowHeaders {
				put(heading(header), '\t')
			}
		}
		for column := cells.First.Column; column < cells.Last.Column; column++ {
			put(cell(column), '\t')
		}
		put(cell(cells.Last.Column), '\n')
	}
	if headings && c.Header != nil {
		line(func(h RowHeader) string { return h.Title }, func(column int) string { return c.Header(column).Text })
	}
	for row := cells.First.Row; row <= cells.Last.Row; row++ {
		line(func(h RowHeader) string { return h.Cell(row).Text }, func(column int) string { return c.value(row, column) })
		if text.Len() > maxClipboardBytes {
			return tooMuch
		}
	}
	fyne.CurrentApp().Clipboard().SetContent(strings.TrimSuffix(text.String(), "\n"))
	return nil
}

func quoted(cell string) string {
	if strings.ContainsAny(cell, "\t\r\n") || strings.HasPrefix(cell, `"`) {
		return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return cell
}

// splitBlock reads cells as spreadsheets copy them. Unlike encoding/csv it keeps empty lines, which are
// the empty cells of a single column.
func splitBlock(text string) [][]string {
	text = strings.TrimSuffix(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") + "\n"
	var block [][]string
	var row []string
	for text != "" {
		end := strings.IndexAny(text, "\t\n")
		cell := text[:end]
		if closing := closingQuote(text); closing > 0 {
			cell, end = strings.ReplaceAll(text[1:closing], `""`, `"`), closing+1
		}
		if row = append(row, cell); text[end] == '\n' {
			block, row = append(block, row), nil
		}
		text = text[end+1:]
	}
	return block
}

// closingQuote is where the quoted cell at the start of text ends, or 0 if there is no such cell.
func closingQuote(text string) int {
	for i := 1; text[0] == '"' && i+1 < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		if i++; text[i] == '\t' || text[i] == '\n' {
			return i - 1
		} else if text[i] != '"' {
			break
		}
	}
	return 0
}

func (g *Grid) clipboardItems() []*fyne.MenuItem {
	items := []*fyne.MenuItem{fyne.NewMenuItem(i18n.T("Copy"), g.Copy), fyne.NewMenuItem(i18n.T("Copy with headings"), g.CopyWithHeadings)}
	if g.OnEdit != nil {
		items = append(items, fyne.NewMenuItem(i18n.T("Paste"), g.Paste))
	}
	return append(items, fyne.NewMenuItem(i18n.T("Select all"), g.SelectAll))
}
