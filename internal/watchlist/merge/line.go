package merge

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"pagefeed/internal/watchlist/wikitext"
	"pagefeed/watch"
)

// A line is a heading, a line with links, or prose. A comment of several lines is part of one line.
type line struct {
	id      int // the same in every version that has this line; 0 until it is matched
	index   int // in its version
	text    string
	blanks  string // the blank lines before it
	heading *line  // the one above it, or for a heading the outer one
	level   int    // of a heading
	url     string // of its first link
	title   string // of the heading or the link
}

// top stands for the heading of what comes before the first one.
var top = &line{id: -1}

// A version is one of the three texts.
type version struct {
	lines  []*line
	blanks string // at its end
	under  map[*line][]*line
	byID   map[int]*line
}

func split(text string) *version {
	v := &version{under: map[*line][]*line{}, byID: map[int]*line{top.id: top}}
	heading := top
	for _, text := range wikitext.Lines(text) {
		if strings.TrimSpace(text) == "" {
			v.blanks += text
			continue
		}
		l := &line{index: len(v.lines), text: text, blanks: v.blanks}
		for e := range wikitext.Scan(text) {
			if e.Kind != wikitext.Slip {
				l.level, l.url, l.title = e.Level, e.URL, wikitext.Title(e.Words)
				break
			}
		}
		for l.level > 0 && heading.level >= l.level {
			heading = heading.heading
		}
		if l.heading = heading; l.level > 0 {
			heading = l
		}
		v.lines, v.blanks, v.under[l.heading] = append(v.lines, l), "", append(v.under[l.heading], l)
	}
	return v
}

func (v *version) setID(l *line, id int) {
	l.id, v.byID[id] = id, l
}

// A key is what two lines must share to be the same line. The zero key matches nothing.
type key struct {
	isHeading bool
	a, b      string
}

// keys go from the surest to the loosest.
var keys = []func(*line) key{
	func(l *line) key { return key{a: l.text} },
	func(l *line) key { return key{l.level > 0, l.url, l.title} },
	func(l *line) key { return key{a: l.url} },
	func(l *line) key { return key{isHeading: l.level > 0, b: cmp.Or(watch.Name(l.title), l.title)} },
}

// match gives v's lines the ids of the lines of base that they were made from.
func (v *version) match(base *version) {
	v.matchUnchanged(base)
	for _, keyOf := range keys {
		free := map[key][]*line{}
		for _, old := range base.lines {
			if v.byID[old.id] == nil {
				free[keyOf(old)] = append(free[keyOf(old)], old)
			}
		}
		for _, l := range v.lines {
			if l.id != 0 {
				continue
			}
			if k := keyOf(l); k.a+k.b != "" && len(free[k]) > 0 {
				v.setID(l, free[k][0].id)
				free[k] = free[k][1:]
			}
		}
	}
	for _, l := range v.lines {
		if l.id == 0 && l.level > 0 {
			v.matchRenamed(base, l)
		}
	}
	v.matchRewritten(base)
}

// matchUnchanged uses the order of the lines, which tells apart those that occur twice.
func (v *version) matchUnchanged(base *version) {
	const firstRune = 0xE000 // above the surrogates, which are no runes
	codes := map[string]rune{}
	encode := func(lines []*line) []rune {
		runes := make([]rune, len(lines))
		for i, l := range lines {
			codes[l.text] = cmp.Or(codes[l.text], rune(firstRune+len(codes)))
			runes[i] = codes[l.text]
		}
		return runes
	}
	from, to := 0, 0
	for _, run := range diffmatchpatch.New().DiffMainRunes(encode(base.lines), encode(v.lines), false) {
		for range utf8.RuneCountInString(run.Text) {
			if run.Type == diffmatchpatch.DiffEqual {
				v.setID(v.lines[to], base.lines[from].id)
			}
			if run.Type != diffmatchpatch.DiffInsert {
				from++
			}
			if run.Type != diffmatchpatch.DiffDelete {
				to++
			}
		}
	}
}

// matchRenamed takes a new heading for a missing one if it has all that is left of that one's
// lines, and no other new heading is just before it, which might as well be the one.
func (v *version) matchRenamed(base *version, heading *line) {
	first := slices.IndexFunc(v.under[heading], func(l *line) bool { return l.id != 0 })
	if first < 0 {
		return
	}
	for i := heading.index - 1; i >= 0 && v.lines[i].id == 0; i-- {
		if v.lines[i].level > 0 {
			return
		}
	}
	old := base.byID[v.under[heading][first].id].heading
	elsewhere := func(l *line) bool { return v.byID[l.id] != nil && v.byID[l.id].heading != heading }
	if v.byID[old.id] == nil && !slices.ContainsFunc(base.under[old], elsewhere) {
		v.setID(heading, old.id)
	}
}

// matchRewritten takes a new link or new prose for a missing line of its kind in the same place.
func (v *version) matchRewritten(base *version) {
	next := 0 // the index in base that follows the last matched line
	for _, l := range v.lines {
		if l.id == 0 && next < len(base.lines) {
			old := base.lines[next]
			if v.byID[old.id] == nil && l.level+old.level == 0 && (l.url == "") == (old.url == "") && l.heading.id == old.heading.id {
				v.setID(l, old.id)
			}
		}
		if l.id != 0 {
			next = base.byID[l.id].index + 1
		}
	}
}

// numberAdded gives ids to the lines that are new. What both sides added under one heading gets one id.
func numberAdded(lastID int, sides [2]*version) {
	type addition struct {
		heading int
		key
	}
	first := map[addition]int{}
	for _, v := range sides {
		for _, l := range v.lines {
			if l.id != 0 {
				continue
			}
			a := addition{l.heading.id, key{a: l.text}}
			if l.level > 0 && l.title != "" {
				a.key = key{isHeading: true, b: strings.ToLower(l.title)}
			}
			// Markup alone, such as a table's "|-", is needed once for each addition.
			if first[a] == 0 || v.byID[first[a]] != nil || !strings.ContainsFunc(l.text, unicode.IsLetter) {
				lastID++
				first[a] = lastID
			}
			v.setID(l, first[a])
		}
	}
}
