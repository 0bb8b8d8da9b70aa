package digest

import "testing"

func TestAnEditionFromTheFutureDoesNotLast(t *testing.T) {
	n := newNewsroom(t)
	n.wait(3650 * day)
	n.queue(blog, "under a wrong clock")
	n.expect(Options{}, "under a wrong clock")

	n.wait(-3650 * day)
	n.queue(blog, "today")
	n.expect(Options{}, "today")
	n.expect(Options{}, "today")
}
