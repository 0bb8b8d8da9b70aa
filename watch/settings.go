package watch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pagefeed/filter"
	"pagefeed/internal/watchlist/duration"
	"pagefeed/internal/watchlist/wikitext"
)

// settings are all that tags and options can say, on a heading or on a link.
type settings struct {
	options  Options
	schedule Schedule
	name     string
}

// apply returns s with those of the element's tags and options that are valid.
func (p *parser) apply(e wikitext.Element, s settings) (settings, []error) {
	var faults []error
	given := map[string]string{}
	for i, word := range e.Words {
		opt := findOption(word.Key)
		switch {
		case word.Key == "":
			p.warnOfNearOption(e, i)
		case word.Tag:
			f := &s.options.Filter
			f.NoLinks = f.NoLinks || word.Key == "nolinks"
			f.NoImages = f.NoImages || word.Key == "noimgs"
			f.NoHTML = f.NoHTML || word.Key == "nohtml"
		case opt == nil:
			p.warn(e.Line, "%.40s= is not an option and is ignored; %s", word.Key, suggest(word.Key))
		default:
			next, err := s.with(opt, word, given)
			switch {
			case err == nil:
				s, given[word.Key] = next, word.Value
			case word.Key == "private":
				p.warn(e.Line, "private=: %s (to be safe, this counts as private=yes)", err)
			case opt.lenient:
				p.warn(e.Line, "%s= is ignored: %s", word.Key, err)
			default:
				faults = append(faults, fmt.Errorf("%s=: %w", word.Key, err))
			}
		}
	}
	s.options.Private = s.options.Private || mayMeanPrivate(e)
	if e.Kind == wikitext.Link {
		p.dropUnsuited(e.Line, &s, given)
	}
	if every := s.schedule.Every; every > 0 && every < p.MinEvery {
		s.schedule.Every = p.MinEvery
		p.warn(e.Line, "every=%s is more often than --min-every allows, so %s is used; ask for that or longer",
			duration.Format(every), duration.Format(p.MinEvery))
	}
	return s, faults
}

// with returns s with one more option. given holds the earlier options of its line.
func (s settings) with(opt *option, word wikitext.Word, given map[string]string) (settings, error) {
	// A no-break space looks like a space, but a selector would take it for a letter.
	value := strings.ReplaceAll(word.Value, "\u00a0", " ")
	switch {
	case word.Fault != "":
		return s, errors.New(word.Fault)
	case len(value) > maxOptionBytes:
		return s, fmt.Errorf("its value is longer than %d bytes; shorten it", maxOptionBytes)
	}
	before := s.options
	if err := opt.set(&s, value); err != nil {
		return s, err
	}
	if earlier, again := given[opt.key]; again && earlier != word.Value && opt.values == nil {
		return s, errors.New("it is given twice; keep one (only ignore=, mask= and click= can be repeated)")
	}
	return s, cmp.Or(conflict(opt.key, given, &before, &s.options), s.options.checkSize())
}

// conflict reports an option that contradicts one given earlier on its line.
func conflict(key string, given map[string]string, before, after *Options) error {
	switch key {
	case "mode", "item":
		if given["item"] != "" && after.Filter.Mode != filter.ModeItems ||
			given["mode"] != "" && key == "item" && before.Filter.Mode != after.Filter.Mode {
			return errors.New("item= works only with mode=items; remove one of them")
		}
	case "render":
		if given["wait"] != "" && !after.Browser {
			return errors.New("wait= works only with render=browser; remove one of them")
		}
	case "wait", "click", "scroll":
		if given["render"] != "" && before.Browser != after.Browser {
			return errors.New(key + "= works only with render=browser; remove one of them")
		}
	}
	return nil
}

// checkSize keeps a heading from handing a huge value to every link below it.
func (o *Options) checkSize() error {
	size := 0
	for i := range allOptions {
		if opt := &allOptions[i]; opt.isText {
			for _, value := range opt.written(o) {
				size += len(value)
			}
		}
	}
	if size > maxOptionBytes {
		return fmt.Errorf("the options are longer than %d bytes in all; shorten them", maxOptionBytes)
	}
	return nil
}

// dropUnsuited removes the options that do not suit a watch. One that came from a
// heading goes without a warning, since it may suit the other links there.
func (p *parser) dropUnsuited(line int, s *settings, given map[string]string) {
	for i := range allOptions {
		opt, needs := &allOptions[i], allOptions[i].needs
		if opt.key == "only" && (s.options.OnlyDrops || s.options.OnlyRestock) {
			needs = needsPrice
		}
		if needs == nil || needs.met(&s.options) {
			continue
		}
		if given[opt.key] != "" {
			p.warn(line, "%s= is ignored: %s", opt.key, needs.advice)
		}
		_ = opt.set(s, "") // an empty value is always valid
	}
}

// mayMeanPrivate reports whether a line has any form of private= but private=no. It
// includes slips such as "Private=yes", since what is published cannot be taken back.
func mayMeanPrivate(e wikitext.Element) bool {
	words := e.Words
	if e.After != "" {
		words = slices.Concat(words, wikitext.Words(e.After))
	}
	for i, word := range words {
		key, value, isPair := strings.Cut(word.Raw, "=")
		if isPair && key == "" && i > 0 {
			key = words[i-1].Raw
		}
		if isPair && strings.EqualFold(key, "private") && !strings.EqualFold(cmp.Or(word.Value, value), "no") {
			return true
		}
	}
	return false
}
