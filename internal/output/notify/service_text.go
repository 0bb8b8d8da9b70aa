package notify

import (
	"cmp"
	"mime"
	"slices"
	"strings"

	"github.com/nicholas-fedor/shoutrrr/pkg/types"

	"pagefeed/internal/output/prose"
	"pagefeed/internal/plain"
)

// defaultServiceText is Discord's limit in bytes, and within that of every service that has no limit below.
const defaultServiceText = 2000

// A textStyle is what a service does with a message.
type textStyle struct {
	literal       bool // it shows text as it is; any other service is taken to read markup
	title         bool // it shows a title apart from the text
	titleIsHeader bool
	limit         int
}

var textStyles = map[string]textStyle{
	"bark":       {literal: true, title: true},
	"generic":    {literal: true},
	"gotify":     {literal: true, title: true},
	"ifttt":      {literal: true},
	"join":       {literal: true, title: true, limit: 1000},
	"matrix":     {literal: true},
	"ntfy":       {literal: true}, // Shoutrrr would send the first message's title with every later one
	"pagerduty":  {literal: true, limit: 1024},
	"pushbullet": {literal: true, title: true},
	"pushover":   {literal: true, title: true, limit: 1024},
	"signal":     {literal: true},
	"smtp":       {literal: true, title: true, titleIsHeader: true},
	"telegram":   {literal: true},
}

var (
	// mention finds @room and @name, which Matrix and Telegram act on even in literal text.
	mention = plain.Pattern(`\B@\b`)
	// linkMarkup is what could start a link or a mention from inside an address.
	linkMarkup = strings.NewReplacer("[", "%5B", "]", "%5D", "@everyone", "%40everyone", "@here", "%40here",
		"@room", "%40room", "@all", "%40all", "@channel", "%40channel")
)

// compose returns the subject, the start of the entry and its link, within the service's limit.
func (s *service) compose(m *message) (string, types.Params) {
	style, params := textStyles[s.name], types.Params{}
	limit := cmp.Or(style.limit, defaultServiceText)
	render := func(line prose.Line) string {
		text := prose.NoMarkup(line.Words())
		if style.literal {
			text = mention().ReplaceAllString(line.Words(), "@\u200b")
		}
		if link := line[len(line)-1].Link; m.edition != nil && link != "" { // a digest's headline
			text += " " + linkMarkup.Replace(link)
		}
		return text
	}

	var head, foot []string
	switch {
	case !style.title || s.option("title")+s.option("subject") != "":
		head = []string{render(prose.Line{{Text: plain.Cut(m.subject(), limit/12)}})} // in bytes, a third of the limit
	case style.titleIsHeader:
		params.SetTitle(mime.BEncoding.Encode("utf-8", m.subject()))
	default:
		params.SetTitle(m.subject())
	}
	link := linkMarkup.Replace(m.link())
	if len(link) > limit/3 {
		link = linkMarkup.Replace(shortLink(m))
	}
	if link != "" {
		foot = []string{link}
	}
	var body []string
	for _, line := range fit(m.lines(), render, limit-len(strings.Join(slices.Concat(head, foot), "\n"))-1) {
		body = append(body, render(line))
	}
	if s.name == "discord" {
		params["splitlines"] = "no" // or else each line becomes a box of its own
	}
	return cmp.Or(strings.Join(slices.Concat(head, body, foot), "\n"), render(prose.Line{{Text: m.subject()}})), params
}
