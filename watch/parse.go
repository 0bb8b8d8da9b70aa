package watch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/wikitext"
)

const maxTitleLength = 1000

// ParseOptions say where a list comes from and what it may ask for.
type ParseOptions struct {
	Local    bool          // the list is a file, whose writer may take # for a comment
	MinEvery time.Duration // a shorter every= is raised to this, with a warning
}

// Parse reads a watchlist, in time linear in its length.
func Parse(text string, o ParseOptions) List {
	list, _ := ParseWithLayout(text, o)
	return list
}

// ParseWithLayout is Parse for a program that goes on to edit the text.
func ParseWithLayout(text string, o ParseOptions) (List, Layout) {
	p := parser{ParseOptions: o}
	m := newMerger()
	var places []Place
	p.walk(text, func(l link) {
		places = append(places, Place{Start: l.start, End: l.end, Line: l.Line, Heading: l.heading, Watch: -1, URL: l.URL, Feed: l.Feed})
		if l.skipped {
			return
		}
		places[len(places)-1].Watch = m.add(l)
		if other, clash := m.clash(l); clash {
			p.warn(l.Line, "%.60q and %.60q on line %d both give the name %s, so they share a feed; add name= to one to keep them apart",
				l.Title, other.Title, other.Line, l.Feed)
		}
	})
	return List{Watches: m.watches, Problems: p.problems}, Layout{Places: places, Headings: p.headings}
}

// A link is one mention of a watch, with one schedule.
type link struct {
	Watch
	start, end int // its bytes in the text
	heading    Heading
	pinned     bool // named by name=
	skipped    bool // it has an error, and only URL and Feed are to be trusted
}

// A scope is what a heading hands down to the links below it.
type scope struct {
	settings
	heading Heading
	level   int
	groups  []Group
}

type parser struct {
	ParseOptions
	problems []Problem
	headings []Heading
}

func (p *parser) walk(text string, visit func(link)) {
	scopes := []scope{{}}
	numbered := 0
	for e := range wikitext.Scan(text) {
		switch e.Kind {
		case wikitext.Slip:
			p.warn(e.Line, "%s", e.Fault)
			if mayMeanPrivate(e) { // a slip in a heading must not publish the links below it
				s := scopes[len(scopes)-1]
				s.level, s.options.Private = max(s.level, e.Level), true
				scopes = append(scopes, s)
			}
		case wikitext.Heading:
			for scopes[len(scopes)-1].level >= e.Level {
				scopes = scopes[:len(scopes)-1]
			}
			scopes = append(scopes, p.heading(e, scopes[len(scopes)-1]))
		case wikitext.Link:
			if p.Local && e.Numbered && e.Line != numbered {
				numbered = e.Line
				p.warn(e.Line, "# makes a numbered list and does not switch a link off; put the line between <!-- and --> for that, or start it with *")
			}
			p.warnOfStrayOption(e)
			p.warnOfBar(e)
			visit(p.link(e, scopes[len(scopes)-1]))
		}
	}
}

func (p *parser) heading(e wikitext.Element, outer scope) scope {
	s := scope{level: e.Level, groups: outer.groups}
	var faults []error
	s.settings, faults = p.apply(e, outer.settings)
	for _, fault := range faults {
		p.report(Problem{Line: e.Line, Message: fault.Error() + " (the heading counts without this option)"})
	}
	title := wikitext.Title(e.Words)
	s.heading = Heading{Title: title, Line: e.Line, Defaults: outer.heading.Defaults}
	if slices.ContainsFunc(e.Words, func(word wikitext.Word) bool { return word.Key != "" }) {
		s.heading.Defaults = strings.TrimSpace(s.options.String() + " " + strings.Join(s.schedule.words(), " "))
	}
	p.headings = append(p.headings, s.heading)
	if name := Name(title); name != "" {
		group := Group{Name: name, Title: plain.Cut(title, maxTitleLength)}
		if former := Name(e.Former); former != name {
			group.FormerName = former
		}
		s.groups = append(slices.Clip(outer.groups), group)
	}
	return s
}

func (p *parser) link(e wikitext.Element, outer scope) link {
	s, faults := p.apply(e, outer.settings)
	address, host, err := readAddress(e.URL)
	title := wikitext.Title(e.Words)
	feed := cmp.Or(s.name, Name(title))
	if feed == "" || title == "" {
		title, feed = host, cmp.Or(feed, Name(host))
	}
	switch {
	case e.Fault != "":
		faults = []error{errors.New(e.Fault)}
	case err != nil:
		faults = []error{err}
	case utf8.RuneCountInString(title) > maxTitleLength:
		faults = append(faults, fmt.Errorf("the description is longer than %d characters; shorten it", maxTitleLength))
	}
	for _, fault := range faults {
		p.report(Problem{Line: e.Line, Message: fault.Error(), URL: address, Feed: feed})
	}
	return link{
		Watch: Watch{URL: address, Feed: feed, Title: title, Groups: outer.groups, Schedules: []Schedule{s.schedule}, Options: s.options, Line: e.Line},
		start: e.Start, end: e.End, heading: outer.heading, pinned: s.name != "", skipped: len(faults) > 0,
	}
}

func (p *parser) warn(line int, format string, args ...any) {
	p.report(Problem{Line: line, Warning: true, Message: fmt.Sprintf(format, args...)})
}

func (p *parser) report(problem Problem) {
	problem.Message = plain.Line(problem.Message)
	if n := len(p.problems); n == 0 || p.problems[n-1] != problem {
		p.problems = append(p.problems, problem)
	}
}
