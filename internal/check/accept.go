package check

import (
	"bytes"
	"encoding/json"

	"pagefeed/internal/fetch"
	"pagefeed/internal/watchlist/reconcile"
)

// Many APIs and feeds give HTML to whoever prefers it, so asking in another way would look like a change.
// A watch that has asked an address for any type thus goes on doing so.

// acceptHTML is seen.Accept after a request that preferred HTML.
const acceptHTML = "html"

// acceptMark is what seen.Accept keeps of a request.
func acceptMark(request fetch.Request) string {
	if request.Data {
		return "any at " + shortHash(request.URL)
	}
	return acceptHTML
}

// NextRequest returns what a watch's next check downloads. Watches with equal requests share a download.
func NextRequest(w reconcile.Watch) fetch.Request {
	request := requestFor(w.Line)
	var last seen
	if request.Browser || bytes.Contains(w.Status.Seen, []byte(`"accept":"`+acceptHTML+`"`)) || json.Unmarshal(w.Status.Seen, &last) != nil {
		return request
	}
	anyType := request
	// The first release always asked for any type, and kept no mark.
	if anyType.Data = true; last.Accept == acceptMark(anyType) || last.Accept == "" && !w.Status.Started.IsZero() {
		return anyType
	}
	return request
}
