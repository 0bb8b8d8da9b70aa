package noise

import (
	"regexp"
	"strings"
	"unicode"

	"pagefeed/internal/change/lines"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/phrase"
)

var (
	copyrightYears = plain.Pattern(`(?:19|20)\d\d(?: ?[-–—,] ?(?:19|20)?\d\d)*`)
	copyrightLine  = plain.Pattern(`(?i)©|^(?:\(c\)|copyright)|all rights reserved`)
	requestLine    = plain.Pattern(`(?i)\b(?:(?:request|trace|ray|session|correlation|visitor|instance)[ _-]?id|your ip|served by|(?:load|render|generation|execution) time|` +
		`(?:generated|rendered|loaded|served|executed|processed|created) in [\d.,]+ ?(?:ms|millisec|s\b|sec))`)
	longID       = plain.Pattern(`\b(?:[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[[:xdigit:]]{16,32})\b`)
	checksumLine = plain.Pattern(`(?i)\b(?:sha|md5|checksum|commit|digest|hash|fingerprint|key|revision|version|release|iban|\d{16,}\b)`)
	creditLine   = plain.Pattern(`^(?:\pL+: )?©\D{0,60}$`)
	newLabel     = plain.Pattern(`(?i)^\PL*(?:new|neu|nouveau|nuevo|novo|nuovo|nieuw|ny|nowość|новое|yeni|新|新着)?\PL*$`)
)

// without returns a mask that leaves out what a pattern matches.
func without(pattern *regexp.Regexp) func(string) string {
	return func(text string) string { return pattern.ReplaceAllString(text, "") }
}

// stampRule holds what a site writes by itself: a picture's credit, the words of a <time>
// element, the year of a copyright notice, and what identifies a request or a server.
func stampRule(d *difference) hold {
	isCredit := func(line *lines.Line) bool { return line == nil || creditLine().MatchString(line.Text) }
	switch is := d.line().Text; {
	case isCredit(d.old) && isCredit(d.new) && (!d.isRewrite() || d.inStory()): // elsewhere it may name the site's owner
		return forGood(ruleCopyright)
	case !d.isRewrite() || d.shape == "" || d.old.Text == is:
	case d.oldText() == is:
		return forGood(ruleRelativeTime)
	case copyrightLine().MatchString(is) && d.sameWithout(without(copyrightYears())):
		return forGood(ruleCopyright)
	case !d.sameWithout(withoutIDs):
	case requestLine().MatchString(is) && !isSentence(withoutIDs(requestLine().ReplaceAllString(is, ""))):
		return forGood(ruleToken)
	case d.sameWithout(without(longID())) && !checksumLine().MatchString(is):
		return d.unlessRestless(ruleToken, longWait)
	}
	return hold{}
}

// expiryRule holds a line of a list that has only lost what a site shows of a recent item: its age, or the label "New".
func expiryRule(d *difference) hold {
	const longest = 30 // bytes
	if d.old == nil || !d.inList() && len(d.old.Links) == 0 {
		return hold{}
	}
	lost, ok := d.old.Text, d.new == nil
	if d.isReworded() {
		lost, ok = strings.CutPrefix(d.old.Text, d.new.Text+" ")
	}
	if !ok || len(lost) > longest || !strings.ContainsFunc(lost, unicode.IsLetter) {
		return hold{}
	}
	if rest := phrase.Without(lost, phrase.Part.IsAge); newLabel().MatchString(rest) && !hasDigit(rest) {
		return forGood(ruleRelativeTime)
	}
	return hold{}
}
