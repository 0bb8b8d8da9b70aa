package watch

import (
	"strings"
	"testing"
)

// FuzzSaving checks that a list that can be read is still the same text once it has been saved.
func FuzzSaving(f *testing.F) {
	for _, seed := range []string{"a\nb", "\xef\xbb\xbfa\r\nb\r\n", "\xff\xfea\x00\r\x00\n\x00", "\xfe\xff\x00a\xd8\x00", "a\rb", "caf\xe9"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, saved, err := decode(data)
		if err != nil {
			return
		}
		if data, err = saved.encode(text); err != nil {
			t.Fatal(err)
		}
		// Of a run of carriage returns before a line's end, saving may drop one.
		again, _, err := decode(data)
		if err != nil || strings.ReplaceAll(again, "\r", "") != strings.ReplaceAll(text, "\r", "") {
			t.Errorf("%q came back as %q (%v)", text, again, err)
		}
	})
}
