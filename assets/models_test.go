package assets_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets"
	"driftview/internal/testkit"
	"driftview/scenes"
)

func sample(t *testing.T, name string) *scenes.Scene {
	t.Helper()
	scene, err := assets.Load(testkit.Data(t, "data/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return scene
}

// moments describes a surface whatever the order of its triangles: by the means,
// weighed by area, of its position, the square of that, its normal times its
// position, and its texture coordinates. Lengths are in radii of the box.
func moments(scene *scenes.Scene, box scenes.Bounds) (sums [4]mgl32.Vec3) {
	var total float32
	for _, instance := range scene.Instances {
		mesh, turn := instance.Mesh, instance.Transform.Mat3()
		place := func(i uint32) mgl32.Vec3 {
			return mgl32.TransformCoordinate(mesh.Positions[i], instance.Transform).Sub(box.Center()).Mul(1 / box.Radius())
		}
		for corners := range slices.Chunk(mesh.Indices, 3) {
			facing := place(corners[1]).Sub(place(corners[0])).Cross(place(corners[2]).Sub(place(corners[0])))
			for _, i := range corners {
				p, normal, uv := place(i), facing, mgl32.Vec3{}
				if mesh.Normals != nil {
					normal = turn.Mul3x1(mesh.Normals[i]).Normalize().Mul(facing.Len())
				}
				if texture := instance.Material.BaseColorTexture; texture != nil {
					uv = texture.Transform.Mul3x1(mesh.UVs[texture.UVSet][i].Vec3(1))
				}
				total += facing.Len()
				for axis := range 3 {
					for k, term := range [4]float32{p[axis] * facing.Len(), p[axis] * p[axis] * facing.Len(), p[axis] * normal[axis], uv[axis] * facing.Len()} {
						sums[k][axis] += term
					}
				}
			}
		}
	}
	for k := range sums {
		sums[k] = sums[k].Mul(1 / total)
	}
	return sums
}

func TestOtherEncodingsMatchTheirPlainTwins(t *testing.T) {
	for name, twin := range map[string]string{
		"gltf/Box/glTF-Draco/Box.gltf":             "gltf/Box/glTF/Box.gltf",
		"gltf/CesiumMan/glTF-Draco/CesiumMan.gltf": "gltf/CesiumMan/glTF-Binary/CesiumMan.glb",
		"gltf/Sponza/Sponza-draco-webp.glb":        "gltf/Sponza/glTF/Sponza.gltf",
		"gltf/Fox-meshopt.glb":                     "gltf/Fox/glTF-Binary/Fox.glb",
		"mesh/Spider_binary.stl":                   "mesh/Spider_ascii.stl",

		"gltf/AnimatedMorphCube/glTF-Quantized/AnimatedMorphCube.gltf": "gltf/AnimatedMorphCube/glTF-Binary/AnimatedMorphCube.glb",
	} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			const seconds = 0.7
			scene, plain := sample(t, name).Posed(seconds), sample(t, twin).Posed(seconds)
			box, plainBox := scene.MeshBounds(), plain.MeshBounds()
			if box.Min.Sub(plainBox.Min).Len()+box.Max.Sub(plainBox.Max).Len() > 0.01*box.Radius() {
				t.Errorf("bounds = %v, want %v", box, plainBox)
			}
			got, want := moments(scene, box), moments(plain, box)
			for k := range got {
				if !(got[k].Sub(want[k]).Len() < 0.005*max(1, want[k].Len())) {
					t.Errorf("moment %d = %v, want %v", k, got[k], want[k])
				}
			}
		})
	}
}

func TestEverySampleMeshLoads(t *testing.T) {
	// The counts are those of the files' own headers and face lines.
	for name, want := range map[string]int{
		"Spider_ascii.stl": 1368, "Spider_binary.stl": 1368, "spider/spider.obj": 1368, "Wuson.ply": 3732,
		"cube_binary.ply": 12, "cube_uv.ply": 12, "cube_with_vertexcolors.obj": 12,
	} {
		if scene := sample(t, "mesh/"+name); scene.TriangleCount() != want || scene.Warnings != nil {
			t.Errorf("%s: %d triangles, want %d; warnings = %q", name, scene.TriangleCount(), want, scene.Warnings)
		}
	}
}

func TestASplatFileIsUnmappedOnceNothingCanReadIt(t *testing.T) {
	path := write(t, "capture.ply", splatText())
	staysMapped := func(collections int) bool {
		for range collections {
			runtime.GC()
			time.Sleep(time.Millisecond) // cleanups run on a goroutine of their own
			maps, err := os.ReadFile("/proc/self/maps")
			if err != nil {
				t.Skip(err)
			}
			if !bytes.Contains(maps, []byte(path)) {
				return false
			}
		}
		return true
	}
	scene, err := assets.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	read := scene.Splats[0].Cloud.Read
	if !staysMapped(3) {
		t.Fatal("the file was unmapped while it could be read")
	}
	if read(0, make([]scenes.Splat, 1)); staysMapped(1000) {
		t.Error("the file stays mapped")
	}
}
