// Package terminal writes the log and the progress bar to standard error.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/term"

	"pagefeed/internal/cli/settings"
	"pagefeed/internal/plain"
)

const (
	barWidth  = 30
	clearLine = "\r\x1b[K"
)

// Terminal is standard error, where a progress bar stays below the log.
type Terminal struct {
	interactive bool

	mu  sync.Mutex
	bar string
}

// New returns the terminal of this process.
func New() *Terminal {
	return &Terminal{interactive: term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb"}
}

func (t *Terminal) Write(line []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.bar != "" {
		fmt.Fprint(os.Stderr, clearLine)
		defer fmt.Fprint(os.Stderr, t.bar)
	}
	return os.Stderr.Write(line)
}

// Progress draws the bar, or takes it away when all is done.
func (t *Terminal) Progress(done, total int) {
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

// Logger returns the log. As text, only that of a command that keeps running shows the time.
func (t *Terminal) Logger(s settings.Settings, timed bool) zerolog.Logger {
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

// Time returns a local time to the minute, or a dash for the zero time.
func Time(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Local().Format("2006-01-02 15:04")
}
