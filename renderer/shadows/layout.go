package shadows

import (
	"image"
	"math"

	"driftview/internal/gpu"
)

const (
	maxCascades = 4
	cascadeSize = 2048

	// A cube's faces are as large as slotBudget allows, between these sizes.
	minFaceSize, maxFaceSize = 256, 1024
	slotBudget               = 28 << 20 // texels
)

// layout places a row of cascades for each directional light above a grid of
// slots, each three faces wide and two high.
type layout struct {
	slots, directionals int
	faceSize, columns   int
	size                image.Point
}

func newLayout(slots, directionals int) layout {
	l := layout{slots: slots, directionals: directionals}
	fitting := int(math.Sqrt(slotBudget/float64(6*max(slots, 1)))) / 64 * 64
	l.faceSize = min(max(fitting, minFaceSize), maxFaceSize)
	// Wider than square, which leaves room for the cascades within 16,384 pixels.
	l.columns = max(int(math.Ceil(math.Sqrt(0.85*float64(slots)))), 1)
	if directionals > 0 {
		l.size.X = maxCascades * cascadeSize
		l.columns = max(l.columns, l.size.X/(3*l.faceSize))
	}
	l.size.X = max(l.size.X, min(l.columns, slots)*3*l.faceSize, 1)
	l.size.Y = max(directionals*cascadeSize+gpu.DivCeil(slots, l.columns)*2*l.faceSize, 1)
	return l
}

func square(corner image.Point, size int) image.Rectangle {
	return image.Rectangle{Min: corner, Max: corner.Add(image.Pt(size, size))}
}

func (l layout) cascade(light, cascade int) image.Rectangle {
	return square(image.Pt(cascade, light).Mul(cascadeSize), cascadeSize)
}

func (l layout) face(slot, face int) image.Rectangle {
	corner := image.Pt(slot%l.columns*3+face%3, slot/l.columns*2+face/3).Mul(l.faceSize)
	return square(corner.Add(image.Pt(0, l.directionals*cascadeSize)), l.faceSize)
}

func (l layout) spot(slot int) image.Rectangle { return square(l.face(slot, 0).Min, 2*l.faceSize) }
