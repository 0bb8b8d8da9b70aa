package reconcile

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pagefeed/hashstore"
	"pagefeed/publish"
	"pagefeed/watch"
)

// This file keeps private and public apart. A public watch may become private,
// and takes its history along. A private watch never becomes public: its line
// gets a new watch, or stays private if the operator's settings made it so.

// lostSection stands for the [auth] section that may have made a feed private in a state that was lost.
const lostSection = "?"

// A line is a link of the list, with what it continues in the state.
type line struct {
	watch.Watch
	link   string           // its wikitext, as a watch stores it
	stored *hashstore.Watch // nil for a new one
	feed   *hashstore.Feed  // of stored
	bad    bool             // it has an error; if it has a feed, it carries that feed's name

	private  bool
	forcedBy string          // the [auth] section that makes it private
	absorbs  *hashstore.Feed // a public feed of the same name and page, which becomes part of the line's
}

func linesOf(watches []watch.Watch) []line {
	lines := make([]line, len(watches))
	for i, w := range watches {
		lines[i].Watch, lines[i].link = w, w.String()
	}
	return lines
}

// feedKey tells feeds apart. A private feed that has left the list may have the name of a public one.
type feedKey struct {
	name    string
	private bool
}

func (l line) key() feedKey { return feedKey{l.Feed, l.private} }

func keyOf(feed *hashstore.Feed) feedKey { return feedKey{feed.Name, feed.Secret != ""} }

// IsPrivate reports whether a line asks to be private, or names an [auth] section that does.
func IsPrivate(w watch.Watch, auth map[string]bool) bool {
	return w.Options.Private || auth[w.Options.Auth]
}

// Problems returns the lines that would put private and public watches under one name in a new state.
func Problems(list watch.List, auth map[string]bool) []watch.Problem {
	_, problems := resolve(list, nil, nil, auth)
	return problems
}

// resolve matches the list's good and bad lines to stored watches, and decides which are private.
func resolve(list watch.List, feeds []hashstore.Feed, stored []hashstore.Watch, auth map[string]bool) (lines []line, problems []watch.Problem) {
	lines = linesOf(list.Watches)
	for _, problem := range list.Problems {
		if !problem.Warning && (problem.URL != "" || problem.Feed != "") {
			lines = append(lines, linesOf([]watch.Watch{{URL: problem.URL, Feed: problem.Feed}})...)
		}
	}
	byID := make(map[string]*hashstore.Feed, len(feeds))
	for i := range feeds {
		byID[feeds[i].ID] = &feeds[i]
	}
	for i, old := range match(lines, feeds, stored) {
		l := &lines[i]
		if l.stored = old; old != nil {
			l.feed = byID[old.Listing.FeedID]
		}
		if i >= len(list.Watches) {
			l.markBad()
		} else if warning := l.decidePrivacy(auth); warning != "" {
			problems = append(problems, watch.Problem{Line: l.Line, Warning: true, Message: warning})
		}
	}
	return lines, append(problems, refuseSharedNames(lines, feeds, stored)...)
}

func (l *line) markBad() {
	l.bad, l.private, l.forcedBy, l.absorbs = true, false, "", nil
	if l.feed != nil {
		l.Watch, l.private = watch.Watch{Feed: l.feed.Name, Title: l.feed.Title}, l.feed.Secret != ""
	}
}

func (l *line) decidePrivacy(auth map[string]bool) (warning string) {
	if l.private = IsPrivate(l.Watch, auth); auth[l.Options.Auth] {
		l.forcedBy = l.Options.Auth
	}
	// Only a section that is there, and not private, frees a feed. A missing settings file must not.
	holds := func(section string) bool {
		private, known := auth[section]
		return section != "" && (private || !known)
	}
	switch {
	case l.feed == nil:
	case l.feed.Secret == "":
		if l.private && !l.stored.Listing.Removed.IsZero() && l.stored.Listing.URL != l.URL {
			l.stored, l.feed = nil, nil // it has only the name of that feed
		}
	case l.private:
	case holds(l.feed.ForcedBy) || holds(l.Options.Auth):
		l.private = true
		cause := "of [auth." + cmp.Or(l.feed.ForcedBy, l.Options.Auth) + "]"
		if l.feed.ForcedBy == lostSection {
			cause = "it was so when the state was lost"
		}
		return fmt.Sprintf("this feed stays private because %s; after `pagefeed purge %s` it starts afresh", cause, l.feed.Name)
	default:
		l.stored, l.feed = nil, nil
		return "this line is no longer private, so it starts a public feed; private=yes withdraws that again"
	}
	return ""
}

// refuseSharedNames marks as bad the lines that would put private and public
// watches under one name. Whichever kind had the name first keeps it.
func refuseSharedNames(lines []line, feeds []hashstore.Feed, stored []hashstore.Watch) (problems []watch.Problem) {
	byName := map[string][]*line{}
	for i := range lines {
		if lines[i].private && !lines[i].bad {
			byName[lines[i].Feed] = nil
		}
	}
	for i := range lines {
		l := &lines[i]
		if others, wanted := byName[l.Feed]; wanted && (!l.bad || l.feed != nil) {
			byName[l.Feed] = append(others, l)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		refused, message := loserOf(name, byName[name], feeds, stored)
		for _, l := range byName[name] {
			if message != "" && !l.bad && l.key() == refused {
				problems = append(problems, watch.Problem{Line: l.Line, Message: message, URL: l.URL, Feed: name})
				l.markBad()
			}
		}
	}
	return problems
}

// loserOf says which of the lines with a name may not have it, and why. At least one of them is private.
func loserOf(name string, lines []*line, feeds []hashstore.Feed, stored []hashstore.Watch) (loser feedKey, message string) {
	private, public := feedKey{name, true}, feedKey{name, false}
	continues := func(key feedKey) bool {
		return slices.ContainsFunc(lines, func(l *line) bool { return l.key() == key && l.feed != nil && keyOf(l.feed) == key })
	}
	taken := fmt.Sprintf("this private line has the name of the public feed %s; give it a name of its own", name)
	if slices.ContainsFunc(lines, func(l *line) bool { return !l.private }) {
		if continues(private) && !continues(public) {
			return public, fmt.Sprintf("this public line has the name of the private feed %s; give it a name of its own, or private=yes", name)
		}
		return private, taken
	}
	i := slices.IndexFunc(feeds, func(f hashstore.Feed) bool {
		return f.Secret == "" && (f.Name == name || slices.Contains(f.FormerNames, name))
	})
	if i < 0 {
		return feedKey{}, ""
	}
	other := &feeds[i]
	for _, l := range lines {
		samePage := func(w hashstore.Watch) bool { return w.Listing.FeedID == other.ID && w.Listing.URL == l.URL }
		if l.feed == other || other.Name == name && slices.ContainsFunc(stored, samePage) {
			l.absorbs = other
			return feedKey{}, ""
		}
	}
	if continues(private) {
		return feedKey{}, ""
	}
	return private, taken
}

// newSecret has 130 random bits, in one letter case so that it suits every file system.
func newSecret() string { return strings.ToLower(rand.Text()) }

// NewAddress moves a private feed to a new secret address, and removes its files from the old one.
func NewAddress(ctx context.Context, store *hashstore.Store, files publish.Options, name string) (hashstore.Feed, error) {
	release, err := store.Lock(ctx, "list")
	if err != nil {
		return hashstore.Feed{}, err
	}
	defer release()
	feeds, err := store.AllFeeds(ctx)
	if err != nil {
		return hashstore.Feed{}, err
	}
	feed, err := FindFeed(slices.DeleteFunc(feeds, func(f hashstore.Feed) bool { return f.Secret == "" }), name)
	if err != nil {
		return feed, fmt.Errorf("no private feed is named %q; `pagefeed list` shows the names", name)
	}
	feed.Secret = newSecret()
	if err := store.Arrange(ctx, hashstore.Arrangement{Feeds: []hashstore.Feed{feed}}); err != nil {
		return feed, err
	}
	return feed, publish.Write(ctx, store, files)
}
