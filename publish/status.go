package publish

import (
	"bytes"
	"encoding/json"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/catalog"
)

type watchStatus struct {
	Feed         string            `json:"feed"`
	URL          string            `json:"url"`
	Health       catalog.Health    `json:"health"`
	Outcome      hashstore.Outcome `json:"outcome,omitzero"`
	Checked      time.Time         `json:"checked,omitzero"`
	Changed      time.Time         `json:"changed,omitzero"`
	Due          time.Time         `json:"due,omitzero"`
	Error        string            `json:"error,omitzero"`
	Failures     int               `json:"failures,omitzero"`
	FailingSince time.Time         `json:"failing_since,omitzero"`
}

// writeStatus puts each watch on a line of its own, for grep and for diffs.
func (s *site) writeStatus() {
	out := bytes.NewBufferString(`{"generator":"pagefeed",`)
	if since := catalog.UnreachableSince(s.feeds); !since.IsZero() {
		out.WriteString(`"unreachable_since":"` + momentOf(since).ISO() + `",`)
	}
	out.WriteString(`"watches":[`)
	out.Grow(256 * len(s.feeds))
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	separator := "\n"
	for _, feed := range s.feeds {
		for _, w := range feed.Watches {
			out.WriteString(separator)
			err := encoder.Encode(watchStatus{
				Feed: feed.Name, URL: feedfile.Public(w.Listing.URL), Health: catalog.HealthOf(w), Outcome: w.Status.Outcome,
				Checked: second(w.Status.Checked), Changed: second(w.Status.Changed), Due: second(w.Due),
				Error: w.Status.Error, Failures: w.Status.Failures, FailingSince: second(w.Status.FailingSince),
			})
			if err != nil {
				s.fail(err)
				return
			}
			out.Truncate(out.Len() - len("\n"))
			separator = ",\n"
		}
	}
	out.WriteString("\n]}\n")
	s.fail(s.put(out.Bytes(), statusFile))
}

func second(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }
