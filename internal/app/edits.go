package app

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"driftview/scenes"
)

// LightEdits is changes to single lights, written as "3.intensity=20;3.color=1,0,0".
// A light's number counts the inputs' lights from 0, and then the added ones.
// Positions are those of the upright scene.
type LightEdits string

var lightEdits = syntax[LightEdits]{"N.KEY=VALUE;...", func(text string) (LightEdits, error) {
	return LightEdits(text), LightEdits(text).each(func(int) (*scenes.Light, error) { return &scenes.Light{}, nil })
}, plainly[LightEdits]}

// LightFields lists what can be edited of a light, by key.
func LightFields(light *scenes.Light) map[string][]float32 {
	return map[string][]float32{
		"position": light.Position[:], "color": light.Color[:], "intensity": {light.Intensity},
		"range": {light.Range}, "radius": {light.Radius}, "weight": {1 - light.Fade},
	}
}

// With replaces the edit of one key of one light.
func (e LightEdits) With(light int, key string, values []float32) LightEdits {
	prefix := fmt.Sprintf("%d.%s=", light, key)
	edits := slices.DeleteFunc(strings.Split(string(e), ";"), func(edit string) bool { return edit == "" || strings.HasPrefix(edit, prefix) })
	return LightEdits(strings.Join(append(edits, prefix+commaList(values...)), ";"))
}

// Below drops the edits of lights that a scene of count lights does not have.
func (e LightEdits) Below(count int) LightEdits {
	return LightEdits(strings.Join(slices.DeleteFunc(strings.Split(string(e), ";"), func(edit string) bool {
		number, _, _ := strings.Cut(edit, ".")
		index, err := strconv.Atoi(strings.TrimSpace(number))
		return err != nil || index >= count
	}), ";"))
}

func (e LightEdits) apply(lights []scenes.Light) error {
	return e.each(func(index int) (*scenes.Light, error) {
		if index >= len(lights) {
			return nil, fmt.Errorf("there is no light %d to set: the scene has %d, counted from 0", index, len(lights))
		}
		return &lights[index], nil
	})
}

func (e LightEdits) each(find func(index int) (*scenes.Light, error)) error {
	for edit := range strings.FieldsFuncSeq(string(e), func(r rune) bool { return r == ';' }) {
		name, text, _ := strings.Cut(strings.TrimSpace(edit), "=")
		number, key, _ := strings.Cut(name, ".")
		index, err := strconv.Atoi(number)
		if err != nil || index < 0 {
			return fmt.Errorf("%q: want a light's number, as in 3.intensity=20", edit)
		}
		light, err := find(index)
		if err != nil {
			return err
		}
		if err := setLight(light, key, text); err != nil {
			return fmt.Errorf("%q: %w", edit, err)
		}
	}
	return nil
}

func setLight(light *scenes.Light, key, text string) error {
	amount := number32("", 0, 1e18)
	switch key {
	case "position":
		return vector.into(&light.Position).Set(text)
	case "color":
		channels, err := list(text, ",", 3, amount)
		copy(light.Color[:], channels)
		return err
	case "intensity":
		return amount.into(&light.Intensity).Set(text)
	case "range":
		return amount.into(&light.Range).Set(text)
	case "radius":
		return amount.into(&light.Radius).Set(text)
	case "weight":
		weight, err := number32("", 0, 1).parse(text)
		light.Fade = 1 - weight
		return err
	}
	return errors.New("the keys are position, color, intensity, range, radius and weight")
}
