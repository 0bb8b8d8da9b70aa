package publish

import (
	"path/filepath"

	"pagefeed/hashstore"
	"pagefeed/internal/output/feedfile"
)

// Remove deletes the files of feeds that have been purged from the store, at
// their former names too. The next Write takes them out of the files that feeds
// share. Like RemoveAll, it spares any file that pagefeed did not write.
func Remove(dir string, feeds ...hashstore.Feed) error {
	for _, feed := range feeds {
		for _, file := range feedFiles(append([]string{feed.Name}, feed.FormerNames...)) {
			if err := removeOurs(filepath.Join(dir, file)); err != nil {
				return err
			}
		}
	}
	return nil
}

// RemoveAll deletes every file in dir that pagefeed published.
func RemoveAll(dir string) error {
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
