package product

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/plain"
	"pagefeed/internal/read/page"
)

const maxJSON = 4 << 20 // bytes of JSON-LD that are read of a page

// A thing is an object of schema.org, from JSON-LD, microdata or RDFa.
type thing struct {
	text   string // of a plain value
	fields map[string][]*thing
}

func (t *thing) add(name string, value *thing) {
	if t.fields == nil {
		t.fields = map[string][]*thing{}
	}
	name = lastWord(name)
	t.fields[name] = append(t.fields[name], value)
}

// get returns the first text among the named fields.
func (t *thing) get(names ...string) string {
	for _, name := range names {
		for _, value := range t.fields[name] {
			if text := cmp.Or(value.text, value.get("@value", "@id", "amount")); text != "" {
				return text
			}
		}
	}
	return ""
}

// values returns the values of all fields, in the order of their names.
func (t *thing) values() (all []*thing) {
	for _, name := range slices.Sorted(maps.Keys(t.fields)) {
		all = append(all, t.fields[name]...)
	}
	return all
}

// lastWord returns a name without its vocabulary: "instock" for https://schema.org/InStock.
func lastWord(name string) string {
	name = strings.TrimRight(name, "/ ")
	return strings.ToLower(name[strings.LastIndexAny(name, "/:#")+1:])
}

// fromJSON fills t from a decoded value, whose shape is up to the page.
func (t *thing) fromJSON(value any) *thing {
	switch value := value.(type) {
	case string:
		t.text = plain.Line(html.UnescapeString(value))
	case json.Number:
		t.text = value.String()
	case bool:
		t.text = strconv.FormatBool(value)
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			members, isArray := value[name].([]any)
			if !isArray {
				members = []any{value[name]}
			}
			for _, member := range members {
				t.add(name, new(thing).fromJSON(member))
			}
		}
	case []any:
		t.fromJSON(map[string]any{"@graph": value})
	}
	return t
}

// declarations are a page's structured data.
type declarations struct {
	root thing // what stands at the top of JSON-LD and microdata, as "@graph"
	meta thing // OpenGraph, by whole names
	size int   // bytes of JSON-LD so far
}

func readDeclarations(tree *html.Node) *declarations {
	d := &declarations{meta: thing{fields: map[string][]*thing{}}}
	loose := &thing{} // properties that stand in no scope
	d.visit(tree, loose)
	d.root.add("@graph", loose)
	return d
}

func (d *declarations) visit(n *html.Node, scope *thing) {
	names := cmp.Or(page.Attribute(n, "itemprop"), page.Attribute(n, "property"))
	kind := cmp.Or(page.Attribute(n, "itemtype"), page.Attribute(n, "typeof"))
	if key := cmp.Or(names, page.Attribute(n, "name")); n.DataAtom == atom.Meta && (strings.HasPrefix(key, "og:") || strings.HasPrefix(key, "product:")) {
		key = strings.TrimPrefix(strings.TrimPrefix(key, "og:"), "product:")
		d.meta.fields[key] = append(d.meta.fields[key], &thing{text: plain.Line(page.Attribute(n, "content"))})
		return
	}
	switch {
	case n.DataAtom == atom.Script && strings.Contains(page.Attribute(n, "type"), "ld+json") && n.FirstChild != nil:
		d.addJSON(n.FirstChild.Data)
	case kind != "" || hasAttribute(n, "itemscope"):
		inner := &thing{}
		inner.add("@type", &thing{text: kind})
		if names == "" {
			d.root.add("@graph", inner)
		}
		for name := range strings.FieldsSeq(names) {
			scope.add(name, inner)
		}
		scope = inner
	case names != "":
		value := &thing{text: cmp.Or(plain.Line(cmp.Or(page.Attribute(n, "content"), page.Attribute(n, "href"))), shortText(n))}
		for name := range strings.FieldsSeq(names) {
			scope.add(name, value)
		}
	}
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			d.visit(child, scope)
		}
	}
}

func (d *declarations) addJSON(script string) {
	if d.size += len(script); d.size > maxJSON {
		return
	}
	// Shops wrap the data in comments, and leave line breaks in its strings.
	script = strings.Map(func(r rune) rune { return max(r, ' ') }, script)
	start := max(0, strings.IndexAny(strings.Replace(script, "[CDATA[", "       ", 1), "{["))
	decoder := json.NewDecoder(strings.NewReader(script[start:]))
	decoder.UseNumber()
	for {
		var value any
		if decoder.Decode(&value) != nil {
			return
		}
		d.root.add("@graph", new(thing).fromJSON(value))
	}
}

func hasAttribute(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

// shortText returns the start of an element's text.
func shortText(n *html.Node) string {
	const maxNodes = 40
	var text strings.Builder
	seen := 0
	for inner := range n.Descendants() {
		if seen++; seen > maxNodes {
			break
		}
		if inner.Type == html.TextNode && !page.Unseen(inner.Parent) {
			text.WriteString(inner.Data[:min(len(inner.Data), 1000)] + " ")
		}
	}
	return plain.Cut(plain.Line(text.String()), 300)
}
