package ies

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// Luminaire is a light fitting as its file describes it. Angles are in degrees.
type Luminaire struct {
	// Standard is the edition, such as "LM-63-2002".
	Standard string    `json:"standard"`
	Keywords []Keyword `json:"keywords"`
	// Type is the system of angles: "A", "B" or "C".
	Type string `json:"photometric_type"`
	// Symmetry is "axial", "quadrant", "bilateral 0-180" or "bilateral 90-270" for
	// type C; "quadrant", "left-right" or "up-down" for the others; or "none".
	Symmetry         string `json:"symmetry"`
	VerticalAngles   int    `json:"vertical_angles"`
	HorizontalAngles int    `json:"horizontal_angles"`
	// Tilt is "NONE", "INCLUDE" or the name of a file.
	Tilt  string `json:"tilt"`
	Lamps int    `json:"lamps"`
	// RatedLumens is for all the bare lamps. Absolute photometry has none.
	RatedLumens float64 `json:"rated_lumens"`
	// Lumens is what leaves the luminaire: the integral of its profile.
	Lumens      float64 `json:"lumens"`
	PeakCandela float64 `json:"peak_candela"`
	// PeakVertical and PeakHorizontal place the peak in the file's own angles.
	PeakVertical   float64 `json:"peak_vertical_angle"`
	PeakHorizontal float64 `json:"peak_horizontal_angle"`
	// BeamAngle and FieldAngle are the full widths at a half and a tenth of a plane's
	// greatest intensity, in the profile's 0°–180° plane and then its 90°–270° plane.
	BeamAngle  [2]float64 `json:"beam_angle"`
	FieldAngle [2]float64 `json:"field_angle"`
	Watts      float64    `json:"watts"`
	Opening    Opening    `json:"opening"`

	// Profile is the intensity as a share of PeakCandela.
	Profile *scenes.Profile `json:"-"`
	// Warnings lists what was skipped or approximated, one line each.
	Warnings []string `json:"-"`

	tilt tiltTable
	// rings is the mean candela at each of the profile's vertical angles.
	rings []float64
}

// Keyword is a header entry, with its continuation lines joined. A line of free
// text, which is all that the 1986 edition has, has no name.
type Keyword struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Keyword returns the first value that has the name, such as "MANUFAC", or "".
func (l *Luminaire) Keyword(name string) string {
	for _, keyword := range l.Keywords {
		if keyword.Name == name {
			return keyword.Value
		}
	}
	return ""
}

// Scene holds the luminaire alone, at the origin, shining down with its 0° plane towards +X.
func (l *Luminaire) Scene() *scenes.Scene {
	light := scenes.Light{
		Name:      cmp.Or(l.Keyword("LUMCAT"), l.Keyword("LUMINAIRE")),
		Direction: nadir,
		Azimuth:   mgl32.Vec3{1, 0, 0},
		Color:     mgl32.Vec3{1, 1, 1},
		Intensity: l.Intensity(nadir),
		Profile:   l.Profile,
	}
	return &scenes.Scene{Lights: []scenes.Light{light}, Warnings: slices.Clone(l.Warnings)}
}

// String describes the luminaire in lines of a label and a value.
func (l *Luminaire) String() string {
	var text strings.Builder
	line := func(label, format string, args ...any) {
		if value := fmt.Sprintf(format, args...); value != "" {
			fmt.Fprintf(&text, "%-14s%s\n", label, value)
		}
	}
	line("standard", "IES %s", l.Standard)
	for _, entry := range [...][2]string{
		{"manufacturer", "MANUFAC"}, {"catalogue", "LUMCAT"}, {"luminaire", "LUMINAIRE"},
		{"lamp", "LAMP"}, {"test", "TEST"}, {"label", ""},
	} {
		line(entry[0], "%s", l.Keyword(entry[1]))
	}
	line("photometry", "type %s, %d vertical × %d horizontal angles", l.Type, l.VerticalAngles, l.HorizontalAngles)
	line("symmetry", "%s", l.Symmetry)
	line("tilt", "%s", l.Tilt)
	if l.RatedLumens > 0 {
		line("flux", "%.1f lm, %.0f%% of the rated %.6g lm", l.Lumens, 100*l.Lumens/l.RatedLumens, l.RatedLumens)
	} else {
		line("flux", "%.1f lm (absolute photometry)", l.Lumens)
	}
	line("peak", "%.6g cd at vertical %g°, horizontal %g°", l.PeakCandela, l.PeakVertical, l.PeakHorizontal)
	line("beam angle", "%g° × %g°", l.BeamAngle[0], l.BeamAngle[1])
	line("field angle", "%g° × %g°", l.FieldAngle[0], l.FieldAngle[1])
	if l.Watts > 0 {
		line("power", "%g W, %.1f lm/W", l.Watts, l.Lumens/l.Watts)
	}
	line("opening", "%s", l.Opening)
	return text.String()
}

func (l *Luminaire) warnf(format string, args ...any) {
	l.Warnings = append(l.Warnings, fmt.Sprintf(format, args...))
}
