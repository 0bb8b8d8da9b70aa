package list

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/plain"
	"pagefeed/internal/read/dates"
	"pagefeed/internal/read/page"
)

// A listSurvey has the measures of every node, taken in one pass, so that
// weighing a candidate list never reads its text again.
type listSurvey map[*html.Node]listMeasure

// A listMeasure describes a node with all that is inside it.
type listMeasure struct {
	text     int // letters and other marks, without spaces
	linked   int // those of them inside links
	links    int // links to other pages
	jumps    int // those of text inside links to a place on this page, or to a tag
	dates    int // pieces of text with a day and a month
	years    int // pieces of text with a year
	versions int // pieces of text with a number such as 2.4.1
	breaks   int // <br> elements
	entries  int // <li> and <tr> elements
	headings int
	teasers  int // headings that are links to other pages
	titles   int // <h1> elements
	mains    int // <main> elements
	rank     int // 1 to 6 if the node is a heading, or only wraps one

	follows bool // a paragraph that belongs to the title paragraph above it
}

var itemVersion = plain.Pattern(`\d\.\d+\.\d|\bv\d+\.\d|(?i:version|release)\s+\d+\.\d`)

func surveyList(roots []*html.Node) listSurvey {
	survey := listSurvey{}
	for _, root := range roots {
		survey.measure(root)
	}
	return survey
}

func (s listSurvey) measure(n *html.Node) listMeasure {
	var m listMeasure
	switch {
	case n.Type == html.TextNode:
		m = measureListText(n.Data)
	case n.Type == html.CommentNode || isUnreadInItem(n):
	default:
		for child := range n.ChildNodes() {
			m.add(s.measure(child))
		}
		s.addOwn(n, &m)
		s.markFollowers(n)
	}
	if m != (listMeasure{}) {
		s[n] = m
	}
	return m
}

// addOwn adds what the element itself means to the measure of its children.
func (s listSurvey) addOwn(n *html.Node, m *listMeasure) {
	switch n.DataAtom {
	case atom.A:
		switch href := page.Attribute(n, page.AttrHref); {
		case strings.HasPrefix(href, "#") && href != "#", strings.Contains(href, "/tag/"), strings.Contains(href, "/tags/"), strings.Contains(href, "?tag="):
			m.linked, m.jumps = m.text, m.text
		case href != "":
			m.linked, m.links, m.teasers = m.text, 1, min(m.headings, 1)
		}
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		if m.text > 0 {
			m.rank, m.headings = int(n.Data[1]-'0'), 1
		}
		if m.rank == 1 {
			m.titles = 1
		}
		if m.links > 0 && m.linked*2 > m.text {
			m.teasers = 1
		}
	case atom.Li, atom.Tr:
		m.entries++
	case atom.Br:
		m.breaks = 1
	case atom.Time:
		m.dates = 1
	case atom.Div, atom.Header, atom.Hgroup:
		// Wikis wrap a heading together with a short link to edit it.
		for child := range n.ChildNodes() {
			if inner := s[child]; inner.rank > 0 && m.headings == 1 && m.text-inner.text <= 6 {
				m.rank = inner.rank
			}
		}
	}
	if n.DataAtom == atom.Main || page.Attribute(n, page.AttrRole) == "main" {
		m.mains++
	}
}

func measureListText(text string) (m listMeasure) {
	digits := false
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
		case r >= 0x2E80 && unicode.IsLetter(r): // a Chinese, Japanese or Korean sign says as much as a syllable
			m.text += 3
		default:
			m.text++
			digits = digits || '0' <= r && r <= '9'
		}
	}
	if !digits {
		return m
	}
	text = strings.Join(strings.Fields(text[:min(len(text), 1000)]), " ")
	if date, _ := dates.Find(text); date.HasDay || dates.HasDayAndMonth(text) {
		m.dates = 1
	} else if itemVersion().MatchString(text) {
		m.versions = 1
	}
	if dates.Year().MatchString(text) {
		m.years = 1
	}
	return m
}

func (m *listMeasure) add(other listMeasure) {
	m.text += other.text
	m.linked += other.linked
	m.links += other.links
	m.jumps += other.jumps
	m.dates += other.dates
	m.years += other.years
	m.versions += other.versions
	m.breaks += other.breaks
	m.entries += other.entries
	m.headings += other.headings
	m.teasers += other.teasers
	m.titles += other.titles
	m.mains += other.mains
}

func (s listSurvey) sum(span itemSpan) (m listMeasure) {
	for _, n := range span {
		m.add(s[n])
	}
	return m
}

// How much a list counts, by where it stands.
const (
	inFurniture = 0.0
	inMargin    = 0.15 // a sidebar may hold the only list there is
	inContent   = 1.0
)

var (
	furnitureNames = strings.Fields("nav navbar navigation navbox subnav topnav sidenav menu menubar submenu megamenu mainmenu dropdown " +
		"footer breadcrumb breadcrumbs pagination pager paginator tags tagcloud toc share sharing social cookie cookies consent languages skip")
	marginNames = strings.Fields("sidebar sphinxsidebar aside header masthead related popular trending recommended comments " +
		"categories blogroll carousel slider slideshow footnotes modal")
	// A class such as "has-comments" or "category-social" only remarks on its element.
	remarkNames    = strings.Fields("has with no is tag category")
	furnitureRoles = strings.Fields("navigation menu menubar contentinfo search tablist toolbar listbox dialog")
)

// standing says how much a list inside n counts. pageProse is the whole page's unlinked text.
func (s listSurvey) standing(n *html.Node, pageProse int) float64 {
	m, role := s[n], page.Attribute(n, page.AttrRole)
	switch {
	case m.mains > 0, n.DataAtom == atom.Body, n.DataAtom == atom.Html, n.DataAtom == atom.Article:
		return inContent
	case n.DataAtom == atom.Nav, n.DataAtom == atom.Footer, slices.Contains(furnitureRoles, role):
		return inFurniture
	case n.DataAtom == atom.Aside, n.DataAtom == atom.Header, role == "complementary", role == "banner":
		return inMargin
	}
	// Names such as "has-sidebar" are given to wrappers of the whole page.
	wrapsPage := (m.text-m.linked)*10 > pageProse*6
	standing := inContent
	for name := range strings.FieldsSeq(page.Attribute(n, page.AttrClass) + " " + page.Attribute(n, page.AttrID)) {
		words := listNameWords(name)
		if len(words) > 1 && slices.Contains(remarkNames, words[0]) && !slices.Contains(words, "cloud") {
			continue
		}
		if wrapsPage && len(words) > 1 && !slices.Contains(words, "footer") {
			continue
		}
		if slices.Contains(words, "cloud") && slices.Contains(words, "tag") || sharesWord(words, furnitureNames) {
			return inFurniture
		}
		if sharesWord(words, marginNames) {
			standing = inMargin
		}
	}
	return standing
}

// listNameWords splits a class or an id, such as "mainNav-item", into words in lower case.
func listNameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func sharesWord(words, vocabulary []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(vocabulary, word) })
}
