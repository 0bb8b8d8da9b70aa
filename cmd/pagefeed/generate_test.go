package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"pagefeed/internal/cli/settings"
	"pagefeed/internal/testenv"
)

func outputOf(t *testing.T, dir string, words ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Dir, command.Stderr = dir, &complaints
	command.Env = append(os.Environ(), "HOME="+t.TempDir(), "LC_ALL=C.UTF-8", "MANWIDTH=80", "GORACE=atexit_sleep_ms=0")
	out, err := command.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s: %v\n%s", words[0], err, &complaints)
	}
	return string(out)
}

func generated(t *testing.T, kind, name string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(outputOf(t, "", "pagefeed", "generate", kind)), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestManPageHasAllTheHelp(t *testing.T) {
	man := testenv.Program(t, "man")
	squeeze := func(text string) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(text, "…", "...")), "")
	}
	page := squeeze(outputOf(t, "", man, "--warnings", "--local-file", generated(t, "man", "pagefeed.1")))
	model := kong.Must(&commands{}, settings.Mappers()...).Model
	for _, command := range model.Leaves(true) {
		wanted := []string{"pagefeed " + command.Path(), command.Help, command.Detail}
		for _, flag := range slices.Concat(command.AllFlags(true)...) {
			wanted = append(wanted, flag.String()+flag.Help)
		}
		for _, want := range wanted {
			if !strings.Contains(page, squeeze(want)) {
				t.Errorf("the man page lacks %q", want)
			}
		}
	}
}

// pressTab types each of its arguments and a tab into a shell on a terminal, and
// prints the lines that result. $1 starts the shell and $2 loads the completions.
const pressTab = `
zmodload zsh/zpty
zpty shell "TERM=dumb $1"
zpty -w shell "$2; echo rea''dy"
zpty -r shell seen '*ready*'
for typed in "${@:3}"; do
	zpty -w shell "$typed"$'\t\C-a'"printf '%s ' BE''GIN "$'\C-e'" EN''D"
	zpty -r shell seen '*BEGIN*END*'
	print -r -- "${${seen##*BEGIN }%% END*}"
done
zpty -d shell
`

func TestCompletions(t *testing.T) {
	cases := [][2]string{
		{"che", "check"},
		{"gener", "gener"},
		{"notify t", "notify test"},
		{"check t", "check t"},
		{"check --stri", "check --strict"},
		{"list --stri", "list --stri"},
		{"check my_page --allow", "check my_page --allow-private"},
		{"notify test --allow", "notify test --allow-private"},
		{"--out list che", "--out list check"},
		{"--out=list check --stri", "--out=list check --strict"},
		{"--allow-private che", "--allow-private check"},
		{"check --log-level w", "check --log-level warn"},
		{"check --log-format=j", "check --log-format=json"},
		{"digest --format m", "digest --format markdown"},
		{"check --watchlist sub", "check --watchlist subscriptions.opml"},
		{"check --watchlist=sub", "check --watchlist=subscriptions.opml"},
		{"check --every sub", "check --every sub"},
		{"import sub", "import subscriptions.opml"},
		{"history sub", "history sub"},
		{"check --every=never --stri", "check --every=never --strict"},
	}
	var typed []string
	for _, c := range cases {
		typed = append(typed, "pagefeed "+c[0])
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "subscriptions.opml"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	onTerminal := func(t *testing.T, start, load string) string {
		return outputOf(t, dir, append([]string{testenv.Program(t, "zsh"), "-fc", pressTab, "zsh", start, load}, typed...)...)
	}
	shells := map[string]func(t *testing.T, shell, file string) string{
		"bash": func(t *testing.T, shell, file string) string {
			return onTerminal(t, shell+" --norc", "source "+file)
		},
		"zsh": func(t *testing.T, shell, file string) string {
			return onTerminal(t, shell+" -f", "bindkey -e; fpath+="+filepath.Dir(file)+"; autoload compinit; compinit -uD")
		},
		"fish": func(t *testing.T, shell, file string) string {
			const script = `source $argv[1]
				for typed in $argv[2..]
					set word (string split ' ' -- $typed)[-1]
					set offers (complete -C $typed | string split -f1 \t | string match -- "$word*") $word
					string replace --regex '\S+$' -- $offers[1] $typed
				end; true`
			return outputOf(t, dir, append([]string{shell, "--no-config", "-c", script, "--", file}, typed...)...)
		},
	}
	for name, complete := range shells {
		t.Run(name, func(t *testing.T) {
			lines := strings.Split(strings.TrimSpace(complete(t, testenv.Program(t, name), generated(t, name, "_pagefeed"))), "\n")
			if len(lines) != len(cases) {
				t.Fatalf("got %q", lines)
			}
			for i, c := range cases {
				if want := "pagefeed " + c[1]; lines[i] != want {
					t.Errorf("%q completes to %q, want %q", typed[i], lines[i], want)
				}
			}
		})
	}
}
