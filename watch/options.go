package watch

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pagefeed/filter"
	"pagefeed/internal/watchlist/duration"
	"pagefeed/internal/watchlist/hours"
	"pagefeed/internal/watchlist/wikitext"
)

const (
	maxOptionBytes = 8 << 10 // for one value, and for all of a link's together
	maxRepeats     = 200     // of ignore=, and of mask=
)

var (
	optionKeys = []string{
		"mode", "item", "select", "xpath", "jq", "ignore", "mask", "only", "when", "unless", "below", "above",
		"every", "during", "name", "id", "updates", "render", "wait", "auth", "charset",
	}

	errUnknownOption = errors.New("unknown option")

	numberPattern = regexp.MustCompile(`^[-+]?(?:\d+\.?\d*|\.\d+)$`)
)

// settings are all that tags and options can say, on a heading or on a link.
type settings struct {
	options  Options
	schedule Schedule
	name     string
}

// set applies a tag or an option. An empty value undoes what a heading set.
// After an error, s must be thrown away.
func (s *settings) set(word wikitext.Word) (err error) {
	// A no-break space looks like a space, but a selector would take it for a letter.
	value := strings.ReplaceAll(word.Value, "\u00a0", " ")
	o, f := &s.options, &s.options.Filter
	switch {
	case word.Tag:
		f.NoLinks = f.NoLinks || word.Key == "nolinks"
		f.NoImages = f.NoImages || word.Key == "noimgs"
		f.NoHTML = f.NoHTML || word.Key == "nohtml"
		return nil
	case !isOption(word.Key):
		return errUnknownOption
	case word.Fault != "":
		return errors.New(word.Fault)
	case len(value) > maxOptionBytes:
		return fmt.Errorf("its value is longer than %d bytes; shorten it", maxOptionBytes)
	}
	var choice string
	switch word.Key {
	case "mode":
		choice, err = oneOf(value, "auto", "text", "exact", "items")
		if f.Mode = filter.Mode(strings.TrimPrefix(choice, "auto")); f.Mode != filter.ModeItems {
			f.Item = ""
		}
	case "item":
		if f.Item, err = value, checkSelector(value); value != "" {
			f.Mode = filter.ModeItems
		}
	case "select":
		f.Select, err = value, checkSelector(value)
	case "xpath":
		f.XPath, err = value, check(filter.Options{XPath: value}, `write it like xpath="//main//h2"`)
	case "jq":
		f.JQ, err = value, check(filter.Options{JQ: value}, `write it like jq=".items[].name"`)
	case "ignore":
		f.Ignore, err = repeat(f.Ignore, value, checkSelector)
	case "mask":
		f.Mask, err = repeat(f.Mask, value, checkPattern)
	case "charset":
		f.Charset, err = value, check(filter.Options{Charset: value}, "use a name such as utf-8, windows-1252 or shift_jis")
	case "only":
		choice, err = oneOf(value, "added", "all")
		o.OnlyAdded = choice == "added"
	case "when":
		o.When, err = value, checkPattern(value)
	case "unless":
		o.Unless, err = value, checkPattern(value)
	case "below":
		o.Below, err = readNumber(value)
	case "above":
		o.Above, err = readNumber(value)
	case "id":
		o.ID, err = oneOf(value, "guid", "link", "title")
	case "updates":
		choice, err = oneOf(value, "yes", "no")
		o.Updates = choice == "yes"
	case "render":
		choice, err = oneOf(value, "browser", "http")
		if o.Browser = choice == "browser"; !o.Browser {
			o.Wait = ""
		}
	case "wait":
		o.Wait, err = value, checkSelector(value)
		o.Browser = o.Browser || value != ""
	case "auth":
		o.Auth = value
	case "name":
		if s.name = Name(value); s.name == "" && value != "" {
			err = errors.New("a name needs a letter or a digit; add one")
		}
	case "every":
		err = s.schedule.setEvery(value)
	case "during":
		s.schedule.During = strings.Join(strings.Fields(value), " ")
		_, err = hours.Parse(value)
	}
	return err
}

func (s *Schedule) setEvery(value string) (err error) {
	if s.Every = 0; value == "" {
		return nil
	}
	if s.Every, err = duration.Parse(value); err == nil && s.Every == 0 {
		return errors.New("an interval cannot be zero; write it like 30m or 2d")
	}
	return err
}

func isOption(key string) bool {
	return slices.Contains(optionKeys, key)
}

func oneOf(value string, choices ...string) (string, error) {
	if choice := strings.ToLower(value); choice == "" || slices.Contains(choices, choice) {
		return choice, nil
	}
	last := len(choices) - 1
	return "", fmt.Errorf("%.40q is not a choice; use %s or %s", value, strings.Join(choices[:last], ", "), choices[last])
}

// repeat adds to values without changing them, as they may be a heading's.
func repeat(values []string, value string, check func(string) error) ([]string, error) {
	switch {
	case value == "":
		return nil, nil
	case slices.Contains(values, value):
		return values, nil
	case len(values) == maxRepeats:
		return nil, fmt.Errorf("it is given more than %d times; join some of them", maxRepeats)
	}
	return append(slices.Clip(values), value), check(value)
}

func checkSelector(selector string) error {
	return check(filter.Options{Select: selector}, `write it like "div.price" or "#main li"`)
}

func checkPattern(pattern string) error {
	return check(filter.Options{Mask: []string{pattern}}, `put \ before a symbol that stands for itself, and use no look-around or back-reference`)
}

func check(o filter.Options, fix string) error {
	if err := o.Validate(); err != nil {
		return fmt.Errorf("%.200s; %s", err.Error(), fix)
	}
	return nil
}

func readNumber(value string) (*float64, error) {
	if value == "" {
		return nil, nil
	}
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || !numberPattern.MatchString(value) {
		return nil, fmt.Errorf("%.40q is not a plain number; write it like 1299.50, with no comma or currency", value)
	}
	return &number, nil
}
