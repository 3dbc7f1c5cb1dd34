package scenes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// NoScalar is the [DataStyle.Scalar] that keeps a file's own colours.
const NoScalar = "none"

// DataStyle says how a file's points, lines and values are shown. Zero leaves a choice to the file.
type DataStyle struct {
	// LineWidth and PointSize are diameters.
	LineWidth, PointSize float32
	// Scalar names the property that gives the colours.
	Scalar string
	// ScalarRange holds the values at the two ends of the colour map.
	ScalarRange [2]float64
	Colormap    string
}

// Or fills what d leaves open from fallback.
func (d DataStyle) Or(fallback DataStyle) DataStyle {
	if d.Scalar != "" && fallback.Scalar != "" && d.Scalar != fallback.Scalar {
		fallback.ScalarRange = [2]float64{} // it is another property's
	}
	return DataStyle{
		LineWidth: cmp.Or(d.LineWidth, fallback.LineWidth), PointSize: cmp.Or(d.PointSize, fallback.PointSize),
		Scalar: cmp.Or(d.Scalar, fallback.Scalar), ScalarRange: cmp.Or(d.ScalarRange, fallback.ScalarRange),
		Colormap: cmp.Or(d.Colormap, fallback.Colormap),
	}
}

// AddScalars records the names that are new to [Scene.Scalars].
func (s *Scene) AddScalars(names []string) {
	if len(s.Scalars) == 0 {
		s.Scalars = slices.Clip(names)
	}
	if len(names) == 0 || slices.Equal(s.Scalars, names) {
		return
	}
	known := map[string]bool{}
	for _, name := range s.Scalars {
		known[name] = true
	}
	for _, name := range names {
		if !known[name] {
			s.Scalars, known[name] = append(s.Scalars, name), true
		}
	}
}

// CheckScalar fails if a [DataStyle.Scalar] names a property that no file of the scene has.
func (s *Scene) CheckScalar(name string) error {
	switch {
	case name == "" || name == NoScalar || slices.Contains(s.Scalars, name):
		return nil
	case len(s.Scalars) == 0:
		return fmt.Errorf("there is no scalar %.60q: only PLY files have any", name)
	}
	return fmt.Errorf("there is no scalar %.60q; choose from %.600s", name, strings.Join(s.Scalars, ", "))
}

// Marks tells what a cloud stands for, if that is points or lines.
type Marks struct {
	Lines bool
	// Count is their number. A long line is several splats.
	Count int
	// Of gives the number of the point or line that a splat shows. Nil means the splat's own.
	Of func(splat int) int
}

// HasMarks reports whether the scene has any points or lines.
func (s *Scene) HasMarks() bool {
	return slices.ContainsFunc(s.Splats, func(o SplatObject) bool { return o.Cloud.Marks != nil }) ||
		slices.ContainsFunc(s.Instances, func(i Instance) bool { return i.Mesh.Topology != Triangles })
}

// Describe names a splat as its file would, such as "line 7".
func (c *SplatCloud) Describe(splat int) string {
	if c.Marks == nil {
		return fmt.Sprint("splat ", splat)
	}
	if c.Marks.Of != nil {
		splat = c.Marks.Of(splat)
	}
	if c.Marks.Lines {
		return fmt.Sprint("line ", splat)
	}
	return fmt.Sprint("point ", splat)
}
