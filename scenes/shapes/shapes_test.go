package shapes

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/scenes"
)

// measure checks what holds for every mesh, and returns its signed volume and its area.
func measure(t rapid.TB, mesh *scenes.Mesh) (volume, area float64) {
	t.Helper()
	if n := len(mesh.Positions); len(mesh.Normals) != n || len(mesh.UVs[0]) != n {
		t.Fatalf("%d positions, %d normals, %d UVs", n, len(mesh.Normals), len(mesh.UVs[0]))
	}
	for corners := range slices.Chunk(mesh.Indices, 3) {
		a, b, c := mesh.Positions[corners[0]], mesh.Positions[corners[1]], mesh.Positions[corners[2]]
		face := b.Sub(a).Cross(c.Sub(a))
		volume += float64(a.Dot(face)) / 6
		area += float64(face.Len()) / 2
		for _, corner := range corners {
			normal, uv := mesh.Normals[corner], mesh.UVs[0][corner]
			if !(normal.Dot(face) > 0) || mgl32.Abs(normal.Len()-1) > 1e-5 {
				t.Fatalf("normal %v on a triangle that faces %v", normal, face)
			}
			if !(min(uv[0], uv[1]) >= 0 && max(uv[0], uv[1]) <= 1) {
				t.Fatalf("UV %v is outside the image", uv)
			}
		}
		uvs := mesh.UVs[0]
		if mgl32.Mat2FromCols(uvs[corners[1]].Sub(uvs[corners[0]]), uvs[corners[2]].Sub(uvs[corners[0]])).Det() == 0 {
			t.Fatalf("triangle %v has no area in the image", corners)
		}
	}
	return volume, area
}

// requireClosed wants every edge to be crossed equally often in both directions.
func requireClosed(t rapid.TB, mesh *scenes.Mesh) {
	t.Helper()
	edges := map[[2]mgl32.Vec3]int{}
	for corners := range slices.Chunk(mesh.Indices, 3) {
		for i := range 3 {
			edges[[2]mgl32.Vec3{mesh.Positions[corners[i]], mesh.Positions[corners[(i+1)%3]]}]++
		}
	}
	for edge, count := range edges {
		if edges[[2]mgl32.Vec3{edge[1], edge[0]}] != count {
			t.Fatalf("edge %v is open", edge)
		}
	}
}

func requireNear(t rapid.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %g, want %g", what, got, want)
	}
}

func TestShapesMatchTheirFormulas(t *testing.T) {
	const pi = math.Pi
	for name, test := range map[string]struct {
		mesh         *scenes.Mesh
		volume, area float64
		height       float32
	}{
		"plane":           {Plane(), 0, 1, 0},
		"box":             {Box(), 1, 6, 1},
		"sphere":          {Sphere(128), pi / 6, pi, 1},
		"cylinder":        {Cylinder(128), pi / 4, 1.5 * pi, 1},
		"cone":            {Cone(128), pi / 12, pi / 4 * (1 + math.Sqrt(5)), 1},
		"torus":           {Torus(0.1, 128), 2 * pi * pi * 0.4 * 0.01, 4 * pi * pi * 0.4 * 0.1, 0.2},
		"torus, holeless": {Torus(0.25, 128), 2 * pi * pi / 64, pi * pi / 4, 0.5},
	} {
		t.Run(name, func(t *testing.T) {
			volume, area := measure(t, test.mesh)
			requireNear(t, "volume", volume, test.volume, 0.003*test.volume)
			requireNear(t, "area", area, test.area, 0.003*test.area)
			if test.volume > 0 {
				requireClosed(t, test.mesh)
			}
			corner := mgl32.Vec3{0.5, test.height / 2, 0.5}
			if box := test.mesh.Bounds; box.Max.Sub(corner).Len()+box.Min.Add(corner).Len() > 1e-6 {
				t.Errorf("bounds %v, want ±%v", box, corner)
			}
		})
	}
}

func TestCoarseShapesAreSolid(t *testing.T) {
	for segments := range 12 {
		for _, mesh := range []*scenes.Mesh{Sphere(segments), Cylinder(segments), Cone(segments), Torus(0.1, segments)} {
			requireClosed(t, mesh)
			if volume, _ := measure(t, mesh); volume <= 0 {
				t.Errorf("%d segments: volume %g", segments, volume)
			}
		}
	}
}

func TestSmoothNormalsAreThoseOfTheCurve(t *testing.T) {
	sphere := Sphere(16)
	for i, position := range sphere.Positions {
		requireNear(t, "sphere normal error", float64(sphere.Normals[i].Sub(position.Mul(2)).Len()), 0, 1e-5)
	}
	torus := Torus(0.1, 16)
	for i, position := range torus.Positions {
		core := mgl32.Vec3{position[0], 0, position[2]}.Normalize().Mul(0.4)
		requireNear(t, "torus normal error", float64(torus.Normals[i].Sub(position.Sub(core).Mul(10)).Len()), 0, 1e-5)
	}
}

func TestCreasesStaySharp(t *testing.T) {
	for _, normal := range Cylinder(16).Normals {
		if up := mgl32.Abs(normal[1]); up != 0 && up != 1 {
			t.Fatalf("normal %v is neither the wall's nor a cap's", normal)
		}
	}
}

func TestImagesReadUprightFromTheFront(t *testing.T) {
	for _, mesh := range []*scenes.Mesh{Box(), Sphere(16)} {
		for i, position := range mesh.Positions {
			offset := mesh.UVs[0][i].Sub(mgl32.Vec2{0.5, 0.5})
			if mesh.Normals[i][2] > 0.5 && (offset[0]*position[0] < -1e-6 || offset[1]*position[1] > 1e-6) {
				t.Errorf("%v has UV %v", position, mesh.UVs[0][i])
			}
		}
	}
}

func TestLatheIsAStackOfFrustums(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		segments := rapid.IntRange(3, 24).Draw(t, "segments")
		radii := rapid.SliceOfN(rapid.Float32Range(0.1, 1), 2, 8).Draw(t, "radii")
		polygon := float64(segments) / 2 * math.Sin(2*math.Pi/float64(segments))
		profile, want := []ProfilePoint{{}, {}}, 0.0 // a repeated point is harmless
		for i, radius := range radii {
			profile = append(profile, ProfilePoint{Radius: radius, Y: float32(i), Smooth: rapid.Bool().Draw(t, "smooth")})
			if i > 0 {
				below := radii[i-1]
				want += polygon * float64(below*below+below*radius+radius*radius) / 3
			}
		}
		mesh := Lathe(append(profile, ProfilePoint{Y: float32(len(radii) - 1)}), segments)
		requireClosed(t, mesh)
		volume, _ := measure(t, mesh)
		requireNear(t, "volume", volume, want, 1e-4*want)
	})
}

func TestMergeKeepsPartsOutwardUnderAnyTransform(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		factor := rapid.OneOf(rapid.Float32Range(0.2, 4), rapid.Float32Range(-4, -0.2))
		scale := mgl32.Scale3D(factor.Draw(t, "x"), factor.Draw(t, "y"), factor.Draw(t, "z"))
		transform := mgl32.Translate3D(9, 0, 0).Mul4(scale).Mul4(mgl32.HomogRotate3DZ(factor.Draw(t, "angle")))
		mesh := Merge(Part{Box(), mgl32.Ident4()}, Part{Box(), transform})
		requireClosed(t, mesh)
		volume, _ := measure(t, mesh)
		requireNear(t, "volume", volume, 1+math.Abs(float64(scale.Det())), 1e-3)
		for corners := range slices.Chunk(mesh.Indices, 3) {
			edge := mesh.Positions[corners[1]].Sub(mesh.Positions[corners[0]])
			requireNear(t, "normal along an edge", float64(mesh.Normals[corners[0]].Dot(edge)), 0, 1e-4)
		}
	})
}
