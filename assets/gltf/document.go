package gltf

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"
)

// This file mirrors the part of the JSON schema (§5) that is read. Field names
// match the keys but for case. A pointer is a property whose default is not zero.

// An integer is a count, offset, code or index. It is never negative, and is
// small enough that sums and products with a stride cannot overflow.
type integer int

// UnmarshalJSON also takes 3.0 and 3e0, as the specification allows.
func (n *integer) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || value < 0 || value > 1<<40 || value != math.Trunc(value) {
		return unfit[integer](text)
	}
	*n = integer(value)
	return nil
}

func unfit[T any](text []byte) error {
	return &json.UnmarshalTypeError{Value: "value " + strconv.Quote(string(text)), Type: reflect.TypeFor[T]()}
}

// An exact is a list that must have all of its numbers. A plain array would take
// zero for one that is missing or null, which JavaScript writes for NaN.
type exact[V vector | ~[16]float32] struct{ value V }

// UnmarshalJSON leaves the value zero for null.
func (e *exact[V]) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	count := 0
	for word := range bytes.SplitSeq(bytes.TrimSuffix(bytes.TrimPrefix(text, []byte("[")), []byte("]")), []byte(",")) {
		number, err := strconv.ParseFloat(string(bytes.TrimSpace(word)), 32)
		if err != nil || count == len(e.value) {
			return unfit[V](text)
		}
		e.value[count], count = float32(number), count+1
	}
	if count < len(e.value) {
		return unfit[V](text)
	}
	return nil
}

// A ref is an index that may be absent.
type ref struct {
	index integer
	set   bool
}

// UnmarshalJSON reads the index.
func (r *ref) UnmarshalJSON(text []byte) error {
	r.set = string(text) != "null"
	return r.index.UnmarshalJSON(text)
}

// orDefault is the value of an optional property.
func orDefault[T any](property *T, fallback T) T {
	if property == nil {
		return fallback
	}
	return *property
}

type document struct {
	Asset              struct{ Version string }
	ExtensionsUsed     []string
	ExtensionsRequired []string
	Scene              integer
	Scenes             []sceneJSON
	Nodes              []nodeJSON
	Cameras            []cameraJSON
	Meshes             []meshJSON
	Accessors          []accessorJSON
	BufferViews        []bufferViewJSON
	Buffers            []bufferJSON
	Materials          []materialJSON
	Textures           []textureJSON
	Samplers           []samplerJSON
	Images             []imageSource
	Skins              []skinJSON
	Animations         []animationJSON
	Extensions         struct {
		Punctual struct{ Lights []lightJSON }               `json:"KHR_lights_punctual"`
		Variants struct{ Variants []struct{ Name string } } `json:"KHR_materials_variants"`
	}
}

type sceneJSON struct {
	Name  string
	Nodes []integer
}

type skinJSON struct {
	InverseBindMatrices ref
	Joints              []integer
}

type animationJSON struct {
	Name     string
	Channels []channelJSON
	Samplers []keysJSON
}

type channelJSON struct {
	Sampler integer
	Target  targetJSON
}

type targetJSON struct {
	Node ref
	Path string
}

// keysJSON is an animation's sampler.
type keysJSON struct {
	Input, Output integer
	Interpolation string
}

type nodeJSON struct {
	Name               string
	Children           []integer
	Matrix             *exact[mgl32.Mat4]
	Translation        exact[mgl32.Vec3]
	Rotation           exact[mgl32.Vec4]
	Scale              *exact[mgl32.Vec3]
	Mesh, Camera, Skin ref
	Weights            []float32
	Extensions         struct {
		Punctual   struct{ Light ref }                 `json:"KHR_lights_punctual"`
		Instancing struct{ Attributes map[string]ref } `json:"EXT_mesh_gpu_instancing"`
	}
}

type cameraJSON struct {
	Name, Type   string
	Perspective  struct{ YFov, ZNear, ZFar float32 }
	Orthographic struct{ YMag, ZNear, ZFar float32 }
}

type lightJSON struct {
	Name, Type string
	Color      *mgl32.Vec3
	Intensity  *float32
	Range      float32
	Spot       struct {
		InnerConeAngle float32
		OuterConeAngle *float32
	}
}

type meshJSON struct {
	Name       string
	Primitives []primitiveJSON
	Weights    []float32
}

type primitiveJSON struct {
	Attributes        map[string]ref
	Indices, Material ref
	Mode              *integer
	Targets           []map[string]ref
	Extensions        struct {
		Splats   *splatsJSON                      `json:"KHR_gaussian_splatting"`
		Draco    *dracoJSON                       `json:"KHR_draco_mesh_compression"`
		Variants struct{ Mappings []mappingJSON } `json:"KHR_materials_variants"`
	}
}

type mappingJSON struct {
	Material ref
	Variants []integer
}

type dracoJSON struct {
	BufferView integer
	Attributes map[string]integer
}

type accessorJSON struct {
	BufferView                       ref
	ByteOffset, ComponentType, Count integer
	Normalized                       bool
	Type                             string
	Sparse                           *sparseJSON

	decoded *array // stands in for the buffer view of a Draco primitive's accessor
	counted bool   // among those that have no buffer view
}

type sparseJSON struct {
	Count   integer
	Indices struct{ BufferView, ByteOffset, ComponentType integer }
	Values  struct{ BufferView, ByteOffset integer }
}

type bufferViewJSON struct {
	Buffer, ByteOffset, ByteLength, ByteStride integer

	Extensions struct {
		Meshopt       *meshoptJSON `json:"KHR_meshopt_compression"`
		VendorMeshopt *meshoptJSON `json:"EXT_meshopt_compression"`
	}
}

type meshoptJSON struct {
	Buffer, ByteOffset, ByteLength, ByteStride, Count integer

	Mode, Filter string
}

type bufferJSON struct {
	URI        string
	ByteLength integer
}

type materialJSON struct {
	Name string
	PBR  struct {
		BaseColorFactor                            *mgl32.Vec4
		MetallicFactor, RoughnessFactor            *float32
		BaseColorTexture, MetallicRoughnessTexture *textureInfoJSON
	} `json:"pbrMetallicRoughness"`
	NormalTexture, OcclusionTexture, EmissiveTexture *textureInfoJSON

	EmissiveFactor mgl32.Vec3
	AlphaMode      string
	AlphaCutoff    *float32
	DoubleSided    bool
	Extensions     finishesJSON
}

type textureInfoJSON struct {
	Index, TexCoord integer
	Scale           *float32 // of a normal map
	Strength        *float32 // of an occlusion map
	Extensions      struct {
		Transform struct {
			Offset   mgl32.Vec2
			Rotation float32
			Scale    *mgl32.Vec2
			TexCoord *integer
		} `json:"KHR_texture_transform"`
	}
}

type textureJSON struct {
	Sampler, Source ref
	Extensions      struct {
		WebP struct{ Source ref } `json:"EXT_texture_webp"`
		KTX2 *struct{}            `json:"KHR_texture_basisu"`
	}
}

type samplerJSON struct {
	MagFilter, MinFilter, WrapS, WrapT integer
}

// An imageSource is also the key by which equal images are shared.
type imageSource struct {
	URI        string
	BufferView ref
}
