package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	zipMagic     = "PK\x03\x04"
	settingsFile = "changedetection.json"
	legacyFile   = "url-watches.json"

	// restockKey holds a tag's price settings. Those of a watch are in a file, and are put under this key too.
	restockKey = "processor_config_restock_diff"

	// maxDatastoreBytes bounds what a small archive can unpack to.
	maxDatastoreBytes = 256 << 20
)

// A datastore is changedetection.io's data, in the shape of its old single file.
type datastore struct {
	Watching map[string]record `json:"watching"`
	Settings struct {
		Headers     json.RawMessage `json:"headers"`
		Requests    record          `json:"requests"`
		Application record          `json:"application"`
	} `json:"settings"`

	tags    map[string]record
	urlTags []string // the ids of the tags that apply to every address that matches their pattern
}

func (im *Import) readLegacyDatastore(text string) error {
	var store datastore
	if err := decodeJSON(text, &store); err != nil {
		return err
	}
	if store.Watching == nil {
		return errors.New("this JSON lists no watches; for changedetection.io, give its backup or its whole data folder")
	}
	store.tags = field[map[string]record](store.Settings.Application, "tags")
	im.addDatastore(store)
	return nil
}

func (im *Import) readDatastore(files fs.FS) error {
	files, err := datastoreRoot(files)
	if err != nil {
		return err
	}
	var store datastore
	for _, name := range []string{legacyFile, settingsFile} {
		text, err := readTextFile(files, name)
		if err == nil {
			err = decodeJSON(text, &store)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	watches, err := im.readRecords(files, "watch.json")
	if err != nil {
		return err
	}
	// An upgrade leaves the old file behind, with watches that may since have been deleted.
	if len(watches) > 0 {
		store.Watching = watches
	}
	tags, err := im.readRecords(files, "tag.json")
	if err != nil {
		return err
	}
	store.tags = map[string]record{}
	maps.Copy(store.tags, field[map[string]record](store.Settings.Application, "tags"))
	maps.Copy(store.tags, tags)
	restocks, err := im.readRecords(files, "restock_diff.json")
	if err != nil {
		return err
	}
	for id, w := range store.Watching {
		if settings := restocks[id]["restock_diff"]; isSet(settings) && w != nil {
			w[restockKey] = settings
		}
		if _, err := fs.Stat(files, path.Join(id, "headers.txt")); err == nil && w != nil {
			w["headers"] = json.RawMessage("true")
		}
	}
	im.addDatastore(store)
	return nil
}

// datastoreRoot also looks one folder down, where zipping the data folder puts it.
func datastoreRoot(files fs.FS) (fs.FS, error) {
	for _, marker := range []string{settingsFile, legacyFile, "*/watch.json", "*/" + settingsFile, "*/" + legacyFile, "*/*/watch.json"} {
		found, _ := fs.Glob(files, marker) // only a malformed pattern is an error
		if len(found) == 0 {
			continue
		}
		root := path.Dir(found[0])
		if path.Base(marker) == "watch.json" {
			root = path.Dir(root)
		}
		return fs.Sub(files, root)
	}
	return nil, fmt.Errorf("it holds no %s or %s; give a changedetection.io backup or data folder, or the list's own file", settingsFile, legacyFile)
}

// readRecords returns the files of one name, by the folder that holds each.
func (im *Import) readRecords(files fs.FS, name string) (map[string]record, error) {
	found, _ := fs.Glob(files, "*/"+name) // only a malformed pattern is an error
	records, size := map[string]record{}, 0
	for _, file := range found {
		text, err := readTextFile(files, file)
		if size += len(text); size > maxDatastoreBytes || errors.Is(err, errTooLarge) {
			return nil, fmt.Errorf("%.80q is larger than %d MiB, or the files like it are over %d MiB in all", file, maxFileBytes>>20, maxDatastoreBytes>>20)
		}
		var r record
		if err == nil {
			err = decodeJSON(text, &r)
		}
		if err != nil {
			im.note("%.80s: not imported: %v", file, err)
			continue
		}
		records[path.Dir(file)] = r
	}
	return records, nil
}

func (im *Import) addDatastore(store datastore) {
	im.Format = "changedetection.io"
	store.urlTags = slices.DeleteFunc(slices.Sorted(maps.Keys(store.tags)), func(id string) bool { return !store.tags[id].has("url_match_pattern") })
	created := map[string]float64{}
	for id, w := range store.Watching {
		created[id] = field[float64](w, "date_created")
	}
	ids := slices.SortedFunc(maps.Keys(created), func(a, b string) int {
		return cmp.Or(cmp.Compare(created[a], created[b]), cmp.Compare(a, b))
	})
	for _, id := range ids {
		d := store.draft(store.Watching[id])
		d.place = fmt.Sprintf("watch %.40s", id)
		im.add(d)
	}
	for _, address := range store.Settings.Application.list("notification_urls") {
		im.addAppriseTarget(address, "")
	}
	if isSet(store.Settings.Headers) {
		im.note("the settings: imported without headers (use auth=)")
	}
}

func readTextFile(files fs.FS, name string) (string, error) {
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	text, err := readText(file)
	return text, errors.Join(err, file.Close())
}

// decodeJSON ignores values of another type than expected, which differ between versions.
func decodeJSON[T datastore | record](text string, into *T) error {
	err := json.Unmarshal([]byte(text), into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(text[:min(int(syntax.Offset), len(text))], "\n")
		return fmt.Errorf("line %d is not valid JSON (%w); mend it, or make a new backup", line, err)
	}
	return nil
}
