package publish

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"pagefeed/hashstore"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/state/values"
)

// window is how long a reader may stay away from a busy feed and miss nothing.
const window = 48 * time.Hour

// processors is counted at the start, since a pass may begin with fewer.
var processors = runtime.GOMAXPROCS(0)

// feedFiles names a feed's Atom and RSS files.
func feedFiles(places ...catalog.Place) (files []string) {
	for _, place := range places {
		files = append(files, place.Stem()+feedfile.AtomExt, place.Stem()+feedfile.RSSExt)
	}
	return files
}

func historyFiles(places ...catalog.Place) (files []string) {
	for _, place := range places {
		files = append(files, place.History())
	}
	return files
}

func (s *site) writeFeeds(ctx context.Context, feeds []catalog.Feed) {
	// A feed's files depend on no other's, so each processor takes one.
	var writers errgroup.Group
	writers.SetLimit(processors)
	for _, feed := range feeds {
		stamps, places := s.stampsOf[feed.ID], feed.Places()
		// The page also shows what was withheld, so it changes far more often.
		feedSource, pageSource := stamps.listed.with(stamps.entries), stamps.shown.with(stamps.entries).with(stamps.withheld)
		feedsMade, pagesMade := feedFiles(places...), historyFiles(places...)
		if hasReadings(feed) {
			pagesMade = append(pagesMade, readingsFiles(places...)...)
		}
		feedIsFresh, pageIsFresh := s.fresh(ctx, feedSource, feedsMade), s.fresh(ctx, pageSource, pagesMade)
		if feedIsFresh && pageIsFresh {
			continue
		}
		writers.Go(func() error {
			channel := feed.Channel()
			entries, more, err := s.recent(ctx, channel.Query)
			if err != nil {
				s.fail(err)
				return err
			}
			file := feedfile.New(channel, s.BaseURL, entries)
			if !feedIsFresh {
				s.renew(feedSource, feedsMade, s.writeFeed(places, file))
			}
			if !pageIsFresh {
				s.renew(pageSource, pagesMade, s.writeHistory(ctx, feed, file, more))
			}
			return nil
		})
	}
	_ = writers.Wait() // each failure is noted
}

// writeFeed gives each of a feed's names the same bytes, whose self link leads to the current one.
func (s *site) writeFeed(places []catalog.Place, file feedfile.Feed) (err error) {
	for _, place := range places {
		err = cmp.Or(err, s.putFeed(place.Stem(), file))
	}
	return err
}

func (s *site) putFeed(stem string, feed feedfile.Feed) error {
	atom, rss, err := feed.Files()
	if err != nil {
		return err
	}
	if err := s.put(atom, stem+feedfile.AtomExt); err != nil {
		return err
	}
	return s.put(rss, stem+feedfile.RSSExt)
}

// recent returns the entries for a feed file, newest first, and whether older
// ones are stored. The window ends at the newest entry rather than now, so
// that the passing of time alone rewrites nothing.
func (s *site) recent(ctx context.Context, query hashstore.EntryQuery) (entries []hashstore.Entry, more bool, err error) {
	query.NewestFirst, query.Limit = true, min(s.Entries, 500)+1
	size := 0
	for {
		batch, err := s.store.Entries(ctx, query)
		if err != nil {
			return nil, false, err
		}
		entries = slices.Grow(entries, len(batch))
		for _, e := range batch {
			size += feedfile.Size(e)
			if len(entries) > 0 && size > feedfile.MaxSize || len(entries) >= s.Entries && entries[0].Time.Sub(e.Time) > window {
				return entries, true, nil
			}
			entries = append(entries, e)
			query.Through = e.Seq - 1
		}
		if len(batch) < query.Limit || query.Through == 0 {
			return entries, false, nil
		}
		query.Limit = 200
	}
}

func (s *site) writeOPML(ctx context.Context) {
	if s.BaseURL == "" {
		s.fail(removeOurs(s.path(feedfile.OPMLFile)))
		return
	}
	var source stamp
	for _, feed := range s.feeds {
		source = source.with(s.stampsOf[feed.ID].listed)
	}
	s.refresh(ctx, source, []string{feedfile.OPMLFile}, func() error {
		opml, err := feedfile.OPML(s.BaseURL, s.feeds)
		if err != nil {
			return err
		}
		return s.put(opml, feedfile.OPMLFile)
	})
}

// siteID returns the site's id. It is made once, and a new state takes over the one that is published.
func siteID(ctx context.Context, store *hashstore.Store, dir string) (string, error) {
	id, found, err := values.Get(ctx, store, catalog.SiteIDKey)
	if err != nil || found {
		return string(id.Data), err
	}
	atom, _ := os.ReadFile(filepath.Join(dir, allStem+feedfile.AtomExt)) // without it, a new id will do
	all, _ := feedfile.Parse(atom)
	id.Data = []byte(cmp.Or(all.ID, hashstore.NewID()))
	return string(id.Data), values.Set(ctx, store, id)
}

// writeGroups also removes the groups that no watch is in any more. Their
// entries are still in the watches' own feeds.
func (s *site) writeGroups(ctx context.Context) {
	groups := catalog.Groups(s.id, s.feeds)
	wanted := map[string]bool{}
	for name := range groups {
		wanted[name+feedfile.AtomExt], wanted[name+feedfile.RSSExt] = true, true
	}
	s.fail(removeUnwanted(s.path(groupsDir), "*", wanted))
	for _, group := range groups {
		s.writeMerged(ctx, *group)
	}
}

// writeMerged writes a channel that holds the news of many feeds.
func (s *site) writeMerged(ctx context.Context, channel catalog.Channel) {
	var source stamp
	for _, feed := range channel.Feeds {
		source = source.with(s.stampsOf[feed.ID].entries).with(s.stampsOf[feed.ID].listed)
	}
	s.refresh(ctx, source, []string{channel.Path + feedfile.AtomExt, channel.Path + feedfile.RSSExt}, func() error {
		entries, _, err := s.recent(ctx, channel.Query)
		if err != nil {
			return err
		}
		return s.putFeed(channel.Path, feedfile.New(channel, s.BaseURL, entries))
	})
}
