package gltf_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"os"
	"testing"

	"driftview/assets/internal/readtest"
)

const (
	dracoPrimitive = `"attributes":{"POSITION":0},"extensions":{"KHR_draco_mesh_compression":{"bufferView":%d,"attributes":{"POSITION":0}}}`
	spzPrimitive   = `"mode":0,"extensions":{"KHR_gaussian_splatting":{"extensions":{"KHR_gaussian_splatting_compression_spz_2":{"bufferView":%d}}}}`
)

// spzHeader is of version 3 without SH, whose splats take 20 bytes.
func spzHeader(count uint32) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte("NGSP\x03\x00\x00\x00"), count), 0, 0, 0, 0)
}

// The streams are headers alone, so decoding any would give another error.
func TestStreamsAreSummedBeforeAnyIsDecoded(t *testing.T) {
	const edgebreaker, million, twoMillion = "DRACO\x02\x02\x01\x01\x00\x00\x00", "\xc0\x84\x3d", "\x80\x89\x7a"
	for _, c := range []struct {
		primitive      string
		stream         []byte
		count, padding int
		cause          string
	}{
		{spzPrimitive, spzHeader(1_000_000), 4, 0, "would unpack to 80000000"},
		{dracoPrimitive, []byte(edgebreaker + million + twoMillion), 5, 0, "the streams together take more than"},
		{dracoPrimitive, []byte(edgebreaker + million + twoMillion), 300, 2 << 20, "more than 8192 MiB"},
	} {
		m := triangle()
		m.view(make([]byte, c.padding), 0)
		for range c.count {
			m.draw(c.primitive, m.view(c.stream, 0))
		}
		readtest.ExpectCheapRefusal(t, c.cause, decodeBytes, []byte(m.glb()))
	}
}

func TestViewsOfOneStreamShareIt(t *testing.T) {
	grid, err := os.ReadFile("../internal/draco/testdata/edgebreaker.drc")
	if err != nil {
		t.Fatal(err)
	}
	var splats bytes.Buffer
	packer := gzip.NewWriter(&splats)
	if _, err := packer.Write(append(spzHeader(2), make([]byte, 40)...)); err != nil || packer.Close() != nil {
		t.Fatal(err)
	}
	m := triangle()
	for primitive, stream := range map[string][]byte{dracoPrimitive: grid, spzPrimitive: splats.Bytes()} {
		view := m.view(stream, 0)
		m.draw(primitive, view).draw(primitive, m.add("bufferViews", "%s", m.lists["bufferViews"][view]))
	}
	scene := m.decode(t)
	if scene.TriangleCount() != 36 || scene.SplatCount() != 4 ||
		scene.Instances[0].Mesh != scene.Instances[1].Mesh || scene.Splats[0].Cloud != scene.Splats[1].Cloud {
		t.Errorf("got %+v", scene)
	}
}

func TestAnEmptySPZGivesNoObject(t *testing.T) {
	m := newModel()
	if scene := m.draw(spzPrimitive, m.view(spzHeader(0), 0)).decode(t); len(scene.Splats) > 0 {
		t.Errorf("got %+v", scene.Splats)
	}
}
