package item

import (
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/page"
)

// link returns the title's link, or else the one that most likely leads to
// the item itself, or else the item's place on the page.
func (r Reader) link(nodes []*html.Node, tree, titleNode *html.Node, title string, blocks []document.Block) string {
	for n := titleNode; n != nil; n = n.Parent {
		if href := page.Attribute(n, page.AttrHref); IsWebLink(href) {
			return href
		}
	}
	own := *r.base
	own.Fragment, own.RawFragment = "", ""
	const mostLinks = 6
	best, bestRank, links := "", 0, 0
	anchor := ownAnchor(nodes[0], title)
	passing := linksInPassing(tree, titleNode, blocks, anchor != "")
	for _, block := range blocks {
		links += len(block.Links)
	}
	for _, block := range blocks {
		for _, link := range block.Links {
			label, rank := block.Text[link.Start:link.End], 2
			switch {
			case !IsWebLink(link.URL):
				continue
			case len(label)*2 > len(title) && (strings.Contains(title, label) || strings.Contains(label, title)):
				rank = 1000
			case strings.HasPrefix(link.URL, own.String()+"#"):
				continue
			case titleNode != nil && endsInTitle(link.URL, title):
				rank = 950
			case ButtonLabel().MatchString(label), strings.Contains(link.URL, "doi.org/10."):
				rank = 900
			case passing[link.URL], links > mostLinks, (links > 1 || link.Start > 0) && titleWords(label) > 1 && isOnlyNames(label) && CitationStart().MatchString(block.Text):
				continue // one of many in a long text, or an author's page
			case asideFromItem().MatchString(label) || IsAboutOthers(link.URL):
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
	if best == "" && anchor != "" {
		own.Fragment = anchor
		return own.String()
	}
	return best
}

// endsInTitle reports whether the last part of an address's path is made from a title.
func endsInTitle(address, title string) bool {
	address, _, _ = strings.Cut(address, "?")
	return MatchesAddress(title, path.Base(address))
}

// IsWebLink reports whether an absolute address is http or https.
func IsWebLink(link string) bool {
	return strings.HasPrefix(link, "https://") || strings.HasPrefix(link, "http://")
}

var (
	// ButtonLabel matches the words of a link that leads to an item without naming it.
	ButtonLabel = plain.Pattern(`(?i)^\PL*(?:(?:read|learn|find out|see) more|more(?: info\w*| details)?|view(?: details| job)?|read\b|continue reading|full (?:story|text|article)|details|permalink|link|` +
		`announcement|release notes|apply(?: now)?|\.?pdf|doi\b.*|arxiv\b.*|paper|preprint|abstract|html|https?|mehr|weiterlesen|lire la suite|leer más|подробнее)\PL*$`)
	asideFromItem = plain.Pattern(`(?i)^\PL*(?:bib|bibtex|cite|share|edit|comments?|reply|slides|poster)\PL*$`)
	asideAddress  = plain.Pattern(`/(?:tags?|categor(?:y|ies)|authors?|users?|members?|profiles?|people|u|taxonomy|labels?)/|[?&;]\w+=(?:view)?profile|/member(?:list)?\.php|^(?:\w+://[^/]+)?/topics?/[\w-]{1,15}/?$|/~[^/]+/?$|\.bib$|` +
		`/(?:share|sharer|intent|login)\b.*\?|[?&]add-to-cart=`)
)

// linksInPassing returns the addresses that an item with a heading only
// mentions: those in its bullets and, if it has a place of its own to lead to,
// those in its sentences. The first bug in a release's notes is not the release.
func linksInPassing(tree, titleNode *html.Node, blocks []document.Block, hasAnchor bool) map[string]bool {
	if titleNode == nil || !page.IsHeading(titleNode.DataAtom) {
		return nil
	}
	passing := map[string]bool{}
	var visit func(n *html.Node, inBullet bool)
	visit = func(n *html.Node, inBullet bool) {
		if inBullet && n.DataAtom == atom.A {
			passing[page.Attribute(n, page.AttrHref)] = true
		}
		for child := range n.ChildNodes() {
			visit(child, inBullet || n.DataAtom == atom.Li && n.Parent != tree)
		}
	}
	visit(tree, false)
	for _, block := range blocks {
		for _, link := range block.Links {
			switch label := block.Text[link.Start:link.End]; {
			case hasAnchor && len(block.Text) > 2*len(label):
				passing[link.URL] = true
			case !hasAnchor && label == block.Text && titleWords(label) <= 2: // buttons are often marked up as bullets
				delete(passing, link.URL)
			}
		}
	}
	return passing
}

// ownAnchor returns the id at the start of an item that is made from its title.
// Any other, such as "id3", may go to another item when the list grows.
func ownAnchor(head *html.Node, title string) string {
	const shortest, mostNodes = 3, 8
	title = lettersAndDigits(title)
	opening := []*html.Node{head}
	for n := range head.Descendants() {
		if opening = append(opening, n); len(opening) == mostNodes {
			break
		}
	}
	for _, n := range opening {
		id := page.Attribute(n, page.AttrID)
		if bare := lettersAndDigits(id); len(bare) >= shortest && len(bare)*2 >= len(title) && strings.Contains(title, bare) {
			return id
		}
	}
	return ""
}

// lettersAndDigits returns those of text, in lower case.
func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// SameWords reports whether two texts have the same letters and digits, and some.
func SameWords(a, b string) bool {
	a = lettersAndDigits(a)
	return a != "" && a == lettersAndDigits(b)
}

// MatchesAddress reports whether most words of a text, and at least two, are in an address.
func MatchesAddress(text, address string) bool {
	address, _ = url.PathUnescape(address)
	address = strings.ToLower(address)
	words, shared := slices.Compact(wordsOfName(strings.ToLower(text))), 0
	for _, word := range words {
		if strings.Contains(address, word) {
			shared++
		}
	}
	return shared > 1 && shared*3 > len(words)*2
}

// Links yields the links in and around nodes.
func Links(nodes []*html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		if outer := nodes[0].Parent; outer != nil && outer.DataAtom == atom.A && !yield(outer) {
			return
		}
		for _, top := range nodes {
			if top.DataAtom == atom.A && !yield(top) {
				return
			}
			for n := range top.Descendants() {
				if n.DataAtom == atom.A && !yield(n) {
					return
				}
			}
		}
	}
}

// IsAboutOthers reports whether an address is that of a tag, a category or a person, which items mention.
func IsAboutOthers(address string) bool { return asideAddress().MatchString(address) }
