package notify

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/output/digest"
	"pagefeed/internal/output/prose"
	"pagefeed/internal/plain"
)

const maxSubject = 150 // characters

// message is one entry, or a digest of several.
type message struct {
	id      string // the same on every try
	entries []hashstore.Entry
	edition *digest.Edition // nil unless it is a digest
	baseURL string
	onlyTo  []string // the recipients of a mail that still lack it; nil for all
}

func newMessage(target string, entries []hashstore.Entry, edition *digest.Edition, baseURL string) *message {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %s", target, entries[0].ID, entries[len(entries)-1].ID))
	return &message{id: fmt.Sprintf("%.16x", sum), entries: entries, edition: edition, baseURL: baseURL}
}

// sample is the message of `notify test`.
func sample(r route) *message {
	now := time.Now()
	entries := []hashstore.Entry{{
		ID: hashstore.NewID(), Category: hashstore.Changed, Time: now,
		Feed: "pagefeed_test", FeedTitle: "pagefeed test",
		Title: "pagefeed test: 44.90 → 38.50",
		Link:  "https://example.org/",
		HTML:  "<p>This sample shows how a change will look.</p><p>− Price: <del>44.90</del></p><p>+ Price: <ins>38.50</ins></p>",
	}}
	var edition *digest.Edition
	if r.period > 0 {
		edition = digest.Compose(digest.Material{Made: now, Since: now.Add(-r.period), Entries: entries})
	}
	return newMessage(r.name, entries, edition, "")
}

// subject is one line that names the feed and the news.
func (m *message) subject() string {
	if m.edition != nil {
		subject := "Digest for " + m.edition.Made.Format("Mon 2 Jan") + ": " + m.edition.Tally()
		if failing := len(m.edition.Failures); failing > 0 {
			subject += fmt.Sprintf(", %d failing", failing)
		}
		return subject
	}
	entry := m.entries[0]
	subject, feed := plain.Line(entry.Title), plain.Line(cmp.Or(entry.FeedTitle, entry.Feed))
	if entry.Category == hashstore.Item || subject == "" { // other titles name their watch already
		subject = strings.TrimSuffix(feed+": "+subject, ": ")
	}
	// In a header, =? would open an encoded word, which can spell any character.
	return plain.Cut(strings.ReplaceAll(subject, "=?", "= ?"), maxSubject)
}

// link is where the message leads, if anywhere.
func (m *message) link() string {
	if m.edition != nil {
		return m.edition.Site
	}
	return prose.Link(m.entries[0].Link)
}

// lines are the body of a brief message: the start of an entry, or a digest's headlines.
func (m *message) lines() []prose.Line {
	if m.edition == nil {
		return digest.Excerpt(m.entries[0])
	}
	var lines []prose.Line
	for _, section := range m.edition.Sections {
		for _, feed := range section.Feeds {
			for _, article := range feed.Articles {
				lines = append(lines, prose.Line{{Text: feed.Title + ": "}, article.Headline})
			}
		}
	}
	for _, failure := range m.edition.Failures {
		lines = append(lines, prose.Line{{Text: "Failing: "}, {Text: failure.Title, Link: failure.URL}, {Text: ": " + failure.Cause}})
	}
	return lines
}
