package metered

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"pagefeed/internal/plain"
)

// A Selector is a CSS selector. Cascadia checks its syntax and tests the single
// elements. What leads from one element to others, and so multiplies the work,
// is done here: the combinators, :not, :has and :haschild.
type Selector struct {
	allowance *Allowance
	source    string
	matches   test
}

type test func(*html.Node) bool

// Selector compiles a CSS selector that uses the allowance.
func (a *Allowance) Selector(source string) (*Selector, error) {
	_, err := cascadia.ParseGroup(source)
	p := selectorParser{allowance: a, rest: source, err: err}
	matches := p.group()
	if p.err != nil {
		return nil, fmt.Errorf("%.80q is not a CSS selector: %w", source, p.err)
	}
	return &Selector{allowance: a, source: source, matches: matches}, nil
}

// Match reports whether the selector matches n.
func (s *Selector) Match(n *html.Node) bool {
	s.allowance.start(s.source)
	defer s.allowance.stop()
	return s.matches(n) && s.allowance.err == nil
}

// MatchAll returns the nodes below root that the selector matches, in page order.
func (s *Selector) MatchAll(root *html.Node) (found []*html.Node) {
	s.allowance.start(s.source)
	defer s.allowance.stop()
	for n := range root.Descendants() {
		if s.matches(n) {
			found = append(found, n)
		}
		if s.allowance.err != nil {
			return nil
		}
	}
	return found
}

const (
	cssSpace  = `(?:[ \t\r\n\f]|(?s:/\*.*?\*/))`
	cssEscape = `\\(?:[0-9a-fA-F]{1,6}(?:\r\n|[ \t\r\n\f])?|(?s:.))`
	cssString = `"(?:[^"\\]|\\(?s:.))*"|'(?:[^'\\]|\\(?s:.))*'`
	cssName   = `(?:[-\w[:^ascii:]]|` + cssEscape + `)+`
	// cssInside is what may stand between brackets, but for the #= of a regular expression.
	cssInside = `(?:` + cssSpace + `|` + cssString + `|` + cssEscape + `|[-\w[:^ascii:]+=!~|^$*])*`
)

var (
	spaces     = plain.Pattern(`^` + cssSpace + `*`)
	combinator = plain.Pattern(`^[>+~]`)
	relative   = plain.Pattern(`^(?i):(?:not|has|haschild)\(`)
	simple     = plain.Pattern(`^(?:\*(?:\|\*)?|[.#]?` + cssName + `|\[` + cssInside + `\]|` +
		`(?i::(?:nth-[-a-z]+|lang|contains(?:own)?))\(` + cssInside + `\)|:[-A-Za-z]+)`)
)

// errUnsupported is for those of cascadia's additions that could not be interrupted.
var errUnsupported = errors.New("regular expressions, and escapes in a pseudo-class's name, are not supported; use :contains() or [name*=text]")

// selectorParser splits a selector that cascadia has accepted.
type selectorParser struct {
	allowance *Allowance
	rest      string
	err       error
}

func (p *selectorParser) take(token *regexp.Regexp) string {
	text := token.FindString(p.rest)
	p.rest = p.rest[len(text):]
	return text
}

func (p *selectorParser) takeText(text string) (taken bool) {
	p.rest, taken = strings.CutPrefix(p.rest, text)
	return taken
}

func (p *selectorParser) atEnd() bool {
	return p.err != nil || p.rest == "" || p.rest[0] == ',' || p.rest[0] == ')'
}

func (p *selectorParser) group() test {
	choices := []test{p.chain()}
	for p.err == nil && p.takeText(",") {
		choices = append(choices, p.chain())
	}
	return func(n *html.Node) bool {
		return slices.ContainsFunc(choices, func(matches test) bool { return matches(n) })
	}
}

func (p *selectorParser) chain() test {
	p.take(spaces())
	matches := p.compound()
	for {
		spaced := p.take(spaces()) != ""
		if p.atEnd() {
			return matches
		}
		relation := p.take(combinator())
		if !spaced && relation == "" {
			p.err = errUnsupported
		}
		p.take(spaces())
		matches = p.allowance.combine(matches, relation, p.compound())
	}
}

func (p *selectorParser) compound() test {
	var parts []test
	universal := false
	for p.err == nil {
		if opening := p.take(relative()); opening != "" {
			parts = append(parts, p.allowance.pseudoClass(strings.ToLower(opening), p.group()))
			p.takeText(")")
			continue
		}
		text := p.take(simple())
		if text == "" {
			break
		}
		if text[0] == '*' {
			universal = true
		} else {
			parts = append(parts, p.timed(text))
		}
	}
	if len(parts) == 0 && universal {
		return p.timed("*")
	} else if len(parts) == 0 && p.err == nil {
		p.err = errUnsupported
	}
	return func(n *html.Node) bool {
		return !slices.ContainsFunc(parts, func(matches test) bool { return !matches(n) })
	}
}

func (p *selectorParser) timed(text string) test {
	selector, err := cascadia.Parse(text)
	if err != nil {
		p.err = errUnsupported
	}
	return func(n *html.Node) bool { return p.allowance.hasTime() && selector.Match(n) }
}

// combine returns the test for "left relation right".
func (a *Allowance) combine(left test, relation string, right test) test {
	step := func(n *html.Node) *html.Node { return n.Parent }
	onlyNearest := relation == ">" || relation == "+"
	switch relation {
	case "+":
		step = previousElement
	case "~":
		step = func(n *html.Node) *html.Node { return n.PrevSibling }
	}
	return func(n *html.Node) bool {
		if !right(n) {
			return false
		}
		for n = step(n); n != nil && a.err == nil; n = step(n) {
			if matches := left(n); matches || onlyNearest {
				return matches
			}
		}
		return false
	}
}

func previousElement(n *html.Node) *html.Node {
	n = n.PrevSibling
	for n != nil && (n.Type == html.TextNode || n.Type == html.CommentNode) {
		n = n.PrevSibling
	}
	return n
}

// pseudoClass returns the test for a pseudo-class that takes a selector.
func (a *Allowance) pseudoClass(opening string, inner test) test {
	if opening == ":not(" {
		return func(n *html.Node) bool { return n.Type == html.ElementNode && !inner(n) }
	}
	below := (*html.Node).Descendants
	if opening == ":haschild(" {
		below = (*html.Node).ChildNodes
	}
	return func(n *html.Node) bool {
		if n.Type != html.ElementNode {
			return false
		}
		for other := range below(n) {
			if matches := inner(other); matches || a.err != nil {
				return matches
			}
		}
		return false
	}
}
