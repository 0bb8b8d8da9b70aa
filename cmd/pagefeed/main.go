// Command pagefeed gives any web page a feed.
//
// It exits with 0 when a pass ran, even if pages failed; 1 when it could not
// run; and 2 for wrong usage. Results go to standard output, and logs and
// progress to standard error.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"
	_ "time/tzdata" // Windows and bare containers have no zones of their own

	"github.com/alecthomas/kong"

	"pagefeed/internal/cli/manual"
	"pagefeed/internal/cli/settings"
	"pagefeed/internal/cli/tuning"
	"pagefeed/internal/monitor"
	"pagefeed/internal/plain"
)

const description = `pagefeed gives any web page a feed.

List pages in watchlist.txt as wiki links. Each check writes Atom and RSS files into public/, for any host to serve and any reader to follow.

    pagefeed demo                               see it work, with no network
    pagefeed add https://example.org My Page    start a list
    pagefeed check                              check once, and write public/
    pagefeed run --listen localhost:8080        keep checking, and serve the feeds

A setting is a flag, else PAGEFEED_NAME in the environment, else a key in pagefeed.toml.`

const howToStart = `Start one with:    pagefeed add https://example.org My Page
or look around:    pagefeed demo`

type commands struct {
	Check      checkCommand      `cmd:"" help:"Check every watch now, publish, notify and exit."`
	Run        runCommand        `cmd:"" help:"Keep checking on schedule, and serve the feeds if asked."`
	Demo       demoCommand       `cmd:"" help:"Run on a built-in sample site that changes every few seconds."`
	Add        addCommand        `cmd:"" help:"Add a page to the list."`
	Remove     removeCommand     `cmd:"" help:"Take a feed's pages off the list."`
	List       listCommand       `cmd:"" help:"Show the watches, with their health."`
	Lint       lintCommand       `cmd:"" help:"Show what is wrong with the list and the settings."`
	Preview    previewCommand    `cmd:"" help:"Show what would be compared on a page, and store nothing."`
	History    historyCommand    `cmd:"" help:"Show a feed's entries, and what was held back as noise."`
	Versions   versionsCommand   `cmd:"" help:"List the stored versions of a page."`
	Show       showCommand       `cmd:"" help:"Show what a page said at some time."`
	Diff       diffCommand       `cmd:"" help:"Show what changed between two versions of a page."`
	Purge      purgeCommand      `cmd:"" help:"Delete the history and the published files of feeds."`
	Login      loginCommand      `cmd:"" help:"Log in to a site now, to try its settings."`
	NewAddress newAddressCommand `cmd:"" help:"Move a private feed to a new secret address."`
	Digest     digestCommand     `cmd:"" help:"Read the day's edition of the news."`
	Notify     notifyCommand     `cmd:"" help:"Work with the targets of notifications."`
	Import     importCommand     `cmd:"" help:"Add the pages of an OPML, urlwatch, webchanges or changedetection.io file."`
	Export     exportCommand     `cmd:"" help:"Write the list as OPML."`
	Worker     workerCommand     `cmd:"" help:"Check pages for a PostgreSQL state."`
	Migrate    migrateCommand    `cmd:"" help:"Copy the state into another, such as from SQLite to PostgreSQL."`

	Generate generateCommand `cmd:"" hidden:"" help:"Print the man page, or completions for a shell."`
	Health   healthCommand   `cmd:"" hidden:"" help:"Ask a running pagefeed whether it works."`

	Settings settings.Settings `embed:"" group:"Settings"`
	Version  kong.VersionFlag  `help:"Show the version."`
}

// errReported ends a command with status 1 when it has already said why.
var errReported = errors.New("reported")

var errStopped = errors.New("stopped; nothing that was stored is lost")

// stopLimit is the time that a command gets to end after SIGTERM. Ending it at any
// moment is safe: the state is never half written, and the next pass mends the files.
const stopLimit = 1500 * time.Millisecond

func main() {
	tuning.LimitGarbage()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	terminated, _ := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	context.AfterFunc(terminated, func() {
		time.Sleep(stopLimit)
		printError(errStopped)
		os.Exit(1)
	})
	os.Exit(execute(ctx, os.Args[1:]))
}

func execute(ctx context.Context, args []string) (status int) {
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help", args[0] == "version":
		args = append(args[1:], "--"+args[0])
	}
	var cli commands
	sources := &settings.Sources{}
	parser := kong.Must(&cli, append(settings.Mappers(),
		kong.Name("pagefeed"), kong.Description(description), kong.Vars{"version": "pagefeed " + version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true}), kong.Resolvers(sources))...)
	if args[0] == "__complete" && len(args) > 1 {
		fmt.Print(manual.Complete(parser, args[1:]))
		return 0
	}
	command, err := parser.Parse(args)
	if sources.Err != nil {
		printError(sources.Err)
		return 1
	}
	if err != nil {
		printError(err)
		fmt.Fprintf(os.Stderr, "See `%s --help`.\n", misusedCommand(err))
		return 2
	}

	a := newApp(cli.Settings, sources.File)
	command.BindTo(ctx, (*context.Context)(nil))
	switch err := tuning.Profiled(func() error { return errors.Join(command.Run(a), a.close()) }); {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
	case ctx.Err() != nil:
		printError(errStopped)
	case errors.Is(err, monitor.ErrNoList):
		printError(err)
		fmt.Fprintln(os.Stderr, howToStart)
	default:
		printError(err)
	}
	return 1
}

// misusedCommand returns as much of the command as was understood, such as "pagefeed lint".
func misusedCommand(err error) string {
	if misuse, ok := errors.AsType[*kong.ParseError](err); ok && misuse.Context != nil && misuse.Context.Selected() != nil {
		return misuse.Context.Selected().FullPath()
	}
	return "pagefeed"
}

func printError(err error) {
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintln(os.Stderr, "pagefeed:", plain.Line(line))
	}
}

// release is set by the release build.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok {
		return strings.Trim(info.Main.Version, "()")
	}
	return release
}
