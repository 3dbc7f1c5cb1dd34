package scenes

import (
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/parallel"
)

// SHC0 is the constant spherical harmonic: base colour is 0.5 + SHC0·SH[0].
const SHC0 = 0.28209479177387814

// MaxSHDegree is the highest band of view-dependent colour that is drawn.
const MaxSHDegree = 3

// SHCount is the number of coefficients up to and including band degree.
func SHCount(degree int) int { return (degree + 1) * (degree + 1) }

// Splat is one Gaussian, with every activation applied.
type Splat struct {
	Position mgl32.Vec3
	// Scale holds the standard deviation along each local axis.
	Scale mgl32.Vec3
	// Rotation has unit length.
	Rotation mgl32.Quat
	Opacity  float32
	// SH gives sRGB-encoded colour. Only the cloud's SHCount entries mean anything.
	SH [(MaxSHDegree + 1) * (MaxSHDegree + 1)]mgl32.Vec3
}

// Valid reports whether the splat can be drawn at the given SH degree. Readers
// pass broken splats on as they are, with NaNs for a zero quaternion, and
// whoever draws or measures them skips and counts those.
func (s *Splat) Valid(degree int) bool {
	sum := s.Opacity + s.Rotation.W
	for axis := range 3 {
		sum += s.Position[axis] + s.Scale[axis] + s.Rotation.V[axis]
	}
	for _, coefficient := range s.SH[:SHCount(degree)] {
		sum += coefficient[0] + coefficient[1] + coefficient[2]
	}
	return sum*0 == 0 // false only if a NaN or an infinity went in
}

// Color is the sRGB-encoded base colour.
func (s *Splat) Color() mgl32.Vec3 { return s.SH[0].Mul(SHC0).Add(mgl32.Vec3{0.5, 0.5, 0.5}) }

// SetColor undoes [Splat.Color].
func (s *Splat) SetColor(encoded mgl32.Vec3) {
	for channel := range encoded {
		s.SH[0][channel] = (encoded[channel] - 0.5) * (1 / SHC0)
	}
}

// HalfAxis goes from a segment's centre to one of its ends.
func (s *Splat) HalfAxis() mgl32.Vec3 { return s.Rotation.Rotate(mgl32.Vec3{s.Scale[0], 0, 0}) }

// SplatCloud is a set of splats that is decoded a chunk at a time, so that a
// large file is never held in memory twice.
type SplatCloud struct {
	Count    int
	SHDegree int
	// Antialiased marks a model trained with its opacity scaled down by as much as
	// the screen-space filter widens each splat.
	Antialiased bool
	// FilterVariance is that filter's variance in px² where the file tells it, and
	// otherwise zero, which stands for the usual 0.3.
	FilterVariance float32
	// Segments marks a cloud of line segments in place of Gaussians. Each reaches Scale[0]
	// both ways from its Position along its local X, and has the radius Scale[1].
	Segments bool
	// Marks is nil for a file's own Gaussians.
	Marks *Marks
	// Read fills chunk with the splats from index first on. It may be called
	// for any range within Count, again and from many goroutines at once.
	Read func(first int, chunk []Splat)
}

// CloudOf serves splats that are already in memory.
func CloudOf(splats []Splat, degree int) *SplatCloud {
	return &SplatCloud{
		Count:    len(splats),
		SHDegree: degree,
		Read:     func(first int, chunk []Splat) { copy(chunk, splats[first:]) },
	}
}

// Scan passes the whole cloud to visit, in chunks and on all cores.
func (c *SplatCloud) Scan(visit func(first int, chunk []Splat)) {
	parallel.Runs(c.Count, 1<<14, func(first, end int) {
		var buffer [256]Splat
		for ; first < end; first += len(buffer) {
			chunk := buffer[:min(len(buffer), end-first)]
			c.Read(first, chunk)
			visit(first, chunk)
		}
	})
}

// SplatObject places a cloud in the scene. View-dependent colour turns with it.
// Objects with the same Cloud share its storage on the device.
type SplatObject struct {
	Name      string
	Cloud     *SplatCloud
	Transform mgl32.Mat4
	Overrides SplatOverrides
}

// SamplePositions returns the placed centres of about limit visible splats,
// spread evenly through the cloud. Of a segment it gives both tips.
func (o SplatObject) SamplePositions(limit int) []mgl32.Vec3 {
	count := min(limit, o.Cloud.Count)
	positions := make([]mgl32.Vec3, 0, count)
	var one [1]Splat
	for i := range count {
		o.Cloud.Read(i*o.Cloud.Count/count, one[:])
		switch splat := &one[0]; {
		case !splat.Valid(o.Cloud.SHDegree) || splat.Opacity <= 0:
		case o.Cloud.Segments:
			toTip := splat.Rotation.Rotate(mgl32.Vec3{splat.Scale[0] + splat.Scale[1], 0, 0})
			positions = append(positions, o.Place(splat.Position.Sub(toTip)), o.Place(splat.Position.Add(toTip)))
		default:
			positions = append(positions, o.Place(splat.Position))
		}
	}
	return positions
}

// Place applies the object's transform, without the copies that make mgl32's slow.
func (o *SplatObject) Place(p mgl32.Vec3) mgl32.Vec3 {
	m := &o.Transform
	return mgl32.Vec3{
		m[0]*p[0] + m[4]*p[1] + m[8]*p[2] + m[12],
		m[1]*p[0] + m[5]*p[1] + m[9]*p[2] + m[13],
		m[2]*p[0] + m[6]*p[1] + m[10]*p[2] + m[14],
	}
}

// Bounds encloses the placed centres of all valid Gaussians, or the whole of all
// visible segments. It reads the whole cloud.
func (o SplatObject) Bounds() Bounds {
	var mutex sync.Mutex
	all := EmptyBounds()
	var unitBall mgl32.Vec3
	for axis := range unitBall {
		unitBall[axis] = o.Transform.Row(axis).Vec3().Len()
	}
	o.Cloud.Scan(func(_ int, chunk []Splat) {
		bounds := EmptyBounds()
		for i := range chunk {
			switch splat := &chunk[i]; {
			case !splat.Valid(o.Cloud.SHDegree):
			case !o.Cloud.Segments:
				bounds = bounds.Include(o.Place(splat.Position))
			case splat.Opacity > 0:
				half, ball := splat.HalfAxis(), unitBall.Mul(splat.Scale[1])
				for _, end := range [...]mgl32.Vec3{o.Place(splat.Position.Sub(half)), o.Place(splat.Position.Add(half))} {
					bounds = bounds.Union(Bounds{end.Sub(ball), end.Add(ball)})
				}
			}
		}
		mutex.Lock()
		defer mutex.Unlock()
		all = all.Union(bounds)
	})
	return all
}
