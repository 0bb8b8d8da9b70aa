package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"pagefeed/internal/plain"
)

var (
	slashedPattern = plain.Pattern(`^/(.+)/([a-z]*)$`)
	jsonPathStep   = plain.Pattern(`^(?:(\.\.?)([\pL_][\pL\d_-]*)|\[(-?\d+)\]|\[['"]([^'"\\]*)['"]\]|\[\*\]|\.\*)`)
	jqName         = plain.Pattern(`^[A-Za-z_]\w*$`)
)

// addIncludes carries over all the filters or none, since some alone would hide changes.
func (d *draft) addIncludes(filters []string, isJSON bool) {
	var kind string
	var values []string
	for _, filter := range filters {
		key, value := readFilter(filter)
		if value == "" || kind != "" && key != kind {
			d.omit("include_filters " + strings.Join(filters, ", ") + " (they cannot be written as one select=, xpath= or jq=)")
			return
		}
		if kind = key; key == "jq" && len(filters) > 1 {
			value = "(" + value + ")"
		}
		values = append(values, value)
	}
	joint := ", "
	if kind == "xpath" {
		joint = " | "
	}
	value := strings.Join(values, joint)
	if kind != "jq" || isJSON {
		d.set("include_filters", kind, value)
		return
	}
	// On an HTML page, the query is tried on each script that holds JSON. On a JSON page, select= does nothing.
	if d.set("include_filters", "jq", "("+value+")? | values") {
		d.set("include_filters", "select", "script")
	}
}

// readFilter returns the option for a filter. The value is empty if there is none.
func readFilter(filter string) (key, value string) {
	switch prefix, rest, _ := strings.Cut(filter, ":"); {
	case prefix == "xpath" || prefix == "xpath1":
		return "xpath", rest
	case prefix == "jq" || prefix == "jqraw":
		return "jq", rest
	case prefix == "json":
		return "jq", jsonPathToJQ(strings.TrimSpace(rest))
	case strings.HasPrefix(filter, "/"):
		return "xpath", filter
	}
	return "select", filter
}

// jsonPathToJQ translates names, indexes, wildcards and descent, and else returns "".
func jsonPathToJQ(path string) string {
	rest, rooted := strings.CutPrefix(path, "$")
	if !rooted && !strings.HasPrefix(rest, "[") {
		rest = "." + rest
	}
	query := ""
	for rest != "" {
		step := jsonPathStep().FindStringSubmatch(rest)
		if step == nil {
			return ""
		}
		rest = rest[len(step[0]):]
		name := step[2] + step[4]
		if !jqName().MatchString(name) {
			name = `"` + name + `"`
		}
		switch {
		case step[1] == "..":
			query = strings.TrimPrefix(query+" | .. | objects | ."+name+" | values", " | ") + " | "
		case step[3] != "":
			query = subscript(query, step[3])
		case strings.Contains(step[0], "*") && step[4] == "":
			query = subscript(query, "")
		default:
			query += "." + name
		}
	}
	return cmp.Or(strings.TrimSuffix(strings.ReplaceAll(query, " |  | ", " | "), " | "), ".")
}

func subscript(query, index string) string {
	if query == "" || strings.HasSuffix(query, " ") {
		query += "."
	}
	return query + "[" + index + "]"
}

// textPattern reads "/pattern/flags", or else plain text in any letter case.
func textPattern(text string) (flags, pattern string) {
	if match := slashedPattern().FindStringSubmatch(text); match != nil {
		return "(?" + cmp.Or(match[2], "i") + ")", match[1]
	}
	return "(?i)", regexp.QuoteMeta(text)
}

func anyOf(texts []string) string {
	patterns := make([]string, len(texts))
	for i, text := range texts {
		flags, pattern := textPattern(text)
		if patterns[i] = flags + pattern; len(texts) > 1 {
			patterns[i] = strings.TrimSuffix(flags, ")") + ":" + pattern + ")"
		}
	}
	return strings.Join(patterns, "|")
}

// omitConditions offers the option for a single bound. The two programs may take different numbers
// from one text, as from "50% off, now 35", and a bound on the wrong one would hide every change.
func (d *draft) omitConditions(w record) {
	conditions := slices.DeleteFunc(field[[]record](w, "conditions"), func(c record) bool {
		return c.text("operator") == "" || c.text("operator") == "None" // an empty row of the form
	})
	if len(conditions) == 0 {
		return
	}
	c := conditions[0]
	key := map[string]string{"<": "below", ">": "above"}[c.text("operator")]
	if len(conditions) > 1 || c.text("field") != "extracted_number" || key == "" {
		d.omit("conditions")
		return
	}
	d.offer("its condition", "the number that `pagefeed preview` takes is "+key+" the bound", key, strings.Trim(string(c["value"]), `" `))
}
