package builtin

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/scalar"
	"driftview/scenes"
	"driftview/scenes/shapes"
)

var unitBox = shapes.Box()

// block is the box between two corners.
func block(low, high vec) shapes.Part {
	box := scenes.Bounds{Min: low, Max: high}
	return shapes.Part{Mesh: unitBox, Transform: at(box.Center().Elem()).Mul4(mgl32.Scale3D(box.Size().Elem()))}
}

// slab is a block that is centred on X.
func slab(width, bottom, top, back, front float32) shapes.Part {
	return block(vec{-width / 2, bottom, back}, vec{width / 2, top, front})
}

// plinth is a square block about the Y axis.
func plinth(width, bottom, top float32) shapes.Part {
	return slab(width, bottom, top, -width/2, width/2)
}

func moved(part shapes.Part, transform mgl32.Mat4) shapes.Part {
	return shapes.Part{Mesh: part.Mesh, Transform: transform.Mul4(part.Transform)}
}

// outline is a list of (radius, height) or (x, y) points.
type outline []mgl32.Vec2

// curvesAt reports whether a corner bends by less than 35°, and is to be shaded as a curve.
func (o outline) curvesAt(i int) bool {
	return 0 < i && i < len(o)-1 && o[i].Sub(o[i-1]).Normalize().Dot(o[i+1].Sub(o[i]).Normalize()) > 0.82
}

func lathe(segments int, points outline) shapes.Part {
	profile := make([]shapes.ProfilePoint, len(points))
	for i, p := range points {
		profile[i] = shapes.ProfilePoint{Radius: p[0], Y: p[1], Smooth: points.curvesAt(i)}
	}
	return shapes.Part{Mesh: shapes.Lathe(profile, segments), Transform: inPlace}
}

// masonry merges parts and maps each face from its nearest axis, in metres, so
// that the courses of a texture run on from part to part.
func masonry(parts ...shapes.Part) *scenes.Mesh {
	mesh := shapes.Merge(parts...)
	for i, p := range mesh.Positions {
		switch n := mesh.Normals[i]; {
		case mgl32.Abs(n[1]) > 0.99:
			mesh.UVs[0][i] = mgl32.Vec2{p[0], p[2]}
		case mgl32.Abs(n[2]) > 0.99:
			mesh.UVs[0][i] = mgl32.Vec2{p[0], -p[1]}
		default:
			mesh.UVs[0][i] = mgl32.Vec2{p[2], -p[1]}
		}
	}
	return mesh
}

// arch is a pointed arch of two circular arcs, centred on X.
type arch struct {
	span, spring float32
	// steps is the number of straight pieces in each arc.
	steps int
}

// pointedness is how far each arc's centre lies past the middle, as a share of the span.
const pointedness = 0.17

// curve runs from the left springing to the right, at an offset outside the opening.
func (a arch) curve(offset float32) outline {
	center := pointedness * a.span
	radius := a.span/2 + center + offset
	sweep := float32(math.Acos(float64(center / radius)))
	points := make(outline, 2*a.steps+1)
	for i := range a.steps + 1 {
		angle := sweep * float32(i) / float32(a.steps)
		x, y := radius*cos(angle)-center, a.spring+radius*sin(angle)
		points[i], points[2*a.steps-i] = mgl32.Vec2{-x, y}, mgl32.Vec2{x, y}
	}
	return points
}

// jambed is the curve with its sides carried down to the floor.
func (a arch) jambed(offset float32) outline {
	x := a.span/2 + offset
	return slices.Concat(outline{{-x, 0}}, a.curve(offset), outline{{x, 0}})
}

// wall is the masonry that the arch carries, from its springing to top.
func (a arch) wall(width, top, back, front float32) shapes.Part {
	inner := slices.Concat(outline{{-width / 2, a.spring}}, a.curve(0), outline{{width / 2, a.spring}})
	outer := slices.Clone(inner)
	for i := range outer {
		outer[i][1] = top
	}
	return band(inner, outer, back, front)
}

// rim is a moulding between two offsets from the opening.
func (a arch) rim(from, to, back, front float32) shapes.Part {
	return band(a.curve(from), a.curve(to), back, front)
}

// surround is a rim that reaches the floor.
func (a arch) surround(from, to, back, front float32) shapes.Part {
	return band(a.jambed(from), a.jambed(to), back, front)
}

// panel fills the opening.
func (a arch) panel(back, front float32) shapes.Part {
	outer := a.curve(0)
	inner := slices.Clone(outer)
	for i := range inner {
		inner[i][1] = 0
	}
	return band(inner, outer, back, front)
}

// band extrudes along Z the strip between two outlines that run clockwise. Its ends are open.
func band(inner, outer outline, back, front float32) shapes.Part {
	mesh := &scenes.Mesh{}
	for i := 1; i < len(inner); i++ {
		a, b, c, d := inner[i-1], inner[i], outer[i], outer[i-1]
		addQuad(mesh, a.Vec3(front), b.Vec3(front), c.Vec3(front), d.Vec3(front))
		addQuad(mesh, d.Vec3(back), c.Vec3(back), b.Vec3(back), a.Vec3(back))
		addQuad(mesh, a.Vec3(back), b.Vec3(back), b.Vec3(front), a.Vec3(front))
		from, to := inner.soffitNormal(i-1, i), inner.soffitNormal(i, i)
		copy(mesh.Normals[len(mesh.Normals)-4:], []vec{from, to, to, from})
		addQuad(mesh, d.Vec3(front), c.Vec3(front), c.Vec3(back), d.Vec3(back))
	}
	mesh.UVs[0] = make([]mgl32.Vec2, len(mesh.Positions))
	return shapes.Part{Mesh: mesh, Transform: inPlace}
}

// soffitNormal is the inward normal at one end of the edge that leads to point edge.
func (o outline) soffitNormal(corner, edge int) vec {
	along := o[edge].Sub(o[edge-1])
	if o.curvesAt(corner) {
		along = o[corner+1].Sub(o[corner-1])
	}
	return vec{along[1], -along[0], 0}.Normalize()
}

func addQuad(mesh *scenes.Mesh, a, b, c, d vec) {
	first, normal := uint32(len(mesh.Positions)), c.Sub(a).Cross(d.Sub(b)).Normalize()
	mesh.Positions = append(mesh.Positions, a, b, c, d)
	mesh.Normals = append(mesh.Normals, normal, normal, normal, normal)
	mesh.Indices = append(mesh.Indices, first, first+1, first+2, first, first+2, first+3)
}

// column stands on the origin. Its square base and abacus are as wide as width.
func column(width, height float32, segments int) *scenes.Mesh {
	w, h := width, height
	return shapes.Merge(
		plinth(w, 0, 0.3*w),
		lathe(segments, outline{
			{0.46 * w, 0.3 * w}, {0.46 * w, 0.42 * w}, {0.33 * w, 0.58 * w}, {0.32 * w, 0.4 * h}, {0.27 * w, h - w},
			{0.35 * w, h - 0.94*w}, {0.28 * w, h - 0.86*w}, {0.32 * w, h - 0.5*w}, {0.49 * w, h - 0.2*w},
		}),
		plinth(1.12*w, h-0.2*w, h),
	)
}

// onion is the outline of a swelling, pointed dome on the origin, of radius 1.
func onion(steps int) outline {
	points := make(outline, steps+1)
	for i := range steps {
		t := float32(i) / float32(steps)
		angle := scalar.Lerp(-0.45, math.Pi/2, t)
		points[i] = mgl32.Vec2{cos(angle), 0.435 + sin(angle) + 0.3*t*t*t*t*t*t}
	}
	points[steps] = mgl32.Vec2{0, 1.8}
	return points
}

// rod is a tapering, open tube between two points.
func rod(from, to vec, fromRadius, toRadius float32, segments int) shapes.Part {
	along := to.Sub(from)
	tube := lathe(segments, outline{{fromRadius, 0}, {toRadius, along.Len()}})
	return moved(tube, at(from.Elem()).Mul4(mgl32.QuatBetweenVectors(up, along).Mat4()))
}
