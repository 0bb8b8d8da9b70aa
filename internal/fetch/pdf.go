package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// pdfReaders is how many pdftotext processes run at once.
const pdfReaders = 2

// isPDF reports whether page is a whole PDF. The signature may follow a little
// junk, but only where the server too calls it a PDF: a page may quote it.
func isPDF(page document.Page) bool {
	signature := bytes.Index(page.Body[:min(len(page.Body), 1024)], []byte("%PDF-"))
	return !page.Cut && (signature == 0 || signature > 0 && strings.Contains(page.ContentType, "pdf"))
}

// readPDF returns the text of a PDF. One with no text, such as a scan, comes
// back as it is, to be compared like any other file.
func (c *Client) readPDF(ctx context.Context, page document.Page) (document.Page, error) {
	select {
	case c.pdfSlots <- struct{}{}:
		defer func() { <-c.pdfSlots }()
	case <-ctx.Done():
		return page, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()

	text := cappedBuffer{limit: c.options.MaxSize, full: cancel}
	complaints := cappedBuffer{limit: 4 << 10, full: func() {}}
	command := exec.CommandContext(ctx, "pdftotext", "-enc", "UTF-8", "-eol", "unix", "-", "-")
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(page.Body), &text, &complaints
	err := command.Run()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return page, errors.New("reading a PDF needs the program pdftotext: install the package poppler-utils (poppler on macOS)")
	case text.cut:
	case ctx.Err() != nil:
		return page, fmt.Errorf("timed out: pdftotext did not read the PDF within %s (--timeout)", c.options.Timeout)
	case err != nil:
		reason, _, _ := strings.Cut(string(complaints.data), "\n")
		return page, fmt.Errorf("the PDF is damaged or needs a password: pdftotext: %w: %s", err, plain.Cut(plain.Line(reason), 120))
	case len(bytes.TrimSpace(text.data)) == 0:
		return page, nil
	}
	// A form feed ends each page of the PDF.
	body := bytes.ReplaceAll(text.data, []byte("\f"), []byte("\n"))
	return document.Page{URL: page.URL, ContentType: "text/plain; charset=utf-8", Body: body, Cut: text.cut}, nil
}

// cappedBuffer keeps the first limit bytes written to it, and calls full when there are more.
type cappedBuffer struct {
	data  []byte
	limit int64
	cut   bool
	full  func()
}

func (b *cappedBuffer) Write(data []byte) (int, error) {
	kept := min(int64(len(data)), b.limit-int64(len(b.data)))
	b.data = append(b.data, data[:kept]...)
	if kept < int64(len(data)) {
		b.cut = true
		b.full()
	}
	return len(data), nil
}
