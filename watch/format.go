package watch

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"pagefeed/internal/watchlist/duration"
	"pagefeed/internal/watchlist/wikitext"
)

// String returns the watch as wikitext: one line, with a link for each schedule.
// Parsing it gives the watch again, but for Groups and Line.
func (w Watch) String() string {
	words := []string{wikitext.Address(w.URL), wikitext.Escape(w.Title), w.Options.String()}
	if w.Feed != "" && w.Feed != Name(w.Title) {
		words = append(words, wikitext.Option("name", w.Feed))
	}
	if len(w.Schedules) == 0 {
		return bracket(words)
	}
	links := make([]string, len(w.Schedules))
	for i, schedule := range w.Schedules {
		links[i] = bracket(slices.Concat(words, schedule.words()))
	}
	return strings.Join(links, " ")
}

func (s Schedule) words() []string {
	var words []string
	if s.Every > 0 {
		words = append(words, wikitext.Option("every", duration.Format(s.Every)))
	}
	if s.During != "" {
		words = append(words, wikitext.Option("during", s.During))
	}
	return words
}

func bracket(words []string) string {
	return "[" + strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ") + "]"
}

// Tags returns the tags that are set, in alphabetical order. It is never nil.
func (o Options) Tags() []string {
	tags := []string{}
	if o.Filter.NoHTML {
		tags = append(tags, "nohtml")
	}
	if o.Filter.NoImages {
		tags = append(tags, "noimgs")
	}
	if o.Filter.NoLinks {
		tags = append(tags, "nolinks")
	}
	return tags
}

// String returns the tags and options as wikitext, always in the same order.
func (o Options) String() string {
	if reflect.ValueOf(&o).Elem().IsZero() { // as on most lines
		return ""
	}
	return writeOptions(o)
}

func writeOptions(o Options) string {
	words := o.Tags()
	for i := range allOptions {
		for _, value := range allOptions[i].written(&o) {
			if value != "" {
				words = append(words, wikitext.Option(allOptions[i].key, value))
			}
		}
	}
	return strings.Join(words, " ")
}

func formatNumber(number *float64) string {
	if number == nil {
		return ""
	}
	return strconv.FormatFloat(*number, 'f', -1, 64)
}

// Link makes the wikitext of one watch from plain text, such as a command line.
// A word that starts with an option's key is that one option, spaces and all:
// `select=div p`. Other words are split as a description is. Anything that Parse
// would report, even as a warning, is an error.
func Link(url string, words ...string) (string, error) {
	address, _, err := readAddress(strings.TrimSpace(url))
	if err != nil {
		return "", err
	}
	parts := []string{wikitext.Address(address)}
	for _, word := range words {
		parts = append(parts, linkWords(word)...)
	}
	text := bracket(parts)
	if problems := Parse(text, ParseOptions{}).Problems; len(problems) > 0 {
		return "", errors.New(problems[0].Message)
	}
	return text, nil
}

func linkWords(text string) []string {
	key, value, isPair := strings.Cut(text, "=")
	if isPair && isOption(key) && strings.IndexAny(value, `"“”„`) != 0 {
		return []string{wikitext.Option(key, value)}
	}
	oneLine := strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(text)
	words := wikitext.Words(wikitext.Literal(oneLine))
	parts := make([]string, len(words))
	for i, word := range words {
		if word.Key == "" || word.Tag || word.Fault != "" {
			parts[i] = word.Raw
		} else {
			parts[i] = wikitext.Option(word.Key, word.Value)
		}
	}
	return parts
}
