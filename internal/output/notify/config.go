package notify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"pagefeed/watch"
)

const defaultTimeout = 30 * time.Second

// Config is the operator's mail server and targets.
type Config struct {
	SMTP    SMTP              `toml:"smtp"`
	Targets map[string]Target `toml:"notify"`
}

// SMTP is the server that mail goes through.
type SMTP struct {
	URL  string `toml:"url"` // smtp:// or smtps://, with any user and password
	From string `toml:"from"`
	CA   string `toml:"ca"` // a PEM file to trust in place of the system's authorities
}

// Target is one place to send entries to. It sets exactly one of the keys in kinds.
type Target struct {
	Email   string            `toml:"email"`
	Webhook string            `toml:"webhook"`
	Service string            `toml:"service"` // a Shoutrrr address
	Command []string          `toml:"command"`
	Format  string            `toml:"format"`
	Headers map[string]string `toml:"headers"` // of a webhook's requests
	Timeout string            `toml:"timeout"` // for one message

	Groups  []string `toml:"groups"`
	Feeds   []string `toml:"feeds"`
	During  string   `toml:"during"`
	Digest  string   `toml:"digest"`  // the period of one message
	Private bool     `toml:"private"` // it gets the entries of private feeds too
}

// Validate names every setting that cannot work. It connects to nothing.
func (c Config) Validate() error {
	_, err := c.routes()
	return err
}

// Problems names the groups and feeds that targets ask for and the list lacks. Its feeds may have other names too.
func (c Config) Problems(list watch.List, otherNames ...string) []string {
	groups, feeds := map[string]bool{}, map[string]bool{}
	for _, w := range list.Watches {
		feeds[w.Feed] = true
		for _, group := range w.Groups {
			groups[group.Name], groups[cmp.Or(group.FormerName, group.Name)] = true, true
		}
	}
	for _, problem := range list.Problems {
		feeds[problem.Feed] = true // a bad line is still on the list
	}
	for _, name := range otherNames {
		feeds[name] = true
	}
	var problems []string
	for _, name := range slices.Sorted(maps.Keys(c.Targets)) {
		check := func(noun string, wanted []string, existing map[string]bool) {
			for _, one := range wanted {
				if !existing[watch.Name(one)] {
					problems = append(problems, fmt.Sprintf(
						"[notify.%s] asks for the %s %q, which is not on the watchlist; `pagefeed list` shows the names", name, noun, one))
				}
			}
		}
		check("group", c.Targets[name].Groups, groups)
		check("feed", c.Targets[name].Feeds, feeds)
	}
	return problems
}
