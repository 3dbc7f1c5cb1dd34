// Package ibl prepares an environment for image-based lighting by the split-sum
// approximation, on the CPU.
//
// [Prefilter] works in three steps:
//
//  1. Resample the equirectangular map to a cube, which is the mirror level.
//  2. Sum that cube into a pyramid of patches. A patch keeps its flux, its solid
//     angle and the direction of its centre of brightness.
//  3. For each tile of each blurred level, choose patches that cover the sky
//     once and are small beside the scale on which the lobe varies there. Each
//     texel is the lobe-weighted mean of those few hundred patches.
//
// Nothing is sampled at random. Every texel counts all the light once, and a sun
// keeps its place however large its patch, so there is no noise and no ringing.
package ibl

import (
	"math"
	"math/bits"

	"driftview/scenes"
)

const (
	minCubeSize    = 64
	maxCubeSize    = 256
	roughestSize   = 8
	irradianceSize = 16
)

// Maps holds an environment's cube maps. A cube is six faces in Vulkan's order
// and orientation, each top row first, of RGBA half floats.
type Maps struct {
	// CubeSize is the width of a face of Specular[0].
	CubeSize int
	// Specular holds mip levels down to 8×8. Level i is prefiltered with GGX of
	// perceptual roughness i/(len−1).
	Specular [][]uint16
	// IrradianceSize is the width of a face of Irradiance.
	IrradianceSize int
	// Irradiance is the cosine-weighted mean radiance: irradiance over π.
	Irradiance []uint16
	// Scale turns a texel into radiance. It keeps a sun within half floats.
	Scale float32
}

// Prefilter builds the maps of env, which must have at least one pixel.
// Negative and NaN radiance counts as zero.
func Prefilter(env *scenes.Environment) *Maps {
	size := minCubeSize
	for size < maxCubeSize && 4*size < env.Width {
		size *= 2
	}
	mirror := cubeOf(shrink(env, 4*size, 2*size), size)
	scale := halfScale(mirror.peak())
	sky := newPyramid(mirror)

	maps := &Maps{CubeSize: size, IrradianceSize: irradianceSize, Scale: scale}
	maps.Specular = [][]uint16{mirror.halves(scale)}
	lastLevel := bits.Len(uint(size/roughestSize)) - 1
	for level := 1; level <= lastLevel; level++ {
		roughness := float32(level) / float32(lastLevel)
		maps.Specular = append(maps.Specular, sky.convolve(size>>level, roughness*roughness).halves(scale))
	}
	// At α = 1 GGX is uniform, which leaves only the cosine.
	maps.Irradiance = sky.convolve(irradianceSize, 1).halves(scale)
	return maps
}

// halfScale returns the power of two nearest to 1 that divides peak into
// [1, 2¹⁵), where half floats have room above it and precision below.
func halfScale(peak float32) float32 {
	_, exponent := math.Frexp(float64(peak))
	return float32(math.Ldexp(1, exponent-min(max(exponent, 1), 15)))
}
