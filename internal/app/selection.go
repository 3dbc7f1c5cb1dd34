package app

import (
	"fmt"
	"strconv"
	"strings"

	"driftview/scenes"
)

// A choiceKind is one flag of a selection, beside what a file offers for it.
type choiceKind struct {
	flag, wanted string
	names        []string
	// implied is how many there are in a file that offers no choice.
	implied int
}

func choiceKinds(selection scenes.Selection, file *scenes.Choices) []choiceKind {
	if selection.Animation == scenes.AllAnimations {
		selection.Animation = ""
	}
	return []choiceKind{
		{"scene", selection.Scene, file.Scenes, 1},
		{"variant", selection.Variant, file.Variants, 0},
		{"animation", selection.Animation, file.Animations, 0},
	}
}

// checkSelection fails if it names something that no file has.
func checkSelection(selection scenes.Selection, files []*scenes.Choices) error {
	for i, kind := range choiceKinds(selection, &scenes.Choices{}) {
		found, offered := kind.wanted == "", "none"
		for _, file := range files {
			if names := choiceKinds(selection, file)[i].names; len(names) > 0 {
				found, offered = found || scenes.Select(names, kind.wanted) >= 0, listChoices(names)
			}
		}
		if !found {
			return fmt.Errorf("there is no %s %q: the inputs have %.400s", kind.flag, kind.wanted, offered)
		}
	}
	return nil
}

func listChoices(names []string) string {
	items := make([]string, len(names))
	for i, name := range names {
		if items[i] = strconv.Itoa(i); name != "" {
			items[i] += " " + strconv.Quote(name)
		}
	}
	return strings.Join(items, ", ")
}
