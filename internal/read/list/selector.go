package list

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/page"
)

// maxStyles bounds the work on a selector, and its length.
const maxStyles = 24

// selector writes a selector for heads, with a part for each path of tags that leads to them.
// It avoids names that tell items apart, so that it will match new ones.
// Bare links in other styles than those of main are left out if no selector matches them alone.
func (s survey) selector(roots, main, otherStyles []*html.Node) string {
	heads, isMain := slices.Concat(main, otherStyles), setOf(main)
	inItem := map[*html.Node]bool{}
	for _, n := range slices.Concat(append(s.spans(heads), heads)...) {
		inItem[n] = true
	}
	others := map[string][]*html.Node{} // by tag, the elements that must not match
	var visit func(n *html.Node)
	visit = func(n *html.Node) {
		if inItem[n] {
			return
		}
		if n.Type == html.ElementNode && (s.of[n].text > 0 || isSeparator(n)) {
			others[n.Data] = append(others[n.Data], n)
		}
		for child := range n.ChildNodes() {
			visit(child)
		}
	}
	for _, root := range roots {
		visit(root)
	}
	styles := map[string][]*html.Node{}
	for _, head := range heads {
		var path strings.Builder
		for n := head; n != nil; n = n.Parent {
			path.WriteString(n.Data + " ")
		}
		if style, known := styles[path.String()]; known || len(styles) < maxStyles {
			styles[path.String()] = append(style, head)
		}
	}
	var parts []string
	for _, style := range styles {
		if part, exact := s.selectorPart(style, others[style[0].Data]); exact || isMain[style[0]] || s.of[style[0]].holdsOneCard() || len(main) == 0 {
			parts = append(parts, part)
		}
	}
	slices.Sort(parts)
	return strings.Join(slices.Compact(parts), ", ")
}

// selectorPart describes level, then their parents, and so on, until it has a name and matches none of strays.
func (s survey) selectorPart(level, strays []*html.Node) (part string, exact bool) {
	var steps []string
	exact = true
	for {
		var step string
		step, strays = selectorStep(level, strays)
		named := step != level[0].Data || level[0].DataAtom == atom.Main
		above := parents(level)
		// Higher steps cannot rule out an element that has the same parent as a wanted one.
		isAbove := setOf(above)
		// A card in the same list is left in: to rule out its place would lose the next story there.
		strays = slices.DeleteFunc(strays, func(n *html.Node) bool { return isAbove[n.Parent] && isListed(n) && s.of[n].holdsOneCard() })
		for range 3 { // a few items too many are better than a selector that nobody can read
			i := slices.IndexFunc(strays, func(n *html.Node) bool { return isAbove[n.Parent] })
			if i < 0 {
				break
			}
			test, matches := exclusion(strays[i], level, len(above) == 1)
			if strays = slices.DeleteFunc(strays, matches); !strings.Contains(step, test) {
				step += test
			}
			exact = exact && test != ""
		}
		if !isPlainName(level[0].Data) {
			step = "*"
		}
		steps = slices.Insert(steps, 0, step)
		exact = exact && !slices.ContainsFunc(strays, func(n *html.Node) bool { return isAbove[n.Parent] })
		strays = slices.DeleteFunc(parents(strays), func(n *html.Node) bool { return isAbove[n] })
		if named && len(strays) == 0 || len(above) == 0 || above[0].DataAtom == atom.Html {
			return strings.Join(steps, " > "), exact
		}
		level = above
	}
}

// selectorStep returns the tag of level with their common class or id that fewest strays have, and those strays.
func selectorStep(level, strays []*html.Node) (step string, left []*html.Node) {
	first := level[0]
	matching := func(test func(*html.Node) bool) []*html.Node {
		return slices.DeleteFunc(slices.Clone(strays), func(n *html.Node) bool { return n.Data != first.Data || !test(n) })
	}
	step, left = first.Data, matching(func(*html.Node) bool { return true })
	if first.DataAtom == atom.Body {
		return step, left
	}
	// A generated name lasts only until the site is built again, so it comes last and has to be of use.
	for _, class := range append(lastingClasses(first), generatedClasses(first)...) {
		if slices.ContainsFunc(level, func(n *html.Node) bool { return !hasClass(n, class) }) {
			continue
		}
		if with := matching(func(n *html.Node) bool { return hasClass(n, class) }); step == first.Data && isLastingName(class) || len(with) < len(left) {
			step, left = first.Data+"."+class, with
		}
	}
	if id := page.Attribute(first, page.AttrID); len(level) == 1 && isLastingName(id) && (step == first.Data || len(left) > 0) {
		return first.Data + "#" + id, nil
	}
	return step, left
}

// exclusion returns a test that rules out stray and none of level, and what it rules out. The test may be empty.
func exclusion(stray *html.Node, level []*html.Node, oneParent bool) (test string, matches func(*html.Node) bool) {
	for _, class := range lastingClasses(stray) {
		if matches = func(n *html.Node) bool { return hasClass(n, class) }; !slices.ContainsFunc(level, matches) {
			return ":not(." + class + ")", matches
		}
	}
	matches = func(n *html.Node) bool { return n == stray }
	if id := page.Attribute(stray, page.AttrID); isPlainName(id) {
		return ":not(#" + id + ")", matches
	}
	if stray.DataAtom == atom.Tr && stray.FirstChild != nil {
		return ":has(td)", matches
	}
	siblings := slices.DeleteFunc(slices.Collect(stray.Parent.ChildNodes()), func(n *html.Node) bool { return n.Type != html.ElementNode || n.Data != stray.Data })
	// Count from the side that the list does not grow on.
	switch at := slices.Index(siblings, stray); {
	case !oneParent || len(siblings) > 1000: // a position would rule out items elsewhere, or be slow to match
	case len(level) == 1 && !isListed(stray) && stray.DataAtom != atom.Ul && stray.DataAtom != atom.Ol && len(siblings) > 3:
		return fmt.Sprintf(":nth-of-type(%d)", slices.Index(siblings, level[0])+1), func(n *html.Node) bool { return n.Parent == stray.Parent }
	case at < slices.Index(siblings, level[0]):
		test = fmt.Sprintf(":not(:nth-of-type(%d))", at+1)
	case at > slices.Index(siblings, level[len(level)-1]):
		test = fmt.Sprintf(":not(:nth-last-of-type(%d))", len(siblings)-at)
	}
	return test, matches
}

func parents(nodes []*html.Node) (distinct []*html.Node) {
	seen := map[*html.Node]bool{}
	for _, n := range nodes {
		if p := n.Parent; p != nil && p.Type == html.ElementNode && !seen[p] {
			seen[p], distinct = true, append(distinct, p)
		}
	}
	return distinct
}

func setOf(nodes []*html.Node) map[*html.Node]bool {
	set := make(map[*html.Node]bool, len(nodes))
	for _, n := range nodes {
		set[n] = true
	}
	return set
}
