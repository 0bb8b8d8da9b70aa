package notify

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/output/mailserver"
	"pagefeed/internal/watchlist/duration"
	"pagefeed/internal/watchlist/hours"
	"pagefeed/watch"
)

// route is a target with its settings parsed.
type route struct {
	name          string
	sender        sender
	groups, feeds []string
	private       bool
	hours         hours.Hours
	period        time.Duration // zero for one message for each entry
	timeout       time.Duration
	settings      string // those whose edit may end a failure
}

func (c Config) routes() ([]route, error) {
	var routes []route
	var problems []error
	if c.SMTP != (SMTP{}) {
		if _, err := mailserver.Parse(c.SMTP.URL, c.SMTP.From, c.SMTP.CA); err != nil {
			return nil, fmt.Errorf("[smtp] %w", err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Targets)) {
		r, err := c.route(name)
		if err != nil {
			problems = append(problems, fmt.Errorf("[notify.%s] %w", name, err))
		}
		routes = append(routes, r)
	}
	return routes, errors.Join(problems...)
}

func (c Config) route(name string) (r route, err error) {
	t := c.Targets[name]
	r = route{name: name, groups: names(t.Groups), feeds: names(t.Feeds), private: t.Private,
		settings: fmt.Sprint(c.SMTP, t.Email, t.Webhook, t.Command, t.Format, t.Headers) + t.Service}
	if r.sender, err = newSender(t, c.SMTP); err != nil {
		return r, err
	}
	if r.hours, err = hours.Parse(t.During); err != nil {
		return r, fmt.Errorf("during: %w", err)
	}
	if r.period, err = optionalDuration("digest", t.Digest); err != nil {
		return r, err
	}
	r.timeout, err = optionalDuration("timeout", t.Timeout)
	r.timeout = cmp.Or(r.timeout, defaultTimeout)
	return r, err
}

func optionalDuration(key, text string) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}
	d, err := duration.Parse(text)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", key, err)
	} else if d <= 0 {
		return 0, fmt.Errorf("%s must be more than zero; leave it out for the default", key)
	}
	return d, nil
}

func names(titles []string) (all []string) {
	for _, title := range titles {
		all = append(all, watch.Name(title))
	}
	return all
}

// withRenamed adds the current names of the route's feeds. Someone who renames a
// feed on a shared list cannot see that a target asks for it.
func (r route) withRenamed(feeds []hashstore.Feed) route {
	asked := r.feeds
	for _, feed := range feeds {
		if slices.ContainsFunc(feed.FormerNames, func(name string) bool { return slices.Contains(asked, name) }) {
			r.feeds = append(slices.Clip(r.feeds), feed.Name)
		}
	}
	return r
}

func (r route) wants(feed string, groups []hashstore.Group) bool {
	return len(r.groups)+len(r.feeds) == 0 || slices.Contains(r.feeds, feed) ||
		slices.ContainsFunc(groups, func(g hashstore.Group) bool { return g.HasName(r.groups...) })
}
