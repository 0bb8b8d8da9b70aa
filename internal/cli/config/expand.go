package config

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
)

var (
	variable = regexp.MustCompile(`\$\{\w+\}`)
	userinfo = regexp.MustCompile(`^\w+://[^/]*@`)
)

// expand returns a TOML value with each ${NAME} replaced from the environment.
// It works on parsed values, so a variable's quotes and newlines stay text.
func expand(value any) (any, error) {
	var err, failures error
	switch value := value.(type) {
	case string:
		return expandText(value)
	case []any:
		list := make([]any, len(value))
		for i := range value {
			list[i], err = expand(value[i])
			failures = errors.Join(failures, err)
		}
		return list, failures
	case map[string]any:
		table := make(map[string]any, len(value))
		for key := range value {
			table[key], err = expand(value[key])
			failures = errors.Join(failures, err)
		}
		return table, failures
	}
	return value, nil
}

// expandText escapes what goes into the user and password of a URL, where a
// password's own @, / or # would otherwise end it.
func expandText(text string) (string, error) {
	var unset error
	fill := func(text string, escape func(string) string) string {
		return variable.ReplaceAllStringFunc(text, func(reference string) string {
			value, found := os.LookupEnv(reference[2 : len(reference)-1])
			if !found {
				unset = fmt.Errorf("%s is not set in the environment", reference)
			}
			return escape(value)
		})
	}
	login := userinfo.FindString(text)
	text = fill(login, func(s string) string { return url.User(s).String() }) + fill(text[len(login):], func(s string) string { return s })
	return text, unset
}
