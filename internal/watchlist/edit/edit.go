// Package edit is the one way in which the editor, the API and the command line
// change the watchlist: an operation on a watch, applied to the newest text
// under its lock. The rest of the text stays as it is, and the watch keeps its id.
package edit

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"pagefeed/hashstore"
	"pagefeed/watch"
)

// The errors of an operation that came too late.
var (
	ErrNotListed = errors.New("this watch is not on the list; someone may have removed it")
	ErrClash     = errors.New("the list has changed in the same place")
)

// InvalidError says why a link cannot go on the list.
type InvalidError string

func (e InvalidError) Error() string { return string(e) }

// List reads and changes one watchlist. It is safe for concurrent use.
type List struct {
	Source watch.Source
	Lint   func(watch.List) []watch.Problem // finds the problems that only the settings reveal; may be nil

	// Without these, watches have no ids, and only Add and RemoveFeed work.
	Store  *hashstore.Store
	Reload func(context.Context) error // brings the store in step with the list
	Log    zerolog.Logger

	last   atomic.Pointer[Reading]
	parsed atomic.Pointer[Version]
}

// Add puts a link at the end of its group's section, unless the list has it there.
func (l *List) Add(ctx context.Context, link Link) (Result, error) {
	var r Result
	err := l.save(ctx, func(v *Version) (_ string, err error) {
		r, err = l.add(v, link)
		return r.Text, err
	}, nil)
	if err == nil && l.Store != nil {
		r.ID, err = l.idOf(ctx, r.Watch, nil)
	}
	return r, err
}

// idOf returns the id under which a line is stored, or 0. It looks among the given ids, or among all for nil.
func (l *List) idOf(ctx context.Context, line watch.Watch, ids []int64) (int64, error) {
	watches, err := l.Store.Watches(ctx, hashstore.WatchQuery{IDs: ids, Private: true})
	written := line.String()
	for _, w := range watches {
		if w.Listing.Link == written && w.Listing.Removed.IsZero() {
			return w.ID, err
		}
	}
	if ids != nil && err == nil {
		return l.idOf(ctx, line, nil)
	}
	return 0, err
}

// Change lets change alter the link of the watch with this id, as it is now. It may call change more than once.
func (l *List) Change(ctx context.Context, id int64, change func(*Link) error) (Result, error) {
	var r Result
	var stored hashstore.Watch
	err := l.save(ctx, func(v *Version) (_ string, err error) {
		if stored, err = l.Stored(ctx, id); err == nil {
			r, err = l.change(ctx, v, stored, change)
		}
		return r.Text, err
	}, func() error {
		if r.Watch.String() == stored.Listing.Link {
			return nil
		}
		return l.carryOver(ctx, Replacement{Old: stored, New: r.Watch})
	})
	if err == nil {
		r.ID, err = l.idOf(ctx, r.Watch, []int64{id})
	}
	return r, err
}

// carryOver tells the store which watch each new line continues, since a reload could only guess.
func (l *List) carryOver(ctx context.Context, replacements ...Replacement) error {
	if len(replacements) == 0 {
		return nil
	}
	var arrangement hashstore.Arrangement
	for _, r := range replacements {
		// Until the reload has judged the line and stored the rest of it, the watch is not checked.
		r.Old.Listing.Link, r.Old.Listing.Broken, r.Old.Due = r.New.String(), true, time.Time{}
		arrangement.Watches = append(arrangement.Watches, r.Old)
	}
	// Lint ran before the store knew, and may have missed the feed that a target asks for.
	if v := l.parsed.Load(); v != nil && slices.ContainsFunc(v.Findings, func(p watch.Problem) bool { return p.Line == 0 }) {
		l.parsed.Store(nil)
	}
	return l.Store.Arrange(context.WithoutCancel(ctx), arrangement)
}

// Try returns what Change, or for the id 0 Add, would make of the last good list. It saves nothing.
func (l *List) Try(ctx context.Context, id int64, change func(*Link) error) (Result, error) {
	v := l.Current(ctx).Version
	if id == 0 {
		var link Link
		if err := change(&link); err != nil {
			return Result{}, err
		}
		return l.add(v, link)
	}
	stored, err := l.Stored(ctx, id)
	if err != nil {
		return Result{}, err
	}
	return l.change(ctx, v, stored, change)
}

// Remove takes out every link of a watch. It fails with ErrClash unless expected is nil or is the watch's link.
func (l *List) Remove(ctx context.Context, id int64, expected *Link) error {
	return l.save(ctx, func(v *Version) (string, error) {
		stored, err := l.Stored(ctx, id)
		if err != nil {
			return "", err
		}
		found, err := l.Find(ctx, v, stored)
		if err == nil && expected != nil && !expected.Equal(found.Link) {
			err = ErrClash
		}
		return without(v.Text, found.Places), err
	}, nil)
}

// RemoveFeed takes out the links of a feed, given by name or description, and returns how many they were.
func (l *List) RemoveFeed(ctx context.Context, name string) (removed int, err error) {
	feed := watch.Name(name)
	err = l.save(ctx, func(v *Version) (string, error) {
		places := slices.DeleteFunc(slices.Clone(v.Places), func(p watch.Place) bool { return p.Feed != feed })
		if removed = len(places); removed == 0 || feed == "" {
			return "", ErrNotListed
		}
		return without(v.Text, places), nil
	}, nil)
	return removed, err
}

// Stored returns the watch with this id. It fails with ErrNotListed.
func (l *List) Stored(ctx context.Context, id int64) (hashstore.Watch, error) {
	watches, err := l.Store.Watches(ctx, hashstore.WatchQuery{IDs: []int64{id}})
	if err != nil {
		return hashstore.Watch{}, err
	}
	if len(watches) == 0 || !watches[0].Listing.Removed.IsZero() {
		return hashstore.Watch{}, ErrNotListed
	}
	return watches[0], nil
}

// save writes what edit makes of the list, and reloads it. No reload comes between the writing and written, which may be nil.
func (l *List) save(ctx context.Context, edit func(*Version) (string, error), written func() error) error {
	write := func() error {
		return l.Source.Edit(ctx, func(text string) (string, error) {
			if _, err := os.Stat(l.Source.Location); text == "" && errors.Is(err, fs.ErrNotExist) {
				if err := l.missing(ctx); err != nil {
					return "", err
				}
			}
			return edit(l.Parse(text))
		})
	}
	if l.Store == nil {
		return write()
	}
	release, err := l.Store.Lock(ctx, "list")
	if err != nil {
		return err
	}
	if err = write(); err == nil && written != nil {
		err = written()
	}
	if release(); err != nil {
		return err
	}
	if err := l.Reload(ctx); err != nil {
		// The save stands, and the monitor follows the file by itself.
		l.Log.Warn().Err(err).Msg("the list was saved but not yet reloaded")
	}
	return nil
}
