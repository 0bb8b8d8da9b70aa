//go:build unix

package notify

import (
	"os/exec"
	"syscall"
)

// killWithChildren makes the deadline end whatever a script has started, too.
func killWithChildren(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
}
