package digest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"pagefeed/hashstore"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/state/values"
	"pagefeed/watch"
)

const (
	day = 24 * time.Hour

	keptEditions = 100
	pageSize     = 500 // entries read at once
)

// errOffline means that no host answered, so that an edition would wrongly say that nothing is new.
var errOffline = errors.New("no host answered, so no edition was made; try again when the network is back")

// Options say which edition to open.
type Options struct {
	Groups   []string      // each set of groups has editions of its own; none means everything
	Period   time.Duration // zero for a day
	Previous int           // how many editions to go back
	Refresh  bool          // retry the failed watches into the current edition
	Now      time.Time     // in the reader's zone; zero for the present
	BaseURL  string
	// Check checks the watches of Groups, and reports whether any host answered.
	Check func(ctx context.Context, failedOnly bool) (reached bool, err error)
}

// record is what is stored of an edition: its range of the log, and the failures of its day.
type record struct {
	Number   int           `json:"number"` // from 1
	Made     time.Time     `json:"made"`
	Since    time.Time     `json:"since"`
	Period   time.Duration `json:"period"`
	After    int64         `json:"after"`
	Through  int64         `json:"through"`
	Failures []Failure     `json:"failures,omitzero"`
}

// series is the editions of one set of groups.
type series struct {
	Options
	store *hashstore.Store
	name  string // of the cursor that holds the latest record, and the prefix of the earlier ones' keys
}

// Open returns the current edition. If the period has none yet, it checks the watches and makes one.
func Open(ctx context.Context, store *hashstore.Store, o Options) (*Edition, error) {
	switch {
	case o.Period < 0 || o.Previous < 0:
		return nil, errors.New("--period and --previous cannot be negative")
	case o.Previous > 0 && o.Refresh:
		return nil, errors.New("only the current edition can be refreshed; leave out --previous or --refresh")
	}
	groups := make([]string, len(o.Groups))
	for i, group := range o.Groups {
		groups[i] = watch.Name(group)
	}
	slices.Sort(groups)
	o.Groups, o.Period, o.Now = slices.Compact(groups), cmp.Or(o.Period, day), cmp.Or(o.Now, time.Now())
	s := series{Options: o, store: store, name: "digest/" + strings.Join(o.Groups, ",") + "/"}

	find := s.current
	if o.Previous > 0 {
		find = s.previous
	}
	r, err := find(ctx)
	if err != nil {
		return nil, err
	}
	return s.edition(ctx, r)
}

// Next returns when the period in which last falls is over. Periods of whole
// days end at midnight in last's zone, and those that divide a day count from it.
func Next(last time.Time, period time.Duration) time.Time {
	switch {
	case period%day == 0:
		return midnight(last, int(period/day))
	case day%period == 0:
		start := midnight(last, 0)
		return start.Add(last.Sub(start).Truncate(period) + period)
	}
	return last.Add(period)
}

func midnight(t time.Time, daysLater int) time.Time {
	start := time.Date(t.Year(), t.Month(), t.Day()+daysLater, 0, 0, 0, 0, t.Location())
	if start.Hour() == 23 { // the clocks went forward at midnight
		return start.Add(time.Hour)
	}
	return start
}

func (s series) isCurrent(r record, period time.Duration) bool {
	setBack := r.Made.Sub(s.Now) > time.Hour // the clock was wrong when the edition was made
	return r.Number > 0 && !setBack && s.Now.Before(Next(r.Made.In(s.Now.Location()), period))
}

func (s series) current(ctx context.Context) (record, error) {
	release, err := s.store.Lock(ctx, "digest")
	if err != nil {
		return record{}, err
	}
	defer release()
	r, err := s.latest(ctx)
	if err != nil {
		return r, err
	}
	exists := s.isCurrent(r, s.Period)
	if exists && !s.Refresh {
		return r, nil
	}
	reached, err := s.Check(ctx, exists)
	if err != nil {
		return r, err
	}
	watches, err := catalog.Watches(ctx, s.store, s.Groups)
	switch {
	case err != nil:
		return r, err
	case len(watches) == 0 && len(s.Groups) > 0:
		return r, fmt.Errorf("no watch is in the group %s; `pagefeed list` shows the groups", strings.Join(s.Groups, " or "))
	case len(watches) == 0:
		return r, errors.New("nothing is watched yet; start with `pagefeed add URL DESCRIPTION`")
	case !exists && !reached:
		return r, errOffline
	case !exists:
		if err := s.keep(ctx, r); err != nil {
			return r, err
		}
		r = record{Number: r.Number + 1, Made: s.Now, Since: cmp.Or(r.Made, s.Now.Add(-s.Period)), Period: s.Period, After: r.Through}
	}
	if r.Through, err = s.store.Head(ctx); err != nil {
		return r, err
	}
	r.Failures = failures(watches)
	return r, s.save(ctx, r)
}

func (s series) previous(ctx context.Context) (record, error) {
	latest, err := s.latest(ctx)
	if err != nil {
		return record{}, err
	}
	current := latest.Number
	if !s.isCurrent(latest, latest.Period) {
		current++ // it has yet to be made
	}
	if earlier := current - max(1, latest.Number-keptEditions+1); s.Previous > earlier {
		return record{}, fmt.Errorf("--previous %d goes back too far: the state has %s", s.Previous, english.Plural(earlier, "earlier edition", "earlier editions"))
	}
	if current-s.Previous == latest.Number {
		return latest, nil
	}
	stored, _, err := values.Get(ctx, s.store, s.key(current-s.Previous))
	if err != nil {
		return record{}, err
	}
	return decode(stored.Key, stored.Data)
}

// key is where an earlier edition is kept. Keys are reused after keptEditions.
func (s series) key(number int) string { return fmt.Sprint(s.name, number%keptEditions) }

func (s series) latest(ctx context.Context) (record, error) {
	cursor, found, err := s.store.Cursor(ctx, s.name)
	if err != nil || !found {
		return record{}, err
	}
	return decode(s.name, cursor.Data)
}

func decode(name string, data []byte) (r record, err error) {
	if err := json.Unmarshal(data, &r); err != nil {
		return r, fmt.Errorf("the stored edition %s is damaged: %w", name, err)
	}
	return r, nil
}

// keep stores the latest edition among the earlier ones, before a new one replaces it.
func (s series) keep(ctx context.Context, r record) error {
	data, err := json.Marshal(r)
	if err != nil || r.Number == 0 {
		return err
	}
	return values.Set(ctx, s.store, values.Value{Key: s.key(r.Number), Data: data, Updated: s.Now})
}

// save makes r the latest edition. Its cursor stands at its start, so that none of its entries is pruned.
func (s series) save(ctx context.Context, r record) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return s.store.SetCursors(ctx, hashstore.Cursor{Name: s.name, Seq: r.After, Used: s.Now, Holds: true, Data: data})
}

func (s series) edition(ctx context.Context, r record) (*Edition, error) {
	watches, err := catalog.Watches(ctx, s.store, s.Groups)
	if err != nil {
		return nil, err
	}
	m := Material{Made: r.Made.In(s.Now.Location()), Since: r.Since, Watches: watches, BaseURL: s.BaseURL}
	query := hashstore.EntryQuery{After: r.After, Through: r.Through, BacklogSince: r.Made.Add(-r.Period), Limit: pageSize}
	if r.Number == 1 {
		query.Since = r.Since // the log may go back years
	}
	for query.After < r.Through {
		page, err := s.store.Entries(ctx, query)
		if err != nil {
			return nil, err
		} else if len(page) == 0 {
			break
		}
		query.After = page[len(page)-1].Seq
		for _, entry := range page {
			// A date less than a day ahead may be today where the site is.
			upcoming := entry.Backlog && entry.Published.Sub(r.Made) >= day
			if catalog.InGroups(entry.Groups, s.Groups) && !upcoming {
				m.Entries = append(m.Entries, entry)
			}
		}
	}
	edition := Compose(m)
	edition.Failures = r.Failures
	return edition, nil
}
