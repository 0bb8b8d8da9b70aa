// Package settings reads the flags that every command takes, and fills them in from the environment and the file.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net/url"
	"os"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"

	"pagefeed/internal/cli/config"
	"pagefeed/internal/watchlist/duration"
)

// DefaultConfig is the file of settings that is read if none is named.
const DefaultConfig = "pagefeed.toml"

// Settings are the flags that every command takes.
type Settings struct {
	Watchlist   string  `default:"watchlist.txt" type:"location" help:"The list: a file, or the URL of a wiki page or raw text."`
	Out         string  `default:"public" type:"location" help:"The directory for feeds and pages."`
	State       string  `default:"pagefeed.db" type:"location" help:"A SQLite file, memory: or a postgres:// URL."`
	BaseURL     BaseURL `placeholder:"URL" help:"Where --out is hosted, for self links and feeds.opml."`
	PublicState bool    `help:"Anyone can read the state: refuse logins and private feeds."`
	Config      string  `placeholder:"pagefeed.toml" type:"location" help:"The file of settings."`

	Group    []string      `placeholder:"NAME" help:"Work on this group only. Repeatable."`
	Every    time.Duration `default:"1h" help:"How often a watch is checked."`
	MinEvery time.Duration `default:"5m" help:"The shortest interval that the list may ask for."`

	Timeout      time.Duration `default:"30s" help:"The time for one whole download."`
	MaxSize      ByteSize      `default:"20MiB" help:"The size of one download, after decompression."`
	Connections  Count         `default:"50" help:"Downloads at once."`
	PerHost      Count         `default:"6" help:"Downloads at once from one host."`
	AllowPrivate bool          `help:"Let watches reach loopback and private networks."`
	Browser      string        `placeholder:"PATH" type:"location" help:"Chromium, for render=browser, if it is not on PATH."`

	FailAfter   Count         `default:"3" help:"Failures in a row before a failing entry."`
	GiveUpAfter time.Duration `default:"1y" help:"The time failing before a watch is paused."`
	Entries     Count         `default:"50" help:"Entries in a feed file, or all of the last two days if more."`
	Keep        Count         `default:"1000" help:"Entries stored for a feed."`

	KeepVersions CountOrZero `default:"100" help:"Versions stored of a page, beside its first; 0 for none."`

	LogLevel  string `default:"info" enum:"debug,info,warn,error" help:"The least that is logged: debug, info, warn or error."`
	LogFormat string `default:"text" enum:"text,json" help:"The form of the log: text or json."`
}

// Sources fills in a setting with no flag: from the environment, else from the file.
type Sources struct {
	File config.File
	read bool
	Err  error // why a setting or the file cannot be used
}

// Validate is part of kong.Resolver.
func (*Sources) Validate(*kong.Application) error { return nil }

// Resolve returns the value for a setting that has no flag, or nil.
func (s *Sources) Resolve(command *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	if !isSetting(flag) || s.Err != nil {
		return nil, nil //nolint:nilerr // kong would report it as wrong usage, so the caller reads s.Err
	}
	if !s.read {
		s.read = true
		s.File, s.Err = readConfig(command)
	}
	source := Variable(flag.Name)
	value := os.Getenv(source)
	if value == "" && s.Err == nil {
		source = s.File.Path + ": " + flag.Name
		value, s.Err = s.File.Setting(flag.Name)
	}
	if value == "" {
		return nil, nil
	}
	// A trial here lets the error name where the value came from.
	scanner := kong.ScanFromTokens(kong.Token{Type: kong.FlagValueToken, Value: value})
	if err := flag.Mapper.Decode(&kong.DecodeContext{Value: flag.Value, Scan: scanner}, reflect.New(flag.Target.Type()).Elem()); err != nil {
		s.Err = fmt.Errorf("%s: %w", source, err)
	}
	return value, nil
}

func isSetting(flag *kong.Flag) bool {
	return flag.Group != nil && flag.Group.Key == "Settings" && flag.Name != "config"
}

// Variable returns the name of a setting in the environment.
func Variable(setting string) string {
	return "PAGEFEED_" + strings.ToUpper(strings.ReplaceAll(setting, "-", "_"))
}

func readConfig(command *kong.Context) (config.File, error) {
	names := []string{"listen"}
	path := os.Getenv(Variable("config"))
	for _, flag := range command.Flags() {
		if isSetting(flag) {
			names = append(names, flag.Name)
		} else if given, _ := command.FlagValue(flag).(string); flag.Name == "config" {
			path = cmp.Or(given, path)
		}
	}
	file, err := config.Read(cmp.Or(path, DefaultConfig), names)
	if path == "" && errors.Is(err, fs.ErrNotExist) {
		return config.File{}, nil
	}
	return file, err
}

type (
	// Count is a whole number of 1 or more.
	Count int
	// CountOrZero is a whole number of 0 or more.
	CountOrZero int
	// ByteSize is a size such as 20MiB.
	ByteSize int64
	// BaseURL is the public address of a folder, with its last slash.
	BaseURL string
)

// Mappers tell kong how to read the types of settings.
func Mappers() []kong.Option {
	return []kong.Option{
		kong.TypeMapper(reflect.TypeFor[time.Duration](), mapper(parseInterval)),
		kong.TypeMapper(reflect.TypeFor[Count](), mapper(parseCount)),
		kong.TypeMapper(reflect.TypeFor[CountOrZero](), mapper(parseCountOrZero)),
		kong.TypeMapper(reflect.TypeFor[ByteSize](), mapper(parseSize)),
		kong.TypeMapper(reflect.TypeFor[BaseURL](), mapper(parseBaseURL)),
		kong.NamedMapper("location", mapper(parseLocation)),
	}
}

func mapper[T any](parse func(string) (T, error)) kong.MapperFunc {
	return func(c *kong.DecodeContext, target reflect.Value) error {
		var text string
		if err := c.Scan.PopValueInto("value", &text); err != nil {
			return err
		}
		value, err := parse(strings.TrimSpace(text))
		target.Set(reflect.ValueOf(value))
		return err
	}
}

func parseInterval(text string) (time.Duration, error) {
	d, err := duration.Parse(text)
	if err == nil && d <= 0 {
		err = errors.New("it must be longer than zero")
	}
	return d, err
}

func parseCount(text string) (Count, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%q is not a whole number of 1 or more", text)
	}
	return Count(n), nil
}

func parseCountOrZero(text string) (CountOrZero, error) {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number of 0 or more", text)
	}
	return CountOrZero(n), nil
}

func parseSize(text string) (ByteSize, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt32 {
		return 0, fmt.Errorf("%q is not a size under 2GiB, such as 20MiB", text)
	}
	return ByteSize(size), nil
}

func parseBaseURL(text string) (BaseURL, error) {
	if text == "" {
		return "", nil
	}
	u, err := url.Parse(text)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", errors.New("it must be the public address of a folder, such as https://example.org/feeds/")
	}
	return BaseURL(strings.TrimRight(u.String(), "/") + "/"), nil
}

// parseLocation expands the ~ that a shell would have, had the path not come after = or from the file.
func parseLocation(text string) (string, error) {
	if text == "" {
		return "", errors.New("it is empty")
	}
	if strings.HasPrefix(text, "~/") {
		return kong.ExpandPath(text), nil
	}
	return text, nil
}
