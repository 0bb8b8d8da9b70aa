package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"go.yaml.in/yaml/v3"

	"pagefeed/internal/testenv"
)

type workflowStep struct{ Name, Run string }

// A rehearsal runs the shell steps of the GitHub workflow, with a bare repository in GitHub's place.
type rehearsal struct {
	*testing.T
	steps  []workflowStep
	origin string
	page   atomic.Value
}

func newRehearsal(t *testing.T) *rehearsal {
	text, err := os.ReadFile("../../packaging/github/pagefeed.yml")
	if err != nil {
		t.Fatal(err)
	}
	var workflow struct {
		Env  map[string]string
		Jobs struct {
			Check struct{ Steps []workflowStep }
		}
	}
	if err := yaml.Unmarshal(text, &workflow); err != nil {
		t.Fatal(err)
	}
	r := &rehearsal{T: t, steps: workflow.Jobs.Check.Steps, origin: t.TempDir()}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("<!doctype html><p>" + r.page.Load().(string)))
	}))
	t.Cleanup(site.Close)

	testenv.Program(t, "git")
	t.Setenv("BRANCH", workflow.Env["BRANCH"])
	t.Setenv("PAGEFEED_ALLOW_PRIVATE", "true")
	t.Setenv("PAGEFEED_EVERY", "1ms") // the page is due in every run
	t.Setenv("PAGEFEED_MIN_EVERY", "1ms")
	outputOf(t, t.TempDir(), "bash", "-ec", `
		git init -q --bare -b main "$1" && git init -q -b main && mkdir release
		ln -s "$(command -v pagefeed)" release/pagefeed
		tar -czf pagefeed_1.0.0_linux_amd64.tar.gz release
		echo "* [$2 Notice mode=text]" >watchlist.txt
		git add watchlist.txt ./*.tar.gz
		git -c user.name=test -c user.email= commit -qm Start
		git push -q "$1" main`, "bash", r.origin, site.URL)
	return r
}

// A runner has a fresh clone and nothing of an earlier run.
type runner struct {
	*rehearsal
	clone, temp string
}

func (r *rehearsal) newRunner() runner {
	run := runner{r, r.TempDir(), r.TempDir()}
	outputOf(r.T, run.clone, "git", "clone", "-q", "--depth=1", "file://"+r.origin, ".")
	run.must("Unpack pagefeed")
	return run
}

func (r runner) try(name string) (output []byte, err error) {
	step := r.steps[slices.IndexFunc(r.steps, func(s workflowStep) bool { return s.Name == name })]
	command := exec.CommandContext(r.Context(), "bash", "-eo", "pipefail", "-c", step.Run)
	command.Dir = r.clone
	command.Env = append(os.Environ(), "RUNNER_TEMP="+r.temp, "HOME="+r.temp, "GITHUB_OUTPUT="+filepath.Join(r.temp, "output"), "GORACE=atexit_sleep_ms=0")
	return command.CombinedOutput()
}

func (r runner) must(names ...string) {
	r.Helper()
	for _, name := range names {
		if output, err := r.try(name); err != nil {
			r.Fatalf("%s: %v\n%s", name, err, output)
		}
	}
}

// run goes through the workflow while the page has this text, and returns the ids in its feed.
func (r *rehearsal) run(page string) []string {
	r.Helper()
	r.page.Store(page)
	run := r.newRunner()
	run.must("Restore the state", "Check", "Save the state")
	site := os.DirFS(filepath.Join(run.temp, "public"))
	err := fs.WalkDir(site, ".", func(path string, _ fs.DirEntry, err error) error {
		if content, _ := fs.ReadFile(site, path); strings.HasPrefix(string(content), "SQLite format") {
			r.Errorf("the site holds a state: %s", path)
		}
		return err
	})
	if err != nil {
		r.Fatal(err)
	}
	feed, err := fs.ReadFile(site, "feeds/notice.xml")
	if err != nil {
		r.Fatal(err)
	}
	return slices.Sorted(slices.Values(regexp.MustCompile(`<id>.*?</id>`).FindAllString(string(feed), -1)))
}

func (r *rehearsal) commits() string {
	return strings.TrimSpace(outputOf(r.T, r.origin, "git", "rev-list", "--count", os.Getenv("BRANCH")))
}

func TestWorkflowKeepsTheState(t *testing.T) {
	r := newRehearsal(t)
	first := r.run("The pool is open.")
	second := r.run("The pool is closed.")
	if len(second) != len(first)+1 || slices.ContainsFunc(first, func(id string) bool { return !slices.Contains(second, id) }) {
		t.Fatalf("a change turned the ids %q into %q", first, second)
	}
	if got := r.commits(); got != "2" {
		t.Errorf("two runs made %s commits", got)
	}

	// The state as an earlier month left it, in many parts.
	outputOf(t, t.TempDir(), "bash", "-ec", `
		git init -q && git -C "$1" archive "$BRANCH" | tar -xO | split --bytes=20K - state.db.
		test -f state.db.ab && git add .
		git -c user.name=test -c user.email= commit -qm "State in 2001-01"
		git push -qf "$1" "HEAD:$BRANCH"`, "bash", r.origin)
	if third := r.run("The pool is closed."); !slices.Equal(third, second) {
		t.Errorf("no change turned the ids %q into %q", second, third)
	}
	if got := r.commits(); got != "1" {
		t.Errorf("a new month begins with %s commits", got)
	}
}

func TestWorkflowNeverOverwritesAStateThatItHasNotRead(t *testing.T) {
	r := newRehearsal(t)
	r.page.Store("The pool is open.")
	late := r.newRunner()
	late.must("Restore the state", "Check")
	r.run("The pool is open.")
	if output, err := late.try("Save the state"); err == nil || !strings.Contains(string(output), "stale info") {
		t.Errorf("saving over another run's state: %v\n%s", err, output)
	}

	cutOff := r.newRunner()
	outputOf(t, cutOff.clone, "git", "remote", "set-url", "origin", filepath.Join(cutOff.temp, "gone"))
	if _, err := cutOff.try("Restore the state"); err == nil {
		t.Error("a repository that cannot be reached was taken for one with no state")
	}
}

func TestWorkflowDeploysACommitOfItsOwnInEachRun(t *testing.T) {
	testenv.Program(t, "curl")
	testenv.Program(t, "jq")
	r := newRehearsal(t)
	r.page.Store("The pool is open.")
	versions, statuses := make(chan string, 1), make(chan string, 1)
	api := http.NewServeMux()
	api.HandleFunc("GET /identity", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"value": "a.b.c"}`) })
	api.HandleFunc("POST /repos/a/b/pages/deployments", func(w http.ResponseWriter, request *http.Request) {
		var body struct {
			Artifact int    `json:"artifact_id"`
			Version  string `json:"pages_build_version"`
			Identity string `json:"oidc_token"`
		}
		if err := json.NewDecoder(request.Body).Decode(&body); err != nil || body.Artifact != 7 || body.Identity != "a.b.c" {
			t.Errorf("the deployment is %+v: %v", body, err)
		}
		versions <- body.Version
		fmt.Fprint(w, `{"id": "1"}`)
	})
	api.HandleFunc("GET /repos/a/b/pages/deployments/1", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"status": %q}`, <-statuses)
	})
	server := httptest.NewServer(api)
	defer server.Close()
	t.Setenv("GITHUB_API_URL", server.URL)
	t.Setenv("ACTIONS_ID_TOKEN_REQUEST_URL", server.URL+"/identity")
	t.Setenv("GITHUB_REPOSITORY", "a/b")
	t.Setenv("ARTIFACT", "7")

	previous := ""
	for _, status := range []string{"succeed", "deployment_failed"} {
		run := r.newRunner()
		run.must("Restore the state", "Check", "Save the state")
		t.Setenv("COMMIT", strings.TrimSpace(outputOf(t, run.temp, "sed", "s/^commit=//", "output")))
		statuses <- status
		if output, err := run.try("Deploy"); (err == nil) != (status == "succeed") || len(versions) == 0 {
			t.Fatalf("the status %s gave %v\n%s", status, err, output)
		}
		version := <-versions
		if pushed := strings.TrimSpace(outputOf(t, r.origin, "git", "rev-parse", os.Getenv("BRANCH"))); version != pushed || version == previous {
			t.Errorf("deployed %s after %s, and pushed %s", version, previous, pushed)
		}
		previous = version
	}
}
