package gui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
)

// A jobMenu is the place of a kind of job in the menus.
type jobMenu int

const (
	learnMenu jobMenu = iota
	classifyMenu
	clusterMenu
	networkMenu
	dataMenu
	classroomMenu
)

// menuOf gives every kind a place, whatever its name.
func menuOf(kind job.Kind) jobMenu {
	switch {
	case slices.Contains([]string{"learn", "fit", "validate", "bootstrap", "compare"}, kind.Name):
		return learnMenu
	case strings.HasPrefix(kind.Name, "classroom"):
		return classroomMenu // where each has a page, from which its form opens
	case strings.Contains(kind.Name, "cluster"):
		return clusterMenu
	case kind.Model != "" || strings.HasPrefix(kind.Name, "text") || strings.HasPrefix(kind.Name, "naive"):
		return classifyMenu
	case kind.Network == job.Required && kind.Data != job.Required:
		return networkMenu
	}
	return dataMenu
}

func (w *Window) jobs(place jobMenu) group {
	var items group
	for _, kind := range job.Kinds() {
		if menuOf(kind) != place {
			continue
		}
		var shortcut fyne.Shortcut
		if kind.Name == "learn" {
			shortcut = ctrl(fyne.KeyL)
		}
		items = append(items, w.command(i18n.Lookup(kind.Title)+"…", shortcut, func() { w.showForm(kind.Name, nil, projects.Sources{}) }))
	}
	return items
}
