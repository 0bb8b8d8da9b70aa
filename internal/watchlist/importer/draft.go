package importer

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/wikitext"
	"pagefeed/watch"
)

const (
	maxTitleLength = 200
	priceMode      = "mode=price"
)

var (
	userInfo    = plain.Pattern(`^([a-zA-Z]+://)[^/?#]*@`)
	secretParam = plain.Pattern(`(?i)[?&;#]((?:[\w.-]*[_-])?(?:(?:api|access|auth|feed|private|secret)[_-]?(?:key|token)|token|secret|passkey|password|passwd|pwd))=[^&]`)
)

// A draft is another program's watch while it is being converted.
type draft struct {
	title, url string
	place      string     // where it is in the file, for a note on one with no title
	groups     [][]string // each a path of headings, outermost first
	words      []string   // tags and options, in wikitext
	addresses  []string   // of notifications, in Apprise's form
	omitted    []string   // what is not carried over
	refusal    string     // why the watch is not imported at all
}

// set carries over a setting as an option, and reports whether the watchlist accepts its value.
func (d *draft) set(setting, key, value string) bool {
	if strings.TrimSpace(value) == "" {
		return false
	}
	word, context := wikitext.Option(key, value), ""
	if slices.Contains(d.words, priceMode) {
		context = priceMode // which some options need
	}
	if problems := withWords("[https://example.org]", context, word).Problems; len(problems) > 0 {
		d.omit(fmt.Sprintf("%s (%s)", setting, problems[0].Message))
		return false
	}
	d.words = append(d.words, word)
	return true
}

// offer names a rule whose nearest option would hide some of the changes that the rule reports.
func (d *draft) offer(setting, occasion, key, value string) {
	d.omit(fmt.Sprintf("%s (every change is reported; to hear only when %s, add %s)", setting, occasion, wikitext.Option(key, value)))
}

// omitTrigger is for a rule about the text on a page, since when= sees only added text.
func (d *draft) omitTrigger(setting, pattern string) {
	d.offer(setting, "such text is added", "when", pattern)
}

// omitAdditions is for a rule that reports added lines. "Not available" becoming "available" is one, but adds no word.
func (d *draft) omitAdditions(setting string) { d.offer(setting, "words are added", "only", "added") }

func withWords(link string, words ...string) watch.List {
	return watch.Parse(strings.TrimSuffix(link, "]")+" "+strings.Join(words, " ")+"]", watch.ParseOptions{})
}

func (d *draft) omit(what string) {
	if !slices.Contains(d.omitted, what) {
		d.omitted = append(d.omitted, what)
	}
}

func (d *draft) refuse(why string) {
	d.refusal = cmp.Or(d.refusal, why)
}

// add makes the draft's lines and notes.
func (im *Import) add(d draft) {
	d.url, d.title = strings.TrimSpace(d.url), plain.Line(d.title)
	// A title that repeats the address would repeat its secrets.
	if d.title == d.url || strings.Contains(d.title, "://") && (userInfo().MatchString(d.title) || secretParam().MatchString(d.title)) {
		d.title = ""
	}
	d.title = plain.Cut(d.title, maxTitleLength)
	link := d.link()
	if d.refusal != "" {
		im.note("%s: not imported: %s", d.label(), d.refusal)
		return
	}
	if len(d.omitted) > 0 {
		im.note("%s: imported without %s", d.label(), strings.Join(d.omitted, "; "))
	}
	im.addLines(Line{Link: link}, d.groups)
	for _, address := range d.addresses {
		im.addAppriseTarget(address, link)
	}
}

func (im *Import) addLines(line Line, groups [][]string) {
	if len(groups) == 0 {
		im.Lines = append(im.Lines, line)
	}
	for _, path := range groups {
		titles := make([]string, len(path))
		for i, title := range path {
			titles[i] = plain.Line(title)
		}
		line.Outer, line.Heading = titles[:len(titles)-1], titles[len(titles)-1]
		im.Lines = append(im.Lines, line)
	}
}

// link returns the draft's wikitext, or "" if the draft is refused.
func (d *draft) link() string {
	if userInfo().MatchString(d.url) {
		d.url = userInfo().ReplaceAllString(d.url, "$1")
		d.omit("the user name and password in its address (use auth=)")
	}
	if secret := secretParam().FindStringSubmatch(d.url); secret != nil {
		d.refuse(fmt.Sprintf("its address holds a secret (%.40s=), and addresses are published; add it yourself if your feeds are private", secret[1]))
	}
	text, err := watch.Link(d.url)
	if err != nil {
		d.refuse("it has no valid http:// or https:// address")
	}
	if d.refusal != "" {
		return ""
	}
	list := withWords(text, d.words...)
	if len(list.Watches) == 0 {
		d.omit(fmt.Sprintf("its filters and schedule (%s)", list.Problems[0].Message))
		list = withWords(text)
	}
	w := list.Watches[0]
	if name := watch.Name(d.title); name != "" {
		w.Title, w.Feed = d.title, name
	}
	return w.String()
}

func (d *draft) label() string {
	if d.title != "" {
		return d.title
	}
	if address, err := url.Parse(d.url); err == nil && address.Host != "" {
		return address.Host + " (" + d.place + ")"
	}
	return d.place
}

func (im *Import) note(format string, args ...any) {
	im.Notes = append(im.Notes, plain.Line(fmt.Sprintf(format, args...)))
}

// wholeLine widens a pattern to the lines that hold a match.
func wholeLine(pattern string) string {
	if strings.ContainsAny(pattern, "|(") {
		pattern = "(?:" + pattern + ")"
	}
	return ".*" + pattern + ".*"
}
