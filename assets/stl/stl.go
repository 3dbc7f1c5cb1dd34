// Package stl reads STL meshes, as text or binary. Facets are shaded flat from
// their corners, since the normals in these files are often zero or stale.
// Up is +Z, as in CAD programs and on printers.
package stl

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/plainmesh"
	"driftview/assets/internal/text"
	"driftview/internal/parallel"
	"driftview/scenes"
)

// A binary file is a comment, a count, and facets: a normal, three corners and two spare bytes.
const (
	commentSize = 80
	headerSize  = commentSize + 4
	facetSize   = 50
	vectorSize  = 12

	facetsPerJob = 1 << 14
	maxFacets    = 1 << 28
)

// textStart goes beyond "solid", with which many binary files start too.
var textStart = regexp.MustCompile(`(?i)^solid[^\r\n\x00]*[\r\n]\s*(facet\s|endsolid)`)

// Sniff reports whether data starts like an STL file. A binary one has no mark, so
// it is known by its size or, if that is off, by a first normal of unit length.
func Sniff(data []byte) bool {
	return isText(data) || len(data) >= headerSize+facetSize && facetCount(data) > 0 &&
		(hasBinarySize(data) || mgl32.Abs(vector(data[headerSize:]).Len()-1) < 1e-4)
}

func isText(data []byte) bool    { return !hasBinarySize(data) && textStart.Match(text.Start(data)) }
func facetCount(data []byte) int { return int(binary.LittleEndian.Uint32(data[commentSize:])) }

func hasBinarySize(data []byte) bool {
	return len(data) >= headerSize && len(data) == headerSize+facetSize*facetCount(data)
}

func vector(data []byte) (v mgl32.Vec3) {
	for axis := range v {
		v[axis] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*axis:]))
	}
	return v
}

// Decode reads what [Sniff] recognises. The result does not refer to data.
func Decode(data []byte) (*scenes.Scene, error) {
	scene, read := &scenes.Scene{Up: mgl32.Vec3{0, 0, 1}}, readBinary
	if isText(data) {
		read = readText
	}
	corners, err := read(data, scene)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(corners, func(corner mgl32.Vec3) bool { return !plainmesh.Finite(corner) }); i >= 0 {
		return nil, fmt.Errorf("facet %d has a corner that is not finite", i/3)
	}
	if len(corners) > 0 {
		mesh := &scenes.Mesh{Positions: corners, Indices: plainmesh.InOrder(len(corners)), Bounds: scenes.BoundsOf(corners)}
		scene.Instances = []scenes.Instance{{Mesh: mesh, Material: plainmesh.Matte(false), Transform: mgl32.Ident4()}}
	}
	return scene, nil
}

func readBinary(data []byte, scene *scenes.Scene) ([]mgl32.Vec3, error) {
	if len(data) < headerSize {
		return nil, errors.New("the STL file is truncated within its header")
	}
	count := facetCount(data)
	if present := (len(data) - headerSize) / facetSize; present < count {
		return nil, fmt.Errorf("the STL file is truncated: it has %d of %d facets", present, count)
	}
	if count > maxFacets {
		return nil, fmt.Errorf("the STL file has %d facets, and the limit is %d", count, maxFacets)
	}
	if bytes.Contains(data[:commentSize], []byte("COLOR=")) {
		scene.Warnf("an STL file's colours are ignored")
	}
	corners := make([]mgl32.Vec3, 3*count)
	parallel.Runs(count, facetsPerJob, func(first, end int) {
		for facet := first; facet < end; facet++ {
			for i := range 3 {
				corners[3*facet+i] = vector(data[headerSize+facet*facetSize+(1+i)*vectorSize:])
			}
		}
	})
	return corners, nil
}

func readText(data []byte, scene *scenes.Scene) ([]mgl32.Vec3, error) {
	pieces, err := text.Pieces(data)
	if err != nil {
		return nil, err
	}
	runs, errs := make([][]mgl32.Vec3, len(pieces)), make([]error, len(pieces))
	var unclosed atomic.Int64 // solids; a file may have several
	parallel.For(len(pieces), func(i int) {
		var run []mgl32.Vec3
		errs[i] = pieces[i].Statements(func(keyword []byte, rest text.Words) (err error) {
			switch {
			case bytes.EqualFold(keyword, []byte("vertex")):
				run = append(run, mgl32.Vec3{})
				_, err = rest.Floats(run[len(run)-1][:], 3)
			case bytes.EqualFold(keyword, []byte("solid")):
				unclosed.Add(1)
			case bytes.EqualFold(keyword, []byte("endsolid")):
				unclosed.Add(-1)
			}
			return err
		})
		runs[i] = run
	})
	if unclosed.Load() > 0 {
		scene.Warnf("the STL file has no endsolid, so it may be truncated")
	}
	corners := slices.Concat(runs...)
	switch {
	case cmp.Or(errs...) != nil:
		return nil, cmp.Or(errs...)
	case len(corners)%3 != 0:
		return nil, fmt.Errorf("the STL file is truncated or broken: its %d vertices do not make whole triangles", len(corners))
	}
	return corners, nil
}
