package prose

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/plain"
)

// Parse splits an entry's content into lines, none of them empty. It reads HTML because that is
// the only form in which a feed's items arrive, and in which the state holds any entry.
func Parse(entryHTML string) []Line {
	var p parser
	tokens := html.NewTokenizer(strings.NewReader(entryHTML))
	for tokens.Next() != html.ErrorToken {
		switch token := tokens.Token(); token.Type {
		case html.TextToken:
			p.text(token.Data)
		case html.StartTagToken, html.SelfClosingTagToken:
			p.tag(token, true)
		case html.EndTagToken:
			p.tag(token, false)
		}
	}
	p.endLine()
	return p.lines
}

type parser struct {
	lines []Line
	line  Line
	last  Span // the link and marks of the line's last span
	style Span // the link and marks that apply to the next text

	space        bool   // goes before the next word
	bullet       string // starts the next line
	numbers      []int  // for each open list its next number, or 0 if it has bullets
	preformatted bool
	hidden       bool
}

func (p *parser) tag(token html.Token, opens bool) {
	switch token.DataAtom {
	case atom.A:
		p.style.Link = Link(attribute(token, "href"))
	case atom.Ins:
		p.style.Inserted = opens
	case atom.Del:
		p.style.Deleted = opens
	case atom.S:
		p.text(map[bool]string{true: "[struck out: ", false: "]"}[opens])
	case atom.Img:
		if alt := plain.Line(attribute(token, "alt")); alt != "" {
			around := p.style
			p.style.Link = cmp.Or(around.Link, Link(attribute(token, "src")))
			p.text("[image: " + alt + "]")
			p.style = around
		}
	case atom.Script, atom.Style:
		p.hidden = opens
	case atom.Td, atom.Th:
		if opens && len(p.line) > 0 {
			p.text(" | ")
		}
	case atom.Pre:
		p.endLine()
		p.preformatted = opens
	case atom.Ul, atom.Ol, atom.Li:
		p.endLine()
		p.list(token.DataAtom, opens)
	case atom.P, atom.Br, atom.Div, atom.Hr, atom.Tr, atom.Table, atom.Caption, atom.Blockquote, atom.Dt, atom.Dd,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Figure, atom.Figcaption, atom.Summary, atom.Details,
		atom.Section, atom.Article, atom.Aside, atom.Header, atom.Footer, atom.Address:
		p.endLine()
	}
}

func (p *parser) list(tag atom.Atom, opens bool) {
	p.bullet = ""
	last := len(p.numbers) - 1
	switch {
	case !opens:
		if tag != atom.Li && last >= 0 {
			p.numbers = p.numbers[:last]
		}
	case tag == atom.Ul:
		p.numbers = append(p.numbers, 0)
	case tag == atom.Ol:
		p.numbers = append(p.numbers, 1)
	case last >= 0 && p.numbers[last] > 0:
		p.bullet = strconv.Itoa(p.numbers[last]) + "."
		p.numbers[last]++
	default:
		p.bullet = "•"
	}
}

func (p *parser) text(text string) {
	if p.hidden {
		return
	}
	for row := range strings.Lines(strings.ToValidUTF8(text, "\ufffd")) {
		// The letters on either side keep the spaces there from being trimmed.
		padded := plain.Line("x" + row + "x")
		spaced := padded[1 : len(padded)-1]
		p.space = p.space || strings.HasPrefix(spaced, " ")
		if words := strings.TrimSpace(spaced); words != "" {
			p.add(words)
			p.space = strings.HasSuffix(spaced, " ")
		}
		if p.preformatted && strings.HasSuffix(row, "\n") {
			p.endLine()
		}
	}
}

func (p *parser) add(words string) {
	if p.bullet != "" {
		p.write(Span{}, p.bullet)
		p.bullet, p.space = "", true
	}
	if p.space && len(p.line) > 0 {
		// A space is linked or marked only where both of its neighbours are.
		shared := Span{Inserted: p.last.Inserted && p.style.Inserted, Deleted: p.last.Deleted && p.style.Deleted}
		if p.last.Link == p.style.Link {
			shared.Link = p.last.Link
		}
		p.write(shared, " ")
	}
	p.write(p.style, words)
}

func (p *parser) write(style Span, text string) {
	if len(p.line) == 0 || p.last != style {
		p.line, p.last = append(p.line, style), style
	}
	p.line[len(p.line)-1].Text += text
}

func (p *parser) endLine() {
	if len(p.line) > 0 {
		p.lines, p.line = append(p.lines, p.line), nil
	}
}

func attribute(token html.Token, name string) string {
	for _, attr := range token.Attr {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}
