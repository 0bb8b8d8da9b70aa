// Package login holds what pagefeed knows about a site's login: its form, the
// cookies of its session, and whether the password may be tried again.
//
// It makes no request. Package fetch does that.
package login

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Settings are the table [auth.NAME.login].
type Settings struct {
	URL    string            `toml:"url"`
	Fields map[string]string `toml:"fields"` // by the names of the form's inputs
	Render string            `toml:"render"` // "browser" for a form that needs scripts
}

// Validate reports what is missing or wrong. It never quotes a field's value.
func (s Settings) Validate() error {
	address, err := url.Parse(s.URL)
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https":
		return errors.New(`login needs the address of the form, as in url = "https://club.example/login"`)
	case address.User != nil:
		return errors.New("the url of login holds a user name: put it in fields")
	case len(s.Fields) == 0:
		return errors.New(`login needs what to fill in, by the inputs' names, as in fields = { user = "ann", password = "${PASSWORD}" }`)
	case s.Render != "" && s.Render != "browser":
		return errors.New(`render of login can only be "browser"; leave it out for a plain form`)
	}
	return nil
}

// Address is the parsed URL of settings that are valid.
func (s Settings) Address() *url.URL {
	address, _ := url.Parse(s.URL)
	return address
}

// IsAt reports whether an address on the login's site is that of the form.
// The parameter that says where to go afterwards may differ.
func (s Settings) IsAt(address *url.URL) bool {
	own := s.Address()
	at, _, _ := strings.Cut(address.Path, ";") // Java's servers put the session's id there
	if strings.TrimSuffix(own.Path, "/") != strings.TrimSuffix(at, "/") {
		// MediaWiki has both /wiki/Special:UserLogin and /index.php?title=Special:UserLogin.
		return own.RawQuery == "" && address.Query().Get("title") == path.Base(own.Path)
	}
	query := address.Query()
	for name, values := range own.Query() {
		if !strings.Contains(values[0], "/") && !slices.Contains(query[name], values[0]) {
			return false
		}
	}
	return true
}

// checksum tells when the settings have changed. It is stored, so it is slow to
// compute, and too short to tell the password from countless others.
func (s Settings) checksum() string {
	sum, _ := pbkdf2.Key(sha256.New, fmt.Sprintf("%q %q", s.Fields, s.Render), []byte(s.URL), 50_000, 2) // it fails only for a bad length
	return hex.EncodeToString(sum)
}
