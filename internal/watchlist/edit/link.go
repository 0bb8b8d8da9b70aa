package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/wikitext"
	"pagefeed/watch"
)

// Link is one link of the list. It holds the link's own words only, so that an
// edit never copies a heading's options into the line.
type Link struct {
	URL, Title string
	Group      string // the title of the heading above it

	titleWords []wikitext.Word // as they are written, which is kept while Title is the same
	options    []wikitext.Word // and tags
}

// ParseLink reads the first link of wikitext. Without one it returns the zero Link.
func ParseLink(text string) Link {
	for e := range wikitext.Scan(text) {
		if e.Kind != wikitext.Link {
			continue
		}
		l := Link{URL: e.URL, Title: wikitext.Title(e.Words)}
		for _, word := range e.Words {
			if word.Key == "" {
				l.titleWords = append(l.titleWords, word)
			} else {
				l.options = append(l.options, word)
			}
		}
		return l
	}
	return Link{}
}

// Describe replaces the title, tags and options with those of a description. Entities
// are decoded, so that a title can hold a tag's name; nothing else in it is markup.
func (l *Link) Describe(description string) error {
	words := wikitext.Words(strings.ReplaceAll(wikitext.Literal(plain.Line(description)), "&#38;", "&"))
	l.Title, l.options = wikitext.Title(words), nil
	return l.AddWords(slices.DeleteFunc(words, func(word wikitext.Word) bool { return word.Key == "" }))
}

// AddWords adds tags and options that a person has typed.
func (l *Link) AddWords(words []wikitext.Word) error {
	for _, word := range words {
		switch {
		case word.Key == "":
			return InvalidError(fmt.Sprintf(`%.40q is neither a tag nor an option; write it like nolinks or when="in stock"`, word.Raw))
		case word.Fault != "":
			return InvalidError(word.Key + "=: " + word.Fault)
		case word.Tag:
			l.options = append(slices.Clip(l.options), word)
		default:
			l.Add(word.Key, word.Value)
		}
	}
	return nil
}

// Options returns the link's tags and options, in the order in which they are written.
func (l Link) Options() []wikitext.Word {
	return slices.Clone(l.options)
}

// Get returns the values that the link gives an option.
func (l Link) Get(key string) []string {
	var values []string
	for _, word := range l.options {
		if word.Key == key {
			values = append(values, word.Value)
		}
	}
	return values
}

// Add adds an option, unless the link has it with this value.
func (l *Link) Add(key, value string) {
	if !slices.Contains(l.Get(key), value) {
		l.options = append(slices.Clip(l.options), wikitext.Word{Key: key, Value: value, Raw: wikitext.Option(key, value)})
	}
}

// Set replaces an option's values. With none it removes the option, or the tag of that name.
func (l *Link) Set(key string, values ...string) {
	var from Link
	for _, value := range values {
		from.Add(key, value)
	}
	l.copyOption(key, from)
}

// copyOption takes an option from another link, and keeps its place among the words.
func (l *Link) copyOption(key string, from Link) {
	hasKey := func(word wikitext.Word) bool { return word.Key == key }
	at := slices.IndexFunc(l.options, hasKey)
	if at < 0 {
		at = len(l.options)
	}
	words := slices.DeleteFunc(from.Options(), func(word wikitext.Word) bool { return !hasKey(word) })
	l.options = slices.Insert(slices.DeleteFunc(l.Options(), hasKey), at, words...)
}

// Apply makes in l the changes that turned before into after, and names those
// that overwrite a different change in l.
func (l *Link) Apply(before, after Link) (clashes []string) {
	field := func(name string, now *string, was, wanted string) {
		if was == wanted {
			return
		}
		if *now != was && *now != wanted {
			clashes = append(clashes, name)
		}
		*now = wanted
	}
	field("address", &l.URL, before.URL, after.URL)
	field("name", &l.Title, before.Title, after.Title)
	if !SameGroup(l.Group, after.Group) {
		field("group", &l.Group, before.Group, after.Group)
	}
	for _, word := range slices.Concat(after.options, before.options) {
		now, was, wanted := l.Get(word.Key), before.Get(word.Key), after.Get(word.Key)
		if slices.Equal(was, wanted) || slices.Equal(now, wanted) {
			continue
		}
		if !slices.Equal(now, was) {
			clashes = append(clashes, word.Key+"=")
		}
		l.copyOption(word.Key, after)
	}
	return clashes
}

// Equal reports whether two links say the same, however they are spelt.
func (l Link) Equal(other Link) bool {
	differs := func(word wikitext.Word) bool { return !slices.Equal(l.Get(word.Key), other.Get(word.Key)) }
	return l.URL == other.URL && l.Title == other.Title && l.Group == other.Group && !slices.ContainsFunc(slices.Concat(l.options, other.options), differs)
}

// Description returns the title, tags and options as Describe takes them.
func (l Link) Description() string {
	words := []string{wikitext.Escape(l.Title)}
	for _, word := range l.options {
		words = append(words, word.Spelling())
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

// String returns the link as wikitext.
func (l Link) String() string {
	parts, words := []string{"[" + wikitext.Address(l.URL)}, l.options
	if wikitext.Title(l.titleWords) == l.Title {
		words = slices.Concat(l.titleWords, words)
	} else if title := wikitext.Escape(plain.Line(l.Title)); title != "" {
		parts = append(parts, title)
	}
	for _, word := range words {
		parts = append(parts, word.Spelling())
	}
	return strings.Join(parts, " ") + "]"
}

// CleanAddress encodes what a link's address cannot hold, or says what is wrong with it.
func (l *Link) CleanAddress() error {
	bare, err := watch.Link(l.URL)
	if err != nil {
		return InvalidError(err.Error())
	}
	l.URL = ParseLink(bare).URL
	return nil
}

// SameGroup reports whether two titles mean one heading.
func SameGroup(a, b string) bool {
	return cmp.Or(watch.Name(a), a) == cmp.Or(watch.Name(b), b)
}
