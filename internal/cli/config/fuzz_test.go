package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// FuzzRead checks that any file is read, or refused by name.
func FuzzRead(f *testing.F) {
	f.Add("out = \"${HOME}\"\n[smtp]\nurl = \"smtp://u:${HOME}@localhost\"\nfrom = \"a@example.org\"\n[notify.a]\nemail = \"b@example.org\"\n")
	f.Add("[auth.a]\nurls = [\"https://example.org/\"]\nheaders = { Cookie = \"${UNSET}\" }\n")
	f.Add("\xff\xfeo\x00u\x00t\x00=\x00")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "pagefeed.toml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := Read(path, []string{"out"})
		faults := []error{err, nil, nil, nil}
		if err == nil {
			_, faults[1] = file.Setting("out")
			_, faults[2] = file.Notify()
			_, faults[3] = file.Auth()
		}
		for _, fault := range faults {
			if fault != nil && !strings.Contains(fault.Error(), path) {
				t.Errorf("%q does not name the file", fault)
			}
		}
	})
}
