package web

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"
)

// Listen opens an address such as localhost:8080, or a bare port.
func Listen(address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", listenAddress(address))
	if err != nil {
		return nil, fmt.Errorf("%w; give --listen a free address, such as localhost:8081", err)
	}
	return listener, nil
}

// listenAddress takes a bare port for one on loopback.
func listenAddress(address string) string {
	if _, err := strconv.Atoi(address); err == nil {
		return "localhost:" + address
	}
	return address
}

// SiteURL is the address of a site that has no --base-url.
func SiteURL(listener net.Listener) string {
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, port) + "/"
}

// Probe asks the server that listens at an address whether it works.
func Probe(ctx context.Context, address string) error {
	host, port, err := net.SplitHostPort(listenAddress(address))
	if err != nil {
		return err
	}
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+net.JoinHostPort(host, port)+"/healthz", nil)
	if err != nil {
		return err
	}
	answer, err := (&http.Client{Timeout: 10 * time.Second, Transport: new(http.Transport)}).Do(request) // past any proxy
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s; its log says why", answer.Status)
	}
	return nil
}
