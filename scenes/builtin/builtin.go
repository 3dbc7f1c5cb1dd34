// Package builtin makes the scenes that `builtin:NAME` opens.
package builtin

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"driftview/scenes"
)

var makers = map[string]func() *scenes.Scene{"atrium": atrium, "fireflies": fireflies}

// Names lists the scenes.
func Names() []string { return slices.Sorted(maps.Keys(makers)) }

// Load makes the named scene.
func Load(name string) (*scenes.Scene, error) {
	if maker := makers[strings.ToLower(name)]; maker != nil {
		return maker(), nil
	}
	return nil, fmt.Errorf("builtin:%s: no such scene; there are %s", name, strings.Join(Names(), ", "))
}
