package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/dustin/go-humanize/english"

	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/importer"
)

type importCommand struct {
	File   string `arg:"" type:"location" help:"The file, or the folder in which the other program keeps it."`
	DryRun bool   `help:"Show the lines, and leave the list as it is."`
}

func (importCommand) Help() string {
	return `It names each thing that it could not carry over. Importing twice adds nothing.

Examples:

    pagefeed import subscriptions.opml
    pagefeed import ~/.config/urlwatch/urls.yaml --dry-run`
}

func (c importCommand) Run(ctx context.Context, a *app) error {
	found, err := importer.Read(c.File)
	if err != nil {
		return err
	}
	var added []importer.Line
	var edited string
	merge := func(text string) (string, error) {
		edited, added = importer.Merge(text, found)
		return edited, nil
	}
	verb := "Added"
	if c.DryRun {
		verb = "Would add"
		text, err := a.source().Text(ctx)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		edited, added = importer.Merge(text, found)
		printLines(added)
	} else if err := a.source().Edit(ctx, merge); err != nil {
		return err
	}
	for _, note := range found.Notes {
		a.log.Warn().Msg(note)
	}
	reason := ""
	if len(added) == 0 && len(found.Lines) > 0 {
		reason = ", which has them already"
	}
	fmt.Printf("%s %s from %s to %s%s.\n", verb, english.Plural(len(added), "link", ""), found.Format, a.Watchlist, reason)
	if len(found.Targets) > 0 {
		fmt.Printf("\nFor the same notifications, add this to pagefeed.toml, and set each variable to the secret that %s has:\n%s",
			found.Format, found.Settings(edited))
	}
	return nil
}

func printLines(lines []importer.Line) {
	text, _ := importer.Merge("", importer.Import{Lines: lines})
	for line := range strings.Lines(text) {
		fmt.Println(plain.Line(line))
	}
}
