package splats

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/x448/float16"

	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/internal/gpu/gputest"
	"driftview/internal/gpuview"
	"driftview/internal/parallel"
	"driftview/internal/testkit"
	"driftview/scenes"
	"driftview/spirv"
)

// rasters gives each rasteriser's name, and the PSNR that it must reach.
var rasters = map[Raster]struct {
	name  string
	floor float64
}{Quads: {"quads", 45}, Tiles: {"tiles", 50}}

func configOf(raster Raster) Config {
	return Config{Raster: raster, Style: scenes.DefaultSplatStyle(), MaxSHDegree: scenes.MaxSHDegree}
}

// eachRaster runs a test with both rasterisers.
func eachRaster(t *testing.T, test func(t *testing.T, scope *gpu.Scope, config Config)) {
	scope := gputest.NewScope(t)
	for raster, r := range rasters {
		t.Run(r.name, func(t *testing.T) {
			test(t, scope, configOf(raster))
		})
	}
}

// painter draws one set at one size, as a renderer does.
type painter struct {
	set        *Set
	config     Config
	meshDepth  *gpu.Image
	frameScope *gpu.Scope
	frame      *framegraph.Frame
	passes     *Frame
	camera     spirv.Camera
	readback   gpu.Buffer
}

func newPainter(tb testing.TB, set *Set, config Config) *painter {
	p := &painter{set: set, config: config, frameScope: set.device.NewScope()}
	tb.Cleanup(p.frameScope.Release)
	return p
}

func (p *painter) build(width, height int) {
	p.frameScope.Release()
	p.readback = gputest.Must(p.frameScope.NewBuffer("readback", 8*width*height, gpu.OnHost))
	g := framegraph.New()
	camera := g.Uniforms("camera", gpu.BytesOf(&p.camera))
	var meshDepth framegraph.Image
	if p.meshDepth != nil {
		meshDepth = g.ImportImage("mesh depth", p.meshDepth)
	}
	g.Stage("splats")
	p.passes = gputest.Must(p.set.AddPasses(g, p.config, width, height, camera))
	picture := p.passes.Draw(Window{MeshDepth: meshDepth}).Color
	g.Stage("readback")
	g.CopyImage(g.ImportBuffer("readback", p.readback), picture)
	p.frame = gputest.Must(g.Build(p.frameScope))
}

func (p *painter) run(view scenes.View, timing framegraph.Timing) {
	p.camera = gpuview.Camera(view)
	for again := p.frame == nil; ; again = true {
		if again {
			p.build(view.Width, view.Height)
		}
		gputest.Must(0, p.passes.Aim(Shot{View: view, Shrink: 1, Exposure: 1}))
		if err := p.set.device.Run(func(cmd *gpu.Commands) { p.frame.Record(cmd, timing) }); err != nil {
			panic(err)
		}
		if !p.set.Grow() {
			return
		}
	}
}

func (p *painter) draw(view scenes.View) []mgl32.Vec4 {
	p.run(view, framegraph.Untimed)
	halves, pixels := gpu.Cast[float16.Float16](p.readback.Bytes()), make([]mgl32.Vec4, view.Width*view.Height)
	parallel.Runs(4*len(pixels), 1<<16, func(first, end int) {
		for i := first; i < end; i++ {
			pixels[i/4][i%4] = halves[i].Float32()
		}
	})
	return pixels
}

func draw(t *testing.T, scope *gpu.Scope, config Config, view scenes.View, objects ...scenes.SplatObject) []mgl32.Vec4 {
	return newPainter(t, gputest.Must(Upload(scope, objects)), config).draw(view)
}

// over is the picture on a grey background of the given level.
func over(pixels []mgl32.Vec4, width int, background float32) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, len(pixels)/width))
	parallel.Runs(len(pixels), 1<<16, func(first, end int) {
		for i := first; i < end; i++ {
			for channel, value := range pixels[i][:3] {
				picture.Pix[4*i+channel] = uint8(255*mgl32.Clamp(value+(1-pixels[i][3])*background, 0, 1) + 0.5)
			}
			picture.Pix[4*i+3] = 255
		}
	})
	return picture
}

// expectAlike compares on grey, where coverage counts too.
func expectAlike(t *testing.T, config Config, view scenes.View, got, want []mgl32.Vec4) {
	t.Helper()
	testkit.ExpectPSNR(t, over(got, view.Width, 0.5), over(want, view.Width, 0.5), rasters[config.Raster].floor)
}

func expectReference(t *testing.T, scope *gpu.Scope, config Config, view scenes.View, objects ...scenes.SplatObject) {
	t.Helper()
	expectAlike(t, config, view, draw(t, scope, config, view, objects...), Reference(objects, view, config.MaxSHDegree))
}

// frontView looks along +Z from z = −4, with the world's axes as its own.
func frontView(width, height int) scenes.View {
	return scenes.View{
		Width: width, Height: height, Position: mgl32.Vec3{0, 0, -4}, Rotation: mgl32.Ident3(),
		Fx: 100, Fy: 100, Cx: float32(width) / 2, Cy: float32(height) / 2, Near: 0.1, Far: 100,
	}
}

// ball is a round grey splat.
func ball(position mgl32.Vec3, deviation, opacity, grey float32) scenes.Splat {
	splat := scenes.Splat{
		Position: position, Scale: mgl32.Vec3{deviation, deviation, deviation}, Rotation: mgl32.QuatIdent(), Opacity: opacity,
	}
	splat.SH[0] = mgl32.Vec3{1, 1, 1}.Mul((grey - 0.5) / scenes.SHC0)
	return splat
}

// scatter fills the cube from −1 to 1 with splats of all shapes, of up to the given deviation.
func scatter(seed uint64, count int, deviation float32) []scenes.Splat {
	random := rand.New(rand.NewPCG(seed, 0))
	signed := func() mgl32.Vec3 {
		return mgl32.Vec3{2*random.Float32() - 1, 2*random.Float32() - 1, 2*random.Float32() - 1}
	}
	splats := make([]scenes.Splat, count)
	for i := range splats {
		splat := &splats[i]
		splat.Position, splat.Opacity = signed(), random.Float32()
		splat.Rotation = mgl32.Quat{W: signed()[0], V: signed()}.Normalize()
		for axis := range splat.Scale {
			splat.Scale[axis] = deviation * float32(math.Exp(-4*random.Float64()))
		}
		for k := range splat.SH {
			splat.SH[k] = signed().Mul(0.2)
		}
		splat.SH[0] = signed().Mul(1.5)
	}
	return splats
}

func object(degree int, splats ...scenes.Splat) scenes.SplatObject {
	return scenes.SplatObject{Cloud: scenes.CloudOf(splats, degree), Transform: mgl32.Ident4()}
}

// lower sets a limit for the length of a test.
func lower(t *testing.T, limit *int, value int) {
	old := *limit
	*limit = value
	t.Cleanup(func() { *limit = old })
}

func orthographic(view scenes.View) scenes.View {
	view.Orthographic, view.Fx, view.Fy = true, 25, 25
	return view
}
