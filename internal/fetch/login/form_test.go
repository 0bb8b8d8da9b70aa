package login

import (
	"net/http"
	"net/url"
	"testing"

	"pagefeed/internal/document"
)

func TestAFormIsSentAsABrowserWould(t *testing.T) {
	settings := Settings{URL: "https://club.example/login", Fields: map[string]string{"user": "änn", "pass": "x y"}}
	form, err := settings.Read(document.Page{URL: settings.URL, ContentType: "text/html; charset=iso-8859-1", Body: []byte(`<base href=/app/>
		<form method=post><input name=user><input name=search></form>
		<form method=POST action="in?step=1"><input name=user value=guest><input name=pass type=password>
		<input type=hidden name=token value="a&amp;b"><input name=off value=1 disabled>
		<input type=checkbox name=stay checked><input type=checkbox name=news>
		<input type=radio name=role value=a><input type=radio name=role value=b checked>
		<select name=site><option>north<option value=s selected>south</select><select name=lang><option> en <option>de</select>
		<textarea name=note>hi</textarea><button type=button name=show></button><button name=go value=1></button><input type=submit name=forgot></form>`),
	}).Fill()
	const want = "go=1&lang=en&note=hi&pass=x+y&role=b&site=s&stay=on&token=a%26b&user=%E4nn"
	if err != nil || string(form.Body) != want || form.Action.String() != "https://club.example/app/in?step=1" {
		t.Errorf("got %s to %v (%v), want %s", form.Body, form.Action, err, want)
	}
}

func TestTheLoginsFormIsFound(t *testing.T) {
	const token, fields = "<input type=hidden name=token value=1", "<input name=user><input type=password name=pass>"
	settings := Settings{URL: "https://club.example/login", Fields: map[string]string{"user": "ann", "pass": "x"}}
	for name, body := range map[string]string{
		"after one to sign up": "<form method=post>" + fields + "<input name=town></form><form method=post>" + token + ">" + fields,
		"between rows":         "<table><form method=post>" + token + "><tr><td>" + fields + "</tr></form></table><form><input name=q>",
		"named by its inputs":  "<form id=f method=post></form>" + token + " form=f><input form=f name=user><input form=f name=pass><input name=q>",
	} {
		form, err := settings.Read(document.Page{URL: settings.URL, Body: []byte(body)}).Fill()
		if string(form.Body) != "pass=x&token=1&user=ann" {
			t.Errorf("%s: got %s (%v)", name, form.Body, err)
		}
	}
}

func TestCookiesGoWhereTheyBelong(t *testing.T) {
	var s Session
	from, _ := url.Parse("https://www.club.example/app/login")
	s.Receive(from, http.Header{"Set-Cookie": {
		"here=1", "wide=old; Domain=club.example; Path=/", "wide=2; Domain=club.example; Path=/", "safe=3; Secure; Path=/",
		"gone=4; Path=/", "gone=; Max-Age=0; Path=/", "foreign=5; Domain=other.example",
	}})
	for address, want := range map[string]string{
		"https://www.club.example/app/x": "here=1; wide=2; safe=3",
		"https://www.club.example/apple": "wide=2; safe=3",
		"http://www.club.example/":       "wide=2",
		"https://shop.club.example/app/": "wide=2",
		"https://other.example/app/":     "",
	} {
		request, _ := http.NewRequest(http.MethodGet, address, nil)
		if s.SetCookies(request, true); request.Header.Get("Cookie") != want {
			t.Errorf("%s gets %q, want %q", address, request.Header.Get("Cookie"), want)
		}
	}
}
