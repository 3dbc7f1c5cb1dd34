// Package gltf reads static glTF 2.0 scenes, from .gltf or .glb.
//
//  1. Parse the JSON and check the version and the required extensions.
//  2. Walk the default scene's nodes. This places lights, cameras, splats and instances,
//     and hands out meshes and images that are still empty, one for each
//     distinct source.
//  3. Fill those on all cores, the largest image first, with the geometry as one
//     more job beside them.
//
// So nothing that the scene does not use is opened, checked or decoded.
// Section numbers refer to https://registry.khronos.org/glTF/specs/2.0/glTF-2.0.html.
package gltf

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/edsrzf/mmap-go"
	"golang.org/x/sync/errgroup"

	"driftview/scenes"
)

// extensions lists those that a file may require. The last three change nothing
// in the default picture.
var extensions = []string{
	"EXT_mesh_gpu_instancing",
	"EXT_texture_webp",
	"KHR_gaussian_splatting",
	"KHR_gaussian_splatting_compression_spz_2",
	"KHR_lights_punctual",
	"KHR_materials_emissive_strength",
	"KHR_materials_unlit",
	"KHR_mesh_quantization",
	"KHR_texture_transform",
	"KHR_materials_variants",
	"KHR_xmp",
	"KHR_xmp_json_ld",
}

// A decoder holds one file's state. Only one goroutine uses it at a time.
type decoder struct {
	doc      *document
	binary   []byte // a GLB's binary chunk
	dir      string
	mappings []mmap.MMap
	scene    *scenes.Scene

	visits     []visit
	buffers    memo[integer, []byte]
	materials  memo[ref, *material]
	images     memo[imageSource, *pendingImage]
	parts      memo[integer, []scenes.Instance]
	meshes     memo[meshSource, *scenes.Mesh]
	clouds     memo[integer, []scenes.SplatObject]
	spzClouds  memo[integer, *scenes.SplatCloud]
	attributes attributeCache

	pendingImages []*pendingImage
	pendingMeshes []pendingMesh
	pixelCount    int
	zeroCount     int
}

// Decode reads the default scene. Relative URIs start from the folder dir. Only
// splats refer to data, and the buffer files of a scene that has any stay mapped.
func Decode(data []byte, dir string) (*scenes.Scene, error) {
	doc, binary, err := parse(data)
	if err != nil {
		return nil, err
	}
	d := &decoder{doc: doc, binary: binary, dir: dir, scene: &scenes.Scene{}}
	for _, step := range []func() error{d.checkFeatures, d.placeScene, d.fillPending} {
		if err := step(); err != nil {
			d.unmapFiles()
			return nil, err
		}
	}
	if len(d.scene.Splats) == 0 {
		d.unmapFiles()
	}
	d.scene.Instances = slices.DeleteFunc(d.scene.Instances, func(instance scenes.Instance) bool {
		return len(instance.Mesh.Indices) == 0
	})
	useTrainersFrame(d.scene)
	return d.scene, nil
}

func (d *decoder) checkFeatures() error {
	supported := func(name string) bool { return slices.Contains(extensions, name) }
	if lacking := slices.DeleteFunc(d.doc.ExtensionsRequired, supported); len(lacking) > 0 {
		return fmt.Errorf("it requires an extension that is not supported: %.400q", strings.Join(lacking, ", "))
	}
	if ignored := slices.DeleteFunc(d.doc.ExtensionsUsed, supported); len(ignored) > 0 {
		d.scene.Warnf("unsupported extensions are ignored: %.400q", strings.Join(ignored, ", "))
	}
	if len(d.doc.Animations) > 0 {
		d.scene.Warnf("animations are not played")
	}
	return nil
}

func (d *decoder) fillPending() error {
	slices.SortStableFunc(d.pendingImages, func(a, b *pendingImage) int {
		return cmp.Compare(len(b.encoded), len(a.encoded))
	})
	jobs := []func() error{d.fillMeshes}
	for _, pending := range d.pendingImages {
		jobs = append(jobs, pending.fill)
	}
	// Each job keeps its own error, so that a file always reports the same one.
	errs := make([]error, len(jobs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, job := range jobs {
		group.Go(func() error {
			errs[i] = job()
			return errs[i]
		})
	}
	if group.Wait() != nil {
		return cmp.Or(errs...)
	}
	return nil
}

// A memo makes each value once. Its zero value is ready for use.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, build func(K) (V, error)) (V, error) {
	if value, ok := (*m)[key]; ok {
		return value, nil
	}
	value, err := build(key)
	if err == nil {
		if *m == nil {
			*m = memo[K, V]{}
		}
		(*m)[key] = value
	}
	return value, err
}

// follow passes list[index] to use, and names that object in any error.
func follow[T, R any](list []T, kind string, index integer, use func(*T) (R, error)) (R, error) {
	if int(index) >= len(list) {
		var none R
		return none, missing(kind, index, len(list))
	}
	result, err := use(&list[index])
	if err != nil {
		err = fmt.Errorf("%s %d: %w", kind, index, err)
	}
	return result, err
}

func missing(kind string, index integer, count int) error {
	return fmt.Errorf("%s %d does not exist (the file has %d)", kind, index, count)
}
