package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"pagefeed": main})
}

// TestTranscripts runs each file of testdata. Its site/ folder is served at $SITE.
func TestTranscripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				// Not http.FileServer, whose 304s would miss two edits within a second.
				page, err := os.ReadFile(filepath.Join(env.WorkDir, "site", r.URL.Path))
				if err != nil {
					http.NotFound(w, r)
					return
				}
				_, _ = w.Write(page)
			}))
			env.Defer(site.Close)
			env.Setenv("SITE", site.URL)
			env.Setenv("PAGEFEED_ALLOW_PRIVATE", "true")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "expand": expand},
	})
}

// exits runs a program and checks its status: exits 2 pagefeed --nonsense
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if exit, failed := ts.Exec(args[1], args[2:]...).(interface{ ExitCode() int }); failed {
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d", got)
	}
}

// expand fills in the variables of a file.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o644))
}
