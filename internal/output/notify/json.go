package notify

import (
	"encoding/json"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/output/digest"
	"pagefeed/internal/output/prose"
	"pagefeed/internal/plain"
)

// EntryJSON is what JSON webhooks, commands and clients of the API receive. Scripts depend on its names.
type EntryJSON struct {
	ID         string                `json:"id"`
	Category   hashstore.Category    `json:"category"`
	Feed       string                `json:"feed"`
	FeedTitle  string                `json:"feed_title"`
	Groups     []string              `json:"groups"`
	Title      string                `json:"title"`
	Link       string                `json:"link"`
	Time       time.Time             `json:"time"`
	Text       string                `json:"text"`
	HTML       string                `json:"html"`
	Author     string                `json:"author,omitzero"`
	Published  time.Time             `json:"published,omitzero"`
	Enclosures []hashstore.Enclosure `json:"enclosures,omitempty"`
}

// NewEntryJSON returns an entry in that form.
func NewEntryJSON(e hashstore.Entry) EntryJSON {
	entry := EntryJSON{
		ID: e.ID, Category: e.Category, Feed: e.Feed, FeedTitle: plain.Line(e.FeedTitle), Groups: []string{},
		Title: plain.Line(e.Title), Link: e.Link, Time: e.Time, Text: prose.Text(e.HTML), HTML: e.HTML,
		Author: plain.Line(e.Author), Published: e.Published, Enclosures: e.Enclosures,
	}
	for _, group := range e.Groups {
		entry.Groups = append(entry.Groups, group.Name)
	}
	return entry
}

type digestJSON struct {
	ID      string           `json:"id"`
	Title   string           `json:"title"`
	Entries []EntryJSON      `json:"entries"`
	Failing []digest.Failure `json:"failing"`
}

func (m *message) json() ([]byte, error) {
	entries := make([]EntryJSON, len(m.entries))
	for i, e := range m.entries {
		entries[i] = NewEntryJSON(e)
	}
	if m.edition == nil {
		return json.Marshal(entries[0])
	}
	return json.Marshal(digestJSON{ID: m.id, Title: m.subject(), Entries: entries, Failing: append([]digest.Failure{}, m.edition.Failures...)})
}
