package page

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
)

// longMarkup is the length in bytes past which a line of markup ends at the next
// boundary between tags, so that a minified page does not become one block.
const longMarkup = 200

// MarkupBlocks returns the lines of the markup, for ModeExact. Together they are
// the page's own source, unless an option has left something out of it.
func MarkupBlocks(source []byte, roots []*html.Node, o read.Options) ([]document.Block, error) {
	if o.Select != "" || o.XPath != "" || len(o.Ignore) > 0 || o.NoLinks || o.NoImages {
		var rendered bytes.Buffer
		for _, root := range roots {
			if err := renderWithoutTags(&rendered, root, o); err != nil {
				return nil, err
			}
			rendered.WriteByte('\n')
		}
		source = rendered.Bytes()
	}
	var blocks []document.Block
	for line := range strings.Lines(string(source)) {
		line = strings.TrimSuffix(line, "\n")
		for len(line) > longMarkup {
			boundary := strings.Index(line[longMarkup:], "><")
			if boundary < 0 {
				break
			}
			end := longMarkup + boundary + 1
			blocks, line = append(blocks, document.Block{Text: line[:end]}), line[end:]
		}
		blocks = append(blocks, document.Block{Text: line})
	}
	return blocks, nil
}

func renderWithoutTags(out *bytes.Buffer, root *html.Node, o read.Options) error {
	// A parent of its own lets the root be dropped like any other element.
	if root.Type != html.DocumentNode {
		if root.Parent != nil {
			root.Parent.RemoveChild(root)
		}
		parent := &html.Node{Type: html.DocumentNode}
		parent.AppendChild(root)
		root = parent
	}
	for _, n := range slices.Collect(root.Descendants()) {
		isImage := n.DataAtom == atom.Img || n.DataAtom == atom.Source && n.Parent.DataAtom == atom.Picture
		if o.NoLinks && n.DataAtom == atom.A || o.NoImages && isImage {
			for child := n.FirstChild; child != nil; child = n.FirstChild {
				n.RemoveChild(child)
				n.Parent.InsertBefore(child, n)
			}
			n.Parent.RemoveChild(n)
		}
	}
	return html.Render(out, root)
}
