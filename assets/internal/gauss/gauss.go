// Package gauss holds what the splat readers share: the activations that turn
// stored values into a splat, and the way from a file's splats to a scene.
package gauss

import (
	"math"
	"sort"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// Down is the up direction of a trainer's frame: X right, Y down and Z forward.
var Down = mgl32.Vec3{0, -1, 0}

// Capture is a cloud as its file describes it. Its SHDegree may be above
// [scenes.MaxSHDegree], but Read fills only the bands that a splat has room for.
type Capture struct {
	scenes.SplatCloud
	// Flat marks 2D Gaussians, whose third scale means nothing.
	Flat bool
}

// SHCount is the number of coefficients that are read from a file of that degree.
func SHCount(storedDegree int) int { return scenes.SHCount(min(storedDegree, scenes.MaxSHDegree)) }

// Scene places the capture in a trainer's frame, and warns of what is approximated.
func (c Capture) Scene(transform mgl32.Mat4) *scenes.Scene {
	scene, cloud := &scenes.Scene{Up: Down}, c.SplatCloud
	if cloud.Count == 0 {
		scene.Warnf("the file holds no splats")
		return scene
	}
	if cloud.SHDegree > scenes.MaxSHDegree {
		scene.Warnf("the splats have SH degree %d; bands above %d are dropped", cloud.SHDegree, scenes.MaxSHDegree)
		cloud.SHDegree = scenes.MaxSHDegree
	}
	if c.Flat {
		scene.Warnf("2D Gaussians are approximated by splats of no thickness")
		cloud.Read = func(first int, chunk []scenes.Splat) {
			c.Read(first, chunk)
			for i := range chunk {
				chunk[i].Scale[2] = 0
			}
		}
	}
	scene.Splats = []scenes.SplatObject{{Cloud: &cloud, Transform: transform}}
	return scene
}

// Join serves several clouds as one, at the highest of their degrees.
func Join(parts []scenes.SplatCloud) scenes.SplatCloud {
	var whole scenes.SplatCloud
	ends := make([]int, len(parts))
	for i, part := range parts {
		whole.Count += part.Count
		whole.SHDegree = max(whole.SHDegree, part.SHDegree)
		ends[i] = whole.Count
	}
	whole.Read = func(first int, chunk []scenes.Splat) {
		for i := sort.SearchInts(ends, first+1); len(chunk) > 0; i++ {
			part, piece := &parts[i], chunk[:min(len(chunk), ends[i]-first)]
			part.Read(first-(ends[i]-part.Count), piece)
			if part.SHDegree < whole.SHDegree {
				for j := range piece {
					clear(piece[j].SH[SHCount(part.SHDegree):])
				}
			}
			first, chunk = first+len(piece), chunk[len(piece):]
		}
	}
	return whole
}

// Table gives the value that each byte stands for.
type Table [256]float32

// NewTable calls value with each byte.
func NewTable(value func(b float64) float64) *Table {
	var table Table
	for b := range table {
		table[b] = float32(value(float64(b)))
	}
	return &table
}

// Set fills v from the first three bytes.
func (t *Table) Set(v *mgl32.Vec3, bytes []byte) {
	v[2], v[1], v[0] = t[bytes[2]], t[bytes[1]], t[bytes[0]]
}

// Unit spreads the bytes from 0 to 1.
var Unit = NewTable(func(b float64) float64 { return b / math.MaxUint8 })
