package watch

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const maxAddressBytes = 8 << 10

// readAddress checks a link's URL, and encodes what a link cannot hold. Both
// results are as good as they can be made, even with an error.
func readAddress(raw string) (address, host string, err error) {
	scheme, rest, _ := strings.Cut(raw, "://")
	if scheme = strings.ToLower(scheme); scheme != "http" && scheme != "https" {
		return "", "", fmt.Errorf("%.80q is not a web address; it must start with https:// or http://", raw)
	}
	pathStart := strings.IndexAny(rest+"/", "/?#")
	authority := rest[:pathStart]
	userEnd := strings.LastIndexByte(authority, '@') + 1
	address = scheme + "://" + authority[userEnd:] + encodePath(rest[pathStart:])
	if len(address) > maxAddressBytes {
		return "", "", fmt.Errorf("the address is longer than %d bytes; shorten it", maxAddressBytes)
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return address, "", fmt.Errorf("the address is not valid (%.100s); copy it from the browser's address bar", errors.Unwrap(err).Error())
	}
	host = norm.NFC.String(strings.ToLower(parsed.Hostname()))
	if port, _ := strconv.Atoi(parsed.Port()); port > 65535 {
		return address, host, errors.New("the address has a port above 65535; correct it")
	}
	if Name(host) == "" || strings.ContainsFunc(host, needsEncoding) {
		return address, "", errors.New("the address has no valid host; write it like https://example.org/page")
	}
	if userEnd > 0 {
		return address, host, errors.New("the address holds a user name or password, which feeds would publish; remove it and use auth=NAME")
	}
	return address, host, nil
}

func encodePath(path string) string {
	if !strings.ContainsFunc(path, needsEncoding) {
		return path
	}
	var out strings.Builder
	for _, r := range path {
		if needsEncoding(r) {
			out.WriteString(url.PathEscape(string(r)))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func needsEncoding(r rune) bool {
	return r == ' ' || !unicode.IsPrint(r) || strings.ContainsRune(`[]<>"`, r)
}
