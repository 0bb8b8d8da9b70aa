package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"pagefeed/hashstore"
	"pagefeed/internal/diff"
	"pagefeed/internal/output/notify"
	"pagefeed/internal/state/archive"
	"pagefeed/internal/versions"
	"pagefeed/internal/watchlist/reconcile"
)

type loggedEntry struct {
	Seq     int64 `json:"seq" doc:"Its number in the log"`
	WatchID int64 `json:"watch_id"`
	notify.EntryJSON
}

type entryPage struct {
	Entries []loggedEntry `json:"entries"`
	Paging
}

type entryQuery struct {
	PageQuery
	Watch int64 `query:"watch" minimum:"1" doc:"Only those of the watch with this id"`
}

func (s *server) listEntries(ctx context.Context, in *entryQuery) (*answer[entryPage], error) {
	query := hashstore.EntryQuery{After: in.After, Limit: in.Limit + 1, Private: true}
	if in.Watch != 0 {
		query.Watches = []int64{in.Watch}
	}
	entries, err := s.Store.Entries(ctx, query)
	entries, paging := pageOf(entries, in.PageQuery, func(e hashstore.Entry) int64 { return e.Seq })
	page := entryPage{make([]loggedEntry, len(entries)), paging}
	for i, e := range entries {
		page.Entries[i] = loggedEntry{e.Seq, e.WatchID, notify.NewEntryJSON(e)}
	}
	return &answer[entryPage]{page}, err
}

type listedVersion struct {
	archive.Version
	TextURL string `json:"text_url"`
	DiffURL string `json:"diff_url,omitzero" doc:"What changed since the version before it"`
}

type versionPage struct {
	Versions []listedVersion `json:"versions"`
	Paging
}

type versionsQuery struct {
	WatchID
	PageQuery
}

func (s *server) timeline(ctx context.Context, id int64) (*versions.Timeline, error) {
	stored, err := s.List.Stored(ctx, id)
	if err != nil {
		return nil, err
	}
	return versions.Open(ctx, s.Store, id, reconcile.ParseAll([]hashstore.Watch{stored})[0].Line.Options.Filter)
}

func (s *server) listVersions(ctx context.Context, in *versionsQuery) (*answer[versionPage], error) {
	t, err := s.timeline(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	all := make([]listedVersion, len(t.Versions))
	for i, v := range t.Versions {
		all[i] = listedVersion{Version: v, TextURL: fmt.Sprintf("%s/watches/%d/versions/%d", root, in.ID, v.Number)}
		if i > 0 {
			all[i].DiffURL = fmt.Sprintf("%s/watches/%d/diff?from=%d&to=%d", root, in.ID, t.Versions[i-1].Number, v.Number)
		}
	}
	page, paging := pageOf(all, in.PageQuery, func(v listedVersion) int64 { return int64(v.Number) })
	return &answer[versionPage]{versionPage{page, paging}}, nil
}

// versionAt blames the caller for a time that cannot be read.
func versionAt(t *versions.Timeline, when string) (archive.Version, error) {
	v, err := t.At(when, time.Now())
	if err != nil && statusOf(err) != http.StatusNotFound {
		err = huma.Error422UnprocessableEntity(err.Error())
	}
	return v, err
}

type versionQuery struct {
	WatchID
	When string `path:"when" doc:"A version's number, a date, a date and time, or a duration ago such as 7d"`
}

type versionText struct {
	archive.Version
	Text string `json:"text"`
}

func (s *server) getVersion(ctx context.Context, in *versionQuery) (*answer[versionText], error) {
	t, err := s.timeline(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	v, err := versionAt(t, in.When)
	if err != nil {
		return nil, err
	}
	blocks, err := t.Blocks(ctx, v)
	return &answer[versionText]{versionText{v, versions.Text(blocks)}}, err
}

type diffQuery struct {
	WatchID
	From string `query:"from" required:"true" doc:"As when, for a version"`
	To   string `query:"to" doc:"The newest by default"`
}

type comparison struct {
	From archive.Version `json:"from"`
	To   archive.Version `json:"to"`
	Text string          `json:"text" doc:"Lines that start with -, + or a space"`
	Rows []diff.Row      `json:"rows"`
}

func (s *server) compareVersions(ctx context.Context, in *diffQuery) (*answer[comparison], error) {
	t, err := s.timeline(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	from, fromErr := versionAt(t, in.From)
	to, toErr := versionAt(t, in.To)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return nil, err
	}
	rows, err := t.Compare(ctx, from, to)
	return &answer[comparison]{comparison{from, to, versions.Unified(rows, false), append([]diff.Row{}, rows...)}}, err
}
