package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/credence-bn/credence/projects/job"
)

// run runs a job, with progress on a terminal. An interrupted job has no result, not even its best so far, so
// existing files stay as they were.
func (s *session) run(j job.Job, in job.Inputs) (*job.Result, error) {
	var show func(job.Progress)
	if s.Terminal {
		const clearLine = "\r\x1b[K"
		defer fmt.Fprint(s.Stderr, clearLine)
		shown := time.Now()
		show = func(p job.Progress) {
			if time.Since(shown) > 100*time.Millisecond {
				shown = time.Now()
				fmt.Fprint(s.Stderr, clearLine, p.Message)
			}
		}
	}
	result, err := job.Run(s.ctx, j, in, show)
	if s.ctx.Err() != nil {
		return nil, s.ctx.Err()
	}
	return result, err
}

// note keeps what was assumed or left out until the command has succeeded, so that a failure is one line.
func (s *session) note(notes ...string) {
	for _, note := range notes {
		if !slices.Contains(s.notes, note) {
			s.notes = append(s.notes, note)
		}
	}
}

func (s *session) printNotes() {
	for _, note := range s.notes {
		fmt.Fprintln(s.Stderr, "note:", oneLine(note))
	}
	s.notes = nil
}

func oneLine(text string) string { return strings.NewReplacer("\n", " ", "\r", " ").Replace(text) }

// conclude prints a result, unless there was a failure.
func (s *session) conclude(result *job.Result, err error) error {
	if err != nil {
		return err
	}
	return s.print(result)
}

// print writes the notes, and then a result's report or, under --json, its summary.
func (s *session) print(result *job.Result) error {
	s.note(result.Notes...)
	s.printNotes()
	if s.json {
		_, err := s.Stdout.Write(result.Summary)
		return err
	}
	var blocks []string
	if len(result.Report.Facts) > 0 {
		var rows [][]string
		for _, fact := range result.Report.Facts {
			rows = append(rows, []string{fact.Label, fact.Value})
		}
		blocks = append(blocks, aligned(rows))
	}
	for _, sheet := range result.Report.Tables {
		block := aligned(append([][]string{sheet.Header}, sheet.Rows...))
		if sheet.Title != "" {
			block = sheet.Title + "\n" + block
		}
		blocks = append(blocks, block)
	}
	_, err := io.WriteString(s.Stdout, strings.Join(blocks, "\n"))
	return err
}

// aligned pads cells into columns. text/tabwriter would not do: it takes a Chinese character for one cell.
func aligned(rows [][]string) string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], cellsWide(cell))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-cellsWide(cell)+2))
		}
		text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return text.String()
}

func cellsWide(text string) int {
	cells := 0
	for _, r := range text {
		cells++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			cells++
		}
	}
	return cells
}
