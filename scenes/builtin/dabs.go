package builtin

import (
	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// dab is a splat of one colour, in a fifth of the memory of a [scenes.Splat].
type dab struct {
	position vec
	// color is sRGB-encoded.
	color         vec
	size, opacity float32
	// facing flattens the dab into a disc that faces this way. Zero leaves it round.
	facing vec
}

func (d dab) splat() scenes.Splat {
	splat := scenes.Splat{
		Position: d.position, Scale: vec{d.size, d.size, d.size}, Rotation: mgl32.QuatIdent(), Opacity: d.opacity,
	}
	if d.facing != (vec{}) {
		splat.Scale[1] *= 0.25
		splat.Rotation = mgl32.QuatBetweenVectors(up, d.facing).Normalize()
	}
	splat.SetColor(d.color)
	return splat
}

func cloudOf(dabs []dab) *scenes.SplatCloud {
	return &scenes.SplatCloud{Count: len(dabs), Read: func(first int, chunk []scenes.Splat) {
		for i := range chunk {
			chunk[i] = dabs[first+i].splat()
		}
	}}
}
