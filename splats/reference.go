package splats

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/internal/parallel"
	"driftview/scenes"
)

// The constants of the trainers' renderer.
const (
	minAlpha         = 1.0 / 255
	maxAlpha         = 0.99
	minTransmittance = 0.0001
	jacobianMargin   = 0.15
	minCompensation  = 0.000025
)

// bandHeight is the number of rows that one core draws at a time.
const bandHeight = 8

// footprint is a splat on the screen. The zero value covers no row.
type footprint struct {
	z           float32
	top, bottom int
	x, y        float64
	// xx, xy and yy are the inverse of the covariance.
	xx, xy, yy float64
	// reach is the squared distance, in deviations, at which alpha falls to minAlpha.
	reach, opacity float64
	color          mgl64.Vec3
}

// Reference draws the objects on the CPU, in double precision and with no short
// cuts. It returns, row by row, the same pixels as [Layers.Color] has for plain captures.
func Reference(objects []scenes.SplatObject, view scenes.View, maxSHDegree int) []mgl32.Vec4 {
	all, _ := measure(objects)
	near := all.nearCull(view)
	var footprints []footprint
	for _, object := range objects {
		cloud, seen, start := object.Cloud, viewFrom(&object, view), len(footprints)
		footprints = slices.Grow(footprints, cloud.Count)[:start+cloud.Count]
		parallel.Runs(cloud.Count, 16*chunkSize, func(first, end int) {
			splats := make([]scenes.Splat, end-first)
			cloud.Read(first, splats)
			for i := range splats {
				if f := seen.project(&splats[i], cloud, view); f.z > near && f.top < f.bottom && splats[i].Valid(cloud.SHDegree) {
					f.color = seen.shade(&splats[i], min(cloud.SHDegree, maxSHDegree))
					footprints[start+first+i] = f
				}
			}
		})
	}

	type entry struct {
		z     float32
		index int32
	}
	bands := make([][]entry, view.Height/bandHeight+1)
	for i := range footprints {
		for f, band := &footprints[i], footprints[i].top/bandHeight; band*bandHeight < f.bottom; band++ {
			bands[band] = append(bands[band], entry{f.z, int32(i)})
		}
	}
	pixels := make([]mgl32.Vec4, view.Width*view.Height)
	parallel.Runs(view.Height, bandHeight, func(top, bottom int) {
		band := bands[top/bandHeight]
		slices.SortFunc(band, func(a, b entry) int { return cmp.Or(cmp.Compare(a.z, b.z), cmp.Compare(a.index, b.index)) })
		sums := make([]pixelSum, (bottom-top)*view.Width)
		for _, e := range band {
			f := &footprints[e.index]
			for y := max(top, f.top); y < min(bottom, f.bottom); y++ {
				f.blendInto(sums[(y-top)*view.Width:][:view.Width], y)
			}
		}
		for i, sum := range sums {
			pixels[top*view.Width+i] = narrow(sum.color.Vec4(sum.coverage))
		}
	})
	return pixels
}

// project applies the elliptical weighted average projection.
func (v *objectView) project(splat *scenes.Splat, cloud *scenes.SplatCloud, view scenes.View) footprint {
	t := v.toCamera.Mul4x1(widen(splat.Position).Vec4(1))
	rotation := mgl64.Quat{W: float64(splat.Rotation.W), V: widen(splat.Rotation.V)}.Mat4().Mat3()
	axes := v.toCamera.Mat3().Mul3(rotation).Mul3(mgl64.Diag3(widen(splat.Scale)))

	// along gives the centre on one axis of the picture, and that row of the Jacobian times the axes.
	along := func(axis int, focal, principal, size float64) (float64, mgl64.Vec3) {
		if view.Orthographic {
			return focal*t[axis] + principal, axes.Row(axis).Mul(focal)
		}
		center := focal*t[axis]/t[2] + principal
		slope := (mgl64.Clamp(center, -jacobianMargin*size, (1+jacobianMargin)*size) - principal) / focal
		return center, axes.Row(axis).Sub(axes.Row(2).Mul(slope)).Mul(focal / t[2])
	}
	x, rowX := along(0, float64(view.Fx), float64(view.Cx), float64(view.Width))
	y, rowY := along(1, float64(view.Fy), float64(view.Cy), float64(view.Height))

	blur := float64(filterVariance(cloud))
	xx, xy, yy := rowX.Dot(rowX)+blur, rowX.Dot(rowY), rowY.Dot(rowY)+blur
	determinant, opacity := xx*yy-xy*xy, min(float64(splat.Opacity), 1)
	if cloud.Antialiased {
		opacity *= math.Sqrt(max(minCompensation, ((xx-blur)*(yy-blur)-xy*xy)/determinant))
	}
	f := footprint{
		z: float32(t[2]), x: x, y: y, xx: yy / determinant, xy: -xy / determinant, yy: xx / determinant,
		reach: 2 * math.Log(opacity/minAlpha), opacity: opacity,
	}
	if left, right := pixelsWithin(x, math.Sqrt(f.reach*xx), view.Width); left < right {
		f.top, f.bottom = pixelsWithin(y, math.Sqrt(f.reach*yy), view.Height)
	}
	return f
}

// pixelsWithin gives the range of pixels, of count, whose centres are within radius of center.
func pixelsWithin(center, radius float64, count int) (first, end int) {
	from, to := max(math.Ceil(center-radius-0.5), 0), min(math.Floor(center+radius+0.5), float64(count))
	if from < to { // false for a NaN too
		return int(from), int(to)
	}
	return 0, 0
}

func (v *objectView) shade(splat *scenes.Splat, degree int) mgl64.Vec3 {
	x, y, z := widen(splat.Position).Mul(v.eye[3]).Sub(v.eye.Vec3()).Normalize().Elem()
	xx, yy, zz := x*x, y*y, z*z
	basis := [...]float64{
		scenes.SHC0,
		-0.4886025119 * y, 0.4886025119 * z, -0.4886025119 * x,
		1.0925484306 * x * y, -1.0925484306 * y * z, 0.3153915653 * (2*zz - xx - yy),
		-1.0925484306 * x * z, 0.5462742153 * (xx - yy),
		-0.5900435899 * y * (3*xx - yy), 2.8906114426 * x * y * z, -0.4570457995 * y * (4*zz - xx - yy),
		0.3731763326 * z * (2*zz - 3*xx - 3*yy), -0.4570457995 * x * (4*zz - xx - yy),
		1.4453057213 * z * (xx - yy), -0.5900435899 * x * (xx - 3*yy),
	}
	var color mgl64.Vec3
	for channel := range color {
		sum := 0.5
		for i, weight := range basis[:scenes.SHCount(degree)] {
			sum += weight * float64(splat.SH[i][channel])
		}
		color[channel] = max(sum, 0)
	}
	return color
}

type pixelSum struct {
	color    mgl64.Vec3
	coverage float64
	done     bool
}

// blendInto adds the splat behind what row y holds.
func (f *footprint) blendInto(row []pixelSum, y int) {
	dy := float64(y) + 0.5 - f.y
	// The row crosses the ellipse between the roots of a quadratic.
	halfChord := math.Sqrt(f.xy*f.xy*dy*dy-f.xx*(f.yy*dy*dy-f.reach)) / f.xx
	first, end := pixelsWithin(f.x-f.xy*dy/f.xx, halfChord, len(row))
	for x := first; x < end; x++ {
		sum, dx := &row[x], float64(x)+0.5-f.x
		if sum.done {
			continue
		}
		alpha := min(maxAlpha, f.opacity*math.Exp(-0.5*(f.xx*dx*dx+f.yy*dy*dy)-f.xy*dx*dy))
		weight := alpha * (1 - sum.coverage)
		if sum.done = 1-sum.coverage-weight < minTransmittance; !sum.done {
			for channel := range sum.color {
				sum.color[channel] += weight * f.color[channel]
			}
			sum.coverage += weight
		}
	}
}
