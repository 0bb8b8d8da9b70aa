package publish

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"syscall"

	"pagefeed/hashstore"
	"pagefeed/internal/atomicfile"
	"pagefeed/internal/output/chart"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/catalog"
)

// signature matches the start of each kind of file that Write makes.
var signature = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<generator>pagefeed<|<meta name="generator" content="pagefeed">|<head>\s*<title>pagefeed</title>\s*</head>\s*<body[>/]` +
		`|^\{"generator":"pagefeed"|^/\* Written by pagefeed|^` + chart.CSVHeader + `\n`)
})

// isOurs reports whether pagefeed wrote the file.
func isOurs(file string) bool {
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close() //nolint:errcheck // only read
	start, err := io.ReadAll(io.LimitReader(f, 512))
	return err == nil && signature().Match(start)
}

// prepare makes the folders, and clears away what a killed writer left in them.
func prepare(dir string) error {
	index := filepath.Join(dir, indexFile)
	if _, err := os.Stat(filepath.Join(dir, feedsDir)); err != nil {
		if _, err := os.Stat(index); err == nil && !isOurs(index) {
			return fmt.Errorf("%s belongs to another site: move it away, or give --out a folder of its own", index)
		}
	}
	for _, folder := range []string{".", feedsDir, groupsDir, historyDir} {
		if err := prepareFolder(filepath.Join(dir, folder)); err != nil {
			return explain(fmt.Errorf("cannot publish in %s: %w", dir, err))
		}
	}
	return nil
}

func prepareFolder(folder string) error {
	if err := makeFolder(folder); err != nil {
		return err
	}
	temporary, err := list(folder, atomicfile.TempPattern)
	for _, name := range temporary {
		_ = os.Remove(filepath.Join(folder, name)) // one that stays does no harm
	}
	return err
}

// makeFolder lets a web server into a new folder whatever the umask, and leaves an existing one as it is.
func makeFolder(folder string) error {
	if info, err := os.Stat(folder); err == nil && info.IsDir() {
		return nil
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	info, err := os.Stat(folder)
	if err != nil || info.Mode()&0o755 == 0o755 {
		return err
	}
	return os.Chmod(folder, info.Mode()|0o755)
}

// list returns the names in a folder that match pattern, sorted. A missing folder has none.
func list(folder, pattern string) (names []string, err error) {
	dir, err := os.Open(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer dir.Close() //nolint:errcheck // only read
	names, err = dir.Readdirnames(0)
	names = slices.DeleteFunc(names, func(name string) bool {
		matches, _ := path.Match(pattern, name)
		return !matches
	})
	slices.Sort(names)
	return names, err
}

func (s *site) path(file string) string { return filepath.Join(s.Dir, file) }

// put writes data to each of the files that does not hold it already.
func (s *site) put(data []byte, files ...string) error {
	for _, file := range files {
		if file = s.path(file); holds(file, data) {
			continue
		}
		if err := atomicfile.Write(file, data, 0o644); err != nil {
			return explain(err)
		}
	}
	return nil
}

func holds(file string, data []byte) bool {
	if info, err := os.Stat(file); err != nil || info.Size() != int64(len(data)) {
		return false
	}
	old, err := os.ReadFile(file)
	return err == nil && bytes.Equal(old, data)
}

// removeUnwanted removes pagefeed's files in folder that match pattern and are not wanted.
func removeUnwanted(folder, pattern string, wanted map[string]bool) error {
	names, err := list(folder, pattern)
	for _, name := range names {
		if err == nil && !wanted[name] {
			err = removeOurs(filepath.Join(folder, name))
		}
	}
	return err
}

func removeOurs(file string) error {
	if !isOurs(file) {
		return nil
	}
	return explain(os.Remove(file))
}

// explain adds the remedy to an error of the file system.
func explain(err error) error {
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("%w; free some space, and the next pass will publish everything", err)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS), errors.Is(err, syscall.ENOTDIR):
		return fmt.Errorf("%w; --out must be a folder that this user can write to", err)
	}
	return err
}

// Remove deletes the files of feeds that have been purged from the store, at
// their former names too. The next Write takes them out of the files that feeds
// share. Like RemoveAll, it spares any file that pagefeed did not write.
func Remove(dir string, feeds ...hashstore.Feed) error {
	for _, feed := range feeds {
		if feed.Secret != "" {
			if err := removePrivate(dir, feed.Secret); err != nil {
				return err
			}
		}
		places := []catalog.Place{{Name: feed.Name}}
		for _, name := range feed.FormerNames {
			places = append(places, catalog.Place{Name: name})
		}
		for _, file := range slices.Concat(feedFiles(places...), historyFiles(places...), readingsFiles(places...)) {
			if err := removeOurs(filepath.Join(dir, file)); err != nil {
				return err
			}
		}
	}
	return nil
}

// RemoveAll deletes every file in dir that pagefeed published.
func RemoveAll(dir string) error {
	secrets, err := secretsIn(dir)
	for _, secret := range secrets {
		err = cmp.Or(err, removePrivate(dir, secret))
	}
	if err != nil {
		return err
	}
	for _, folder := range []string{feedsDir, groupsDir, historyDir} {
		if err := removeUnwanted(filepath.Join(dir, folder), "*", nil); err != nil {
			return err
		}
	}
	for _, pattern := range []string{indexFile, indexPattern, statusFile, styleFile, feedfile.OPMLFile, allStem + feedfile.AtomExt, allStem + feedfile.RSSExt} {
		if err := removeUnwanted(dir, pattern, nil); err != nil {
			return err
		}
	}
	return nil
}
