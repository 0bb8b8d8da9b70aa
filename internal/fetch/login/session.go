package login

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/state/values"
)

const (
	// After a refusal the next login waits for firstWait, which doubles with each further refusal up to longestWait.
	firstWait   = 24 * time.Hour
	longestWait = 16 * firstWait
	// Some sites do not show that they refuse a password. So only maxUnproven logins in a row may fail to open a page.
	maxUnproven = 2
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
	Visits   []visit   `json:"visits,omitzero"`   // the newest last

	answer Answer     // to the form, if it has just been sent
	mu     sync.Mutex // guards Cookies: a page in the browser makes requests side by side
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
	case s.visit(page).Closed:
		return ErrStillClosed
	case s.Unproven >= maxUnproven:
		return fmt.Errorf("%d logins in a row opened no page. So that the account is not locked, the next waits until the fields change, or until %s", s.Unproven, until)
	}
	return nil
}

// ErrStillClosed is the error for a page that a login did not open.
var ErrStillClosed = errors.New("the page is closed even after a login: the password may be wrong, the account may not see this page, or the login goes through an address that is not in urls")

// Start drops the cookies, before the form is downloaded.
func (s *Session) Start() { s.Cookies = nil }

// Answer is what a site said to its form.
type Answer int

// The answers.
const (
	Accepted Answer = iota // or at least not refused
	Unclear                // a page with no form, but no redirect and no new cookie either
	Refused
)

// Sent notes that the form has been sent.
func (s *Session) Sent(answer Answer) {
	s.Tried, s.answer = time.Now(), answer
	if s.Refusals++; answer != Refused {
		s.Refusals, s.Unproven = 0, s.Unproven+1
	}
}

// Reset forgets every failure and what the pages looked like, so that the next login does not wait.
func (s *Session) Reset() { s.Tried, s.Refusals, s.Unproven, s.Visits = time.Time{}, 0, 0, nil }
