// Package selection finds the parts of an HTML or XML tree that select=, xpath= and ignore= leave.
package selection

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"pagefeed/internal/read"
	"pagefeed/internal/read/metered"
)

// Roots applies select=, xpath= and ignore=, and returns the subtrees that
// are left, none inside another. All three see the page as it was served; given
// both select= and xpath=, the expression starts from each selected element.
func Roots(tree *html.Node, o read.Options) ([]*html.Node, error) {
	var allowance metered.Allowance
	roots := []*html.Node{tree}
	if o.Select != "" {
		selector, err := allowance.Selector(o.Select)
		if err != nil {
			return nil, err
		}
		if roots = outermostNodes(selector.MatchAll(tree)); len(roots) == 0 {
			return nil, cmp.Or(allowance.Err(), fmt.Errorf("select=%q matches nothing on the page", o.Select))
		}
	}
	if o.XPath != "" {
		found, err := evaluateXPath(roots, o.XPath)
		if err != nil {
			return nil, fmt.Errorf("xpath=%q %w", o.XPath, err)
		}
		roots = outermostNodes(found)
	}
	ignore, err := read.CompileEach(o.Ignore, allowance.Selector)
	if err != nil {
		return nil, err
	}
	ignored := map[*html.Node]bool{}
	for _, selector := range ignore {
		for _, n := range selector.MatchAll(tree) {
			ignored[n] = true
		}
	}
	if err := allowance.Err(); err != nil {
		return nil, err
	}
	roots = slices.DeleteFunc(roots, func(n *html.Node) bool { return ignored[n] || HasAncestorIn(n, ignored) })
	if len(roots) == 0 {
		return nil, errors.New("ignore= leaves out all that is selected")
	}
	for n := range ignored {
		n.Parent.RemoveChild(n)
	}
	return roots, nil
}

func outermostNodes(nodes []*html.Node) []*html.Node {
	all := make(map[*html.Node]bool, len(nodes))
	var distinct []*html.Node
	for _, n := range nodes {
		if !all[n] {
			all[n] = true
			distinct = append(distinct, n)
		}
	}
	return slices.DeleteFunc(distinct, func(n *html.Node) bool { return HasAncestorIn(n, all) })
}

// HasAncestorIn reports whether n is inside a node of the set.
func HasAncestorIn(n *html.Node, set map[*html.Node]bool) bool {
	for parent := n.Parent; parent != nil; parent = parent.Parent {
		if set[parent] {
			return true
		}
	}
	return false
}
