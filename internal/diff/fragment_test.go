package diff

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"pagefeed/internal/testenv"
)

// The page reports which of its sections the browser has scrolled to.
const scrolledPage = `<!doctype html><meta charset="utf-8"><style>section { margin: 3000px 0 }</style>%s
<script>onscroll = () => { const s = [...document.querySelectorAll("section")].find(s => { const r = s.getBoundingClientRect(); return r.bottom > 0 && r.top < innerHeight });
if (s) fetch("/at", {method: "POST", body: s.id}) }</script>`

func TestChromiumOpensThePageAtTheChange(t *testing.T) {
	chromium := testenv.Program(t, "chromium")
	for name, markup := range map[string]string{
		"figure seen earlier": `<section id=other><p>12 rooms</section><section id=change><table><tr><td>Rome<td>{9|12}</table></section>`,
		"punctuation":         `<section id=change><p>Papers{|<p>Peer-to-peer, R&amp;D and <b>100%</b> more}</section>`,
		"Japanese":            `<section id=other><p>火曜日</section><section id=change><p>図書館は、{月|火}曜日が休館です。</section>`,
	} {
		t.Run(name, func(t *testing.T) {
			scrolled := make(chan string, 1)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method == http.MethodGet {
					fmt.Fprintf(w, scrolledPage, alternatives.ReplaceAllString(markup, "$2"))
					return
				}
				id, _ := io.ReadAll(r.Body)
				select {
				case scrolled <- string(id):
				default:
				}
			}))
			t.Cleanup(server.Close)
			address := server.URL + "/" + describe(t, markup).Fragment
			browse(t, chromium, address)
			select {
			case id := <-scrolled:
				if id != "change" {
					t.Errorf("%s opened at section %q", address, id)
				}
			case <-time.After(time.Minute):
				t.Errorf("%s matched nothing", address)
			}
		})
	}
}

// browse keeps a page open until the test ends.
func browse(t *testing.T, chromium, address string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx, chromedp.WithAllocatorOptions(options...))
	t.Cleanup(stop)
	if err := chromedp.Do(ctx, chromedp.Navigate(address)); err != nil {
		t.Fatal(err)
	}
}
