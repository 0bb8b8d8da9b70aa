//go:build unix

package notify

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pagefeed/internal/testenv"
)

func TestACommandGetsEachEntryAsALineOfJSON(t *testing.T) {
	f := newFixture(t)
	// A shell would split this name, and expand the title.
	file, title := filepath.Join(t.TempDir(), "a b; $HOME"), "$(echo x) `echo y`"
	f.check(only(Target{Command: []string{testenv.Program(t, "tee"), "-a", file}}), title, "second")
	written, err := os.ReadFile(file)
	f.must(err)
	var titles []string
	for line := range strings.Lines(string(written)) {
		titles = append(titles, decode[EntryJSON](t, line).Title)
	}
	f.equal(titles, title, "second")
}

func TestACommandsExitStatus(t *testing.T) {
	for _, c := range []struct{ name, script, logged string }{
		{"0 without reading", "exit 0", `"sent"`},
		{"0 with a child left behind", "sleep 3 & exit 0", `"sent"`},
		{"65", "exit 65", "set aside"},
		{"another", `echo "no luck with $1 and $CHAT_TOKEN" >&2; exit 1`, "exit status 1: no luck with [hidden] and [hidden]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("CHAT_TOKEN", "hunter2")
			f := newFixture(t)
			f.check(only(Target{Command: []string{testenv.Program(t, "sh"), "-c", c.script, "sh", "--key=swordfish"}}), "a")
			contains(t, f.log.String(), c.logged)
		})
	}
}

func TestACommandThatCannotStartIsExplained(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	contains(t, errorText(t, Test(t.Context(), only(Target{Command: []string{missing}}), "phone")), missing, "check the program's path")
	text := errorText(t, Test(t.Context(), only(Target{Command: []string{missing + " --key swordfish"}}), "phone"))
	contains(t, text, "give each word apart")
	lacks(t, text, "swordfish")
	contains(t, errorText(t, Test(t.Context(), only(Target{Command: []string{"~/missing"}}), "phone")), "write ${HOME} for ~")
}

func TestTheDeadlineEndsACommand(t *testing.T) {
	config := only(Target{Command: []string{testenv.Program(t, "sleep"), "600"}, Timeout: "1s"})
	contains(t, errorText(t, Test(t.Context(), config, "phone")), "did not finish within 1s", "if the command needs longer")
}

func TestACommandsChildrenEndWithIt(t *testing.T) {
	f := newFixture(t)
	pipe := filepath.Join(t.TempDir(), "pipe")
	f.must(syscall.Mkfifo(pipe, 0o600))
	config := only(Target{Command: []string{testenv.Program(t, "sh"), "-c", `sleep 600 >"$0" & wait`, pipe}})
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- Test(ctx, config, "phone") }()

	// The pipe opens when the child has started, and ends when the child does.
	child, err := os.Open(pipe)
	f.must(err)
	stop()
	_, err = io.ReadAll(child)
	f.must(err)
	f.must(child.Close())
	contains(t, errorText(t, <-ended), "killed")
}
