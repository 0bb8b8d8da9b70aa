package notify

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/textproto"
	"slices"
	"strings"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"pagefeed/internal/plain"
)

// A step is the part of a mail session in which an error came.
type step int

const (
	connecting step = iota
	namingSender
	namingRecipients
	sendingContent
)

// aboutAccount matches the answers to a mail's content that would stop any other mail as well: those
// of RFC 3463 for an address, a mailbox, a quota or a login, and those of Microsoft's servers for the same.
var aboutAccount = plain.Pattern(`^5\.(1\.|4\.|2\.([12]|25\d)\b|7\.(8|30|57|60|139|23[23])\b|2\.0 (?is:.*(quota|STOREDRV)))`)

// submit sends one mail, to the recipients in onlyTo if that is not nil. The library's own
// way to send gives up when one recipient is refused, although the others can have the mail.
func (s *mailer) submit(ctx context.Context, msg *mail.Msg, onlyTo []string) error {
	recipients, err := msg.GetRecipients()
	if err != nil {
		return err
	}
	if onlyTo != nil {
		if recipients = slices.DeleteFunc(recipients, func(to string) bool { return !slices.Contains(onlyTo, to) }); len(recipients) == 0 {
			return nil // they have left the settings
		}
	}
	from, err := msg.GetSender(false)
	if err != nil {
		return err
	}
	session, err := s.server.Connect(ctx)
	if err != nil {
		return s.explain(connecting, err)
	}
	defer func() { _ = session.Quit() }() // the outcome is known by then
	if err := session.Mail(from); err != nil {
		return s.explain(namingSender, err)
	}
	var refusals []error
	var deferred []string
	for _, to := range recipients {
		if err := session.Rcpt(to); err != nil {
			refusals = append(refusals, fmt.Errorf("%s: %w", to, err))
			if replyOf(err).Code < 500 {
				deferred = append(deferred, to)
			}
		}
	}
	accepted := len(refusals) < len(recipients)
	if accepted {
		if err := writeContent(session, msg); err != nil {
			return s.explain(sendingContent, err)
		}
	}
	if len(refusals) == 0 {
		return nil
	}
	f := s.explain(namingRecipients, errors.Join(refusals...))
	if accepted || onlyTo != nil {
		f.partial, f.deferred, f.temporary, f.fix = true, deferred, false, "the other recipients have the message"
	}
	return f
}

func writeContent(session *smtp.Client, msg *mail.Msg) error {
	content, err := session.Data()
	if err != nil {
		return fmt.Errorf("before the content: %s", err.Error()) // not wrapped, since it cannot be about this mail
	}
	if _, err := msg.WriteTo(content); err != nil {
		return err
	}
	return content.Close()
}

// replyOf returns the server's answer. Its code is zero if there was none.
func replyOf(err error) textproto.Error {
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return *reply
	}
	return textproto.Error{}
}

func (s *mailer) explain(at step, err error) *failure {
	reply := replyOf(err)
	f := &failure{cause: "mail server " + s.server.Address() + ": " + err.Error(), temporary: reply.Code < 500}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	switch {
	case untrusted:
		f.temporary, f.fix = false, "check the host's name, or set ca under [smtp] to the server's own certificate"
	case notTLS:
		f.temporary, f.fix = false, "this port does not start with TLS, so use smtp:// for it"
	case strings.HasPrefix(reply.Msg, "5.7.30"), strings.Contains(strings.ToLower(reply.Msg), "basic authentication is"):
		f.fix = "this server takes only OAuth logins, which pagefeed lacks, so send through another server or a relay"
	case at == connecting && strings.Contains(err.Error(), "STARTTLS"):
		f.temporary, f.fix = false, "TLS is required, so use the server's port for STARTTLS (often 587) or smtps://"
	case at == connecting && strings.Contains(err.Error(), "AUTH"):
		f.fix = "check the user and password in the url under [smtp]"
	case at == connecting:
		f.fix = "check the url under [smtp], and that the server is up"
	case reply.Code < 500:
	case strings.Contains(strings.ToLower(reply.Msg), "quota") && aboutAccount().MatchString(reply.Msg):
		f.fix = "a quota is used up, so messages wait until there is room"
	case at == namingSender:
		f.fix = "check from under [smtp], and whether the server wants a user and password"
	case at == namingRecipients:
		f.fix = "check the target's email, and whether the server wants a user and password"
	default:
		f.refused = !aboutAccount().MatchString(reply.Msg)
	}
	return f
}
