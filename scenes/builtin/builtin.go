// Package builtin makes the scenes that `builtin:NAME` opens.
//
// The atrium shows meshes, splats and many lights together, the fireflies
// show moving lights, and the museum shows relit and glowing splats, lines and
// glass. All come from code and fixed seeds alone.
//
// A scene grows from small sets, such as a lamp or one bay of an arcade, that
// hold meshes, lights and splats and are stamped into larger sets. Copies share
// their meshes. Since every light in reach costs time at each pixel, most have
// a short range and no shadow; the few with a long range cast the shadows and
// draw the streaks on wet ground.
package builtin

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"driftview/scenes"
)

// Prefix starts an input that names a built-in scene.
const Prefix = "builtin:"

var makers = map[string]func() *scenes.Scene{"atrium": atrium, "fireflies": fireflies, "museum": museum}

// Names lists the scenes.
func Names() []string { return slices.Sorted(maps.Keys(makers)) }

// Load makes the named scene.
func Load(name string) (*scenes.Scene, error) {
	if maker := makers[strings.ToLower(name)]; maker != nil {
		return maker(), nil
	}
	return nil, fmt.Errorf("builtin:%s: no such scene; there are %s", name, strings.Join(Names(), ", "))
}
