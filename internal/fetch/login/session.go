package login

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"pagefeed/hashstore"
	"pagefeed/internal/state/values"
)

const (
	// After a refusal the next login waits for firstWait, which doubles with each further refusal up to longestWait.
	firstWait   = 24 * time.Hour
	longestWait = 16 * firstWait
	// Some sites do not show that they refuse a password. So only maxUnproven logins in a row may fail to open a page.
	maxUnproven = 2
	maxPages    = 500 // in each of a session's lists
)

// Account is one login, and the state that keeps its session.
type Account struct {
	Settings
	key      string
	checksum func() string
}

// NewAccount returns the account of the section [auth.name].
func NewAccount(name string, settings Settings) *Account {
	return &Account{Settings: settings, key: "login:" + name, checksum: sync.OnceValue(settings.checksum)}
}

// Session is what is stored of an account. It holds live cookies, and no password.
type Session struct {
	Checksum string   `json:"checksum"` // of the settings
	Cookies  []Cookie `json:"cookies,omitzero"`

	Tried    time.Time `json:"tried,omitzero"`    // when the form was last sent
	Refusals int       `json:"refusals,omitzero"` // in a row
	Unproven int       `json:"unproven,omitzero"` // logins since one opened a page
	Closed   pageSet   `json:"closed,omitzero"`   // the pages that a login did not open
	Members  pageSet   `json:"members,omitzero"`  // those that a login did open; reading one proves the session

	// A link to the form is a sign of being logged out, once some page has been
	// seen without one. Linking are the pages that have it even after a login.
	SeenNoLink bool    `json:"seen_no_link,omitzero"`
	Linking    pageSet `json:"linking,omitzero"`

	mu sync.Mutex // guards Cookies: a page in the browser makes requests side by side
}

// Use lends the session to work, and stores what work changed even if it failed.
// One download at a time has it, in any process, since each answer may replace the cookie.
func (a *Account) Use(ctx context.Context, store *hashstore.Store, work func(*Session) error) error {
	release, err := store.Lock(ctx, a.key)
	if err != nil {
		return err
	}
	defer release()
	stored, _, err := values.Get(ctx, store, a.key)
	if err != nil {
		return err
	}
	s := &Session{}
	if json.Unmarshal(stored.Data, s) != nil || s.Checksum != a.checksum() {
		s = &Session{Checksum: a.checksum()}
	}
	err = work(s)
	s.mu.Lock()
	data, _ := json.Marshal(s) // plain fields cannot fail
	s.mu.Unlock()
	if !bytes.Equal(data, stored.Data) {
		store.DB().CloseToOthers()
		if err := values.Set(context.WithoutCancel(ctx), store, values.Value{Key: a.key, Data: data, Updated: time.Now()}); err != nil {
			return err
		}
	}
	return err
}

// IsOpen reports whether the last login may still hold.
func (s *Session) IsOpen() bool { return !s.Tried.IsZero() && s.Refusals == 0 }

// IsOld reports whether the last login was over a day ago.
func (s *Session) IsOld() bool { return time.Since(s.Tried) > firstWait }

// MayLogIn returns an error if a login for the sake of a page must wait.
func (s *Session) MayLogIn(page string) error {
	wait := min(firstWait<<min(max(s.Refusals-1, 0), 8), longestWait)
	if time.Since(s.Tried).Abs() >= wait {
		s.Unproven = 0
		return nil
	}
	until := s.Tried.Add(wait).UTC().Format("2 January 15:04 UTC")
	switch {
	case s.Refusals > 0:
		return fmt.Errorf("the site refused the name or password. So that the account is not locked, they are not sent again until they change, or until %s", until)
	case s.Closed.has(page):
		return ErrStillClosed
	case s.Unproven >= maxUnproven:
		return fmt.Errorf("%d logins in a row opened no page. So that the account is not locked, the next waits until the fields change, or until %s", s.Unproven, until)
	}
	return nil
}

// ErrStillClosed is the error for a page that a login did not open.
var ErrStillClosed = errors.New("the page is closed even after a login: the password may be wrong, or the account may not see this page")

// Start drops the cookies, before the form is downloaded.
func (s *Session) Start() { s.Cookies = nil }

// Sent notes that the form has been sent, and whether the site refused it.
func (s *Session) Sent(refused bool) {
	s.Tried = time.Now()
	if s.Refusals++; !refused {
		s.Refusals, s.Unproven = 0, s.Unproven+1
	}
}

// LoggedOut reports whether a page is what a visitor with no login sees, and
// learns from it. afterLogin says that it was read right after a login.
func (s *Session) LoggedOut(address string, page Page, afterLogin bool) bool {
	switch {
	case page.HasForm():
		return true
	case !page.LinksToForm():
		s.SeenNoLink = s.SeenNoLink || page.IsHTML()
		s.Linking.set(address, false)
	case afterLogin || !s.SeenNoLink:
		s.Linking.set(address, true)
	default:
		return !s.Linking.has(address)
	}
	return false
}

// Opened notes that a page was read with the session. byLogin says that it was closed until the login just before.
func (s *Session) Opened(address string, byLogin bool) {
	s.Closed.set(address, false)
	if byLogin || s.Members.has(address) {
		s.Members.set(address, true)
		s.Unproven = 0
	}
}

// StayedClosed notes that a login did not open a page.
func (s *Session) StayedClosed(address string) { s.Closed.set(address, true) }

// Reset forgets every failure, so that the next login does not wait.
func (s *Session) Reset() { s.Tried, s.Refusals, s.Unproven, s.Closed = time.Time{}, 0, 0, nil }

// A pageSet holds the hashes of addresses, the newest last.
type pageSet []uint64

func (p pageSet) has(address string) bool { return slices.Contains(p, xxhash.Sum64String(address)) }

func (p *pageSet) set(address string, member bool) {
	hash := xxhash.Sum64String(address)
	switch i := slices.Index(*p, hash); {
	case i >= 0 && !member:
		*p = slices.Delete(*p, i, i+1)
	case i < 0 && member:
		*p = append((*p)[max(0, len(*p)+1-maxPages):], hash)
	}
}
