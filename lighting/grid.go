package lighting

import (
	"math"

	"driftview/internal/gpu"
	"driftview/scenes"
	"driftview/spirv"
)

// grid is the slabs of one mode and picture size. The shaders' grid.glsl is its twin.
type grid struct{ spirv.LightGrid }

// maxSliceSpan bounds the ratio of the last slice's start to the first slice's
// end, so that lights around the camera do not spread the slices thin.
const maxSliceSpan = 256

func newGrid(set *Set, config Config, width, height int) grid {
	g := grid{spirv.LightGrid{
		LocalLights:       uint32(set.locals),
		DirectionalLights: uint32(len(set.lights) - set.locals),
		Words:             4 * uint32(gpu.DivCeil(set.locals, 128)),
		Mode:              shaderModes[config.Mode],
		TileCapacity:      uint32(config.TileCapacity),
	}}
	switch config.Mode {
	case Tiled:
		g.CellShift = spirv.LightTileShift
	case Clustered:
		g.CellShift, g.Slices = spirv.LightCellShift, spirv.LightSlices
	default:
		return g
	}
	g.Columns, g.Rows = uint32(gpu.DivCeil(width, 1<<g.CellShift)), uint32(gpu.DivCeil(height, 1<<g.CellShift))
	return g
}

// fit spreads the slices over the depths at which the view has lights.
func (g *grid) fit(view scenes.View, reach scenes.Bounds) {
	g.Near, g.Far = view.Near, view.Far
	if view.Far == 0 {
		g.Far = spirv.LightEndless
	}
	start, end := 1.0, 2.0
	if !reach.Empty() {
		nearest, farthest := view.DepthRange(reach)
		start, end = float64(max(nearest, g.Near)), float64(min(farthest, g.Far))
	}
	if view.Orthographic {
		end = max(end, start+0.01*math.Abs(start)+1e-12)
	} else {
		start = max(start, end/maxSliceSpan)
		start, end = math.Log2(start), math.Log2(max(end, 2*start))
	}
	scale := spirv.LightSlices / (end - start)
	g.SliceScale, g.SliceBias = float32(scale), float32(-start*scale)
}

func (g *grid) sliceStart(slice int, orthographic bool) float32 {
	x := (float32(slice) - g.SliceBias) / g.SliceScale
	if orthographic {
		return x
	}
	return float32(math.Exp2(float64(x)))
}

func (g *grid) columnSlab(column int) int { return spirv.LightViewSlabs + column }
func (g *grid) rowSlab(row int) int       { return g.columnSlab(int(g.Columns)) + row }
func (g *grid) sliceSlab(slice int) int   { return g.rowSlab(int(g.Rows)) + slice }
func (g *grid) slabs() int                { return g.sliceSlab(int(g.Slices)) }

func (g *grid) maskBytes() int { return 4 * g.slabs() * int(g.Words) }

func (g *grid) tileBytes() int {
	if g.Mode != spirv.LightModeTiled {
		return 0
	}
	return 4 * int(g.Columns) * int(g.Rows) * int(g.TileCapacity+1)
}
