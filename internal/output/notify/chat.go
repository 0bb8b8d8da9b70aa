package notify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"

	"pagefeed/internal/output/prose"
	"pagefeed/internal/plain"
)

// The services' limits. Text is measured in bytes, which are never fewer than
// the characters that Slack and Discord count.
const (
	slackText          = 3000
	discordTitle       = 256
	discordDescription = 4096
	ntfyMessage        = 4000 // from 4,096 bytes on, a message becomes an attachment
	maxLink            = 2000
)

// fit returns the lines that take at most limit bytes once rendered, the last of them a count of the rest.
func fit(lines []prose.Line, render func(prose.Line) string, limit int) []prose.Line {
	const note = "… and %d more"
	room := limit - len(note) - len("99999")
	var kept []prose.Line
	for i, line := range lines {
		if len(render(line)) > limit/2 {
			line = prose.Line{{Text: line.Words()}} // without its links, which would take too much of the message
		}
		if room -= len(render(line)) + 1; room < 0 {
			return append(kept, prose.Line{{Text: fmt.Sprintf(note, len(lines)-i)}})
		}
		kept = append(kept, line)
	}
	return kept
}

func chatLink(m *message) string {
	if link := m.link(); len(link) <= maxLink {
		return link
	}
	return shortLink(m)
}

// slackElement is a block, or a part of one.
type slackElement struct {
	Type     string         `json:"type"`
	Text     string         `json:"text,omitzero"`
	URL      string         `json:"url,omitzero"`
	Style    slackStyle     `json:"style,omitzero"`
	Elements []slackElement `json:"elements,omitzero"`
}

type slackStyle struct {
	Bold   bool `json:"bold,omitzero"`
	Strike bool `json:"strike,omitzero"`
}

// slackEscapes keep <!channel> in a notification's text from being a mention.
var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// slackBody uses rich text, whose strings Slack never reads as markup or mentions.
func slackBody(m *message) ([]byte, error) {
	spans := prose.Line{{Text: m.subject(), Link: chatLink(m), Inserted: true}}
	for _, line := range fit(m.lines(), prose.Line.Text, slackText) {
		spans = slices.Concat(spans, prose.Line{{Text: "\n"}}, line)
	}
	section := slackElement{Type: "rich_text_section"}
	for _, span := range spans {
		element := slackElement{Type: "text", Text: span.Text, URL: span.Link, Style: slackStyle{Bold: span.Inserted, Strike: span.Deleted}}
		if span.Link != "" {
			element.Type = "link"
		}
		section.Elements = append(section.Elements, element)
	}
	return json.Marshal(struct {
		Text        string         `json:"text"`
		Markup      bool           `json:"mrkdwn"`
		UnfurlLinks bool           `json:"unfurl_links"`
		UnfurlMedia bool           `json:"unfurl_media"`
		Blocks      []slackElement `json:"blocks"`
	}{Text: slackEscapes.Replace(m.subject()), Blocks: []slackElement{{Type: "rich_text", Elements: []slackElement{section}}}})
}

// discordLink is what Discord takes as an embed's address. For a host with no dot, it refuses the whole message.
var discordLink = plain.Pattern(`(?i)^https?://([a-z\d-]+\.)+([a-z][a-z\d-]+|\d+)(:\d+)?([/?#]|$)`)

func discordBody(m *message) ([]byte, error) {
	type embed struct {
		Title       string `json:"title"`
		URL         string `json:"url,omitzero"`
		Description string `json:"description,omitzero"`
	}
	var body struct {
		Embeds          []embed `json:"embeds"`
		AllowedMentions struct {
			Parse []string `json:"parse"`
		} `json:"allowed_mentions"`
	}
	body.AllowedMentions.Parse = []string{} // nobody
	link, lines := chatLink(m), m.lines()
	if link != "" && !discordLink().MatchString(link) {
		link, lines = "", append([]prose.Line{{{Text: link}}}, lines...)
	}
	body.Embeds = []embed{{
		Title:       prose.Line{{Text: plain.Cut(m.subject(), discordTitle/2)}}.Markdown(), // escapes may double it
		URL:         link,
		Description: prose.Join(fit(lines, prose.Line.Discord, discordDescription), prose.Line.Discord, "\n"),
	}}
	return json.Marshal(body)
}

// ntfyBody is plain text, which ntfy shows as it is.
func ntfyBody(m *message) []byte {
	render := prose.Line.Words
	if m.edition != nil {
		render = prose.Line.Text // a tap can open only one link
	}
	// For an empty message ntfy would show the word "triggered".
	return []byte(cmp.Or(prose.Join(fit(m.lines(), render, ntfyMessage), render, "\n"), m.subject()))
}

func ntfyHeader(m *message) http.Header {
	header := http.Header{"Content-Type": {"text/plain; charset=utf-8"}, "Title": {mime.BEncoding.Encode("utf-8", m.subject())}}
	if link := chatLink(m); link != "" {
		header.Set("Click", strings.ReplaceAll(link, "=?", "=%3F")) // ntfy decodes encoded words in every header
	}
	return header
}
