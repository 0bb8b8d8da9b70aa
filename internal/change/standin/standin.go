// Package standin recognises a page that a site serves in place of the one asked for.
package standin

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// A standInKind is a page that a site serves with status 200 in place of the one asked for.
type standInKind struct {
	cause   string
	fix     string
	phrases func() *regexp.Regexp // in lower case, which is much faster than ignoring the case
	// plain says that its phrases give it away even with no baseline to compare.
	plain bool
}

// needsBrowserFix is worded for a watch that has render=browser already, too.
const needsBrowserFix = "it needs render=browser, and perhaps wait="

var standInKinds = []standInKind{
	{
		cause: "a challenge page", fix: "a feed that the site offers may work, or render=browser", plain: true,
		phrases: plain.Pattern(`(?m)checking (?:if the site connection|your browser)|^just a moment\W*$|attention required!|` +
			`(?:verify|verifying|confirm|prove) (?:that )?you(?: are|['’]re) (?:a )?(?:human|not a (?:ro)?bot)|are you a (?:robot|human)|` +
			`(?:complete|solve) the (?:security check|captcha)|pardon our interruption|unusual traffic from your|enable javascript and cookies to continue|` +
			`making sure you['’]re not a bot|performing security verification|security checkpoint|your request is being verified|press (?:&|and) hold to confirm|` +
			`request unsuccessful\. incapsula|ddos protection by|you have been blocked|dass sie (?:ein mensch|kein roboter) sind|que vous êtes (?:un )?humain|` +
			`que (?:eres|usted es) (?:un )?(?:ser )?humano|que você é (?:um )?humano|что вы не робот|проверка браузера|人机验证|ロボットではない`),
	},
	{
		cause: "a queue page", fix: "the next check will try again", plain: true,
		phrases: plain.Pattern(`you(?: are|['’]re) (?:now )?in (?:line|(?:the|a) (?:virtual )?(?:queue|waiting room))|your (?:place|position|number) in (?:the )?(?:line|queue)`),
	},
	{
		cause: "a page that scripts have yet to fill", fix: needsBrowserFix, plain: true,
		phrases: plain.Pattern(`\A(?:.*\n)?(?:loading|please wait|(?:please |you need to )?enable javascript.*|.*(?:requires javascript|javascript is (?:required|disabled)).*)\W*\z`),
	},
	{
		cause: "a queue page", fix: "the next check will try again",
		phrases: plain.Pattern(`waiting room|(?:high|heavy) (?:traffic|demand)|warteschlange|file d['’]attente|sala de espera|fila virtual|в очереди|排队|順番待ち`),
	},
	{
		cause: "a maintenance page", fix: "the next check will try again",
		phrases: plain.Pattern(`maintenance|be (?:right )?back (?:soon|shortly)|be right back|temporarily (?:unavailable|offline|down)|` +
			`wartung|mantenimiento|manutenção|технические работы|维护|メンテナンス`),
	},
	{
		cause: "an error page", fix: "see whether the address still works",
		phrases: plain.Pattern(`(?m)^(?:error|oops|forbidden|not found|40[0-4]|429|50[0-4])\b|\berror:? (?:code:? )?[45]\d\d\b|(?:server|application|database|unexpected|fatal) error|` +
			`an error (?:has )?occurred|something went wrong|(?:page|file) (?:was )?not found|page (?:can(?:no|['’])t|could(?: no|n['’])t) be found|` +
			`access denied|bad gateway|gateway time-?out|service (?:is )?unavailable|too many requests|request (?:was )?(?:blocked|rejected)|try again|` +
			`(?:not |un)available in your (?:country|region)|request could not be satisfied|rate limit(?:ed| exceeded)|no healthy upstream|` +
			`(?:log|sign) in to continue|you must (?:log|sign) in|(?:does not|doesn['’]t|no longer) exists?|n['’]existe p(?:as|lus)|existiert nicht|no existe|não existe|` +
			`fehler ist aufgetreten|nicht gefunden|une erreur|introuvable|no encontrada|não encontrada|ошибка|не найдена|页面不存在|エラーが発生|見つかりません`),
	},
}

// Check returns an error if doc is blank, or is a short page of a known kind
// that has taken the place of most of the baseline, which may be nil.
func Check(baseline, doc *document.Document, picked, auto bool) error {
	if doc.Kind != document.KindPage && doc.Kind != document.KindText {
		return nil
	}
	if len(doc.Blocks) == 0 && doc.NeedsBrowser {
		return errors.New("the page is blank until its scripts run; " + needsBrowserFix)
	}
	// An element that was picked may well be empty until there is something to say.
	if len(doc.Blocks) == 0 && !picked {
		return errors.New("the page is blank")
	}
	if !auto || picked && (baseline == nil || baseline.Title == doc.Title) {
		return nil
	}
	const shortPage, formPage = 1200, 4000 // bytes; a form has its small print
	text := mainText(doc, formPage)
	if len(text) > formPage || baseline != nil && !isGone(baseline, doc, len(text)) {
		return nil
	}
	if err := checkStructure(baseline, doc, text); err != nil || len(text) > shortPage {
		return err
	}
	text = strings.ToLower(text)
	for _, kind := range standInKinds {
		if baseline == nil && !kind.plain {
			continue
		}
		if phrase := kind.phrases().FindString(text); phrase != "" {
			return fmt.Errorf("the site served %s (%q); %s, or use mode=text if this is the page itself", kind.cause, plain.Cut(plain.Line(phrase), 60), kind.fix)
		}
	}
	return nil
}

// mainText returns the title and the main region of a document, a line each. It stops once it is past a limit.
func mainText(doc *document.Document, limit int) string {
	var lines strings.Builder
	lines.WriteString(doc.Title)
	for _, block := range doc.Blocks {
		if block.Region == document.Main && block.Text != "" && lines.Len() <= limit {
			lines.WriteString("\n" + block.Text)
		}
	}
	return lines.String()
}

var (
	cookieWord = plain.Pattern(`(?i)cookie|куки|çerez|eväste|クッキー|쿠키`)
	// A status code in the title, or in the heading that the text starts with.
	statusCode = plain.Pattern(`\A(?:.*\n)?(?:[^\d\p{Sc}\n]{0,24}[ (])?(?:40[0-4]|410|429|50[0-4])(?:[ :)][^\d\p{Sc}\n]{0,60})?(?:\n|\z)`)
)

// checkStructure recognises a login form, a challenge, a cookie wall and an error page in any language.
func checkStructure(baseline, doc *document.Document, text string) error {
	const formOnly, manyCookies = 300, 2
	isNew := baseline != nil && baseline.Gate != doc.Gate || baseline == nil && len(text) < formOnly
	switch {
	case doc.Gate == document.GatePassword && isNew:
		return errors.New("the site served a login form; give the watch a login with auth=, or use mode=text if this is the page itself")
	case baseline == nil:
		return nil
	case doc.Gate == document.GateCaptcha && isNew:
		return errors.New("the site served a challenge page; a feed that the site offers may work, or render=browser")
	case len(cookieWord().FindAllString(text, manyCookies)) == manyCookies && !cookieWord().MatchString(mainText(baseline, 1<<16)):
		return errors.New("the site served a cookie wall; send its consent cookie with auth=, or use mode=text if this is the page itself")
	case baseline.Title != doc.Title && len(text) < 4*formOnly && statusCode().MatchString(text):
		return fmt.Errorf("the site served an error page (%q); see whether the address still works, or use mode=text if this is the page itself",
			plain.Cut(plain.Line(statusCode().FindString(text)), 60))
	}
	return nil
}

// IsAnotherPage reports whether two documents have so little in common that they are not versions of one page.
func IsAnotherPage(a, b *document.Document) bool {
	const shortPage = 200 // bytes
	lines := func(doc *document.Document) []document.Block {
		all := doc.Blocks[:len(doc.Blocks):len(doc.Blocks)]
		for _, item := range doc.Items {
			all = append(all, document.Block{Text: cmp.Or(item.Title, item.Text)})
		}
		return all
	}
	was, is := Measure(lines(a), lines(b)), Measure(lines(b), nil)
	smaller := min(was.Main, is.Main)
	// A line or two may well be all new, and then only the title can tell.
	return 4*was.MainKept < smaller && (smaller > shortPage || a.Title != b.Title || a.HasItems())
}

// isGone reports whether most of the baseline is missing from doc. Of a page
// that was short itself, such as a status page, not even a heading may be left.
func isGone(baseline, doc *document.Document, length int) bool {
	const shortPage = 300 // bytes
	measured := Measure(baseline.Blocks, doc.Blocks)
	size, kept := measured.Main, measured.MainKept
	switch {
	case baseline.HasItems():
		return true
	case size > shortPage && size > 2*length:
		return kept < size/3
	case len(baseline.Blocks) == 1:
		return kept == 0 && (baseline.Title != doc.Title || baseline.Kind != doc.Kind || size > shortPage)
	}
	return kept == 0 && size > 0
}

// Size is how much text a page has in its main region and in the rest, and how
// much of that is in lines that another version has too.
type Size struct {
	Main, MainKept int // bytes
	Rest, RestKept int
}

// Measure returns the size of a page, as compared with another version of it.
func Measure(page, other []document.Block) (size Size) {
	lines := make(map[string]bool, len(other))
	for _, block := range other {
		lines[block.Text] = true
	}
	for _, block := range page {
		all, kept := &size.Rest, &size.RestKept
		if block.Region == document.Main {
			all, kept = &size.Main, &size.MainKept
		}
		if *all += len(block.Text); lines[block.Text] {
			*kept += len(block.Text)
		}
	}
	return size
}
