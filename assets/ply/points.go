package ply

import (
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/scenes/strokes"
)

// pointSpread is a point's standard deviation over the distance to its
// neighbours. With it, a square grid covers nine tenths even between its points.
const pointSpread = 0.6

// points shows count of the vertices: as discs if they have a size, and else as round
// Gaussians that close the gaps between them.
func (g *geometry) points(vertex *looks, count int, vertexOf func(point int) int) *scenes.SplatCloud {
	plain := plainLook(0)
	cloud := strokes.Discs(count, func(point int, position *mgl32.Vec3, look *strokes.Look) {
		index := vertexOf(point)
		g.set(position, g.row(index))
		*look = plain
		vertex.read(look, index)
		if vertex.shares != nil {
			look.Color = g.palette.At(vertex.shares(index))
		}
		if g.style.PointSize > 0 {
			look.Radius = g.style.PointSize / 2
		}
	})
	if cloud.Marks.Of = vertexOf; g.style.PointSize > 0 || vertex.hasSize() {
		return cloud
	}
	if count == g.count {
		g.scene.Warnf("the file has neither Gaussians nor faces; its points are drawn as round splats")
	}
	// The search is most of a load's time, and a scene file's settings may yet make it needless.
	distances := sync.OnceValue(func() []float32 {
		return spacing(count, func(point int, position *mgl32.Vec3) { g.set(position, g.row(vertexOf(point))) })
	})
	readDiscs := cloud.Read
	cloud.Segments, cloud.Read = false, func(first int, chunk []scenes.Splat) {
		readDiscs(first, chunk)
		for i, distance := range distances()[first:][:len(chunk)] {
			for axis := range chunk[i].Scale {
				chunk[i].Scale[axis] = pointSpread * distance
			}
		}
	}
	return cloud
}
