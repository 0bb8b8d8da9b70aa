package list

import (
	"cmp"
	"strings"
	"unicode"

	"pagefeed/internal/plain"
	"pagefeed/internal/read/dates"
)

// A measure describes a node with all that is inside it.
type measure struct {
	text     int // letters and other marks, without spaces
	linked   int // those of them inside links
	loose    int // those in the element itself, and not in one inside it
	jumps    int // those inside links to a place on this page
	links    int // links to other pages
	images   int
	dates    int // pieces of text with a day and a month
	years    int // pieces of text with a year
	versions int // pieces of text with a number such as 2.4.1
	prices   int // pieces of text with a currency sign
	headings int
	entries  int    // <li>, <dt> and <tr> elements
	titles   int    // <h1> elements
	teasers  int    // headings that lead to other pages
	cards    int    // elements with a headline, and a picture or more text, that are alone or like siblings
	inCards  int    // the text in them
	longest  int    // the text of the longest link
	href     string // of that link
	pictured string // of the first link round a picture

	rank int // 1 to 6 if the node is a heading or only wraps one, or paragraphRank
}

var versionNumber = plain.Pattern(`\d\.\d+\.\d|\bv\d+\.\d|(?i:version|release)\s+\d+\.\d`)

func measureText(text string) (m measure) {
	digits := false
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
		case r >= 0x2E80 && unicode.IsLetter(r): // a Chinese, Japanese or Korean sign says as much as a syllable
			m.text += 3
		default:
			m.text++
			digits = digits || '0' <= r && r <= '9'
			if r == '$' || r > unicode.MaxASCII && unicode.Is(unicode.Sc, r) {
				m.prices = 1
			}
		}
	}
	if !digits {
		return m
	}
	text = strings.Join(strings.Fields(text[:min(len(text), 1000)]), " ")
	if date, _ := dates.Find(text); date.HasDay || dates.HasDayAndMonth(text) {
		m.dates = 1
	} else if versionNumber().MatchString(text) {
		m.versions = 1
	}
	if dates.Year().MatchString(text) {
		m.years = 1
	}
	return m
}

func (m measure) holdsOneCard() bool { return m.cards == 1 && m.text < 5*itemLength }

func (m measure) holdsCards() bool { return m.cards > 1 && m.inCards*2 > m.text }

func (m *measure) add(other measure) {
	m.text += other.text
	m.linked += other.linked
	m.jumps += other.jumps
	m.links += other.links
	m.images += other.images
	m.dates += other.dates
	m.years += other.years
	m.versions += other.versions
	m.prices += other.prices
	m.headings += other.headings
	m.titles += other.titles
	m.entries += other.entries
	m.teasers += other.teasers
	if m.pictured = cmp.Or(m.pictured, other.pictured); other.longest > m.longest {
		m.longest, m.href = other.longest, other.href
	}
	if other.cards > m.cards {
		m.cards, m.inCards = other.cards, other.inCards
	}
}
