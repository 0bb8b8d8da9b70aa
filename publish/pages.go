package publish

import (
	"bytes"
	"context"
	_ "embed"
	"html/template"
	"sync"

	"pagefeed/internal/output/theme"
	"pagefeed/internal/plain"
)

var (
	//go:embed pages.html
	pageSource string
	//go:embed pages.css
	pageStyle string
)

// pages are parsed on first use, which a pass with no news never comes to.
var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"line": plain.Line}).Parse(pageSource))
})

func render[T indexPage | historyPage](name string, page T) ([]byte, error) {
	var out bytes.Buffer
	err := pages().ExecuteTemplate(&out, name, page)
	return out.Bytes(), err
}

func styleSheet() []byte { return []byte("/* Written by pagefeed. */\n" + theme.CSS + pageStyle) }

func (s *site) writeStyle(ctx context.Context) {
	style := styleSheet()
	s.refresh(ctx, stampOf(style), []string{styleFile}, func() error { return s.put(style, styleFile) })
}
