package publish

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/catalog"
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
	names, listErr := list(filepath.Join(dir, feedsDir), "*"+feedfile.AtomExt)
	secrets, err := secretsIn(dir)
	if err = cmp.Or(listErr, err); err != nil {
		return nil, explain(fmt.Errorf("cannot read the published feeds: %w", err))
	}
	var places []catalog.Place
	for _, name := range names {
		places = append(places, catalog.Place{Name: strings.TrimSuffix(name, feedfile.AtomExt)})
	}
	for _, secret := range secrets {
		places = append(places, catalog.Place{Secret: secret})
	}
	copies := map[string][]published{}
	for _, place := range places {
		p, ok, err := readPublished(dir, place)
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
	address string // the name that it is published under
	secret  string
	written time.Time
}

func readPublished(dir string, place catalog.Place) (p published, ok bool, err error) {
	file := filepath.Join(dir, place.Stem()+feedfile.AtomExt)
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return p, false, nil
	}
	if err != nil || !info.Mode().IsRegular() {
		return p, false, err
	}
	atom, err := os.ReadFile(file)
	feed, ok := feedfile.Parse(atom)
	p = published{Feed: feed, address: cmp.Or(place.Name, feed.Name), secret: place.Secret, written: info.ModTime()}
	return p, ok && p.address != "", err
}

// merge takes a feed from the copy at its current name. Two copies can claim
// to be that after a crash in a rename, and then the later one is right.
// A private copy always wins over a public one.
func merge(copies []published) Found {
	current := copies[0]
	for _, p := range copies[1:] {
		if p.secret != "" && current.secret == "" || p.address == p.Name && (current.address != current.Name || p.written.After(current.written)) {
			current = p
		}
	}
	feed := hashstore.Feed{ID: current.ID, Name: current.address, Title: current.Title, Created: current.Created, Secret: current.secret}
	for _, p := range copies {
		if p.address != feed.Name {
			feed.FormerNames = append(feed.FormerNames, p.address)
		}
	}
	slices.Reverse(current.Entries)
	return Found{Feed: feed, URL: current.Link, Entries: current.Entries}
}
