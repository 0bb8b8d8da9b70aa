package main

import (
	"archive/tar"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"time"

	"pagefeed/hashstore"
)

// labelsFile marks a folder as the corpus: page histories, each in NAME.tar.xz.
const labelsFile = "labels.json"

type history struct {
	Name        string
	ContentType string `json:"content_type"`
	Steps       []snapshot
}

type snapshot struct {
	File, Label, Kind string
	Time              time.Time
	body              []byte
}

func readCorpus(ctx context.Context, folder string) ([]history, error) {
	labels, err := os.ReadFile(filepath.Join(folder, labelsFile))
	if err != nil {
		return nil, err
	}
	var corpus struct{ Series []history }
	if err := json.Unmarshal(labels, &corpus); err != nil {
		return nil, fmt.Errorf("%s: %w", labelsFile, err)
	}
	for _, h := range corpus.Series {
		bodies, err := unpack(ctx, filepath.Join(folder, h.Name+".tar.xz"))
		if err != nil {
			return nil, fmt.Errorf("unpacking %s: %w", h.Name, err)
		}
		for i := range h.Steps {
			h.Steps[i].body = bodies[h.Steps[i].File]
		}
	}
	return corpus.Series, nil
}

func unpack(ctx context.Context, file string) (map[string][]byte, error) {
	archive, err := exec.CommandContext(ctx, "xz", "-dc", file).Output()
	bodies := map[string][]byte{}
	for files := tar.NewReader(bytes.NewReader(archive)); err == nil; {
		var header *tar.Header
		if header, err = files.Next(); errors.Is(err, io.EOF) {
			return bodies, nil
		} else if err == nil {
			bodies[path.Base(header.Name)], err = io.ReadAll(files)
		}
	}
	return nil, err
}

// readPages returns count pages: the first snapshot of each history, then the
// second, and so on; or the HTML files of any other folder, again if they are too few.
func readPages(ctx context.Context, folder string, count int) (pages [][]byte, err error) {
	histories, err := readCorpus(ctx, folder)
	if errors.Is(err, fs.ErrNotExist) {
		histories, err = readFiles(folder)
	}
	if err != nil || len(histories) == 0 {
		return nil, errors.Join(err, fmt.Errorf("no pages in %s; name a folder of HTML files with -from", folder))
	}
	for i, h := range histories {
		// A monitor may refuse these, and so do less work than its peer.
		histories[i].Steps = slices.DeleteFunc(h.Steps, func(s snapshot) bool { return s.Kind == "error-or-challenge-page" })
	}
	for i := range count {
		steps := histories[i%len(histories)].Steps
		pages = append(pages, steps[i/len(histories)%len(steps)].body)
	}
	return pages, nil
}

func readFiles(folder string) (files []history, err error) {
	err = filepath.WalkDir(folder, func(file string, _ fs.DirEntry, err error) error {
		if extension := filepath.Ext(file); err != nil || extension != ".html" && extension != ".htm" {
			return err
		}
		body, err := os.ReadFile(file)
		files = append(files, history{Steps: []snapshot{{body: body}}})
		return err
	})
	return files, err
}

const replaySpeedup = 3 // the target

// replayed is what a monitor took and said over all the histories.
type replayed struct {
	cost
	caught, falseAlerts int
}

// replay serves each history one snapshot a pass. One that has ended stays at its last.
func (b *bench) replay(ctx context.Context) (*table, error) {
	histories, err := readCorpus(ctx, b.folder)
	if err != nil {
		return nil, err
	}
	f, err := newFarm(len(histories), maxHosts)
	if err != nil {
		return nil, err
	}
	defer f.close()
	monitors, err := b.newMonitors(f.urls)
	if err != nil {
		return nil, err
	}
	steps, labels := 0, map[string]int{}
	for _, h := range histories {
		steps = max(steps, len(h.Steps))
		for _, s := range h.Steps {
			labels[s.Label]++
		}
	}

	progress("replay: %d passes", steps)
	results := make([]replayed, len(monitors))
	for step := range steps {
		for i, m := range monitors {
			if err := results[i].step(ctx, f, m, histories, step); err != nil {
				return nil, fmt.Errorf("%s, pass %d: %w", m, step+1, err)
			}
		}
	}
	t := newTable("Program", "CPU", "Times as much", "Target", "Memory", "Alerts at a change", "Alerts at noise")
	for i, r := range results {
		if r.caught < labels["change"]/2 {
			return nil, fmt.Errorf("%s reported only %d of %d changes", monitors[i], r.caught, labels["change"])
		}
		times, wanted := absent, absent
		if i > 0 {
			times, wanted = t.speedup(results[0].cpu, r.cpu, replaySpeedup)
		}
		t.add(monitors[i].String(), seconds(r.cpu), times, wanted, megabytes(r.memory),
			fmt.Sprint(r.caught, " of ", labels["change"]), fmt.Sprint(r.falseAlerts, " of ", labels["noise"]))
	}
	t.note = fmt.Sprintf("%d passes over %d pages.", steps, len(histories))
	return t, nil
}

func (r *replayed) step(ctx context.Context, f *farm, m monitor, histories []history, step int) error {
	f.serve(func(w http.ResponseWriter, _ *http.Request, page int) {
		h := histories[page]
		current := h.Steps[min(step, len(h.Steps)-1)]
		w.Header().Set("Date", current.Time.UTC().Format(http.TimeFormat))
		send(w, h.ContentType, current.body)
	})
	found, c, err := m.check(ctx)
	if err != nil {
		return err
	}
	r.cpu, r.memory = r.cpu+c.cpu, max(r.memory, c.memory)
	for page, h := range histories {
		if step >= len(h.Steps) || found[f.urls[page]] != hashstore.OutcomeChanged {
			continue
		}
		switch h.Steps[step].Label {
		case "change":
			r.caught++
		case "noise":
			r.falseAlerts++
		}
	}
	return f.expectVisits()
}
