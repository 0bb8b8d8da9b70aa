package pager

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pagefeed/internal/testenv"
)

func TestTerminalSettings(t *testing.T) {
	testenv.Program(t, "sh")
	for _, c := range []struct {
		name           string
		env            []string
		paged, escapes bool
	}{
		{"a pager with arguments", []string{"PAGER", `echo "paged $LESS $LESSCHARSET"; cat`}, true, true},
		{"NO_COLOR", []string{"PAGER", `echo "paged $LESS $LESSCHARSET"; cat`, "NO_COLOR", "1"}, true, false},
		{"a dumb terminal", []string{"PAGER", `echo "paged $LESS $LESSCHARSET"; cat`, "TERM", "dumb"}, false, false},
		{"no pager", []string{"PAGER", ""}, false, true},
		{"a missing pager", []string{"PAGER", "no-such-pager 2>/dev/null"}, false, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			env := append([]string{"TERM", "xterm", "NO_COLOR", "", "LESS", "-i", "LESSCHARSET", ""}, c.env...)
			for i := 0; i < len(env); i += 2 {
				t.Setenv(env[i], env[i+1])
			}
			screen, err := os.Create(filepath.Join(t.TempDir(), "screen"))
			if err != nil {
				t.Fatal(err)
			}
			err = showInTerminal(t.Context(), screen, func(s Screen) string { return fmt.Sprint("text for ", s) })
			_ = screen.Close()
			written, _ := os.ReadFile(screen.Name())
			shown := string(written)
			if err != nil || strings.Count(shown, fmt.Sprint("text for ", Screen{80, c.escapes})) != 1 ||
				strings.HasPrefix(shown, "paged -R -i utf-8\n") != c.paged {
				t.Errorf("got %v and %q", err, shown)
			}
		})
	}
}
