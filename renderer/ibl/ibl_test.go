package ibl

import (
	"math"
	"reflect"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/x448/float16"
	"pgregory.net/rapid"

	"driftview/scenes"
)

func pixelDirection(env *scenes.Environment, i int) (direction mgl64.Vec3, solidAngle float64) {
	width, height := float64(env.Width), float64(env.Height)
	sinLon, cosLon := math.Sincos(2 * math.Pi * ((float64(i%env.Width)+0.5)/width - 0.5))
	sinPolar, cosPolar := math.Sincos(math.Pi * (float64(i/env.Width) + 0.5) / height)
	return mgl64.Vec3{sinPolar * sinLon, cosPolar, -sinPolar * cosLon}, sinPolar * 2 * math.Pi * math.Pi / (width * height)
}

func paint(width, height int, radiance func(direction mgl64.Vec3) mgl64.Vec3) *scenes.Environment {
	env := &scenes.Environment{Width: width, Height: height, Radiance: make([]mgl32.Vec3, width*height)}
	for i := range env.Radiance {
		direction, _ := pixelDirection(env, i)
		for channel, value := range radiance(direction) {
			env.Radiance[i][channel] = float32(value)
		}
	}
	return env
}

func grey(value float64) func(mgl64.Vec3) mgl64.Vec3 {
	return func(mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{value, value, value} }
}

// vulkanFaces is the specification's table of major axis, s axis and t axis.
var vulkanFaces = [6][3]mgl64.Vec3{
	{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
	{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}, {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
	{{0, 0, 1}, {1, 0, 0}, {0, -1, 0}}, {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
}

type testTexel struct {
	direction, radiance mgl64.Vec3
	solidAngle          float64
}

func unpack(halves []uint16, scale float32) []testTexel {
	texels := make([]testTexel, len(halves)/4)
	size := int(math.Sqrt(float64(len(texels) / 6)))
	for i := range texels {
		axes, step := vulkanFaces[i/size/size], 2/float64(size)
		point := axes[0].Add(axes[1].Mul((float64(i%size)+0.5)*step - 1)).Add(axes[2].Mul((float64(i/size%size)+0.5)*step - 1))
		texels[i].direction, texels[i].solidAngle = point.Normalize(), step*step/(point.Len()*point.LenSqr())
		for channel := range 3 {
			texels[i].radiance[channel] = float64(scale) * float64(float16.Frombits(halves[4*i+channel]).Float32())
		}
	}
	return texels
}

// eachCube visits every specular level and then the irradiance, as roughness 1.
func eachCube(maps *Maps, visit func(roughness float64, texels []testTexel)) {
	for level, halves := range maps.Specular {
		visit(float64(level)/float64(len(maps.Specular)-1), unpack(halves, maps.Scale))
	}
	visit(1, unpack(maps.Irradiance, maps.Scale))
}

func ggx(nDotH, alpha float64) float64 {
	root := nDotH*nDotH*(alpha*alpha-1) + 1
	return alpha * alpha / (math.Pi * root * root)
}

func lobe(cosine, roughness float64) float64 {
	return ggx(math.Cos(math.Acos(min(cosine, 1))/2), roughness*roughness) * max(cosine, 0)
}

// lobeMoment integrates the lobe times a power of the cosine over the sphere.
func lobeMoment(roughness, power float64) (sum float64) {
	const steps = 4000
	for i := range steps {
		sine, cosine := math.Sincos((float64(i) + 0.5) / steps * math.Pi / 2)
		sum += lobe(cosine, roughness) * math.Pow(cosine, power) * sine * math.Pi * math.Pi / steps
	}
	return sum
}

func TestSizesFollowTheInput(t *testing.T) {
	for width, size := range map[int]int{1: 64, 256: 64, 258: 128, 4096: 256} {
		maps := Prefilter(paint(width, 1, grey(1)))
		last := len(maps.Specular) - 1
		if maps.CubeSize != size || size>>last != 8 || len(maps.Irradiance) != 24*maps.IrradianceSize*maps.IrradianceSize {
			t.Errorf("width %d: got size %d and %d levels", width, maps.CubeSize, last+1)
		}
		for level, halves := range maps.Specular {
			if side := size >> level; len(halves) != 24*side*side {
				t.Errorf("width %d: level %d has %d values", width, level, len(halves))
			}
		}
	}
}

func TestUniformStaysUniform(t *testing.T) {
	for _, c := range []struct {
		width, height int
		value, want   float64
	}{
		{1, 1, 1, 1}, {7, 300, 1e-9, 1e-9}, {2, 1, 3e9, 3e9}, {64, 32, 0, 0},
		{4, 2, math.NaN(), 0}, {4, 2, -1, 0}, {4, 2, math.Inf(1), maxRadiance},
	} {
		eachCube(Prefilter(paint(c.width, c.height, grey(c.value))), func(roughness float64, texels []testTexel) {
			for _, texel := range texels {
				if right := math.Abs(texel.radiance[1]-c.want) <= 1e-3*c.want; !right {
					t.Fatalf("%+v: got %v at roughness %v", c, texel.radiance, roughness)
				}
			}
		})
	}
}

// A lobe shortens a sky that is linear in direction by its mean cosine. With one
// axis to a channel, this also pins every face's orientation.
func TestLinearSky(t *testing.T) {
	ones := mgl64.Vec3{1, 1, 1}
	eachCube(Prefilter(paint(512, 256, ones.Add)), func(roughness float64, texels []testTexel) {
		meanCosine := 1.0
		if roughness > 0 {
			meanCosine = lobeMoment(roughness, 1) / lobeMoment(roughness, 0)
		}
		for _, texel := range texels {
			if want := ones.Add(texel.direction.Mul(meanCosine)); texel.radiance.Sub(want).Len() > 0.012 {
				t.Fatalf("roughness %v, toward %v: got %v, want %v", roughness, texel.direction, texel.radiance, want)
			}
		}
	})
}

func TestSunKeepsItsEnergyAndTakesTheLobesShape(t *testing.T) {
	for _, c := range []struct{ width, x, y int }{{256, 0, 64}, {256, 96, 39}, {512, 300, 30}, {1024, 700, 333}, {1500, 1499, 200}} {
		env := paint(c.width, c.width/2, grey(0))
		env.Radiance[c.y*c.width+c.x] = mgl32.Vec3{1e7, 1e7, 1e7}
		sun, solidAngle := pixelDirection(env, c.y*c.width+c.x)
		eachCube(Prefilter(env), func(roughness float64, texels []testTexel) {
			flux := 0.0
			for _, texel := range texels {
				flux += texel.radiance[0] * texel.solidAngle
			}
			if kept := flux / (1e7 * solidAngle); math.Abs(kept-1) > 0.04 {
				t.Errorf("%+v, roughness %v: %.3f of the energy is kept", c, roughness, kept)
			}
			if roughness == 0 {
				return
			}
			gain := flux / lobeMoment(roughness, 0)
			for _, texel := range texels {
				want := gain * lobe(texel.direction.Dot(sun), roughness)
				if got := texel.radiance[0]; math.Abs(got-want) > 0.05*want+gain*lobe(0.01, roughness) {
					t.Fatalf("%+v, roughness %v, toward %v: got %v, want %v", c, roughness, texel.direction, got, want)
				}
			}
		})
	}
}

func TestStudioMatchesAPlainConvolution(t *testing.T) {
	env := Studio()
	var cubes [][]testTexel
	var roughnesses []float64
	eachCube(Prefilter(env), func(roughness float64, texels []testTexel) {
		cubes, roughnesses = append(cubes, texels), append(roughnesses, roughness)
	})
	rapid.Check(t, func(t *rapid.T) {
		level := rapid.IntRange(1, len(cubes)-1).Draw(t, "level")
		texel := rapid.SampledFrom(cubes[level]).Draw(t, "texel")
		var sum, weights float64
		for i, radiance := range env.Radiance {
			direction, solidAngle := pixelDirection(env, i)
			weight := solidAngle * lobe(direction.Dot(texel.direction), roughnesses[level])
			sum, weights = sum+weight*float64(radiance[0]), weights+weight
		}
		if want := sum / weights; math.Abs(texel.radiance[0]/want-1) > 0.02 {
			t.Fatalf("got %v, want %v", texel.radiance[0], want)
		}
	})
}

func TestStudioLightsAMatteObject(t *testing.T) {
	maps := Prefilter(Studio())
	var brightest testTexel
	for _, texel := range unpack(maps.Irradiance, maps.Scale) {
		if texel.radiance[0] < 0.15 || texel.radiance[0] != texel.radiance[2] {
			t.Fatalf("toward %v the light is %v, want a grey well above black", texel.direction, texel.radiance)
		}
		if texel.radiance[0] > brightest.radiance[0] {
			brightest = texel
		}
	}
	if d := brightest.direction; math.Abs(brightest.radiance[0]-1) > 0.05 || d[0] > 0 || d[1] < 0 || d[2] < 0 {
		t.Errorf("the brightest is %+v, want 1 toward the upper left front", brightest)
	}
}

func TestCoreCountChangesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := Prefilter(Studio())
	runtime.GOMAXPROCS(7)
	if !reflect.DeepEqual(alone, Prefilter(Studio())) {
		t.Error("the maps differ between 1 core and 7")
	}
}

func BenchmarkStudio(b *testing.B) {
	for b.Loop() {
		Prefilter(Studio())
	}
}

func BenchmarkPrefilter1k(b *testing.B) {
	env := paint(1024, 512, mgl64.Vec3{1, 1, 1}.Add)
	for b.Loop() {
		Prefilter(env)
	}
}
