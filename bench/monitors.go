package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pagefeed/hashstore"
)

// A monitor is pagefeed or urlwatch, with a list of pages and a state of its own.
type monitor interface {
	fmt.Stringer
	// check makes one pass, and returns each page's outcome by its URL.
	check(context.Context) (outcomes, cost, error)
	// news returns what a user would read about a page after the last pass.
	news(page int) (string, error)
}

type outcomes map[string]hashstore.Outcome

// expect fails unless each page had the outcome that is wanted of it.
func (o outcomes) expect(urls []string, want func(page int) hashstore.Outcome) error {
	for page, url := range urls {
		if o[url] != want(page) {
			return fmt.Errorf("the outcome of %s is %q, not %q", url, o[url], want(page))
		}
	}
	return nil
}

func all(outcome hashstore.Outcome) func(int) hashstore.Outcome {
	return func(int) hashstore.Outcome { return outcome }
}

// newMonitors returns pagefeed, and then urlwatch unless it is left out.
func (b *bench) newMonitors(urls []string) ([]monitor, error) {
	ours, err := b.newPagefeed(urls)
	if err != nil || b.alone {
		return []monitor{ours}, err
	}
	peer, err := b.newUrlwatch(urls)
	return []monitor{ours, peer}, err
}

type pagefeed struct {
	home
	binary string
}

func (b *bench) newPagefeed(urls []string) (*pagefeed, error) {
	var list strings.Builder
	for page, url := range urls {
		fmt.Fprintf(&list, "* [%s Page %d]\n", url, page)
	}
	home, err := b.newHome("watchlist.txt", list.String())
	return &pagefeed{home: home, binary: b.binary}, err
}

func (*pagefeed) String() string { return "pagefeed" }

func (p *pagefeed) check(ctx context.Context) (outcomes, cost, error) {
	output, c, err := p.measure(ctx, p.binary, "check", "--allow-private", "--json")
	found := outcomes{}
	for line := range strings.Lines(output) {
		var row struct {
			URL, Error string
			Outcome    hashstore.Outcome
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			return nil, c, err
		}
		found[row.URL] = row.Outcome
		if row.Error != "" {
			progress("%s: %s", row.URL, row.Error)
		}
	}
	return found, c, err
}

// checkAll makes a pass in which every page must have one outcome.
func (p *pagefeed) checkAll(ctx context.Context, urls []string, want hashstore.Outcome) (cost, error) {
	found, c, err := p.check(ctx)
	if err != nil {
		return c, err
	}
	return c, found.expect(urls, all(want))
}

func (p *pagefeed) news(page int) (string, error) {
	feed, err := os.ReadFile(p.path(fmt.Sprintf("public/feeds/page_%d.xml", page)))
	return string(feed), err
}

type urlwatch struct {
	home
	urls   []string
	report string
}

func (b *bench) newUrlwatch(urls []string) (*urlwatch, error) {
	jobs := make([]string, len(urls))
	for page, url := range urls {
		jobs[page] = fmt.Sprintf("url: %s\nfilter:\n  - html2text\n", url)
	}
	home, err := b.newHome("urls.yaml", strings.Join(jobs, "---\n"))
	return &urlwatch{home: home, urls: urls}, err
}

func (*urlwatch) String() string { return "urlwatch" }

var (
	urlwatchHeading  = regexp.MustCompile(`(?m)^(NEW|CHANGED|ERROR): (http://\S+)$`)
	urlwatchOutcomes = map[string]hashstore.Outcome{
		"NEW": hashstore.OutcomeStarted, "CHANGED": hashstore.OutcomeChanged, "ERROR": hashstore.OutcomeFailed,
	}
)

func (u *urlwatch) check(ctx context.Context) (found outcomes, c cost, err error) {
	u.report, c, err = u.measure(ctx, "urlwatch", "--urls", u.path("urls.yaml"))
	found = outcomes{}
	for _, url := range u.urls {
		found[url] = hashstore.OutcomeUnchanged // of which it says nothing
	}
	for _, heading := range urlwatchHeading.FindAllStringSubmatch(u.report, -1) {
		found[heading[2]] = urlwatchOutcomes[heading[1]]
	}
	return found, c, err
}

func (u *urlwatch) news(int) (string, error) { return u.report, nil }

// cost is what one run of a program took.
type cost struct {
	cpu     time.Duration // user and system, of all its threads and children
	elapsed time.Duration
	memory  int64 // the peak of resident bytes
}

// typical returns the median times and the highest peak.
func typical(costs []cost) (c cost) {
	var cpu, elapsed []time.Duration
	for _, each := range costs {
		cpu, elapsed = append(cpu, each.cpu), append(elapsed, each.elapsed)
		c.memory = max(c.memory, each.memory)
	}
	slices.Sort(cpu)
	slices.Sort(elapsed)
	c.cpu, c.elapsed = cpu[len(cpu)/2], elapsed[len(elapsed)/2]
	return c
}

// home is the folder that a program runs in, and all that it knows of its user.
type home string

// newHome makes a home with one file in it.
func (b *bench) newHome(file, text string) (home, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return "", err
	}
	return home(dir), os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600)
}

func (h home) path(file string) string { return filepath.Join(string(h), file) }

// command keeps the user's settings and proxies from the program.
func (h home) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = string(h)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + string(h), "LANG=C.UTF-8", "PAGEFEED_CPU_PROFILES=" + os.Getenv("PAGEFEED_CPU_PROFILES")}
	return command
}

// measure runs a program to its end. It goes through GNU time because the
// peak memory that Linux reports for a child of ours would be at least our own.
func (h home) measure(ctx context.Context, program string, args ...string) (output string, c cost, err error) {
	command := h.command(ctx, "time", append([]string{"--format=%M", "--output=peak", program}, args...)...)
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	began := time.Now()
	if err := command.Run(); err != nil {
		return "", c, fmt.Errorf("%s: %w\n%s", program, err, &stderr)
	}
	c.elapsed, c.cpu = time.Since(began), command.ProcessState.UserTime()+command.ProcessState.SystemTime()
	peak, err := os.ReadFile(h.path("peak"))
	if err != nil {
		return "", c, err
	}
	kibibytes, err := strconv.ParseInt(strings.TrimSpace(string(peak)), 10, 64)
	c.memory = kibibytes << 10
	return stdout.String(), c, err
}
