package list

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/plain"
	"pagefeed/internal/read/list/item"
	"pagefeed/internal/read/page"
)

// A card is an item that stands for another page: a story, a product or a job. Of
// its links, such as to its section or its author, one is its own.

// A claim is the evidence that a card stands for one address.
type claim struct {
	target, shape string
	folder        string     // the first of its path, if there is more
	link          *html.Node // the strongest link to it
	strength      int        // of that link
	weight        int        // of all
	// isAbove says that another address of the card continues this one.
	isAbove bool
}

// linkStrength says how much a link looks like the one that a card is for. It is 0 for one in a sentence.
func (s survey) linkStrength(a *html.Node) int {
	m, outer := s.of[a], a
	for outer.Parent.Parent != nil && !page.BreaksLine(outer.Parent.DataAtom) && s.of[outer.Parent].text == m.text {
		outer = outer.Parent
	}
	block := outer.Parent
	for block.Parent != nil && !page.BreaksLine(block.DataAtom) {
		block = block.Parent
	}
	switch {
	case m.headings > 0 || isHeading(block) && m.text*2 > s.of[block].text:
		return headingLink + min(m.text/labelLength, 2)
	case m.images > 0 && m.text < labelLength:
		return pictureLink
	case s.of[outer.Parent].loose > 2 && m.text*2 < s.of[block].text:
		return 0
	case m.text > 0 && (item.IsNamedTitle(a) || item.IsNamedTitle(a.Parent)), m.longest >= labelLength && (s.of[outer.Parent].loose == 0 || s.of[outer.Parent].links < 3):
		return headlineLink + min(m.text/labelLength, 2)
	}
	return plainLink
}

// The strengths of links.
const (
	plainLink = 1 + iota
	pictureLink
	headlineLink
	headingLink
)

// claims returns a claim for each address that nodes link to, outside sentences, in page order.
func (s survey) claims(nodes span) (claims []claim) {
	index := map[string]int{}
	for a := range item.Links(nodes) {
		target, strength := s.target(a), s.linkStrength(a)
		if target == "" || strength == 0 {
			continue
		}
		if _, known := index[target]; !known {
			index[target], claims = len(claims), append(claims, newClaim(target))
		}
		c := &claims[index[target]]
		if c.link != nil && (s.of[c.link].images > 0) != (s.of[a].images > 0) {
			c.weight += pictureLink // a picture and words that agree
		}
		if c.weight += strength; c.link == nil || strength > c.strength && s.of[a].longest > 0 || s.of[c.link].longest == 0 && s.of[a].longest > 0 {
			c.link, c.strength = a, strength
		}
	}
	// An address that another one continues is that of its section or its author.
	for _, c := range claims {
		above := strings.TrimSuffix(c.target, "/")
		above = above[:max(0, strings.LastIndex(above, "/"))]
		for _, target := range []string{above, above + "/"} {
			if i, linked := index[target]; linked && c.weight > plainLink {
				claims[i].isAbove = true
			}
		}
	}
	return claims
}

// ownClaims returns for each item the claim of its own address, or the zero claim if it is no card.
// An address counts less if other items link to it too, and more if theirs are built like it.
func (s survey) ownClaims(items []span) []claim {
	all, sharers := make([][]claim, len(items)), map[string]int{}
	for i, nodes := range items {
		all[i] = s.claims(nodes)
		for _, c := range all[i] {
			sharers[c.target]++
		}
	}
	ofShape := map[string]float64{}
	weight := func(c claim) float64 {
		if strings.Contains(c.shape, titleSegment) {
			c.weight += headlineLink
		}
		if c.isAbove || item.IsAboutOthers(c.target) {
			c.weight /= 2
		}
		return float64(c.weight) / float64(max(1, sharers[c.target]-1))
	}
	for _, claims := range all {
		best := map[string]float64{}
		for _, c := range claims {
			best[c.shape], best[c.folder] = max(best[c.shape], weight(c)), max(best[c.folder], weight(c))
		}
		for shape, w := range best {
			ofShape[shape] += w / float64(len(items))
		}
	}
	own := make([]claim, len(items))
	for i, claims := range all {
		most := 0.0
		for _, c := range claims {
			if w := weight(c) + ofShape[c.shape] + ofShape[c.folder]; w > most && s.makesCard(items[i], c) {
				own[i], most = c, w
			}
		}
	}
	return own
}

// makesCard rules out a link that is only a button of a citation, or that a release mentions in its notes.
func (s survey) makesCard(nodes span, c claim) bool {
	m := s.sum(nodes)
	switch {
	case m.headings > 0 && m.teasers == 0:
		return s.of[c.link].text == 0 && c.weight > plainLink || m.images > 0 && c.weight > headlineLink-1
	case c.weight == plainLink:
		return s.of[c.link].text > 2 && (s.opening(nodes) == c.link && m.years <= m.dates || m.dates > 0 && nodes[0].DataAtom == atom.Tr)
	}
	return c.weight > pictureLink || s.of[c.link].text > 0
}

// fillers marks what stands among cards and is none: an advert, a label, a link to more. It has to
// differ from most of the list twice: in where it leads, and in having only a few words or no price.
func (s survey) fillers(items []span, own []claim) []bool {
	isBare := func(m measure) bool {
		return m.text < 2*labelLength && (m.linked == 0 || m.linked == m.text && m.images+m.headings == 0)
	}
	folders, cards, priced, fuller := map[string]int{}, 0, 0, 0
	for i, c := range own {
		m := s.sum(items[i])
		folders[c.folder] += count(c.link != nil)
		cards, priced, fuller = cards+count(c.link != nil), priced+min(m.prices, 1), fuller+count(!isBare(m))
	}
	most := func(n int) bool { return n > 3 && n*3 > len(items)*2 }
	oneFolder := slices.ContainsFunc(slices.Collect(maps.Values(folders)), most)
	fillers := make([]bool, len(items))
	for i, c := range own {
		m := s.sum(items[i])
		leadsElsewhere := c.link == nil || !most(folders[c.folder]) && (oneFolder || !strings.Contains(c.shape, titleSegment))
		isSlight := most(fuller) && isBare(m) || most(priced) && m.prices == 0
		fillers[i] = most(cards) && leadsElsewhere && (isSlight || c.link == nil && advertLabel().MatchString(item.Text(items[i][0])))
	}
	return fillers
}

var advertLabel = plain.Pattern(`(?i)^(?:advertisement|sponsored|anzeige|publicité|реклама)\b`)

const titleSegment = "/title"

var longNumber = plain.Pattern(`\d{4}`)

// newClaim notes what the addresses of a site's stories share. The shape is the host, and for
// each part of the path whether it is a number, a word or a title.
func newClaim(address string) claim {
	c := claim{target: address}
	u, err := url.Parse(address)
	if err != nil {
		return c
	}
	shape := []string{strings.TrimPrefix(u.Host, "www.")}
	segments := strings.Split(strings.Trim(u.Path, "/"), "/")
	for _, segment := range segments {
		switch words := strings.Count(segment, "-") + strings.Count(segment, "_") + 1; {
		case !strings.ContainsFunc(segment, unicode.IsLetter) && len(segment) <= len("2026"):
			shape = append(shape, "/number")
		case words > 2 || longNumber().MatchString(segment):
			shape = append(shape, titleSegment)
		default:
			shape = append(shape, "/word")
		}
	}
	if longNumber().MatchString(u.RawQuery) && len(shape) == 2 {
		shape = append(shape, titleSegment)
	} else if !slices.Contains(shape, titleSegment) {
		shape = append(shape, slices.Sorted(maps.Keys(u.Query()))...)
	}
	if c.shape, c.folder = strings.Join(slices.Compact(shape), ""), shape[0]+" "; len(segments) > 1 {
		c.folder += cmp.Or(strings.Trim(segments[0], "0123456789"), "a year")
	}
	return c
}
