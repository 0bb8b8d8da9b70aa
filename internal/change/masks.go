package change

import (
	"regexp"
	"strings"
)

// blank stands in a key for text that a rule left out.
const blank = "\uFFFC"

// A textMask replaces a kind of text that changes by itself. Its pattern's first
// group, if any, is a label that stays.
type textMask struct {
	rule    rule
	longest int // bytes; in a longer line such words are part of a sentence
	pattern *regexp.Regexp
	unless  *regexp.Regexp // a line that matches this is left alone
}

const (
	amount = `\d(?:[\d.,' ]*\d)? ?(?:[km]\b|万)?\+?`

	spanEnglish = `(?:(?:\d+ ?|(?:an?|one|a few|several) )(?:second|sec|minute|min|hour|hr|day|week|wk|month|mo|year|yr|[smhdwy])s?\b\.?,? ?(?:and )?)+`
	roughly     = `(?:(?:about|over|almost|less than|more than) )?`
	stamped     = `\b(?:updated|posted|published|edited|modified|added|checked|seen|active|refreshed)\b:? ?`
	recently    = `(?:just now|moments ago|today|yesterday|(?:this|last) (?:week|month|year))`
	spanRomance = `(?:\d+|une?|una|uma?|quelques|unos|alguns) ?(?:se[cg]\pL*|min\pL*|h(?:eure|ora)?s?|jours?|d[ií]as?|sema\pL+|mois|m[eê]s(?:es)?|an(?:née|o)?s?|años?)\b`

	counted = `(?:(?:page ?)?views?|likes?|hits|reads|visits|visitors?|followers?|(?:users|members|guests|people) online|aufrufe|besucher|vues|visites|visiteurs|visitas|vistas|visualizaciones|visualizações|просмотр\pL*|次浏览|次阅读|次观看|回視聴|浏览量?|浏览次数|阅读量|閲覧数)`
)

var textMasks = []textMask{
	{rule: ruleRelativeTime, longest: 400, pattern: regexp.MustCompile(`(?i)(` + stamped + `)(?:` + recently + `|` + roughly + spanEnglish + `(?:ago)?)`)},
	{rule: ruleRelativeTime, longest: 400, pattern: regexp.MustCompile(`(?i)()(?:` + strings.Join([]string{
		`\b` + roughly + spanEnglish + `ago\b`, `\b(?:just now|moments ago)\b`, `^yesterday$`,
		`\bvor (?:etwa )?(?:\d+|eine[mr]|wenigen) (?:sek|min|stunde|std|tag|woche|monat|jahr)\pL*`, `gerade eben`,
		`\b(?:il y a|hace|há) (?:environ |cerca de |más de |plus d['e] ?)?` + spanRomance, spanRomance + ` atrás`, `à l['’]instant`, `agora mesmo`,
		`(?:\d+ )?(?:секунд|мин|час|день|дн|недел|месяц|год|лет)\pL*\.? назад`, `только что`,
		`\d+ ?(?:秒钟?|分钟?|分鐘|小时|小時|時間|天|日|周|週間?|[个個かヶカ]月|年)前`, `刚刚`, `たった今`,
	}, "|") + `)`)},

	{rule: ruleCounter, longest: 120, pattern: regexp.MustCompile(`(?i)()` + amount + ` ?` + counted + `(?:$|[^\pL])`)},
	{rule: ruleCounter, longest: 120, pattern: regexp.MustCompile(`(?i)((?:^|[^\pL])` + counted + `(?: today)? ?[:：] ?|\b(?:viewed|visitor (?:number|no\.|count:?|#)) ?)` + amount)},
	{rule: ruleCounter, longest: 120, pattern: regexp.MustCompile(`(?i)()(?:^` + amount + ` ?shares?$|` + amount +
		`(?: out of \d+)? (?:people |users |others |customers )?(?:found this (?:\w+ )?(?:helpful|useful)|(?:are )?(?:viewing|looking at) this))`)},

	{rule: ruleToken, longest: 400, pattern: regexp.MustCompile(`(?i)(\b(?:(?:request|trace|ray|session|correlation|visitor|instance)[ _-]?id|served by|your ip(?: address)?(?: is)?)\b ?[:=#]? ?)[\w.:/+=|-]*\d[\w.:/+=|-]*`)},
	{rule: ruleToken, longest: 400, pattern: regexp.MustCompile(`(?i)(\b(?:generated|rendered|loaded|served|executed|processed|created) in |\b(?:load|render|generation|execution) time:? )[\d.,]+ ?(?:ms|milliseconds|s|secs?|seconds?)\b`)},
	{
		rule: ruleToken, longest: 200,
		pattern: regexp.MustCompile(`(?i)()\b(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,32})\b`),
		// A checksum is news, and a long decimal number is no hex id.
		unless: regexp.MustCompile(`(?i)\b(?:sha|md5|checksum|commit|digest|hash|fingerprint|key|revision|version|release|build|\d{16,}\b)`),
	},

	{rule: ruleCopyright, longest: 400, pattern: regexp.MustCompile(`(?i)((?:©|\(c\)|\bcopyright\b)[^\d]{0,40})(?:19|20)\d\d(?: ?[-–—,] ?(?:19|20)\d\d)*`)},
}

var (
	dayThenMonth = regexp.MustCompile(`\b(\d\d?) (January|February|March|April|May|June|July|August|September|October|November|December),? (\d{4})\b`)
	fillerLine   = regexp.MustCompile(`(?i)^(?:advertisement|sponsored|anzeige|werbung|publicité|publicidade?|реклама|广告|広告|loading(?:\.\.\.|…))$`)
	bareAmount   = regexp.MustCompile(`(?i)^` + amount + `$`)
	counterLabel = regexp.MustCompile(`(?i)^` + counted + `[:：]?$`)
)

// mask returns text without the parts that change by themselves, and the rules that found any.
func mask(text string) (masked string, by []rule) {
	for _, m := range textMasks {
		if len(text) > m.longest || !m.pattern.MatchString(text) || m.unless != nil && m.unless.MatchString(text) {
			continue
		}
		text, by = m.pattern.ReplaceAllString(text, "${1}"+blank), append(by, m.rule)
	}
	if len(text) <= 200 {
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
