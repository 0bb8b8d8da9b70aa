package wikitext

import (
	"bytes"
	"maps"
	"slices"
	"strings"
)

// Edit puts other text in the place of a link.
type Edit struct {
	Start, End int
	Text       string // empty to remove the link
}

// Apply makes edits, which are in order. A line goes with its last link, unless
// it holds more than list markers.
func Apply(text string, edits []Edit) string {
	out := make([]byte, 0, len(text))
	done, lineStart := 0, 0
	onlyMarkers := true // whether out[lineStart:] is nothing but list markers
	write := func(part string) {
		out = append(out, part...)
		if i := strings.LastIndexByte(part, '\n'); i >= 0 {
			part = part[i+1:]
			lineStart, onlyMarkers = len(out)-len(part), true
		}
		onlyMarkers = onlyMarkers && strings.TrimLeftFunc(part, isMarker) == ""
	}
	for _, edit := range edits {
		write(text[done:edit.Start] + edit.Text)
		done = edit.End
		if edit.Text != "" {
			continue
		}
		if !onlyMarkers {
			if done == len(text) || strings.IndexByte(" \r\n", text[done]) >= 0 {
				out = bytes.TrimSuffix(out, []byte(" "))
			}
			continue
		}
		rest := strings.TrimLeft(text[done:], " \t\r")
		done = len(text) - len(rest)
		if rest == "" || rest[0] == '\n' {
			out, done = out[:lineStart], min(done+1, len(text))
		} else if rest[0] == '=' || hasScheme(strings.TrimLeftFunc(rest, isInlineMarker)) {
			write("<nowiki/>") // or else the prose after the link would become a heading or a link
		}
	}
	return string(out) + text[done:]
}

func isInlineMarker(r rune) bool {
	return r != '\n' && isMarker(r)
}

// Addition is a link to add, and the titles of the headings above it, outermost first.
type Addition struct {
	Link     string
	Headings []string
}

// A section is a heading's part of the text, with what is to be added to it.
type section struct {
	title       string
	level       int
	ownEnd, end int // before and after its subsections; 0 for a section to be added
	links       []string
	children    map[string]*section // by name
	added       []*section
}

// Insert adds each link on a line of its own at the end of its section, and makes
// the headings that are missing. A link with no heading goes above the first,
// where it takes no heading's options. Headings are compared by name.
func Insert(text string, additions []Addition, name func(title string) string) string {
	root, sections := outline(text, name)
	for _, addition := range additions {
		s := root
		for _, title := range addition.Headings {
			s = s.child(title, name(title))
		}
		s.links = append(s.links, "* "+addition.Link+"\n")
	}

	inserts := map[int]string{}
	for _, s := range sections {
		if len(s.links) > 0 {
			inserts[afterLastLine(text, s.ownEnd)] += strings.Join(s.links, "")
		}
	}
	// Where several sections end together, the innermost takes its new headings first.
	for _, s := range slices.Backward(sections) {
		if len(s.added) > 0 {
			inserts[afterLastLine(text, s.end)] += s.addedText()
		}
	}
	return splice(text, inserts)
}

func outline(text string, name func(string) string) (root *section, sections []*section) {
	end := visibleText(text).openComment
	root = &section{ownEnd: end, end: end, children: map[string]*section{}}
	open, sections := []*section{root}, []*section{root}
	for e := range Scan(text) {
		if e.Kind != Heading {
			continue
		}
		sections[len(sections)-1].ownEnd = e.Start
		for open[len(open)-1].level >= e.Level {
			open[len(open)-1].end = e.Start
			open = open[:len(open)-1]
		}
		s := &section{level: e.Level, ownEnd: end, end: end, children: map[string]*section{}}
		key := name(Title(e.Words))
		for _, outer := range open {
			if outer.children[key] == nil {
				outer.children[key] = s
			}
		}
		open, sections = append(open, s), append(sections, s)
	}
	return root, sections
}

func (s *section) child(title, name string) *section {
	if name == "" || s.level == maxLevel {
		return s
	}
	if s.children[name] == nil {
		c := &section{title: title, level: max(s.level+1, 2), children: map[string]*section{}}
		s.children[name], s.added = c, append(s.added, c)
	}
	return s.children[name]
}

func (s *section) addedText() string {
	var text strings.Builder
	for _, c := range s.added {
		marks := strings.Repeat("=", c.level)
		text.WriteString("\n" + marks + " " + Escape(c.title) + " " + marks + "\n" + strings.Join(c.links, "") + c.addedText())
	}
	return text.String()
}

// afterLastLine returns where the blank lines before end begin.
func afterLastLine(text string, end int) int {
	last := len(strings.TrimRightFunc(text[:end], isBlank))
	if last == 0 {
		return len(text[:end]) - len(strings.TrimPrefix(text[:end], "\ufeff"))
	}
	if i := strings.IndexByte(text[last:end], '\n'); i >= 0 {
		return last + i + 1
	}
	return end
}

func splice(text string, inserts map[int]string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	var out strings.Builder
	done := 0
	for _, at := range slices.Sorted(maps.Keys(inserts)) {
		lines := inserts[at]
		if before := strings.TrimPrefix(text[:at], "\ufeff"); before == "" {
			lines = strings.TrimPrefix(lines, "\n")
		} else if !strings.HasSuffix(before, "\n") {
			lines = "\n" + lines
		}
		out.WriteString(text[done:at] + strings.ReplaceAll(lines, "\n", newline))
		done = at
	}
	return out.String() + text[done:]
}
