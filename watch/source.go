package watch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"pagefeed/filter"
	"pagefeed/internal/atomicfile"
)

const (
	maxListBytes = 64 << 20 // a million short lines
	lockRetry    = 20 * time.Millisecond
	maxSymlinks  = 40
	maxSaves     = 20 // tries of one edit
)

var (
	errKeepsChanging = errors.New("another program keeps writing the watchlist; try again")
	errTooLarge      = fmt.Errorf("a watchlist may be at most %d MiB; split it, or check that this is the right file", maxListBytes>>20)
)

// Source is where a watchlist is kept. A list may be up to 64 MiB.
type Source struct {
	Location string        // a file, or the URL of a MediaWiki page or of raw text
	MinEvery time.Duration // as in ParseOptions

	// Download gets a URL, and fails unless the answer is a success. A file needs none.
	Download func(ctx context.Context, url string) (filter.Page, error)
}

// Remote reports whether the list is on the web.
func (s Source) Remote() bool {
	location := strings.ToLower(s.Location)
	return strings.HasPrefix(location, "http://") || strings.HasPrefix(location, "https://")
}

// Read gets the list and parses it. It fails as Text does.
func (s Source) Read(ctx context.Context) (List, error) {
	text, err := s.Text(ctx)
	if err != nil {
		return List{}, err
	}
	return Parse(text, ParseOptions{Local: !s.Remote(), MinEvery: s.MinEvery}), nil
}

// Text gets the list's wikitext. A missing file is fs.ErrNotExist. What is not a
// list at all, such as a wiki's login page, is an error and not an empty list.
func (s Source) Text(ctx context.Context) (string, error) {
	if s.Remote() {
		return s.remoteText(ctx)
	}
	data, err := readFile(s.Location)
	if err != nil {
		return "", err
	}
	text, _, err := decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", s.Location, err)
	}
	return text, nil
}

// readFile stops one byte past the limit.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, maxListBytes+1))
	return data, errors.Join(err, file.Close())
}

// Writable returns nil if Edit can save the list, and else the reason.
func (s Source) Writable() error {
	if s.Remote() {
		return errors.New("the watchlist is on the web, where pagefeed only reads it; edit it there")
	}
	path := realPath(s.Location)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: %w", s.Location, cause(err))
	}
	// Saving makes a new file beside the old one.
	if file, err = os.CreateTemp(filepath.Dir(path), atomicfile.TempPattern); err != nil {
		return fmt.Errorf("cannot write in the folder of %s: %w", s.Location, cause(err))
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// Edit replaces the file's text with what change makes of it, all at once, and
// one editor at a time. A missing file is made. The encoding, the line ends, the
// permissions and any symbolic link stay as they were. If a program that takes
// no lock writes the file meanwhile, change is called again with the new text.
func (s Source) Edit(ctx context.Context, change func(text string) (string, error)) (err error) {
	if err := s.Writable(); err != nil {
		return err
	}
	path := realPath(s.Location)
	// The list itself cannot hold the lock, since saving replaces it.
	lock := flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return fmt.Errorf("cannot lock %s: %w", s.Location, err)
	}
	defer func() { err = errors.Join(err, lock.Close()) }()

	for range maxSaves {
		if err = s.editOnce(path, change); !errors.Is(err, errKeepsChanging) {
			break
		}
	}
	return err
}

func (s Source) editOnce(path string, change func(text string) (string, error)) error {
	old, err := readFile(path)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return err
	}
	text, saved, err := decode(old)
	if err != nil {
		return fmt.Errorf("%s: %w", s.Location, err)
	}
	edited, err := change(text)
	if err != nil || edited == text && !missing {
		return err
	}
	data, err := saved.encode(edited)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	return atomicfile.WriteSynced(path, data, mode, func() error {
		if now, err := readFile(path); !bytes.Equal(now, old) || (err != nil) != missing {
			return errKeepsChanging
		}
		return nil
	})
}

// realPath follows symbolic links, even to a file that is yet to be made.
func realPath(path string) string {
	for range maxSymlinks {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}

func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
