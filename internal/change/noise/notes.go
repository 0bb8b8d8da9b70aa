package noise

import (
	"cmp"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// rule is the name of a reason to withhold a difference. Users see it.
// Each kind of boilerplate, such as "footer", is one too.
type rule string

const (
	ruleLayout     rule = "layout"
	ruleOrder      rule = "order"
	ruleDateFormat rule = "date-format"
	ruleTracking   rule = "tracking"
	ruleFiller     rule = "filler"

	ruleRelativeTime rule = "relative-time"
	ruleClock        rule = "clock"
	ruleCountdown    rule = "countdown"
	ruleCounter      rule = "counter"
	ruleToken        rule = "token"
	ruleCopyright    rule = "copyright"

	ruleSide        rule = "side"
	ruleFurniture   rule = "furniture"
	ruleTarget      rule = "target"
	ruleRemoval     rule = "removal"
	ruleFlicker     rule = "flicker"
	ruleOlderCopy   rule = "older-copy"
	ruleReplaced    rule = "replaced"
	ruleVaries      rule = "varies"
	ruleOneDownload rule = "one-download"
)

var reasons = map[rule]string{
	ruleLayout:       "The same words have other spaces, line breaks or quotation marks.",
	ruleOrder:        "It only moved.",
	ruleDateFormat:   "It is the same date in another form.",
	ruleTracking:     "An address differs only in tracking, signature or cache parameters.",
	ruleFiller:       "It is a logo, a spacer or a label such as “Advertisement”.",
	ruleRelativeTime: "A time such as “5 minutes ago”, or the label “New”, changes by itself.",
	ruleClock:        "It is a date or a time that keeps up with the clock.",
	ruleCountdown:    "It counts down with the time, and is reported if its end is moved or reached.",
	ruleCounter:      "It looks like a count of views, comments or votes.",
	ruleToken:        "It identifies a request or a server, or says how long the page took.",
	ruleCopyright:    "The year of a copyright notice, or the credit of a picture, is no news.",
	ruleSide:         "It is beside the page's main content.",
	ruleFurniture:    "It is in the page's boilerplate, such as a footer or a dialog, but may be news.",
	ruleTarget:       "Only a link or an image differs, in a way that often does not last.",
	ruleRemoval:      "Text that goes with nothing in its place is often back at the next check.",
	ruleFlicker:      "It has come and gone before.",
	ruleOlderCopy:    "The page went back to an older version, as when a cache is stale.",
	ruleReplaced:     "Much of the page is gone, as when an error or another page is served.",
	ruleVaries:       "It differs between two downloads moments apart.",
	ruleOneDownload:  "Only one of two downloads had it. It is reported once both do.",
}

// MayWait reports whether the named rule holds differences that may yet be reported. Every
// decision names all of those, so a note from an earlier one is out of date.
func MayWait(name string) bool {
	switch r := rule(name); r {
	case ruleLayout, ruleOrder, ruleDateFormat, ruleTracking, ruleFiller, ruleCopyright:
		return false
	default:
		return reasons[r] != ""
	}
}

// hurries reports whether a wait under this rule is a reason to check again soon.
func (r rule) hurries() bool {
	switch r {
	case ruleTarget, ruleRemoval, ruleFlicker, ruleOlderCopy, ruleReplaced, ruleOneDownload:
		return true
	}
	return false
}

// countsChanges reports whether the rule's places become restless by changing often.
func (r rule) countsChanges() bool { return r != "" && !r.hurries() }

// notes are what was withheld: one sample for each rule and place, and few for each rule.
type notes struct {
	all     []document.Withheld
	perRule map[rule]int
}

func (n *notes) add(h hold, line *document.Block) {
	const perRule, sampleLength = 5, 120
	if n.perRule[h.rule] == perRule {
		return
	}
	waiting := h.wait < whileItApplies && !h.restless || h.rule == ruleOneDownload
	for _, note := range n.all {
		if note.Rule == string(h.rule) && note.Place == line.Place && !waiting {
			return
		}
	}
	if n.perRule == nil {
		n.perRule = map[rule]int{}
	}
	n.perRule[h.rule]++
	text := line.Text
	if text == "" && len(line.Images) > 0 {
		text = cmp.Or(line.Images[0].Alt, line.Images[0].URL)
	}
	n.all = append(n.all, document.Withheld{
		Rule: string(h.rule), Place: line.Place, Text: plain.Line(plain.Cut(text, sampleLength)), Advice: h.advice(line.Place), Waiting: waiting,
	})
}

// advice says why a difference in the given place is held, and how to override the rule.
func (h hold) advice(place string) string {
	why := cmp.Or(reasons[h.rule], "It is boilerplate ("+string(h.rule)+"), not the page's content.")
	switch {
	case h.restless && h.rule != ruleOneDownload:
		why += " That place changes often, so it is reported once it has stayed still."
	case h.wait < whileItApplies:
		why += " It is reported once it has lasted."
	}
	if place == "" || !h.rule.yieldsToSelect() {
		return why + " mode=text reports every difference at once."
	}
	return why + ` To hear of it at once, pick it with select="` + place + `", or use mode=text.`
}

// yieldsToSelect reports whether the rule leaves alone what the user has picked.
func (r rule) yieldsToSelect() bool {
	return r == ruleOneDownload || !r.hurries() && r != ruleLayout && r != ruleDateFormat && r != ruleTracking
}
