package main

import (
	"context"

	"pagefeed/internal/web"
)

// healthCommand is the health check of the container image, which holds no other program that could ask.
type healthCommand struct {
	Listen string `group:"Settings" default:"localhost:8080" placeholder:"ADDR" help:"The address that run serves on."`
}

func (c healthCommand) Run(ctx context.Context) error {
	return web.Probe(ctx, c.Listen)
}
