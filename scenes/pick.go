package scenes

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
)

// Hit is what a ray meets.
type Hit struct {
	// Instance indexes the scene's instances, or is -1 for a splat.
	Instance int
	// Object indexes the scene's splat objects, and Splat that object's cloud.
	Object, Splat int
	Distance      float32
	opacity       float32
}

// Pick finds what a ray with a unit direction shows: the nearest triangle that
// faces it, or the splat in front of that at which half the ray's light is spent.
// Textures are not read, so the holes of an alpha mask count as solid. Lines and
// points are never hit.
func (s *Scene) Pick(origin, direction mgl32.Vec3) (hit Hit, found bool) {
	hit.Distance = float32(math.Inf(1))
	for i, instance := range s.Instances {
		if distance := instance.intersect(origin, direction); distance < hit.Distance {
			hit, found = Hit{Instance: i, Distance: distance}, true
		}
	}
	var crossed []Hit
	for i, object := range s.Splats {
		crossed = append(crossed, object.crossings(i, origin, direction, hit.Distance)...)
	}
	slices.SortFunc(crossed, func(a, b Hit) int { return cmp.Or(cmp.Compare(a.Distance, b.Distance), a.Splat-b.Splat) })
	transmittance := float32(1)
	for _, splat := range crossed {
		if transmittance *= 1 - splat.opacity; transmittance <= 0.5 {
			return splat, true
		}
	}
	if !found && len(crossed) > 0 {
		return slices.MaxFunc(crossed, func(a, b Hit) int { return cmp.Compare(a.opacity, b.opacity) }), true
	}
	return hit, found
}

// intoLocal takes a ray into an object's space, where distances along it stay the same.
func intoLocal(transform mgl32.Mat4, origin, direction mgl32.Vec3) (mgl32.Vec3, mgl32.Vec3) {
	// mgl32's inverse gives up on small determinants.
	scale := mgl32.ExtractMaxScale(transform)
	inverse := transform.Mat3().Mul(1 / scale).Inv().Mul(1 / scale)
	return inverse.Mul3x1(origin.Sub(transform.Col(3).Vec3())), inverse.Mul3x1(direction)
}

// intersect is Möller and Trumbore's test on each triangle. It is +Inf for a miss.
func (i Instance) intersect(origin, direction mgl32.Vec3) float32 {
	nearest := float32(math.Inf(1))
	bounds := i.Bounds()
	toCenter := bounds.Center().Sub(origin)
	if i.Mesh.Topology != Triangles || toCenter.Cross(direction).Len() > 1.001*bounds.Radius() {
		return nearest
	}
	origin, direction = intoLocal(i.Transform, origin, direction)
	for corners := range slices.Chunk(i.Mesh.Indices, 3) {
		a := i.Mesh.Positions[corners[0]]
		ab, ac, fromA := i.Mesh.Positions[corners[1]].Sub(a), i.Mesh.Positions[corners[2]].Sub(a), origin.Sub(a)
		p, q := direction.Cross(ac), fromA.Cross(ab)
		determinant := ab.Dot(p)
		u, v, distance := fromA.Dot(p)/determinant, direction.Dot(q)/determinant, ac.Dot(q)/determinant
		if (determinant > 0 || i.Material.DoubleSided) && u >= 0 && v >= 0 && u+v <= 1 && distance > 0 {
			nearest = min(nearest, distance)
		}
	}
	return nearest
}

// crossings lists the splats that dim the ray before limit, each where it is densest.
func (o SplatObject) crossings(index int, origin, direction mgl32.Vec3, limit float32) (hits []Hit) {
	origin, direction = intoLocal(o.Transform, origin, direction)
	unit := direction.Normalize()
	var mutex sync.Mutex
	o.Cloud.Scan(func(first int, chunk []Splat) {
		for i := range chunk {
			splat := &chunk[i]
			offset, size := origin.Sub(splat.Position), max(splat.Scale[0], splat.Scale[1], splat.Scale[2])
			if offset.Cross(unit).LenSqr() > 9*size*size || !splat.Valid(0) {
				continue
			}
			// In the splat's own axes and units it is a unit Gaussian.
			start, step := splat.Rotation.Conjugate().Rotate(offset), splat.Rotation.Conjugate().Rotate(direction)
			for axis, deviation := range splat.Scale {
				deviation = max(deviation, 1e-3*size)
				start[axis], step[axis] = start[axis]/deviation, step[axis]/deviation
			}
			distance := -start.Dot(step) / step.LenSqr()
			opacity := splat.Opacity * float32(math.Exp(-0.5*float64(start.Add(step.Mul(distance)).LenSqr())))
			if distance > 0 && distance < limit && opacity >= 1.0/255 {
				mutex.Lock()
				hits = append(hits, Hit{Instance: -1, Object: index, Splat: first + i, Distance: distance, opacity: opacity})
				mutex.Unlock()
			}
		}
	})
	return hits
}
