package parallel

import (
	"context"
	"errors"
	"sync"
)

// ErrEnough is the error with which a stage ends a Pipe early. Pipe then returns nil.
var ErrEnough = errors.New("enough")

// Pipe works through a stream on all cores. Each core keeps an S, which take fills with the next piece of the
// stream, work converts, and give hands on. Only work runs on several pieces at once; take and give see them
// one at a time, in order. The pipe ends with the first piece, in that order, for which a stage returns an error.
func Pipe[S any](ctx context.Context, take, work, give func(*S) error) error {
	var (
		taking sync.Mutex
		ended  bool
		latest = make(chan struct{}) // closed once the piece last taken has had its turn
	)
	close(latest)
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	claim := func(piece *S, mine chan struct{}) (before chan struct{}, err error) {
		taking.Lock()
		defer taking.Unlock()
		if before, latest, err = latest, mine, ErrEnough; !ended {
			ended = true // and stays so if take panics
			err = take(piece)
			ended = err != nil
		}
		return before, err
	}
	pass := func(piece *S) {
		mine, failure := make(chan struct{}), ErrEnough // as it still is after a panic
		defer func() {
			if failure != nil {
				stop(failure)
			}
			close(mine)
		}()
		before, err := claim(piece, mine)
		if err == nil {
			err = work(piece)
		}
		if <-before; err == nil && running.Err() == nil {
			err = give(piece)
		}
		failure = err
	}
	_ = For(running, Workers(), func(_, _ int) error {
		for piece := new(S); running.Err() == nil; {
			pass(piece)
		}
		return nil
	})
	if cause := context.Cause(running); !errors.Is(cause, ErrEnough) {
		return cause
	}
	return nil
}
