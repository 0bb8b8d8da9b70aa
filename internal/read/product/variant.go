package product

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"pagefeed/internal/amount"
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

// variant returns the offer that variant= or else the address names, or nil. shown is the page's own price.
func (s *shop) variant(name string, shown *amount.Amount) (*offer, error) {
	if name != "" {
		return byName(name, s.declared, s.scriptedOffers(shown), s.choices(shown))
	}
	if s.address.RawQuery == "" {
		return nil, nil
	}
	named := byAddress(s.declared, s.address)
	if len(named) == 0 {
		named = byAddress(s.scriptedOffers(shown), s.address)
	}
	if len(named) == 1 && named[0].price != nil {
		return &named[0], nil
	}
	return nil, nil
}

// byName returns the offer that variant= names, from the first source that has it.
// Whole words count for more than letters, so that "L" is not taken for "XL".
func byName(variant string, sources ...[]offer) (*offer, error) {
	const fewest = 3 // bytes that may stand inside a word
	for _, holds := range []func(name string) bool{
		func(name string) bool { return strings.Contains(words(name), words(variant)) },
		func(name string) bool {
			return len(variant) >= fewest && strings.Contains(strings.ToLower(name), strings.ToLower(variant))
		},
	} {
		for _, offers := range sources {
			// Of "Large" and "Extra Large", the shorter is meant.
			var best *offer
			shortest := math.MaxInt
			for _, o := range offers {
				for _, name := range o.names {
					if len(name) < shortest && holds(name) {
						best, shortest = &o, len(name)
					}
				}
			}
			if best != nil {
				return best, nil
			}
		}
	}
	var names []string
	for _, o := range slices.Concat(sources...) {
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

// words returns the words of a text in lower case, with a space on both sides of each. "Men's" is one word, and not a size S.
func words(text string) string {
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' && r != '’' }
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
