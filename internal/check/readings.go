package check

import (
	"encoding/json"

	"pagefeed/filter"
	"pagefeed/internal/change/price"
	"pagefeed/internal/document"
	"pagefeed/internal/state/readings"
	"pagefeed/watch"
)

// withProduct has the page's product read too, if below= or above= may be about its price.
func withProduct(line watch.Watch) watch.Watch {
	f := &line.Options.Filter
	f.Product = !price.BoundsOf(line.Options).IsZero() && f.Select == "" && f.XPath == "" && f.Mode != filter.ModeItems
	return line
}

// lineChanged reports whether the line differs from the one that was last read. A new release alone does not change it.
func (c *check) lineChanged() bool {
	var last seen
	if json.Unmarshal(c.Watch.Status.Seen, &last) != nil {
		return true
	}
	for version := 1; version <= filter.Version; version++ {
		if last.Recipe == c.recipe(version) {
			return false
		}
	}
	return true
}

// recordReading stores the watch's price or number, with a reading if that has moved. It cannot fail.
func (c *check) recordReading(followed *document.Followed) {
	status := &c.Watch.Status
	before := document.DecodeFollowed(status.Followed)
	if status.Followed = nil; followed == nil {
		return
	}
	if before == nil || !before.Last.Equal(followed.Last) {
		followed.Last.Time = c.began
		c.Writes = append(c.Writes, readings.Add(c.Watch.ID, followed.Last))
		c.newReading = true
	}
	status.Followed, _ = json.Marshal(followed) // strings and numbers cannot fail
}
