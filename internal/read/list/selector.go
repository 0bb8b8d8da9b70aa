package list

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/page"
)

// A listStep is one element of a selector's path.
type listStep struct {
	members map[*html.Node]bool // the heads, or their ancestors this many steps up
	css     string
	named   bool // by a class or an id
}

// selector writes a short selector for heads, which are equally deep below
// roots. It avoids names that tell items apart, so that it will match new ones.
func (s listSurvey) selector(roots, heads []*html.Node) string {
	steps := listSteps(heads)
	path := func(length int) string {
		var parts []string
		for _, step := range slices.Backward(steps[:length]) {
			parts = append(parts, step.css)
		}
		return strings.Join(parts, " > ")
	}
	strays := func(length int) []*html.Node {
		matches, _ := matchItems(roots, path(length)) // made of plain names, so it compiles
		return slices.DeleteFunc(matches, func(n *html.Node) bool { return steps[0].members[n] || s[n].follows })
	}

	// Each try reads the page once, so there are few of them.
	const mostExclusions, longestShortcut = 3, 8
	if heads[0].DataAtom == atom.Tr && len(strays(len(steps))) > 0 {
		steps[0].css += ":has(td)"
	}
	left := strays(len(steps))
	plainSteps, plainLeft := slices.Clone(steps), left
	for try := 0; try < mostExclusions && len(left) > 0; try++ {
		excludeStray(steps, left[0])
		left = strays(len(steps))
	}
	if len(left) > 0 { // a few items too many are better than a selector that nobody can read
		steps, left = plainSteps, plainLeft
	}
	for length := 1; length < min(len(steps), longestShortcut); length++ {
		if steps[length-1].named && len(strays(length)) == len(left) {
			return path(length)
		}
	}
	return path(len(steps))
}

// listSteps describes the heads, then their parents, and so on up to <body>.
func listSteps(level []*html.Node) []listStep {
	var steps []listStep
	for len(level) > 0 && level[0].DataAtom != atom.Html {
		step := listStep{members: map[*html.Node]bool{}, css: "*"}
		first := level[0]
		classes, sameTag := lastingClasses(first), isPlainCSSName(first.Data)
		var parents []*html.Node
		for _, n := range level {
			step.members[n] = true
			own := lastingClasses(n)
			classes = slices.DeleteFunc(classes, func(class string) bool { return !slices.Contains(own, class) })
			sameTag = sameTag && n.Data == first.Data
			if p := n.Parent; p != nil && p.Type == html.ElementNode && (len(parents) == 0 || parents[len(parents)-1] != p) {
				parents = append(parents, p)
			}
		}
		if sameTag {
			step.css = first.Data
		}
		switch id := page.Attribute(first, page.AttrID); {
		case first.DataAtom == atom.Body || first.DataAtom == atom.Main:
			step.named = true
		case len(classes) > 0:
			step.css, step.named = step.css+"."+classes[0], true
		case len(level) == 1 && isLastingName(id):
			step.css, step.named = step.css+"#"+id, true
		}
		steps, level = append(steps, step), parents
	}
	return steps
}

// excludeStray narrows the step at which stray's path leaves that of the heads.
func excludeStray(steps []listStep, stray *html.Node) {
	at := 0
	for at+1 < len(steps) && stray.Parent != nil && !steps[at+1].members[stray.Parent] {
		at, stray = at+1, stray.Parent
	}
	step := &steps[at]
	shared := map[string]bool{}
	for n := range step.members {
		for _, class := range lastingClasses(n) {
			shared[class] = true
		}
	}
	for _, class := range lastingClasses(stray) {
		if !shared[class] {
			step.css += ":not(." + class + ")"
			return
		}
	}
	if id := page.Attribute(stray, page.AttrID); isPlainCSSName(id) {
		step.css += ":not(#" + id + ")"
		return
	}
	// Count from the side that the list does not grow on.
	before, after, followsList := 1, 1, false
	for n := stray.PrevSibling; n != nil; n = n.PrevSibling {
		followsList = followsList || step.members[n]
		if n.Type == html.ElementNode && n.Data == stray.Data {
			before++
		}
	}
	for n := stray.NextSibling; n != nil; n = n.NextSibling {
		if n.Type == html.ElementNode && n.Data == stray.Data {
			after++
		}
	}
	switch {
	case !sharesParentOnly(step.members, stray.Parent), before+after > 1000:
		// A position would rule out members elsewhere, or be slow to match.
	case followsList:
		step.css += fmt.Sprintf(":not(:nth-last-of-type(%d))", after)
	default:
		step.css += fmt.Sprintf(":not(:nth-of-type(%d))", before)
	}
}

func sharesParentOnly(members map[*html.Node]bool, parent *html.Node) bool {
	for n := range members {
		if n.Parent != parent {
			return false
		}
	}
	return true
}

var passingNames = strings.Fields("odd even alt first last active current selected open closed collapsed expanded show hidden new featured clearfix")

// lastingClasses returns n's first classes that say what it is, not which one or in what state.
func lastingClasses(n *html.Node) []string {
	var classes []string
	for class := range strings.FieldsSeq(page.Attribute(n, page.AttrClass)) {
		if len(classes) < 8 && isLastingName(class) {
			classes = append(classes, class)
		}
	}
	return classes
}

func isLastingName(name string) bool {
	if !isPlainCSSName(name) || strings.ContainsAny(name, "0123456789") && !strings.HasPrefix(name, "col-") {
		return false
	}
	return !slices.Contains(passingNames, strings.ToLower(name[strings.LastIndexAny(name, "-_")+1:]))
}

// isPlainCSSName reports whether name can stand in a selector without escapes.
func isPlainCSSName(name string) bool {
	for i, r := range name {
		letter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || r == '_'
		if !letter && (i == 0 || r != '-' && (r < '0' || r > '9')) {
			return false
		}
	}
	return name != "" && len(name) <= 60
}
