package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"
)

// healthCommand is the health check of the container image, which holds no other program that could ask.
type healthCommand struct {
	Listen string `group:"Settings" default:"localhost:8080" placeholder:"ADDR" help:"The address that run serves on."`
}

func (c healthCommand) Run(ctx context.Context) error {
	host, port, err := net.SplitHostPort(listenAddress(c.Listen))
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
