package picker

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"pagefeed/internal/plain"
	"pagefeed/internal/read/page"
)

// How far the search for a selector goes before it settles for a position.
const (
	maxClasses   = 4
	maxAncestors = 12
)

var (
	// handWritten is a name that a person wrote: words, perhaps in camelCase. Digits and
	// jumbled case mark a record's id or a build's hash, and "--" marks a variant.
	handWritten = plain.Pattern(`^[A-Za-z][a-z]+(?:[A-Z][a-z]{2,}|[-_][A-Za-z][a-z]*|__[a-z]+)*$`)
	// unstable is a name that comes and goes with a state or with a build.
	unstable = plain.Pattern(`(?i)^(?:css|sc|jsx|svelte|ng|is|has|no|not|in|out|on)[-_]|` +
		`(?:^|[-_])(?:active|selected|current|open|closed|disabled|hidden|visible|loaded|first|last|odd|even|new|up|down|` +
		`ok|success|warning|danger|error|red|green|available|unavailable|instock|outofstock|sold-?out|sale)$`)
	// cosmetic is a class that tells how an element looks, not what it is.
	cosmetic = plain.Pattern(`^(?:(?:text|font|bg|border|items|justify|align|flex|grid|col|float|pull|rounded|shadow|overflow|[dwh]|[mp][xytblr]?)-.*|` +
		`flex|grid|block|inline|relative|absolute|bold|small|large|left|right|center|clearfix|row|col|border|rounded|shadow)$`)
	numbered = plain.Pattern(`^(.+)[-_]\d{1,2}$`)
	// record is a word for one of many, whose number changes with the content.
	record   = plain.Pattern(`(?i)(?:^|[-_])(?:post|comment|item|entry|row|result|product|article|slide)$`)
	plainTag = plain.Pattern(`^[a-z][a-z0-9-]*$`)
)

// selectorFor returns a selector that matches element and nothing else under
// root. It prefers stable names to positions.
func selectorFor(ctx context.Context, root, element *html.Node) (string, error) {
	selector, err := pathTo(ctx, root, element)
	if err != nil {
		return "", err
	}
	// Wrappers come and go with a site's layout, so those that tell nothing apart are left
	// out. A position keeps its parent, or it could come to match anywhere.
	steps := strings.SplitAfter(selector, "> ")
	for i := 1; i < len(steps)-1 && ctx.Err() == nil; i++ {
		shorter := slices.Clone(steps)
		shorter[i-1], shorter[i] = strings.TrimSuffix(steps[i-1], "> "), ""
		if !strings.Contains(steps[i]+steps[i+1], ":nth") && len(matching(root, strings.Join(shorter, ""))) == 1 {
			steps = shorter
		}
	}
	return strings.Join(steps, ""), nil
}

// pathTo leads from the nearest element that has a name of its own, child by child.
func pathTo(ctx context.Context, root, element *html.Node) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if element.Parent == root {
		return ":root", nil
	}
	own := append(namesOf(element), tagOf(element))
	others := make([][]*html.Node, len(own))
	for i, name := range own {
		others[i] = slices.DeleteFunc(matching(root, name), func(n *html.Node) bool { return n == element })
		// Today's only <span> or <p> will not stay the only one.
		if len(others[i]) == 0 && (i < len(own)-1 || element.Data == "body") {
			return name, nil
		}
	}
	for _, anchor := range ancestorNames(element) {
		for i, name := range own {
			if selector := anchor + " " + name; !slices.ContainsFunc(others[i], cascadia.MustCompile(selector)) {
				return selector, nil
			}
		}
	}
	parent, err := pathTo(ctx, root, element.Parent)
	if err != nil {
		return "", err
	}
	for _, name := range own {
		if len(cascadia.MustCompile(name).Filter(slices.Collect(element.Parent.ChildNodes()))) == 1 {
			return parent + " > " + name, nil
		}
	}
	return parent + " > " + positionOf(element), nil
}

// selectorForKind returns a selector for element and those like it, such as
// every price in a list.
func selectorForKind(element *html.Node) string {
	if classes := classesOf(element); len(classes) > 0 {
		return classes[0]
	}
	if anchors := ancestorNames(element); len(anchors) > 0 {
		return anchors[0] + " " + tagOf(element)
	}
	return tagOf(element)
}

// selectorInItem returns a selector for a part of an item that finds the same part of the other items.
func selectorInItem(element *html.Node) string {
	if classes := classesOf(element); len(classes) > 0 {
		return classes[0]
	}
	own := tagOf(element)
	if len(cascadia.MustCompile(own).Filter(slices.Collect(element.Parent.ChildNodes()))) > 1 {
		own = positionOf(element)
	}
	switch parent := element.Parent; {
	case len(classesOf(parent)) > 0:
		return classesOf(parent)[0] + " > " + own
	case parent.Data == "td":
		return positionOf(parent) + " > " + own
	default:
		return tagOf(parent) + " > " + own
	}
}

// ancestorNames lists the names of an element's ancestors, the nearest first.
func ancestorNames(element *html.Node) []string {
	var anchors []string
	named := 0
	for ancestor := range element.Ancestors() {
		if ancestor.Data == "body" || named == maxAncestors {
			break
		}
		if names := namesOf(ancestor); len(names) > 0 {
			anchors = append(anchors, names...)
			named++
		}
	}
	return anchors
}

// namesOf lists the selectors that say what an element is, the most stable first.
func namesOf(element *html.Node) []string {
	var names []string
	if id := page.Attribute(element, "id"); isStable(id) || isNumberedName(id) {
		names = append(names, "#"+id)
	}
	classes := classesOf(element)
	names = append(names, classes...)
	for _, key := range []string{"itemprop", "data-testid", "role"} {
		if value := page.Attribute(element, key); isStable(value) {
			names = append(names, "["+key+"="+value+"]")
		}
	}
	landmarks := []string{"main", "article", "nav", "header", "footer", "aside", "h1", "table", "form", "time"}
	if slices.Contains(landmarks, element.Data) {
		names = append(names, element.Data)
	}
	if len(classes) > 0 {
		names = append(names, tagOf(element)+classes[0])
	}
	return names
}

func classesOf(element *html.Node) []string {
	var classes []string
	for class := range strings.FieldsSeq(page.Attribute(element, "class")) {
		if len(classes) < maxClasses && isStable(class) && !cosmetic().MatchString(class) && !repeatsText(element, class) {
			classes = append(classes, "."+class)
		}
	}
	return classes
}

// repeatsText reports whether a class repeats the element's text, as in
// <b class="degraded">Degraded</b>, and so will change along with it.
func repeatsText(element *html.Node, class string) bool {
	text := element.FirstChild
	if text == nil || text != element.LastChild || text.Type != html.TextNode {
		return false
	}
	words := strings.ToLower(strings.Join(strings.Fields(text.Data), "-"))
	return words != "" && strings.HasSuffix("-"+strings.ToLower(class), "-"+words)
}

// isNumberedName reports whether an id is like text-3, as a site's templates number their blocks.
func isNumberedName(id string) bool {
	match := numbered().FindStringSubmatch(id)
	return match != nil && isStable(match[1]) && !record().MatchString(match[1])
}

// mayMove reports whether a selector finds its element by place or by tag alone, so that it
// may match something else once the page has changed.
func mayMove(selector string, element *html.Node) bool {
	last := selector[strings.LastIndexByte(selector, ' ')+1:]
	return strings.Contains(selector, ":nth-") || !slices.Contains(append(namesOf(element), "body", ":root"), last)
}

func isStable(name string) bool {
	return handWritten().MatchString(name) && !unstable().MatchString(name)
}

func tagOf(element *html.Node) string {
	if plainTag().MatchString(element.Data) {
		return element.Data
	}
	return "*"
}

// positionOf counts among siblings of one tag where it can, since a banner of
// another tag then moves nothing.
func positionOf(element *html.Node) string {
	tag, position := tagOf(element), 1
	for sibling := element.PrevSibling; sibling != nil; sibling = sibling.PrevSibling {
		if sibling.Type == html.ElementNode && (tag == "*" || sibling.Data == tag) {
			position++
		}
	}
	if tag == "*" {
		return fmt.Sprintf(":nth-child(%d)", position)
	}
	return fmt.Sprintf("%s:nth-of-type(%d)", tag, position)
}

// matching takes only selectors made in this file, from names that need no escaping.
func matching(root *html.Node, selector string) []*html.Node {
	return cascadia.MustCompile(selector).MatchAll(root)
}
