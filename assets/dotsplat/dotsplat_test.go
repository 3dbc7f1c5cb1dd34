package dotsplat

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"driftview/assets/internal/readtest"
	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

func encode(splats []scenes.Splat) (data []byte) {
	for _, s := range splats {
		data, _ = binary.Append(data, binary.LittleEndian, []mgl32.Vec3{s.Position, s.Scale})
		data = append(data, splattest.RGBA(s)...)
		for _, component := range splattest.WXYZ(s) {
			data = append(data, byte(min(255, component*128+128)))
		}
	}
	return data
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := splattest.Cut(splattest.Draw(t, 100), 0)
		if !Sniff(encode(want)) {
			t.Fatal("not recognised")
		}
		_, got := splattest.ReadAll(t, Decode, encode(want))
		splattest.Expect(t, got, want, splattest.Tolerance{Rotation: 0.015, Opacity: 0.002, Color: 0.007})
	})
}

func TestIdentityRotation(t *testing.T) {
	if _, got := splattest.ReadAll(t, Decode, append(make([]byte, 28), 255, 128, 128, 128)); got[0].Rotation != mgl32.QuatIdent() {
		t.Errorf("got %v", got[0].Rotation)
	}
}

// A cut between records leaves a valid file, since nothing counts them.
func TestACutWithinARecordIsAnError(t *testing.T) {
	data := encode(splattest.Random(1, 4))
	for size := range data {
		if size%32 != 0 {
			splattest.ExpectError(t, Decode, data[:size], "truncated")
		}
	}
}

func TestSniffLeavesOtherFiles(t *testing.T) {
	noise := make([]byte, 1<<12)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	// As floats and a quaternion, this text passes for a splat.
	text := []byte(strings.Repeat("0", 28) + "@@@@")
	for _, data := range [][]byte{nil, noise, text, make([]byte, 64), bytes.Repeat([]byte{255}, 64)} {
		if Sniff(data) {
			t.Errorf("%.32q is taken for splats", data)
		}
	}
}

func FuzzDecode(f *testing.F) { readtest.Fuzz(f, Decode, encode(splattest.Random(1, 2))) }
