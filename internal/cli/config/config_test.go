package config

import (
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"pagefeed/internal/fetch"
	"pagefeed/internal/output/notify"
)

func read(t *testing.T, text string) (File, error) {
	path := filepath.Join(t.TempDir(), "pagefeed.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path, []string{"every", "base-url", "out", "group", "keep", "state"})
}

func TestSettingsAsPeopleSaveThem(t *testing.T) {
	const clean = "out = \"café\"\nkeep = 20\ngroup = [\"a\", \"b\"]\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"clean": clean, "BOM": "\ufeff" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16": utf16} {
		t.Run(name, func(t *testing.T) {
			file, err := read(t, text)
			if err != nil {
				t.Fatal(err)
			}
			for key, want := range map[string]string{"out": "café", "keep": "20", "group": "a,b", "every": ""} {
				if got, err := file.Setting(key); got != want || err != nil {
					t.Errorf("%s = %q, %v; want %q", key, got, err, want)
				}
			}
		})
	}
}

func TestAFaultNamesItsLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"\nevry = '1h'":                           `line 2: "evry" is neither a setting nor a table`,
		"base_url = 'x'":                          "base_url is spelt base-url",
		"[smtp]\nevery = '1h'":                    "line 2: every is a setting, so it belongs above the first [table]",
		"[notify.a]\nwebhok = 'hunter2'":          `line 2: "notify.a.webhok" is unknown; [notify.NAME] takes email, webhook,`,
		"[notify.a]\ngroup = ['a']":               "line 2: group is spelt groups",
		"[smtp]\npassword = 'hunter2'":            `written url = "smtp://user:password@host:587"`,
		"[notifications.a]\nemail = 'a'":          "[notify.NAME]",
		"edit-password = 'hunter2'":               "PAGEFEED_EDIT_PASSWORD",
		"[notify.a]\ngroups = 'a'":                `line 2: groups has the wrong kind of value; write it like groups = ["shopping"]`,
		"[notify.a]\ncommand = 'x hunter2'":       `command = ["program", "argument"]`,
		"[notify.a]\ndigest = true":               `digest = "1d"`,
		"[auth.a.headers]\nKey = 5":               "headers = {",
		"[notify]\nwebhook = 'hunter2'":           "line 2: the tables are written",
		"[[notify]]\nwebhook = 'hunter2'":         "line 1: the tables are written",
		"[auth.a.login]\npassword = 'hunter2'":    "[auth.NAME.login] takes url, fields, render",
		"[auth.a.login]\nprivate = true":          "line 2: private belongs under [auth.NAME], above [auth.NAME.login]",
		"[auth.a.login]\nfields = { pin = 1234 }": `write it like fields = { user = "ann"`,
		"[auth.a]\nprivate = 'yes'":               "write it like private = true",
		"keep = 1\rout = 'a'\r":                   "line ends",
		"```toml\nkeep = 1":                       "only mark an example",
		"[notify.my phone]":                       "has no spaces",
		"every: 1h":                               "no colon",
		"keep = True":                             "true or false",
		"every = 30m":                             "go in quotes",
		"out = “feeds”":                           "straight quotes",
		`out = "C:\Users\feeds"`:                  "single quotes",
		"out = \"caf\xe9\"":                       "save the file as UTF-8",
		"[smtp]\nurl = \"smtp://hunter2@":         "line 2",
	} {
		t.Run(want, func(t *testing.T) {
			if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAdviceCoversEveryKeyWithAnExampleThatReads(t *testing.T) {
	for name, table := range map[string]any{"smtp": notify.SMTP{}, "notify": notify.Target{}, "auth": fetch.Credentials{}} {
		for field := range reflect.TypeOf(table).Fields() {
			if key := field.Tag.Get("toml"); !slices.Contains(tableSyntaxes[name].keys(), key) {
				t.Errorf("%s has no example of %s", name, key)
			}
		}
		if _, err := read(t, tableSyntaxes[name].header+"\n"+strings.Join(tableSyntaxes[name].lines, "\n")); err != nil {
			t.Error(err)
		}
	}
}

func TestAVariableStaysText(t *testing.T) {
	const secret = `p@ss/w#rd:%41 "${HOME}"`
	t.Setenv("SECRET", secret)
	file, err := read(t, `
[smtp]
url = "smtp://user:${SECRET}@mail.example.org:587"
from = "pagefeed@example.org"
[auth.wiki]
urls = ["https://wiki.example.org/"]
headers = { Cookie = "id=${SECRET}; $5" }
`)
	if err != nil {
		t.Fatal(err)
	}
	targets, err := file.Notify()
	if err != nil {
		t.Fatal(err)
	}
	server, err := url.Parse(targets.SMTP.URL)
	if err != nil {
		t.Fatal(err)
	}
	if password, _ := server.User.Password(); password != secret || server.Host != "mail.example.org:587" {
		t.Errorf("got %s", server)
	}
	auth, err := file.Auth()
	if got := auth["wiki"].Headers["Cookie"]; got != "id="+secret+"; $5" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
