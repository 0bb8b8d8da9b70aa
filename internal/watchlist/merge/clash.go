package merge

import "strings"

// The lines that mark a clash in the text.
const (
	theirsMarker = "<<<<<<< theirs"
	yoursMarker  = "======= yours"
	endMarker    = ">>>>>>> end"
)

func markClash(theirLines, yourLines string) string {
	return theirsMarker + "\n" + theirLines + yoursMarker + "\n" + yourLines + endMarker + "\n"
}

// Clash is a place where two edits disagree. A side is empty if it removed the lines, or moved them elsewhere.
type Clash struct {
	Line          int // of its first marker, from 1
	Theirs, Yours string
	// Partial says that it is one marker, left over from settling a clash by hand.
	Partial bool

	start, end int
}

// Clashes finds the clashes that are still marked in text.
func Clashes(text string) []Clash {
	type marker struct {
		text             string
		line, start, end int
	}
	var markers []marker
	number, at := 0, 0
	for line := range strings.Lines(text) {
		number, at = number+1, at+len(line)
		if word := strings.TrimSpace(line); word == theirsMarker || word == yoursMarker || word == endMarker {
			markers = append(markers, marker{word, number, at - len(line), at})
		}
	}
	var clashes []Clash
	for m := markers; len(m) > 0; m = m[1:] {
		c := Clash{Line: m[0].line, Partial: true, start: m[0].start, end: m[0].end}
		if len(m) >= 3 && m[0].text == theirsMarker && m[1].text == yoursMarker && m[2].text == endMarker {
			c.Theirs, c.Yours, c.Partial, c.end = text[m[0].end:m[1].start], text[m[1].end:m[2].start], false, m[2].end
			m = m[2:]
		}
		clashes = append(clashes, c)
	}
	return clashes
}

// Settle returns text, in which c was found, with lines in the place of c.
func (c Clash) Settle(text, lines string) string {
	return text[:c.start] + lines + text[c.end:]
}
