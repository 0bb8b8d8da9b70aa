package testenv

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// The account of every test wiki. Its login form names them wpName and wpPassword.
const (
	WikiUser     = "Admin"
	WikiPassword = "for-tests-only"
)

const mediaWikiDir = "/usr/share/mediawiki"

// Wiki is Debian's MediaWiki on loopback. It serves one set of pages in several layouts:
//
//	URL/wiki/Title            with its script at URL/w/index.php
//	URL/wiki/index.php/Title
//	URL/Title                 with its script at URL/index.php
//	URL/private/index.php/Title, which only WikiUser may read
type Wiki struct {
	URL  string // with no slash at its end
	home string
	// alive is the input of a shell that stops and removes the wiki once it is closed, as it is however the tests end.
	alive io.Closer
}

// wikiSettings follow those that the installer writes. Nothing in them reaches beyond this machine.
const wikiSettings = `
$wgPingback = $wgUseInstantCommons = $wgEnableEmail = false;
$wgJobRunRate = 0;
$wgCacheDirectory = __DIR__ . '/cache';
$wgNamespacesWithSubpages[NS_MAIN] = true;
$wgPasswordDefault = 'B'; // quick to check
[$wgScriptPath, $wgArticlePath] = $GLOBALS['layout'] ?? ['/w', '/wiki/$1'];
$wgGroupPermissions['*']['read'] = $wgScriptPath !== '/private';
`

// wikiRouter chooses the layout by the request's path.
const wikiRouter = `<?php
$path = parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH);
if (str_ends_with($path, '/load.php') || str_starts_with($path, '/favicon')) exit;
$layout = match (true) {
	str_starts_with($path, '/private/') => ['/private', '/private/index.php/$1'],
	str_starts_with($path, '/wiki/index.php') => ['/wiki', '/wiki/index.php/$1'],
	str_starts_with($path, '/wiki/'), str_starts_with($path, '/w/') => ['/w', '/wiki/$1'],
	default => ['', '/$1'],
};
chdir('` + mediaWikiDir + `');
require 'index.php';
`

var sharedWiki struct {
	sync.Mutex
	*Wiki
}

// MediaWiki returns the wiki that a package's tests share. Each should use titles of its own.
func MediaWiki(t testing.TB) *Wiki {
	t.Helper()
	sharedWiki.Lock()
	defer sharedWiki.Unlock()
	if sharedWiki.Wiki == nil {
		sharedWiki.Wiki = startWiki(t)
	}
	return sharedWiki.Wiki
}

func startWiki(t testing.TB) *Wiki {
	t.Helper()
	if _, err := os.Stat(mediaWikiDir); err != nil {
		Lack(t, "mediawiki")
	}
	address := fmt.Sprint("127.0.0.1:", FreePort(t))
	home, err := os.MkdirTemp("", "mediawiki-")
	if err != nil {
		t.Fatal(err)
	}
	w := &Wiki{URL: "http://" + address, home: home}
	server := w.command(Program(t, "sh"), "-c", `trap "" INT; "$@" >log 2>&1 & read -r _; kill $!; wait; rm -rf "$0"`,
		home, Program(t, "php"), "-d", "opcache.enable_cli=1", "-S", address, "router.php")
	w.alive, err = server.StdinPipe()
	if err = errors.Join(err, os.WriteFile(filepath.Join(home, "router.php"), []byte(wikiRouter), 0o644), server.Start()); err != nil {
		t.Fatal(err)
	}
	w.run(t, "", "install.php", "--dbtype=sqlite", "--dbpath="+home, "--confpath="+home, "--server="+w.URL, "--skins=Vector",
		"--pass="+WikiPassword, "Test", WikiUser)
	path := filepath.Join(home, "LocalSettings.php")
	settings, err := os.ReadFile(path)
	if err = errors.Join(err, os.WriteFile(path, append(settings, wikiSettings...), 0o644)); err != nil {
		t.Fatal(err)
	}
	w.Edit(t, "Main Page", "A wiki for tests.") // the stock text links to other sites
	connection, err := net.DialTimeout("tcp", address, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	_ = connection.Close()
	return w
}

// Edit writes a page.
func (w *Wiki) Edit(t testing.TB, title, text string) {
	t.Helper()
	w.run(t, text, "edit.php", "--user="+WikiUser, title)
}

// Move renames a page, and leaves a redirect at its old title.
func (w *Wiki) Move(t testing.TB, from, to string) {
	t.Helper()
	w.run(t, from+"|"+to+"\n", "moveBatch.php", "--u="+WikiUser)
}

// LoginPage is the address of the private layout's login form.
func (w *Wiki) LoginPage() string {
	return w.URL + "/private/index.php?title=" + url.QueryEscape("Special:UserLogin")
}

func (w *Wiki) run(t testing.TB, input, script string, args ...string) {
	t.Helper()
	command := w.command("php", append([]string{filepath.Join(mediaWikiDir, "maintenance", script)}, args...)...)
	command.Stdin = strings.NewReader(input)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (w *Wiki) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = w.home, append(os.Environ(), "MW_CONFIG_FILE="+filepath.Join(w.home, "LocalSettings.php"))
	return command
}
