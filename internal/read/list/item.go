package list

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read"
	"pagefeed/internal/read/dates"
	"pagefeed/internal/read/metered"
	"pagefeed/internal/read/page"
)

// itemReader turns the spans of a list into items.
type itemReader struct {
	base      *url.URL
	options   read.Options
	masks     []*metered.Pattern
	allowance *metered.Allowance // of the masks
}

func newItemReader(base *url.URL, o read.Options) (itemReader, error) {
	allowance := new(metered.Allowance)
	masks, err := read.CompileEach(o.Mask, allowance.Pattern)
	return itemReader{base: base, options: o, masks: masks, allowance: allowance}, err
}

// read returns an item without a title if the span has nothing to show.
func (r itemReader) read(span itemSpan) document.Item {
	const longestTitle = 200
	tree := r.copyItem(span)
	blocks := page.TextBlocks([]*html.Node{tree}, r.base, read.Options{Mode: read.ModeItems})
	for i := range blocks {
		blocks[i] = r.masked(blocks[i])
	}
	title, titleNode := itemTitle(tree, blocks)
	title = r.masked(document.Block{Text: title}).Text
	item := document.Item{Text: joinBlocks(blocks, "\n")}
	item.Title = plain.Cut(plain.Line(cmp.Or(strings.Trim(title, " ,;:|"), item.Text, firstAlt(blocks))), longestTitle)
	item.Published = itemPublished(tree, item.Text)
	if !r.options.NoLinks && !r.options.NoHTML {
		item.Link = r.link(span, tree, titleNode, item.Title, blocks)
	}
	if r.options.NoHTML {
		item.HTML = "<p>" + strings.ReplaceAll(html.EscapeString(item.Text), "\n", "</p><p>") + "</p>"
	} else {
		item.HTML = r.itemHTML(tree)
	}
	return item
}

func (r itemReader) masked(block document.Block) document.Block {
	for _, mask := range r.masks {
		block = read.CutSpans(block, mask.FindAll(block.Text))
	}
	return block
}

func firstAlt(blocks []document.Block) string {
	for _, block := range blocks {
		for _, image := range block.Images {
			if image.Alt != "" {
				return image.Alt
			}
		}
	}
	return ""
}

// itemPublished prefers a date that the markup points out to one in the text.
func itemPublished(tree *html.Node, text string) time.Time {
	for n := range tree.Descendants() {
		if date := dates.Parse(page.Attribute(n, "datetime")); !date.IsZero() {
			return date
		}
		if n.Type == html.ElementNode && slices.Contains(listNameWords(page.Attribute(n, page.AttrClass)), "date") && n.FirstChild != nil {
			if date, ok := dates.Find(n.FirstChild.Data); ok && strings.Contains(text, strings.TrimSpace(n.FirstChild.Data)) {
				return date.Time
			}
		}
	}
	// Deep inside a long text, a date is more likely one that the text speaks of.
	const near = 300
	date, ok := dates.Find(text[:min(len(text), near)])
	if lastLine := text[strings.LastIndex(text, "\n")+1:]; !ok && len(lastLine) < near {
		date, _ = dates.Find(lastLine)
	}
	return date.Time
}
