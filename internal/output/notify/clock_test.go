package notify

import (
	"testing"
	"time"
)

func TestAClockSetBackSilencesNoTarget(t *testing.T) {
	for _, period := range []string{"", "1h"} {
		inBubble(t, func(f *fixture, in *inbox) {
			n := f.into(in, Target{Digest: period})
			future := time.Now().AddDate(10, 0, 0)
			box, err := openOutbox(f.Context(), f.store, n.deliverers[0].route)
			f.must(err)
			box.RetryAt, box.Digested = future, future
			f.must(box.save(f.Context(), f.store, n.deliverers[0].name))
			cursor, _, err := f.store.Cursor(f.Context(), cursorPrefix+n.deliverers[0].name)
			f.must(err)
			cursor.Used = future
			f.must(f.store.SetCursors(f.Context(), cursor))

			f.change("a")
			f.run(n)
			advance(2 * time.Hour)
			f.equal(in.take(), "a")
		})
	}
}
