package watch

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"pagefeed/filter"
	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/duration"
)

const (
	maxOptionBytes = 8 << 10 // for one value, and for all of a link's together
	maxRepeats     = 200     // of one option
	maxPages       = 20
	maxScrolls     = 20
)

var (
	numberPattern = plain.Pattern(`^[-+]?(?:\d+\.?\d*|\.\d+)$`)
	wordPattern   = plain.Pattern(`^[\pL\d]+$`)
)

func (s *Schedule) setEvery(value string) (err error) {
	if s.Every = 0; value == "" {
		return nil
	}
	if s.Every, err = duration.Parse(value); err == nil && s.Every == 0 {
		return errors.New("an interval cannot be zero; write it like 30m or 2d")
	}
	return err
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

func anyText(string) error { return nil }

func checkSelector(selector string) error {
	return check(filter.Options{Select: selector}, `write it like "div.price" or "#main li"`)
}

// checkElement is checkSelector, but refuses a plain word that names no HTML element,
// as in "title=Publications".
func checkElement(selector string) error {
	if wordPattern().MatchString(selector) && atom.Lookup([]byte(strings.ToLower(selector))) == 0 {
		return fmt.Errorf(`%.40q is not a CSS selector for any element; write it like "h2" or "a.more"`, selector)
	}
	return checkSelector(selector)
}

func checkXPath(expression string) error {
	return check(filter.Options{XPath: expression}, `write it like xpath="//main//h2"`)
}

func checkQuery(query string) error {
	return check(filter.Options{JQ: query}, `write it like jq=".items[].name"`)
}

func checkPattern(pattern string) error {
	return check(filter.Options{Mask: []string{pattern}}, `put \ before a symbol that stands for itself, and use no look-around or back-reference`)
}

func checkCharset(name string) error {
	return check(filter.Options{Charset: name}, "use a name such as utf-8, windows-1252 or shift_jis")
}

func check(o filter.Options, fix string) error {
	if err := o.Validate(); err != nil {
		return fmt.Errorf("%.200s; %s", err.Error(), fix)
	}
	return nil
}

// checkStep accepts an amount or a percentage above zero.
func checkStep(value string) error {
	if step, err := readNumber(strings.TrimSuffix(value, "%")); err != nil || step == nil || *step <= 0 || value[0] == '+' {
		return fmt.Errorf("%.40q is not an amount or a percentage above zero; write it like 5, 2.50 or 10%%", value)
	}
	return nil
}

func readNumber(value string) (*float64, error) {
	if value == "" {
		return nil, nil
	}
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || !numberPattern().MatchString(value) {
		return nil, fmt.Errorf("%.40q is not a plain number; write it like 1299.50, with no comma or currency", value)
	}
	return &number, nil
}

func readCount(value string, most int) (int, error) {
	if value == "" {
		return 0, nil
	}
	count, err := strconv.Atoi(value)
	if err != nil || count < 1 || count > most {
		return 0, fmt.Errorf("%.40q is not a whole number from 1 to %d", value, most)
	}
	return count, nil
}
