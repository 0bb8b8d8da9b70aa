package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cost is what one run of a program took.
type cost struct {
	cpu     time.Duration // user and system, of all its threads and children
	elapsed time.Duration
	memory  int64 // the peak of resident bytes
}

// typical returns the median times and the highest peak.
func typical(costs []cost) (c cost) {
	var cpu, elapsed []time.Duration
	for _, each := range costs {
		cpu, elapsed = append(cpu, each.cpu), append(elapsed, each.elapsed)
		c.memory = max(c.memory, each.memory)
	}
	slices.Sort(cpu)
	slices.Sort(elapsed)
	c.cpu, c.elapsed = cpu[len(cpu)/2], elapsed[len(elapsed)/2]
	return c
}

// home is the folder that a program runs in, and all that it knows of its user.
type home string

// newHome makes a home with one file in it.
func (b *bench) newHome(file, text string) (home, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return "", err
	}
	return home(dir), os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600)
}

func (h home) path(file string) string { return filepath.Join(string(h), file) }

// command keeps the user's settings and proxies from the program.
func (h home) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = string(h)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + string(h), "LANG=C.UTF-8", "PAGEFEED_CPU_PROFILES=" + os.Getenv("PAGEFEED_CPU_PROFILES")}
	return command
}

// measure runs a program to its end. It goes through GNU time because the
// peak memory that Linux reports for a child of ours would be at least our own.
func (h home) measure(ctx context.Context, program string, args ...string) (output string, c cost, err error) {
	command := h.command(ctx, "time", append([]string{"--format=%M", "--output=peak", program}, args...)...)
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	began := time.Now()
	if err := command.Run(); err != nil {
		return "", c, fmt.Errorf("%s: %w\n%s", program, err, &stderr)
	}
	c.elapsed, c.cpu = time.Since(began), command.ProcessState.UserTime()+command.ProcessState.SystemTime()
	peak, err := os.ReadFile(h.path("peak"))
	if err != nil {
		return "", c, err
	}
	kibibytes, err := strconv.ParseInt(strings.TrimSpace(string(peak)), 10, 64)
	c.memory = kibibytes << 10
	return stdout.String(), c, err
}
