//go:build !unix

package notify

import "os/exec"

// killWithChildren needs process groups. Without them the deadline ends the program alone.
func killWithChildren(*exec.Cmd) {}
