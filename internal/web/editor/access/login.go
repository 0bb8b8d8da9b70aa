package access

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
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
