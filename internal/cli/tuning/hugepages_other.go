//go:build !linux

package tuning

// UseHugePages does nothing on this system.
func UseHugePages() {}
