package change

import (
	"regexp"
	"slices"
	"strings"
)

// blank stands in a key for text that a rule left out.
const blank = "\uFFFC"

// A textMask replaces a kind of text that changes by itself. What its pattern's
// two groups match, before and after that text, stays.
type textMask struct {
	rule    rule
	longest int      // bytes; in a longer line such words are part of a sentence
	cues    []string // a line with none of these, in lower case, is spared the costly pattern
	pattern *regexp.Regexp
	unless  *regexp.Regexp // a line that matches this is left alone
}

const (
	// The ends of a phrase that stands by itself, as in "News · 12 views · 3 likes".
	phraseStart = `(^|[·•|(:–—\x{FFFC}-] ?|, )`
	phraseEnd   = `(\.?$| ?[·•|),–—-]| \d| by )`

	unitsEnglish = `(?:\d+ ?|(?:an?|one|a few|several) )(?:second|sec|minute|min|hour|hr|day|week|wk|month|mo|year|yr|[smhdwy])s?\b`
	spanEnglish  = `(?:(?:about|over|almost|less than|more than) )?` + unitsEnglish + `(?:\.?,? (?:and )?` + unitsEnglish + `)*`
	spanRomance  = `(?:\d+|une?|una|uma?|quelques|unos|alguns) ?(?:se[cg]\w*|min\w*|h(?:eure|ora)?s?|jours?|d[ií]as?|sema\w+|mois|m[eê]s(?:es)?|an(?:née|o)?s?|años?)\b`

	amount   = `\d(?:[\d.,' ]*\d)? ?(?:[km]\b|万)?\+?`
	views    = `(?:(?:page ?)?views?|likes?|hits|reads|aufrufe|vues|vistas|visualizaciones|visualizações|просмотр[аоы]?в?|次浏览|次阅读|次观看|回視聴|浏览次数|浏览量?|阅读量|閲覧数)`
	audience = `(?:visits|visitors?|followers?|(?:users|members|guests|people|visitors) online|besucher|visites|visiteurs|visitas)`
)

var (
	viewCues     = strings.Fields("view like hits reads aufrufe vues vistas visualiza просмотр 浏览 阅读 观看 視聴 閲覧")
	audienceCues = strings.Fields("visit follower online besucher")
	// A round number is an allowance in a price list, not a count.
	roundNumber = regexp.MustCompile(`000\b|\b[125]0+ ?[kKmM]\b`)
)

var textMasks = []textMask{
	{
		rule: ruleRelativeTime, longest: 400, cues: strings.Fields("updated posted published edited modified added checked seen refreshed"),
		pattern: regexp.MustCompile(`(?i)(\b(?:updated|posted|published|edited|modified|added|checked|seen|refreshed):? )` +
			`(?:just now|today|yesterday|(?:this|last) (?:week|month|year)|` + spanEnglish + `(?: ago)?)` + phraseEnd),
	},
	{
		rule: ruleRelativeTime, longest: 400, cues: []string{" ago", "just now", "yesterday"},
		pattern: regexp.MustCompile(`(?i)()(?:\b` + spanEnglish + `\.? ago\b|\b(?:just now|moments ago)\b|^yesterday$)()`),
	},
	{
		rule: ruleRelativeTime, longest: 400, cues: []string{"vor ", "gerade eben", "il y a ", "instant", "hace ", "há ", "atrás", "agora mesmo"},
		pattern: regexp.MustCompile(`(?i)()(?:\bvor (?:etwa )?(?:\d+|eine[mr]|wenigen) (?:sek|min|stunde|std|tag|woche|monat|jahr)\w*|gerade eben|` +
			`\b(?:il y a|hace|há) (?:environ |cerca de |más de |plus d['e] ?)?` + spanRomance + `|` + spanRomance + ` atrás|à l['’]instant|agora mesmo)()`),
	},
	{
		rule: ruleRelativeTime, longest: 400, cues: []string{"назад", "только что", "前", "刚刚", "たった今"},
		pattern: regexp.MustCompile(`(?i)()(?:(?:\d+ )?(?:секунд|мин|час|день|дн|недел|месяц|год|лет)[а-я]*\.? назад|только что|` +
			`\d+ ?(?:秒钟?|分钟?|分鐘|小时|小時|時間|天|日|周|週間?|[个個かヶカ]月|年)前|刚刚|たった今)()`),
		// The same words give a deadline: "up to 30 days before".
		unless: regexp.MustCompile(`前(?:まで|迄|から|より)|[须需請请必]|\d月\d+日前`),
	},

	{
		rule: ruleCounter, longest: 160, cues: viewCues, unless: roundNumber,
		pattern: regexp.MustCompile(`(?i)()` + amount + ` ?` + views + `(?: today)?` + phraseEnd),
	},
	{
		rule: ruleCounter, longest: 160, cues: []string{"share"}, unless: roundNumber,
		pattern: regexp.MustCompile(`(?i)^()` + amount + ` ?shares?()$`),
	},
	{
		rule: ruleCounter, longest: 160, cues: audienceCues, unless: roundNumber,
		pattern: regexp.MustCompile(`(?i)` + phraseStart + amount + ` ?` + audience + `(?: today| now)?` + phraseEnd),
	},
	{
		rule: ruleCounter, longest: 160, cues: slices.Concat(viewCues, audienceCues),
		pattern: regexp.MustCompile(`(?i)((?:^|[^a-z])(?:` + views + `|` + audience + `)(?: today)? ?[:：] ?|\b(?:viewed|visitor (?:number|no\.|count:?|#)) ?)` + amount + `()`),
	},
	{
		rule: ruleCounter, longest: 160, cues: []string{" this"},
		pattern: regexp.MustCompile(`(?i)()` + amount + `(?: out of \d+)? (?:people |users |others |customers )?(found this (?:\w+ )?(?:helpful|useful)|(?:are )?(?:viewing|looking at) this)`),
	},

	{
		rule: ruleToken, longest: 400, cues: strings.Fields("request trace ray session correlation visitor instance your"),
		pattern: regexp.MustCompile(`(?i)(\b(?:(?:request|trace|ray|session|correlation|visitor|instance)[ _-]?id|your ip(?: address)?(?: is)?)\b ?[:=#]? ?)[\w.:/+=|-]*\d[\w.:/+=|-]*()`),
	},
	{
		rule: ruleToken, longest: 400, cues: []string{"served by"},
		pattern: regexp.MustCompile(`(?i)(\bserved by:? )[a-z][\w.-]+\d[\w.-]*()`),
	},
	{
		rule: ruleToken, longest: 400, cues: []string{"ed in ", " time"},
		pattern: regexp.MustCompile(`(?i)(\b(?:generated|rendered|loaded|served|executed|processed|created) in |\b(?:load|render|generation|execution) time:? )[\d.,]+ ?(?:ms|milliseconds|s|secs?|seconds?)\b()`),
	},
	{
		rule: ruleToken, longest: 200, cues: strings.Fields("0 1 2 3 4 5 6 7 8 9"),
		pattern: regexp.MustCompile(`()\b(?:[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[[:xdigit:]]{16,32})\b()`),
		// A checksum is news, and a long decimal number is no hex id.
		unless: regexp.MustCompile(`(?i)\b(?:sha|md5|checksum|commit|digest|hash|fingerprint|key|revision|version|release|iban|\d{16,}\b)`),
	},

	{
		rule: ruleCopyright, longest: 400, cues: []string{"©", "(c)", "copyright"},
		pattern: regexp.MustCompile(`(?i)((?:©|^\(c\)|\bcopyright\b)\D{0,40})(?:19|20)\d\d(?: ?[-–—,] ?(?:19|20)\d\d)*()`),
	},
}

var (
	dayThenMonth = regexp.MustCompile(`\b(\d\d?) (January|February|March|April|May|June|July|August|September|October|November|December),? (\d{4})\b`)
	fillerLine   = regexp.MustCompile(`(?i)^(?:advertisement|sponsored|anzeige|werbung|publicité|publicidade?|реклама|广告|広告|loading(?:\.\.\.|…))$`)
	bareAmount   = regexp.MustCompile(`(?i)^` + amount + `$`)
	counterLabel = regexp.MustCompile(`(?i)^(?:` + views + `|` + audience + `)[:：]?$`)
)

// mask returns text without the parts that change by themselves, and the rules that found any.
func mask(text string) (masked string, by []rule) {
	const longest = 400
	if len(text) > longest {
		return text, nil
	}
	lower := strings.ToLower(text)
	for _, m := range textMasks {
		if len(text) > m.longest || !slices.ContainsFunc(m.cues, func(cue string) bool { return strings.Contains(lower, cue) }) {
			continue
		}
		if !m.pattern.MatchString(text) || m.unless != nil && m.unless.MatchString(text) {
			continue
		}
		// A phrase's end may be the next one's start, and matches cannot overlap.
		for range 2 {
			text = m.pattern.ReplaceAllString(text, "${1}"+blank+"${2}")
		}
		by = append(by, m.rule)
	}
	if strings.Contains(text, " 20") {
		text = dayThenMonth.ReplaceAllString(text, "$2 $1, $3")
	}
	return text, by
}

// isBareCounter reports whether text is a number that a line beside it calls a
// count of views. Between two labels it is unclear whose number it is.
func isBareCounter(before, text, after string) bool {
	const longestLabel = 30
	if !bareAmount.MatchString(text) {
		return false
	}
	isLabel := func(line string) bool { return line != "" && len(line) <= longestLabel }
	byBefore, byAfter := counterLabel.MatchString(before), counterLabel.MatchString(after)
	return byBefore && (byAfter || !isLabel(after) || strings.HasSuffix(before, ":")) ||
		byAfter && !isLabel(before) && !strings.HasSuffix(after, ":")
}
