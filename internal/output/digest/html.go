package digest

import (
	_ "embed"
	"html/template"
	"strings"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/output/prose"
	"pagefeed/internal/output/theme"
	"pagefeed/internal/plain"
	"pagefeed/internal/state/catalog"
)

var (
	//go:embed pages.html
	pagesHTML string
	//go:embed digest.css
	digestCSS string

	pages       = template.Must(template.New("").Parse(pagesHTML))
	cssVariable = plain.Pattern(`(--[a-z-]+): *([^;]+);`)
)

// Mail is the two bodies of a message.
type Mail struct{ Text, HTML string }

// Mail renders the edition for mail.
func (e *Edition) Mail() (Mail, error) {
	html, err := e.html(mailCSS())
	return Mail{Text: new(page).edition(e), HTML: html}, err
}

func (e *Edition) html(css string) (string, error) {
	var html strings.Builder
	err := pages.ExecuteTemplate(&html, "edition", struct {
		*Edition
		CSS template.CSS
	}{e, template.CSS(css)})
	return html.String(), err
}

// EntryMail renders one entry in full, for a reader whose time is now.
func EntryMail(entry hashstore.Entry, baseURL string, now time.Time) (Mail, error) {
	letter := struct {
		Article
		Title, Feed, Site string
		Content           template.HTML
		Files             []prose.Line
		CSS               template.CSS
	}{
		Article: newArticle(catalog.Story{Entry: entry}, now, baseURL),
		Title:   plain.Line(entry.Title),
		Feed:    catalog.FeedTitle(entry),
		Site:    prose.Link(baseURL),
		Content: template.HTML(entry.HTML), // the log holds only safe HTML
		CSS:     template.CSS(mailCSS()),
	}
	for _, file := range entry.Enclosures {
		if link := prose.Link(file.URL); link != "" {
			letter.Files = append(letter.Files, prose.Line{{Text: "File: "}, {Text: link, Link: link}})
		}
	}
	var html strings.Builder
	err := pages.ExecuteTemplate(&html, "entry", letter)

	between := "\n"
	if entry.Category == hashstore.Item {
		between = "\n\n"
	}
	parts := []string{
		letter.Headline.Text + "\n" + dotted(letter.Feed, letter.Byline),
		prose.Join(prose.Parse(entry.HTML), prose.Line.Text, between),
		prose.Join(letter.Files, prose.Line.Text, "\n"),
		letter.Headline.Link,
	}
	return Mail{Text: joinPresent(parts, "\n\n") + "\n", HTML: html.String()}, err
}

// mailCSS is the stylesheet with its light colours written out, since many mail readers ignore CSS variables.
func mailCSS() string {
	pairs := []string{"color-scheme: light dark", "color-scheme: light"}
	for _, definition := range cssVariable().FindAllStringSubmatch(theme.CSS, -1) {
		pairs = append(pairs, "var("+definition[1]+")", definition[2]) // the first definition wins
	}
	return strings.NewReplacer(pairs...).Replace(stylesheet())
}

func stylesheet() string { return theme.CSS + digestCSS }
