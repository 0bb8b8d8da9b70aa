package watch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	statEvery   = time.Second      // finds what sends no event: a swapped symlink, a network mount
	rereadEvery = 30 * time.Second // finds an edit that kept the size and the time
	settle      = 200 * time.Millisecond
	settleBlank = 800 * time.Millisecond // an editor may be between removing the file and writing it
)

// Follow calls changed whenever the list should be read again, until ctx ends.
// For a file that is once at the start, so that no edit is missed, and then within
// two seconds of each edit, when the file has settled. For a list on the web it
// is once in every interval.
func (s Source) Follow(ctx context.Context, every time.Duration, changed func()) {
	if s.Remote() {
		for sleep(ctx, max(every, time.Second)) {
			changed()
		}
		return
	}
	touched := make(chan struct{}, 1)
	// Without events, as when the system has run out of watchers, polling does the job.
	if watcher, err := fsnotify.NewWatcher(); err == nil {
		defer func() { _ = watcher.Close() }()
		path := realPath(s.Location)
		if watcher.Add(filepath.Dir(path)) == nil {
			go relay(watcher, filepath.Base(path), touched)
		}
	}
	followFile(ctx, s.Location, touched, changed)
}

// relay passes on the events for one file of a folder, until the watcher is closed.
func relay(watcher *fsnotify.Watcher, name string, touched chan<- struct{}) {
	for {
		select {
		case event, open := <-watcher.Events:
			if !open {
				return
			}
			if filepath.Base(event.Name) == name {
				select {
				case touched <- struct{}{}:
				default:
				}
			}
		case <-watcher.Errors: // lost events are found by polling
		}
	}
}

func followFile(ctx context.Context, path string, touched <-chan struct{}, changed func()) {
	stat, reread := time.NewTicker(statEvery), time.NewTicker(rereadEvery)
	defer stat.Stop()
	defer reread.Stop()
	var reported contents
	for {
		info, _ := os.Stat(path) // nil while the file is missing
		// A pipe can be read only once, and that reading is the caller's.
		if info == nil || info.Mode().IsRegular() {
			if now := settled(ctx, path, reported); now != reported && ctx.Err() == nil {
				reported = now
				changed()
			}
		}
		for waiting := true; waiting; {
			select {
			case <-ctx.Done():
				return
			case <-touched:
				waiting = false
			case <-reread.C:
				waiting = false
			case <-stat.C:
				waiting = unchanged(path, info)
			}
		}
	}
}

// contents tell whether a file has changed between two reads.
type contents struct {
	sum               [sha256.Size]byte
	blank, unreadable bool
}

func readContents(path string) contents {
	data, err := readFile(path)
	return contents{sum: sha256.Sum256(data), blank: len(bytes.TrimSpace(data)) == 0, unreadable: err != nil}
}

// settled waits until two reads of the file agree, or it is as it was reported.
func settled(ctx context.Context, path string, reported contents) contents {
	now := readContents(path)
	for before := reported; now != before; before, now = now, readContents(path) {
		pause := settle
		if now.blank {
			pause = settleBlank
		}
		if !sleep(ctx, pause) {
			break
		}
	}
	return now
}

func unchanged(path string, before fs.FileInfo) bool {
	now, err := os.Stat(path)
	if err != nil || before == nil {
		return err != nil && before == nil
	}
	return os.SameFile(before, now) && before.Size() == now.Size() && before.ModTime().Equal(now.ModTime()) && before.Mode() == now.Mode()
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
