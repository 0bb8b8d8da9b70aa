package watch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func write(path, text string) error {
	return os.WriteFile(path, []byte(text), 0o600)
}

// These run on a false clock and get no events, like a file on a network mount.
func TestFollowPolls(t *testing.T) {
	for _, c := range []struct {
		name   string
		edit   func(path string) error
		within time.Duration
		want   []string
	}{
		{"written in place", func(path string) error { return write(path, "newer") }, 2 * time.Second, []string{"old", "newer"}},
		{"saved unchanged", func(path string) error { return write(path, "old") }, time.Minute, []string{"old"}},
		{"removed", os.Remove, 2 * time.Second, []string{"old", ""}},
		{"missing for a moment", func(path string) error {
			err := os.Rename(path, path+"~")
			time.Sleep(700 * time.Millisecond)
			return errors.Join(err, write(path, "new"))
		}, 2 * time.Second, []string{"old", "new"}},
		{"empty for a moment", func(path string) error {
			err := write(path, "")
			time.Sleep(700 * time.Millisecond)
			return errors.Join(err, write(path, "old"))
		}, time.Minute, []string{"old"}},
		{"a symlink swapped, as for a ConfigMap", func(path string) error {
			dir := filepath.Dir(path)
			return errors.Join(os.Mkdir(dir+".2", 0o700), write(filepath.Join(dir+".2", "list"), "new"),
				os.Symlink(dir+".2", dir+".tmp"), os.Rename(dir+".tmp", dir))
		}, 2 * time.Second, []string{"old", "new"}},
		{"the same size and time", func(path string) error {
			info, err := os.Stat(path)
			if err != nil {
				return err
			}
			return errors.Join(write(path, "new"), os.Chtimes(path, info.ModTime(), info.ModTime()))
		}, time.Minute, []string{"old", "new"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				dir := filepath.Join(t.TempDir(), "data")
				path := filepath.Join(dir, "list")
				if err := errors.Join(os.Mkdir(dir+".1", 0o700), os.Symlink(dir+".1", dir), write(path, "old")); err != nil {
					t.Fatal(err)
				}
				ctx, stop := context.WithCancel(t.Context())
				var got []string
				var follower sync.WaitGroup
				follower.Go(func() {
					followFile(ctx, path, nil, func() {
						data, _ := os.ReadFile(path)
						got = append(got, string(data))
					})
				})
				time.Sleep(2900 * time.Millisecond)
				if err := c.edit(path); err != nil {
					t.Error(err)
				}
				time.Sleep(c.within)
				stop()
				if follower.Wait(); !slices.Equal(got, c.want) {
					t.Errorf("read %q, want %q", got, c.want)
				}
			})
		})
	}
}

func TestFollowSeesEachSaveByRename(t *testing.T) {
	source := Source{Location: filepath.Join(t.TempDir(), "list")}
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	saves := []string{"first", "second", "third"}
	save := func() {
		if err := errors.Join(write(source.Location+".new", saves[0]), os.Rename(source.Location+".new", source.Location)); err != nil {
			t.Fatal(err)
		}
	}
	save()
	source.Follow(ctx, time.Hour, func() {
		if text, err := source.Text(ctx); text != saves[0] {
			t.Errorf("read %q, %v; want %q", text, err, saves[0])
		}
		if saves = saves[1:]; len(saves) == 0 {
			stop()
			return
		}
		save()
	})
	if len(saves) > 0 {
		t.Errorf("never saw %q", saves)
	}
}

func TestFollowRereadsAWikiEachInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithTimeout(t.Context(), 210*time.Minute)
		defer stop()
		calls := 0
		Source{Location: "https://wiki.test/wiki/List"}.Follow(ctx, time.Hour, func() { calls++ })
		if calls != 3 {
			t.Errorf("got %d calls, want 3", calls)
		}
	})
}
