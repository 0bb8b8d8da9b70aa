package main

import (
	"context"
	"fmt"
)

type loginCommand struct {
	Name string `arg:"" help:"The NAME of [auth.NAME.login]."`
}

func (loginCommand) Help() string {
	return `Checks log in by themselves. Use this to try new settings, or to end the wait after a refused password.

Example:

    pagefeed login club`
}

func (c loginCommand) Run(ctx context.Context, a *app) error {
	client, err := a.openClient()
	if err == nil {
		err = client.LogIn(ctx, c.Name)
	}
	if err == nil {
		fmt.Printf("The site did not refuse the login. `pagefeed preview URL auth=%s` shows what it opens.\n", c.Name)
	}
	return err
}
