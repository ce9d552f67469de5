package cli

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestComplete(t *testing.T) {
	for typed, want := range map[string]string{
		"lea":                          "learn least-squares",
		"compl":                        "completion",
		"--threads 2 --json lear":      "learn",
		"text tra":                     "train",
		"learn --sear":                 "--search",
		"learn data.csv --thr":         "--threads",
		"learn --search t":             "tabu tan tree",
		"learn --search=ta":            "tabu tan",
		"learn --header=":              "auto no yes",
		"learn --search hc --header ":  "auto no yes",
		"learn --search=hc --header y": "yes",
		"completion ":                  "bash fish zsh",
		// An empty answer makes the shell offer files.
		"learn ":           "",
		"learn -o ":        "",
		"learn --search x": "",
		"completion bash ": "",
	} {
		t.Setenv("COMP_LINE", "credence "+typed)
		offers := strings.Fields(succeed(t, "complete").stdout)
		slices.Sort(offers)
		if got := strings.Join(offers, " "); got != want {
			t.Errorf("after %q: offered %q, want %q", typed, got, want)
		}
	}
}

func TestBashCutsTheLineAtTheCursor(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("install bash to check its script")
	}
	const typed = "credence learn 西瓜.csv --sea"
	script := succeed(t, "completion", "bash").stdout + `LC_ALL=C.UTF-8
credence() { echo "$COMP_LINE$COMP_POINT"; }
COMP_LINE="$1 -o x.bif" COMP_POINT=${#1}
_credence
printf %s "$COMPREPLY"`
	if got, err := exec.CommandContext(t.Context(), "bash", "-c", script, "bash", typed).Output(); err != nil || string(got) != typed {
		t.Errorf("the program is asked to complete %q (%v), want %q", got, err, typed)
	}
}

func TestCompletionScripts(t *testing.T) {
	refuse(t, []string{"completion", "tcsh"}, "bash", "tcsh")
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			script := file(t, "script", succeed(t, "completion", shell).stdout)
			if _, err := exec.LookPath(shell); err != nil {
				t.Skipf("install %s to check its script", shell)
			}
			if complaint, err := exec.CommandContext(t.Context(), shell, "-n", script).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, complaint)
			}
		})
	}
}
