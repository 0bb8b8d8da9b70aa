// Package atomicfile replaces files so that a reader sees all of the old bytes
// or all of the new ones.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// TempPattern matches the names of files that a killed writer leaves behind.
const TempPattern = ".pagefeed-*.tmp"

// Write puts data at path. A power cut may still lose it, so it suits files
// that can be made again.
func Write(path string, data []byte, perm fs.FileMode) error {
	return replace(path, data, perm, false, nil)
}

// WriteSynced is Write for the only copy of something: the bytes are on the disk before they
// replace the old ones. It calls check, if any, just before the rename, and gives up if that fails.
func WriteSynced(path string, data []byte, perm fs.FileMode, check func() error) error {
	return replace(path, data, perm, true, check)
}

func replace(path string, data []byte, perm fs.FileMode, sync bool, check func() error) error {
	temp, err := os.CreateTemp(filepath.Dir(path), TempPattern)
	if err != nil {
		return failure(path, err)
	}
	_, err = temp.Write(data)
	if err == nil {
		err = temp.Chmod(perm)
	}
	if err == nil && sync {
		err = temp.Sync()
	}
	if err = errors.Join(err, temp.Close()); err == nil && check != nil {
		err = check()
	}
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		return errors.Join(failure(path, err), os.Remove(temp.Name()))
	}
	return nil
}

// failure names the file that was meant, not the temporary one.
func failure(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
