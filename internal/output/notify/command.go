package notify

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"pagefeed/internal/plain"
)

// exitRefused is EX_DATAERR of sysexits.h, by which a command refuses one message permanently.
const exitRefused = 65

var secretVariable = plain.Pattern(`(?i)token|secret|pass|key|cookie|auth|hook`)

// command is a program and its arguments. It gets each message on standard input, and never in an argument.
type command []string

func newCommand(t Target, _ SMTP) (sender, error) {
	if t.Command[0] == "" {
		return nil, errors.New(`command must start with a program, like ["program", "argument"]`)
	}
	return command(t.Command), nil
}

func (command) timeoutAdvice() string {
	return "raise the target's timeout if the command needs longer"
}

// secrets are what a failing program is likely to print: its arguments, and the variables that it inherits.
func (c command) secrets() []string {
	secrets := tokens(c[1:]...)
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); secretVariable().MatchString(name) && len(value) >= minSecret {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

func (c command) send(ctx context.Context, m *message) error {
	input, err := m.json()
	if err != nil {
		return err
	}
	var stderr firstBytes
	process := exec.CommandContext(ctx, c[0], c[1:]...)
	process.Stdin, process.Stderr = bytes.NewReader(append(input, '\n')), &stderr
	process.WaitDelay = time.Second // for a child that it leaves behind with the pipes open
	killWithChildren(process)

	err = process.Run()
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case !ran && strings.Contains(c[0], " "):
		// The words after the program's name may hold a secret.
		return &failure{cause: "the command cannot start", fix: `no shell reads it, so give each word apart, like ["program", "argument"]`}
	case !ran && strings.HasPrefix(c[0], "~"):
		return &failure{cause: "the command cannot start: " + err.Error(), fix: "no shell reads it, so write ${HOME} for ~"}
	case !ran:
		return &failure{cause: "the command cannot start: " + err.Error(), fix: "check the program's path, and that it is executable"}
	}
	cause := fmt.Sprintf("%s ended with %s: %s", c[0], exit, bytes.TrimSpace(stderr))
	return &failure{cause: strings.TrimSuffix(cause, ": "), refused: exit.ExitCode() == exitRefused}
}

// firstBytes keeps the first bytes written to it.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	*b = append(*b, p[:min(len(p), maxAnswer-len(*b))]...)
	return len(p), nil
}
