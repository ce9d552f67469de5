package cli

import (
	"embed"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"
)

// Each script asks the hidden command complete what to offer, and offers files if the answer is empty.
//
//go:embed completion
var completionScripts embed.FS

type completionCommands struct {
	Completion completionCommand `cmd:"" help:"Print the script that makes a shell complete commands, flags and their values."`
	Complete   completeCommand   `cmd:"" hidden:""`
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCommand) Run(s *session) error {
	script, err := completionScripts.ReadFile("completion/" + c.Shell)
	if err != nil {
		return err
	}
	_, err = s.Stdout.Write(script)
	return err
}

// A completeCommand prints what may end the line that the shell has put in COMP_LINE.
type completeCommand struct{}

func (*completeCommand) Run(parsed *kong.Context) error {
	kongplete.Complete(parsed.Kong)
	return nil
}
