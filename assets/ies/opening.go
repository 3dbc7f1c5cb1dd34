package ies

import (
	"cmp"
	"fmt"
	"math"
)

// Opening is the part of a luminaire that glows, in metres. Its length lies along
// the 0° plane.
type Opening struct {
	// Shape is "point", "rectangle", "box", "circle", "ellipse", "vertical cylinder",
	// "horizontal cylinder", "sphere" or "ellipsoid".
	Shape  string  `json:"shape"`
	Width  float64 `json:"width"`
	Length float64 `json:"length"`
	Height float64 `json:"height"`
}

// newOpening reads the signs, of which a minus means round. Before 2002 a round
// shape gave its diameter once and left the other size 0. Files mix the two ways,
// so the edition decides only where a pattern of signs changed its meaning.
func newOpening(width, length, height float64, standard string) Opening {
	roundPlan, early := min(width, length) < 0, standard < "LM-63-2002"
	o := Opening{Width: math.Abs(width), Length: math.Abs(length), Height: math.Abs(height)}
	switch {
	case height < 0 && max(width, length) > 0 && min(width, length) == 0:
		o.Width, o.Length = cmp.Or(o.Width, o.Height), cmp.Or(o.Length, o.Height)
	case roundPlan && (height >= 0 || early):
		o.Width, o.Length = cmp.Or(o.Width, o.Length), cmp.Or(o.Length, o.Width)
	}
	flat := min(o.Width, o.Length, o.Height) == 0
	switch {
	case o == Opening{}:
		o.Shape = "point"
	case !roundPlan && height >= 0 && flat:
		o.Shape = "rectangle"
	case !roundPlan && height >= 0:
		o.Shape = "box"
	case flat && (o.Width == o.Length || o.Width+o.Length == o.Height):
		o.Shape = "circle"
	case flat:
		o.Shape = "ellipse"
	case height > 0:
		o.Shape = "vertical cylinder"
	case max(width, length) > 0 && (!early || !roundPlan):
		o.Shape = "horizontal cylinder"
	case o.Width == o.Length && o.Length == o.Height:
		o.Shape = "sphere"
	default:
		o.Shape = "ellipsoid"
	}
	return o
}

func (o Opening) String() string {
	if o.Shape == "point" {
		return o.Shape
	}
	return fmt.Sprintf("%s, %.3g m wide, %.3g m long, %.3g m high", o.Shape, o.Width, o.Length, o.Height)
}
