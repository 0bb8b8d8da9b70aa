package watch

import (
	"errors"
	"strconv"
	"strings"

	"pagefeed/filter"
	"pagefeed/internal/watchlist/hours"
)

// An option is one KEY=VALUE of a link or a heading.
type option struct {
	key string
	// set reads a value. An empty one undoes what a heading set.
	set func(s *settings, value string) error
	// value returns what set would read to give these options. An option that can be
	// repeated has values instead. One that is not part of Options has neither.
	value  func(o *Options) string
	values func(o *Options) []string
	isText bool // its value is free text, which counts towards maxOptionBytes
	// A list written for a release without this option may hold its key by chance, as in
	// "Paper by=Smith". So a mistake in a lenient option is a warning, not an error.
	lenient bool
	needs   *need
}

// A need is the kind of watch that an option suits.
type need struct {
	met    func(o *Options) bool
	advice string
}

var (
	needsPrice = &need{func(o *Options) bool { return o.Filter.Mode == filter.ModePrice }, "it works only with mode=price"}
	needsList  = &need{func(o *Options) bool { return o.Filter.Mode == filter.ModeItems }, "it works only with mode=items"}
	needsItems = &need{func(o *Options) bool {
		return o.Filter.Mode != filter.ModePrice && o.Filter.Mode != filter.ModeExact
	}, "it works only on lists and feeds"}
	needsBrowser = &need{func(o *Options) bool { return o.Browser }, "it does not work with render=http"}
)

// allOptions is in the order in which options are written. Stored lines depend on
// that order, so an option never moves.
var allOptions = []option{
	{key: "mode", set: setMode, value: func(o *Options) string { return when(o.Filter.Item == "", string(o.Filter.Mode)) }},
	{key: "item", isText: true, set: setItem, value: func(o *Options) string { return o.Filter.Item }},
	textOption("select", checkSelector, func(o *Options) *string { return &o.Filter.Select }),
	textOption("xpath", checkXPath, func(o *Options) *string { return &o.Filter.XPath }),
	textOption("jq", checkQuery, func(o *Options) *string { return &o.Filter.JQ }),
	repeatedOption("ignore", checkSelector, func(o *Options) *[]string { return &o.Filter.Ignore }),
	repeatedOption("mask", checkPattern, func(o *Options) *[]string { return &o.Filter.Mask }),
	textOption("charset", checkCharset, func(o *Options) *string { return &o.Filter.Charset }),
	{key: "only", set: setOnly, value: only},
	textOption("when", checkPattern, func(o *Options) *string { return &o.When }),
	textOption("unless", checkPattern, func(o *Options) *string { return &o.Unless }),
	numberOption("below", func(o *Options) **float64 { return &o.Below }),
	numberOption("above", func(o *Options) **float64 { return &o.Above }),
	{key: "id", set: setID, value: func(o *Options) string { return o.ID }},
	yesOption("updates", func(o *Options) *bool { return &o.Updates }),
	{key: "render", set: setRender, value: func(o *Options) string { return when(o.Browser, "browser") }},
	textOption("wait", checkSelector, func(o *Options) *string { return &o.Wait }).inBrowser(),
	textOption("auth", anyText, func(o *Options) *string { return &o.Auth }),

	textOption("variant", anyText, func(o *Options) *string { return &o.Filter.Variant }).suiting(needsPrice),
	textOption("by", checkStep, func(o *Options) *string { return &o.By }).suiting(needsPrice),
	textOption("title", checkElement, func(o *Options) *string { return &o.Filter.ItemTitle }).suiting(needsList),
	textOption("link", checkElement, func(o *Options) *string { return &o.Filter.ItemLink }).suiting(needsList),
	textOption("date", checkElement, func(o *Options) *string { return &o.Filter.ItemDate }).suiting(needsList),
	countOption("pages", maxPages, func(o *Options) *int { return &o.Pages }).suiting(needsList),
	yesOption("full", func(o *Options) *bool { return &o.Full }).suiting(needsItems),
	repeatedOption("click", checkElement, func(o *Options) *[]string { return &o.Click }).inBrowser().suiting(needsBrowser),
	countOption("scroll", maxScrolls, func(o *Options) *int { return &o.Scroll }).inBrowser().suiting(needsBrowser),
	yesOption("private", func(o *Options) *bool { return &o.Private }).suiting(nil),

	{key: "every", set: func(s *settings, value string) error { return s.schedule.setEvery(value) }},
	{key: "during", set: setDuring},
	{key: "name", set: setName},
}

// findOption returns the option with a key, or nil.
func findOption(key string) *option {
	for i := range allOptions {
		if allOptions[i].key == key {
			return &allOptions[i]
		}
	}
	return nil
}

func isOption(key string) bool { return findOption(key) != nil }

// written returns the option's values in o, as they are written on a line.
func (opt *option) written(o *Options) []string {
	if opt.values != nil {
		return opt.values(o)
	}
	if opt.value == nil || opt.value(o) == "" {
		return nil
	}
	return []string{opt.value(o)}
}

// suiting makes the option lenient, and limits it to one kind of watch unless needs is nil.
func (opt option) suiting(needs *need) option {
	opt.lenient, opt.needs = true, needs
	return opt
}

// inBrowser makes the option imply render=browser.
func (opt option) inBrowser() option {
	set := opt.set
	opt.set = func(s *settings, value string) error {
		s.options.Browser = s.options.Browser || value != ""
		return set(s, value)
	}
	return opt
}

func textOption(key string, check func(string) error, field func(*Options) *string) option {
	return option{key: key, isText: true, value: func(o *Options) string { return *field(o) }, set: func(s *settings, value string) error {
		if *field(&s.options) = value; value == "" {
			return nil
		}
		return check(value)
	}}
}

func repeatedOption(key string, check func(string) error, field func(*Options) *[]string) option {
	return option{key: key, isText: true, values: func(o *Options) []string { return *field(o) }, set: func(s *settings, value string) (err error) {
		*field(&s.options), err = repeat(*field(&s.options), value, check)
		return err
	}}
}

func yesOption(key string, field func(*Options) *bool) option {
	return option{key: key, value: func(o *Options) string { return when(*field(o), "yes") }, set: func(s *settings, value string) error {
		choice, err := oneOf(value, "yes", "no")
		*field(&s.options) = choice == "yes"
		return err
	}}
}

func numberOption(key string, field func(*Options) **float64) option {
	return option{key: key, value: func(o *Options) string { return formatNumber(*field(o)) }, set: func(s *settings, value string) (err error) {
		*field(&s.options), err = readNumber(value)
		return err
	}}
}

func countOption(key string, most int, field func(*Options) *int) option {
	value := func(o *Options) string { return when(*field(o) > 0, strconv.Itoa(*field(o))) }
	return option{key: key, value: value, set: func(s *settings, value string) (err error) {
		*field(&s.options), err = readCount(value, most)
		return err
	}}
}

func when(condition bool, value string) string {
	if condition {
		return value
	}
	return ""
}

func setMode(s *settings, value string) error {
	choice, err := oneOf(value, "auto", "text", "exact", "items", "price")
	f := &s.options.Filter
	if f.Mode = filter.Mode(strings.TrimPrefix(choice, "auto")); f.Mode != filter.ModeItems {
		f.Item = ""
	}
	return err
}

func setItem(s *settings, value string) error {
	if s.options.Filter.Item = value; value != "" {
		s.options.Filter.Mode = filter.ModeItems
	}
	return checkSelector(value)
}

func setOnly(s *settings, value string) error {
	choice, err := oneOf(value, "added", "drops", "restock", "all")
	o := &s.options
	o.OnlyAdded, o.OnlyDrops, o.OnlyRestock = choice == "added", choice == "drops", choice == "restock"
	return err
}

func only(o *Options) string {
	return when(o.OnlyAdded, "added") + when(o.OnlyDrops, "drops") + when(o.OnlyRestock, "restock")
}

func setID(s *settings, value string) (err error) {
	s.options.ID, err = oneOf(value, "guid", "link", "title")
	return err
}

func setRender(s *settings, value string) error {
	choice, err := oneOf(value, "browser", "http")
	if s.options.Browser = choice == "browser"; !s.options.Browser {
		s.options.Wait = ""
	}
	return err
}

func setDuring(s *settings, value string) error {
	s.schedule.During = strings.Join(strings.Fields(value), " ")
	_, err := hours.Parse(value)
	return err
}

func setName(s *settings, value string) error {
	if s.name = Name(value); s.name == "" && value != "" {
		return errors.New("a name needs a letter or a digit; add one")
	}
	return nil
}
