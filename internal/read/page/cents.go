package page

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/amount"
	"pagefeed/internal/plain"
)

var centsClass = plain.Pattern(`(?i)fraction|cents?\b|decimal|minor|penn[yi]|pence|sup\b`)

// NamesCents reports whether a class marks the decimals of a price.
func NamesCents(class string) bool { return centsClass().MatchString(class) }

// centsMark returns the decimal mark that a style sheet stands in for, if n holds the
// cents of the price that line ends with, as in $29<sup>99</sup>. Otherwise it returns "".
func centsMark(line []byte, n *html.Node) string {
	if len(line) == 0 || line[len(line)-1]-'0' > 9 || n.FirstChild == nil || n.FirstChild.Type != html.TextNode {
		return ""
	}
	cents := strings.TrimSpace(n.FirstChild.Data)
	if len(cents) < 2 || cents[0]-'0' > 9 || cents[1]-'0' > 9 || len(cents) > 2 && !amount.IsSign(strings.TrimSpace(cents[2:])) {
		return ""
	}
	const reach = 24 // bytes
	before, mark := string(line[max(0, len(line)-reach):]), "."
	whole := before[len(strings.TrimRight(before, "0123456789.,")):]
	if at := strings.LastIndexAny(whole, ".,"); at >= 0 && len(whole)-at != len(".000") {
		return "" // it has its decimals
	} else if strings.Contains(whole, ".") {
		mark = ","
	}
	// Without a currency, 10<sup>12</sup> is a power.
	found := amount.Find(before+mark+cents+textAfter(n), amount.Hints{})
	for _, f := range found {
		if f.IsMoney() && f.Start < len(before) && f.End > len(before) {
			return mark
		}
	}
	if NamesCents(Attribute(n, AttrClass)) && n.DataAtom != atom.Sup {
		return mark
	}
	return ""
}

// textAfter returns the start of the text that follows n directly.
func textAfter(n *html.Node) string {
	text := ""
	for next, seen := skipBlanks(n.NextSibling), 0; next != nil && seen < 2; next, seen = skipBlanks(next.NextSibling), seen+1 {
		inner := next
		if first := skipBlanks(next.FirstChild); first != nil && !Unseen(next) {
			inner = first
		}
		if inner.Type == html.TextNode {
			words := strings.TrimSpace(inner.Data)
			text += " " + words[:min(len(words), 200)]
		}
	}
	return text
}
