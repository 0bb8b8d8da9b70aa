package fetch

import (
	"context"
	"errors"

	"golang.org/x/sync/semaphore"
)

const (
	// smallBody is the size up to which a body needs no share: the limit on connections bounds those.
	smallBody = 1 << 20
	// spareBudget is what the budget holds beside one body of the largest size.
	spareBudget = 4 << 20
)

var errNoRoom = errors.New("too many large pages are in memory")

// A Share is one page's part of the client's budget for large bodies. Reading a page takes
// many times its size, so a share lasts until its holder is done with the page.
//
// A download that outgrows the budget does not wait with its connection open, since the
// server would give up. It hangs up, waits for room and starts again.
type Share struct {
	budget       *semaphore.Weighted
	held, wanted int64
}

// NewShare returns an empty share for Request.Share.
func (c *Client) NewShare() *Share { return &Share{budget: c.budget} }

// Release gives the share back.
func (s *Share) Release() { s.shrink(0) }

// grow makes room for size bytes now, of a body that may come to atMost.
func (s *Share) grow(size, atMost int64) error {
	if s == nil || size <= max(smallBody, s.held) {
		return nil
	}
	if !s.budget.TryAcquire(size - s.held) {
		s.wanted = atMost
		return errNoRoom
	}
	s.held = size
	return nil
}

func (s *Share) shrink(size int64) {
	if s != nil && s.held > size {
		s.budget.Release(s.held - size)
		s.held = size
	}
}

func (s *Share) lacksRoom() bool { return s != nil && s.wanted > 0 }

// wait makes all the room that the last download lacked. It holds none meanwhile, so it keeps nobody waiting.
func (s *Share) wait(ctx context.Context) error {
	s.Release()
	err := s.budget.Acquire(ctx, s.wanted)
	if err == nil {
		s.held = s.wanted
	}
	s.wanted = 0
	return err
}
