package fetch

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"pagefeed/internal/fetch/browser"
	"pagefeed/internal/testenv"
)

// makePDF returns a one-page PDF that shows text.
func makePDF(text, producer string) []byte {
	content := fmt.Sprintf("BT /F 12 Tf 72 720 Td (%s) Tj ET", text)
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>",
		"<</Type/Pages/Kids[3 0 R]/Count 1>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content),
		"<</Producer(" + producer + ")>>",
	}
	pdf, table := []byte("%PDF-1.4\n"), ""
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(pdf))
		pdf = fmt.Appendf(pdf, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(pdf, "xref\n0 6\n0000000000 65535 f \n%strailer\n<</Size 6/Root 1 0 R/Info 5 0 R>>\nstartxref\n%d\n%%%%EOF\n", table, len(pdf))
}

func TestPDFArrivesAsItsText(t *testing.T) {
	testenv.Program(t, "pdftotext")
	client := newClient(t, Options{AllowPrivate: true})
	for _, producer := range []string{"one writer", "another writer"} {
		got := mustGet(t, client, Request{URL: serveEncoded(t, "gzip", compress(t, "gzip", makePDF(`Caf\351 opens at nine`, producer)))})
		if strings.TrimSpace(string(got.Body)) != "Café opens at nine" || !strings.HasPrefix(got.ContentType, "text/plain") {
			t.Errorf("got %q as %s", got.Body, got.ContentType)
		}
	}
	scan := makePDF("", "a scanner")
	if got := mustGet(t, client, Request{URL: serveEncoded(t, "identity", scan)}); !bytes.Equal(got.Body, scan) {
		t.Errorf("a PDF with no text came as %q", got.Body)
	}
	_ = mustFail(t, client, Request{URL: serveEncoded(t, "identity", scan[:60])}, "the PDF is damaged")
}

func TestMissingProgramsNameTheirPackages(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	client := newClient(t, Options{AllowPrivate: true, Browser: "chromium"})
	url := serveEncoded(t, "identity", makePDF("text", ""))
	_ = mustFail(t, client, Request{URL: url}, "poppler-utils")
	for range browser.Tabs + 1 {
		_ = mustFail(t, client, Request{URL: url, Browser: true}, "install the package chromium")
	}
}
