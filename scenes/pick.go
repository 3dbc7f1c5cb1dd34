package scenes

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Hit is what a ray meets.
type Hit struct {
	// Instance indexes the scene's instances, or is -1 for a splat.
	Instance int
	// Object indexes the scene's splat objects, and Splat that object's cloud.
	Object, Splat int
	Distance      float32
}

func (h Hit) isReal() bool { return h.Distance <= math.MaxFloat32 }

// Ray has a direction of unit length.
type Ray struct {
	Origin, Direction mgl32.Vec3
	// A segment that is thinner counts as having the radius Reach + Spread·distance.
	Reach, Spread float32
}

// Pick finds what a ray shows, with style for the splats that have none of their own:
// the nearest triangle that faces it, or the splat in front of that at which half the
// ray's light is spent. If splats that give light outshine those, it is the strongest
// of them. Textures are not read, so the holes of an alpha mask count as solid. Meshes
// of lines and points are never hit.
func (s *Scene) Pick(ray Ray, style SplatStyle) (hit Hit, found bool) {
	hit.Distance = float32(math.Inf(1))
	for i, instance := range s.Instances {
		if distance := instance.intersect(ray); distance < hit.Distance {
			hit = Hit{Instance: i, Distance: distance}
		}
	}
	var crossed []crossing
	for i, object := range s.Splats {
		crossed = append(crossed, object.crossings(i, ray, object.Style(style), hit.Distance)...)
	}
	hit = pickAmong(crossed, hit)
	return hit, hit.isReal()
}

// intoLocal takes the ray into an object's space, where distances along it stay the same.
func (r Ray) intoLocal(transform mgl32.Mat4) Ray {
	// mgl32's inverse gives up on small determinants.
	scale := mgl32.ExtractMaxScale(transform)
	inverse := transform.Mat3().Mul(1 / scale).Inv().Mul(1 / scale)
	r.Origin, r.Direction = inverse.Mul3x1(r.Origin.Sub(transform.Col(3).Vec3())), inverse.Mul3x1(r.Direction)
	return r
}

// intersect is Möller and Trumbore's test on each triangle. It is +Inf for a miss.
func (i Instance) intersect(ray Ray) float32 {
	nearest := float32(math.Inf(1))
	bounds := i.Bounds()
	toCenter := bounds.Center().Sub(ray.Origin)
	if i.Mesh.Topology != Triangles || toCenter.Cross(ray.Direction).Len() > 1.001*bounds.Radius() {
		return nearest
	}
	ray = ray.intoLocal(i.Transform)
	origin, direction := ray.Origin, ray.Direction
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
