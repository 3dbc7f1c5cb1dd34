package app

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/pflag"

	"driftview/lighting"
	"driftview/renderer"
	"driftview/renderer/shadows"
	"driftview/scenes"
	"driftview/scenes/colormap"
)

// Options holds every setting that the drawing commands share.
type Options struct {
	Config renderer.RendererConfig
	// Exposure is NaN for automatic.
	Exposure Optional[float32]
	MaxLux   Optional[float32]

	Resolution Optional[image.Point]
	Viewport   Optional[image.Rectangle]
	Camera     CameraOptions
	Up         Optional[mgl32.Vec3]
	Selection  scenes.Selection
	Time       float64
	Sequence   Sequence
	Crop       Optional[scenes.Bounds]

	Environment string
	AddLights   int
	LightLayout LightLayout
	Seed        int
	LightFrame  Optional[LightFrame]
	LightCutoff float32
	LightEdits  LightEdits

	Device   string
	Validate bool
}

// CameraOptions chooses cameras and adjusts them. Coordinates are those of the first input's file.
type CameraOptions struct {
	File                         string
	Index                        Optional[int]
	Position, FocalPoint, ViewUp Optional[mgl32.Vec3]
	ViewAngle                    Optional[float32]
	AzimuthAngle, ElevationAngle float32
	Orthographic                 bool
	// Orbit and Path, unless zero, are the number of pictures in a sequence.
	Orbit, Path int
}

// Camera indices that choose every camera, and the default one whatever the scene has.
const (
	AllCameras = -1
	NoCamera   = -2
)

const maxSequence = 1_000_000

// DefaultOptions is what no flag and no scene file gives.
func DefaultOptions() Options {
	return Options{Config: renderer.DefaultConfig(), Seed: 1, Selection: scenes.Selection{Data: scenes.DataStyle{Colormap: colormap.Names[0]}}}
}

// FlagGroup is the flags under one heading of the help.
type FlagGroup struct {
	Title string
	*pflag.FlagSet
}

// Flags returns flags that set the options.
func (o *Options) Flags() []FlagGroup {
	var groups []FlagGroup
	for _, group := range []struct {
		title  string
		define func(*pflag.FlagSet)
	}{
		{"Picture", o.pictureFlags}, {"Camera", o.Camera.flags}, {"Light", o.lightFlags}, {"Scene", o.sceneFlags},
		{"Splats", o.splatFlags}, {"Points, lines and values", o.dataFlags}, {"Method", o.methodFlags},
	} {
		flags := pflag.NewFlagSet(group.title, pflag.ContinueOnError)
		flags.SortFlags = false
		group.define(flags)
		groups = append(groups, FlagGroup{group.title, flags})
	}
	return groups
}

func (o *Options) pictureFlags(f *pflag.FlagSet) {
	c := &o.Config
	f.Var(pictureSize.optional(&o.Resolution), "resolution", "size of the image (default: the camera file's, else 1280x720)")
	f.Var(rectangle.optional(&o.Viewport), "viewport", "draw into this part of the image")
	f.Var(integer("N", 1, renderer.MaxSamples).into(&c.Samples), "samples", "anti-aliasing of meshes; 1 is the pixel centre")
	f.Var(number32("STOPS", -100, 100).or("auto", float32(math.NaN())).optional(&o.Exposure), "exposure",
		"brightness; at 0, 1 cd/m² is white (default: auto if the scene has lights, else 0)")
	f.Var(choice(&c.ToneMap, "neutral", "aces", "none"), "tonemap", "how bright light is brought into range")
	f.Var(hexColor.into(&c.Background), "background", "colour behind the scene")
	f.BoolVar(&c.Transparent, "no-background", c.Transparent, "leave the background transparent")
	f.Var(choice(&c.Show, "picture", "lights", "slices", "overflow", "normals", "albedo", "depth", "illuminance"), "show", "the picture, or a debug view")
	f.Var(number32("LUX", 1e-9, 1e12).optional(&o.MaxLux), "max-lux", "top of the scale of --show illuminance (default: to suit the view)")
}

func (c *CameraOptions) flags(f *pflag.FlagSet) {
	f.Var(text("FILE").into(&c.File), "camera", "take the cameras from this file")
	f.Var(integer("N", 0, math.MaxInt32).or("all", AllCameras).or("none", NoCamera).optional(&c.Index), "camera-index", "which of the scene's cameras, from 0; none frames the scene instead")
	f.Var(vector.optional(&c.Position), "camera-position", "where the camera is")
	f.Var(vector.optional(&c.FocalPoint), "camera-focal-point", "what it looks at")
	f.Var(vector.optional(&c.ViewUp), "camera-view-up", "which way its top points")
	f.Var(number32("DEGREES", 0.001, 179).optional(&c.ViewAngle), "camera-view-angle", "its vertical field of view")
	f.Var(number32("DEGREES", -1e6, 1e6).into(&c.AzimuthAngle), "camera-azimuth-angle", "orbit it to the right around the focal point")
	f.Var(number32("DEGREES", -1e6, 1e6).into(&c.ElevationAngle), "camera-elevation-angle", "orbit it upwards")
	f.BoolVar(&c.Orthographic, "camera-orthographic", c.Orthographic, "draw without perspective")
	f.Var(integer("FRAMES", 0, maxSequence).into(&c.Orbit), "orbit", "a turntable: this many pictures in one turn around the focal point")
	f.Var(integer("FRAMES", 0, maxSequence).into(&c.Path), "camera-path", "this many pictures on a smooth path through all the cameras")
}

func (o *Options) lightFlags(f *pflag.FlagSet) {
	c := &o.Config
	f.Var(text("FILE|studio|none").into(&o.Environment), "env", "light from far away (default: studio, unless the scene has lights)")
	f.Var(number32("FACTOR", 0, 1e12).into(&c.EnvironmentIntensity), "env-intensity", "multiply the environment")
	f.Var(number32("DEGREES", -1e6, 1e6).into(&c.EnvironmentRotation), "env-rotation", "turn the environment about the vertical")
	f.Var(onOff.into(&c.Shadows), "shadows", "shadows of directional, point and spot lights")
	f.Var(integer("N", 0, shadows.MaxSlots).into(&c.ShadowSlots), "shadow-slots", "how many point and spot lights can have a shadow")
	f.Var(number32("LUX", 0, 1e12).into(&o.LightCutoff), "light-cutoff", "give lights without a range one, where they fall to this")
	f.Var(integer("N", 0, lighting.MaxLights).into(&o.AddLights), "add-lights", "scatter this many lights through the scene")
	f.Var(choice(&o.LightLayout, "localized", "dense"), "light-layout", "whether each added light covers little of the picture or all of it")
	f.Var(integer("S", 0, math.MaxInt).into(&o.Seed), "seed", "for the added lights")
	f.Var(lightFrame.optional(&o.LightFrame), "light-frame", "size the added lights for this eye, direction and angle, as the viewer prints it (default: the camera's)")
	f.Var(lightEdits.into(&o.LightEdits), "set-lights", "change lights by their number: position, color, intensity, range, radius, weight")
}

func (o *Options) sceneFlags(f *pflag.FlagSet) {
	f.Var(axis.optional(&o.Up), "up", "the inputs' upward axis, such as +Z or -Y (default: by their format)")
	f.Var(text("NAME|INDEX").into(&o.Selection.Scene), "scene", "which of a glTF file's scenes")
	f.Var(text("NAME|INDEX").into(&o.Selection.Variant), "variant", "which of its material variants")
	f.Var(text("NAME|INDEX|all").into(&o.Selection.Animation), "animation", "which of its animations (default: each that does not clash with an earlier one)")
	f.Var(number("SECONDS", -1e9, 1e9).into(&o.Time), "animation-time", "the moment to draw")
}

func (o *Options) splatFlags(f *pflag.FlagSet) {
	style := &o.Config.SplatStyle
	f.Var(choice(&style.Blend, scenes.SplatBlendNames...), "splat-blend", "how splats, points and lines join the others in their pixels")
	f.Var(number32("FACTOR", 0, 1e12).into(&style.Opacity), "splat-opacity", "multiply their opacity")
	f.Var(number32("KAPPA", 0, 1e12).into(&style.Absorption), "splat-absorption", "how much volumetric splats dim what is behind them; 0 is a plain sum")
	f.BoolVar(&style.Relight, "relight", style.Relight, "let the scene's lights and shadows fall on splats")
	f.Var(number32("SHARE", 0, 1).into(&style.CapturedLight), "captured-light", "how much of their own colour relit splats show besides, from 0 to 1")
	f.Var(box.optional(&o.Crop), "crop", "draw only the splats between these two corners")
	f.Var(integer("N", 0, scenes.MaxSHDegree).into(&o.Config.SHDegree), "sh-degree", "highest band of the splats' view-dependent colour")
}

func (o *Options) dataFlags(f *pflag.FlagSet) {
	data := &o.Selection.Data
	f.Var(number32("LENGTH", 0, 1e12).into(&data.LineWidth), "line-width", "width of lines, in the scene's units (default: a PLY's own or one to suit it; else a pixel)")
	f.Var(number32("LENGTH", 0, 1e12).into(&data.PointSize), "point-size", "diameter of points, in the scene's units (default: a PLY's own or one to close its gaps; else a pixel)")
	f.Var(text("NAME|none").into(&data.Scalar), "scalar", "show this property of a PLY file through a colour map; 'driftview info' lists them")
	f.Var(valueRange.into(&data.ScalarRange), "scalar-range", "the values at the ends of the colour map; auto is each file's least and greatest")
	f.Var(word(colormap.Names...).into(&data.Colormap), "colormap", "the colour map")
}

func (o *Options) methodFlags(f *pflag.FlagSet) {
	c := &o.Config
	f.Var(choice(&c.LightingMode, "auto", "forward", "tiled", "clustered"), "lighting-mode", "which lights each pixel tries; never changes the picture")
	f.Var(choice(&c.Shading, "auto", "forward", "deferred", "compute"), "shading", "the pass in which surfaces are lit")
	f.Var(choice(&c.Visibility, "auto", "direct", "frustum", "occlusion"), "visibility", "how unseen meshes are left out")
	f.Var(choice(&c.Binner, "gpu", "cpu"), "binner", "where lights are sorted into cells")
	f.Var(integer("N", 1, lighting.MaxTileCapacity).into(&c.TileCapacity), "tile-capacity", "lights that a tile lists in tiled mode")
	f.Var(choice(&c.SplatRaster, "auto", "quads", "tiles"), "splat-raster", "how splats are blended")
	f.Var(choice(&c.SplatSort, "gpu", "cpu", "off"), "splat-sort", "where the splats of the quads rasteriser are sorted; off keeps the file's order")
	f.Var(text("NAME|INDEX").into(&o.Device), "device", "the GPU, from 'driftview devices' (default: the best)")
	f.BoolVar(&o.Validate, "validate", o.Validate, "run Vulkan's validation, and fail on any message")
}
