//go:build !linux

package tuning

// ForOnePass does nothing on this system.
func ForOnePass() {}
