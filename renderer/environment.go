package renderer

import (
	"sync"

	"github.com/x448/float16"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/lighting"
	"driftview/renderer/ibl"
	"driftview/scenes"
	"driftview/spirv"
)

var splitSumTable = sync.OnceValue(ibl.DFG)

// sheenTable is the split-sum table, which has the same size, with the sheen's albedo in blue.
var sheenTable = sync.OnceValue(func() (texels [][4]uint16) {
	splitSum := splitSumTable()
	for i, albedo := range lighting.SheenTable() {
		texels = append(texels, [4]uint16{splitSum[2*i], splitSum[2*i+1], float16.Fromfloat32(float32(albedo)).Bits()})
	}
	return texels
})

func newSheenTable(scope *gpu.Scope) (*gpu.Image, error) {
	desc := gpu.ImageDesc{Format: gpu.RGBA16F, Width: spirv.SheenTableSize, Height: spirv.SheenTableSize}
	return scope.NewTexture("sheen table", desc, gpu.Bytes(sheenTable()))
}

// environment is the image-based light. A scene without one has a scale of zero.
type environment struct {
	source                      *scenes.Environment
	specular, irradiance, table *gpu.Image
	scale                       float32
}

func newEnvironment(scope *gpu.Scope, source *scenes.Environment) (_ *environment, err error) {
	black := make([]uint16, 6*4)
	maps := &ibl.Maps{CubeSize: 1, Specular: [][]uint16{black}, IrradianceSize: 1, Irradiance: black}
	if source != nil {
		maps = ibl.Prefilter(source)
	}
	cube := func(name string, size int, levels ...[]uint16) (*gpu.Image, error) {
		texels := make([][]byte, len(levels))
		for i, level := range levels {
			texels[i] = gpu.Bytes(level)
		}
		return scope.NewTexture(name, gpu.ImageDesc{Format: gpu.RGBA16F, Width: size, Height: size, Levels: len(levels), Cube: true}, texels...)
	}
	e := &environment{source: source, scale: maps.Scale}
	if e.specular, err = cube("specular environment", maps.CubeSize, maps.Specular...); err != nil {
		return nil, err
	}
	if e.irradiance, err = cube("diffuse environment", maps.IrradianceSize, maps.Irradiance); err != nil {
		return nil, err
	}
	e.table, err = scope.NewTexture("split-sum table",
		gpu.ImageDesc{Format: gpu.RG16F, Width: ibl.DFGSize, Height: ibl.DFGSize}, gpu.Bytes(splitSumTable()))
	return e, err
}

func (e *environment) bindings(g *framegraph.Graph) framegraph.Bindings {
	return framegraph.Bindings{
		"specularCube":   g.ImportImage("specular environment", e.specular).Through(gpu.Trilinear),
		"irradianceCube": g.ImportImage("diffuse environment", e.irradiance).Through(gpu.Trilinear),
		"splitSumTable":  g.ImportImage("split-sum table", e.table).Through(gpu.Trilinear),
	}
}
