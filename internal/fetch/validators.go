package fetch

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

// addValidators makes a request conditional.
func (t *trip) addValidators(header http.Header) {
	if tag := t.request.ETag; tag != "" {
		header.Set("If-None-Match", withOriginalTag(tag))
	}
	// A date says nothing about another page, which a redirect may lead to this time.
	if date, source, _ := strings.Cut(t.request.LastModified, dateSource); date != "" && source == t.redirectMark() {
		header.Set("If-Modified-Since", date)
	}
}

// withOriginalTag adds the tag that Apache compares, which lacks the suffix that its compression adds.
func withOriginalTag(tag string) string {
	for _, suffix := range []string{`-gzip"`, `-br"`} {
		if original, found := strings.CutSuffix(tag, suffix); found {
			return original + `", ` + tag
		}
	}
	return tag
}

// dateSource comes between a date and the mark of the address that gave it, if a redirect led there.
const dateSource = "; from "

// redirectMark is a hash, since an address that a redirect gives may hold a session's token.
func (t *trip) redirectMark() string {
	if len(t.visited) == 0 {
		return ""
	}
	return fmt.Sprintf("%x", xxhash.Sum64String(t.address.String()))
}

// lastModified returns the date for the next request. A date that is no older than its
// answer proves nothing, since the page can still change within that same second.
func (t *trip) lastModified(header http.Header, answered time.Time) string {
	date := header.Get("Last-Modified")
	if date == "" {
		return ""
	}
	if modified, err := http.ParseTime(date); err == nil && !answered.IsZero() && !modified.Before(answered) {
		return ""
	}
	return strings.TrimSuffix(date+dateSource+t.redirectMark(), dateSource)
}
