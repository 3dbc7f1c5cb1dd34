package pngenc

import (
	"bytes"
	"errors"
	"hash/adler32"
	"image"
	"image/color"
	"image/png"
	"io"
	"math/rand/v2"
	"runtime"
	"testing"

	"pgregory.net/rapid"

	"driftview/internal/testkit"
)

// picture has rows that suit different filters, and sits inside a larger image.
func picture(width, height int, opaque bool, seed uint64) *image.NRGBA {
	random := rand.New(rand.NewPCG(seed, 0))
	whole := image.NewNRGBA(image.Rect(-3, -2, width+1, height+1))
	img := whole.SubImage(image.Rect(0, 0, width, height)).(*image.NRGBA)
	for y := range height {
		slope, noise := random.IntN(3), 1<<random.IntN(9)
		for i := range 4 * width {
			img.Pix[y*img.Stride+i] = byte(i/4*slope + y + i%4*50 + random.IntN(noise))
			if opaque && i%4 == 3 {
				img.Pix[y*img.Stride+i] = 255
			}
		}
	}
	return img
}

func encode(t rapid.TB, img *image.NRGBA) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Encode(&out, img); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func checkRoundTrip(t rapid.TB, img *image.NRGBA) {
	t.Helper()
	checkDecodesTo(t, encode(t, img), img)
}

func checkDecodesTo(t rapid.TB, file []byte, img *image.NRGBA) {
	t.Helper()
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	if _, hasAlpha := decoded.(*image.NRGBA); hasAlpha == img.Opaque() || decoded.Bounds() != img.Rect {
		t.Fatalf("got a %T of %v for %v, opaque %v", decoded, decoded.Bounds(), img.Rect, img.Opaque())
	}
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if got := color.NRGBAModel.Convert(decoded.At(x, y)); got != img.At(x, y) {
				t.Fatalf("pixel (%d, %d) of %v is %v, want %v", x, y, img.Rect, got, img.At(x, y))
			}
		}
	}
}

func TestAnyPictureDecodes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 600).Draw(t, "width"), rapid.IntRange(1, 300).Draw(t, "height")
		checkRoundTrip(t, picture(width, height, rapid.Bool().Draw(t, "opaque"), rapid.Uint64().Draw(t, "seed")))
	})
}

func TestAPictureInAnyStripsDecodes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := image.Pt(rapid.IntRange(1, 3000).Draw(t, "width"), rapid.IntRange(1, 60).Draw(t, "height"))
		img := picture(size.X, size.Y, rapid.Bool().Draw(t, "opaque"), rapid.Uint64().Draw(t, "seed"))
		var file bytes.Buffer
		writer := NewWriter(&file, size, img.Opaque())
		for top := 0; top < size.Y; {
			strip := image.NewNRGBA(image.Rect(0, top, size.X, rapid.IntRange(top+1, size.Y).Draw(t, "bottom")))
			for y := range strip.Rect.Dy() {
				copy(rowOf(strip, y), rowOf(img, top+y))
			}
			if err := writer.Write(strip); err != nil {
				t.Fatal(err)
			}
			clear(strip.Pix) // the caller may reuse it
			top = strip.Rect.Max.Y
		}
		if writer.Write(img) == nil {
			t.Fatal("rows are accepted after the last")
		}
		checkDecodesTo(t, file.Bytes(), img)
	})
}

func TestAwkwardSizesDecode(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {4097, 3}, {3, 4097}, {1, bandPixels + 1}, {bandPixels + 1, 3}, {256, 2 * bandPixels / 256}} {
		checkRoundTrip(t, picture(size[0], size[1], true, 1))
		checkRoundTrip(t, picture(size[0], size[1], false, 1))
	}
}

func TestOneClearPixelKeepsAlpha(t *testing.T) {
	img := picture(300, 300, true, 1)
	img.SetNRGBA(299, 299, color.NRGBA{1, 2, 3, 0})
	checkRoundTrip(t, img)
}

func TestSRGBChunkFollowsTheHeader(t *testing.T) {
	const want = "\x00\x00\x00\x01sRGB\x00\xae\xce\x1c\xe9"
	if got := encode(t, picture(1, 1, true, 1))[33:][:len(want)]; string(got) != want {
		t.Errorf("got %q", got)
	}
}

func TestCoreCountChangesNothing(t *testing.T) {
	img := picture(1000, 900, true, 1)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := encode(t, img)
	for _, cores := range []int{2, 5, 32} {
		runtime.GOMAXPROCS(cores)
		if !bytes.Equal(encode(t, img), alone) {
			t.Errorf("the bytes differ between 1 core and %d", cores)
		}
	}
}

func TestErrors(t *testing.T) {
	if err := Encode(io.Discard, image.NewNRGBA(image.Rect(0, 0, 0, 5))); err == nil {
		t.Error("no error for an empty picture")
	}
	reader, writer := io.Pipe()
	reader.Close()
	if err := Encode(writer, picture(1, 1, true, 1)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want the writer's error", err)
	}
}

func TestPaethForEveryNeighbourhood(t *testing.T) {
	abs := func(x int) int { return max(x, -x) }
	for first := 0; first < 1<<24; first += wordSize {
		var lefts, ups, corners, want uint64
		for lane := range wordSize {
			mixed := (first + lane) * 0x9e3779 // odd, so every triple comes up, beside unlike ones
			left, up, corner := mixed&255, mixed>>8&255, mixed>>16&255
			estimate, nearest := left+up-corner, left
			for _, other := range [...]int{up, corner} {
				if abs(estimate-other) < abs(estimate-nearest) {
					nearest = other
				}
			}
			lefts, ups, corners, want = lefts<<8|uint64(left), ups<<8|uint64(up), corners<<8|uint64(corner), want<<8|uint64(nearest)
		}
		if got := paeth(lefts, ups, corners); got != want {
			t.Fatalf("paeth(%016x, %016x, %016x) is %016x, want %016x", lefts, ups, corners, got, want)
		}
	}
}

func TestJoinedChecksumIsThatOfTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := bytes.Repeat(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"), rapid.IntRange(1, 20000).Draw(t, "repeats"))
		cut := rapid.IntRange(0, len(data)).Draw(t, "cut")
		got := joinAdler(adler32.Checksum(data[:cut]), adler32.Checksum(data[cut:]), len(data)-cut)
		if want := adler32.Checksum(data); got != want {
			t.Fatalf("got %08x, want %08x", got, want)
		}
	})
}

func TestSizeIsNearTheStandardEncoders(t *testing.T) {
	img := testkit.ReadPNG(t, testkit.Data(t, "bench/reference/skull.1080p.view0.png"))
	var standard bytes.Buffer
	if err := png.Encode(&standard, img); err != nil {
		t.Fatal(err)
	}
	if got := len(encode(t, img)); got > standard.Len()*115/100 {
		t.Errorf("got %d bytes, where image/png writes %d", got, standard.Len())
	}
}

func BenchmarkEncode1080p(b *testing.B) {
	for _, name := range []string{"playbot", "playbot-12", "skull", "skull-64"} {
		b.Run(name, func(b *testing.B) {
			img := testkit.ReadPNG(b, testkit.Data(b, "bench/reference/"+name+".1080p.view0.png"))
			for b.Loop() {
				encode(b, img)
			}
		})
	}
}
