package shadows

import (
	"image"
	"math"

	"driftview/internal/gpu"
)

const (
	maxCascades = 4
	cascadeSize = 2048
	// maxAtlasSize is what every desktop device allows.
	maxAtlasSize = 16384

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
	// Only hundreds of slots beside several suns need faces below the least size.
	for l.faceSize = min(max(fitting, minFaceSize), maxFaceSize); ; l.faceSize -= 64 {
		rowsThatFit := (maxAtlasSize - directionals*cascadeSize) / (2 * l.faceSize)
		l.columns = max(int(math.Ceil(math.Sqrt(float64(slots)*2/3))), gpu.DivCeil(slots, rowsThatFit), 1)
		l.size.X = min(directionals, 1) * maxCascades * cascadeSize
		l.columns = max(l.columns, l.size.X/(3*l.faceSize))
		l.size.X = max(l.size.X, min(l.columns, slots)*3*l.faceSize, 1)
		l.size.Y = max(directionals*cascadeSize+gpu.DivCeil(slots, l.columns)*2*l.faceSize, 1)
		if l.size.X <= maxAtlasSize {
			return l
		}
	}
}

// tile is a square of the atlas. A slot's spot has the index of its first face.
type tile struct {
	image.Rectangle
	index int
}

func square(corner image.Point, size, index int) tile {
	return tile{image.Rectangle{Min: corner, Max: corner.Add(image.Pt(size, size))}, index}
}

func (l layout) cascade(light, cascade int) tile {
	return square(image.Pt(cascade, light).Mul(cascadeSize), cascadeSize, light*maxCascades+cascade)
}

func (l layout) face(slot, face int) tile {
	corner := image.Pt(slot%l.columns*3+face%3, slot/l.columns*2+face/3).Mul(l.faceSize)
	return square(corner.Add(image.Pt(0, l.directionals*cascadeSize)), l.faceSize, l.directionals*maxCascades+6*slot+face)
}

func (l layout) spot(slot int) tile {
	first := l.face(slot, 0)
	return square(first.Min, 2*l.faceSize, first.index)
}
