package viewer

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/pflag"

	"driftview/internal/app"
	"driftview/internal/viewer/imgui"
	"driftview/lighting"
	"driftview/renderer"
	"driftview/renderer/shadows"
	"driftview/scenes"
	"driftview/scenes/colormap"
)

// panel builds one frame of the settings. Its widgets go through the options'
// flags, so they offer the same choices and have the same help as the command line.
type panel struct {
	*viewer
	flags *pflag.FlagSet
}

func (v *viewer) buildPanel() {
	o, ui := &v.overlay, v.ui
	if o.flags == nil {
		o.flags = v.options.FlagSet()
	}
	p, gap := panel{v, o.flags}, margin*o.scale
	box := imgui.Box{At: mgl32.Vec2{float32(v.size.X) - gap, gap}, Pivot: mgl32.Vec2{1, 0}, Width: panelWidth * o.scale, MaxHeight: float32(v.size.Y) - 2*gap}
	o.showsPasses, o.marksLight = false, false
	ui.Window("panel", box, func() {
		ui.Text("H for help, Tab hides this panel", imgui.Dim, 0)
		if v.stage == nil {
			return
		}
		takesLight := p.takesLight()
		for _, section := range []struct {
			title           string
			applies, isOpen bool
			build           func()
		}{
			{"Picture", true, true, p.picture},
			{"Splats", len(v.stage.Scene.Splats) > 0, len(v.stage.Scene.Instances) == 0, p.splats},
			{"Lighting", takesLight, true, p.lighting},
			{"One light", takesLight && len(v.stage.Scene.Lights) > 0, false, p.oneLight},
			{"Animation", v.stage.Renderer.Animated(), true, p.animation},
			{"Method", true, false, p.method},
			{"Speed and size", true, false, p.statistics},
		} {
			if section.applies && ui.Section(section.title, section.isOpen) {
				section.build()
			}
		}
		p.buttons()
	})
}

func (p panel) takesLight() bool { return p.stage.Scene.TakesLight(p.options.Config.SplatStyle) }

// edit shows a widget for a flag. widget gets the flag's value, and returns another if it changed.
func (p panel) edit(name string, widget func(value, kind string) (string, bool)) {
	flag := p.flags.Lookup(name)
	if value, changed := widget(flag.Value.String(), flag.Value.Type()); changed {
		_ = flag.Value.Set(value) // a widget offers only values that the flag takes
	}
	p.ui.Tooltip("--" + name + ": " + flag.Usage)
}

func (p panel) combo(label, name string) {
	p.edit(name, func(value, kind string) (string, bool) {
		changed := p.ui.Combo(label, &value, strings.Split(kind, "|"))
		return value, changed
	})
}

func (p panel) checkbox(label, name string) {
	p.edit(name, func(value, _ string) (string, bool) {
		on := value == "on" || value == "true"
		changed := p.ui.Checkbox(label, &on)
		return strconv.FormatBool(on), changed
	})
}

// slider shows current, which is the flag's value or what stands in for it.
func (p panel) slider(label, name string, current float32, r imgui.Range) {
	p.edit(name, func(string, string) (string, bool) {
		changed := p.ui.Slider(label, &current, r)
		return strconv.FormatFloat(float64(current), 'f', -1, 32), changed
	})
}

func (p panel) count(label, name string, current, low, high int) {
	p.slider(label, name, float32(current), imgui.Range{Low: float32(low), High: float32(high), Format: "%.0f", Logarithmic: high > 20})
}

func (p panel) picture() {
	config := &p.options.Config
	if len(p.stage.Scene.Choices) == 1 {
		p.alternatives()
	}
	if len(p.stage.Scene.Scalars) > 0 {
		p.scalar()
	}
	if p.takesLight() {
		p.combo("show", "show")
		if config.Show == renderer.ShowIlluminance {
			p.slider("top lux", "max-lux", p.stage.Config.MaxLux, imgui.Range{Low: 0.01, High: 1e6, Format: "%.2f", Logarithmic: true})
		}
	}
	if p.takesLight() || p.stage.Scene.AnySplats(config.SplatStyle, func(own scenes.SplatStyle) bool { return own.Blend.Emits() }) {
		p.slider("exposure", "exposure", p.stage.Config.Exposure, imgui.Range{Low: -20, High: 12, Format: "%.1f stops"})
		if p.ui.SameLine(); p.ui.Button("meter") {
			p.options.Exposure = app.Optional[float32]{Value: float32(math.NaN()), Given: true}
			p.applied.Exposure = app.Optional[float32]{} // so that it counts as a change
		}
		p.combo("tone map", "tonemap")
	}
	if len(p.stage.Scene.Instances) > 0 {
		p.count("samples", "samples", config.Samples, 1, 256)
	}
	p.edit("background", func(string, string) (string, bool) {
		c := config.Background
		rgb := []float32{float32(c[0]) / 255, float32(c[1]) / 255, float32(c[2]) / 255}
		changed := p.ui.ColorPicker("background", rgb)
		return fmt.Sprintf("#%02x%02x%02x", int(rgb[0]*255+0.5), int(rgb[1]*255+0.5), int(rgb[2]*255+0.5)), changed
	})
	p.ui.SameLine()
	p.checkbox("transparent", "no-background")
}

// splats sets the style of the objects that have none of their own.
func (p panel) splats() {
	style, scene := p.options.Config.SplatStyle, p.stage.Scene
	p.combo("blend", "splat-blend")
	opacity := imgui.Range{High: 1, Format: "%.3f"}
	if style.Blend.Emits() {
		opacity = imgui.Range{High: 10000, Format: "%.3f", Logarithmic: true}
	}
	p.slider("opacity", "splat-opacity", style.Opacity, opacity)
	if scene.AnySplats(style, func(own scenes.SplatStyle) bool { return own.Blend == scenes.BlendVolumetric }) {
		p.slider("absorption", "splat-absorption", style.Absorption, imgui.Range{High: 1000, Format: "%.3f", Logarithmic: true})
	}
	if scene.AnySplats(style, func(own scenes.SplatStyle) bool { return !own.Blend.Emits() }) {
		p.checkbox("relight", "relight")
	}
	if scene.AnySplats(style, func(own scenes.SplatStyle) bool { return own.Relight }) {
		p.slider("captured light", "captured-light", style.CapturedLight, imgui.Range{High: 1, Format: "%.2f"})
	}
}

func (p panel) lighting() {
	o := &p.options
	p.combo("mode", "lighting-mode")
	p.ui.Checkbox("split view", &p.split)
	if p.split {
		modes := []string{lighting.Auto.String(), lighting.Forward.String(), lighting.Tiled.String(), lighting.Clustered.String()}
		if name := p.splitMode.String(); p.ui.Combo("mode on the right", &name, modes) {
			p.splitMode = lighting.Mode(slices.Index(modes, name))
		}
	}
	p.count("added lights", "add-lights", o.AddLights, 0, 100000)
	if o.AddLights > 0 {
		p.combo("their layout", "light-layout")
	}
	p.checkbox("shadows", "shadows")
	p.environment()
	if len(p.stage.Scene.Lights) > 0 {
		p.lux()
	}
}

func (p panel) environment() {
	config := &p.options.Config
	p.edit("env", func(value, _ string) (string, bool) {
		names, values := []string{"default", "studio", "none"}, []string{"", "studio", "none"}
		if !slices.Contains(values, value) {
			names, values = append(names, filepath.Base(value)), append(values, value)
		}
		name := names[slices.Index(values, value)]
		changed := p.ui.Combo("environment", &name, names)
		return values[slices.Index(names, name)], changed
	})
	if p.stage.Scene.Environment != nil {
		p.slider("its intensity", "env-intensity", config.EnvironmentIntensity, imgui.Range{High: 1000, Format: "%.2f", Logarithmic: true})
		p.slider("its rotation", "env-rotation", config.EnvironmentRotation, imgui.Range{Low: -180, High: 180, Format: "%.0f°"})
	}
}

func (p panel) animation() {
	p.ui.Checkbox("play", &p.playing)
	now, end := p.options.Time, max(60, p.options.Time)
	if duration := p.stage.Scene.Duration(); duration > 0 {
		now, end = math.Mod(now, duration), duration
	}
	p.slider("time", "animation-time", float32(now), imgui.Range{High: float32(end), Format: "%.2f s"})
}

// alternatives offers a glTF file's scenes, variants and animations. Choosing one loads the file again.
func (p panel) alternatives() {
	file := p.stage.Scene.Choices[0]
	for _, kind := range []struct {
		flag  string
		names []string
		least int
	}{{"scene", file.Scenes, 2}, {"variant", file.Variants, 1}, {"animation", file.Animations, 2}} {
		if len(kind.names) < kind.least {
			continue
		}
		labels, values := []string{"default"}, []string{""}
		for i, name := range kind.names {
			labels, values = append(labels, app.OneLine(fmt.Sprint(i, " ", name))), append(values, strconv.Itoa(i))
		}
		current := p.flags.Lookup(kind.flag).Value.String()
		label := labels[max(slices.Index(values, current), slices.Index(kind.names, current)+1)]
		if current == "" {
			label = labels[0]
		}
		if p.ui.Combo(kind.flag, &label, labels) {
			p.reopenWith(map[string]string{kind.flag: values[slices.Index(labels, label)]})
		}
	}
}

// scalar offers the properties of PLY files. Choosing one loads the files again.
func (p panel) scalar() {
	data := p.options.Selection.Data
	name := cmp.Or(data.Scalar, scenes.NoScalar)
	if p.ui.Combo("scalar", &name, append([]string{scenes.NoScalar}, p.stage.Scene.Scalars...)) {
		p.reopenWith(map[string]string{"scalar": name, "scalar-range": "auto"})
	}
	if name != scenes.NoScalar && p.ui.Combo("colour map", &data.Colormap, colormap.Names) {
		p.reopenWith(map[string]string{"colormap": data.Colormap})
	}
}

func (p panel) reopenWith(changes map[string]string) {
	settings := p.userSettings()
	maps.Copy(settings, changes)
	p.open(p.inputs, settings)
}

func (p panel) method() {
	config := &p.options.Config
	if len(p.stage.Scene.Instances) > 0 {
		p.combo("shading", "shading")
		p.combo("visibility", "visibility")
	}
	if p.takesLight() {
		p.combo("binner", "binner")
		p.count("tile capacity", "tile-capacity", config.TileCapacity, 1, lighting.MaxTileCapacity)
		p.count("shadow slots", "shadow-slots", config.ShadowSlots, 0, shadows.MaxSlots)
		p.slider("light cutoff", "light-cutoff", p.options.LightCutoff, imgui.Range{High: 1000, Format: "%.3f lux", Logarithmic: true})
	}
	if len(p.stage.Scene.Splats) > 0 {
		p.combo("splat rasteriser", "splat-raster")
		p.combo("splat sort", "splat-sort")
		p.count("SH degree", "sh-degree", config.SHDegree, 0, scenes.MaxSHDegree)
	}
	p.ui.Checkbox("vsync", &p.vsync)
}

func (p panel) buttons() {
	if p.ui.Button("Screenshot") {
		p.saveScreenshot()
	}
	if p.ui.SameLine(); p.ui.Button("Save scene") {
		p.saveScene()
	}
	if p.ui.SameLine(); p.ui.Button("Copy command") {
		p.printCommand()
	}
}
