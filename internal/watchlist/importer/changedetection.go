package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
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
	d.addBrowserSteps(field[[]record](w, "browser_steps"))
	if w.text("processor") == "restock_diff" {
		d.addRestock(w, rules[1:])
		d.omitSet(rules, "include_filters", "subtractive_selectors", "ignore_text", "trigger_text", "text_should_not_be_present")
	} else {
		d.addTextRules(w, application, all)
	}
	for _, r := range rules {
		d.addresses = append(d.addresses, r.list("notification_urls")...)
	}
	store.addSchedule(&d, w)
	d.omitUnsupported(w, rules)
	return d
}

// addTextRules carries over what is compared and when it is reported. all gives a key's values in the watch and its tags.
func (d *draft) addTextRules(w, application record, all func(key string) []string) {
	d.addIncludes(append(all("include_filters"), w.list("css_filter")...), strings.Contains(w.text("content_type"), "json"))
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
	// There, both mean "while the text is on the page". when= would hide the changes around it, and unless= hides no more.
	if trigger := anyOf(all("trigger_text")); trigger != "" {
		d.omitTrigger("trigger_text", trigger)
	}
	if blocker := anyOf(all("text_should_not_be_present")); d.set("text_should_not_be_present", "unless", blocker) {
		d.omit("silence for as long as the text of text_should_not_be_present stays (unless= withholds only its arrival)")
	}
	if w.isOff("filter_text_removed") && !w.isOff("filter_text_added") {
		d.omitAdditions("filter_text_removed being off")
	}
	d.omitConditions(w)
}

// addRestock makes a price watch. Its settings are the watch's own, unless a tag overrides them.
func (d *draft) addRestock(w record, tags []record) {
	d.set("restock_diff", "mode", "price")
	owner := w
	if i := slices.IndexFunc(tags, func(tag record) bool { return tag.has("overrides_watch") }); i >= 0 {
		owner = tags[i]
	}
	settings := field[record](owner, "restock_settings") // in older versions
	if owner.has(restockKey) {
		settings = field[record](owner, restockKey)
	}
	if settings.isOff("follow_price_changes") {
		if cmp.Or(settings.text("in_stock_processing"), "in_stock_only") == "in_stock_only" {
			d.set("in_stock_processing", "only", "restock")
		} else {
			d.omit("follow_price_changes being off")
		}
		return
	}
	d.set("price_change_min", "below", settings.amount("price_change_min"))
	d.set("price_change_max", "above", settings.amount("price_change_max"))
	if percent := settings.amount("price_change_threshold_percent"); percent != "" {
		d.set("price_change_threshold_percent", "by", percent+"%")
	}
	if settings.text("in_stock_processing") == "off" {
		d.omit("in_stock_processing being off")
	}
}

// addBrowserSteps carries over all the steps or none, since a click may depend on what was typed before it.
func (d *draft) addBrowserSteps(steps []record) {
	var trial draft
	scrolls := 0
	for _, step := range steps {
		switch key, selector := readFilter(step.text("selector")); step.text("operation") {
		case "", "Choose one", "Goto site": // the form saves its empty rows too
		case "Wait for seconds": // pagefeed waits until the page is still
		case "Scroll down":
			scrolls++
		case "Click element", "Click element if exists":
			if key != "select" || !trial.set("", "click", selector) {
				d.omit("browser_steps (click= takes CSS)")
				return
			}
		default:
			d.omit("browser_steps (only clicks and scrolling can be carried over)")
			return
		}
	}
	if d.words = append(d.words, trial.words...); scrolls > 0 {
		d.set("browser_steps", "scroll", strconv.Itoa(scrolls))
	}
}

// omitSet names the keys that any of the rules sets.
func (d *draft) omitSet(rules []record, keys ...string) {
	for _, key := range keys {
		if slices.ContainsFunc(rules, func(r record) bool { return r.has(key) }) {
			d.omit(key)
		}
	}
}

func (d *draft) omitUnsupported(w record, rules []record) {
	d.omitSet(rules, "body", "proxy", "ignore_status_codes", "webdriver_delay", "webdriver_js_execute_code", "extract_text",
		"extract_lines_containing", "sort_text_alphabetically", "remove_duplicate_lines", "check_unique_lines",
		"llm_intent", "llm_change_summary", "llm_prefilter", "notification_muted", "notification_title", "notification_body")
	if w.has("headers") {
		d.omit("headers (use auth=)")
	}
	for _, key := range []string{"filter_text_added", "filter_text_replaced"} {
		if w.isOff(key) {
			d.omit(key + " being off")
		}
	}
	if processor := w.text("processor"); processor != "" && processor != "text_json_diff" && processor != "restock_diff" {
		d.omit(fmt.Sprintf("its processor %.40s", processor))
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
