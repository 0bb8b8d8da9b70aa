package mailserver

import (
	"net"
	"slices"
	"testing"
)

func TestServerAddresses(t *testing.T) {
	for _, c := range []struct {
		name, url, address, user, password string
		local, implicitTLS                 bool
	}{
		{name: "submission", url: "smtp://mail.example.org", address: "mail.example.org:587"},
		{name: "implicit TLS", url: "smtps://mail.example.org/", address: "mail.example.org:465", implicitTLS: true},
		{name: "implicit TLS by its port", url: "smtp://mail.example.org:465", address: "mail.example.org:465", implicitTLS: true},
		{name: "this machine", url: "smtp://localhost", address: "localhost:25", local: true},
		{name: "this machine by IPv6", url: "smtp://[::1]:2525", address: "[::1]:2525", local: true},
		{name: "a private network", url: "smtp://10.0.0.1:25", address: "10.0.0.1:25"},
		{name: "an escaped login", url: "smtp://a%40example.org:p%2Fq@mail.example.org", address: "mail.example.org:587", user: "a@example.org", password: "p/q"},
		{name: "a login as it was typed", url: "smtp://a@example.org:p/q#r?s@t: 100%@mail.example.org", address: "mail.example.org:587", user: "a@example.org", password: "p/q#r?s@t: 100%"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, err := Parse(c.url, "a@example.org", "")
			if err != nil {
				t.Fatal(err)
			}
			if s.Address() != c.address || s.user != c.user || s.password != c.password || s.ImplicitTLS != c.implicitTLS ||
				s.local != c.local || s.tls.InsecureSkipVerify != c.local {
				t.Errorf("got %+v", s)
			}
		})
	}
}

func FuzzServer(f *testing.F) {
	f.Add("smtp://user:p@ss@mail.example.org:587")
	f.Add("smtps://@[::1]:/")
	f.Fuzz(func(t *testing.T, url string) {
		if s, err := Parse(url, "a@example.org", ""); err == nil && (s.host == "" || s.port == 0) {
			t.Errorf("accepted %+v", s)
		}
	})
}

func TestHelloName(t *testing.T) {
	v4, v6 := net.ParseIP("192.0.2.1"), net.ParseIP("2001:db8::1")
	got := []string{helloName("vm", v4), helloName("vm", v6), helloName("my pc.lan", v4), helloName("vm.example.org", v4)}
	if want := []string{"[192.0.2.1]", "[IPv6:2001:db8::1]", "[192.0.2.1]", "vm.example.org"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
