package data

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/itchyny/gojq"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read"
)

const (
	maxJSONValues = 2_000_000
	maxNesting    = 200 // of JSON and of XML
)

// readJSON adds a line for each value, behind its path, in the order of the keys:
//
//   - releases[].name: "1.2"
//     releases[].size: 1024
//
// Paths have no indexes, so a new element does not rewrite those after it.
// The bullet marks where an element starts.
func (l *sourceLines) readJSON(download document.Page, o read.Options) error {
	o.Charset = cmp.Or(o.Charset, read.StatedCharset(download), "utf-8")
	text, _, err := read.Decode(download, o)
	if err != nil {
		return err
	}
	values, err := parseJSON(text)
	if err != nil {
		return err
	}
	if o.JQ != "" {
		if values, err = runJQ(o.JQ, values, len(text)); err != nil {
			return fmt.Errorf("jq=%q %w", o.JQ, err)
		}
	}
	w := jsonWriter{lines: l}
	for _, value := range values {
		if text, ok := value.(string); ok && strings.TrimSpace(text) != "" {
			l.addText(text)
			continue
		}
		if _, ok := value.(map[string]any); ok && len(values) > 1 {
			w.bullets = "• "
		}
		w.write(value, "", "")
	}
	return nil
}

// parseJSON returns the values of text; JSON Lines has more than one.
func parseJSON(text []byte) ([]any, error) {
	if err := checkJSONSize(text); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var values []any
	for {
		var value any
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		if err != nil {
			return nil, fmt.Errorf("the page is not valid JSON: %w", err)
		}
		values = append(values, value)
	}
}

// checkJSONSize refuses a text before its values are given memory.
func checkJSONSize(text []byte) error {
	values, depth, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '"':
			quoted = !quoted
		case b == '\\':
			i++
		case quoted:
		case b == '[' || b == '{':
			values++
			if depth++; depth > maxNesting {
				return fmt.Errorf("the JSON is nested more than %d deep", maxNesting)
			}
		case b == ']' || b == '}':
			depth--
		case b == ',' || depth == 0 && b <= ' ':
			values++
		}
	}
	if values > maxJSONValues {
		return fmt.Errorf("the JSON has more than %d values", maxJSONValues)
	}
	return nil
}

type jsonWriter struct {
	lines   *sourceLines
	bullets string // one for each element that starts on the next line
}

func (w *jsonWriter) write(value any, path, heading string) {
	if w.lines.err != nil {
		return
	}
	if object, ok := value.(map[string]any); ok && len(object) > 0 {
		heading = cmp.Or(nameOfObject(object), heading)
		for _, key := range slices.Sorted(maps.Keys(object)) {
			w.write(object[key], pathWithKey(path, key), heading)
		}
		return
	}
	if array, ok := value.([]any); ok && len(array) > 0 {
		elements := path + "[]"
		for _, element := range array {
			switch element.(type) {
			case map[string]any, []any:
				w.bullets += "• "
			}
			w.write(element, elements, heading)
		}
		return
	}
	label := ""
	if path != "" && path != "[]" { // a plain list, as a query often gives, reads better bare
		label = path + ": "
	}
	w.lines.add(document.Block{Text: w.bullets + label + scalarText(value), Heading: heading, Place: path})
	w.bullets = ""
}

// nameOfObject finds what a person would call an object, to head the changes in it.
func nameOfObject(object map[string]any) string {
	for _, key := range []string{"title", "name", "id"} {
		switch name := object[key].(type) {
		case string:
			return plain.Cut(plain.Line(name), 80)
		case json.Number:
			return plain.Cut(key+" "+name.String(), 80)
		}
	}
	return ""
}

func pathWithKey(path, key string) string {
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }) {
		key = strconv.Quote(key)
	}
	if path == "" {
		return key
	}
	return path + "." + key
}

// scalarText spells a value one way: 1.50 and 15e-1 are both 1.5. Long integers keep every digit.
func scalarText(value any) string {
	switch value := value.(type) {
	case string:
		return strconv.Quote(value)
	case json.Number:
		text := value.String()
		if number, err := value.Float64(); err == nil && strings.ContainsAny(text, "eE") {
			return scalarText(number)
		}
		if strings.Contains(text, ".") && !strings.ContainsAny(text, "eE") {
			return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		return text
	}
	text, _ := gojq.Marshal(value) // it has no error to give
	return string(text)
}
