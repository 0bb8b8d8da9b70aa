package main

import (
	"context"
	"fmt"

	"pagefeed/internal/output/notify"
)

type notifyCommand struct {
	Test notifyTestCommand `cmd:"" help:"Send a sample to a target, and explain a failure."`
}

type notifyTestCommand struct {
	Name string `arg:"" help:"The target: NAME in the config file's [notify.NAME]."`
}

func (notifyTestCommand) Help() string {
	return `Example:

    pagefeed notify test phone`
}

func (c notifyTestCommand) Run(ctx context.Context, a *app) error {
	targets, err := a.file.Notify()
	if err != nil {
		return err
	}
	if err := notify.Test(ctx, targets, c.Name); err != nil {
		return err
	}
	fmt.Printf("Sent a sample to %s.\n", c.Name)
	return nil
}
