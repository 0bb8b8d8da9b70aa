package monitor

import (
	"fmt"
	"strings"
	"testing"

	"pagefeed/internal/check"
	"pagefeed/internal/state/archive"
)

func TestEditAfterAShortcutRaisesNothing(t *testing.T) {
	simulate(t, func(r *rig) {
		serve := func(version, nonce int) {
			r.set("/a", fmt.Sprintf("<meta name=version content=%d><script>%d</script><p>Hello</p>", version, nonce))
		}
		serve(1, 1)
		r.list("[@/a A]")
		r.pass()
		serve(2, 2)
		r.pass()
		serve(2, 3)
		r.list("[@/a A xpath=//meta/attribute::content]")
		r.want(r.pass(), "")
		serve(3, 4)
		r.want(r.pass(), "a:changed")
	})
}

func TestAnotherPageUnderTheSameNameStartsAgain(t *testing.T) {
	simulate(t, func(r *rig) {
		text := func(subject string) string {
			return strings.Repeat("<p>This page is all about the "+subject+" of the town.</p>", 9)
		}
		r.set("/a", text("library"))
		r.set("/moved", text("library")+"<p>Closed on Monday</p>")
		r.set("/other", text("harbour"))
		r.list("[@/a A]")
		r.pass()
		r.list("[@/moved A]")
		r.want(r.pass(), "a:changed")
		r.list("[@/other A]")
		r.want(r.pass(), "a:started")
	})
}

func TestADamagedBaselineStartsAgainOnlyIfItsDocumentIsDamagedToo(t *testing.T) {
	for _, c := range []struct {
		parts   []string
		damaged int
		outcome string
	}{
		{[]string{"baseline"}, 1, "a:changed"},
		{[]string{"document"}, 0, "a:changed"},
		{[]string{"baseline", "document"}, 1, "a:started"},
	} {
		t.Run(strings.Join(c.parts, " and "), func(t *testing.T) {
			simulate(t, func(r *rig) {
				r.set("/a", "<p>Open</p>")
				r.list("[@/a A]")
				r.pass()
				for _, name := range c.parts {
					packed := []byte{}
					r.ok(r.Store.DB().QueryRowContext(r.Context(), `SELECT data FROM parts WHERE name = $1`, name).Scan(&packed))
					packed[len(packed)/2] ^= 1
					must(r.Store.DB().ExecContext(r.Context(), `UPDATE parts SET data = $1 WHERE name = $2`, packed, name))
				}
				r.want(len(must(check.Damaged(r.Context(), r.Store))), c.damaged)

				r.set("/a", "<p>Closed</p>")
				r.want(r.pass(), c.outcome)
				r.want(len(must(check.Damaged(r.Context(), r.Store))), 0)
				r.set("/a", "<p>Open</p>")
				r.want(r.pass(), "a:changed")
			})
		})
	}
}

func TestTheBaselineOutlastsItsVersion(t *testing.T) {
	simulate(t, func(r *rig) {
		r.KeepVersions = 1
		r.restart()
		serve := func(hours string, visits int) {
			r.set("/a", fmt.Sprintf("<p>Open on %s</p><p>%d visits</p>", hours, visits))
		}
		r.list("[@/a A above=50]")
		serve("Mondays", 40)
		r.pass()
		serve("Fridays", 40)
		r.want(r.pass(), "")
		serve("Fridays", 70) // noise for the page, so its baseline stays, and news for above=
		r.want(r.pass(), "a:changed")

		var kept []int
		for _, version := range must(archive.List(r.Context(), r.Store, r.watches()[0].ID)) {
			kept = append(kept, version.Number)
		}
		r.want(kept, []int{1, 3})
		r.want(len(must(check.Damaged(r.Context(), r.Store))), 0)
		r.list("[@/a A select=p]") // which reads the baseline's bytes anew
		serve("Sundays", 70)
		r.want(r.pass(), "a:changed")
		r.contains(r.newest().Title, "Fridays")
	})
}

func TestNotesShowWhatIsHeldNow(t *testing.T) {
	simulate(t, func(r *rig) {
		held := func() (texts string) {
			for _, note := range must(r.Store.Withheld(r.Context(), r.watches()[0].ID)) {
				texts += note.Text
			}
			return texts
		}
		r.set("/a", "<p>Hall</p><p>Sale</p><p>Fair</p>")
		r.list("[@/a A]")
		r.pass()
		r.set("/a", "<p>Hall</p><p>Fair</p>")
		r.pass()
		r.want(held(), "Sale")
		r.pass()
		r.want(r.pass(), "a:changed")
		r.want(held(), "")
		r.set("/a", "<p>Hall</p>")
		r.pass()
		r.want(held(), "Fair")
	})
}
