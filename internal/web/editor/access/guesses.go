package access

import (
	"maps"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Wrong passwords allowed at once, and again with each minute.
const (
	guessesFromOne = 5
	guessesFromAll = 30
)

// guesses limits wrong passwords, for each address and for all together.
type guesses struct {
	mu   sync.Mutex
	all  *rate.Limiter
	from map[netip.Addr]*rate.Limiter
}

func perMinute(n int) *rate.Limiter {
	return rate.NewLimiter(rate.Every(time.Minute/time.Duration(n)), n)
}

// allow reports whether host may be told if its guess is right, and counts a wrong one.
func (g *guesses) allow(host string, right bool) bool {
	address, _ := netip.ParseAddr(host) // those without an IP address share the zero one
	if address = address.Unmap(); address.Is6() {
		address = netip.PrefixFrom(address, 64).Masked().Addr() // one subscriber has a whole /64
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	maps.DeleteFunc(g.from, func(_ netip.Addr, l *rate.Limiter) bool { return l.Tokens() >= guessesFromOne })
	if g.from[address] == nil {
		g.from[address] = perMinute(guessesFromOne)
	}
	if g.from[address].Tokens() < 1 || g.all.Tokens() < 1 {
		return false
	}
	return right || g.from[address].Allow() && g.all.Allow()
}
