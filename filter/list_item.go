package filter

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"pagefeed/internal/metered"
	"pagefeed/internal/plain"
)

// itemReader turns the spans of a list into items.
type itemReader struct {
	base      *url.URL
	options   Options
	masks     []*metered.Pattern
	allowance *metered.Allowance // of the masks
}

func newItemReader(base *url.URL, o Options) (itemReader, error) {
	allowance := new(metered.Allowance)
	masks, err := compileEach(o.Mask, allowance.Pattern)
	return itemReader{base: base, options: o, masks: masks, allowance: allowance}, err
}

// read returns an item without a title if the span has nothing to show.
func (r itemReader) read(span itemSpan) Item {
	const longestTitle = 200
	tree := r.copyItem(span)
	blocks := textBlocks([]*html.Node{tree}, r.base, Options{Mode: ModeItems})
	for i := range blocks {
		blocks[i] = r.masked(blocks[i])
	}
	title, titleNode := itemTitle(tree, blocks)
	title = r.masked(Block{Text: title}).Text
	item := Item{Text: joinBlocks(blocks, "\n")}
	item.Title = plain.Cut(plain.Line(cmp.Or(strings.Trim(title, " ,;:|"), item.Text, firstAlt(blocks))), longestTitle)
	item.Published = itemPublished(tree, item.Text)
	if !r.options.NoLinks && !r.options.NoHTML {
		item.Link = r.link(titleNode, item.Title, blocks)
	}
	if r.options.NoHTML {
		item.HTML = "<p>" + strings.ReplaceAll(html.EscapeString(item.Text), "\n", "</p><p>") + "</p>"
	} else {
		item.HTML = r.itemHTML(tree)
	}
	return item
}

func (r itemReader) masked(block Block) Block {
	for _, mask := range r.masks {
		block = cutSpans(block, mask.FindAll(block.Text))
	}
	return block
}

func firstAlt(blocks []Block) string {
	for _, block := range blocks {
		for _, image := range block.Images {
			if image.Alt != "" {
				return image.Alt
			}
		}
	}
	return ""
}

// link returns the title's link, or else the one that most likely leads to the item itself.
func (r itemReader) link(titleNode *html.Node, title string, blocks []Block) string {
	for n := titleNode; n != nil; n = n.Parent {
		if href := attribute(n, attrHref); isWebLink(href) {
			return href
		}
	}
	page := *r.base
	page.Fragment, page.RawFragment = "", ""
	const mostLinks = 6
	best, bestRank, links := "", 0, 0
	for _, block := range blocks {
		links += len(block.Links)
	}
	for _, block := range blocks {
		for _, link := range block.Links {
			label, rank := block.Text[link.Start:link.End], 2
			switch {
			case !isWebLink(link.URL):
				continue
			case len(label)*2 > len(title) && (strings.Contains(title, label) || strings.Contains(label, title)):
				rank = 1000
			case strings.HasPrefix(link.URL, page.String()+"#"):
				continue
			case leadsToItem.MatchString(label), strings.Contains(link.URL, "doi.org/10."):
				rank = 900
			case links > mostLinks, titleWords(label) > 1 && isOnlyNames(label) && citationStart.MatchString(block.Text):
				continue // one of many in a long text, or an author's page
			case asideFromItem.MatchString(label) || asideAddress.MatchString(link.URL):
				rank = 1
			case label == "": // a picture
				rank = 15
			default:
				rank += min(len(label), 800)
			}
			if rank > bestRank {
				best, bestRank = link.URL, rank
			}
		}
	}
	return best
}

func isWebLink(link string) bool {
	return strings.HasPrefix(link, "https://") || strings.HasPrefix(link, "http://")
}

var (
	leadsToItem = regexp.MustCompile(`(?i)^\PL*(?:(?:read|learn|find out|see) more|more|read|continue reading|full (?:story|text|article)|details|permalink|link|` +
		`announcement|release notes|apply(?: now)?|\.?pdf|doi\b.*|arxiv\b.*|paper|preprint|abstract|html|https?|mehr|weiterlesen|lire la suite|leer más|подробнее)\PL*$`)
	asideFromItem = regexp.MustCompile(`(?i)^\PL*(?:bib|bibtex|cite|share|edit|comments?|reply|slides|poster)\PL*$`)
	asideAddress  = regexp.MustCompile(`/(?:tags?|categor(?:y|ies)|authors?|topics?|users?|people)/|/~[^/]+/?$|\.bib$`)
)

// itemPublished prefers a date that the markup points out to one in the text.
func itemPublished(tree *html.Node, text string) time.Time {
	for n := range tree.Descendants() {
		if date := machineDate(attribute(n, "datetime")); !date.IsZero() {
			return date
		}
		if n.Type == html.ElementNode && slices.Contains(listNameWords(attribute(n, attrClass)), "date") && n.FirstChild != nil {
			if date, ok := findItemDate(n.FirstChild.Data); ok && strings.Contains(text, strings.TrimSpace(n.FirstChild.Data)) {
				return date.time
			}
		}
	}
	// Deep inside a long text, a date is more likely one that the text speaks of.
	const near = 300
	date, ok := findItemDate(text[:min(len(text), near)])
	if lastLine := text[strings.LastIndex(text, "\n")+1:]; !ok && len(lastLine) < near {
		date, _ = findItemDate(lastLine)
	}
	return date.time
}
