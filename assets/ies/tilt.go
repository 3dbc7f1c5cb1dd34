package ies

import (
	"cmp"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/mapped"
)

var nadir = mgl32.Vec3{0, -1, 0}

// tiltTable is how a discharge lamp's output changes as its luminaire is tilted.
type tiltTable struct{ angles, factors []float64 }

// Intensity is the peak candela of the luminaire when aimed along the unit vector
// direction, in a world with +Y up. Only tilt data makes it differ from PeakCandela.
func (l *Luminaire) Intensity(direction mgl32.Vec3) float32 {
	if len(l.tilt.angles) == 0 {
		return float32(l.PeakCandela)
	}
	tilt := degrees(math.Atan2(float64(direction.Cross(nadir).Len()), float64(direction.Dot(nadir))))
	below, above, share := locate(l.tilt.angles, tilt)
	return float32(l.PeakCandela * mix(l.tilt.factors[below], l.tilt.factors[above], share))
}

func (l *Luminaire) readTilt(form string, stream *numbers, dir string) {
	form = strings.Join(printableWords(form), " ")
	switch l.Tilt = strings.ToUpper(form); l.Tilt {
	case "NONE", "":
		l.Tilt = "NONE"
	case "INCLUDE":
		l.tilt = readTiltTable(stream)
	default:
		l.Tilt = form
		var err error
		if l.tilt, err = readTiltFile(dir, form); err != nil {
			l.warnf("the output does not change with tilt, since %.80q cannot be read: %v", form, err)
		}
	}
}

func readTiltTable(stream *numbers) tiltTable {
	// The lamp's position explains the factors, and is not needed to apply them.
	stream.next("the lamp's position in the luminaire")
	count := stream.whole("the number of tilt angles", 0, maxAngles)
	angles := stream.list("a tilt angle", count)
	requireRising(stream, "tilt", angles)
	factors := stream.list("a tilt factor", count)
	if slices.ContainsFunc(factors, func(factor float64) bool { return factor < 0 }) {
		stream.failf("a tilt factor is negative")
	}
	if stream.err != nil {
		return tiltTable{}
	}
	return tiltTable{angles, factors}
}

// readTiltFile looks only in dir, and in any case, since names come from DOS.
func readTiltFile(dir, name string) (tiltTable, error) {
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	entries, _ := os.ReadDir(dir) // opening the file reports what is wrong
	if i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), name) }); i >= 0 {
		name = entries[i].Name()
	}
	data, err := mapped.Open(filepath.Join(dir, name))
	if err != nil {
		return tiltTable{}, err
	}
	text, err := toText(data)
	stream := &numbers{text: text, err: cmp.Or(err, mapped.Close(data))}
	tilt := readTiltTable(stream)
	return tilt, stream.err
}
