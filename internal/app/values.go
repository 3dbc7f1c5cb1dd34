package app

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// Optional is a setting whose default depends on the scene.
type Optional[T any] struct {
	Value T
	Given bool
}

// Or is the value, or fallback if none was given.
func (o Optional[T]) Or(fallback T) T {
	if o.Given {
		return o.Value
	}
	return fallback
}

// value is a pflag.Value made of a parser and where its result goes.
type value struct {
	kind, text string
	set        func(string) error
}

func (v *value) Type() string   { return v.kind }
func (v *value) String() string { return v.text }

func (v *value) Set(text string) error {
	v.text = text
	return v.set(strings.TrimSpace(text))
}

// parser reads one kind of setting.
type parser[T any] struct {
	kind  string
	parse func(string) (T, error)
}

// into stores in target. shown is the default, as the help gives it.
func (p parser[T]) into(target *T, shown any) *value {
	return &value{kind: p.kind, text: fmt.Sprint(shown), set: func(text string) (err error) {
		*target, err = p.parse(text)
		return err
	}}
}

func (p parser[T]) optional(target *Optional[T]) *value {
	return &value{kind: p.kind, set: func(text string) (err error) {
		target.Value, err = p.parse(text)
		target.Given = true
		return err
	}}
}

// or also accepts a word that stands for a value.
func (p parser[T]) or(word string, meaning T) parser[T] {
	return parser[T]{p.kind + "|" + word, func(text string) (T, error) {
		if strings.EqualFold(text, word) {
			return meaning, nil
		}
		parsed, err := p.parse(text)
		if err != nil {
			return parsed, fmt.Errorf("%w, or %s", err, word)
		}
		return parsed, nil
	}}
}

// choice reads one of the names, which are indexed by the values that they stand for.
func choice[T ~uint8](target *T, names ...string) *value {
	return parser[T]{strings.Join(names, "|"), func(text string) (T, error) {
		index := slices.Index(names, strings.ToLower(text))
		if index < 0 {
			return 0, fmt.Errorf("want one of %s", strings.Join(names, ", "))
		}
		return T(index), nil
	}}.into(target, names[*target])
}

func integer(kind string, low, high int) parser[int] {
	return parser[int]{kind, func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < low || n > high {
			return 0, fmt.Errorf("want a whole number from %d to %d", low, high)
		}
		return n, nil
	}}
}

func number(kind string, low, high float64) parser[float64] {
	return parser[float64]{kind, func(text string) (float64, error) {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(x) || x < low || x > high {
			return 0, fmt.Errorf("want a number from %g to %g", low, high)
		}
		return x, nil
	}}
}

func number32(kind string, low, high float64) parser[float32] {
	return parser[float32]{kind, func(text string) (float32, error) {
		x, err := number(kind, low, high).parse(text)
		return float32(x), err
	}}
}

func text(kind string) parser[string] {
	return parser[string]{kind, func(text string) (string, error) { return text, nil }}
}

// list reads exactly count items, split at any of the separators.
func list[T any](text, separators string, count int, item parser[T]) (items []T, err error) {
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		parsed, err := item.parse(strings.TrimSpace(field))
		if err != nil {
			return nil, fmt.Errorf("%q: %w", field, err)
		}
		items = append(items, parsed)
	}
	if len(items) != count {
		return nil, fmt.Errorf("want %d numbers", count)
	}
	return items, nil
}

// maxPictureSide is above what any device draws; the device's own limit is checked later.
const maxPictureSide = 32768

var (
	onOff = parser[bool]{"on|off", func(text string) (bool, error) {
		switch strings.ToLower(text) {
		case "on", "true":
			return true, nil
		case "off", "false":
			return false, nil
		}
		return false, errors.New("want on or off")
	}}

	vector = parser[mgl32.Vec3]{"X,Y,Z", func(text string) (mgl32.Vec3, error) {
		xyz, err := list(text, ",", 3, number32("", -1e18, 1e18))
		if err != nil {
			return mgl32.Vec3{}, err
		}
		return mgl32.Vec3(xyz), nil
	}}

	box = parser[scenes.Bounds]{"X,Y,Z,X,Y,Z", func(text string) (scenes.Bounds, error) {
		corners, err := list(text, ",", 6, number32("", -1e18, 1e18))
		if err != nil {
			return scenes.Bounds{}, err
		}
		return scenes.BoundsOf([]mgl32.Vec3{mgl32.Vec3(corners[:3]), mgl32.Vec3(corners[3:])}), nil
	}}

	pictureSize = parser[image.Point]{"WxH", func(text string) (image.Point, error) {
		sides, err := list(text, "xX×,", 2, integer("", 1, maxPictureSide))
		if err != nil {
			return image.Point{}, err
		}
		return image.Pt(sides[0], sides[1]), nil
	}}

	rectangle = parser[image.Rectangle]{"X,Y,W,H", func(text string) (image.Rectangle, error) {
		n, err := list(text, ",", 4, integer("", 0, maxPictureSide))
		if err != nil {
			return image.Rectangle{}, err
		}
		if n[2] == 0 || n[3] == 0 {
			return image.Rectangle{}, errors.New("want a width and height of at least 1")
		}
		return image.Rect(n[0], n[1], n[0]+n[2], n[1]+n[3]), nil
	}}
)
