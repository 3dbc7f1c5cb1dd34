package shadows

import (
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
func newMap(camera scenes.Camera, tile tile) shadowMap {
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
	// The near planes of a cube's faces fit inside the emitter.
	camera.Near = min(max(light.Radius/float32(math.Sqrt(3)), 1e-6*reach), reach/2)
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

// shadedRegion encloses the receivers that a caster can put in shadow.
func shadedRegion(direction mgl32.Vec3, e extent) scenes.Bounds {
	receivers, casters := e.receivers, e.casters
	if direction.Y() >= 0 || casters.Empty() {
		return receivers // from below, the ground is a caster too
	}
	fall := direction.Mul((casters.Max.Y() - receivers.Min.Y()) / -direction.Y())
	region := casters.Union(scenes.Bounds{Min: casters.Min.Add(fall), Max: casters.Max.Add(fall)})
	for axis := range 3 {
		region.Min[axis], region.Max[axis] = max(region.Min[axis], receivers.Min[axis]), min(region.Max[axis], receivers.Max[axis])
	}
	return region
}

func appendCascades(maps []shadowMap, light *scenes.Light, view scenes.View, e extent, l layout, row int) []shadowMap {
	region := shadedRegion(light.Direction, e)
	slack := 0.001 * region.Radius()
	region = region.Grown(slack)
	nearest, farthest := view.SeenDepths(region)
	if farthest < nearest {
		return maps
	}
	count, end := 1, farthest
	for !view.Orthographic && count < maxCascades && end/cascadeRatio > 1.5*nearest {
		count, end = count+1, end/cascadeRatio
	}

	camera := scenes.Camera{}.Aimed(light.Direction, mgl32.Vec3{0, 1, 0})
	toLight := camera.View(1, 1).Rotation
	fromEye := toLight.Mat4().Mul4(mgl32.Translate3D(view.Position.Mul(-1).Elem()))
	all := region.Transformed(fromEye)
	for range count {
		if seen := view.Seen(region, nearest, end, toLight); !seen.Empty() {
			center, size := seen.Center(), seen.Size()
			center[2] = all.Min.Z() - 2*slack
			camera.Position = view.Position.Add(toLight.Transpose().Mul3x1(center))
			camera.OrthoHeight, camera.Near, camera.Far = max(size.X(), size.Y(), slack), slack, all.Size().Z()+3*slack
			maps = append(maps, newMap(camera, l.cascade(row, maxCascades-count)))
		}
		nearest, end, count = end, end*cascadeRatio, count-1
	}
	return maps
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
