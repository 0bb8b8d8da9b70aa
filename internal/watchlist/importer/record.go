package importer

import (
	"encoding/json"
	"strconv"
	"strings"
)

// A record is a watch, a tag, or a group of settings.
type record map[string]json.RawMessage

// field returns the zero value for a key that is missing, null or of another type.
func field[T any](r record, key string) T {
	var value T
	_ = json.Unmarshal(r[key], &value)
	return value
}

func (r record) text(key string) string {
	return strings.TrimSpace(field[string](r, key))
}

// list returns the strings under key that are not blank. One string is a list of one.
func (r record) list(key string) []string {
	var values []string
	for _, value := range append(field[[]string](r, key), r.text(key)) {
		if value = strings.TrimSpace(value); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// amount returns a number that may be stored as a string, or "" for zero or none.
func (r record) amount(key string) string {
	number, _ := strconv.ParseFloat(strings.Trim(string(r[key]), `" `), 64)
	if number <= 0 {
		return ""
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

func (r record) has(key string) bool {
	return isSet(r[key])
}

func (r record) isOff(key string) bool {
	return string(r[key]) == "false"
}

func isSet(value json.RawMessage) bool {
	switch strings.Join(strings.Fields(string(value)), "") {
	case "", "null", "false", "0", `""`, "[]", `[""]`, "{}":
		return false
	}
	return true
}
