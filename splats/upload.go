package splats

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/gpu"
	"driftview/internal/parallel"
	"driftview/scenes"
	"driftview/spirv"
)

const (
	// maxSplats leaves an entry room for a mask of four bits, and the radix sort one dispatch.
	maxSplats = maxGroups * spirv.SortBlockSize
	// maxGroups is the number of workgroups along one axis that every device allows.
	maxGroups = 65535
	// classicVariance is the screen-space filter of most trainers, in px².
	classicVariance = 0.3
)

// maxPageSize bounds one buffer of stored splats. Tests lower it.
var maxPageSize = 1 << 30

// page is a run of one object's chunks that one dispatch can bind.
type page struct {
	object scenes.SplatObject
	buffer gpu.Buffer
	// first counts the object's splats before the page.
	first, chunks int
	constants     spirv.SplatPage
}

func filterVariance(cloud *scenes.SplatCloud) float32 {
	return cmp.Or(cloud.FilterVariance, classicVariance)
}

func chunkBytes(cloud *scenes.SplatCloud) int {
	return planeCount(cloud.SHDegree) * chunkSize * gpu.SizeOf[texel]()
}

// Upload decodes the objects' splats on all cores, straight into staging memory.
// Scope owns what it makes.
func Upload(scope *gpu.Scope, objects []scenes.SplatObject) (*Set, error) {
	s := &Set{device: scope.Device(), bounds: scenes.EmptyBounds(), extent: measure(objects)}
	for _, object := range objects {
		if err := s.addPages(scope, object); err != nil {
			return nil, err
		}
	}
	if err := s.fillPages(); err != nil {
		return nil, err
	}
	var err error
	if s.report, err = scope.NewBuffer("splat needs", gpu.SizeOf[spirv.SplatNeeds](), gpu.OnHost); err != nil {
		return nil, err
	}
	clear(s.report.Bytes())
	return s, errors.Join(s.tiles.allocate(scope, s.slots), s.quads.allocate(scope))
}

func newZeroBuffer(scope *gpu.Scope, name string, size int) (gpu.Buffer, error) {
	buffer, err := scope.NewBuffer(name, size, gpu.OnDevice)
	if err != nil {
		return gpu.Buffer{}, err
	}
	return buffer, scope.Device().Run(func(cmd *gpu.Commands) { cmd.Fill(buffer, 0) })
}

func (s *Set) addPages(scope *gpu.Scope, object scenes.SplatObject) error {
	cloud := object.Cloud
	if s.slots+cloud.Count > maxSplats {
		return fmt.Errorf("the scene has more than %d million splats", maxSplats/1_000_000)
	}
	pageSplats := min(min(maxPageSize, s.device.MaxBinding)/chunkBytes(cloud), maxGroups) * chunkSize
	for first := 0; first < cloud.Count; first += pageSplats {
		chunks := gpu.DivCeil(min(pageSplats, cloud.Count-first), chunkSize)
		buffer, err := scope.NewBuffer("splats", chunks*chunkBytes(cloud), gpu.OnDevice)
		if err != nil {
			return err
		}
		s.pages = append(s.pages, page{object: object, buffer: buffer, first: first, chunks: chunks, constants: spirv.SplatPage{
			FirstChunk: uint32(s.slots / chunkSize), Planes: uint32(planeCount(cloud.SHDegree)),
			Antialiased: bit(cloud.Antialiased), FilterVariance: filterVariance(cloud),
		}})
		s.slots += chunks * chunkSize
	}
	return nil
}

// piece is the part of a page that one staging buffer carries.
type piece struct {
	object scenes.SplatObject
	first  int
	target gpu.Buffer
}

func (s *Set) fillPages() (err error) {
	var pieces []piece
	for _, p := range s.pages {
		size := chunkBytes(p.object.Cloud)
		for chunk, step := 0, gpu.StagingSize/size; chunk < p.chunks; chunk += step {
			pieces = append(pieces, piece{p.object, p.first + chunk*chunkSize, p.buffer.Slice(chunk*size, min(step, p.chunks-chunk)*size)})
		}
	}
	var mutex sync.Mutex
	parallel.For(len(pieces), func(i int) {
		var bounds scenes.Bounds
		var skipped int
		failure := s.device.Upload(pieces[i].target, func(staged []byte) { bounds, skipped = pieces[i].encode(staged) })
		mutex.Lock()
		defer mutex.Unlock()
		s.bounds, s.skipped, err = s.bounds.Union(bounds), s.skipped+skipped, cmp.Or(err, failure)
	})
	return err
}

// encode leaves invalid splats, and the end of the last chunk, with no opacity.
func (p piece) encode(staged []byte) (bounds scenes.Bounds, skipped int) {
	cloud, splats := p.object.Cloud, make([]scenes.Splat, chunkSize)
	bounds = scenes.EmptyBounds()
	for first := p.first; len(staged) > 0; first += chunkSize {
		chunk := gpu.Cast[texel](staged[:chunkBytes(cloud)])
		staged, splats = staged[chunkBytes(cloud):], splats[:min(chunkSize, cloud.Count-first)]
		clear(chunk)
		cloud.Read(first, splats)
		for i := range splats {
			splat := &splats[i]
			if !splat.Valid(cloud.SHDegree) {
				skipped++
				continue
			}
			encode(chunk, i, splat, cloud.SHDegree)
			bounds = bounds.Include(place(&p.object.Transform, &splat.Position))
		}
	}
	return bounds, skipped
}

// place applies an affine transform, without the copies that make mgl32's slow.
func place(m *mgl32.Mat4, p *mgl32.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{
		m[0]*p[0] + m[4]*p[1] + m[8]*p[2] + m[12],
		m[1]*p[0] + m[5]*p[1] + m[9]*p[2] + m[13],
		m[2]*p[0] + m[6]*p[1] + m[10]*p[2] + m[14],
	}
}
