package monitor

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"pagefeed/filter"
	"pagefeed/hashstore"
	"pagefeed/internal/document"
	"pagefeed/internal/fetch"
	"pagefeed/internal/plain"
	"pagefeed/watch"
)

const maxErrorLength = 400

// A check is one look at one watch. It gathers the Result to be stored.
type check struct {
	hashstore.Result
	m     *Monitor
	began time.Time

	line    watch.Watch
	badLine error
	// seen is the last good download, or empty if the recipe has changed since.
	seen      seen
	newRecipe bool

	routine bool   // of the published files, the result changes status.json alone
	skipped string // why nothing was checked
	aborted error  // why there is no result to store
}

// A download gives the same answer to every watch that shares it.
type download func() (*fetch.Response, error)

// A queuedWatch waits for its check, with its stored line read back.
type queuedWatch struct {
	*hashstore.Watch
	line    watch.Watch
	badLine error
}

func queued(w *hashstore.Watch) queuedWatch {
	line, err := parseLink(w.Listing.Link)
	line.URL = w.Listing.URL // known even if the line cannot be read
	return queuedWatch{w, line, err}
}

func (m *Monitor) newCheck(w queuedWatch) *check {
	c := &check{Result: hashstore.Result{Watch: *w.Watch}, m: m, began: time.Now(), line: w.line, badLine: w.badLine, seen: decodeSeen(w.Status.Seen)}
	if recipe := shortHash(fmt.Sprint(filter.Version, " ", c.line.URL, " ", c.line.Options)); recipe != c.seen.Recipe {
		c.seen, c.newRecipe = seen{Recipe: recipe}, true
	}
	return c
}

// trustsValidators is false about once a day, since some servers always say 304.
func (c *check) trustsValidators() bool {
	age := c.began.Sub(c.seen.Downloaded)
	return age >= 0 && age < day && slices.ContainsFunc(c.line.Schedules, func(s watch.Schedule) bool { return age+c.m.interval(s) <= day })
}

// run stops as early as it can: at a 304, at the same bytes, at the same
// fingerprint, and in compare at the same document. Only a held change goes all the way.
func (c *check) run(ctx context.Context, first, again download) error {
	if c.badLine != nil {
		return c.badLine
	}
	response, err := first()
	if err != nil {
		return err
	}
	status := &c.Watch.Status
	status.MovedTo, status.Outcome = response.MovedTo, hashstore.OutcomeUnchanged

	latest := reading{page: response.Page, seen: c.seen, date: response.Date}
	if response.NotModified {
		if !undecided(status) {
			return nil
		}
		held, err := c.loadBody(ctx, heldPart)
		if err != nil {
			return err
		}
		latest.page.ContentType, latest.page.Body, latest.page.Cut = held.ContentType, held.body, held.Cut
		return c.compare(ctx, latest, again)
	}

	latest = c.received(response)
	if latest.seen.BodyHash != c.seen.BodyHash {
		latest.seen.Fingerprint = filter.Fingerprint(latest.page, c.line.Options.Filter)
	}
	same := latest.seen.BodyHash == c.seen.BodyHash || (latest.seen.Fingerprint != "" && latest.seen.Fingerprint == c.seen.Fingerprint)
	if same && !undecided(status) {
		status.Seen = latest.seen.encode()
		return nil
	}
	return c.compare(ctx, latest, again)
}

// undecided reports whether the last download may yet become news by staying as it is.
func undecided(status *hashstore.Status) bool { return status.Holding || status.Restless }

// A reading is one download of the page, as far as it has been read.
type reading struct {
	page     document.Page
	date     time.Time
	seen     seen
	document *document.Document
}

func (c *check) received(response *fetch.Response) reading {
	sum := xxhash.New()
	fmt.Fprintln(sum, response.ContentType, response.Cut)
	_, _ = sum.Write(response.Body) // a hash cannot fail
	seen := c.seen
	seen.ETag, seen.LastModified, seen.Downloaded = response.ETag, response.LastModified, c.began
	seen.BodyHash = strconv.FormatUint(sum.Sum64(), 16)
	return reading{page: response.Page, date: response.Date, seen: seen}
}

// finish records how the check ended, and when the next is due.
func (c *check) finish(err error) {
	now := time.Now()
	status := &c.Watch.Status
	c.routine = err == nil && status.Error == "" && !status.Ended && len(c.Entries) == 0 && !status.Withheld.Equal(c.began)
	if status.Ended {
		status.Ended, status.FailingSince = false, time.Time{} // a revived watch gets its full time again
	}
	if err != nil {
		c.Parts, c.Entries = hashstore.Parts{}, nil // a failed check moves nothing
		status.Outcome, status.Error = hashstore.OutcomeFailed, plain.Cut(plain.Line(err.Error()), maxErrorLength)
		status.Unreachable = fetch.Unreachable(err)
		// A jump of the clock, either way, is no time spent failing.
		jumped := status.FailingSince.After(now) || now.Sub(status.Checked) > c.m.GiveUpAfter
		if status.Failures++; status.FailingSince.IsZero() || jumped {
			status.FailingSince = c.began
		}
	} else {
		if status.Failing {
			c.Entries = slices.Insert(c.Entries, 0, recoveredEntry(&c.Watch, c.began))
		}
		status.Error, status.Unreachable, status.Failures, status.FailingSince, status.Failing = "", false, 0, time.Time{}, false
	}
	status.Checked, status.LinkHash = now, shortHash(c.Watch.Listing.Link)
	c.Watch.Due = c.m.nextCheck(&c.Watch, c.line.Schedules, now)
}

// size is roughly the memory that the result holds.
func (c *check) size() int {
	size := c.Parts.Size()
	for _, entry := range c.Entries {
		size += len(entry.HTML)
	}
	return size
}
