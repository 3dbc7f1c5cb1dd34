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

	"driftview/internal/app/scenefile"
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

// value is a pflag.Value that reads and writes a field of the options.
type value struct {
	kind string
	get  func() string
	set  func(string) error
}

func (v *value) Type() string          { return v.kind }
func (v *value) String() string        { return v.get() }
func (v *value) Set(text string) error { return v.set(strings.TrimSpace(text)) }

// syntax is how one kind of setting is written. parse undoes format exactly.
type syntax[T any] struct {
	kind   string
	parse  func(string) (T, error)
	format func(T) string
}

func plainly[T any](v T) string { return fmt.Sprint(v) }

func commaList[T any](items ...T) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(items), "[]"), " ", ",")
}

func (s syntax[T]) into(target *T) *value {
	return &value{s.kind, func() string { return s.format(*target) }, func(text string) error {
		parsed, err := s.parse(text)
		if err == nil {
			*target = parsed
		}
		return err
	}}
}

// optional is written as nothing while it is not given.
func (s syntax[T]) optional(target *Optional[T]) *value {
	inner := s.into(&target.Value)
	return &value{s.kind, func() string {
		if !target.Given {
			return ""
		}
		return inner.get()
	}, func(text string) error {
		if text == "" {
			*target = Optional[T]{}
			return nil
		}
		err := inner.set(text)
		target.Given = target.Given || err == nil
		return err
	}}
}

// or also accepts a word that stands for a value.
func (s syntax[T]) or(word string, meaning T) syntax[T] {
	return syntax[T]{s.kind + "|" + word, func(text string) (T, error) {
		if strings.EqualFold(text, word) {
			return meaning, nil
		}
		parsed, err := s.parse(text)
		if err != nil {
			return parsed, fmt.Errorf("%w, or %s", err, word)
		}
		return parsed, nil
	}, func(v T) string {
		if text := s.format(v); text != s.format(meaning) {
			return text
		}
		return word
	}}
}

// word is one of the names, in any case.
func word(names ...string) syntax[string] {
	return syntax[string]{strings.Join(names, "|"), func(text string) (string, error) {
		if text = strings.ToLower(text); !slices.Contains(names, text) {
			return "", fmt.Errorf("want one of %s", strings.Join(names, ", "))
		}
		return text, nil
	}, plainly[string]}
}

// choice is one of the names, which are indexed by the values that they stand for.
func choice[T ~uint8](target *T, names ...string) *value {
	return syntax[T]{strings.Join(names, "|"), func(text string) (T, error) {
		name, err := word(names...).parse(text)
		return T(slices.Index(names, name)), err
	}, func(v T) string { return names[v] }}.into(target)
}

func integer(kind string, low, high int) syntax[int] {
	return syntax[int]{kind, func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < low || n > high {
			return 0, fmt.Errorf("want a whole number from %d to %d", low, high)
		}
		return n, nil
	}, plainly[int]}
}

func number(kind string, low, high float64) syntax[float64] {
	return syntax[float64]{kind, func(text string) (float64, error) {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(x) || x < low || x > high {
			return 0, fmt.Errorf("want a number from %g to %g", low, high)
		}
		return x, nil
	}, plainly[float64]}
}

func number32(kind string, low, high float64) syntax[float32] {
	return syntax[float32]{kind, func(text string) (float32, error) {
		x, err := number(kind, low, high).parse(text)
		return float32(x), err
	}, plainly[float32]}
}

func text(kind string) syntax[string] {
	return syntax[string]{kind, func(text string) (string, error) { return text, nil }, plainly[string]}
}

// list reads exactly count items, split at any of the separators.
func list[T any](text, separators string, count int, item syntax[T]) (items []T, err error) {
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

// maxPictureSide bounds a picture. What is beyond the device's own limit is drawn in tiles.
const maxPictureSide = 32768

var (
	onOff = syntax[bool]{"on|off", func(text string) (bool, error) {
		switch strings.ToLower(text) {
		case "on", "true":
			return true, nil
		case "off", "false":
			return false, nil
		}
		return false, errors.New("want on or off")
	}, func(on bool) string { return map[bool]string{true: "on", false: "off"}[on] }}

	hexColor = syntax[[3]uint8]{"#RRGGBB", scenefile.ParseHexColor, func(c [3]uint8) string { return fmt.Sprintf("#%x", c[:]) }}

	axis = syntax[mgl32.Vec3]{"AXIS", scenefile.ParseAxis, func(direction mgl32.Vec3) string {
		index := slices.IndexFunc(direction[:], func(x float32) bool { return x != 0 })
		return map[bool]string{true: "+", false: "-"}[direction[index] > 0] + "XYZ"[index:index+1]
	}}

	vector = syntax[mgl32.Vec3]{"X,Y,Z", func(text string) (mgl32.Vec3, error) {
		xyz, err := list(text, ",", 3, number32("", -1e18, 1e18))
		if err != nil {
			return mgl32.Vec3{}, err
		}
		return mgl32.Vec3(xyz), nil
	}, func(v mgl32.Vec3) string { return commaList(v[:]...) }}

	box = syntax[scenes.Bounds]{"X,Y,Z,X,Y,Z", func(text string) (scenes.Bounds, error) {
		corners, err := list(text, ",", 6, number32("", -1e18, 1e18))
		if err != nil {
			return scenes.Bounds{}, err
		}
		return scenes.BoundsOf([]mgl32.Vec3{mgl32.Vec3(corners[:3]), mgl32.Vec3(corners[3:])}), nil
	}, func(b scenes.Bounds) string { return commaList(append(b.Min[:], b.Max[:]...)...) }}

	valueRange = syntax[[2]float64]{"LOW,HIGH", func(text string) ([2]float64, error) {
		ends, err := list(text, ",", 2, number("", -1e300, 1e300))
		if err != nil {
			return [2]float64{}, err
		}
		if ends[0] == ends[1] {
			return [2]float64{}, errors.New("want two different numbers")
		}
		return [2]float64(ends), nil
	}, func(ends [2]float64) string { return commaList(ends[:]...) }}.or("auto", [2]float64{})

	pictureSize = syntax[image.Point]{"WxH", func(text string) (image.Point, error) {
		sides, err := list(text, "xX×,", 2, integer("", 1, maxPictureSide))
		if err != nil {
			return image.Point{}, err
		}
		return image.Pt(sides[0], sides[1]), nil
	}, func(size image.Point) string { return fmt.Sprintf("%dx%d", size.X, size.Y) }}

	rectangle = syntax[image.Rectangle]{"X,Y,W,H", func(text string) (image.Rectangle, error) {
		n, err := list(text, ",", 4, integer("", 0, maxPictureSide))
		if err != nil {
			return image.Rectangle{}, err
		}
		if n[2] == 0 || n[3] == 0 {
			return image.Rectangle{}, errors.New("want a width and height of at least 1")
		}
		return image.Rect(n[0], n[1], n[0]+n[2], n[1]+n[3]), nil
	}, func(r image.Rectangle) string { return commaList(r.Min.X, r.Min.Y, r.Dx(), r.Dy()) }}
)
