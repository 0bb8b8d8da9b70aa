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
)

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
