package digest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/term"

	"pagefeed/internal/output/prose"
)

// Lines are kept between these widths, whatever the window's.
const minWidth, maxWidth = 20, 100

// Show writes the edition as "text", "markdown" or "html". With no format, a
// terminal gets it wrapped and coloured in a pager, and anything else gets text.
func (e *Edition) Show(ctx context.Context, out io.Writer, format string) (err error) {
	if file, ok := out.(*os.File); ok && format == "" && term.IsTerminal(int(file.Fd())) {
		return e.showInTerminal(ctx, file)
	}
	var shown string
	switch format {
	case "", "text":
		shown = new(page).edition(e)
	case "markdown":
		shown = e.markdown()
	case "html":
		shown, err = e.html(stylesheet())
	default:
		err = fmt.Errorf("unknown format %q; use text, markdown or html", format)
	}
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, shown)
	return err
}

func (e *Edition) showInTerminal(ctx context.Context, terminal *os.File) error {
	width, _, err := term.GetSize(int(terminal.Fd()))
	if err != nil || width == 0 {
		width = 80
	}
	dumb := os.Getenv("TERM") == "dumb"
	p := page{width: min(max(width-1, minWidth), maxWidth), escapes: !dumb && os.Getenv("NO_COLOR") == ""}
	shown := p.edition(e)
	if !dumb && runPager(ctx, terminal, shown) {
		return nil
	}
	_, err = io.WriteString(terminal, shown)
	return err
}

// runPager shows text in $PAGER or less, and reports whether there was one to run.
func runPager(ctx context.Context, terminal *os.File, text string) bool {
	command, chosen := os.LookupEnv("PAGER")
	if !chosen {
		command = "less"
	}
	if strings.TrimSpace(command) == "" {
		return false
	}
	// $PAGER is a shell command by convention. Ctrl-C belongs to the pager,
	// which would leave the terminal in raw mode if it were killed.
	pager := exec.CommandContext(context.WithoutCancel(ctx), "sh", "-c", command)
	pager.Stdin, pager.Stdout = strings.NewReader(text), terminal
	if chosen {
		pager.Stderr = os.Stderr
	}
	// R lets colour and links through; F and X leave a short edition on the screen.
	options, set := os.LookupEnv("LESS")
	if !set {
		options = "-FX"
	}
	// Without a UTF-8 locale, as in most containers, less would show each bullet and rule as bytes.
	pager.Env = append(os.Environ(), "LESS=-R "+options, "LESSCHARSET="+cmp.Or(os.Getenv("LESSCHARSET"), "utf-8"))

	const cannotRun, notFound = 126, 127 // the shell's statuses
	err := pager.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode() != cannotRun && exit.ExitCode() != notFound
	}
	return err == nil
}

func (e *Edition) markdown() string {
	escaped := func(text string) string { return prose.Line{{Text: text}}.Markdown() }
	blocks := []string{"# " + e.Title(), escaped(e.Lead())}
	for _, section := range e.Sections {
		if section.Title != "" {
			blocks = append(blocks, "## "+escaped(section.Title))
		}
		for _, feed := range section.Feeds {
			blocks = append(blocks, "### "+escaped(feed.Title))
			for _, article := range feed.Articles {
				blocks = append(blocks, dotted("**"+prose.Line{article.Headline}.Markdown()+"**", escaped(article.Byline)))
				if len(article.Excerpt) > 0 {
					blocks = append(blocks, "> "+prose.Join(article.Excerpt, prose.Line.Markdown, "\n>\n> "))
				}
			}
		}
	}
	if len(e.Failures) > 0 {
		blocks = append(blocks, "## Failing")
	}
	for _, f := range e.Failures {
		blocks = append(blocks, "- "+prose.Line{{Text: f.Title, Link: f.URL}, {Text: ": " + e.Explain(f)}}.Markdown())
	}
	if e.Site != "" {
		blocks = append(blocks, prose.Line{{Text: "All feeds", Link: e.Site}}.Markdown())
	}
	return strings.Join(blocks, "\n\n") + "\n"
}
