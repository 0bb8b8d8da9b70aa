package testenv

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// Pagefeed returns the path of the built program. All packages share one build, in
// the module's dist/test folder, which is made again only if the source has changed.
var Pagefeed = sync.OnceValues(func() (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	root := filepath.Dir(strings.TrimSpace(string(module)))
	if err := dependOnSources(root); err != nil {
		return "", err
	}
	path := filepath.Join(root, "dist", "test", "pagefeed")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	// The race detector would multiply the memory that some tests cap, and the profile the time to compile.
	build := exec.Command("go", "build", "-race=false", "-pgo=off", "-o", path, "./cmd/pagefeed")
	build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building pagefeed: %w\n%s", err, output)
	}
	return path, nil
})

// dependOnSources reads the module's folders, so that `go test` reuses no result after they have changed.
func dependOnSources(root string) error {
	return filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "dist") {
			return fs.SkipDir
		}
		return err
	})
}
