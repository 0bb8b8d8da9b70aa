package metered

import "golang.org/x/net/html"

// combine returns the test for "left relation right".
func (a *Allowance) combine(left test, relation string, right test) test {
	step, onlyNearest := parent, relation == ">" || relation == "+"
	switch relation {
	case "+":
		step = previousElement
	case "~":
		step = previous
	}
	return func(n *html.Node) bool {
		if !right(n) {
			return false
		}
		for n = step(n); n != nil && a.err == nil; n = step(n) {
			if matches := left(n); matches || onlyNearest {
				return matches
			}
		}
		return false
	}
}

func parent(n *html.Node) *html.Node { return n.Parent }

func previous(n *html.Node) *html.Node { return n.PrevSibling }

func previousElement(n *html.Node) *html.Node {
	n = n.PrevSibling
	for n != nil && (n.Type == html.TextNode || n.Type == html.CommentNode) {
		n = n.PrevSibling
	}
	return n
}

// pseudoClass returns the test for a pseudo-class that takes a selector.
func (a *Allowance) pseudoClass(opening string, inner test) test {
	if opening == ":not(" {
		return func(n *html.Node) bool { return n.Type == html.ElementNode && !inner(n) }
	}
	below := (*html.Node).Descendants
	if opening == ":haschild(" {
		below = (*html.Node).ChildNodes
	}
	return func(n *html.Node) bool {
		if n.Type != html.ElementNode {
			return false
		}
		for other := range below(n) {
			if matches := inner(other); matches || a.err != nil {
				return matches
			}
		}
		return false
	}
}
