// Speed runs Credence beside bnlearn, pyAgrum, scikit-learn and data.table on the same files, checks the
// answers, and prints the tables of docs/performance.md, which also describes the method.
//
//	go run ./bench/speed [FLAGS] [SECTION...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/credence-bn/credence/bench/peers"
)

// A section's plan makes its workloads, and returns the function that measures them.
type section struct {
	name string
	plan func(*bench) func(*result)
}

var sections = []section{
	{"sem", structuralEM}, {"sem-more", moreStructuralEM}, {"quality", quality}, {"quality-more", moreQuality}, {"hc", hillClimbing},
	{"methods", otherMethods}, {"em", parameterEM}, {"posteriors", posteriors}, {"mixture", mixture}, {"text", textSpeed},
	{"accuracy", textAccuracy}, {"csv", loading}, {"rows", manyRows}, {"start", startUp}, {"variants", variants}, {"wide", wide},
}

// A bench is the settings of one invocation.
type bench struct {
	ctx                            context.Context
	binary, public, prefix, folder string
	quick, oursOnly                bool
	runs, together                 int
	limit                          time.Duration
	// err is the first failure to make a workload.
	err error
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b := &bench{ctx: ctx, public: os.Getenv("CREDENCE_TESTDATA")}
	flag.StringVar(&b.binary, "credence", "./credence", "the program to time")
	flag.BoolVar(&b.quick, "quick", false, "use tiny workloads, which show only that the benchmark works")
	flag.BoolVar(&b.oursOnly, "ours", false, "time only Credence, against the peers' kept runs where there are any")
	flag.IntVar(&b.runs, "runs", 3, "the runs to take the median of")
	flag.IntVar(&b.together, "together", 2, "how many runs of bnlearn's structural.em and tabu may go at once")
	flag.DurationVar(&b.limit, "limit", 10*time.Minute, "the longest that one run may take")
	prepare := flag.Bool("prepare", false, "only install the peers and make the workloads")
	kept := flag.Bool("kept", false, "measure nothing, and show the kept results")
	docs := flag.Bool("docs", false, "also put all the kept results into "+docsPage)
	flag.Parse()
	chosen, err := choose(flag.Args())
	if err != nil {
		return err
	}
	if b.folder = filepath.Join("build", "bench", "full"); b.quick {
		if b.folder = filepath.Join("build", "bench", "quick"); *docs {
			return errors.New("the figures of -quick mean nothing, so they do not go into the docs")
		}
	}
	if !*kept {
		if err := b.setUp(); err != nil {
			return err
		}
		for _, s := range chosen {
			if err := b.run(s, *prepare); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	if *prepare {
		return nil
	}
	return b.publish(chosen, *docs)
}

func choose(names []string) (chosen []section, err error) {
	if len(names) == 0 {
		return sections, nil
	}
	var known []string
	for _, s := range sections {
		known = append(known, s.name)
	}
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, fmt.Errorf("%q is none of the sections %v", name, known)
		}
		chosen = append(chosen, sections[i])
	}
	return chosen, nil
}

func (b *bench) setUp() (err error) {
	if b.runs < 1 || b.together < 1 {
		return errors.New("-runs and -together must be at least 1")
	}
	if b.public == "" {
		return errors.New("set CREDENCE_TESTDATA to the folder of public files that " + docsPage + " lists")
	}
	for _, part := range []string{"workloads", "ours", "peers", "results"} {
		if err := os.MkdirAll(b.path(part), 0o755); err != nil {
			return err
		}
	}
	if b.prefix, err = peers.Prefix(); err != nil {
		return err
	}
	return errors.Join(peers.Install(b.prefix), b.writeScripts())
}

// run measures a section and keeps its result, unless it was interrupted.
func (b *bench) run(s section, onlyPrepare bool) error {
	measure := s.plan(b)
	if b.err != nil || onlyPrepare {
		return b.err
	}
	began, r := time.Now(), &result{Machine: b.machine()}
	measure(r)
	if err := b.ctx.Err(); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "== %s took %.0f s\n", s.name, time.Since(began).Seconds())
	for _, t := range r.Targets {
		fmt.Fprintf(os.Stderr, "== %s: %s (target: %s): %s\n", t.Job, t.Measured, t.Goal, t.Verdict)
	}
	return writeJSON(b.path("results", s.name+".json"), r)
}

func (b *bench) path(parts ...string) string {
	return filepath.Join(b.folder, filepath.Join(parts...))
}

// scaled picks a setting by the scale of the benchmark.
func scaled[T any](b *bench, full, quick T) T {
	if b.quick {
		return quick
	}
	return full
}
