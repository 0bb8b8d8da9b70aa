package publish_test

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/testenv"
)

// These tests give the feeds to programs that others wrote.

const feedparserScript = `
import sys, feedparser
for file in sys.argv[1:]:
    feed = feedparser.parse(file)
    print(feed.version, feed.get("bozo_exception", "ok"), feed.feed.title, sep="|")
    for e in feed.entries:
        print(e.id[-1], e.title, e.tags[0].term, e.link, e.get("author", "").replace("pagefeed", ""), *[f.href for f in e.enclosures], sep="|")
`

func TestFeedparserReadsBothFormats(t *testing.T) {
	python := testenv.Program(t, "/usr/bin/python3")
	if exec.Command(python, "-c", "import feedparser").Run() != nil {
		testenv.Lack(t, "python3-feedparser")
	}
	s := sampleSite(t)
	s.log(1, hashstore.Entry{Category: hashstore.Changed, Time: start, Title: "a\b & ]]> b", Link: "https://shop.example/?a=1&b=2", HTML: "<p>\b\ufffe]]></p>"})
	s.write()
	run := func(files ...string) string {
		command := exec.Command(python, append([]string{"-X", "utf8", "-c", feedparserScript}, files...)...)
		command.Dir = s.Dir
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return string(out)
	}
	const entries = "|ok|pagefeed: all news\n" +
		"5|a & ]]> b|changed|https://shop.example/?a=1&b=2|\n" +
		"4|Blog: Salt & pepper|item|https://blog.example/salt|The editors|https://blog.example/salt.mp3\n" +
		"3|Kettle: 44.90 → 38.50|changed|https://shop.example/kettle#:~:text=38.50|\n"
	same(t, "what feedparser read", run("all.xml", "all.rss"), "atom10"+entries+"rss20"+entries)

	var feeds []string
	for _, file := range s.names() {
		if ext := path.Ext(file); ext == ".xml" || ext == ".rss" {
			feeds = append(feeds, file)
		}
	}
	same(t, "feeds with no error flag", strings.Count(run(feeds...), "|ok|"), len(feeds))
}

func TestNewsboatSubscribesThroughNginx(t *testing.T) {
	newsboat, home := testenv.Program(t, "newsboat"), t.TempDir()
	s := sampleSite(t)
	s.BaseURL = startNginx(t, s.Dir) + "/watch"
	s.write()
	run := func(args ...string) string {
		command := exec.CommandContext(t.Context(), newsboat, append([]string{"-u", "urls", "-c", "cache.db", "-C", "config"}, args...)...)
		command.Dir, command.Env = home, []string{"HOME=" + home, "LC_ALL=C.UTF-8", "TERM=xterm", "PATH=" + os.Getenv("PATH")}
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("newsboat %s: %v: %s", args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	must(t, os.WriteFile(filepath.Join(home, "urls"), nil, 0o600))
	// Started with a terminal, it saves the first feed's newest article as it would show it, and quits.
	must(t, os.WriteFile(filepath.Join(home, "config"), []byte("run-on-startup open; save article.txt; hard-quit\n"), 0o600))
	run("-i", s.path("feeds.opml"))
	same(t, "at first", run("-x", "reload", "print-unread"), "4 unread articles")

	s.log(1, hashstore.Entry{Category: hashstore.Changed, Time: start.Add(9 * time.Hour), Title: "Kettle: now in stock", HTML: priceDrop})
	s.write()
	// nginx and newsboat compare times by the second.
	must(t, os.Chtimes(s.path("feeds/kettle.xml"), time.Time{}, time.Now().Add(time.Minute)))
	same(t, "after a change", run("-x", "reload", "print-unread"), "5 unread articles")

	for _, format := range []string{".xml", ".rss"} {
		must(t, os.WriteFile(filepath.Join(home, "urls"), []byte(s.BaseURL+"/feeds/kettle"+format), 0o600))
		must(t, os.RemoveAll(filepath.Join(home, "article.txt")))
		run("-x", "reload")
		run()
		article, err := os.ReadFile(filepath.Join(home, "article.txt"))
		must(t, err)
		for _, line := range []string{"Title: Kettle: now in stock\n", "\n− Price: 44.90 €\n", "\n+ Price: 38.50 € at the sale[1]\n", "https://shop.example/sale?a=1&b=2"} {
			if !strings.Contains(string(article), line) {
				t.Errorf("the article from %s lacks %q:\n%s", format, line, article)
			}
		}
	}
}

// startNginx serves dir under /watch/ and returns the server's URL.
func startNginx(t *testing.T, dir string) string {
	nginx, prefix := testenv.Program(t, "nginx"), t.TempDir()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	config := fmt.Sprintf(`daemon off; master_process off; pid nginx.pid; error_log stderr notice; events {}
		http {
			access_log off; client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
			types { text/xml xml; application/rss+xml rss; }
			server { listen %s; location /watch/ { alias %q; } }
		}`, free.Addr(), dir+"/")
	must(t, os.WriteFile(filepath.Join(prefix, "nginx.conf"), []byte(config), 0o600))
	server := exec.CommandContext(t.Context(), nginx, "-p", prefix, "-c", "nginx.conf", "-e", "stderr")
	log, err := server.StderrPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // it reports being killed as the test ends

	// It logs its version once it listens.
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if said = append(said, lines.Text()); strings.Contains(lines.Text(), "[notice]") && strings.Contains(lines.Text(), "nginx/") {
			return "http://" + free.Addr().String()
		}
	}
	t.Fatalf("nginx did not start: %s", said)
	return ""
}
