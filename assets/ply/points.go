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
	cloud := strokes.Discs(count, func(point int) (mgl32.Vec3, strokes.Look) {
		index := vertexOf(point)
		look := vertex.over(plainLook(0), index)
		if vertex.shares != nil {
			look.Color = g.palette.At(vertex.shares(index))
		}
		if g.style.PointSize > 0 {
			look.Radius = g.style.PointSize / 2
		}
		return g.at(index), look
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
			chunk[i].Scale = mgl32.Vec3{1, 1, 1}.Mul(pointSpread * distance)
		}
	}
	return cloud
}
