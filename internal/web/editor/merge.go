package editor

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// revision is how a text differs from the lines that it started as.
type revision struct {
	removed map[int]bool
	added   map[int][]string // by the index of the line that they come before
}

func revise(base, text []string) revision {
	differ := diffmatchpatch.New()
	before, after, _ := differ.DiffLinesToRunes(joinLines(base), joinLines(text))
	r := revision{removed: map[int]bool{}, added: map[int][]string{}}
	from, to := 0, 0
	for _, run := range differ.DiffMainRunes(before, after, false) {
		for range utf8.RuneCountInString(run.Text) {
			switch run.Type {
			case diffmatchpatch.DiffDelete:
				r.removed[from] = true
				from++
			case diffmatchpatch.DiffInsert:
				r.added[from] = append(r.added[from], text[to])
				to++
			case diffmatchpatch.DiffEqual:
				from, to = from+1, to+1
			}
		}
	}
	return r
}

// lineChange is a line that somebody else added or removed.
type lineChange struct {
	Added bool
	Text  string
}

// merge combines two edits of base, and lists what theirs changed. Where both
// rewrote a line it keeps both versions, for a person to choose between.
func merge(base, theirs, mine string) (merged string, theirChanges []lineChange) {
	lines := splitLines(base)
	their, my := revise(lines, splitLines(theirs)), revise(lines, splitLines(mine))
	var out []string
	for i := 0; i <= len(lines); i++ {
		out = append(out, their.added[i]...)
		for _, line := range their.added[i] {
			theirChanges = append(theirChanges, lineChange{Added: true, Text: line})
		}
		if !slices.Equal(their.added[i], my.added[i]) {
			out = append(out, my.added[i]...)
		}
		if their.removed[i] {
			theirChanges = append(theirChanges, lineChange{Text: lines[i]})
		} else if i < len(lines) && !my.removed[i] {
			out = append(out, lines[i])
		}
	}
	return joinLines(out), theirChanges
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func joinLines(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}
