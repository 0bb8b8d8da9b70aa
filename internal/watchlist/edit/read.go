package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/watchlist/reconcile"
	"pagefeed/watch"
)

// firstReadTimeout is how long a visitor waits for a list on the web that has not been read yet.
const firstReadTimeout = 5 * time.Second

// Version is one text of the list, parsed. It is shared, and must not be changed.
type Version struct {
	Text string
	watch.List
	watch.Layout
	Findings []watch.Problem // its Problems and those from Lint, by line
}

// Reading is how the last attempt to read the list ended.
type Reading struct {
	*Version           // the last one that could be read; an empty one if there was none
	Time     time.Time // when that was
	Err      error
}

// Parse parses text, unless it is the list's or the one that was parsed last.
func (l *List) Parse(text string) *Version {
	for _, v := range []*Version{l.Last().Version, l.parsed.Load()} {
		if v != nil && v.Text == text {
			return v
		}
	}
	v := &Version{Text: text}
	v.List, v.Layout = watch.ParseWithLayout(text, watch.ParseOptions{Local: !l.Source.Remote(), MinEvery: l.Source.MinEvery})
	if v.Findings = slices.Clone(v.Problems); l.Lint != nil {
		v.Findings = append(v.Findings, l.Lint(v.List)...)
	}
	slices.SortStableFunc(v.Findings, func(a, b watch.Problem) int { return a.Line - b.Line })
	l.parsed.Store(v)
	return v
}

// Read is Source.Read, but it remembers its answer and parses no text twice.
func (l *List) Read(ctx context.Context) (watch.List, error) {
	text, err := l.Source.Text(ctx)
	reading := l.Last()
	if reading.Err = err; errors.Is(err, fs.ErrNotExist) {
		reading.Err = l.missing(ctx)
	} else if errors.Is(err, context.DeadlineExceeded) {
		reading.Err = errors.New("its server did not answer in time")
	}
	if reading.Err == nil {
		reading.Version, reading.Time = l.Parse(text), time.Now()
	}
	if !errors.Is(ctx.Err(), context.Canceled) {
		l.last.Store(&reading)
	}
	return watch.List{Watches: slices.Clip(reading.Watches), Problems: slices.Clip(reading.Problems)}, err
}

// missing tells a list that has yet to be made, which is empty, from one that has gone.
func (l *List) missing(ctx context.Context) error {
	if l.Store == nil {
		return nil
	}
	watches, err := l.Store.Watches(ctx, hashstore.WatchQuery{Private: true})
	if slices.ContainsFunc(watches, func(w hashstore.Watch) bool { return w.Listing.Removed.IsZero() }) {
		return fmt.Errorf("%s is missing; put it back, or make an empty file there to start again", l.Source.Location)
	}
	return err
}

// Last returns the last reading, and reads nothing.
func (l *List) Last() Reading {
	return *cmp.Or(l.last.Load(), &Reading{Version: &Version{}})
}

// Current reads a file again. A list on the web is left to the monitor, so that a slow wiki holds nobody up.
func (l *List) Current(ctx context.Context) Reading {
	if !l.Source.Remote() || l.last.Load() == nil {
		ctx, cancel := context.WithTimeout(ctx, firstReadTimeout)
		defer cancel()
		_, _ = l.Read(ctx) // Last has the result
	}
	return l.Last()
}

// Found is a watch in one version of the list.
type Found struct {
	Link   Link          // its first
	Places []watch.Place // of all its links
}

// Find returns where a stored watch is in v, which may be newer than the store. It fails with ErrNotListed.
func (l *List) Find(ctx context.Context, v *Version, stored hashstore.Watch) (Found, error) {
	index := slices.IndexFunc(v.Watches, func(w watch.Watch) bool { return w.URL == stored.Listing.URL && w.String() == stored.Listing.Link })
	bad, isBad := v.BadLink(stored)
	if index < 0 && len(v.Watches) > 0 && (!isBad || !stored.Listing.Broken) {
		matches, err := reconcile.Lookup(ctx, l.Store, v.List)
		if err != nil {
			return Found{}, err
		}
		index = slices.IndexFunc(matches, func(w *hashstore.Watch) bool { return w != nil && w.ID == stored.ID })
	}
	places := []watch.Place{bad}
	if index >= 0 {
		places = v.placesOf(index)
	} else if !isBad {
		return Found{}, ErrNotListed
	}
	return Found{Link: v.linkAt(places[0]), Places: places}, nil
}

// BadLink returns the link with an error that a stored watch may have become.
func (v *Version) BadLink(stored hashstore.Watch) (best watch.Place, found bool) {
	feed := watch.Name(stored.Listing.Title)
	if names := ParseLink(stored.Listing.Link).Get("name"); len(names) > 0 {
		feed = names[0]
	}
	for _, p := range v.placesOf(-1) {
		if p.URL == stored.Listing.URL && p.Feed == feed {
			return p, true
		}
		if p.URL == stored.Listing.URL || p.Feed == feed && !found {
			best, found = p, true
		}
	}
	return best, found
}

func (v *Version) placesOf(watchIndex int) []watch.Place {
	var places []watch.Place
	for _, p := range v.Places {
		if p.Watch == watchIndex {
			places = append(places, p)
		}
	}
	return places
}

// linkAt returns the link at one of v's places.
func (v *Version) linkAt(p watch.Place) Link {
	link := ParseLink(v.Text[p.Start:p.End])
	link.Group = p.Heading.Title
	return link
}

// FindingsAt returns what is wrong with the lines of these links.
func (v *Version) FindingsAt(places ...watch.Place) []watch.Problem {
	return slices.DeleteFunc(slices.Clone(v.Findings), func(problem watch.Problem) bool {
		return !slices.ContainsFunc(places, func(p watch.Place) bool { return p.Line == problem.Line })
	})
}

// AsSent returns text as a browser's form sends it back, with one kind of line end and one at its end.
func AsSent(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text
}
