package browser

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// All that Chromium writes goes into one temporary folder. Its owner locks a
// file in it, so that the folder of a process that was killed can be told from one in use.
const (
	folderPrefix = "pagefeed-chromium-"
	lockFile     = "in-use"
	profileDir   = "profile" // made once the lock is held
)

// newFolder makes a folder, and returns the function that removes it.
func newFolder() (path string, remove func(), err error) {
	if path, err = os.MkdirTemp("", folderPrefix); err != nil {
		return "", nil, err
	}
	lock := flock.New(filepath.Join(path, lockFile))
	remove = func() {
		// What stays is removed at the next start.
		_, _ = lock.Close(), os.RemoveAll(path)
	}
	if err = lock.Lock(); err == nil {
		err = os.Mkdir(filepath.Join(path, profileDir), 0o700)
	}
	if err != nil {
		remove()
		return "", nil, err
	}
	return path, remove, nil
}

// removeAbandonedFolders removes the folders whose owners have ended.
func removeAbandonedFolders() {
	entries, _ := os.ReadDir(os.TempDir()) // if it cannot be read, newFolder says so
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), folderPrefix) {
			continue
		}
		path := filepath.Join(os.TempDir(), entry.Name())
		if isAbandoned(path, entry) {
			_ = os.RemoveAll(path) // it may be another user's
		}
	}
}

func isAbandoned(path string, folder os.DirEntry) bool {
	lock := flock.New(filepath.Join(path, lockFile), flock.SetFlag(os.O_RDONLY))
	_, noProfile := os.Lstat(filepath.Join(path, profileDir))
	if info, err := os.Lstat(lock.Path()); err != nil || !info.Mode().IsRegular() || noProfile != nil {
		// Its owner is about to lock it, or ended before it could.
		info, err := folder.Info()
		return err == nil && time.Since(info.ModTime()) > time.Hour
	}
	defer lock.Close() //nolint:errcheck // only read
	free, _ := lock.TryLock()
	return free
}
