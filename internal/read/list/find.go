package list

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/dom"
	"pagefeed/internal/read/page"
)

// The finder sorts the page's elements into runs of like siblings, and joins the runs
// that stand in like places, as those under several headings do. The runs whose members
// look most like items are the list. stories.go then adds the items in other styles.

const (
	// sideWeight lets a list at the side win only if the page has little else.
	sideWeight = 0.125
	// leastScore is what three short lines score, each with two signs of an item.
	leastScore = 2 * 4 * 4
)

type finder struct {
	survey
	layout   *page.Layout // nil where the user has narrowed the page: all of that counts
	families [][]*run     // in page order, so that a tie always goes the same way
	index    map[place]int
	order    map[*html.Node]int // of each node in the page
}

func newFinder(s survey, roots []*html.Node) *finder {
	f := &finder{survey: s, index: map[place]int{}, order: map[*html.Node]int{}}
	if roots[0].Type == html.DocumentNode {
		f.layout = page.Analyse(roots[0])
	}
	for n := range roots[0].Descendants() {
		f.order[n] = len(f.order)
	}
	return f
}

// A kind is what like siblings share.
type kind struct {
	tag, class string
	rank       int
}

// A place is a kind of element under a path of tags and classes.
type place struct {
	kind
	path uint64
}

// A run is the siblings of one kind.
type run struct {
	kind
	heads  []*html.Node
	spans  []span
	weight float64 // how much its members look like items, summed
	score  float64 // the weight, less for where the run stands
}

func (r *run) mean() float64 { return r.weight / float64(len(r.spans)) }

// findList returns the elements that begin the items of the main list, or nil.
func (f *finder) findList(roots []*html.Node) (heads []*html.Node) {
	best := 0.0
	// select= may have picked the items themselves.
	if len(roots) > 1 && roots[0].Type == html.ElementNode {
		f.addRuns([]*run{{heads: roots}}, 0, false)
	}
	for _, root := range roots {
		f.visit(root, 0, false)
	}
	for _, family := range f.families {
		if members, score := f.join(family); score > best && (score >= leastScore || f.layout == nil) {
			heads, best = members, score
		}
	}
	return heads
}

// join returns the members of a family's best run, and of those that are not much less like items.
func (f *finder) join(family []*run) (members []*html.Node, score float64) {
	best := slices.MaxFunc(family, func(a, b *run) int { return cmp.Compare(a.score, b.score) })
	items, longest := 0, 0
	for _, r := range family {
		if r.mean()*4 > best.mean() && r.score > 0 {
			members, score = append(members, r.heads...), score+r.score
			items, longest = items+len(r.spans), max(longest, len(r.spans))
		}
	}
	// An element without siblings of its kind is mostly a part of an item, or a box around the list.
	if longest == 1 && members[0].DataAtom != atom.Li && (len(members) == 1 || !isListed(members[0]) && !f.of[members[0]].holdsOneCard()) {
		return nil, 0
	}
	if items == 2 && f.layout != nil && (best.tag == "p" || isSeparator(members[0])) {
		return nil, 0 // any page has two paragraphs
	}
	// Only repetition makes a list, so the first item does not count.
	items = max(items, 2)
	return members, score * float64(items-1) / float64(items)
}

// visit weighs the runs below parent. inRecord says that parent is a part of one item of another run.
func (f *finder) visit(parent *html.Node, path uint64, inRecord bool) {
	runs, classes := f.runs(parent)
	details := f.addRuns(runs, path, inRecord)
	for n := range parent.ChildNodes() {
		if n.Type == html.ElementNode && f.of[n].text > 0 {
			f.visit(n, path*31+xxhash.Sum64String(n.Data+"."+classes[n]), inRecord || details[n] || f.layout != nil && isSidebar(n))
		}
	}
}

// runs sorts parent's children into kinds, the highest headings first. The class of
// a kind is the one that an element shares with most siblings of its tag.
func (f *finder) runs(parent *html.Node) (runs []*run, classes map[*html.Node]string) {
	counts := map[kind]int{}
	for n := range parent.ChildNodes() {
		for _, class := range lastingClasses(n) {
			counts[kind{tag: n.Data, class: class}]++
		}
	}
	byKind, classes := map[kind]*run{}, map[*html.Node]string{}
	for n := range parent.ChildNodes() {
		if !f.canHeadItem(n) {
			continue
		}
		k, most := kind{tag: n.Data, rank: f.of[n].rank}, 0
		for _, class := range lastingClasses(n) {
			if count := counts[kind{tag: n.Data, class: class}]; count > most && (!isListed(n) || n.DataAtom == atom.Tr) {
				k.class, most = class, count
			}
		}
		if byKind[k] == nil {
			byKind[k] = &run{kind: k}
			runs = append(runs, byKind[k])
		}
		byKind[k].heads, classes[n] = append(byKind[k].heads, n), k.class
	}
	slices.SortStableFunc(runs, func(a, b *run) int { return cmp.Or(a.rank, paragraphRank+1) - cmp.Or(b.rank, paragraphRank+1) })
	return runs, classes
}

func (f *finder) canHeadItem(n *html.Node) bool {
	m := f.of[n]
	switch {
	case n.Type != html.ElementNode || n.Namespace != "" || !isPlainName(n.Data):
		return false
	case isSeparator(n):
		return true
	case n.DataAtom == atom.Tr:
		return m.text > 0 && slices.ContainsFunc(slices.Collect(n.ChildNodes()), func(cell *html.Node) bool { return cell.DataAtom == atom.Td })
	case n.DataAtom == atom.A: // not one in a sentence
		return m.text > 0 && (f.of[n.Parent].linked*3 >= f.of[n.Parent].text*2 || n.Parent.DataAtom == atom.Pre)
	case n.DataAtom == atom.Span:
		return m.links > 0 && m.text > m.linked && page.Attribute(n, page.AttrClass) != ""
	case n.DataAtom == atom.Td, n.DataAtom == atom.Dd:
		return false
	}
	return m.text > 0 && (dom.BreaksLine(n.DataAtom) || n.DataAtom == 0)
}

// isListed reports whether the markup itself calls an element one of several.
func isListed(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Li, atom.Dt, atom.Tr, atom.Article, atom.Details:
		return true
	}
	role := page.Attribute(n, "role")
	return role == "listitem" || role == "article"
}

// addRuns weighs runs and adds them to their families. It returns the nodes that are parts of records.
func (f *finder) addRuns(runs []*run, path uint64, inRecord bool) (details map[*html.Node]bool) {
	details = map[*html.Node]bool{}
	for _, r := range runs {
		if r.tag == "p" && r.rank == 0 {
			r.heads = f.withoutProse(r.heads)
		}
		if r.spans = f.spans(r.heads); len(r.spans) == 0 || f.laysOutPage(r) {
			continue
		}
		isDetail := inRecord || details[r.heads[0]] && details[r.heads[len(r.heads)-1]]
		records := 0
		for i, weight := range f.weigh(r) {
			nodes := r.spans[i]
			r.weight, r.score = r.weight+weight, r.score+weight*f.regionWeight(nodes[0])
			if f.isRecord(nodes) {
				records++
			}
		}
		for _, n := range slices.Concat(r.spans...) {
			details[n] = details[n] || records > 1 && records*2 > len(r.spans)
		}
		if isDetail {
			r.score *= sideWeight / 2
		}
		at := place{r.kind, path}
		if _, known := f.index[at]; !known {
			f.index[at], f.families = len(f.families), append(f.families, nil)
		}
		f.families[f.index[at]] = append(f.families[f.index[at]], r)
	}
	return details
}

// laysOutPage reports whether a run is the boxes of the page's layout, or the heading of one. Those are
// siblings too, but one has the page's title or nearly all the text, or most are built in different ways.
func (f *finder) laysOutPage(r *run) bool {
	head := r.heads[0]
	if r.rank > 0 || len(r.spans) == 1 || head.DataAtom == atom.Li || head.DataAtom == atom.P {
		return len(r.spans) == 1 && r.rank > 0 && f.firstWithText(head.Parent) == head
	}
	titles, total, longest, builds := 0, 0, 0, map[string]int{}
	for _, nodes := range r.spans {
		m := f.sum(nodes)
		titles, total, longest = titles+min(m.titles, 1), total+m.text, max(longest, m.text)
		build := ""
		for n := f.firstWithText(nodes[0]); n != nil && dom.BreaksLine(n.DataAtom); n = f.firstWithText(n) {
			build += n.Data + " "
		}
		builds[build]++
	}
	areUnlike := r.class == "" && !isSeparator(head) && slices.Max(slices.Collect(maps.Values(builds)))*2 <= len(r.spans)
	return titles == 1 && !f.of[head].holdsOneCard() || longest > itemLength && longest*10 > total*9 || areUnlike
}
