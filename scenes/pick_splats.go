package scenes

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/scalar"
)

const (
	// faintest is the least opacity, or light, that shows in eight bits.
	faintest = 1.0 / 255
	// plainGlow is the light that a ray must gather to outshine the surface behind it.
	plainGlow = 0.1
)

// A crossing is a splat on a ray.
type crossing struct {
	Hit
	blend SplatBlend
	// cover is the share that it hides of what is behind, and glow the light that it gives.
	cover, glow float32
}

// pickAmong chooses between the crossings and the surface, which is infinitely far if there is none.
func pickAmong(crossed []crossing, surface Hit) Hit {
	slices.SortFunc(crossed, func(a, b crossing) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), a.Object-b.Object, a.Splat-b.Splat)
	})
	var densest, brightest crossing
	transmittance, clearness, light := float32(1), float32(1), float32(0)
	for _, c := range crossed {
		if c.glow *= transmittance; c.glow > brightest.glow {
			brightest = c
		}
		if light += c.glow; c.blend == BlendMax {
			light = max(light-c.glow, c.glow)
		}
		if transmittance *= 1 - c.cover; c.blend.Emits() {
			continue
		}
		if c.cover > densest.cover {
			densest = c
		}
		if clearness *= 1 - c.cover; clearness <= 0.5 && c.Distance < surface.Distance {
			surface = c.Hit
		}
	}
	switch {
	case light >= plainGlow:
		return brightest.Hit
	case surface.isReal():
		return surface
	case light >= faintest && light > densest.cover:
		return brightest.Hit
	case densest.cover > 0:
		return densest.Hit
	}
	return surface
}

// crossings lists the splats that show on the ray, if a mesh stands at limit.
func (o SplatObject) crossings(index int, ray Ray, style SplatStyle, limit float32) (crossed []crossing) {
	if style.Blend == BlendAdditive {
		limit = float32(math.Inf(1))
	}
	local, meet := ray.intoLocal(o.Transform), Ray.meetGaussian
	if o.Cloud.Segments {
		meet = Ray.meetSegment
	}
	var mutex sync.Mutex
	o.Cloud.Scan(func(first int, chunk []Splat) {
		for i := range chunk {
			splat := &chunk[i]
			distance, weight, thickness := meet(local, splat)
			if !(weight > 0 && distance > 0 && distance < limit) || !splat.Valid(0) {
				continue
			}
			c := crossing{Hit: Hit{Instance: -1, Object: index, Splat: first + i, Distance: distance}, blend: style.Blend}
			if c.cover, c.glow = style.weigh(splat, weight, thickness); c.cover >= faintest || c.glow > 0 {
				mutex.Lock()
				crossed = append(crossed, c)
				mutex.Unlock()
			}
		}
	})
	return crossed
}

// weigh follows the formulas of the blend modes.
func (s SplatStyle) weigh(splat *Splat, weight, thickness float32) (cover, glow float32) {
	color, a := splat.Color(), s.Opacity*splat.Opacity*weight
	brightness := max(color[0], color[1], color[2], 0)
	switch s.Blend {
	case BlendNormal:
		return min(a, 1), 0
	case BlendOpaque:
		if a < 0.5 {
			return 0, 0
		}
		return 1, 0
	case BlendVolumetric:
		if a *= thickness; s.Absorption > 0 {
			cover = -float32(math.Expm1(-float64(s.Absorption * a)))
			a = cover / s.Absorption
		}
	}
	return cover, a * brightness
}

// meetGaussian tells where the splat is densest along the ray, the Gaussian's value
// there, and its integral over that value. The weight is zero for a miss.
func (r Ray) meetGaussian(splat *Splat) (distance, weight, thickness float32) {
	offset, size := r.Origin.Sub(splat.Position), max(splat.Scale[0], splat.Scale[1], splat.Scale[2])
	if offset.Cross(r.Direction).Mul(1/size).LenSqr() > 9*r.Direction.LenSqr() {
		return 0, 0, 0
	}
	// In the splat's own axes and units it is a unit Gaussian.
	start, step := splat.Rotation.Conjugate().Rotate(offset), splat.Rotation.Conjugate().Rotate(r.Direction)
	for axis, deviation := range splat.Scale {
		deviation = max(deviation, 1e-3*size)
		start[axis], step[axis] = start[axis]/deviation, step[axis]/deviation
	}
	distance = -start.Dot(step) / step.LenSqr()
	weight = float32(math.Exp(-0.5 * float64(start.Add(step.Mul(distance)).LenSqr())))
	return distance, weight, math.Sqrt2 * math.SqrtPi / step.Len()
}

// meetSegment is meetGaussian for a capsule, which is as dense throughout. The distance is
// to the ball around the nearest point of its axis.
func (r Ray) meetSegment(splat *Splat) (distance, weight, thickness float32) {
	speed := r.Direction.Len()
	forward, offset, axis := r.Direction.Mul(1/speed), splat.Position.Sub(r.Origin), splat.HalfAxis()
	across := func(v mgl32.Vec3) mgl32.Vec3 { return v.Sub(forward.Mul(v.Dot(forward))) }
	along := -float32(math.Copysign(1, float64(axis.Dot(forward)))) // the near end, for a ray along the axis
	if seen := across(axis); seen.LenSqr() > 1e-10*axis.LenSqr() {
		along = mgl32.Clamp(-across(offset).Dot(seen)/seen.LenSqr(), -1, 1)
	}
	nearest := offset.Add(axis.Mul(along))
	distance = nearest.Dot(forward) / speed
	miss, radius := across(nearest).Len()/speed, splat.Scale[1]/speed
	if miss > max(radius, r.Reach+r.Spread*distance) {
		return 0, 0, 0
	}
	return distance - scalar.Sqrt(max(radius*radius-miss*miss, 0)), 1, 2 * radius
}
