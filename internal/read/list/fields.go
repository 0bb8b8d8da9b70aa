package list

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/page"
)

// The items of a list come from one template, so their titles stand in one field of it and their
// addresses are built alike. What is doubtful in one item is settled by the average of all.

// field names the place of an element in its template: its class, the tags above it, and its column in a table.
func field(n *html.Node) string {
	const mostLevels, mostColumns = 24, 24
	var name strings.Builder
	class, _, _ := strings.Cut(page.Attribute(n, page.AttrClass), " ")
	name.WriteString(class)
	for level := 0; n != nil && level < mostLevels; n, level = n.Parent, level+1 {
		name.WriteString(" " + n.Data)
		for cell, i := n, 0; n.DataAtom == atom.Td && cell != nil && i < mostColumns; cell, i = cell.PrevSibling, i+1 {
			name.WriteByte('|')
		}
	}
	return name.String()
}

// average returns for each key the mean, over all items, of the best score among an item's parts with that key.
func average[Part candidate | claim](items [][]Part, score func(Part) float64, key func(Part) string) map[string]float64 {
	means, best := map[string]float64{}, map[string]float64{}
	for _, parts := range items {
		clear(best)
		for _, part := range parts {
			best[key(part)] = max(best[key(part)], score(part))
		}
		for k, s := range best {
			means[k] += s / float64(len(items))
		}
	}
	return means
}

// count returns how many of the signs hold.
func count(signs ...bool) (n int) {
	for _, sign := range signs {
		if sign {
			n++
		}
	}
	return n
}
