package check

import (
	"pagefeed/internal/fetch"
	"pagefeed/watch"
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

// SharedRequest returns a line's request without the type that it asks for, which depends
// on earlier checks. Watches with equal shared requests are checked together.
func SharedRequest(line watch.Watch) fetch.Request {
	request := requestFor(line)
	request.Data = false
	return request
}

// nextRequest returns what the check downloads. last is the watch's last good download.
func (c *check) nextRequest(last seen) fetch.Request {
	request := requestFor(c.line)
	if request.Browser || last.Accept == acceptHTML {
		return request
	}
	anyType := request
	// The first release always asked for any type, and kept no mark.
	if anyType.Data = true; last.Accept == acceptMark(anyType) || last.Accept == "" && last.Recipe != "" && !c.Watch.Status.Started.IsZero() {
		return anyType
	}
	return request
}
