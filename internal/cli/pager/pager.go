// Package pager shows long text: in the user's pager on a terminal, and as it is anywhere else.
package pager

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/term"
)

// Screen is what the text is laid out for. Its zero value is a file or a pipe.
type Screen struct {
	Width  int
	Colour bool
}

// Show writes the text that layOut gives for out.
func Show(ctx context.Context, out io.Writer, layOut func(Screen) string) error {
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return showInTerminal(ctx, file, layOut)
	}
	_, err := io.WriteString(out, layOut(Screen{}))
	return err
}

func showInTerminal(ctx context.Context, terminal *os.File, layOut func(Screen) string) error {
	width, _, err := term.GetSize(int(terminal.Fd()))
	if err != nil || width == 0 {
		width = 80
	}
	dumb := os.Getenv("TERM") == "dumb"
	text := layOut(Screen{Width: width, Colour: !dumb && os.Getenv("NO_COLOR") == ""})
	if !dumb && runPager(ctx, terminal, text) {
		return nil
	}
	_, err = io.WriteString(terminal, text)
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
	// R lets colour and links through; F and X leave a short text on the screen.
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
