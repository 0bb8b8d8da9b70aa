package picker

import (
	"io"
	"net/http"

	"pagefeed/internal/document"
)

// ServeSnapshot answers with a page's text and structure, for a frame. The
// markup has no script or address left, and the policy would block any that had been missed.
func ServeSnapshot(w http.ResponseWriter, page document.Page, encodingName string) {
	w.Header().Set("Content-Security-Policy",
		"sandbox; default-src 'none'; style-src-elem 'unsafe-inline'; form-action 'none'; base-uri 'none'; frame-ancestors 'self'")
	c, err := newCopy(page, encodingName)
	if err != nil {
		http.Error(w, "This version is too large or too deeply nested to show as a page. Its text and its download still work.", http.StatusUnprocessableEntity)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, `<!doctype html><meta charset="utf-8"><style>`+plainStyle+"</style>"+c.markup) // the visitor has gone
}
