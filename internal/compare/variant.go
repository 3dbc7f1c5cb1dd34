package compare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"driftview/internal/app"
	"driftview/renderer"
)

// maxVariants bounds the copies of the scene that are on the device at once.
const maxVariants = 12

const (
	modeKey   = "lighting_mode"
	lightsKey = "add_lights"
)

var (
	defaultModes = []string{"forward", "tiled", "clustered"}
	// lightListKeys are the settings of how lights are listed.
	lightListKeys = []string{modeKey, "binner", "tile_capacity"}
	// speedOnlyKeys are the settings that are promised never to change the picture.
	speedOnlyKeys = append([]string{"visibility"}, lightListKeys...)
	// listViews show the light lists themselves, so that promise does not cover them.
	listViews = []renderer.Show{renderer.ShowLightCount, renderer.ShowSlices, renderer.ShowOverflow}
	// fixedKeys are the settings that take effect before there are variants.
	fixedKeys = map[string]string{
		"device":   "a comparison runs on one device",
		"validate": "it holds for the whole device",
		"up":       "it turns the inputs as they are loaded",
	}
)

// setting is a key of a scene file's [renderer] table, and a valid value.
type setting struct{ key, value string }

// variant is one value of each varied setting.
type variant struct {
	name     string
	settings []setting
}

func (v variant) applyTo(options app.Options) app.Options {
	for _, s := range v.settings {
		_ = options.Set(s.key, s.value) // plan has tried it
	}
	return options
}

// looksLike tells whether only settings that keep the picture set the two apart.
func (v variant) looksLike(other variant) bool {
	return slices.EqualFunc(v.settings, other.settings, func(a, b setting) bool { return a == b || slices.Contains(speedOnlyKeys, a.key) })
}

// axis is a setting with the values that it takes, and the flag that asked for them.
type axis struct {
	flag, key string
	values    []string
}

// plan checks the flags, and returns every combination of the varied values.
func (j Job) plan() ([]variant, error) {
	var axes []axis
	for _, text := range j.Vary {
		varied, err := parseVary(text)
		if err != nil {
			return nil, err
		}
		axes = append(axes, varied)
	}
	if len(j.Modes) > 0 {
		axes = append(axes, axis{"--modes", modeKey, j.Modes})
	} else if len(axes) == 0 {
		axes = append(axes, axis{"--modes", modeKey, defaultModes})
	}
	all := slices.Clone(axes)
	if len(j.Lights) > 0 {
		sweep := axis{flag: "--lights", key: lightsKey}
		for _, count := range j.Lights {
			sweep.values = append(sweep.values, strconv.Itoa(count))
		}
		all = append(all, sweep)
	}
	for i, a := range all {
		if err := j.check(a, all[:i]); err != nil {
			return nil, err
		}
	}
	return combine(axes)
}

// parseVary splits at semicolons if there are any, so that values can hold commas.
func parseVary(text string) (axis, error) {
	key, list, _ := strings.Cut(text, "=")
	key = strings.ReplaceAll(strings.TrimLeft(strings.TrimSpace(key), "-"), "-", "_")
	separator := ","
	if strings.Contains(list, ";") {
		separator = ";"
	}
	values := strings.Split(list, separator)
	if len(values) < 2 {
		return axis{}, app.Usagef("--vary %s: want a setting and two or more values, as in binner=gpu,cpu", text)
	}
	if reason, fixed := fixedKeys[key]; fixed {
		return axis{}, app.Usagef("--vary %s: %s, so run compare once for each value", key, reason)
	}
	return axis{"--vary " + key, key, values}, nil
}

func (j Job) check(a axis, earlier []axis) error {
	if i := slices.IndexFunc(earlier, func(other axis) bool { return other.key == a.key }); i >= 0 {
		return app.Usagef("%s and %s both vary %s: give one", earlier[i].flag, a.flag, a.key)
	}
	if flag := app.FlagName(a.key); j.Given(flag) {
		return app.Usagef("--%s fixes what the comparison varies: list the values with %s instead", flag, a.flag)
	}
	for _, value := range a.values {
		var scratch app.Options
		if strings.TrimSpace(value) == "" {
			return app.Usagef("%s: a value is empty", a.flag)
		}
		if err := scratch.Set(a.key, value); err != nil {
			for length := 2; length <= len(a.values); length++ {
				if scratch.Set(a.key, strings.Join(a.values[:length], ",")) == nil {
					return app.Usagef("%s: these values hold commas, so put semicolons between them, as in '%s=A;B'", a.flag, a.key)
				}
			}
			return app.Usagef("%s: %q: %w", a.flag, value, err)
		}
	}
	return nil
}

func combine(axes []axis) ([]variant, error) {
	variants := []variant{{}}
	for _, a := range axes {
		if len(variants)*len(a.values) > maxVariants {
			return nil, app.Usagef("%s: more than %d variants, each of which holds the scene on the device", a.flag, maxVariants)
		}
		var longer []variant
		for _, v := range variants {
			for _, value := range a.values {
				value = strings.TrimSpace(value)
				name := a.key + "=" + value
				if a.key == modeKey {
					name = strings.ToLower(value)
				}
				longer = append(longer, variant{strings.TrimSpace(v.name + " " + name), append(slices.Clone(v.settings), setting{a.key, value})})
			}
		}
		variants = longer
	}
	// A variant may be set against itself, to see the noise.
	seen := map[string]int{}
	for i, v := range variants {
		if seen[v.name]++; seen[v.name] > 1 {
			variants[i].name = fmt.Sprintf("%s (%d)", v.name, seen[v.name])
		}
	}
	return variants, nil
}
