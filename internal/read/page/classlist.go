package page

import (
	"strings"

	"golang.org/x/net/html"

	"pagefeed/internal/read/classes"
)

// A classList is what an element's classes say. A page uses the same ones many times, so each list is read once.
type classList struct {
	class    string // the first that a person seems to have chosen
	selector string // the tag with that class
	guess    classes.Guess
}

type classListKey struct {
	tag, classes string
	afterHeading bool
}

// maxClassLists bounds the memory for a page in which every element has a class of its own.
const maxClassLists = 4096

var noClasses = &classList{}

func (w *blockWriter) classListOf(n *html.Node) *classList {
	key := classListKey{tag: n.Data, classes: Attribute(n, AttrClass), afterHeading: w.heading != ""}
	if key.classes == "" {
		return noClasses
	}
	s := w.classLists[key]
	if s != nil {
		return s
	}
	s = &classList{guess: classes.Read(key.classes, key.afterHeading)}
	for class := range strings.FieldsSeq(key.classes) {
		if isSteadyName(class) {
			s.class, s.selector = class, n.Data+"."+class
			break
		}
	}
	if len(w.classLists) < maxClassLists {
		w.classLists[key] = s
	}
	return s
}

// placeOf returns a CSS selector for an element that stands in the place outer:
// its own id or class, or else its tag after the nearest such name around it.
func placeOf(n *html.Node, own *classList, outer string) string {
	if id := Attribute(n, AttrID); isSteadyName(id) {
		return n.Data + "#" + id
	}
	if own.selector != "" {
		return own.selector
	}
	named, tag, isInside := strings.Cut(outer, " ")
	switch {
	case isInside && tag == n.Data:
		return outer
	case isInside || strings.ContainsAny(named, "#."):
		return named + " " + n.Data
	}
	return n.Data
}

// isSteadyName reports whether an id or class needs no escaping in CSS and looks
// chosen by a person. Generated ones have digits, and change from day to day.
func isSteadyName(name string) bool {
	const longest = 60
	for i := range len(name) {
		if letter := name[i] | 0x20; (letter < 'a' || letter > 'z') && name[i] != '_' && (name[i] != '-' || i == 0) {
			return false
		}
	}
	return name != "" && len(name) <= longest
}
