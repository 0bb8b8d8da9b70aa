// Package importer turns the lists of other monitors and feed readers into
// watchlist links, and a watchlist into OPML.
//
// What cannot be carried over is named in a note. Where a rule has no equivalent, it
// is left out, so that the watch reports too much rather than too little. No
// password, header, cookie or command reaches a link, a target or a note.
package importer

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pagefeed/internal/plain"
)

const maxFileBytes = 64 << 20

var (
	errUnknownFormat = errors.New("this is not OPML, urlwatch's or webchanges' YAML, or a changedetection.io backup; " +
		"a plain list of addresses needs no import, and can be pasted into the watchlist")
	errTooLarge = fmt.Errorf("the file is larger than %d MiB; split it", maxFileBytes>>20)

	feedStart        = plain.Pattern(`<(rss|feed|rdf:RDF)[\s>]`)
	declaredEncoding = plain.Pattern(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)
)

// Import is what was read from another program's list.
type Import struct {
	Format  string
	Lines   []Line
	Targets []Target
	Notes   []string // what could not be carried over, one line each
}

// Line is a link to add. A source in several groups has a line for each.
type Line struct {
	Link    string
	Heading string   // the title of its group; empty for none
	Outer   []string // the titles of the headings above that one, outermost first

	exported bool // it comes from Export, so it is meant to share its feed's name
}

// Read recognises and reads a file, or the folder in which a monitor keeps its list.
func Read(path string) (Import, error) {
	if strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://") {
		return Import{}, errors.New("import reads files; download the list first, or watch this address with `pagefeed add`")
	}
	var im Import
	if err := im.read(path); err != nil {
		return Import{}, fmt.Errorf("cannot import %s: %w", path, err)
	}
	return im, nil
}

func (im *Import) read(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return errors.Unwrap(err) // without the path, which Read gives
	} else if !info.IsDir() {
		return im.readFile(path)
	}
	for _, name := range []string{"jobs.yaml", "urls.yaml"} {
		if _, err := os.Stat(filepath.Join(path, name)); err == nil {
			return im.readFile(filepath.Join(path, name))
		}
	}
	return im.readDatastore(os.DirFS(path))
}

func (im *Import) readFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it is only read

	// A backup holds every snapshot, so it may be far past the limit for a list.
	magic := make([]byte, len(zipMagic))
	if _, err := file.ReadAt(magic, 0); err == nil && string(magic) == zipMagic {
		archive, err := zip.OpenReader(path)
		if err != nil {
			return fmt.Errorf("the archive is damaged or cut short (%w); download the backup again", err)
		}
		return errors.Join(im.readDatastore(archive), archive.Close())
	}
	text, err := readText(file)
	if err != nil {
		return err
	}
	if filepath.Base(path) == settingsFile {
		return im.readDatastore(os.DirFS(filepath.Dir(path)))
	}
	return im.readList(text, filepath.Dir(path))
}

// readList recognises the format by the text, whatever the file is called. Dir is where its
// program's settings would be.
func (im *Import) readList(text, dir string) error {
	switch start := strings.TrimSpace(text); {
	case start == "":
		return errors.New("the file is empty")
	case strings.HasPrefix(start, "```"):
		return errors.New("the file starts with a Markdown fence; remove its ``` lines")
	case start[0] == '{':
		return im.readLegacyDatastore(text)
	case start[0] != '<' && jobKey().MatchString(text):
		return im.readJobs(text, dir)
	case opmlStart().MatchString(text):
		return im.readOPML(text)
	case start[0] == '<' && feedStart().MatchString(text):
		return errors.New("this is one feed, not a list of them; watch its address with `pagefeed add`")
	}
	return errUnknownFormat
}

func readText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxFileBytes {
		return "", errTooLarge
	}
	var decoder transform.Transformer = transform.Nop
	if declared := declaredEncoding().FindSubmatch(data); declared != nil && !utf8.Valid(data) {
		if encoding, name := charset.Lookup(string(declared[1])); encoding != nil && !strings.HasPrefix(name, "utf-") {
			decoder = encoding.NewDecoder()
		}
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(decoder), data); err != nil {
		return "", err
	}
	number := 1
	for line := range bytes.Lines(data) {
		if bytes.IndexByte(line, 0) >= 0 {
			return "", fmt.Errorf("line %d has a NUL byte, which text does not; unpack the file, or save it as UTF-8", number)
		}
		if !utf8.Valid(line) {
			return "", fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", number)
		}
		number++
	}
	return string(data), nil
}
