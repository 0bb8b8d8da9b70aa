package fetch

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/idna"
)

// lookupTimeout is how long a name may take to resolve before it is left to the proxy.
const lookupTimeout = 3 * time.Second

// network sends single requests, and keeps them from private addresses.
//
// It has two pools of connections, so that one opened to a private address on
// the operator's word is never lent to a request that lacks it.
type network struct {
	guarded *http.Transport // checks each address as it dials; never uses a proxy
	open    *http.Transport // dials anything, the operator's proxy included
	guard   *ssrf.Guardian
	proxy   func(*url.URL) (*url.URL, error)
	lookup  func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

func newNetwork(o Options) *network {
	n := &network{
		guard:  ssrf.New(),
		proxy:  httpproxy.FromEnvironment().ProxyFunc(),
		lookup: net.DefaultResolver.LookupNetIP,
	}
	n.guarded = newTransport(o, &net.Dialer{Timeout: o.Timeout, Control: n.checkDial})
	n.open = newTransport(o, &net.Dialer{Timeout: o.Timeout})
	n.open.Proxy = func(request *http.Request) (*url.URL, error) { return n.proxy(request.URL) }
	n.open.OnProxyConnectResponse = func(_ context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
		if answer.StatusCode != http.StatusOK {
			return proxyError(answer.StatusCode)
		}
		return nil
	}
	return n
}

func newTransport(o Options, dialer *net.Dialer) *http.Transport {
	return &http.Transport{
		DialContext:            dialer.DialContext,
		TLSClientConfig:        &tls.Config{ClientSessionCache: tls.NewLRUClientSessionCache(256)},
		TLSHandshakeTimeout:    o.Timeout,
		ForceAttemptHTTP2:      true,
		DisableCompression:     true,
		MaxIdleConns:           256,
		MaxIdleConnsPerHost:    o.PerHost,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
		// Without pings, an HTTP/2 connection that died in silence would take every later request with it.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 15 * time.Second},
	}
}

func (n *network) close() {
	n.guarded.CloseIdleConnections()
	n.open.CloseIdleConnections()
}

// send makes one request and follows no redirect.
func (n *network) send(request *http.Request, mayBePrivate bool) (*http.Response, error) {
	if mayBePrivate {
		return n.open.RoundTrip(request)
	}
	proxy, err := n.proxy(request.URL)
	if err != nil {
		return nil, err
	}
	if proxy == nil {
		return n.guarded.RoundTrip(request)
	}
	if err := n.checkName(request.Context(), request.URL.Hostname()); err != nil {
		return nil, err
	}
	return n.open.RoundTrip(request)
}

// checkDial sees the very address that is about to be dialled, so a name cannot
// resolve one way for the check and another way for the connection.
func (n *network) checkDial(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return fmt.Errorf("%w: %w", ssrf.ErrProhibitedIP, err)
	}
	return n.checkAddress(target.Addr())
}

func (n *network) checkAddress(address netip.Addr) error {
	// A host with IPv6 alone reaches all of IPv4 through this prefix.
	if ssrf.IPv6NAT64Prefix.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return n.guard.SafeAddr(address.Unmap())
}

// checkName judges a host that the proxy will dial. Behind a proxy there is often
// no DNS for the outside world, so a name that does not resolve is judged by its form.
func (n *network) checkName(ctx context.Context, host string) error {
	if address, err := netip.ParseAddr(host); err == nil {
		return n.checkAddress(address)
	}
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii // as the transport will send it
	}
	if !looksPublic(host) {
		return ssrf.ErrProhibitedIP
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addresses, _ := n.lookup(ctx, "ip", host)
	for _, address := range addresses {
		if err := n.checkAddress(address); err != nil {
			return err
		}
	}
	return nil
}

// looksPublic rules out bare names, domains kept for local use, and the odd
// spellings of an IPv4 address that a proxy may accept, such as 0x7f.1.
func looksPublic(host string) bool {
	labels := strings.Split(strings.TrimSuffix(strings.ToLower(host), "."), ".")
	top := labels[len(labels)-1]
	local := []string{"localhost", "localdomain", "local", "internal", "intranet", "lan", "home", "corp", "arpa"}
	return len(labels) > 1 && top != "" && top[0] >= 'a' && top[0] <= 'z' && !slices.Contains(local, top)
}
