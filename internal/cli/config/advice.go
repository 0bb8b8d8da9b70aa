package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pagefeed/internal/plain"
)

// A tableSyntax is how one kind of table is written: its header, and an example of each key.
type tableSyntax struct {
	header string
	lines  []string
}

var tableSyntaxes = map[string]tableSyntax{
	"smtp": {"[smtp]", []string{
		`url = "smtp://user:password@host:587"`, `from = "pagefeed@example.org"`, `ca = "server.pem"`,
	}},
	"notify": {"[notify.NAME]", []string{
		`email = "a@example.org, b@example.org"`, `webhook = "https://example.org/hook"`, `command = ["program", "argument"]`,
		`service = "telegram://${BOT_TOKEN}@telegram?chats=@shop"`,
		`format = "short"`, `groups = ["shopping"]`, `feeds = ["kettle"]`, `during = "mon-fri 08:00-18:00"`, `digest = "1d"`,
		`timeout = "30s"`, `headers = { Authorization = "Bearer ${TOKEN}" }`, `private = true`,
	}},
	"auth": {"[auth.NAME]", []string{
		`urls = ["https://wiki.example.org/"]`, `headers = { Cookie = "id=${SESSION}" }`, `private = true`, `clicks = ["button.more"]`,
		`login = { url = "https://wiki.example.org/login", fields = { user = "ann", password = "${PASSWORD}" } }`,
	}},
}

var loginSyntax = tableSyntax{"[auth.NAME.login]", []string{
	`url = "https://club.example/login"`, `fields = { user = "ann", "user[password]" = "${PASSWORD}" }`, `render = "browser"`,
}}

// syntaxOf returns the syntax of the table that holds a key.
func syntaxOf(key toml.Key) (tableSyntax, bool) {
	if len(key) > 3 && strings.EqualFold(key[0], "auth") && strings.EqualFold(key[2], "login") {
		return loginSyntax, true
	}
	table, known := tableSyntaxes[strings.ToLower(key[0])]
	return table, known
}

// Mistakes that come from other formats.
var (
	otherBoolean = plain.Pattern(`=\s*(True|False|TRUE|FALSE|yes|no|on|off)\s*(#|$)`)
	spacedHeader = plain.Pattern(`^\s*\[[\w.-]+ +\w`)
	colonKey     = plain.Pattern(`^\s*[\w-]+\s*:`)
)

func (s tableSyntax) keys() []string {
	keys := make([]string, len(s.lines))
	for i, line := range s.lines {
		keys[i], _, _ = strings.Cut(line, " ")
	}
	return keys
}

// depth is how many parts the table's own name has.
func (s tableSyntax) depth() int { return strings.Count(s.header, ".") + 1 }

// unknownKey returns what is wrong with a key that no table has, or nothing if it is a setting.
func unknownKey(key toml.Key, settings []string) string {
	name := key[len(key)-1]
	spelling := strings.ToLower(strings.ReplaceAll(name, "_", "-"))
	isSetting := slices.Contains(settings, spelling)
	table, inTable := syntaxOf(key)
	switch {
	case spelling == "edit-password":
		return "the editor's password is read only from the variable PAGEFEED_EDIT_PASSWORD"
	case spelling == "api-token":
		return "the API's token is read only from the variable PAGEFEED_API_TOKEN"
	case inTable && slices.Contains(table.keys(), spelling+"s"):
		return fmt.Sprintf("%s is spelt %ss under %s", name, spelling, table.header)
	case table.header == loginSyntax.header && slices.Contains(tableSyntaxes["auth"].keys(), spelling):
		return fmt.Sprintf("%s belongs under [auth.NAME], above %s", spelling, table.header)
	case inTable && isSetting:
		return fmt.Sprintf("%s is a setting, so it belongs above the first [table]; %s", spelling, table.help())
	case inTable:
		return fmt.Sprintf("%q is unknown; %s", strings.Join(key, "."), table.help())
	case !isSetting || len(key) > 1:
		return fmt.Sprintf("%q is neither a setting nor a table; `pagefeed --help` lists the settings, "+
			"which go above the tables [smtp], [notify.NAME] and [auth.NAME]", strings.Join(key, "."))
	case name != spelling:
		return fmt.Sprintf("%s is spelt %s", name, spelling)
	}
	return ""
}

func (s tableSyntax) help() string {
	help := s.header + " takes " + strings.Join(s.keys(), ", ")
	if s.header == "[smtp]" {
		help += ", and the server and login are written " + s.lines[0]
	}
	return help
}

// explainType says how to write a key whose value is valid TOML of the wrong type.
func (f File) explainType(err error) error {
	mismatch, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return f.wrap(err)
	}
	advice := "the tables are written [smtp], [notify.NAME] and [auth.NAME], with single brackets and a NAME that you choose"
	if key := mismatch.Key(); len(key) > 0 {
		if table, known := syntaxOf(key); known && len(key) > table.depth() {
			if i := slices.Index(table.keys(), strings.ToLower(key[table.depth()])); i >= 0 {
				advice = fmt.Sprintf("%s has the wrong kind of value; write it like %s", key[table.depth()], table.lines[i])
			}
		}
	}
	line, _ := mismatch.Position()
	return fmt.Errorf("%s, line %d: %s", f.Path, line, advice)
}

// explainSyntax names the line of a syntax error, but does not quote it: it may hold a secret.
func (f File) explainSyntax(data []byte, err error) error {
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return f.wrap(err)
	}
	line, _ := syntax.Position()
	cause := strings.TrimPrefix(syntax.Error(), "toml: ")
	if lines := bytes.Split(data, []byte("\n")); line <= len(lines) {
		cause += syntaxAdvice(lines[line-1])
	}
	return fmt.Errorf("%s, line %d: %s", f.Path, line, cause)
}

func syntaxAdvice(line []byte) string {
	switch {
	case !bytes.Equal(line, bytes.ToValidUTF8(line, nil)):
		return "; save the file as UTF-8"
	case bytes.ContainsRune(bytes.TrimSpace(line), '\r'):
		return "; save the file with Unix or Windows line ends"
	case bytes.HasPrefix(line, []byte("```")):
		return "; delete the lines with ```, which only mark an example"
	case bytes.ContainsAny(line, "“”„‘’"):
		return `; use straight quotes (")`
	case bytes.ContainsRune(line, '\u00a0'):
		return "; the line has a no-break space"
	case bytes.ContainsRune(line, '\\'):
		return `; put a value with backslashes in single quotes, as in out = 'C:\feeds'`
	case otherBoolean().Match(line):
		return "; a switch is true or false, in lower case"
	case spacedHeader().Match(line):
		return "; a table's name has no spaces, as in [notify.my_phone]"
	case colonKey().Match(line):
		return `; a line is written like every = "30m", with no colon`
	case bytes.ContainsRune(line, '=') && !bytes.ContainsAny(line, `"'`):
		return `; text and durations go in quotes, as in every = "30m"`
	}
	return ""
}
