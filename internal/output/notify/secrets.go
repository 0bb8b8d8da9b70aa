package notify

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"pagefeed/internal/plain"
)

// hideSecrets makes one short line of a cause, in which a receiver may quote what it was sent.
func hideSecrets(cause string, secrets []string) string {
	// The longest goes first, since it may contain another.
	for _, secret := range slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		if secret != "" {
			cause = strings.ReplaceAll(cause, secret, "[hidden]")
		}
	}
	return plain.Cut(plain.Line(cause), maxCause)
}

// urlSecrets returns an address's login, path and query values, in the forms that a receiver sees.
func urlSecrets(u *url.URL) []string {
	password, _ := u.User.Password()
	login := base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password))
	settings := []string{u.Path, u.EscapedPath(), u.User.Username(), u.User.String(), login}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		raw := pair[strings.IndexByte(pair, '=')+1:]
		value, _ := url.QueryUnescape(raw) // on an error only the raw form is sent
		settings = append(settings, raw, value)
	}
	return append(tokens(settings...), password)
}

// tokens returns the settings, and the parts of them, that are long enough to be secrets.
func tokens(settings ...string) []string {
	all := slices.Clone(settings)
	for _, setting := range settings {
		all = append(all, strings.FieldsFunc(setting, func(r rune) bool { return strings.ContainsRune(" \t\n/?&=:;,@\"'", r) })...)
	}
	return slices.DeleteFunc(all, func(token string) bool { return len(token) < minSecret })
}
