package main

import (
	"cmp"
	"fmt"
	"time"
	_ "time/tzdata" // Windows and bare containers have no zones of their own

	"github.com/alecthomas/kong"

	"pagefeed/internal/cli/manual"
)

type generateCommand struct {
	File string `arg:"" enum:"man,bash,zsh,fish" help:"man, bash, zsh or fish."`
	Date string `placeholder:"YYYY-MM-DD" help:"The date of the man page, if not today."`
}

var manSections = []manual.Section{
	{Title: "Exit status", Text: "0 when a pass ran, even if pages failed; 1 when it could not run; 2 for wrong usage."},
	{Title: "Environment", Text: `PAGEFEED_BASE_URL sets --base-url, and so on for every setting. PAGEFEED_EDIT_PASSWORD is the editor's password, and PAGEFEED_API_TOKEN turns on the API.

HTTP_PROXY, HTTPS_PROXY and NO_PROXY name a proxy, and TZ the local time.`},
	{Title: "See also", Text: "The manual, in /usr/share/doc/pagefeed or in the docs folder of a release. Start with watchlist.md and hosting.md."},
}

func (c generateCommand) Run(parsed *kong.Context) error {
	text := manual.Scripts[c.File]
	if c.File == "man" {
		text = manual.Man(parsed.Model, version(), cmp.Or(c.Date, time.Now().Format(time.DateOnly)), manSections...)
	}
	_, err := fmt.Print(text)
	return err
}
