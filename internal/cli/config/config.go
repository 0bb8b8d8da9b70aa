// Package config reads pagefeed.toml: settings spelt like their flags, and the
// tables that only the operator may decide.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pagefeed/internal/fetch"
	"pagefeed/internal/output/notify"
	"pagefeed/internal/plain"
)

// File is a parsed config file. Its zero value is an empty one.
//
// ${NAME} is looked up only when a value is asked for, so a command that sends
// no mail runs without the mail password.
type File struct {
	Path   string
	values map[string]any
}

type tables struct {
	SMTP   notify.SMTP                  `toml:"smtp"`
	Notify map[string]notify.Target     `toml:"notify"`
	Auth   map[string]fetch.Credentials `toml:"auth"`
}

// Read reads the file at path. Besides its tables it may hold the named settings.
func Read(path string, settings []string) (File, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return File{}, err
	}
	file := File{Path: path}
	if err := toml.Unmarshal(data, &file.values); err != nil {
		return File{}, file.explainSyntax(data, err)
	}
	err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&tables{})
	unknown, ok := errors.AsType[*toml.StrictMissingError](err)
	if !ok {
		return file, file.explainType(err)
	}
	for _, missing := range unknown.Errors {
		if advice := unknownKey(missing.Key(), settings); advice != "" {
			line, _ := missing.Position()
			return File{}, fmt.Errorf("%s, line %d: %s", path, line, advice)
		}
	}
	return file, nil
}

func (f File) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.Path, err)
}

// Setting returns a setting as it would be typed after its flag, or "" if the file has none.
func (f File) Setting(name string) (string, error) {
	value, err := expand(f.values[name])
	switch value := value.(type) {
	case nil:
		return "", f.wrap(err)
	case []any:
		words := make([]string, len(value))
		for i, word := range value {
			words[i] = fmt.Sprint(word)
		}
		return strings.Join(words, ","), f.wrap(err)
	default:
		return fmt.Sprint(value), f.wrap(err)
	}
}

// Notify returns the mail server and the targets.
func (f File) Notify() (notify.Config, error) {
	t, err := f.tables("smtp", "notify")
	if err != nil {
		return notify.Config{}, f.wrap(err)
	}
	config := notify.Config{SMTP: t.SMTP, Targets: t.Notify}
	return config, f.wrap(config.Validate())
}

// Auth returns the credentials by name.
func (f File) Auth() (map[string]fetch.Credentials, error) {
	t, err := f.tables("auth")
	if err != nil {
		return nil, f.wrap(err)
	}
	for _, name := range slices.Sorted(maps.Keys(t.Auth)) {
		if err := t.Auth[name].Validate(); err != nil {
			return nil, f.wrap(fmt.Errorf("[auth.%s]: %w", name, err))
		}
	}
	return t.Auth, nil
}

// tables decodes the named tables, with their variables filled in.
func (f File) tables(names ...string) (tables, error) {
	var t tables
	picked := maps.Clone(f.values)
	maps.DeleteFunc(picked, func(name string, _ any) bool { return !slices.Contains(names, strings.ToLower(name)) })
	if len(picked) == 0 {
		return t, nil
	}
	expanded, err := expand(picked)
	if err != nil {
		return t, err
	}
	data, err := toml.Marshal(expanded)
	if err != nil {
		return t, err
	}
	err = toml.Unmarshal(data, &t)
	return t, err
}

var (
	variable = plain.Pattern(`\$\{\w+\}`)
	userinfo = plain.Pattern(`^\w+://[^/]*@`)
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
		return variable().ReplaceAllStringFunc(text, func(reference string) string {
			value, found := os.LookupEnv(reference[2 : len(reference)-1])
			if !found {
				unset = fmt.Errorf("%s is not set in the environment", reference)
			}
			return escape(value)
		})
	}
	login := userinfo().FindString(text)
	text = fill(login, func(s string) string { return url.User(s).String() }) + fill(text[len(login):], func(s string) string { return s })
	return text, unset
}
