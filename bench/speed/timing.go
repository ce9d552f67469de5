package main

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/credence-bn/credence/bench/peers"
)

//go:embed peer.R peer.py
var scripts embed.FS

var interpreters = map[string]string{"peer.R": peers.R, "peer.py": peers.Python}

// A run that takes longer than this is not repeated.
const longRun = 5 * time.Second

// A timing is the outcome of running a program.
type timing struct {
	Seconds float64
	// CutOff means that the run was stopped at the time limit, which Seconds then holds.
	CutOff  bool
	Failure string
	// Printed is the standard output, and Answer the file that was written.
	Printed, Answer string
	peakBytes       float64
}

// seconds is NaN for a run that failed.
func (t timing) seconds() float64 {
	if t.Failure != "" && !t.CutOff {
		return math.NaN()
	}
	return t.Seconds
}

// megabytes is the peak of resident memory, or NaN for a run that failed.
func (t timing) megabytes() float64 {
	if t.Failure != "" {
		return math.NaN()
	}
	return t.peakBytes / 1e6
}

func (t timing) err() error {
	if t.Failure == "" {
		return nil
	}
	return errors.New(t.Failure)
}

func (t timing) String() string { return t.bound() + rounded(t.seconds()) }

func (t timing) bound() string {
	if t.CutOff {
		return "more than "
	}
	return ""
}

// number is a figure of the JSON that the run printed, or NaN.
func (t timing) number(key string) float64 {
	var object map[string]json.RawMessage
	var x float64
	if json.Unmarshal([]byte(t.Printed), &object) != nil || json.Unmarshal(object[key], &x) != nil {
		return math.NaN()
	}
	return x
}

// speedUp is how many times faster we were than a peer: at least that, if the peer was cut off.
func speedUp(ours, peer timing) (ratio float64, text string) {
	if ratio = peer.seconds() / ours.seconds(); ours.CutOff {
		ratio = math.NaN()
	}
	return ratio, peer.bound() + times(ratio)
}

// once runs a command within the time limit.
func (b *bench) once(command func(context.Context) *exec.Cmd) timing {
	ctx, cancel := context.WithTimeout(b.ctx, b.limit)
	defer cancel()
	var printed, complaints bytes.Buffer
	c := command(ctx)
	c.Stdout, c.Stderr, c.WaitDelay = &printed, &complaints, time.Second
	forgetPeak()
	began := time.Now()
	err := c.Run()
	t := timing{Seconds: time.Since(began).Seconds(), Printed: printed.String()}
	switch {
	case err == nil:
		t.peakBytes = peakBytes(c.ProcessState)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		t.Seconds, t.CutOff, t.Failure = b.limit.Seconds(), true, fmt.Sprintf("%s gave no answer in %v", filepath.Base(c.Path), b.limit)
	default:
		last := complaints.Bytes()[max(0, complaints.Len()-300):]
		t.Failure = fmt.Sprintf("%s: %v: %s", filepath.Base(c.Path), err, bytes.TrimSpace(last))
	}
	return t
}

// median repeats a run that is short, and logs the middle one.
func median(label string, runs int, run func() timing) timing {
	var all []timing
	for len(all) < runs {
		t := run()
		if t.Failure != "" || t.Seconds > longRun.Seconds() && len(all) == 0 {
			all = []timing{t}
			break
		}
		all = append(all, t)
	}
	slices.SortFunc(all, func(a, b timing) int { return cmp.Compare(a.Seconds, b.Seconds) })
	middle := all[len(all)/2]
	fmt.Fprintf(os.Stderr, "%10s s  %s %s\n", middle, label, middle.Failure)
	return middle
}

// ours times our whole process. Unless answer is empty, it names the file to write.
func (b *bench) ours(answer string, arguments ...string) timing {
	return b.oursRepeated(b.runs, answer, arguments...)
}

func (b *bench) oursRepeated(runs int, answer string, arguments ...string) timing {
	label := strings.ReplaceAll("credence "+strings.Join(arguments, " "), b.path("workloads")+"/", "")
	if answer != "" {
		answer = b.path("ours", answer)
		arguments = slices.Concat(arguments, []string{"-o", answer})
	}
	t := median(label, runs, func() timing {
		return b.once(func(ctx context.Context) *exec.Cmd {
			return exec.CommandContext(ctx, b.binary, slices.Concat(arguments, []string{"--json"})...)
		})
	})
	t.Answer = answer
	return t
}

// A peerJob is a function of one of the scripts, which times itself. answer names its file, and its kept run.
type peerJob struct {
	script, function, answer string
	arguments                []string
}

func (b *bench) peer(script, function, answer string, arguments ...string) timing {
	return b.peerRepeated(b.runs, peerJob{script, function, answer, arguments})
}

func (b *bench) peerRepeated(runs int, job peerJob) (t timing) {
	answer := b.path("peers", job.answer)
	if b.oursOnly && readJSON(answer+".run", &t) == nil {
		return t
	}
	t = median(job.script+" "+job.answer, runs, func() timing {
		t := b.once(func(ctx context.Context) *exec.Cmd {
			return peers.Command(ctx, b.prefix, interpreters[job.script], append([]string{b.path(job.script), job.function, answer}, job.arguments...)...)
		})
		if seconds := t.number("seconds"); !math.IsNaN(seconds) {
			t.Seconds = seconds
		} else if t.Failure == "" {
			t.Failure = job.script + " printed no time"
		}
		return t
	})
	if t.Answer = answer; b.ctx.Err() == nil {
		if err := writeJSON(answer+".run", t); err != nil {
			t.Failure = err.Error()
		}
	}
	return t
}

// peersTogether runs single-threaded jobs side by side, once each. The last start first, so list the longest last.
func (b *bench) peersTogether(jobs []peerJob) []timing {
	var group errgroup.Group
	group.SetLimit(b.together)
	timings := make([]timing, len(jobs))
	for i, job := range slices.Backward(jobs) {
		group.Go(func() error {
			timings[i] = b.peerRepeated(1, job)
			return nil
		})
	}
	_ = group.Wait() // failures are in the timings
	return timings
}

func (b *bench) writeScripts() error {
	for name := range interpreters {
		script, err := scripts.ReadFile(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(b.path(name), script, 0o644); err != nil {
			return err
		}
	}
	return nil
}
