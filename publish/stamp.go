package publish

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"pagefeed/internal/state/values"
)

// Each of these keys holds the stamps of one directory, so that a standby
// with a directory of its own does not overwrite those of the first.
var stampsKeys = [...]string{"publish:stamps", "publish:stamps:2", "publish:stamps:3"}

// A stamp is a hash of what some files were made from, and of the sizes and
// times that they then had. While it stays the same, there is no need to render
// or even read them. Losing a stamp costs only that work.
type stamp [12]byte

type stamps struct {
	settings stamp  // what every file depends on
	key      string // where this directory's are kept
	known    map[stamp]bool
	current  map[stamp]bool
}

func stampOf(data []byte) stamp {
	sum := sha256.Sum256(data)
	return stamp(sum[:len(stamp{})])
}

// stampOfJSON hashes a whole value, so that a field added to a page cannot be left out of its stamp.
func stampOfJSON[T any](value T) stamp {
	encoded, _ := json.Marshal(value) // strings, numbers and lists cannot fail
	return stampOf(encoded)
}

// with returns a stamp that depends on both.
func (a stamp) with(b stamp) stamp { return stampOf(append(a[:], b[:]...)) }

// version makes an upgrade render everything once.
var version = sync.OnceValue(func() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Version + pageSource
	}
	return pageSource
})

func (s *site) loadStamps(ctx context.Context) error {
	s.settings = stampOfJSON(s.Options).with(stampOf([]byte(s.id + version())))
	stored, err := s.findStamps(ctx)
	s.key, s.current = stored.Key, map[stamp]bool{}
	s.known = make(map[stamp]bool, len(stored.Data)/len(stamp{}))
	for chunk := range slices.Chunk(stored.Data, len(stamp{})) {
		if len(chunk) == len(stamp{}) {
			s.known[stamp(chunk)] = true
		}
	}
	return err
}

// findStamps returns the value that holds the stamp of this directory's style sheet, or else the oldest.
func (s *site) findStamps(ctx context.Context) (values.Value, error) {
	style := s.stampFiles(stampOf(styleSheet()), []string{styleFile})
	var oldest values.Value
	for i, name := range stampsKeys {
		stored, _, err := values.Get(ctx, s.store, name)
		if err != nil || bytes.Contains(stored.Data, style[:]) {
			return stored, err
		}
		if i == 0 || stored.Updated.Before(oldest.Updated) {
			oldest = stored
		}
	}
	return oldest, nil
}

func (s *site) saveStamps(ctx context.Context) error {
	if maps.Equal(s.current, s.known) {
		return nil
	}
	data := make([]byte, 0, len(s.current)*len(stamp{}))
	for a := range s.current {
		data = append(data, a[:]...)
	}
	return values.Set(ctx, s.store, values.Value{Key: s.key, Updated: time.Now(), Data: data})
}

// refresh calls write unless the files are as it last left them for this source.
func (s *site) refresh(ctx context.Context, source stamp, files []string, write func() error) {
	if !s.fresh(ctx, source, files) {
		s.renew(source, files, write())
	}
}

// fresh reports whether there is nothing to write, and keeps the stamp that says so.
func (s *site) fresh(ctx context.Context, source stamp, files []string) bool {
	if ctx.Err() != nil {
		return true
	}
	found := s.stampFiles(source, files)
	if s.known[found] {
		s.keep(found)
	}
	return s.known[found]
}

// renew stamps the files that have just been written, unless that failed.
func (s *site) renew(source stamp, files []string, err error) {
	if s.fail(err); err == nil {
		s.keep(s.stampFiles(source, files))
	}
}

func (s *site) keep(found stamp) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current[found] = true
}

func (s *site) stampFiles(source stamp, files []string) stamp {
	facts := append(append(make([]byte, 0, 256), s.settings[:]...), source[:]...)
	for _, file := range files {
		facts = append(facts, file...)
		if info, err := os.Stat(s.path(file)); err == nil {
			facts = binary.AppendVarint(facts, info.Size())
			facts = binary.AppendVarint(facts, info.ModTime().UnixNano())
		}
	}
	return stampOf(facts)
}
