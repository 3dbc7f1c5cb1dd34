package shadows

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/gpuview"
	"driftview/scenes"
	"driftview/spirv"
)

const (
	// maxSpotAngle is the widest half-angle at which one map beats a cube's faces.
	maxSpotAngle = 60 * math.Pi / 180
	// cascadeRatio is how much farther each cascade reaches than the one before.
	cascadeRatio = 4
)

// cubeDirections is in the order that chooseShadowView expects.
var cubeDirections = [spirv.ShadowCubeFaces]mgl32.Vec3{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}

// newMap fits the camera's view within the tile's margin.
func newMap(camera scenes.Camera, tile image.Rectangle) shadowMap {
	view := camera.View(tile.Dx(), tile.Dy())
	shrink := 1 - 2*spirv.ShadowMargin/float32(tile.Dx())
	view.Fx, view.Fy = view.Fx*shrink, view.Fy*shrink
	return shadowMap{view: view, tile: tile}
}

func appendLocalMaps(maps []shadowMap, light *scenes.Light, casters scenes.Bounds, l layout, slot int) []shadowMap {
	camera := scenes.Camera{Position: light.Position, Far: light.Range}
	reach := light.Position.Sub(casters.Center()).Len() + casters.Radius()
	if light.Range > 0 {
		reach = min(reach, light.Range)
	}
	camera.Near = min(max(light.Radius, 1e-4*reach), reach/2)
	up := mgl32.Vec3{0, 1, 0}
	if light.Kind == scenes.SpotLight && light.OuterCone <= maxSpotAngle {
		camera.YFov = 2 * max(light.OuterCone, 1e-3)
		return append(maps, newMap(camera.Aimed(light.Direction, up), l.spot(slot)))
	}
	camera.YFov = math.Pi / 2
	for face, direction := range cubeDirections {
		maps = append(maps, newMap(camera.Aimed(direction, up), l.face(slot, face)))
	}
	return maps
}

func appendCascades(maps []shadowMap, light *scenes.Light, view scenes.View, casters scenes.Bounds, l layout, row int) []shadowMap {
	nearest, farthest := view.DepthRange(casters)
	if nearest = max(nearest, view.Near); view.Far > 0 {
		farthest = min(farthest, view.Far)
	}
	if farthest < nearest {
		return maps
	}
	count, end := 1, farthest
	for !view.Orthographic && count < maxCascades && end/cascadeRatio > 1.5*nearest {
		count, end = count+1, end/cascadeRatio
	}

	camera := scenes.Camera{}.Aimed(light.Direction, mgl32.Vec3{0, 1, 0})
	toLight := camera.View(1, 1).Rotation
	all := casters.Transformed(toLight.Mat4())
	slack := 0.01 * all.Radius()
	camera.Near, camera.Far = slack, all.Size().Z()+3*slack
	for cascade := range count {
		seen := frustumPart(view, nearest, end, toLight)
		var center mgl32.Vec3
		camera.OrthoHeight = 1e-6 * slack
		for axis := range 2 {
			low, high := max(seen.Min[axis], all.Min[axis]), min(seen.Max[axis], all.Max[axis])
			center[axis], camera.OrthoHeight = (low+high)/2, max(camera.OrthoHeight, high-low)
		}
		center[2] = all.Min.Z() - 2*slack
		camera.Position = toLight.Transpose().Mul3x1(center)
		maps = append(maps, newMap(camera, l.cascade(row, cascade)))
		nearest, end = end, end*cascadeRatio
	}
	return maps
}

// frustumPart encloses the view between two depths, after a rotation of the world.
func frustumPart(view scenes.View, near, far float32, rotation mgl32.Mat3) scenes.Bounds {
	part := scenes.EmptyBounds()
	pixels := scenes.Bounds{Min: mgl32.Vec3{0, 0, near}, Max: mgl32.Vec3{float32(view.Width), float32(view.Height), far}}
	for _, corner := range pixels.Corners() {
		part = part.Include(rotation.Mul3x1(view.Unproject(corner.X(), corner.Y(), corner.Z())))
	}
	return part
}

func (m shadowMap) pack() spirv.ShadowView {
	camera := gpuview.Camera(m.view)
	right, down, forward := m.view.Rotation.Rows()
	w := forward.Vec4(0)
	if m.view.Orthographic {
		w = mgl32.Vec4{0, 0, 0, 1}
	}
	// The filter reads two pixels to each side.
	area := m.tile.Inset(spirv.ShadowMargin / 2)
	return spirv.ShadowView{
		PixelX:    right.Mul(m.view.Fx).Vec4(0).Add(w.Mul(float32(m.tile.Min.X) + m.view.Cx)),
		PixelY:    down.Mul(m.view.Fy).Vec4(0).Add(w.Mul(float32(m.tile.Min.Y) + m.view.Cy)),
		Depth:     forward.Mul(camera.DepthScale).Vec4(camera.DepthBias),
		W:         w,
		Area:      [4]float32{float32(area.Min.X), float32(area.Min.Y), float32(area.Max.X), float32(area.Max.Y)},
		Origin:    m.view.Position,
		TexelSize: 1 / m.view.Fx,
	}
}
