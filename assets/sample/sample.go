// Package sample writes files of every input format, at any size and from fixed seeds:
// stand-ins for the manual's examples, and the workloads of scripts/timings.
//
// They are as an ordinary exporter would write them. The readers' own tests write
// the odd and the broken ones. WebP, Draco and meshopt have no encoder in Go, and
// come from cwebp, draco_encoder and gltfpack.
package sample

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrUnknownKind is wrapped by [Write] for a name whose ending stands for no format.
var ErrUnknownKind = errors.New("no kind of sample has this ending")

// A kind is chosen by the ending of a file's name.
type kind struct {
	ending string
	// unit is what the count counts.
	unit  string
	write func(f *file, count int)
}

// The first ending that fits is used.
var kinds = []kind{
	{"draco.glb", "triangles", dracoGLB}, {"meshopt.glb", "triangles", meshoptGLB}, {"splats.glb", "splats", splatGLB},
	{"png.glb", "texels", pngGLB}, {"jpeg.glb", "texels", jpegGLB}, {"nodes.glb", "nodes", nodesGLB},
	{".glb", "triangles", meshGLB}, {".gltf", "triangles", meshGLTF}, {".obj", "triangles", meshOBJ},
	{"text.stl", "triangles", textSTL}, {".stl", "triangles", binarySTL},
	{"text-mesh.ply", "triangles", textMeshPLY}, {"mesh.ply", "triangles", meshPLY}, {"points.ply", "splats", pointsPLY},
	{"text.ply", "splats", textSplatPLY}, {"compressed.ply", "splats", compressedPLY}, {".ply", "splats", splatPLY},
	{".sog", "splats", bundledSOG}, {"v4.spz", "splats", zstdSPZ}, {".spz", "splats", gzipSPZ},
	{".ksplat", "splats", kSplat}, {".splat", "splats", dotSplat},
	{"transforms.json", "cameras", transformsJSON}, {".json", "cameras", camerasJSON}, {"images.txt", "cameras", textCOLMAP},
	{".hdr", "pixels", radianceHDR}, {".ies", "values", luminaireIES}, {".toml", "lights", lightsTOML},
}

// Write makes the file at path, and its folder. Count is of triangles, splats, cameras
// or whatever else its kind is made of. Pictures and tables round it to fill a rectangle.
func Write(path string, count int) error {
	for _, k := range kinds {
		if strings.HasSuffix(path, k.ending) {
			return create(path, func(f *file) { k.write(f, count) })
		}
	}
	return fmt.Errorf("%s: %w", path, ErrUnknownKind)
}

// file keeps its first error until it is closed, as a bufio.Writer does.
type file struct {
	*bufio.Writer
	path string
	// scratch is a folder for the encoders' files.
	scratch string
	err     error
}

func create(path string, fill func(*file)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "sample")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	target, err := os.Create(path)
	if err != nil {
		return err
	}
	f := &file{Writer: bufio.NewWriterSize(target, 1<<16), path: path, scratch: scratch}
	fill(f)
	return errors.Join(f.err, f.Flush(), target.Close())
}

func (f *file) check(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *file) printf(format string, args ...any) { fmt.Fprintf(f, format, args...) }

// put writes numbers, and slices of them, with the low byte first.
func (f *file) put(values ...any) {
	for _, value := range values {
		f.check(binary.Write(f, binary.LittleEndian, value))
	}
}

// convert runs an encoder on the file in, which fill writes, and returns the file out.
func (f *file) convert(in string, fill func(*file), out string, command ...string) []byte {
	f.check(create(filepath.Join(f.scratch, in), fill))
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = f.scratch, io.Discard, os.Stderr
	if err := cmd.Run(); err != nil {
		f.check(fmt.Errorf("%s: %w", command[0], err))
	}
	data, err := os.ReadFile(filepath.Join(f.scratch, out))
	f.check(err)
	return data
}

func (f *file) marshal(value any) []byte {
	data, err := json.Marshal(value)
	f.check(err)
	return data
}

// side is that of the least square that holds count things.
func side(count int) int { return int(math.Ceil(math.Sqrt(float64(count)))) }

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

type object = map[string]any
