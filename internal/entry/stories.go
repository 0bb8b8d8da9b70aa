package entry

import (
	"fmt"
	"strings"

	"pagefeed/internal/diff"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// LeadWithStories titles the report on a page that gained stories by them, and points its link at
// the first. A story is a record with a title that leads to a page which was not linked before.
func LeadWithStories(report diff.Report, before, after []document.Block, edits []diff.Edit) diff.Report {
	const shortestTitle, longestTitle = 12, 100
	var known map[string]bool
	var stories []diff.Edit
	for _, edit := range edits {
		if edit.New < 0 {
			continue
		}
		line := after[edit.New]
		record := line.Record
		if record == nil || record.Link == "" || len(record.Name) < shortestTitle || line.Region != document.Main || !strings.Contains(line.Text, strings.TrimSuffix(record.Name, "…")) {
			continue
		}
		if known == nil {
			known = recordsOf(before)
		}
		if !known[record.Link] && !known[record.Name] {
			known[record.Link], stories = true, append(stories, diff.Edit{Old: -1, New: edit.New})
		}
	}
	if len(stories) == 0 {
		return report
	}
	report.Title = "+ " + plain.Line(plain.Cut(after[stories[0].New].Record.Name, longestTitle))
	if len(stories) > 1 {
		report.Title += fmt.Sprintf(" (and %d more)", len(stories)-1)
	}
	report.Fragment = diff.Describe(before, after, stories[:1]).Fragment
	return report
}

// recordsOf returns the links and names of the records in the main region.
func recordsOf(lines []document.Block) map[string]bool {
	known := map[string]bool{}
	for _, line := range lines {
		if line.Record != nil && line.Region == document.Main {
			known[line.Record.Link], known[line.Record.Name] = true, true
		}
	}
	return known
}
