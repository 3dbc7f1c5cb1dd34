package ply

import (
	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/gauss"
	"driftview/assets/internal/plainmesh"
	"driftview/scenes"
)

const (
	// pointSpread is a point's standard deviation over the distance to its
	// neighbours. With it, a square grid covers nine tenths even between its points.
	pointSpread = 0.6
)

// decodePoints makes a round, opaque splat of each point.
func decodePoints(f *file) (*scenes.Scene, error) {
	tables, err := f.tables("vertex")
	if err != nil {
		return nil, err
	}
	p, err := newPositions(tables["vertex"])
	if err != nil {
		return nil, err
	}
	distances := spacing(p.count, func(index int, position *mgl32.Vec3) { p.set(position, p.row(index)) })
	colors := p.colorColumns()
	read := func(first int, chunk []scenes.Splat) {
		for i := range chunk {
			splat, row := &chunk[i], p.row(first+i)
			p.set(&splat.Position, row)
			splat.Rotation, splat.Opacity = mgl32.QuatIdent(), 1
			for c := range 3 {
				splat.Scale[c], splat.SH[0][c] = pointSpread*distances[first+i], gauss.ConstantSH(plainmesh.Gray)
			}
			for c, column := range colors {
				splat.SH[0][c] = gauss.ConstantSH(p.channel(row, column))
			}
		}
	}
	scene := f.splatScene(gauss.Capture{SplatCloud: scenes.SplatCloud{Count: p.count, Read: read}}, p.transform())
	if p.count > 0 {
		scene.Warnf("the file has neither Gaussians nor faces; its points are drawn as round splats")
	}
	return scene, nil
}
