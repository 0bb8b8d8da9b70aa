package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/term"

	"pagefeed/internal/plain"
)

const (
	barWidth  = 30
	clearLine = "\r\x1b[K"
)

// terminal is standard error, where a progress bar stays below the log.
type terminal struct {
	interactive bool

	mu  sync.Mutex
	bar string
}

func newTerminal() *terminal {
	return &terminal{interactive: term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb"}
}

func (t *terminal) Write(line []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.bar != "" {
		fmt.Fprint(os.Stderr, clearLine)
		defer fmt.Fprint(os.Stderr, t.bar)
	}
	return os.Stderr.Write(line)
}

// progress draws the bar, or takes it away when all is done.
func (t *terminal) progress(done, total int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.interactive {
		return
	}
	t.bar = ""
	if done < total {
		filled := done * barWidth / total
		t.bar = fmt.Sprintf("%s%s %d/%d", strings.Repeat("█", filled), strings.Repeat("░", barWidth-filled), done, total)
	}
	fmt.Fprint(os.Stderr, clearLine, t.bar)
}

// logger returns the log. As text, only that of a command that keeps running shows the time.
func (t *terminal) logger(s settings, timed bool) zerolog.Logger {
	var out io.Writer = t
	if s.LogFormat == "text" {
		console := zerolog.ConsoleWriter{
			Out: t, TimeFormat: time.DateTime, NoColor: !t.interactive || os.Getenv("NO_COLOR") != "",
			FormatMessage: func(message any) string { return plain.Line(fmt.Sprint(message)) },
		}
		if !timed {
			console.PartsExclude = []string{zerolog.TimestampFieldName}
		}
		out = console
	}
	level, _ := zerolog.ParseLevel(s.LogLevel) // the flag allows only levels
	return zerolog.New(out).Level(level).With().Timestamp().Logger()
}

func localTime(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Local().Format("2006-01-02 15:04")
}
