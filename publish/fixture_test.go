package publish_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pagefeed/hashstore"
	"pagefeed/publish"
)

var (
	start    = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	shopping = hashstore.Group{Name: "shopping", Title: "Shopping"}
	reading  = hashstore.Group{Name: "reading", Title: "Reading"}
)

const priceDrop = `<p>− Price: <del>44.90</del> €</p><p>+ Price: <ins>38.50</ins> € at <a href="https://shop.example/sale?a=1&amp;b=2">the sale</a></p>`

// site is a state and the directory that it is published in. Its ids and times are fixed.
type site struct {
	t     testing.TB
	store *hashstore.Store
	publish.Options
	made int64
}

func newSite(t testing.TB) *site {
	return openSite(t, "memory:", filepath.Join(t.TempDir(), "public"))
}

func openSite(t testing.TB, state, dir string) *site {
	store, err := hashstore.Open(t.Context(), state)
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return &site{t: t, store: store, Options: publish.Options{Dir: dir, BaseURL: "https://example.org/watch/"}}
}

// sampleSite has a page that changed (watch 1), a feed with items (2) and a page that has never been read (3).
func sampleSite(t testing.TB) *site {
	s := newSite(t)
	s.fill()
	return s
}

func (s *site) fill() {
	kettle, blog := s.add("Kettle", "https://shop.example/kettle", shopping), s.add("Blog", "https://blog.example/atom.xml", reading)
	s.add("Timetable", "https://bus.example/7")
	s.log(kettle, hashstore.Entry{Category: hashstore.Started, Time: start, Title: "Now watching Kettle", Link: "https://shop.example/kettle", HTML: "<p>Price: 44.90 €</p>"})
	s.log(blog, hashstore.Entry{Category: hashstore.Item, Backlog: true, Time: start, Published: start.AddDate(0, -1, 0), Title: "An old post", Link: "https://blog.example/old"})
	s.log(kettle, hashstore.Entry{Category: hashstore.Changed, Time: start.Add(time.Hour), Title: "Kettle: 44.90 → 38.50", Link: "https://shop.example/kettle#:~:text=38.50", HTML: priceDrop})
	s.log(blog, hashstore.Entry{
		Category: hashstore.Item, Time: start.Add(2 * time.Hour), Published: start.Add(90 * time.Minute),
		Title: "Salt & pepper", Link: "https://blog.example/salt", Author: "The editors", HTML: "<p>An episode.</p>",
		Enclosures: []hashstore.Enclosure{{URL: "https://blog.example/salt.mp3", Type: "audio/mpeg", Length: 1234}},
	})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func urn(kind, number int64) string {
	return fmt.Sprintf("urn:uuid:00000000-0000-4000-8%03d-%012d", kind, number)
}

func (s *site) add(title, url string, groups ...hashstore.Group) int64 {
	s.made++
	feed := hashstore.Feed{ID: urn(1, s.made), Name: strings.ReplaceAll(strings.ToLower(title), " ", "_"), Title: title, Created: start}
	watch := hashstore.Watch{ID: s.made, Listing: hashstore.Listing{FeedID: feed.ID, URL: url, Title: title, Groups: groups}}
	must(s.t, s.store.Arrange(s.t.Context(), hashstore.Arrangement{Feeds: []hashstore.Feed{feed}, Watches: []hashstore.Watch{watch}}))
	return watch.ID
}

// addMany adds feeds that have each had their first check, in groups of a hundred.
func (s *site) addMany(count int) {
	var edit hashstore.Arrangement
	for range count {
		s.made++
		name, group := fmt.Sprintf("page_%06d", s.made), fmt.Sprintf("group_%04d", s.made/100)
		url, hash := "https://example.org/pages/"+name, strings.Repeat("5e", 32)
		edit.Feeds = append(edit.Feeds, hashstore.Feed{ID: urn(1, s.made), Name: name, Title: name, Created: start})
		edit.Watches = append(edit.Watches, hashstore.Watch{
			ID: s.made, Due: start,
			Listing: hashstore.Listing{FeedID: urn(1, s.made), URL: url, Title: name, Link: "[" + url + " " + name + "]", Groups: []hashstore.Group{{Name: group, Title: group}}},
			Status: hashstore.Status{Checked: start, Started: start, Outcome: hashstore.OutcomeUnchanged,
				Seen: fmt.Appendf(nil, `{"body":%q,"document":%[1]q}`, hash)},
		})
		edit.Entries = append(edit.Entries, hashstore.Entry{WatchID: s.made, Category: hashstore.Started, Time: start,
			Title: "Now watching " + name, Link: url, HTML: strings.Repeat("<p>A line from the start of the page, of ordinary length.</p>", 12)})
	}
	must(s.t, s.store.Arrange(s.t.Context(), edit))
}

func (s *site) watch(id int64) hashstore.Watch {
	watches, err := s.store.Watches(s.t.Context(), hashstore.WatchQuery{IDs: []int64{id}})
	must(s.t, err)
	return watches[0]
}

func (s *site) feed(name string) hashstore.Feed {
	feeds, err := s.store.Feeds(s.t.Context())
	must(s.t, err)
	return feeds[slices.IndexFunc(feeds, func(f hashstore.Feed) bool { return f.Name == name })]
}

// check stores the result of a check.
func (s *site) check(id int64, outcome func(*hashstore.Result)) {
	result := hashstore.Result{Watch: s.watch(id)}
	outcome(&result)
	_, err := s.store.Commit(s.t.Context(), hashstore.Batch{Results: []hashstore.Result{result}})
	must(s.t, err)
}

func (s *site) log(id int64, entries ...hashstore.Entry) {
	head, err := s.store.Head(s.t.Context())
	must(s.t, err)
	s.check(id, func(r *hashstore.Result) {
		for i, e := range entries {
			e.ID = urn(2, head+int64(i)+1)
			r.Entries = append(r.Entries, e)
			r.Watch.Status.Started, r.Watch.Status.Checked, r.Watch.Status.Outcome = start, e.Time, hashstore.OutcomeStarted
			if e.Time.After(start) {
				r.Watch.Status.Changed, r.Watch.Status.Outcome = e.Time, hashstore.OutcomeChanged
			}
		}
	})
}

func (s *site) relist(id int64, edit func(*hashstore.Listing)) {
	watch := s.watch(id)
	edit(&watch.Listing)
	must(s.t, s.store.Arrange(s.t.Context(), hashstore.Arrangement{Watches: []hashstore.Watch{watch}}))
}

func (s *site) rename(name, newName string) {
	feed := s.feed(name)
	feed.Name, feed.Title, feed.FormerNames = newName, newName, append(feed.FormerNames, name)
	must(s.t, s.store.Arrange(s.t.Context(), hashstore.Arrangement{Feeds: []hashstore.Feed{feed}}))
}

// write publishes, and returns the files that were made or replaced.
func (s *site) write() (written []string) {
	s.t.Helper()
	before := s.files()
	must(s.t, publish.Write(s.t.Context(), s.store, s.Options))
	for name, info := range s.files() {
		if old, found := before[name]; !found || !os.SameFile(old, info) || !old.ModTime().Equal(info.ModTime()) {
			written = append(written, name)
		}
	}
	slices.Sort(written)
	return written
}

func (s *site) files() map[string]fs.FileInfo {
	files := map[string]fs.FileInfo{}
	_ = fs.WalkDir(os.DirFS(s.Dir), ".", func(name string, entry fs.DirEntry, err error) error { // none before the first pass
		if err == nil && !entry.IsDir() {
			files[name], err = entry.Info()
		}
		return err
	})
	return files
}

func (s *site) names() []string { return slices.Sorted(maps.Keys(s.files())) }

func (s *site) path(file string) string { return filepath.Join(s.Dir, file) }

func (s *site) read(file string) string {
	s.t.Helper()
	data, err := os.ReadFile(s.path(file))
	must(s.t, err)
	return string(data)
}

func (s *site) put(file, text string) {
	must(s.t, os.MkdirAll(filepath.Dir(s.path(file)), 0o755))
	must(s.t, os.WriteFile(s.path(file), []byte(text), 0o644))
}

func (s *site) contents() map[string]string {
	contents := map[string]string{}
	for name := range s.files() {
		contents[name] = s.read(name)
	}
	return contents
}

func (s *site) shows(file string, wanted ...string) {
	s.t.Helper()
	for _, want := range wanted {
		if text := s.read(file); !strings.Contains(text, want) {
			s.t.Errorf("%s lacks %q:\n%s", file, want, text)
		}
	}
}

func (s *site) hides(file string, unwanted string) {
	s.t.Helper()
	if text := s.read(file); strings.Contains(text, unwanted) {
		s.t.Errorf("%s holds %q:\n%s", file, unwanted, text)
	}
}
