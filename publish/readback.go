package publish

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/output/feedfile"
)

// Found is a feed as it was published.
type Found struct {
	Feed    hashstore.Feed
	URL     string            // of its first page
	Entries []hashstore.Entry // oldest first, without Seq and WatchID
}

// ReadBack returns the feeds published in dir, by name, so that a new state can
// carry on where a lost one stopped. It passes over files that pagefeed did not
// write, and takes from a damaged file the entries before the damage.
func ReadBack(dir string) ([]Found, error) {
	folder := filepath.Join(dir, feedsDir)
	files, err := list(folder, "*"+feedfile.AtomExt)
	if err != nil {
		return nil, explain(fmt.Errorf("cannot read the published feeds: %w", err))
	}
	copies := map[string][]published{}
	for _, file := range files {
		p, ok, err := readPublished(filepath.Join(folder, file))
		if err != nil {
			return nil, fmt.Errorf("cannot read the published feeds: %w", err)
		}
		if ok {
			copies[p.ID] = append(copies[p.ID], p)
		}
	}
	found := make([]Found, 0, len(copies))
	for _, same := range copies {
		found = append(found, merge(same))
	}
	slices.SortFunc(found, func(a, b Found) int { return cmp.Compare(a.Feed.Name, b.Feed.Name) })
	return found, nil
}

// published is a feed at one of its addresses.
type published struct {
	feedfile.Feed
	address string
	written time.Time
}

func readPublished(file string) (p published, ok bool, err error) {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return p, false, err
	}
	atom, err := os.ReadFile(file)
	p = published{address: strings.TrimSuffix(filepath.Base(file), feedfile.AtomExt), written: info.ModTime()}
	p.Feed, ok = feedfile.Parse(atom)
	return p, ok, err
}

// merge takes a feed from the copy at its current name. Two copies can claim
// to be that after a crash in a rename, and then the later one is right.
func merge(copies []published) Found {
	current := copies[0]
	for _, p := range copies[1:] {
		if p.address == p.Name && (current.address != current.Name || p.written.After(current.written)) {
			current = p
		}
	}
	feed := hashstore.Feed{ID: current.ID, Name: current.address, Title: current.Title, Created: current.Created}
	for _, p := range copies {
		if p.address != feed.Name {
			feed.FormerNames = append(feed.FormerNames, p.address)
		}
	}
	slices.Reverse(current.Entries)
	return Found{Feed: feed, URL: current.Link, Entries: current.Entries}
}
