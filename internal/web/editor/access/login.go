package access

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/alexedwards/scs/v2"
	"github.com/alexedwards/scs/v2/memstore"
	"golang.org/x/time/rate"
)

const (
	cookieName = "pagefeed_edit"
	loginLasts = 30 * 24 * time.Hour
)

// Login is the form that is shown in place of what was asked for, and posts to the same address.
type Login struct {
	Problem string
	Here    string
	Carried url.Values // a form that was sent after its login had ended
}

// Admit reports whether the request, whose form is parsed, may go on. If not, it has been answered.
func (g *Gate) Admit(w http.ResponseWriter, r *http.Request, show func(status int, form Login)) bool {
	if r.URL.Path == "/edit/logout" && r.Method == http.MethodPost {
		g.logOut(r)
		setCookie(w, r, "", -1)
		Redirect(w, "./")
		return false
	}
	if _, loggedIn := g.session(r); g.Password == "" || !r.PostForm.Has("password") && loggedIn {
		return true
	}
	login := Login{Here: here(r), Carried: maps.Clone(r.PostForm)}
	login.Carried.Del("password")
	status := http.StatusUnauthorized
	if r.PostForm.Has("password") {
		switch right := SameSecret(r.PostForm.Get("password"), g.Password); {
		case !g.guesses.allow(hostOf(r.RemoteAddr), right):
			w.Header().Set("Retry-After", "60")
			status, login.Problem = http.StatusTooManyRequests, "Too many wrong passwords. Try again in a minute."
		case !right:
			g.Log.Warn().Str("from", r.RemoteAddr).Msg("wrong password for the editor")
			login.Problem = "That is not the password."
		case g.logIn(w, r) != nil:
			status, login.Problem = http.StatusInternalServerError, "The login could not be stored."
		default:
			if len(login.Carried) == 0 {
				Redirect(w, login.Here)
			}
			return len(login.Carried) > 0
		}
	}
	w.Header().Set("WWW-Authenticate", `Form realm="pagefeed"`)
	show(status, login)
	return false
}

// Redirect leaves the address relative, which http.Redirect would not.
func Redirect(w http.ResponseWriter, address string) {
	w.Header().Set("Location", address)
	w.WriteHeader(http.StatusSeeOther)
}

// SameSecret compares in a time that tells nothing of the secret, not even its length.
func SameSecret(given, secret string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(secret))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1
}

// newSessions keeps logins in memory. One that has run out stays there, harmless, until a restart.
func newSessions() *scs.SessionManager {
	return &scs.SessionManager{Store: memstore.NewWithCleanupInterval(0), Codec: scs.GobCodec{}, Lifetime: loginLasts}
}

// session returns the request's session, if it has one that has not ended.
func (g *Gate) session(r *http.Request) (session context.Context, ok bool) {
	for _, cookie := range r.CookiesNamed(cookieName) {
		if session, err := g.sessions.Load(r.Context(), cookie.Value); err == nil && g.sessions.Token(session) != "" {
			return session, true
		}
	}
	return nil, false
}

func (g *Gate) logOut(r *http.Request) {
	if session, ok := g.session(r); ok {
		_ = g.sessions.Destroy(session) // memory does not fail
	}
}

// logIn always starts a new session, so that a token known before the login is worth nothing.
func (g *Gate) logIn(w http.ResponseWriter, r *http.Request) error {
	g.logOut(r)
	session, err := g.sessions.Load(r.Context(), "")
	if err != nil {
		return err
	}
	token, _, err := g.sessions.Commit(session)
	setCookie(w, r, token, int(loginLasts.Seconds()))
	return err
}

// setCookie names no path, so the browser uses the editor's own, wherever a proxy has put it.
func setCookie(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: value, MaxAge: seconds,
		HttpOnly: true, Secure: isSecure(r), SameSite: http.SameSiteLaxMode,
	})
}

// here is the request's own address, relative to the editor.
func here(r *http.Request) string {
	address := "./" + url.PathEscape(strings.TrimPrefix(r.URL.Path, "/edit/"))
	if r.URL.RawQuery != "" {
		address += "?" + r.URL.RawQuery
	}
	return address
}

// Wrong passwords allowed at once, and again with each minute.
const (
	guessesFromOne = 5
	guessesFromAll = 30
)

// guesses limits wrong passwords, for each address and for all together.
type guesses struct {
	mu   sync.Mutex
	all  *rate.Limiter
	from map[netip.Addr]*rate.Limiter
}

func perMinute(n int) *rate.Limiter {
	return rate.NewLimiter(rate.Every(time.Minute/time.Duration(n)), n)
}

// allow reports whether host may be told if its guess is right, and counts a wrong one.
func (g *guesses) allow(host string, right bool) bool {
	address, _ := netip.ParseAddr(host) // those without an IP address share the zero one
	if address = address.Unmap(); address.Is6() {
		address = netip.PrefixFrom(address, 64).Masked().Addr() // one subscriber has a whole /64
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	maps.DeleteFunc(g.from, func(_ netip.Addr, l *rate.Limiter) bool { return l.Tokens() >= guessesFromOne })
	if g.from[address] == nil {
		g.from[address] = perMinute(guessesFromOne)
	}
	if g.from[address].Tokens() < 1 || g.all.Tokens() < 1 {
		return false
	}
	return right || g.from[address].Allow() && g.all.Allow()
}
