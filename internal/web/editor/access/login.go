package access

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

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
		setCookie(w, r, "", -1)
		Redirect(w, "./")
		return false
	}
	if g.Password == "" || !r.PostForm.Has("password") && g.loggedIn(r) {
		return true
	}
	login := Login{Here: here(r), Carried: maps.Clone(r.PostForm)}
	login.Carried.Del("password")
	status := http.StatusUnauthorized
	if r.PostForm.Has("password") {
		given, wanted := sha256.Sum256([]byte(r.PostForm.Get("password"))), sha256.Sum256([]byte(g.Password))
		right := subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
		switch {
		case !g.guesses.allow(hostOf(r.RemoteAddr), right):
			w.Header().Set("Retry-After", "60")
			status, login.Problem = http.StatusTooManyRequests, "Too many wrong passwords. Try again in a minute."
		case !right:
			g.Log.Warn().Str("from", r.RemoteAddr).Msg("wrong password for the editor")
			login.Problem = "That is not the password."
		default:
			setCookie(w, r, g.ticket(time.Now().Add(loginLasts).Unix()), int(loginLasts.Seconds()))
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

func (g *Gate) loggedIn(r *http.Request) bool {
	for _, cookie := range r.CookiesNamed(cookieName) {
		text, _, _ := strings.Cut(cookie.Value, ".")
		ends, err := strconv.ParseInt(text, 10, 64)
		if err == nil && time.Now().Unix() < ends && hmac.Equal([]byte(cookie.Value), []byte(g.ticket(ends))) {
			return true
		}
	}
	return false
}

// ticket signs the end of a login. The key is random: one made from the password
// would let forged cookies test guesses without limit.
func (g *Gate) ticket(ends int64) string {
	text := strconv.FormatInt(ends, 10)
	mac := hmac.New(sha256.New, []byte(g.key))
	mac.Write([]byte(text))
	return text + "." + hex.EncodeToString(mac.Sum(nil))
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
