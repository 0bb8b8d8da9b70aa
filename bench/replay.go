package main

import (
	"context"
	"fmt"
	"net/http"

	"pagefeed/hashstore"
)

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
	f, err := newFarm(len(histories))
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
	t := newTable("Program", "CPU", "Against pagefeed", "Memory", "Alerts at a change", "Alerts at noise")
	for i, r := range results {
		if r.caught < labels["change"]/2 {
			return nil, fmt.Errorf("%s reported only %d of %d changes", monitors[i], r.caught, labels["change"])
		}
		t.add(monitors[i].String(), seconds(r.cpu), fmt.Sprintf("%.1f", ratio(r.cpu, results[0].cpu)), megabytes(r.memory),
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
