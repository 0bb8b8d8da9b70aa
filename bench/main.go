// Command bench measures pagefeed beside its peers, against servers of its own on
// loopback. It needs Linux and GNU time; docs/speed.md has the method and the figures.
//
// It prints each result as a Markdown table, and fails if a program did not do
// the work that was measured. A missed target is marked, and is no failure unless -hold says so.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

type benchmark struct {
	name, about string
	run         func(*bench, context.Context) (*table, error)
}

var benchmarks = []benchmark{
	{"passes", "six kinds of pass over real pages, beside urlwatch (the default)", (*bench).passes},
	{"replay", "every page history of the corpus, beside urlwatch", (*bench).replay},
	{"scale", "10,000 small pages against 100,000", (*bench).scale},
	{"load", "large pages and a large feed, against limits on memory and CPU", (*bench).load},
	{"digest", "a digest of slow feeds, beside newsboat", (*bench).digest},
}

// bench is the settings of one run.
type bench struct {
	binary string
	folder string // of pages
	pages  int
	rounds int
	alone  bool
	hold   float64

	scratch string
}

func main() {
	var b bench
	flag.StringVar(&b.binary, "pagefeed", "", "the `program` to measure (default: build this checkout)")
	flag.StringVar(&b.folder, "from", "../shared/corpus", "the corpus, or any `folder` of HTML files")
	flag.IntVar(&b.pages, "pages", 500, "the `number` of pages for passes and digest; scale takes 20 and 200 times as many")
	flag.IntVar(&b.rounds, "rounds", 3, "report the median of this `number` of rounds")
	flag.BoolVar(&b.alone, "alone", false, "leave out urlwatch and newsboat")
	flag.Float64Var(&b.hold, "hold", 0, "fail if passes or replay reach less than this `share` of a target, such as 0.75")
	flag.Usage = usage
	flag.Parse()
	chosen := choose(flag.Args())
	if chosen == nil || b.pages < 1 || b.rounds < 1 {
		usage()
		os.Exit(2)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx, chosen)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func usage() {
	fmt.Fprint(os.Stderr, "Usage: go run ./bench [flags] [all | benchmark...]\n\n")
	for _, each := range benchmarks {
		fmt.Fprintf(os.Stderr, "  %-8s %s\n", each.name, each.about)
	}
	fmt.Fprintln(os.Stderr)
	flag.PrintDefaults()
}

// choose returns nil if a name is unknown.
func choose(names []string) (chosen []benchmark) {
	if len(names) == 0 {
		return benchmarks[:1]
	}
	if slices.Equal(names, []string{"all"}) {
		return benchmarks
	}
	for _, name := range names {
		i := slices.IndexFunc(benchmarks, func(b benchmark) bool { return b.name == name })
		if i < 0 {
			return nil
		}
		chosen = append(chosen, benchmarks[i])
	}
	return chosen
}

func (b *bench) run(ctx context.Context, chosen []benchmark) (err error) {
	if b.scratch, err = os.MkdirTemp("", "pagefeed-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if b.binary == "" {
		err = b.build(ctx)
	} else {
		b.binary, err = filepath.Abs(b.binary)
	}
	if err != nil {
		return err
	}
	for _, each := range chosen {
		result, err := each.run(b, ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", each.name, err)
		}
		fmt.Printf("## %s\n\n%s\n", each.name, result)
		if i := slices.IndexFunc(result.reached, func(share float64) bool { return share < b.hold }); i >= 0 {
			return fmt.Errorf("%s: only %.2f of a target was reached, and -hold asks for %.2f", each.name, result.reached[i], b.hold)
		}
	}
	return nil
}

func (b *bench) build(ctx context.Context) error {
	progress("building pagefeed")
	b.binary = filepath.Join(b.scratch, "pagefeed")
	build := exec.CommandContext(ctx, "go", "build", "-o", b.binary, "pagefeed/cmd/pagefeed")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return build.Run()
}

func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

// table is the result of a benchmark.
type table struct {
	rows    [][]string // the first is the head
	note    string
	reached []float64 // each ratio to a peer, as a share of its target
}

func newTable(head ...string) *table { return &table{rows: [][]string{head}} }

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

// speedup notes how many times less CPU pagefeed took than a peer, and returns the cells for that and its target.
func (t *table) speedup(ours, peer time.Duration, wanted float64) (times, marked string) {
	found := ratio(peer, ours)
	t.reached = append(t.reached, found/wanted)
	return fmt.Sprintf("%.3g", found), target(fmt.Sprintf("%.2g", wanted), found >= wanted)
}

// String returns the table as Markdown.
func (t *table) String() string {
	var out strings.Builder
	for i, row := range t.rows {
		fmt.Fprintf(&out, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Fprintf(&out, "|%s\n", strings.Repeat("---|", len(row)))
		}
	}
	if t.note != "" {
		fmt.Fprintf(&out, "\n%s\n", t.note)
	}
	return out.String()
}

// absent stands for a figure of a peer that was left out.
const absent = "–"

func target(text string, met bool) string {
	if met {
		return text
	}
	return text + ": **missed**"
}

func millis(d time.Duration) string  { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }
func megabytes(bytes int64) string   { return fmt.Sprintf("%d MB", bytes/1e6) }

func ratio(a, b time.Duration) float64 { return a.Seconds() / b.Seconds() }
