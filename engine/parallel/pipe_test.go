package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/credence-bn/credence/engine/parallel"
)

// squares pipes the numbers below n through work, and gathers their squares.
func squares(ctx context.Context, n int, work func(i int) error) (got []int, err error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	next := 0
	err = parallel.Pipe(ctx, func(i *int) error {
		if *i, next = next, next+1; *i == n {
			return parallel.ErrEnough
		}
		return nil
	}, func(i *int) error {
		if *i%3 == 0 {
			runtime.Gosched()
		}
		return work(*i)
	}, func(i *int) error {
		got = append(got, *i**i)
		return nil
	})
	return got, err
}

func TestAPipeKeepsTheOrderAndEndsAtTheFirstFailure(t *testing.T) {
	if got, err := squares(t.Context(), 500, func(int) error { return nil }); err != nil || len(got) != 500 || !slices.IsSorted(got) {
		t.Errorf("gave %d pieces: %v", len(got), err)
	}
	got, err := squares(t.Context(), 500, func(i int) error {
		if i >= 200 {
			return fmt.Errorf("piece %d", i)
		}
		return nil
	})
	if len(got) != 200 || err == nil || err.Error() != "piece 200" {
		t.Errorf("gave %d pieces: %v", len(got), err)
	}
}

func TestAnEndlessPipeStopsWhenCancelledOrOnAPanic(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := squares(ctx, -1, func(int) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	defer func() {
		if recover() == nil {
			t.Error("the panic was lost")
		}
	}()
	_, _ = squares(t.Context(), -1, func(i int) error { return []error{nil}[min(i/100, 1)] })
}
