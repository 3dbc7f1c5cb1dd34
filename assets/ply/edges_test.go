package ply

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/scenes/colormap"
)

// textFile takes each element as "NAME: TYPE PROPERTY, ...; ROW; ...".
func textFile(elements ...string) []byte {
	header, body := "ply\nformat ascii 1.0\n", ""
	for _, element := range elements {
		name, rest, _ := strings.Cut(element, ": ")
		parts := strings.Split(rest, "; ")
		header += fmt.Sprintf("element %s %d\nproperty %s\n", name, len(parts)-1, strings.ReplaceAll(parts[0], ", ", "\nproperty "))
		body += strings.Join(parts[1:], "\n") + "\n"
	}
	return []byte(header + "end_header\n" + body)
}

const (
	xyz     = "vertex: float x, float y, float z"
	rgb     = ", uchar red, uchar green, uchar blue"
	pair    = "edge: int vertex1, int vertex2"
	corners = xyz + "; 0 0 0; 4 0 0; 4 3 0"
)

func mustDecode(t *testing.T, style scenes.DataStyle, elements ...string) *scenes.Scene {
	t.Helper()
	scene, err := DecodeAs(textFile(elements...), style)
	if err != nil {
		t.Fatal(err)
	}
	return scene
}

func splatsOf(object scenes.SplatObject) []scenes.Splat {
	splats := make([]scenes.Splat, object.Cloud.Count)
	object.Cloud.Read(0, splats)
	return splats
}

func TestEverySpellingOfEdgesGivesTheSameLines(t *testing.T) {
	want := splatsOf(mustDecode(t, scenes.DataStyle{}, corners, pair+"; 0 1; 1 2").Splats[0])
	var length float32
	for _, splat := range want {
		length += 2 * splat.Scale[0]
	}
	if mgl32.Abs(length-7) > 1e-4 || !near(want[0].Scale[1], 5.0/800) {
		t.Errorf("the lines are %g long, with the radius %g", length, want[0].Scale[1])
	}
	for _, edges := range []string{
		"edge: uchar v1, uchar v0; 1 0; 2 1", "line: float source, float target; 0 1; 1 2",
		"edges: list uchar int vertex_indices; 0; 3 0 1 2", "lines: list uchar uint vertex_index; 2 0 1; 2 1 2",
	} {
		for _, elements := range [][]string{{corners, edges}, {edges, corners}} {
			if scene := mustDecode(t, scenes.DataStyle{}, elements...); len(scene.Splats) != 1 || !slices.Equal(splatsOf(scene.Splats[0]), want) {
				t.Errorf("%q gives other lines", elements)
			}
		}
	}
}

func TestEdgesTakeTheirOwnLookOrTheirVertices(t *testing.T) {
	const tapered = xyz + rgb + ", float radius, float heat; 0 0 0 255 0 0 1 10; 1 0 0 0 0 255 3 30"
	aurora := colormap.New("")
	for name, c := range map[string]struct {
		style  scenes.DataStyle
		edges  string
		color  func(x float32) mgl32.Vec3
		radius func(x float32) float32
		nodes  int
	}{
		"vertices": {edges: pair + "; 1 0", color: func(x float32) mgl32.Vec3 { return mgl32.Vec3{1 - x, 0, x} }, radius: func(x float32) float32 { return 1 + 2*x }},
		"own": {
			edges: pair + rgb + ", float width; 0 1 0 255 0 5", nodes: 1,
			color: func(float32) mgl32.Vec3 { return mgl32.Vec3{0, 1, 0} }, radius: func(float32) float32 { return 2.5 },
		},
		"style": {
			style: scenes.DataStyle{LineWidth: 8, Scalar: "heat"}, edges: pair + rgb + ", float width; 0 1 0 255 0 5", nodes: 1,
			color: func(x float32) mgl32.Vec3 { return aurora.At(float64(x)) }, radius: func(float32) float32 { return 4 },
		},
		"own scalar": {
			style: scenes.DataStyle{Scalar: "heat"}, edges: pair + ", short heat; 0 1 15",
			color: func(float32) mgl32.Vec3 { return aurora.At(0.25) }, radius: func(x float32) float32 { return 1 + 2*x },
		},
	} {
		scene := mustDecode(t, c.style, tapered, c.edges)
		if len(scene.Splats) != 1+c.nodes || scene.Splats[0].Cloud.Count != 64 {
			t.Fatalf("%s: got %+v", name, scene.Splats)
		}
		for _, s := range splatsOf(scene.Splats[0]) {
			if x := s.Position.X(); s.Color().Sub(c.color(x)).Len() > 1e-5 || mgl32.Abs(s.Scale[1]-c.radius(x)) > 1e-5 {
				t.Fatalf("%s: at %g the colour is %v, and the radius %g", name, x, s.Color(), s.Scale[1])
			}
		}
	}
}

func TestNothingBesideEdgesIsLost(t *testing.T) {
	scene := mustDecode(t, scenes.DataStyle{}, corners, pair+"; 0 1")
	if points := scene.Splats[1]; points.Cloud.Count != 1 || splatsOf(points)[0].Position != (mgl32.Vec3{4, 3, 0}) || points.Cloud.Describe(0) != "point 2" {
		t.Errorf("the loose vertex gives %+v", splatsOf(points))
	}
	const face = "face: list uchar int vertex_indices; 3 0 1 2"
	if scene = mustDecode(t, scenes.DataStyle{}, corners, face, pair+"; 0 1"); len(scene.Instances) != 1 || len(scene.Splats) != 1 || scene.Up != (mgl32.Vec3{}) {
		t.Errorf("a mesh with an edge gives %+v", scene)
	}
	if scene = mustDecode(t, scenes.DataStyle{}, corners, face, "edge: int crease; 1"); len(scene.Instances) != 1 || len(scene.Warnings) != 1 {
		t.Errorf("a mesh with edges that have no ends gives %+v", scene)
	}
	for _, ends := range []string{"0 3", "-1 0", "0 0.5", "nan 0"} {
		if _, err := Decode(textFile(corners, "edge: float vertex1, float vertex2; 0 1; "+ends)); err == nil || !strings.Contains(err.Error(), `"edge", row 2 of 2: vertex`) {
			t.Errorf("the ends %s give %v", ends, err)
		}
	}
}

func TestPointsHaveTheirOwnRadiusAndAlpha(t *testing.T) {
	scene := mustDecode(t, scenes.DataStyle{}, xyz+", float radius, uchar alpha; 0 0 0 2 51; 1 0 0 -1 0")
	if s := splatsOf(scene.Splats[0]); !scene.Splats[0].Cloud.Segments || s[0].Scale != (mgl32.Vec3{0, 2, 2}) || s[0].Opacity != 0.2 || s[1].Scale[1] != 0 {
		t.Errorf("got %+v", s)
	}
	scene = mustDecode(t, scenes.DataStyle{}, xyz+", float radius, uchar alpha; 0 0 0 0 0; 1 0 0 0 0")
	if s := splatsOf(scene.Splats[0]); scene.Splats[0].Cloud.Segments || s[0].Opacity != 1 || s[0].Scale[0] != pointSpread {
		t.Errorf("columns of zeros give %+v", s[0])
	}
}

func TestAScalarColoursPointsGaussiansAndMeshes(t *testing.T) {
	values := []float64{-1, math.NaN(), 3, math.Inf(1)}
	for name, want := range map[string][]float64{"ember": {0, math.NaN(), 1, 1}, "blue-red": {1.0 / 3, math.NaN(), 1, 1}} {
		style, colors := scenes.DataStyle{Scalar: "heat", Colormap: name}, colormap.New(name)
		for _, f := range []*testFile{plainFile(4, 9), plainFile(4, 0).without("scale_0", "rot_0")} {
			scene, err := DecodeAs(f.set("heat", "double", values...).bytes(), style)
			if err != nil || scene.Splats[0].Cloud.SHDegree != 0 || !strings.Contains(scene.Warnings[0], " to 3") || slices.Contains(scene.Scalars, "f_rest_0") {
				t.Fatalf("got %+v (%v)", scene, err)
			}
			for i, splat := range splatsOf(scene.Splats[0]) {
				if splat.Color().Sub(colors.At(want[i])).Len() > 1e-5 {
					t.Errorf("%s: the value %g has the colour %v", name, values[i], splat.Color())
				}
			}
		}
		mesh := mustDecode(t, style, xyz+", float heat; 0 0 0 -1; 1 0 0 nan; 0 1 0 3", "face: list uchar int vertex_indices; 3 0 1 2").Instances[0]
		for i, uv := range mesh.Mesh.UVs[0] {
			pixels := mesh.Material.BaseColorTexture.Image
			got := pixels.NRGBAAt(int(uv[0]*float32(pixels.Rect.Dx())), int(uv[1]))
			if (mgl32.Vec3{float32(got.R), float32(got.G), float32(got.B)}).Sub(colors.At(want[i]).Mul(255)).Len() > 1 {
				t.Errorf("%s: the vertex with %g has the colour %v", name, values[i], got)
			}
		}
	}
}
