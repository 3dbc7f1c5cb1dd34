package scenes

import (
	"slices"
	"strconv"
)

// AllAnimations selects every animation of a file at once.
const AllAnimations = "all"

// Selection says which of a file's alternatives to read, each by name or by index.
// A file that has no such one reads its default, as it does for an empty string.
type Selection struct {
	Scene, Variant, Animation string
	Data                      DataStyle
}

// Choices names the alternatives that a file has. A name may be empty.
type Choices struct{ Scenes, Variants, Animations []string }

// Select finds a name or, failing that, takes it as an index. It is -1 if it is neither.
func Select(names []string, wanted string) int {
	if index := slices.Index(names, wanted); index >= 0 && wanted != "" {
		return index
	}
	if index, err := strconv.Atoi(wanted); err == nil && index >= 0 && index < len(names) {
		return index
	}
	return -1
}
