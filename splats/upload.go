package splats

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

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

// store is a run of one cloud's chunks that one dispatch can bind.
type store struct {
	cloud  *scenes.SplatCloud
	buffer gpu.Buffer
	// first counts the cloud's splats before the store.
	first, chunks int
	// bodies encloses what each chunk covers, once it has arrived.
	bodies []scenes.Bounds
}

// page is a store as one object places it.
type page struct {
	*store
	object    int
	constants spirv.SplatPage
}

func filterVariance(cloud *scenes.SplatCloud) float32 {
	return cmp.Or(cloud.FilterVariance, classicVariance)
}

func chunkBytes(cloud *scenes.SplatCloud) int {
	return planeCount(cloud.SHDegree) * chunkSize * gpu.SizeOf[texel]()
}

// Upload is [Allocate] and [Set.Fill].
func Upload(scope *gpu.Scope, objects []scenes.SplatObject) (*Set, error) {
	s, err := Allocate(scope, objects)
	if err != nil {
		return nil, err
	}
	return s, s.Fill(nil)
}

// Allocate returns a set that can be drawn, with all its splats still invisible.
// Scope owns what it makes.
func Allocate(scope *gpu.Scope, objects []scenes.SplatObject) (*Set, error) {
	s := &Set{scope: scope, device: scope.Device(), objects: slices.Clone(objects)}
	s.extent, s.extents = measure(objects)
	stored := map[*scenes.SplatCloud][]*store{}
	for i, object := range objects {
		cloud := object.Cloud
		if s.slots+cloud.Count > maxSplats {
			return nil, fmt.Errorf("the scene has more than %d million splats", maxSplats/1_000_000)
		}
		if stored[cloud] == nil {
			before := len(s.stores)
			if err := s.addStores(cloud); err != nil {
				return nil, err
			}
			stored[cloud] = s.stores[before:]
		}
		for _, store := range stored[cloud] {
			s.pages = append(s.pages, page{store: store, object: i, constants: spirv.SplatPage{
				FirstChunk: uint32(s.slots / chunkSize), Planes: uint32(planeCount(cloud.SHDegree)),
				Antialiased: bit(cloud.Antialiased), FilterVariance: filterVariance(cloud),
			}})
			s.slots += store.chunks * chunkSize
		}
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

func (s *Set) addStores(cloud *scenes.SplatCloud) error {
	pageSplats := min(min(maxPageSize, s.device.MaxBinding)/chunkBytes(cloud), maxGroups) * chunkSize
	for first := 0; first < cloud.Count; first += pageSplats {
		chunks := gpu.DivCeil(min(pageSplats, cloud.Count-first), chunkSize)
		buffer, err := newZeroBuffer(s.scope, "splats", chunks*chunkBytes(cloud))
		if err != nil {
			return err
		}
		s.stores = append(s.stores, &store{
			cloud: cloud, buffer: buffer, first: first, chunks: chunks,
			bodies: slices.Repeat([]scenes.Bounds{scenes.EmptyBounds()}, chunks),
		})
	}
	return nil
}

// piece is the chunks of a store that one staging buffer carries.
type piece struct {
	store              *store
	firstChunk, chunks int
}

// survey is what encoding a piece has found.
type survey struct {
	bodies  []scenes.Bounds
	skipped int
}

// Fill decodes the splats on all cores, straight into staging memory. Another
// goroutine may draw the set meanwhile. progress, unless nil, is told the share
// that has arrived, one call at a time, and returns false to stop early.
func (s *Set) Fill(progress func(share float32) bool) (err error) {
	var pieces []piece
	for _, store := range s.stores {
		for chunk, step := 0, gpu.StagingSize/chunkBytes(store.cloud); chunk < store.chunks; chunk += step {
			pieces = append(pieces, piece{store, chunk, min(step, store.chunks-chunk)})
		}
	}
	var mutex sync.Mutex
	var stopped atomic.Bool
	parallel.For(len(pieces), func(i int) {
		if stopped.Load() {
			return
		}
		p, found := pieces[i], survey{}
		size := chunkBytes(p.store.cloud)
		failure := s.device.Upload(p.store.buffer.Slice(p.firstChunk*size, p.chunks*size), func(staged []byte) { p.encode(staged, &found) })
		mutex.Lock()
		defer mutex.Unlock()
		arrived := s.record(p, found)
		if err = cmp.Or(err, failure); err != nil || progress != nil && !progress(float32(arrived)/float32(len(pieces))) {
			stopped.Store(true)
		}
	})
	return err
}

// record returns how many pieces have arrived.
func (s *Set) record(p piece, found survey) int {
	s.arrivals.Lock()
	defer s.arrivals.Unlock()
	copy(p.store.bodies[p.firstChunk:], found.bodies)
	s.skipped, s.arrived = s.skipped+found.skipped, s.arrived+1
	return s.arrived
}

// encode leaves invalid splats, and the end of the last chunk, with no opacity.
func (p piece) encode(staged []byte, found *survey) {
	cloud, splats := p.store.cloud, make([]scenes.Splat, chunkSize)
	for first := p.store.first + p.firstChunk*chunkSize; len(staged) > 0; first += chunkSize {
		chunk := gpu.Cast[texel](staged[:chunkBytes(cloud)])
		staged, splats = staged[chunkBytes(cloud):], splats[:min(chunkSize, cloud.Count-first)]
		clear(chunk)
		cloud.Read(first, splats)
		centers, largest := scenes.EmptyBounds(), float32(0)
		for i := range splats {
			splat := &splats[i]
			if !splat.Valid(cloud.SHDegree) {
				found.skipped++
				continue
			}
			encode(chunk, i, splat, cloud.SHDegree)
			centers, largest = centers.Include(splat.Position), max(largest, splat.Scale[0], splat.Scale[1], splat.Scale[2])
		}
		found.bodies = append(found.bodies, centers.Grown(3*largest))
	}
}
