package scenefile

import (
	"fmt"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/pelletier/go-toml/v2/unstable"
)

var axes = map[string]mgl32.Vec3{
	"x": {1, 0, 0}, "+x": {1, 0, 0}, "-x": {-1, 0, 0},
	"y": {0, 1, 0}, "+y": {0, 1, 0}, "-y": {0, -1, 0},
	"z": {0, 0, 1}, "+z": {0, 0, 1}, "-z": {0, 0, -1},
}

// ParseAxis reads the name of an axis, such as "+Y", "-y" or "z".
func ParseAxis(text string) (mgl32.Vec3, error) {
	axis, ok := axes[strings.ToLower(text)]
	if !ok {
		return axis, fmt.Errorf("expected an axis (+X, -X, +Y, -Y, +Z or -Z), found %.80q", text)
	}
	return axis, nil
}

// direction reads an axis or a vector, and returns it with unit length.
func (t *table) direction(key string, fallback mgl32.Vec3) mgl32.Vec3 {
	n := t.get(key)
	if n == nil {
		return fallback
	}
	if n.kind == unstable.String {
		axis, err := ParseAxis(n.text)
		if err != nil {
			n.failf("%w", err)
		}
		return axis
	}
	vector := n.triple(`[x, y, z] or an axis such as "+Z"`, anyNumber)
	if vector.Len() < tiny {
		n.failf("a vector of no length has no direction")
	}
	return vector.Normalize()
}

// readAim returns the unit vector that direction or target gives.
func readAim(t *table, position, fallback mgl32.Vec3) mgl32.Vec3 {
	if !t.has("target") {
		return t.direction("direction", fallback)
	}
	t.forbid("give either direction or target, not both", "direction")
	return aimAt(t, position, t.vector("target"))
}

func aimAt(t *table, position, target mgl32.Vec3) mgl32.Vec3 {
	offset := target.Sub(position)
	if offset.Len() < tiny {
		t.failf("target", "the target is at the position, which gives no direction")
	}
	return offset.Normalize()
}

// readTransform scales, then turns about the fixed X, Y and Z axes, then moves.
func readTransform(t *table) mgl32.Mat4 {
	transform := mgl32.Translate3D(t.vector("position").Elem())
	degrees := t.vector("rotation")
	for axis := 2; axis >= 0; axis-- {
		transform = transform.Mul4(turnAbout(axis, degrees[axis]))
	}
	if n := t.get("scale"); n != nil {
		scale := n.factors(anyNumber)
		if min(mgl32.Abs(scale[0]), mgl32.Abs(scale[1]), mgl32.Abs(scale[2])) < tiny {
			n.failf("a scale of 0 would flatten the object")
		}
		transform = transform.Mul4(mgl32.Scale3D(scale.Elem()))
	}
	return transform
}

func meanScale(t *table) float32 {
	n := t.get("scale")
	if n == nil {
		return 1
	}
	scale := n.factors(anyNumber)
	return float32(math.Cbrt(math.Abs(float64(scale[0]) * float64(scale[1]) * float64(scale[2]))))
}

// turnAbout works in float64 so that right angles leave no gaps between walls.
func turnAbout(axis int, degrees float32) mgl32.Mat4 {
	sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
	from, to := (axis+1)%3, (axis+2)%3
	turn := mgl32.Ident4()
	turn.Set(from, from, float32(cos))
	turn.Set(to, from, float32(sin))
	turn.Set(from, to, float32(-sin))
	turn.Set(to, to, float32(cos))
	return turn
}

func radians(degrees float32) float32 { return float32(float64(degrees) * math.Pi / 180) }
