package product

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"pagefeed/internal/plain"
	"pagefeed/internal/read/page"
)

// mainOffers returns the offers of the listings that are named like the page.
// A page may declare its product twice, or once for each variant.
func mainOffers(listings []listing, heading string) (name string, offers []offer) {
	const alike, unlike = 0.15, 0.4
	best := 0.0
	for _, l := range listings {
		if score := likeness(l.name, heading); score > best || name == "" {
			best, name = score, l.name
		}
	}
	if best < unlike && slices.ContainsFunc(listings, func(l listing) bool { return l.name != name && l.name != "" }) && len(listings) > 2 {
		return "", nil // the page lists them
	}
	for _, l := range listings {
		if l.name == "" && (len(listings) <= 2 || name == "") || likeness(l.name, heading) >= best-alike {
			offers = append(offers, l.offers...)
		}
	}
	return name, offers
}

// byVariant returns the offers that variant= names. A whole name counts for more than
// words of one, and those for more than letters, so that "L" is not taken for "XL".
func byVariant(offers []offer, variant string) ([]offer, error) {
	for _, holds := range []func(name string) bool{
		func(name string) bool { return strings.EqualFold(name, variant) },
		func(name string) bool { return strings.Contains(words(name), words(variant)) },
		func(name string) bool { return strings.Contains(strings.ToLower(name), strings.ToLower(variant)) },
	} {
		if found := keep(offers, func(o offer) bool { return slices.ContainsFunc(o.names, holds) }); len(found) > 0 {
			// Of "Large" and "Extra Large", the shorter is meant.
			length := func(o offer) int { return len(o.names[slices.IndexFunc(o.names, holds)]) }
			return []offer{slices.MinFunc(found, func(a, b offer) int { return cmp.Compare(length(a), length(b)) })}, nil
		}
	}
	var names []string
	for _, o := range offers {
		if name := o.name(); name != "" && !slices.Contains(names, name) && len(names) < 8 {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("variant=%q matches nothing, since the page names no offers; use the variant's own address, or select=", variant)
	}
	return nil, fmt.Errorf("variant=%q matches none of the page's offers, such as %s", variant, plain.Cut(strings.Join(names, "; "), 250))
}

// byAddress returns the offers that the page's address names, or nil if it names all or none.
func byAddress(offers []offer, address *url.URL) []offer {
	query := address.Query()
	named := keep(offers, func(o offer) bool {
		for _, values := range query {
			if slices.Contains(o.names, values[0]) {
				return true
			}
		}
		target, err := address.Parse(o.url)
		if o.url == "" || err != nil || target.Fragment != "" && target.Fragment != address.Fragment {
			return false
		}
		for key, values := range target.Query() {
			if query.Get(key) != values[0] {
				return false
			}
		}
		return target.RawQuery != "" || target.Path == address.Path
	})
	// An offer with the page's plain address is the product as a whole.
	if exact := keep(named, func(o offer) bool { return strings.Contains(o.url, "?") }); len(exact) > 0 {
		named = exact
	}
	if len(named) == len(offers) {
		return nil
	}
	return named
}

// bySelection returns the offers whose names hold what the page's menus and radio buttons have selected, or else all.
func (s *shown) bySelection(offers []offer) []offer {
	const maxChoices = 20
	seen := 0
	for _, b := range s.boxes {
		if len(offers) < 2 || seen == maxChoices || !hasAttribute(b.node, "selected") && !hasAttribute(b.node, "checked") {
			continue
		}
		seen++
		label := cmp.Or(s.textOf(b), page.Attribute(b.node, "value"))
		if !strings.ContainsFunc(label, unicode.IsLetter) {
			continue // a quantity
		}
		if found := keep(offers, func(o offer) bool { return strings.Contains(words(o.name()), words(label)) }); len(found) > 0 {
			offers = found
		}
	}
	return offers
}

// words returns the words of a text in lower case, with a space on both sides of each.
func words(text string) string {
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), apart), " ") + " "
}

func (o offer) name() string {
	if len(o.names) == 0 {
		return ""
	}
	return o.names[0]
}

func keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !wanted(one) })
}
