package list

import (
	"maps"
	"slices"
	"strings"

	"pagefeed/internal/plain"
)

var sortOrder = plain.Pattern(`(?i)[?&](?:sort|order)\w*=`)

// fillers marks what stands among cards and is none: an advert, a label, a link to more, the head of a
// table. It has to differ from most of the list twice: in where it leads, and in what it holds.
func (s survey) fillers(items []span, own []claim) []bool {
	isBare := func(m measure) bool {
		return m.text < 2*labelLength && (m.linked == 0 || m.linked == m.text && m.images+m.headings == 0)
	}
	folders := map[string]int{}
	var cards, priced, fuller, titled, sorting int
	for i, c := range own {
		m := s.sum(items[i])
		folders[c.folder] += count(c.link != nil)
		cards += count(c.link != nil)
		priced += count(m.prices > 0)
		fuller += count(!isBare(m))
		titled += count(m.titles > 0)
		sorting += count(sortOrder().MatchString(c.target))
	}
	most := func(n int) bool { return n > 3 && n*3 > len(items)*2 }
	oneFolder := slices.ContainsFunc(slices.Collect(maps.Values(folders)), most)
	fillers := make([]bool, len(items))
	for i := 0; most(cards) && i < len(items); i++ {
		c, m := own[i], s.sum(items[i])
		leadsElsewhere := c.link == nil || !most(folders[c.folder]) && (oneFolder || !strings.Contains(c.shape, titleSegment))
		isSlight := most(fuller) && isBare(m) || most(priced) && m.prices == 0
		isPageTitle := titled == 1 && m.titles > 0 && m.teasers == 0
		isTableHead := i == 0 && sorting == 1 && sortOrder().MatchString(c.target)
		fillers[i] = leadsElsewhere && (isSlight || isPageTitle) || isTableHead
	}
	return fillers
}
