package editor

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

// loginScreen stands in for whatever was asked for, and posts to the same address.
type loginScreen struct {
	Problem string
	Here    string
	Carried url.Values // a form that was sent after its login had ended
}

// admit reports whether the request may go on. If not, it has been answered.
func (e *editor) admit(w http.ResponseWriter, r *http.Request) bool {
	if e.Password == "" {
		return true
	}
	if !r.PostForm.Has("password") && e.loggedIn(r) {
		return true
	}
	login := loginScreen{Here: here(r), Carried: maps.Clone(r.PostForm)}
	login.Carried.Del("password")
	status := http.StatusUnauthorized
	if r.PostForm.Has("password") {
		given, wanted := sha256.Sum256([]byte(r.PostForm.Get("password"))), sha256.Sum256([]byte(e.Password))
		right := subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
		switch {
		case !e.guesses.allow(hostOf(r.RemoteAddr), right):
			w.Header().Set("Retry-After", "60")
			status, login.Problem = http.StatusTooManyRequests, "Too many wrong passwords. Try again in a minute."
		case !right:
			e.Log.Warn().Str("from", r.RemoteAddr).Msg("wrong password for the editor")
			login.Problem = "That is not the password."
		default:
			setCookie(w, r, e.ticket(time.Now().Add(loginLasts).Unix()), int(loginLasts.Seconds()))
			if len(login.Carried) == 0 {
				redirect(w, login.Here)
			}
			return len(login.Carried) > 0
		}
	}
	w.Header().Set("WWW-Authenticate", `Form realm="pagefeed"`)
	e.show(w, status, "login", "Log in", login)
	return false
}

func logOut(w http.ResponseWriter, r *http.Request) {
	setCookie(w, r, "", -1)
	redirect(w, "./")
}

func (e *editor) loggedIn(r *http.Request) bool {
	for _, cookie := range r.CookiesNamed(cookieName) {
		text, _, _ := strings.Cut(cookie.Value, ".")
		ends, err := strconv.ParseInt(text, 10, 64)
		if err == nil && time.Now().Unix() < ends && hmac.Equal([]byte(cookie.Value), []byte(e.ticket(ends))) {
			return true
		}
	}
	return false
}

// ticket signs the end of a login. The key is random: one made from the password
// would let forged cookies test guesses without limit.
func (e *editor) ticket(ends int64) string {
	text := strconv.FormatInt(ends, 10)
	mac := hmac.New(sha256.New, e.key)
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
