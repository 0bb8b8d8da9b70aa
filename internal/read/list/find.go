package list

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/page"
)

// listFinder gathers a page's runs into families. The runs of a family have the
// same tags above them, as the lists under several year headings do.
type listFinder struct {
	survey    listSurvey
	pageProse int
	families  [][]*listRun // in page order, so that a tie always goes the same way
	index     map[uint64]int
}

// A listPlace is what a node's ancestors say about the lists inside it.
type listPlace struct {
	tags, route uint64 // stand for the path: its tags alone, and with their classes
	standing    float64
	detail      bool // inside a record
	part        bool // inside a compact item
	main        bool // inside <main>
	announced   bool // under a name such as "News"
}

var listNames = strings.Fields("news publications publication pubs papers preprints bibliography releases changelog announcements " +
	"jobs vacancies openings positions careers posts articles blog events talks press advisories updates episodes results " +
	"aktuelles nachrichten publikationen actualités noticias notícias publicaciones новости публикации")

// findList returns the elements that begin the items of the page's main list, or
// nil. Where the user has narrowed the page, nothing is too slight to be that list.
func findList(roots []*html.Node, survey listSurvey, narrowed bool) []*html.Node {
	f := listFinder{survey: survey, index: map[uint64]int{}}
	for _, root := range roots {
		f.pageProse += survey[root].text - survey[root].linked
	}
	for _, root := range roots {
		f.visit(root, listPlace{tags: listPathHash(0, root.Data), standing: inContent, announced: narrowed})
	}
	var best []*listRun
	bestScore := 0.0
	for _, family := range f.families {
		family = survey.kindredRuns(family)
		if score := familyScore(family, narrowed); score > bestScore {
			best, bestScore = family, score
		}
	}
	var heads []*html.Node
	for _, run := range best {
		heads = append(heads, run.heads...)
	}
	// select= may have picked the items themselves.
	if len(roots) > 1 && roots[0].Type == html.ElementNode && f.areItems(roots, best) {
		return roots
	}
	return heads
}

func (f *listFinder) areItems(roots []*html.Node, inside []*listRun) bool {
	run := &listRun{heads: roots}
	for _, root := range roots {
		run.spans = append(run.spans, itemSpan{root})
	}
	f.survey.weigh(run)
	return run.items > 0 && (run.records != nil || run.weight >= familyScore(inside, true))
}

func (f *listFinder) visit(parent *html.Node, place listPlace) {
	announced := f.announced(parent, place.announced)
	details, parts := map[*html.Node]bool{}, map[*html.Node]bool{}
	place.main = place.main || parent.DataAtom == atom.Main
	for _, run := range f.survey.runs(parent, f.pageProse) {
		head := run.heads[0]
		run.route = place.route
		if run.menu && head.DataAtom != atom.A && (announced[head] || place.main) {
			run.weight *= 2.5 // job titles are as short as a menu's words
		}
		run.score = run.weight * min(place.standing, run.standing)
		if announced[head] {
			run.score *= 2
		}
		if place.detail || place.part && run.isLoose() && f.survey[head].rank == 0 || details[head] && details[run.heads[len(run.heads)-1]] {
			run.score *= 0.05
		}
		run.claim(details, parts)
		f.adopt(listPathHash(place.tags, head.Data+"."+run.class+strconv.Itoa(f.survey[head].rank)), run)
	}
	classes := classesOfKind(parent)
	for n := range parent.ChildNodes() {
		if n.Type != html.ElementNode || f.survey[n].text == 0 {
			continue
		}
		inner := listPlace{
			tags:      listPathHash(place.tags, n.Data),
			route:     listPathHash(place.route, classes[n]),
			standing:  min(place.standing, f.survey.standing(n, f.pageProse)),
			detail:    place.detail || details[n],
			part:      place.part || parts[n],
			main:      place.main,
			announced: announced[n],
		}
		if inner.standing != inFurniture {
			f.visit(n, inner)
		}
	}
}

// announced returns the children that a heading or a name introduces as a list worth following.
func (f *listFinder) announced(parent *html.Node, inherited bool) map[*html.Node]bool {
	inherited = inherited || parent.DataAtom != atom.Body && parent.DataAtom != atom.Html &&
		sharesWord(listNameWords(page.Attribute(parent, page.AttrClass)+" "+page.Attribute(parent, page.AttrID)), listNames)
	announced := map[*html.Node]bool{}
	under := 0 // the rank of the heading that announced a list
	for n := range parent.ChildNodes() {
		m := f.survey[n]
		if m.rank > 0 && m.rank <= under {
			under = 0
		}
		if n.Type == html.ElementNode && (inherited || under > 0) {
			announced[n] = true
		}
		if under == 0 && f.survey.announcesList(n) {
			under = m.rank
		}
	}
	return announced
}

// announcesList reports whether n is a heading such as "Recent news".
func (s listSurvey) announcesList(n *html.Node) bool {
	return s[n].rank > 0 && s[n].text <= 40 && sharesWord(listNameWords(itemLine(n)), listNames)
}

func (f *listFinder) adopt(key uint64, run *listRun) {
	if run.score == 0 {
		return
	}
	i, known := f.index[key]
	if !known {
		i, f.index[key] = len(f.families), len(f.families)
		f.families = append(f.families, nil)
	}
	f.families[i] = append(f.families[i], run)
}

// kindredRuns keeps the best run of a family and those that continue it.
func (s listSurvey) kindredRuns(family []*listRun) []*listRun {
	best := family[0]
	for _, run := range family {
		if run.score > best.score {
			best = run
		}
	}
	return slices.DeleteFunc(family, func(run *listRun) bool {
		if best.records != nil && run.records == nil && s[run.heads[0]].rank > 0 && run.mean() < best.mean()*0.7 {
			return true // other headings of the same rank, such as "Contact"
		}
		if run.heads[0].DataAtom == atom.P && run.items <= 2 && run.mean() < best.mean()*0.7 && s.standsApart(run.spans[0], best.spans[len(best.spans)/2]) {
			return true
		}
		if run.route != best.route || run.menu {
			return run.score/float64(run.items) < best.score/float64(best.items)*0.45
		}
		return run.mean() < best.mean()/4 && run.dated*2 <= run.items && run.items > 1
	})
}

// familyScore is zero for what is too slight to be called a list.
func familyScore(family []*listRun, narrowed bool) float64 {
	items, longest, score, weight := 0, 0, 0.0, 0.0
	for _, run := range family {
		items += run.items
		longest = max(longest, run.items)
		score += run.score
		weight += run.weight
	}
	if items == 0 {
		return 0
	}
	if longest == 1 {
		// Lone elements are mostly parts of items, such as the title of each card.
		switch family[0].heads[0].DataAtom {
		case atom.Li, atom.Dt, atom.Tr, atom.Article:
			score *= 0.9
		default:
			score *= 0.3
		}
	}
	const (
		leastWeight = 1.2 // of an average item; prose and tables of contents have less
		leastScore  = 2.0 // of an average item where it stands; menus have less
		leastTotal  = 12.0
		leastOfPair = 28.0
		leastOfOne  = 60.0 // a dated sentence with a link, under a name such as "Publications"
	)
	count := float64(items)
	switch {
	case narrowed && (items > 1 || family[0].heads[0].DataAtom == atom.Li):
		return score
	case items == 1 && family[0].heads[0].DataAtom == atom.Li && score > weight && score >= leastOfOne:
		return 1 // a list that has just begun gives way to any other
	case items == 1, weight/count < leastWeight, score/count < leastScore, score < leastTotal, items == 2 && score < leastOfPair:
		return 0
	}
	return score
}

func listPathHash(above uint64, step string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(step))
	return above*1099511628211 + h.Sum64()
}
