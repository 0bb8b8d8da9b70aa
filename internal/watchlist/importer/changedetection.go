package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// draft carries over one of changedetection.io's watches.
func (store datastore) draft(w record) draft {
	application := store.Settings.Application
	d := draft{title: cmp.Or(w.text("title"), w.text("page_title"))}
	var source bool
	if d.url, source = strings.CutPrefix(w.text("url"), "source:"); source {
		d.set("source:", "mode", "exact")
	}
	switch method := strings.ToUpper(w.text("method")); {
	case w.has("paused"):
		d.refuse("it is paused")
	case strings.Contains(d.url, "{{") || strings.Contains(d.url, "{%"):
		d.refuse("its address is a template")
	case method != "" && method != "GET":
		d.refuse("it sends data, and pagefeed only makes GET requests")
	}
	backend := w.text("fetch_backend")
	if backend == "" || backend == "system" {
		backend = application.text("fetch_backend")
	}
	if backend != "" && backend != "html_requests" {
		d.set("fetch_backend", "render", "browser")
	}

	// A tag's rules add to those of its watches.
	rules := append([]record{w}, store.tagsOf(w, d.url)...)
	all := func(key string) (values []string) {
		for _, r := range rules {
			values = append(values, r.list(key)...)
		}
		return values
	}
	for _, tag := range rules[1:] {
		d.groups = append(d.groups, []string{tag.text("title")})
	}
	if _, hasTags := w["tags"]; !hasTags { // before tags had ids, they were one line of text
		d.groups = append(d.groups, outlineGroups(nil, w.text("tag"))...)
	}
	d.addIncludes(append(all("include_filters"), w.list("css_filter")...))
	for _, selector := range append(all("subtractive_selectors"), application.list("global_subtractive_selectors")...) {
		if key, _ := readFilter(selector); key == "select" {
			d.set("a subtractive selector", "ignore", selector)
		} else {
			d.omit("the subtractive selector " + selector + " (ignore= takes CSS)")
		}
	}
	for _, text := range append(all("ignore_text"), application.list("global_ignore_text")...) {
		flags, pattern := textPattern(text)
		d.set("ignore_text", "mask", flags+wholeLine(pattern))
	}
	d.set("trigger_text", "when", anyOf(all("trigger_text")))
	d.set("text_should_not_be_present", "unless", anyOf(all("text_should_not_be_present")))
	if w.isOff("filter_text_removed") && !w.isOff("filter_text_added") {
		d.set("filter_text_removed", "only", "added")
	}
	d.addConditions(w)
	store.addSchedule(&d, w)
	d.omitUnsupported(w, rules)
	return d
}

func (d *draft) omitUnsupported(w record, rules []record) {
	for _, key := range []string{
		"body", "proxy", "ignore_status_codes", "webdriver_delay", "webdriver_js_execute_code", "extract_text",
		"extract_lines_containing", "sort_text_alphabetically", "remove_duplicate_lines", "check_unique_lines",
		"llm_intent", "llm_change_summary", "llm_prefilter", "notification_urls", "notification_muted",
	} {
		if slices.ContainsFunc(rules, func(r record) bool { return r.has(key) }) {
			d.omit(key)
		}
	}
	if w.has("headers") {
		d.omit("headers (use auth=)")
	}
	// The form saves its empty rows too.
	if slices.ContainsFunc(field[[]record](w, "browser_steps"), func(step record) bool {
		return !slices.Contains([]string{"", "Choose one", "Goto site"}, step.text("operation"))
	}) {
		d.omit("browser_steps")
	}
	for _, key := range []string{"filter_text_added", "filter_text_replaced"} {
		if w.isOff(key) {
			d.omit(key + " being off")
		}
	}
	if processor := w.text("processor"); processor != "" && processor != "text_json_diff" {
		d.omit("its processor " + processor + " (point select= at the price or the stock line)")
	}
}

// tagsOf returns the watch's own tags and those whose pattern matches its address.
func (store datastore) tagsOf(w record, address string) []record {
	var tags []record
	own := w.list("tags")
	for _, id := range own {
		if tag := store.tags[id]; tag != nil {
			tags = append(tags, tag)
		}
	}
	for _, id := range store.urlTags {
		if !slices.Contains(own, id) && matchesAddress(store.tags[id].text("url_match_pattern"), address) {
			tags = append(tags, store.tags[id])
		}
	}
	return tags
}

// matchesAddress takes a pattern for a shell's wildcards if it has any, else for a part of the address.
func matchesAddress(pattern, address string) bool {
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".", `\[!`, "[^", `\[`, "[", `\]`, "]").Replace(regexp.QuoteMeta(pattern))
	if strings.ContainsAny(pattern, "*?[") {
		expression = "^" + expression + "$"
	}
	matched, _ := regexp.MatchString("(?i)"+expression, address) // a broken pattern matches nothing
	return matched && pattern != ""
}
