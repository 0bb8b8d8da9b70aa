package noise

import (
	"cmp"
	"slices"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// rule is the name of a reason to withhold a difference. Users see it.
type rule string

// Rules that drop a difference. Each kind of page furniture is one too.
const (
	ruleRelativeTime rule = "relative-time"
	ruleCounter      rule = "counter"
	ruleToken        rule = "token"
	ruleCopyright    rule = "copyright"
	ruleDateFormat   rule = "date-format"
	ruleTracking     rule = "tracking"
	ruleFiller       rule = "filler"
	ruleOrder        rule = "order"
	ruleLayout       rule = "layout"
)

// Rules that hold a difference until it has lasted.
const (
	ruleClock     rule = "clock"
	ruleCountdown rule = "countdown"
	ruleVaries    rule = "varies"
	ruleOneServer rule = "one-download"
	ruleRemoval   rule = "removal"
	ruleFlicker   rule = "flicker"
	ruleTarget    rule = "target"
	ruleReplaced  rule = "replaced"
	ruleOlderCopy rule = "older-copy"
	ruleFurniture rule = "furniture"
)

// advice says why the rule applied to something in the given place, and how to override it.
func (r rule) advice(place string) string {
	const useText = " Use mode=text to hear of it."
	const held = " It is reported once it has lasted; mode=text reports it at once."
	pick := " To hear of it, pick it with select=, or use mode=text."
	if place != "" {
		pick = ` To hear of it, pick it with select="` + place + `", or use mode=text.`
	}
	switch r {
	case ruleRelativeTime:
		return "A time such as “5 minutes ago” changes by itself." + pick
	case ruleCounter:
		return "It counts views, likes or visitors." + pick
	case ruleToken:
		return "It identifies a request or a server, or says how long the page took." + pick
	case ruleCopyright:
		return "The year of a copyright notice is no news." + useText
	case ruleDateFormat:
		return "It is the same date in another form." + useText
	case ruleTracking:
		return "An address differs only in tracking, signature or cache parameters." + useText
	case ruleFiller:
		return "It is a logo, a spacer or a label such as “Advertisement”." + useText
	case ruleOlderCopy:
		return "The page went back to what it said before, as a slow cache makes it do." + held
	case ruleOrder:
		return "It only moved." + useText
	case ruleLayout:
		return "The same words have other spaces, line breaks or quotation marks." + useText
	case ruleClock:
		return "It shows the current date or time, and is reported if it stops doing so." + useText
	case ruleCountdown:
		return "It counts down with the time, and is reported if its end is moved or reached." + useText
	case ruleVaries:
		return "It differs between two downloads moments apart." + pick
	case ruleOneServer:
		return "Only one of two downloads had it. It is reported once both do; mode=text reports it at once."
	case ruleRemoval:
		return "Text that goes with nothing in its place is often back at the next check." + held
	case ruleFlicker:
		return "It has come and gone before." + held
	case ruleTarget:
		return "Only a link or an image differs, in a way that often does not last." + held
	case ruleFurniture:
		return "It is in the page's furniture, such as a footer or a dialog, but may be news." + held
	case ruleReplaced:
		return "Nearly all of the page differs, as when another page is served by mistake." + held
	}
	return "It is part of the page's furniture (" + string(r) + "), not of its content." + pick
}

// notes are what was withheld: one sample for each rule and place, and few for each rule.
type notes []document.Withheld

func (n *notes) add(r rule, block document.Block) {
	const perRule, sampleLength = 5, 120
	same := slices.DeleteFunc(slices.Clone(*n), func(w document.Withheld) bool { return w.Rule != string(r) })
	if len(same) == perRule || slices.ContainsFunc(same, func(w document.Withheld) bool { return w.Place == block.Place }) {
		return
	}
	text := block.Text
	if text == "" && len(block.Images) > 0 {
		text = cmp.Or(block.Images[0].Alt, block.Images[0].URL)
	}
	*n = append(*n, document.Withheld{Rule: string(r), Place: block.Place, Text: plain.Line(plain.Cut(text, sampleLength)), Advice: r.advice(block.Place)})
}
