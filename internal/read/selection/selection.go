// Package selection finds the parts of an HTML or XML tree that select=, xpath= and ignore= leave.
package selection

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/antchfx/htmlquery"
	"github.com/antchfx/xpath"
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

// maxXPathMoves bounds an expression such as //*[//*[//*]], whose cost is a power
// of the page's size. An ordinary one makes a few moves for each node.
const maxXPathMoves = 20_000_000

// evaluateXPath returns what the expression gives from each start. An attribute,
// a string, a number or a truth value comes back as a text node.
func evaluateXPath(starts []*html.Node, expression string) (found []*html.Node, err error) {
	// The library panics on an argument of the wrong type.
	defer func() {
		if cause := recover(); cause != nil {
			found, err = nil, fmt.Errorf("cannot be evaluated: %v", cause)
		}
	}()
	compiled, err := xpath.Compile(expression)
	if err != nil {
		return nil, fmt.Errorf("is not an XPath expression: %w", err)
	}
	addText := func(text string) {
		if text != "" {
			found = append(found, &html.Node{Type: html.TextNode, Data: text})
		}
	}
	moves := maxXPathMoves
	for _, start := range starts {
		switch result := compiled.Evaluate(&meteredNavigator{*htmlquery.CreateXPathNavigator(start), &moves}).(type) {
		case *xpath.NodeIterator:
			for result.MoveNext() {
				if at := result.Current().(*meteredNavigator); at.NodeType() == xpath.AttributeNode {
					addText(cmp.Or(at.Value(), at.LocalName())) // an attribute such as disabled has no value
				} else {
					found = append(found, at.Current())
				}
			}
		case float64:
			addText(strconv.FormatFloat(result, 'f', -1, 64))
		default:
			addText(fmt.Sprint(result))
		}
	}
	if moves < 0 {
		return nil, errors.New("takes too many steps on this page; simplify it")
	}
	if len(found) == 0 {
		return nil, errors.New("matches nothing on the page")
	}
	return found, nil
}

// meteredNavigator finds no more nodes once it and its copies have used up their moves.
type meteredNavigator struct {
	htmlquery.NodeNavigator
	moves *int
}

func (m *meteredNavigator) spend(moves int) bool {
	*m.moves -= moves
	return *m.moves >= 0
}

func (m *meteredNavigator) Copy() xpath.NodeNavigator {
	m.spend(1)
	clone := *m
	return &clone
}

func (m *meteredNavigator) MoveTo(other xpath.NodeNavigator) bool {
	to, ok := other.(*meteredNavigator)
	return ok && m.NodeNavigator.MoveTo(&to.NodeNavigator)
}

func (m *meteredNavigator) Value() string {
	if !m.spend(1) {
		return ""
	}
	value := m.NodeNavigator.Value()
	m.spend(len(value) / 16)
	return value
}

func (m *meteredNavigator) MoveToChild() bool { return m.spend(1) && m.NodeNavigator.MoveToChild() }
func (m *meteredNavigator) MoveToNext() bool  { return m.spend(1) && m.NodeNavigator.MoveToNext() }
func (m *meteredNavigator) MoveToPrevious() bool {
	return m.spend(1) && m.NodeNavigator.MoveToPrevious()
}

// writtenName returns the name of the current node as an XML page spells it.
// On an HTML page that is the name that the parser gave it.
func (m *meteredNavigator) writtenName() string {
	name, element := m.NodeNavigator.LocalName(), m.Current()
	written := element.Namespace
	if m.NodeType() == xpath.AttributeNode {
		written = element.Attr[slices.IndexFunc(element.Attr, func(a html.Attribute) bool { return a.Key == name })].Namespace
	}
	if strings.EqualFold(written, name) {
		return written
	}
	return name
}

func (m *meteredNavigator) LocalName() string {
	name := m.writtenName()
	return name[strings.IndexByte(name, ':')+1:]
}

func (m *meteredNavigator) Prefix() string {
	name := m.writtenName()
	return name[:max(strings.IndexByte(name, ':'), 0)]
}
