// Package splattest holds what the tests of the splat readers share.
package splattest

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/internal/parallel"
	"driftview/scenes"
)

// The ranges of [Random]'s values.
const (
	MaxPosition = 2
	MinLogScale = -6
	MaxLogScale = -1
	MaxSH       = 0.95
)

// Decoder reads a file's bytes.
type Decoder func(data []byte) (*scenes.Scene, error)

// Random makes splats with all bands of SH.
func Random(seed uint64, count int) []scenes.Splat {
	random := rand.New(rand.NewPCG(seed, 0))
	vector := func(limit float32) (v mgl32.Vec3) {
		for axis := range v {
			v[axis] = limit * (2*random.Float32() - 1)
		}
		return v
	}
	splats := make([]scenes.Splat, count)
	for i := range splats {
		s := &splats[i]
		s.Position, s.Opacity = vector(MaxPosition), 0.02+0.96*random.Float32()
		s.Rotation = mgl32.Quat{W: vector(1)[0], V: vector(1)}.Normalize()
		for axis := range s.Scale {
			s.Scale[axis] = float32(math.Exp(MinLogScale + (MaxLogScale-MinLogScale)*random.Float64()))
		}
		for k := range s.SH {
			s.SH[k] = vector(MaxSH)
		}
	}
	return splats
}

// Draw makes from 1 to most random splats.
func Draw(t *rapid.T, most int) []scenes.Splat {
	return Random(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, most).Draw(t, "count"))
}

// Quantize spreads the values from least to most over the whole numbers up to top.
func Quantize(value, least, most float32, top uint32) uint32 {
	return uint32(math.Round(float64(mgl32.Clamp((value-least)/(most-least), 0, 1)) * float64(top)))
}

// Log is the natural logarithm.
func Log(value float32) float32 { return float32(math.Log(float64(value))) }

// WXYZ lists a splat's quaternion.
func WXYZ(s scenes.Splat) [4]float32 {
	return [4]float32{s.Rotation.W, s.Rotation.V[0], s.Rotation.V[1], s.Rotation.V[2]}
}

// RGBA is a splat's base colour and opacity in bytes.
func RGBA(s scenes.Splat) []byte {
	var rgba []byte
	for _, k := range s.SH[0] {
		rgba = append(rgba, byte(Quantize(0.5+scenes.SHC0*k, 0, 1, 255)))
	}
	return append(rgba, byte(Quantize(s.Opacity, 0, 1, 255)))
}

// SmallestThree leaves out a quaternion's largest component, after making it positive.
func SmallestThree(q [4]float32) (omitted uint32, others []float32) {
	for i := range q {
		if mgl32.Abs(q[i]) > mgl32.Abs(q[omitted]) {
			omitted = uint32(i)
		}
	}
	for i, component := range q {
		if uint32(i) != omitted {
			others = append(others, component*float32(math.Copysign(1, float64(q[omitted]))))
		}
	}
	return omitted, others
}

// ReadAll decodes a file, and reads its splats in odd pieces at once, over stale values.
func ReadAll(t rapid.TB, decode Decoder, data []byte) (*scenes.Scene, []scenes.Splat) {
	t.Helper()
	scene, err := decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return scene, Splats(scene)
}

// Splats reads all of a scene's splats. Bands that a cloud lacks are zero.
func Splats(scene *scenes.Scene) (all []scenes.Splat) {
	for _, object := range scene.Splats {
		splats := slices.Repeat(Random(0, 1), object.Cloud.Count)
		parallel.Runs(len(splats), 7, func(first, end int) { object.Cloud.Read(first, splats[first:end]) })
		all = append(all, Cut(splats, object.Cloud.SHDegree)...)
	}
	return all
}

// Cut clears the bands above degree, in place.
func Cut(splats []scenes.Splat, degree int) []scenes.Splat {
	for i := range splats {
		clear(splats[i].SH[scenes.SHCount(min(degree, scenes.MaxSHDegree)):])
	}
	return splats
}

// Tolerance is how far each component may be off. Scale's is relative.
type Tolerance struct{ Position, Scale, Rotation, Opacity, Color, SH float32 }

// Exact allows for the rounding of floats.
var Exact = Tolerance{1e-6, 1e-5, 1e-6, 1e-6, 1e-5, 1e-6}

// Expect fails the test unless the splats agree. A quaternion equals its negative.
func Expect(t rapid.TB, got, want []scenes.Splat, within Tolerance) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d splats, want %d", len(got), len(want))
	}
	for i, w := range want {
		g := got[i]
		check := func(what string, got, want, tolerance float32) {
			if near := mgl32.Abs(got-want) <= tolerance; !near {
				t.Fatalf("splat %d: %s is %v, want %v ± %v", i, what, got, want, tolerance)
			}
		}
		if g.Rotation.Dot(w.Rotation) < 0 {
			g.Rotation = g.Rotation.Scale(-1)
		}
		check("opacity", g.Opacity, w.Opacity, within.Opacity)
		check("rotation", g.Rotation.W, w.Rotation.W, within.Rotation)
		for c := range 3 {
			check("position", g.Position[c], w.Position[c], within.Position)
			check("scale", g.Scale[c], w.Scale[c], within.Scale*w.Scale[c])
			check("rotation", g.Rotation.V[c], w.Rotation.V[c], within.Rotation)
			check("colour", g.SH[0][c], w.SH[0][c], within.Color)
			for k := 1; k < len(w.SH); k++ {
				check("SH", g.SH[k][c], w.SH[k][c], within.SH)
			}
		}
	}
}

// ExpectError fails the test unless decoding gives an error that mentions cause.
func ExpectError(t testing.TB, decode Decoder, data []byte, cause string) {
	t.Helper()
	if _, err := decode(data); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got error %v, want %q", err, cause)
	}
}

// ExpectTruncationsFail cuts a file at every length.
func ExpectTruncationsFail(t testing.TB, decode Decoder, data []byte) {
	t.Helper()
	ReadAll(t, decode, data)
	for size := range data {
		if _, err := decode(data[:size:size]); err == nil {
			t.Fatalf("no error for %d of %d bytes", size, len(data))
		}
	}
}
