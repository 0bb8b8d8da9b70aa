package publish

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pagefeed/hashstore"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/state/values"
)

// Each secret that a state has published at is stored under this prefix. Only
// those folders are ever removed, so an empty state leaves a lost one's for ReadBack.
const secretPrefix = "publish:secret:"

// writePrivate writes each private feed into its folder, and removes the folders that are no longer any feed's.
func (s *site) writePrivate(ctx context.Context, feeds []catalog.Feed) {
	known, err := values.List(ctx, s.store, secretPrefix)
	if err != nil {
		s.fail(err)
		return
	}
	unused := make(map[string]bool, len(known))
	for _, value := range known {
		unused[strings.TrimPrefix(value.Key, secretPrefix)] = true
	}
	for _, feed := range feeds {
		if !unused[feed.Secret] {
			s.fail(values.Set(ctx, s.store, values.Value{Key: secretPrefix + feed.Secret}))
		}
		delete(unused, feed.Secret)
		s.fail(explain(cmp.Or(makeFolder(s.path(privateDir)), prepareFolder(s.path(privateDir+"/"+feed.Secret)))))
	}
	s.writeFeeds(ctx, feeds)
	for secret := range unused {
		s.fail(removePrivate(s.Dir, secret))
	}
}

// withdraw removes the public files with these names.
func (s *site) withdraw(names []string) {
	for _, name := range names {
		s.fail(Remove(s.Dir, hashstore.Feed{Name: name}))
	}
}

// secretsIn returns the names of the folders under private/.
func secretsIn(dir string) ([]string, error) {
	names, err := list(filepath.Join(dir, privateDir), "*")
	return slices.DeleteFunc(names, func(name string) bool {
		info, err := os.Lstat(filepath.Join(dir, privateDir, name))
		return err != nil || !info.IsDir()
	}), err
}

func removePrivate(dir, secret string) error {
	folder := filepath.Join(dir, privateDir, secret)
	err := removeUnwanted(folder, "*", nil)
	// These fail, as they should, while the folders hold anything else.
	_, _ = os.Remove(folder), os.Remove(filepath.Dir(folder))
	return err
}
