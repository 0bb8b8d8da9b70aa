package check

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"pagefeed/filter"
	"pagefeed/hashstore"
	"pagefeed/internal/check/follow"
	"pagefeed/internal/document"
	"pagefeed/internal/fetch"
	"pagefeed/internal/state/database"
	"pagefeed/watch"
)

// This file answers "is the page the same as before?". Two things decide whether
// what was stored can be trusted at all: the recipe for the hashes, and
// documentKey for the baseline's document. Then compare tries four tests, the cheapest first.

// sameness is the first test that found two downloads the same.
type sameness int

const (
	sameValidators  sameness = iota // the server answered 304
	sameBytes                       // the bodies are equal
	sameFingerprint                 // they differ only in markup that is never read
	sameDocument                    // they read the same
	different
)

// seen describes a good download, for comparing the next one with. It is stored as Status.Seen.
type seen struct {
	Recipe       string    `json:"recipe,omitzero"` // hash of the URL, the options and filter.Version
	Accept       string    `json:"accept,omitzero"` // how it was asked for; see acceptMark
	ETag         string    `json:"etag,omitzero"`
	LastModified string    `json:"last_modified,omitzero"`
	Downloaded   time.Time `json:"downloaded,omitzero"` // when the server last sent a body
	BodyHash     string    `json:"body,omitzero"`
	Fingerprint  string    `json:"fingerprint,omitzero"`
	DocumentHash string    `json:"document,omitzero"`
	IsBaseline   bool      `json:"is_baseline,omitzero"` // its document equals the baseline's

	List follow.Memory `json:"list,omitzero"`
}

func (s seen) encode() json.RawMessage {
	data, _ := database.EncodeJSON(&s) // plain fields cannot fail
	return data
}

// loadPrevious forgets a download that was read with another recipe, which only costs a whole check.
func (c *check) loadPrevious() {
	recipe := c.recipe(filter.Version)
	err := database.DecodeJSON(c.Watch.Status.Seen, &c.previous)
	if c.request = c.nextRequest(c.previous); err != nil || c.previous.Recipe != recipe {
		c.beforeEdit, c.previous, c.newRecipe = c.previous, seen{Recipe: recipe}, true
	}
	c.previous.Accept = acceptMark(c.request) // the next download starts from it
}

func (c *check) recipe(version int) string {
	return shortHash(strconv.Itoa(version) + " " + c.line.URL + " " + c.line.Options.String())
}

// documentKey hashes all that a document depends on besides its body.
func (c *check) documentKey(url string) string {
	return shortHash(c.previous.Recipe + " " + buildVersion() + " " + url)
}

var buildVersion = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
})

// withValidators makes a request conditional, if all its checks hold the same validators and trust them.
func withValidators(request fetch.Request, checks []*check) fetch.Request {
	first := checks[0].previous
	for _, c := range checks {
		if c.previous.ETag != first.ETag || c.previous.LastModified != first.LastModified || !c.trustsValidators() {
			return request
		}
	}
	request.ETag, request.LastModified = first.ETag, first.LastModified
	return request
}

// trustsValidators is false about once a day, since some servers always answer 304.
func (c *check) trustsValidators() bool {
	age := c.began.Sub(c.previous.Downloaded)
	return age >= 0 && age < day && slices.ContainsFunc(c.line.Schedules, func(s watch.Schedule) bool { return age+c.checker.Interval(s) <= day })
}

// compare tests a download against an earlier one, and does no more work than the answer needs.
// The hashes that it skips are the earlier one's, which d.seen starts from.
func (c *check) compare(d *download, earlier seen) (sameness, error) {
	if d.notModified {
		return sameValidators, nil
	}
	if d.seen.BodyHash = bodyHash(d.page); d.seen.BodyHash == earlier.BodyHash {
		return sameBytes, nil
	}
	switch err := c.readIfNew(d, earlier.Fingerprint); {
	case err == nil && d.document == nil:
		return sameFingerprint, nil
	case err == nil && d.seen.DocumentHash == earlier.DocumentHash:
		return sameDocument, nil
	default:
		return different, err
	}
}

// stopIfSame ends the check if the page is as it was at the last one, and nothing is undecided.
func (c *check) stopIfSame(latest *download) (stop bool, err error) {
	level, err := c.compare(latest, c.previous)
	if err != nil || level == different || c.undecided() {
		return false, err
	}
	if level == sameDocument && latest.seen.IsBaseline {
		// What today's options leave out may have changed. With the old body
		// as the baseline, an edit of the options would report that.
		c.saveBaseline(latest)
	}
	if level != sameValidators {
		c.Watch.Status.Seen = latest.seen.encode()
	}
	return true, nil
}

// undecided reports whether the last download may still become news by staying as it is.
func (c *check) undecided() bool { return c.Watch.Status.Holding || c.Watch.Status.Restless }

// Edited reports whether a watch's line is new, or has changed since its last check.
func Edited(w *hashstore.Watch) bool { return w.Status.LinkHash != shortHash(w.Listing.Link) }

func bodyHash(page document.Page) string {
	sum := xxhash.New()
	fmt.Fprintln(sum, page.ContentType, page.Cut)
	_, _ = sum.Write(page.Body) // a hash cannot fail
	return strconv.FormatUint(sum.Sum64(), 16)
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}
