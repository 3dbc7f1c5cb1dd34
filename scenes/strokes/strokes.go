// Package strokes makes clouds of segments from lines and points, so that they are
// sorted, blended and picked as splats are.
//
// A segment is sorted by its centre, which says little about a long one. So lines
// are cut into equal pieces, each with the colour and radius of its own middle.
package strokes

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/scenes"
)

const (
	// piecesAcross is the number of pieces in a line as long as the cloud's diagonal.
	piecesAcross = 64
	// sparePieces is how many cuts are allowed beyond one for each line.
	sparePieces = 1 << 18
	// widthsAcross of the default make the diagonal, which is two pixels when framed at 720p.
	widthsAcross = 400
)

// Look is how a point, or a place on a line, is drawn.
type Look struct {
	// Color is sRGB-encoded.
	Color           mgl32.Vec3
	Opacity, Radius float32
}

// Mix is l at a share of 0, and other at 1.
func (l Look) Mix(other Look, share float32) Look {
	return Look{
		l.Color.Add(other.Color.Sub(l.Color).Mul(share)),
		l.Opacity + (other.Opacity-l.Opacity)*share, l.Radius + (other.Radius-l.Radius)*share,
	}
}

func (l *Look) apply(splat *scenes.Splat, halfLength float32) {
	splat.Scale[0], splat.Scale[1], splat.Scale[2], splat.Opacity = halfLength, l.Radius, l.Radius, l.Opacity
	splat.SetColor(l.Color)
}

// Discs is a cloud of points. describe may be called from many goroutines. It takes pointers
// since copying small arrays that were just written stalls the processor.
func Discs(count int, describe func(point int, position *mgl32.Vec3, look *Look)) *scenes.SplatCloud {
	read := func(first int, chunk []scenes.Splat) {
		var look Look
		for i := range chunk {
			describe(first+i, &chunk[i].Position, &look)
			chunk[i].Rotation = mgl32.Quat{W: 1}
			look.apply(&chunk[i], 0)
		}
	}
	return &scenes.SplatCloud{Count: count, Segments: true, Marks: &scenes.Marks{Count: count}, Read: read}
}

// Lines is straight lines, whose functions may be called from many goroutines.
type Lines struct {
	Count int
	Ends  func(line int) (from, to mgl32.Vec3)
	// Look is asked for a share of the way from the first end.
	Look func(line int, share float32) Look
}

// span goes from a line's first end to its second. It is zero if either is not finite.
func span(from, to mgl32.Vec3) (offset mgl64.Vec3, length float64) {
	for axis := range offset {
		offset[axis] = float64(to[axis]) - float64(from[axis])
	}
	if length = offset.Len(); length*0 != 0 {
		return mgl64.Vec3{}, 0
	}
	return offset, length
}

// measure gives the diagonal of the lines' bounds, and the sum of their lengths.
func (l Lines) measure() (size, total float64) {
	bounds := scenes.EmptyBounds()
	for i := range l.Count {
		from, to := l.Ends(i)
		if _, length := span(from, to); length > 0 {
			bounds, total = bounds.Include(from).Include(to), total+length
		}
	}
	_, size = span(bounds.Min, bounds.Max)
	return size, total
}

// DefaultRadius suits the size of the whole, but stays below the typical length, so
// that neither a dense tangle nor a far stray turns the lines into a blob.
func (l Lines) DefaultRadius() float32 {
	const sampleSize, lone = 1024, 0.005
	var lengths []float64
	for i := 0; i < l.Count; i += l.Count/sampleSize + 1 {
		if _, length := span(l.Ends(i)); length > 0 {
			lengths = append(lengths, length)
		}
	}
	if len(lengths) == 0 {
		return lone
	}
	slices.Sort(lengths)
	size, _ := l.measure()
	return float32(min(size/widthsAcross, lengths[len(lengths)/2]/2) / 2)
}

// Cloud cuts the lines into pieces. A line with an end that is not finite gives one invalid splat.
func (l Lines) Cloud() *scenes.SplatCloud {
	size, total := l.measure()
	longest := max(size/piecesAcross, total/float64(l.Count+sparePieces), math.SmallestNonzeroFloat64)
	starts := make([]int, l.Count+1)
	for i := range l.Count {
		_, length := span(l.Ends(i))
		starts[i+1] = starts[i] + max(1, int(math.Ceil(length/longest)))
	}
	lineOf := func(piece int) int {
		after, _ := slices.BinarySearch(starts, piece+1)
		return after - 1
	}
	read := func(first int, chunk []scenes.Splat) {
		for line := lineOf(first); len(chunk) > 0; line++ {
			part := chunk[:min(len(chunk), starts[line+1]-first)]
			l.cut(part, line, first-starts[line], starts[line+1]-starts[line])
			first, chunk = first+len(part), chunk[len(part):]
		}
	}
	return &scenes.SplatCloud{Count: starts[l.Count], Segments: true, Marks: &scenes.Marks{Lines: true, Count: l.Count, Of: lineOf}, Read: read}
}

// cut fills part with a line's pieces from first on.
func (l Lines) cut(part []scenes.Splat, line, first, pieces int) {
	from, to := l.Ends(line)
	offset, length := span(from, to)
	rotation := turnFromX(offset, length)
	for i := range part {
		share := (float64(first+i) + 0.5) / float64(pieces)
		for axis := range 3 {
			part[i].Position[axis] = float32(float64(from[axis])*(1-share) + float64(to[axis])*share)
		}
		part[i].Rotation = rotation
		look := l.Look(line, float32(share))
		look.apply(&part[i], float32(length/float64(2*pieces)))
	}
}

// turnFromX lays the X axis along offset, whichever way round is the shorter turn.
func turnFromX(offset mgl64.Vec3, length float64) mgl32.Quat {
	if length == 0 {
		return mgl32.QuatIdent()
	}
	along := offset.Mul(math.Copysign(1/length, offset[0]))
	return mgl32.Quat{W: float32(1 + along[0]), V: mgl32.Vec3{0, float32(-along[2]), float32(along[1])}}.Normalize()
}
