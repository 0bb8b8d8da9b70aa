package monitor

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"pagefeed/internal/fetch"
	"pagefeed/watch"
)

func requestFor(line watch.Watch) fetch.Request {
	return fetch.Request{URL: line.URL, Auth: line.Options.Auth, Browser: line.Options.Browser, Wait: line.Options.Wait}
}

// visit downloads one page and checks each of its watches against it.
func (m *Monitor) visit(ctx context.Context, request fetch.Request, watches []queuedWatch) []*check {
	checks := make([]*check, len(watches))
	for i, w := range watches {
		checks[i] = m.newCheck(w)
	}
	host := fetch.Host(request.URL)
	if until, resting := m.rests.resting(host); resting {
		for _, c := range checks {
			c.skipped = fmt.Sprintf("%s asked to be left alone until %s", host, until.Local().Format(time.DateTime))
			c.Watch.Due = until
		}
		return checks
	}
	var responses []*fetch.Response
	once := func(request fetch.Request) download {
		return sync.OnceValues(func() (*fetch.Response, error) {
			response, err := m.get(ctx, request)
			if err == nil {
				responses = append(responses, response)
			}
			return response, err
		})
	}
	first, again := once(conditional(request, checks)), once(request)
	for _, c := range checks {
		err := m.contained(func() error { return c.run(ctx, first, again) })
		if err != nil && ctx.Err() != nil {
			c.aborted = ctx.Err() // being stopped is no failure of the page
		}
		c.finish(err)
	}
	for _, response := range responses {
		response.Release() // results hold compressed copies
	}
	return checks
}

// conditional adds the validators to a request, if all who share it hold the same ones.
func conditional(request fetch.Request, checks []*check) fetch.Request {
	first := checks[0].seen
	for _, c := range checks {
		if c.seen.ETag != first.ETag || c.seen.LastModified != first.LastModified || !c.trustsValidators() {
			return request
		}
	}
	request.ETag, request.LastModified = first.ETag, first.LastModified
	return request
}

func (m *Monitor) get(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	response, err := m.Client.Get(ctx, request)
	if busy, ok := errors.AsType[*fetch.RetryAfterError](err); ok {
		// After a redirect the host that asks is not the one that the list names.
		for host := range map[string]bool{busy.Host: true, fetch.Host(request.URL): true} {
			// The page's error is published, so the store's must not join it.
			if err := m.rests.begin(context.WithoutCancel(ctx), m.Store, host, busy.Wait); err != nil {
				m.Log.Error().Err(err).Str("host", host).Msg("a host's Retry-After could not be stored, so only this process keeps it")
			}
		}
	}
	return response, err
}

// contained turns a panic into an error, so that it fails one check alone.
func (m *Monitor) contained(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			m.Log.Error().Bytes("stack", debug.Stack()).Msg("a check panicked; please report this")
			err = fmt.Errorf("pagefeed has a bug that this page triggers: %v", cause)
		}
	}()
	return work()
}
