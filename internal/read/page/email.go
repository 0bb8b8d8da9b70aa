package page

import (
	"encoding/hex"
	"net/url"
	"strings"
)

// A widespread proxy hides mail addresses from harvesters. It scrambles the link
// with a new key in every response and shows this text, which a script replaces.
const (
	protectedEmailPath = "/cdn-cgi/l/email-protection#"
	protectedEmailText = "[email\u00a0protected]"
)

// unprotectedLink returns the mailto: link that href scrambles, or else href.
func unprotectedLink(href string) string {
	_, digits, found := strings.Cut(href, protectedEmailPath)
	if !found {
		return href
	}
	scrambled, err := hex.DecodeString(digits)
	if err != nil || len(scrambled) < 2 {
		return href
	}
	key, address := scrambled[0], scrambled[1:]
	for i := range address {
		address[i] ^= key
	}
	return "mailto:" + strings.ToValidUTF8(string(address), "")
}

// unprotectedText returns the address that text stands for in the link to href, or else text.
func unprotectedText(text, href string) string {
	if text != protectedEmailText {
		return text
	}
	if link, err := url.Parse(href); err == nil && link.Scheme == "mailto" {
		return link.Opaque
	}
	return text
}
