package noise

import (
	"cmp"
	"slices"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// A rule is a reason to withhold a difference, as users see it.
type rule struct{ name, reason string }

var (
	ruleLayout       = &rule{"layout", "The same words have other spaces, line breaks or quotation marks."}
	ruleOrder        = &rule{"order", "It only moved."}
	ruleDateFormat   = &rule{"date-format", "It is the same date in another form."}
	ruleTracking     = &rule{"tracking", "An address differs only in tracking, signature or cache parameters."}
	ruleFiller       = &rule{"filler", "It is a logo, a spacer or a label such as “Advertisement”."}
	ruleCopyright    = &rule{"copyright", "The year of a copyright notice, or the credit of a picture, is no news."}
	ruleRelativeTime = &rule{"relative-time", "A time such as “5 minutes ago”, or the label “New”, changes by itself."}
	ruleClock        = &rule{"clock", "It is a date or a time that keeps up with the clock."}
	ruleCountdown    = &rule{"countdown", "It counts down with the time, and is reported if its end is moved or reached."}
	ruleCounter      = &rule{"counter", "It looks like a count of views, comments or votes."}
	ruleToken        = &rule{"token", "It identifies a request or a server, or says how long the page took."}
	ruleSide         = &rule{"side", "It is beside the page's main content."}
	ruleFurniture    = &rule{"furniture", "It is in the page's boilerplate, such as a footer or a dialog, but may be news."}
	ruleVaries       = &rule{"varies", "It differs between two downloads moments apart."}
	ruleTarget       = &rule{"target", "Only a link or an image differs, in a way that often does not last."}
	ruleRemoval      = &rule{"removal", "Text that goes with nothing in its place is often back at the next check."}
	ruleFlicker      = &rule{"flicker", "It has come and gone before."}
	ruleOlderCopy    = &rule{"older-copy", "The page went back to an older version, as when a cache is stale."}
	ruleReplaced     = &rule{"replaced", "Much of the page is gone, as when an error or another page is served."}
	ruleOneDownload  = &rule{"one-download", "Only one of two downloads had it. It is reported once both do."}
	ruleUpgrade      = &rule{"upgrade", "An earlier release took it for noise. It goes out with the page's next news."}

	// What changes by itself. Its place becomes restless by changing often.
	selfChanging = []*rule{ruleRelativeTime, ruleClock, ruleCountdown, ruleCounter, ruleToken, ruleSide, ruleFurniture, ruleVaries}
	// What may be a passing fault of the site. It is a reason to check again soon.
	passing = []*rule{ruleTarget, ruleRemoval, ruleFlicker, ruleOlderCopy, ruleReplaced, ruleOneDownload}
	// These apply also to what the user has picked.
	despiteSelect = []*rule{ruleLayout, ruleDateFormat, ruleTracking, ruleTarget, ruleRemoval, ruleFlicker, ruleOlderCopy, ruleReplaced}
)

// boilerplateRule returns the rule for a kind of boilerplate, such as "footer".
func boilerplateRule(kind string) *rule {
	return &rule{kind, "It is boilerplate (" + kind + "), not the page's content."}
}

// MayWait reports whether the named rule holds differences that may yet be reported. Every
// decision names all of those, so a note from an earlier one is out of date.
func MayWait(name string) bool {
	return slices.ContainsFunc(slices.Concat(selfChanging, passing, []*rule{ruleUpgrade}), func(r *rule) bool { return r.name == name })
}

// notesOn says what was withheld: one sample for each rule and place, and few for each rule.
func notesOn(held []*difference) (notes []document.Withheld) {
	const perRule, sampleLength = 5, 120
	places := map[string][]string{}
	for _, d := range held {
		name, line := d.rule.name, d.line()
		waiting := d.wait < whileItApplies && !d.restless || d.rule == ruleOneDownload
		if len(places[name]) == perRule || !waiting && slices.Contains(places[name], line.Place) {
			continue
		}
		places[name] = append(places[name], line.Place)
		text := line.Text
		if text == "" && len(line.Images) > 0 {
			text = cmp.Or(line.Images[0].Alt, line.Images[0].URL)
		}
		notes = append(notes, document.Withheld{
			Rule: name, Place: line.Place, Text: plain.Line(plain.Cut(text, sampleLength)), Advice: d.advice(line.Place), Waiting: waiting,
		})
	}
	return notes
}

// advice says why a difference in the given place is held, and how to override the rule.
func (h hold) advice(place string) string {
	why := h.rule.reason
	switch {
	case h.restless && h.rule != ruleOneDownload:
		why += " That place changes often, so it is reported once it has stayed still."
	case h.wait < whileItApplies:
		why += " It is reported once it has lasted."
	}
	if place == "" || slices.Contains(despiteSelect, h.rule) {
		return why + " mode=text reports every difference at once."
	}
	return why + ` To hear of it at once, pick it with select="` + place + `", or use mode=text.`
}
