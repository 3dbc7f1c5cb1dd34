package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/gauss"
	"driftview/internal/srgb"
	"driftview/scenes"
)

const splatExtension = "KHR_gaussian_splatting"

type splatsJSON struct {
	Kernel, ColorSpace, SortingMethod string
	Extensions                        struct {
		SPZ *struct{ BufferView integer } `json:"KHR_gaussian_splatting_compression_spz_2"`
	}
}

// HoldsSplats reports whether data is a glTF file that uses Gaussian splats.
func HoldsSplats(data []byte) bool {
	if !Sniff(data) {
		return false
	}
	doc, _, err := parse(data)
	return err == nil && slices.Contains(doc.ExtensionsUsed, splatExtension)
}

// A cloudPart is a primitive of splats as an object that is not yet placed.
type cloudPart struct {
	scenes.SplatObject
	linear bool // its colours
}

func (d *decoder) meshClouds(index integer) ([]cloudPart, error) {
	return follow(d.doc.Meshes, "mesh", index, func(source *meshJSON) (parts []cloudPart, err error) {
		for i := range source.Primitives {
			if source.Primitives[i].Extensions.Splats == nil {
				continue
			}
			cloud, err := d.cloud(&source.Primitives[i])
			if err != nil {
				return nil, fmt.Errorf("splats: %w", err)
			}
			if cloud != nil {
				linear := source.Primitives[i].Extensions.Splats.ColorSpace == "lin_rec709_display"
				parts = append(parts, cloudPart{scenes.SplatObject{Name: source.Name, Cloud: cloud}, linear})
			}
		}
		return parts, nil
	})
}

// finishClouds comes once the whole scene has been counted.
func (d *decoder) finishClouds() error {
	if err := d.unpackSPZs(); err != nil {
		return err
	}
	for mesh, parts := range d.clouds {
		parts = slices.DeleteFunc(parts, func(part cloudPart) bool { return part.Cloud.Count == 0 })
		for i, part := range parts {
			if part.linear {
				d.scene.Warnf("splats with linear colours are converted to sRGB before they are blended, not after")
				parts[i].Cloud = encodedCloud(part.Cloud)
			}
		}
		d.clouds[mesh] = parts
	}
	return nil
}

// cloud returns nil for a primitive that has no splats.
func (d *decoder) cloud(primitive *primitiveJSON) (cloud *scenes.SplatCloud, err error) {
	extension := primitive.Extensions.Splats
	if compressed := extension.Extensions.SPZ; compressed != nil {
		cloud, err = d.spzCloud(compressed.BufferView)
	} else {
		cloud, err = d.accessorCloud(primitive.Attributes)
	}
	if cloud == nil || err != nil {
		return nil, err
	}
	// Only the first of each is named, so that the warnings stay few.
	if cmp.Or(extension.Kernel, "ellipse") != "ellipse" {
		d.otherKernel = cmp.Or(d.otherKernel, extension.Kernel)
		d.scene.Warnf("splats with the kernel %.40q are drawn as Gaussians", d.otherKernel)
	}
	if primitive.Indices.set {
		d.scene.Warnf("the indices of splats are ignored")
	}
	if extension.SortingMethod != "" {
		d.otherSorting = cmp.Or(d.otherSorting, extension.SortingMethod)
		d.scene.Warnf("splats are sorted by depth, as in training, and not by %.40q", d.otherSorting)
	}
	return cloud, nil
}

// encodedCloud converts the base colour exactly, and the higher bands to first order.
func encodedCloud(linear *scenes.SplatCloud) *scenes.SplatCloud {
	encoded := *linear
	encoded.Read = func(first int, chunk []scenes.Splat) {
		linear.Read(first, chunk)
		for i := range chunk {
			sh := chunk[i].SH[:scenes.SHCount(linear.SHDegree)]
			for channel := range 3 {
				base, derivative := srgb.Encode(0.5 + scenes.SHC0*sh[0][channel])
				for k := range sh {
					sh[k][channel] *= derivative
				}
				sh[0][channel] = gauss.ConstantSH(base)
			}
		}
	}
	return &encoded
}

// splatArrays decodes splats from accessors.
type splatArrays struct {
	positions, scales, rotations, opacities, colors *array

	// harmonics has an array for each coefficient. The first is nil where colors stands in.
	harmonics []*array
	logScales func() bool
}

func (d *decoder) accessorCloud(attributes map[string]ref) (*scenes.SplatCloud, error) {
	var s splatArrays
	var err error
	// find reads the first attribute that is there; later names are those of drafts.
	find := func(kind string, names ...string) *array {
		i := slices.IndexFunc(names, func(name string) bool { return attributes[name].set })
		if i < 0 || err != nil {
			return nil
		}
		a, failure := d.splatArray(attributes[names[i]].index, kind, s.positions)
		if failure != nil {
			err = fmt.Errorf("%s: %w", names[i], failure)
		}
		return a
	}
	const prefix = splatExtension + ":"
	s.positions = find("VEC3", "POSITION")
	s.scales = find("VEC3", prefix+"SCALE", "_SCALE")
	s.rotations = find("VEC4", prefix+"ROTATION", "_ROTATION")
	s.opacities = find("SCALAR", prefix+"OPACITY")
	degree := 0
	for band := range scenes.MaxSHDegree + 1 {
		for n := range 2*band + 1 {
			a := find("VEC3", fmt.Sprintf("%sSH_DEGREE_%d_COEF_%d", prefix, band, n), fmt.Sprintf("_SH_DEGREE_%d_COEF_%d", band, n))
			if s.harmonics = append(s.harmonics, a); a != nil {
				degree = band
			}
		}
	}
	s.harmonics = s.harmonics[:scenes.SHCount(degree)]
	if s.harmonics[0] == nil || s.opacities == nil {
		s.colors = find("VEC4", "COLOR_0")
	}
	if err = cmp.Or(err, s.checkWhole()); err != nil || s.positions.count == 0 {
		return nil, err
	}
	if s.colors != nil {
		s.colors.normalized = true // drafts' files leave the flag out
	}
	s.logScales = sync.OnceValue(func() bool { return hasNegative(s.scales) })
	return &scenes.SplatCloud{Count: s.positions.count, SHDegree: degree, Read: s.read}, nil
}

// splatArray finds an accessor of the given type, with as many elements as positions, if that is known.
func (d *decoder) splatArray(index integer, kind string, positions *array) (*array, error) {
	return follow(d.doc.Accessors, "accessor", index, func(source *accessorJSON) (*array, error) {
		if source.Type != kind {
			return nil, fmt.Errorf("its type is %.20q, not %s", source.Type, kind)
		}
		a, err := d.array(source)
		switch {
		case err != nil:
		case positions != nil && a.count != positions.count:
			err = fmt.Errorf("it has %d elements, but POSITION has %d", a.count, positions.count)
		case source.Sparse != nil:
			err = d.unpack(len(a.data))
		}
		return &a, err
	})
}

func (s *splatArrays) checkWhole() error {
	switch {
	case s.positions == nil || s.scales == nil || s.rotations == nil:
		return errors.New("POSITION, SCALE and ROTATION are required")
	case s.colors == nil && (s.opacities == nil || s.harmonics[0] == nil):
		return errors.New("OPACITY and SH_DEGREE_0_COEF_0 are required, or else COLOR_0")
	case slices.Contains(s.harmonics[1:], nil):
		return errors.New("an SH coefficient is missing below or within the highest band")
	}
	return nil
}

// hasNegative tells the logarithms of the extension's early versions from scales.
func hasNegative(scales *array) bool {
	var scale mgl32.Vec3
	for i := range scales.count {
		if scales.floats(i, scale[:]); scale[0] < 0 || scale[1] < 0 || scale[2] < 0 {
			return true
		}
	}
	return false
}

func (s *splatArrays) read(first int, chunk []scenes.Splat) {
	var v [4]float32
	logScales := s.logScales()
	for i := range chunk {
		splat, index := &chunk[i], first+i
		s.positions.floats(index, splat.Position[:])
		s.scales.floats(index, splat.Scale[:])
		if logScales {
			splat.Scale = mgl32.Vec3{gauss.Exp(splat.Scale[0]), gauss.Exp(splat.Scale[1]), gauss.Exp(splat.Scale[2])}
		}
		s.rotations.floats(index, v[:])
		gauss.SetRotation(splat, v[3], v[0], v[1], v[2])
		if s.colors != nil {
			s.colors.floats(index, v[:])
			splat.SH[0], splat.Opacity = mgl32.Vec3{gauss.ConstantSH(v[0]), gauss.ConstantSH(v[1]), gauss.ConstantSH(v[2])}, v[3]
		}
		if s.opacities != nil {
			s.opacities.floats(index, v[:1])
			splat.Opacity = v[0]
		}
		for k, a := range s.harmonics {
			if a != nil {
				a.floats(index, splat.SH[k][:])
			}
		}
	}
}

// useTrainersFrame expresses a file that has nothing but splats in the frame that
// they were trained in, so that it fits the same cameras as any other encoding.
func useTrainersFrame(scene *scenes.Scene) {
	if len(scene.Splats) > 0 && len(scene.Instances)+len(scene.Lights)+len(scene.Cameras) == 0 {
		scene.Transform(mgl32.Scale3D(-1, -1, 1))
		scene.Up = gauss.Down
	}
}
