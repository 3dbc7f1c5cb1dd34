// Package gltf reads glTF 2.0 scenes, from .gltf or .glb.
//
//  1. Parse the JSON, check the version and the required extensions, and choose
//     the scene, the variant and the animations.
//  2. Walk the scene's nodes. This places lights and cameras, counts splats and
//     instances, and hands out meshes, images and compressed splats that are still
//     empty, one for each distinct source.
//  3. Hold the sizes that those declare against the limits. Then unpack the splats,
//     and place them and the instances. What an animation moves is mounted on a
//     node of the rig.
//  4. Fill the images on all cores, the largest first, with the geometry as one
//     more job beside them.
//  5. Read the channels that drive the rig's nodes, and pose the scene at time zero.
//
// So nothing that the scene does not use is opened, checked or decoded.
// Section numbers refer to https://registry.khronos.org/glTF/specs/2.0/glTF-2.0.html.
package gltf

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"

	"driftview/assets/internal/jobs"
	"driftview/assets/internal/mapped"
	"driftview/assets/internal/picture"
	"driftview/scenes"
)

// extensions lists those that a file may require. The last two change nothing
// in the picture.
var extensions = []string{
	"EXT_mesh_gpu_instancing",
	"EXT_meshopt_compression",
	"EXT_texture_webp",
	"KHR_draco_mesh_compression",
	"KHR_gaussian_splatting",
	"KHR_gaussian_splatting_compression_spz_2",
	"KHR_lights_punctual",
	"KHR_materials_clearcoat",
	"KHR_materials_emissive_strength",
	"KHR_materials_ior",
	"KHR_materials_iridescence",
	"KHR_materials_pbrSpecularGlossiness",
	"KHR_materials_sheen",
	"KHR_materials_specular",
	"KHR_materials_transmission",
	"KHR_materials_unlit",
	"KHR_materials_variants",
	"KHR_materials_volume",
	"KHR_mesh_quantization",
	"KHR_meshopt_compression",
	"KHR_texture_basisu",
	"KHR_texture_transform",
	"KHR_xmp",
	"KHR_xmp_json_ld",
}

// A decoder holds one file's state. Only one goroutine uses it at a time.
type decoder struct {
	doc    *document
	binary []byte // a GLB's binary chunk
	dir    string
	files  memo[string, mmap.MMap]
	scene  *scenes.Scene

	selection scenes.Selection
	variant   int // -1 for none
	rigging
	otherKernel, otherSorting string // of splats

	visits       []visit
	buffers      memo[integer, []byte]
	views        memo[integer, view]
	materials    memo[materialUse, *material]
	images       memo[integer, *pendingImage]
	sharedImages memo[imageSource, *pendingImage]
	parts        memo[integer, []part]
	meshes       memo[meshSource, *scenes.Mesh]
	clouds       memo[integer, []cloudPart]
	spzClouds    memo[span, *scenes.SplatCloud]
	dracos       memo[span, *pendingDraco]
	attributes   attributeCache
	twins        memo[elements, ref]
	indexLists   memo[cornerSource, indexList]

	pendingNodes  []frame
	pendingImages []*pendingImage
	pendingMeshes []pendingMesh
	pendingDracos []*pendingDraco
	pendingSPZs   []*pendingSPZ

	// These are held against limits.
	budget
	expandedBytes              int             // from meshopt, so far
	meshoptBytes               map[integer]int // what the views in each buffer expand to
	inputBytes, unpackedBytes  int
	dracoBytes                 atomic.Int64
	imageTotal                 picture.Total
	instanceCount, splatCount  int
	zeroCount, longestAccessor int
}

// Decode reads one of the file's scenes, posed at time zero. Relative URIs start
// from the folder dir. Only splats refer to data.
func Decode(data []byte, dir string, selection scenes.Selection) (scene *scenes.Scene, err error) {
	doc, binary, err := parse(data)
	if err != nil {
		return nil, err
	}
	d := &decoder{
		doc: doc, binary: binary, dir: dir, selection: selection, scene: &scenes.Scene{},
		budget: budget{reserved: map[any]int{}}, meshoptBytes: meshoptSizes(doc), inputBytes: len(data),
	}
	defer func() { mapped.Release(scene, slices.Collect(maps.Values(d.files))...) }()
	for _, step := range []func() error{d.checkFeatures, d.choose, d.placeScene, d.checkSizes, d.finishClouds, d.placeMeshes, d.fillPending, d.finishRig} {
		if err := step(); err != nil {
			return nil, err
		}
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
	return nil
}

// choose lists the file's alternatives, and applies the selection.
func (d *decoder) choose() error {
	var choices scenes.Choices
	for _, scene := range d.doc.Scenes {
		choices.Scenes = append(choices.Scenes, scene.Name)
	}
	for _, variant := range d.doc.Extensions.Variants.Variants {
		choices.Variants = append(choices.Variants, variant.Name)
	}
	for _, animation := range d.doc.Animations {
		choices.Animations = append(choices.Animations, animation.Name)
	}
	d.scene.Choices = []*scenes.Choices{&choices}
	if index := scenes.Select(choices.Scenes, d.selection.Scene); index >= 0 {
		d.doc.Scene = integer(index)
	}
	d.variant = scenes.Select(choices.Variants, d.selection.Variant)
	d.chooseClips(scenes.Select(choices.Animations, d.selection.Animation))
	return nil
}

// checkSizes holds all that the scene declares against the limits, before any of it is decoded.
func (d *decoder) checkSizes() error {
	for _, check := range []func() error{d.imageTotal.Check, d.measureDracos, d.reserveMeshes} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) fillPending() error {
	slices.SortStableFunc(d.pendingImages, func(a, b *pendingImage) int {
		return cmp.Compare(len(b.encoded), len(a.encoded))
	})
	fills := []func() error{d.fillMeshes}
	for _, pending := range d.pendingImages {
		fills = append(fills, pending.fill)
	}
	return jobs.Run(len(fills), func(i int) error { return fills[i]() })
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
