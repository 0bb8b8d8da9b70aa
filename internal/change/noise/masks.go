package noise

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"pagefeed/internal/plain"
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

	unitsEnglish = `(?:\d+\+? ?|(?:an?|one|two|three|four|five|six|seven|eight|nine|ten|a few|several) )(?:second|sec|minute|min|hour|hr|day|week|wk|month|mo|year|yr|[smhdwy])s?\b`
	spanEnglish  = `(?:(?:about|over|almost|less than|more than) )?` + unitsEnglish + `(?:\.?,? (?:and )?` + unitsEnglish + `)*`
	spanRomance  = `(?:\d+|une?|una|uma?|quelques|unos|alguns) ?(?:se[cg](?:onde|undo)?s?|min(?:ut[eo])?s?|h(?:eure|ora)?s?|jours?|j|d[ií]as?|sema(?:ine|na)s?|mois|m[eê]s(?:es)?|an(?:née|o)?s?|años?)\b`

	allowanceWords = `\b(?:up to|per|includ\w+|limit\w*|max\w*|allow\w*|plan|quota|at (?:least|most))\b|[$€£]`

	years    = `(?:19|20)\d\d(?: ?[-–—,] ?(?:19|20)\d\d)*`
	amount   = `\d(?:[\d.,' ]*\d)? ?(?:[km]\b|万)?\+?`
	many     = `(?:\d{1,3}(?:,\d{3})+|\d+(?:\.\d)?k)`
	views    = `(?:(?:page ?)?views?|likes?|hits|reads|retweets|reposts|aufrufe|zugriffe|vues|vistas|visualizaciones|visualizzazioni|weergaven|wyświetle(?:ń|nia)|조회수?|visualizações|просмотр[аоы]?в?|次浏览|次阅读|次观看|回視聴|浏览次数|浏览量?|阅读量|閲覧数)`
	audience = `(?:visits|visitors?|followers?|subscribers|(?:users|members|guests|people|visitors) online|besucher|visites|visiteurs|visitas)`
)

var (
	nearDays     = strings.Fields("today yesterday heute gestern aujourd'hui aujourd’hui hier hoy ayer hoje ontem сегодня вчера 今天 昨天 今日 昨日")
	viewCues     = strings.Fields("view like hits reads retweets reposts aufrufe zugriffe vues vistas visualiz weergaven wyświetle 조회 просмотр 浏览 阅读 观看 視聴 閲覧")
	audienceCues = strings.Fields("visit follower subscribers online besucher")
	// A round number, or one in the words of a price list or a house rule, is no count.
	allowance = plain.Pattern(`(?i)000\b|\b[125]0+ ?[km]\b|` + allowanceWords)
)

var textMasks = sync.OnceValue(func() []textMask {
	return []textMask{
		{
			rule: ruleRelativeTime, longest: 400, cues: strings.Fields("updated posted published edited modified added checked seen refreshed"),
			pattern: regexp.MustCompile(`(?i)(\b(?:updated|posted|published|edited|modified|added|checked|seen|refreshed):? )` +
				`(?:just now|today|yesterday|(?:this|last) (?:week|month|year)|` + spanEnglish + `(?: ago)?)` + phraseEnd),
		},
		{
			rule: ruleRelativeTime, longest: 400, cues: []string{" ago", "just now"},
			pattern: regexp.MustCompile(`(?i)()(?:\b` + spanEnglish + `\.? ago\b|\b(?:just now|(?:a moment|moments|seconds) ago)\b)()`),
			// The same words state a rule: "if your last dose was at least 6 months ago".
			unless: regexp.MustCompile(`(?i)\bat least ` + spanEnglish + ` ago|\bago or (?:more|longer|earlier|less)|\b(?:if|unless|must|who)\b[^.·|]* (?:more|less) than ` + unitsEnglish + ` ago`),
		},
		{
			// Hours with minutes are the time left until today's dispatch.
			rule: ruleRelativeTime, longest: 400, cues: []string{"order within"},
			pattern: regexp.MustCompile(`(?i)(\border within )(?:\d+ ?h\w*,? (?:and )?)?\d+ ?min\w*()`),
		},
		{
			rule: ruleRelativeTime, longest: 400, cues: nearDays,
			pattern: regexp.MustCompile(`(?i)` + phraseStart + `(?:` + strings.Join(nearDays, "|") + `)($|,? ?(?:at |um |à |a las |às |в )?\d\d?:\d\d)`),
		},
		{
			rule: ruleRelativeTime, longest: 400, cues: []string{"vor ", "gerade eben", "il y a ", "instant", "hace ", "há ", "atrás", "agora mesmo"},
			pattern: regexp.MustCompile(`(?i)()(?:\bvor (?:etwa )?(?:\d+|eine[mr]|wenigen) (?:sek|sekunde|min|minute|stunde|std|tag|woche|monat|jahr)(?:e?n)?\b|gerade eben|` +
				`\b(?:il y a|hace|há) (?:environ |cerca de |más de |plus d['e] ?)?` + spanRomance + `|` + spanRomance + ` atrás|à l['’]instant|agora mesmo)()`),
		},
		{
			rule: ruleRelativeTime, longest: 400, cues: []string{"назад", "только что", "前", "刚刚", "たった今"},
			pattern: regexp.MustCompile(`(?i)()(?:(?:\d+ )?(?:секунд|мин|час|день|дн|недел|месяц|год|лет)[а-я]*\.? назад|только что|` +
				`\b\d{1,3} ?(?:秒钟?|分钟?|分鐘|小时|小時|時間|天|日|周|週間?|[个個かヶカ]月|年)前|刚刚|たった今)()`),
			// The same words give a deadline: "up to 30 days before".
			unless: regexp.MustCompile(`前(?:まで|迄|から|より)|[须需請请必]|\d月\d+日前|ください|締切|截止|予約|開始`),
		},
		{
			rule: ruleRelativeTime, longest: 400, cues: []string{" fa", "geleden", "temu", "sedan", "siden", "yang lalu", "тому"},
			pattern: regexp.MustCompile(`(?i)()(?:\b\d{1,3} |\b(?:un[oa]?|een|en|ett) |\bun['’])(?:(?:second[oi]|minut[oi]|or[ae]|giorn[oi]|settiman[ae]|mes[ei]|ann[oi]) fa\b|` +
				`(?:se[ck]|min|uu?r|tim|dag|wee?k|veck|u[gk]e|maand|mån|jaar|år|godz|dni|dzień|ty[dg]|miesi|rok|lat|detik|menit|jam|hari|bulan|tahun|сек|хв|год|дн|день|тиж|міс|р[іо]к)` +
				`\pL*\.? (?:(?:geleden|temu|sedan|siden|yang lalu)\b|тому))()`),
		},
		{
			rule: ruleRelativeTime, longest: 400, cues: []string{"전", "önce"},
			// Only at the end of a phrase, where they mean "ago" and not "before".
			pattern: regexp.MustCompile(`(?i)()\d+ ?(?:(?:초|분|시간|일|주|개월|달|년) ?전|(?:saniye|dakika|saat|gün|hafta|ay|yıl) önce)($| ?[·•|)])`),
		},

		{
			rule: ruleCounter, longest: 160, cues: viewCues, unless: allowance(),
			pattern: regexp.MustCompile(`(?i)()` + amount + ` ?` + views + `(?: today)?` + phraseEnd),
		},
		{
			rule: ruleCounter, longest: 160, cues: []string{"share"}, unless: allowance(),
			pattern: regexp.MustCompile(`(?i)^()` + amount + ` ?shares?()$`),
		},
		{
			rule: ruleCounter, longest: 160, cues: audienceCues, unless: allowance(),
			pattern: regexp.MustCompile(`(?i)` + phraseStart + amount + ` ?` + audience + `(?: today| now)?` + phraseEnd),
		},
		{
			rule: ruleCounter, longest: 160, cues: slices.Concat(viewCues, audienceCues), unless: regexp.MustCompile(`(?i)` + allowanceWords),
			pattern: regexp.MustCompile(`(?i)((?:^|[^a-z])(?:` + views + `|` + audience + `)(?: today)? ?[:：] ?|\b(?:viewed|visitor (?:number|no\.|count:?|#)) ?)` + amount + `()`),
		},
		{
			// Only with four digits or more: "5 stars" is a rating, and "50 downloads" an allowance.
			rule: ruleCounter, longest: 160, cues: []string{"star", "download"}, unless: allowance(),
			pattern: regexp.MustCompile(`(?i)` + phraseStart + `(?:` + many + ` (?:stars|downloads)|(?:stars?|downloads):? ` + many + `)($| ?[·•|)])`),
		},
		{
			rule: ruleCounter, longest: 160, cues: []string{"like"}, unless: allowance(),
			pattern: regexp.MustCompile(`(?i)^(likes? )` + amount + `()$`),
		},
		{
			rule: ruleCounter, longest: 160, cues: []string{" times"},
			pattern: regexp.MustCompile(`(?i)((?:^|[·•|(] ?|\b(?:has|have) been )(?:read|viewed|visited|accessed|downloaded|shared) )` + amount + ` ?(times)`),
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
			pattern: regexp.MustCompile(`(?i)(\b(?:generated|rendered|loaded|served|executed|processed|created) in |\b(?:load|render|generation|execution) time:? )[\d.,]+ ?(?:ms|milliseconds|s|secs?|seconds?)\b(?:,? (?:with |using |and )?\d+ (?:\w+ )?queries)?()`),
		},
		{
			// A cache serves these too late for them to be known as clocks.
			rule: ruleToken, longest: 200, cues: strings.Fields("generated rendered cached retrieved time"),
			pattern: regexp.MustCompile(`(?i)((?:^|\b(?:page|site)(?: was)? )(?:generated|rendered|cached|retrieved)(?: on| at)?:? |\b(?:server|current) time(?: is)?:? )` +
				`(?:(?:` + timeOrDate().String() + `)(?:,? (?:at )?|T)?)+()`),
		},
		{
			rule: ruleToken, longest: 200, cues: strings.Fields("0 1 2 3 4 5 6 7 8 9"),
			pattern: regexp.MustCompile(`()\b(?:[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[[:xdigit:]]{16,32})\b()`),
			// A checksum is news, and a long decimal number is no hex id.
			unless: regexp.MustCompile(`(?i)\b(?:sha|md5|checksum|commit|digest|hash|fingerprint|key|revision|version|release|iban|\d{16,}\b)`),
		},

		{
			rule: ruleCopyright, longest: 400, cues: []string{"©", "(c)", "copyright"},
			pattern: regexp.MustCompile(`((?:©|^\([cC]\))\D{0,40}|(?i:\bcopyright\b(?: \(c\))?(?: by)?)(?:[^\pL\d]|\p{Lu}[^\s\d]*){0,12})` + years + `()`),
		},
		{
			rule: ruleCopyright, longest: 400, cues: []string{"©", "all rights reserved"},
			pattern: regexp.MustCompile(`(?i)^()` + years + `( ?©|\D{1,60}all rights reserved)`),
		},
	}
})

var (
	dayThenMonth = plain.Pattern(`\b(\d\d?) (January|February|March|April|May|June|July|August|September|October|November|December),? (\d{4})\b`)
	fillerLine   = plain.Pattern(`(?i)^(?:advertisement|sponsored|anzeige|werbung|publicité|publicidade?|реклама|广告|広告|loading(?:\.\.\.|…)|skip to (?:main )?content|back to top|copy(?: code| to clipboard)?|\d+ min(?:ute)? read)$`)
	bareAmount   = plain.Pattern(`(?i)^` + amount + `$`)
	counterLabel = plain.Pattern(`(?i)^(?:` + views + `|` + audience + `)[:：]?$`)
)

// mask returns text without the parts that change by themselves, and the rules that found any.
func mask(text string) (masked string, by []rule) {
	const longest = 400
	if len(text) > longest {
		return text, nil
	}
	lower := strings.ToLower(text)
	for _, m := range textMasks() {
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
		text = dayThenMonth().ReplaceAllString(text, "$2 $1, $3")
	}
	return text, by
}

// blanks is a run of masked parts, with the words that lead up to a date or a time.
var blanks = plain.Pattern(`(?:(?:\b(?:on|at|am|um|le|el|em) )?\x{FFFC}[, ]*)+`)

// agedIntoDate reports whether a key's relative time has given way to a date, as
// "6 days ago" does to "3 March" on the seventh day.
func agedIntoDate(before, after string) bool {
	if !strings.Contains(before, blank) || strings.Contains(after, blank) {
		return false
	}
	return blanks().ReplaceAllString(before, blank) == blanks().ReplaceAllString(timeOrDate().ReplaceAllString(after, blank), blank)
}

// isBareCounter reports whether text is a number that a line beside it calls a
// count of views. Between two labels it is unclear whose number it is.
func isBareCounter(before, text, after string) bool {
	const longestLabel = 30
	if !bareAmount().MatchString(text) {
		return false
	}
	isLabel := func(line string) bool { return line != "" && len(line) <= longestLabel }
	byBefore, byAfter := counterLabel().MatchString(before), counterLabel().MatchString(after) || strings.EqualFold(after, "shares")
	return byBefore && (byAfter || !isLabel(after) || strings.HasSuffix(before, ":")) ||
		byAfter && !isLabel(before) && !strings.HasSuffix(after, ":")
}
