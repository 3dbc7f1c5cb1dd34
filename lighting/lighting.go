// Package lighting keeps a scene's lights on the GPU and finds, for each part of
// the view, the lights that can reach it.
//
// A cell of the view is the meeting of three slabs: a column of pixels, a row of
// pixels and a slice of depth. A light is tested against a slab's two planes,
// not against each cell, so the work is the sum of the grid's sides rather than
// their product, and the table has a fixed size and cannot overflow:
//
//  1. On upload, lights are put in the order of a k-d tree, so that neighbours share
//     a word of a bitmask. That order is also the one in which every mode sums them.
//  2. One dispatch writes a mask for each slab, with a bit for each light whose
//     sphere, or whose cone's part of it, touches the slab.
//  3. A shader ANDs three masks to get a cell's list. In [Forward] they are the
//     three slabs of the whole view, which is the frustum cull; in [Clustered]
//     those of a 32-pixel cell in one of 24 exponential slices.
//  4. [Tiled] adds a dispatch that turns the masks of each 16-pixel tile into a
//     list of ids. A tile that overflows is shaded as in Forward.
//  5. In compute shading, each subgroup narrows its clusters' lists to the lights
//     that reach the box around its own surface points.
//
// Every step only drops lights that add exactly nothing, so all modes give the
// same bytes. [OnCPU] does step 2 in Go, and [Reference] is the shading in Go.
package lighting

import "driftview/spirv"

// Mode picks the list of lights that a surface point is shaded from.
type Mode uint8

// The lighting modes.
const (
	// Auto picks one of the others by a fixed rule, measured to be near the fastest.
	Auto Mode = iota
	// Forward takes every light in the frustum. It is the ground truth.
	Forward
	// Tiled takes the lights of a 16-pixel tile at any depth.
	Tiled
	// Clustered takes the lights of a 32-pixel tile within a slice of depth.
	Clustered
)

func (m Mode) String() string { return [...]string{"auto", "forward", "tiled", "clustered"}[m] }

var shaderModes = [...]uint32{Forward: spirv.LightModeForward, Tiled: spirv.LightModeTiled, Clustered: spirv.LightModeClustered}

// Binner is where lights are sorted into slabs.
type Binner uint8

// The binners. Both give the same picture.
const (
	OnGPU Binner = iota
	OnCPU
)

func (b Binner) String() string { return [...]string{"gpu", "cpu"}[b] }

// Limits, which are set above what scenes bring.
const (
	MaxLights            = 1 << 20
	MaxDirectionalLights = 1024
	MaxTileCapacity      = 1024
)

// DefaultTileCapacity is the usual length of a Forward+ tile's list.
const DefaultTileCapacity = 64

// Config says how lights are assigned.
type Config struct {
	Mode   Mode
	Binner Binner
	// TileCapacity is the most lights that a tile lists in Tiled mode.
	TileCapacity int
}
