// Package launch opens the window on a real display. It is the only package that needs cgo: without that,
// the program is built with no window and no Fyne in it.
package launch

import "github.com/BurntSushi/toml"

// Details is the part of FyneApp.toml that names the program.
type Details struct {
	Name, Version string
	Build         int
}

// ReadDetails reads the text of FyneApp.toml, which a plain go build would leave out.
func ReadDetails(fyneApp string) Details {
	var file struct{ Details Details }
	if _, err := toml.Decode(fyneApp, &file); err != nil {
		panic(err) // the file is embedded, so every test of the program meets this
	}
	return file.Details
}
