package ply

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/assets/internal/plainmesh"
	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

const quadText = `ply
format ascii 1.0
element vertex 4
property float x
property float y
property float z
property float nx
property float ny
property float nz
property float s
property float t
property uchar red
property uchar green
property uchar blue
element face 1
property uchar flags
property list uchar int vertex_indices
end_header
0 0 0  0 0 2  0 0.25  255 188 0
1 0 0  0 0 1  1 0  0 0 0
1 1 0  0 0 1  1 1  0 0 0
0 1 0  0 0 1  0 1  0 0 0
9 4 0 1 2 3
`

// binaryTriangle has its face before its vertices.
func binaryTriangle() []byte {
	data := []byte("ply\nformat binary_big_endian 1.0\nelement face 1\nproperty list uchar ushort vertex_index\n" +
		"element vertex 3\nproperty float x\nproperty float y\nproperty float z\nend_header\n\x03\x00\x02\x00\x00\x00\x01")
	data, _ = binary.Append(data, binary.BigEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0})
	return data
}

func TestMeshAttributes(t *testing.T) {
	scene, _ := decodeAll(t, []byte(quadText))
	mesh, material := scene.Instances[0].Mesh, scene.Instances[0].Material
	if !slices.Equal(mesh.Indices, []uint32{0, 1, 2, 0, 2, 3}) || mesh.Bounds.Max != (mgl32.Vec3{1, 1, 0}) ||
		mesh.Normals[0] != (mgl32.Vec3{0, 0, 1}) || mesh.UVs[0][0] != (mgl32.Vec2{0, 0.75}) ||
		mesh.Colors[0].Sub(mgl32.Vec4{1, 0.50289, 0, 1}).Len() > 1e-4 {
		t.Errorf("got %+v", mesh)
	}
	if material.Metallic != 0 || material.Roughness != 1 || !material.DoubleSided || material.BaseColor[0] != 1 ||
		scene.Up != (mgl32.Vec3{}) || len(scene.Warnings) != 0 {
		t.Errorf("got %+v in %+v", material, scene)
	}
}

func TestBinaryMesh(t *testing.T) {
	scene, _ := decodeAll(t, binaryTriangle())
	if mesh := scene.Instances[0].Mesh; !slices.Equal(mesh.Indices, []uint32{2, 0, 1}) || mesh.Positions[2][1] != 1 || mesh.Normals != nil {
		t.Errorf("got %+v", mesh)
	}
	splattest.ExpectTruncationsFail(t, Decode, binaryTriangle())
}

func TestMeshFaults(t *testing.T) {
	for _, c := range [][3]string{
		{"2 3\n", "2 4\n", "vertex 4 does not exist"},
		{"2 3\n", "2 -1\n", "-1 is not the index"},
		{"\n1 1 0", "\n1 nan 0", "row 3 of 4: the position is not finite"},
		{"vertex_indices", "corners", `"vertex_indices"`},
	} {
		splattest.ExpectError(t, Decode, []byte(strings.Replace(quadText, c[0], c[1], 1)), c[2])
	}
	for _, c := range [][3]string{
		{"0 0 2", "0 0 0", "shaded flat"},
		{"4 0 1 2 3", "2 0 1", "fewer than three"},
		{"element", "comment TextureFile a.png\nelement", "texture files"},
	} {
		if scene, _ := decodeAll(t, []byte(strings.Replace(quadText, c[0], c[1], 1))); len(scene.Warnings) != 1 || !strings.Contains(scene.Warnings[0], c[2]) {
			t.Errorf("got warnings %q, want %q", scene.Warnings, c[2])
		}
	}
}

// Triangles that overlap or flip would add up to more than the polygon's area.
func TestConcavePolygonsKeepTheirArea(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		radii := rapid.SliceOfN(rapid.Float64Range(0.1, 1), 3, 20).Draw(t, "radii")
		step := 2 * math.Pi / float64(len(radii))
		var positions []mgl32.Vec3
		var corners []uint32
		var got, want float64
		for i, radius := range radii {
			sin, cos := math.Sincos(step * float64(i))
			positions, corners = append(positions, mgl32.Vec3{float32(radius * cos), 1, float32(radius * sin)}), append(corners, uint32(i))
			want += radius * radii[(i+1)%len(radii)] * math.Sin(step) / 2
		}
		triangles := plainmesh.AppendPolygon(nil, corners, positions)
		for c := range slices.Chunk(triangles, 3) {
			got += float64(positions[c[1]].Sub(positions[c[0]]).Cross(positions[c[2]].Sub(positions[c[0]])).Len()) / 2
		}
		if len(triangles) != 3*(len(radii)-2) || math.Abs(got-want) > 1e-4 {
			t.Fatalf("%d triangles have area %v, want %v", len(triangles)/3, got, want)
		}
	})
}

func TestTextKeepsItsOrderAcrossBlocks(t *testing.T) {
	const count = 3*blockRows + 5
	text := fmt.Appendf(nil, "ply\nformat ascii 1.0\nelement vertex %d\nproperty float x\nproperty float y\nproperty uchar z\n"+
		"element face %[1]d\nproperty list uchar int vertex_indices\nend_header\n", count)
	want := scenes.Mesh{}
	for i := range count {
		text, want.Positions = fmt.Appendf(text, "%d\t0.5 7 \r\n\n", i), append(want.Positions, mgl32.Vec3{float32(i), 0.5, 7})
	}
	for i := range uint32(count) {
		text, want.Indices = fmt.Appendf(text, "3 0 1 %d\n", i), append(want.Indices, 0, 1, i)
	}
	scene, _ := decodeAll(t, text)
	if mesh := scene.Instances[0].Mesh; !slices.Equal(mesh.Positions, want.Positions) || !slices.Equal(mesh.Indices, want.Indices) {
		t.Error("the mesh differs")
	}
	splattest.ExpectError(t, Decode, []byte(strings.ReplaceAll(string(text), "500\t", "x\t")), "row 501 of")
}

func TestRealMeshes(t *testing.T) {
	for name, want := range map[string]int{"Wuson": 3732, "cube_binary": 12, "cube_uv": 12} {
		if scene, _ := decodeAll(t, readData(t, "mesh/"+name+".ply")); scene.TriangleCount() != want || len(scene.Warnings) > 0 {
			t.Errorf("%s: got %d triangles and warnings %q", name, scene.TriangleCount(), scene.Warnings)
		}
	}
}
