package gui

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/projects/job"
)

// catch runs f, and returns its panic as a *job.Crash.
func catch(f func()) (crash error) {
	defer func() {
		if cause := recover(); cause != nil {
			crash = &job.Crash{Cause: fmt.Sprint(cause), Stack: debug.Stack()}
		}
	}()
	f()
	return nil
}

// guard runs f on the UI thread, where a panic would otherwise end the program.
func (w *Window) guard(f func()) {
	if crash := catch(f); crash != nil {
		w.host.Fail(crash)
	}
}

// explain logs a crash and says where. It returns any other error as it is.
func (w *Window) explain(err error) error {
	crash, crashed := errors.AsType[*job.Crash](err)
	if !crashed {
		return err
	}
	log, err := OpenCrashLog(w.Folder)
	if err != nil {
		return crash
	}
	defer log.Close()
	fmt.Fprintf(log, "%s, Credence %s\npanic: %s\n%s\n", time.Now().Format(time.RFC3339), w.Version, crash.Cause, crash.Stack)
	return i18n.Errorf("%s\nYour work is unharmed. The details are in %s.", crash.Error(), log.Name())
}

// OpenCrashLog opens the log in the user's folder, to add to it.
func OpenCrashLog(folder string) (*os.File, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(filepath.Join(folder, "crash.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}
