package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	netmail "net/mail"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wneessen/go-mail"

	"pagefeed/internal/output/digest"
	"pagefeed/internal/output/mailserver"
	"pagefeed/internal/output/prose"
	"pagefeed/internal/plain"
	"pagefeed/internal/state/catalog"
)

const (
	shortLength  = 160 // characters in one SMS
	minShortText = 30  // that a link must leave for the news
)

// mailer sends a target's mail.
type mailer struct {
	server *mailserver.Server
	to     []*netmail.Address
	short  bool
}

func newMailer(t Target, smtp SMTP) (sender, error) {
	if smtp == (SMTP{}) {
		return nil, errors.New("sends email, so the settings need [smtp] with url and from")
	}
	server, err := mailserver.Parse(smtp.URL, smtp.From, smtp.CA)
	if err != nil {
		return nil, err
	}
	to, err := netmail.ParseAddressList(t.Email)
	if err != nil || len(to) == 0 {
		return nil, errors.New("email is not an address; write it like reader@example.org, with commas between several")
	}
	return &mailer{server: server, to: to, short: t.Format == "short"}, nil
}

func (s *mailer) secrets() []string { return s.server.Secrets() }

func (s *mailer) timeoutAdvice() string {
	if s.server.ImplicitTLS {
		return checkAddress
	}
	return "check the url under [smtp] (a port that starts with TLS stays silent, and needs smtps://), or raise the target's timeout"
}

func (s *mailer) send(ctx context.Context, m *message) error {
	msg := mail.NewMsg(mail.WithNoDefaultUserAgent())
	from := s.server.From
	msg.FromMailAddress(from)
	msg.ToMailAddress(s.to...)
	msg.SetMessageIDWithValue(m.id + from.Address[strings.LastIndexByte(from.Address, '@'):])
	msg.SetGenHeader("Auto-Submitted", "auto-generated") // no out-of-office replies
	if s.short {
		// A gateway would put a subject in front of the text, and push the link out.
		msg.SetBodyString(mail.TypeTextPlain, shortText(m))
		return s.submit(ctx, msg, m.onlyTo)
	}
	body, err := fullText(m)
	if err != nil {
		return fmt.Errorf("writing the mail: %w", err)
	}
	// The library would start a long subject on the next line, which some readers show as a leading space.
	msg.SetGenHeaderPreformatted(mail.HeaderSubject, strings.ReplaceAll(mime.QEncoding.Encode("utf-8", m.subject()), "?= =?", "?=\r\n =?"))
	msg.SetBodyString(mail.TypeTextPlain, body.Text)
	msg.AddAlternativeString(mail.TypeTextHTML, body.HTML)
	return s.submit(ctx, msg, m.onlyTo)
}

func fullText(m *message) (digest.Mail, error) {
	if m.edition != nil {
		return m.edition.Mail()
	}
	return digest.EntryMail(m.entries[0], m.baseURL, time.Now())
}

// smsAlphabet replaces punctuation that SMS lacks. One such character would cut a message's room to 70.
var smsAlphabet = strings.NewReplacer("→", "->", "…", "...", "−", "-", "–", "-", "—", "-", "‘", "'", "’", "'", "“", `"`, "”", `"`)

// shortText is the news and its link in one SMS.
func shortText(m *message) string {
	text := m.subject()
	if m.edition != nil {
		text = m.edition.Tally() + ". " + prose.Join(m.lines(), prose.Line.Words, "; ")
	}
	text = smsAlphabet.Replace(text)
	link := shortLink(m)
	if link != "" {
		link = " " + link
	}
	if room := shortLength - len(link); utf8.RuneCountInString(text) > room {
		text = smsAlphabet.Replace(plain.Cut(text, room-len(".."))) // the ellipsis becomes three dots
	}
	return text + link
}

// shortLink returns the most exact link that fits, since a shortened link would not work.
func shortLink(m *message) string {
	page, _, _ := strings.Cut(m.link(), ":~:")
	links := []string{strings.TrimSuffix(page, "#")}
	if m.baseURL != "" {
		links = append(links, prose.Link(strings.TrimSuffix(m.baseURL, "/")+"/"+catalog.PlaceOf(m.entries[0]).History()))
	}
	if u, err := url.Parse(page); err == nil && page != "" {
		links = append(links, u.Scheme+"://"+u.Host)
	}
	return cmp.Or(slices.DeleteFunc(links, func(link string) bool { return len(link) >= shortLength-minShortText })...)
}
