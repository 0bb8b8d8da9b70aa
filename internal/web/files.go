package web

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"strings"
	"time"

	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/catalog"
)

// mediaType does not leave pagefeed's own files to the system's table, which differs between machines.
func mediaType(file string) string {
	switch path.Ext(file) {
	case feedfile.AtomExt:
		if isFeed(file) || strings.HasPrefix(file, catalog.PrivateDir+"/") {
			return feedfile.AtomType + "; charset=utf-8"
		}
	case feedfile.RSSExt:
		return feedfile.RSSType + "; charset=utf-8"
	case ".opml":
		return "text/x-opml; charset=utf-8"
	case ".html":
		return "text/html; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".csv":
		return "text/csv; charset=utf-8"
	case ".json":
		return "application/json"
	}
	return ""
}

func isFeed(file string) bool {
	ext, folder := path.Ext(file), path.Dir(file)
	return (ext == feedfile.AtomExt || ext == feedfile.RSSExt) && (folder == "feeds" || folder == "groups" || file == "all"+ext)
}

func (s server) published(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" || strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	if isFeed(name) && r.URL.Query().Has("client") {
		s.clientFeed(w, r, name)
		return
	}
	file, info, err := s.open(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer file.Close() //nolint:errcheck // only read
	version := fmt.Sprintf("%x-%x", info.ModTime().UnixNano(), info.Size())
	var content io.ReadSeeker = file
	if sharesCompressed(r, name, info.Size()) {
		data, err := s.compressed.get(name, version, file)
		if err != nil {
			s.fail(w, r, err)
			return
		}
		content = bytes.NewReader(data)
		w.Header().Set("Content-Encoding", "gzip")
	}
	describe(w, name, version)
	http.ServeContent(w, r, name, info.ModTime(), content)
}

// open opens a regular file that is inside the directory and not hidden. Hidden
// are half-written files, and the .git of a directory that is deployed by git.
func (s server) open(name string) (*os.File, fs.FileInfo, error) {
	if strings.Contains("/"+strings.ReplaceAll(name, `\`, "/"), "/.") {
		return nil, nil, fs.ErrNotExist
	}
	file, err := os.OpenInRoot(s.Dir, name)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, nil, fs.ErrNotExist
	}
	return file, info, nil
}

// describe lets a reader keep a file as long as it asks each time whether it has
// changed. The tag is weak because it also stands for the compressed forms.
func describe(w http.ResponseWriter, name, version string) {
	w.Header().Set("ETag", `W/"`+version+`"`)
	w.Header().Set("Cache-Control", "no-cache")
	if known := mediaType(name); known != "" {
		w.Header().Set("Content-Type", known)
	}
}

// opml lists the feeds at the address by which this visitor reached the site.
func (s server) opml(w http.ResponseWriter, r *http.Request) {
	feeds, err := catalog.Read(r.Context(), s.Store)
	if err != nil {
		s.fail(w, r, err)
		return
	}
	opml, err := feedfile.OPML(s.base(r), feeds)
	if err != nil {
		s.fail(w, r, err)
		return
	}
	sum := sha256.Sum256(opml)
	describe(w, feedfile.OPMLFile, fmt.Sprintf("%x", sum[:12]))
	http.ServeContent(w, r, feedfile.OPMLFile, time.Time{}, bytes.NewReader(opml))
}

func (s server) base(r *http.Request) string {
	switch {
	case s.BaseURL != "":
		return s.BaseURL
	case r.Header.Get("X-Forwarded-Proto") == "https":
		return "https://" + r.Host
	}
	return "http://" + r.Host
}
