package importer

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"pagefeed/internal/plain"
)

const maxSelectors = 8

var (
	tagName = plain.Pattern(`^(?:[\w-]+|\*)`)
	// simpleSelector has no comma, and no space or combinator inside brackets.
	simpleSelector = plain.Pattern(`^[^,\[(\\>+~\s](?:[^,\[(\\]|\[[^\]\s,>+~]*\]|\([\w-]*\))*$|^(?:\[[^\]\s,>+~]*\])+$`)
	cssName        = plain.Pattern(`^[A-Za-z_][\w-]*$`)
	anchor         = plain.Pattern(`(?:^|[^\\\[])[$^]|\\A`)
	multiline      = plain.Pattern(`^\(\?[a-z]*m[a-z]*\)`)
	additionsOnly  = plain.Pattern(`^\^(?:\\\+|\[@?\\?\+@?\])(?:\.\*)?$`)
)

// A step is one filter of a job's pipeline.
type step struct {
	name    string
	main    string // the value given in place of options
	options mapping
}

// value returns the step's main option, which can also be written under key.
func (s step) value(key string) string {
	return cmp.Or(s.main, s.options.text(key))
}

// linePattern returns what a grep-like step looks for.
func (s step) linePattern() string {
	if strings.HasPrefix(s.name, "grep") {
		return s.value("re")
	}
	return cmp.Or(s.options.text("re"), regexp.QuoteMeta(s.value("text")))
}

// removesAlike reports whether a re.sub step removes no less than its pattern would as a mask.
// Without the flag m, its ^ and $ are the ends of the whole page, while a mask's are those of each line.
func (s step) removesAlike() bool {
	pattern := s.value("pattern")
	return pattern != "" && s.options.text("repl") == "" && (!anchor().MatchString(pattern) || multiline().MatchString(pattern))
}

// steps reads a pipeline: a list, or the old "name:value,name" string.
func steps(node yaml.Node) []step {
	var pipeline []step
	if old := scalar(node); old != "" {
		for part := range strings.SplitSeq(old, ",") {
			name, main, _ := strings.Cut(part, ":")
			pipeline = append(pipeline, step{name: strings.TrimSpace(name), main: main})
		}
		return pipeline
	}
	for _, member := range members(node) {
		if name := scalar(member); name != "" {
			pipeline = append(pipeline, step{name: name})
		}
		named, err := asMapping(member)
		if err != nil {
			pipeline = append(pipeline, step{name: fmt.Sprintf("on line %d", member.Line)})
		}
		for _, name := range slices.Sorted(maps.Keys(named)) {
			options, _ := asMapping(named[name]) // a step without its options is named in a note
			pipeline = append(pipeline, step{name, named.text(name), options})
		}
	}
	return pipeline
}

// A selection is the part of a page that a pipeline has narrowed it to.
type selection struct {
	css       []string // any of these
	xpath, jq string
}

// narrow applies a further selector, where it can be written together with the earlier ones.
func (s *selection) narrow(key, value string) bool {
	switch {
	case value == "", s.xpath != "", s.jq != "" && key != "jq", key == "xpath" && s.css != nil:
		return false
	case key == "xpath":
		s.xpath = value
	case key == "jq":
		s.jq = strings.TrimPrefix(s.jq+" | "+value, " | ")
	case s.css == nil:
		s.css = []string{value}
	case len(s.css) > maxSelectors/2 || !simpleSelector().MatchString(s.css[0]) || !simpleSelector().MatchString(value):
		return false
	default:
		var all []string
		for _, outer := range s.css {
			all = append(all, within(outer, value)...)
		}
		s.css = all
	}
	return true
}

// within returns the selectors for inner in what outer selects. There, inner can also match the selected element itself.
func within(outer, inner string) []string {
	split := strings.LastIndexAny(outer, " >+~") + 1
	tag, innerTag := tagName().FindString(outer[split:]), tagName().FindString(inner)
	if innerTag == "html" || innerTag == "body" { // the parser there puts these around every selection
		return []string{outer}
	}
	selectors := []string{outer + " " + inner}
	if tag == "" || innerTag == "" || tag == innerTag || tag == "*" || innerTag == "*" {
		selectors = append(selectors, outer[:split]+cmp.Or(strings.Trim(tag, "*"), innerTag)+outer[split+len(tag):]+inner[len(innerTag):])
	}
	return selectors
}

// addFilters carries over a pipeline. Markdown says that html2text keeps links by default.
func (d *draft) addFilters(pipeline []step, markdown bool) {
	var part selection
	rewritten := false // a step that is left out has changed the text, so a later pattern would match other text here
	for _, s := range pipeline {
		carried := true
		switch s.name {
		case "css", "xpath":
			carried = d.addSelector(s, &part)
		case "element-by-id", "element-by-class", "element-by-style", "element-by-tag":
			attribute := strings.TrimPrefix(s.name, "element-by-")
			carried = part.narrow("select", elementSelector(attribute, s.value(attribute)))
		case "jq":
			carried = part.narrow("jq", s.value("query"))
		case "html2text":
			method := s.value("method")
			if method == "" && !markdown || method == "re" || method == "bs4" || method == "strip_tags" {
				d.words = append(d.words, "nohtml")
			}
		case "pdf2text", "pypdf":
			carried = !s.options.has("password")
		case "grep", "keep_lines_containing":
			// when= misses a line that goes away, and never matches a pattern for HTML, Markdown or JSON.
			if carried = s.linePattern() != ""; carried {
				d.omitTrigger("the filter "+s.name, wholeLine(s.linePattern()))
			}
		case "grepi", "delete_lines_containing":
			if carried = s.linePattern() != "" && !rewritten; carried {
				d.set("the filter "+s.name, "mask", wholeLine(s.linePattern()))
			}
		case "re.sub":
			if carried = s.removesAlike() && !rewritten; carried {
				d.set("the filter re.sub", "mask", s.value("pattern"))
			}
		case "strip", "striplines", "beautify", "format-json", "format-xml", "pretty-xml", "jsontoyaml",
			"absolute_links", "sha1sum", "sha256sum", "hexdump":
			// pagefeed always does these, or sees the same changes without them.
		default:
			carried = false
		}
		if !carried {
			d.omit(fmt.Sprintf("the filter %.40s", s.name))
			rewritten = rewritten || !slices.Contains([]string{"sort", "reverse", "remove-duplicate-lines", "remove_repeated"}, s.name)
		}
	}
	d.set("its selector", "select", strings.Join(part.css, ", "))
	d.set("its selector", "xpath", part.xpath)
	d.set("its selector", "jq", part.jq)
}

func (d *draft) addSelector(s step, part *selection) bool {
	for _, key := range slices.Sorted(maps.Keys(s.options)) {
		switch {
		case key == "exclude" && s.name == "css":
			d.set("exclude", "ignore", s.options.text(key))
		case key != "selector" && key != "path" && key != "method" && s.options.has(key):
			d.omit(fmt.Sprintf("%.40s in the filter %s", key, s.name))
		}
	}
	if s.name == "css" {
		return part.narrow("select", s.value("selector"))
	}
	return part.narrow("xpath", s.value("path"))
}

func elementSelector(attribute, value string) string {
	switch {
	case attribute == "tag" || value == "":
		return value
	case attribute == "id" && cssName().MatchString(value):
		return "#" + value
	case attribute == "class" && cssName().MatchString(value):
		return "." + value
	}
	return "[" + attribute + "='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value) + "']"
}

func (d *draft) addDiffFilters(pipeline []step) {
	for _, s := range pipeline {
		if (s.name == "grep" || s.name == "keep_lines_containing") && additionsOnly().MatchString(s.linePattern()) {
			d.omitAdditions("the diff filter " + s.name)
		} else {
			d.omit(fmt.Sprintf("the diff filter %.40s", s.name))
		}
	}
}
