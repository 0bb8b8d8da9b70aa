package read

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
)

func TestPlainLinksResolveAsParsedOnesDo(t *testing.T) {
	random, plain := rand.New(rand.NewPCG(1, 2)), 0
	pieces := strings.Fields("/ / / a B9 example.org . .. - _ // https:// : ? ? # % é @ a=b& [ \x01")
	for _, address := range []string{"https://example.org/a/b?c#d", "http://[::1]:80", "http://u:p@example.org:81/", "https://é.example", "file:///a", ""} {
		base, err := url.Parse(address)
		if err != nil {
			t.Fatal(err)
		}
		for range 5000 {
			reference := []string{"/", "https://", "http://", ""}[random.IntN(4)]
			for range 1 + random.IntN(5) {
				reference += pieces[random.IntN(len(pieces))]
			}
			if got, want := plainTarget(base, reference), parsedTarget(base, reference); got == want && got != "" {
				plain++
			} else if got != "" {
				t.Fatalf("%q at %q gives %q, want %q", reference, address, got, want)
			}
		}
	}
	if plain < 1000 {
		t.Errorf("only %d links were plain", plain)
	}
}
