package app

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets"
	"driftview/assets/ies"
	"driftview/scenes"
)

// InfoJob is `driftview info`.
type InfoJob struct {
	Request
	JSON bool
}

type sceneInfo struct {
	Triangles int `json:"triangles"`
	Splats    int `json:"splats"`
	// Lines counts them before they are cut. Their pieces are not among the splats.
	Lines    int `json:"lines"`
	SHDegree int `json:"sh_degree"`
	Lights   int `json:"lights"`
	Cameras  int `json:"cameras"`
	// Bounds is in the coordinates of the first input's file, and nil if there is nothing to draw.
	Bounds *boundsInfo `json:"bounds"`
	// These name what --scene, --variant and --animation can choose, file after file.
	Scenes     []string `json:"scenes,omitempty"`
	Variants   []string `json:"variants,omitempty"`
	Animations []string `json:"animations,omitempty"`
	// Scalars names what --scalar can choose.
	Scalars []string `json:"scalars,omitempty"`
	// Duration is that of the longest animation that plays, in seconds.
	Duration   float32          `json:"duration,omitempty"`
	Luminaires []*ies.Luminaire `json:"luminaires,omitempty"`

	choices []*scenes.Choices
}

type boundsInfo struct {
	Min mgl32.Vec3 `json:"min"`
	Max mgl32.Vec3 `json:"max"`
}

// Run describes the inputs, without a GPU.
func (j InfoJob) Run(out io.Writer) error {
	inputs, err := j.Load()
	if err != nil {
		return err
	}
	scene := inputs.Scene
	scene.Transform(inputs.FromFile.Transpose())
	info := sceneInfo{Triangles: scene.TriangleCount(), Splats: scene.SplatCount(), Lights: len(scene.Lights), Cameras: len(scene.Cameras)}
	bounds := scene.MeshBounds()
	for _, object := range scene.Splats {
		info.SHDegree, bounds = max(info.SHDegree, object.Cloud.SHDegree), bounds.Union(object.Bounds())
		if marks := object.Cloud.Marks; marks != nil && marks.Lines {
			info.Splats, info.Lines = info.Splats-object.Cloud.Count, info.Lines+marks.Count
		}
	}
	for _, instance := range scene.Instances {
		if instance.Mesh.Topology == scenes.Lines {
			info.Lines += len(instance.Mesh.Indices) / 2
		}
	}
	if !bounds.Empty() {
		info.Bounds = &boundsInfo{bounds.Min, bounds.Max}
	}
	info.choices, info.Scalars, info.Duration = scene.Choices, scene.Scalars, float32(scene.Duration())
	for _, file := range scene.Choices {
		info.Scenes, info.Variants = append(info.Scenes, file.Scenes...), append(info.Variants, file.Variants...)
		info.Animations = append(info.Animations, file.Animations...)
	}
	for _, name := range j.Inputs {
		if luminaire, err := assets.Luminaire(name); err == nil {
			info.Luminaires = append(info.Luminaires, luminaire)
		}
	}
	if j.JSON {
		return PrintJSON(out, info)
	}
	return info.print(out, len(info.Luminaires) == len(j.Inputs))
}

func (info sceneInfo) print(out io.Writer, onlyLuminaires bool) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if !onlyLuminaires {
		fmt.Fprintf(table, "triangles\t%d\nsplats\t%d\n", info.Triangles, info.Splats)
		if info.Splats > 0 {
			fmt.Fprintf(table, "SH degree\t%d\n", info.SHDegree)
		}
		if info.Lines > 0 {
			fmt.Fprintf(table, "lines\t%d\n", info.Lines)
		}
		fmt.Fprintf(table, "lights\t%d\ncameras\t%d\n", info.Lights, info.Cameras)
	}
	if b := info.Bounds; b != nil {
		fmt.Fprintf(table, "bounds\t%.6g to %.6g\n", b.Min, b.Max)
	}
	for _, file := range info.choices {
		for _, kind := range choiceKinds(scenes.Selection{}, file) {
			if len(kind.names) > kind.implied {
				fmt.Fprintf(table, "%ss\t%s\n", kind.flag, listChoices(kind.names))
			}
		}
	}
	if len(info.Scalars) > 0 {
		fmt.Fprintf(table, "scalars\t%s\n", OneLine(strings.Join(info.Scalars, ", ")))
	}
	if info.Duration > 0 {
		fmt.Fprintf(table, "duration\t%.6g s\n", info.Duration)
	}
	for _, luminaire := range info.Luminaires {
		fmt.Fprint(table, printable(luminaire.String()))
	}
	return table.Flush()
}
