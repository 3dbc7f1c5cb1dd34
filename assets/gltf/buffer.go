package gltf

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"driftview/assets/internal/mapped"
	"driftview/assets/internal/meshopt"
)

// maxFiles is half of the mappings that Linux allows a process.
const maxFiles = 1 << 15

// remoteURI matches a scheme or a network path. One letter and a colon is a Windows drive.
var remoteURI = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]+:|[/\\]{2})`)

// A view is the bytes of a buffer view. Its stride is zero where they are packed.
type view struct {
	data   []byte
	stride int
}

// A span identifies bytes, which several views may name.
type span struct {
	first *byte
	size  int
}

func (v view) span() span { return span{unsafe.SliceData(v.data), len(v.data)} }

func (d *decoder) view(index integer) (view, error) { return d.views.get(index, d.readView) }

func (d *decoder) readView(index integer) (view, error) {
	return follow(d.doc.BufferViews, "buffer view", index, func(source *bufferViewJSON) (view, error) {
		if compressed := source.meshopt(); compressed != nil {
			data, err := d.expand(compressed)
			if err != nil {
				return view{}, fmt.Errorf("meshopt: %w", err)
			}
			d.expandedBytes += len(data)
			return view{data, int(source.ByteStride)}, nil
		}
		data, err := d.slice(source.Buffer, source.ByteOffset, source.ByteLength)
		return view{data, int(source.ByteStride)}, err
	})
}

func (d *decoder) slice(buffer, offset, length integer) ([]byte, error) {
	data, err := d.buffers.get(buffer, d.readBuffer)
	if err != nil {
		return nil, err
	}
	if end := int(offset + length); end > len(data) {
		return nil, fmt.Errorf("it ends at byte %d, but buffer %d has %d", end, buffer, len(data))
	}
	return data[offset:][:length], nil
}

func (v *bufferViewJSON) meshopt() *meshoptJSON {
	return cmp.Or(v.Extensions.Meshopt, v.Extensions.VendorMeshopt)
}

func meshoptSizes(doc *document) map[integer]int {
	const beyondAnyLimit = 1 << 50
	sizes := map[integer]int{}
	for i := range doc.BufferViews {
		if source := doc.BufferViews[i].meshopt(); source != nil {
			sizes[source.Buffer] = min(sizes[source.Buffer]+int(source.Count*min(source.ByteStride, maxStride)), beyondAnyLimit)
		}
	}
	return sizes
}

func (d *decoder) expand(source *meshoptJSON) ([]byte, error) {
	data, err := d.slice(source.Buffer, source.ByteOffset, source.ByteLength)
	if err != nil {
		return nil, err
	}
	return meshopt.Decode(data, meshopt.Layout{Mode: source.Mode, Filter: source.Filter, Count: int(source.Count), Stride: int(source.ByteStride)})
}

func (d *decoder) readBuffer(index integer) ([]byte, error) {
	return follow(d.doc.Buffers, "buffer", index, func(source *bufferJSON) (data []byte, err error) {
		name := "the GLB's binary chunk"
		switch {
		case source.URI != "":
			name = describeURI(source.URI)
			if data, err = d.readURI(source.URI); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		case index == 0 && d.binary != nil:
			data = d.binary
		default:
			return nil, errors.New("it has no URI and is not a GLB's binary chunk")
		}
		// Up to three bytes of padding may have been counted but not written.
		if int(source.ByteLength) > len(data)+3 {
			return nil, fmt.Errorf("%s is truncated: it has %d of %d bytes", name, len(data), source.ByteLength)
		}
		return data, d.unpack(d.meshoptBytes[index])
	})
}

// readURI returns the bytes of a data: URI or of a file, which the decoder then holds mapped.
func (d *decoder) readURI(uri string) ([]byte, error) {
	if isDataURI(uri) {
		return decodeDataURI(uri)
	}
	if remoteURI.MatchString(uri) {
		return nil, errors.New("URLs are not opened; save the file beside the model and give its relative path")
	}
	// Exporters that do not escape leave a bare % in a name such as "50%.png".
	if unescaped, err := url.PathUnescape(uri); err == nil {
		uri = unescaped
	}
	path := filepath.FromSlash(strings.ReplaceAll(uri, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(d.dir, path)
	}
	return d.files.get(path, d.mapFile)
}

func (d *decoder) mapFile(path string) (mmap.MMap, error) {
	if len(d.files) == maxFiles {
		return nil, fmt.Errorf("the model uses more than %d files", maxFiles)
	}
	data, err := mapped.Open(path)
	if err == nil {
		d.inputBytes, d.scene.Sources = d.inputBytes+len(data), append(d.scene.Sources, path)
	}
	return data, err
}

func isDataURI(uri string) bool {
	const scheme = "data:"
	return len(uri) >= len(scheme) && strings.EqualFold(uri[:len(scheme)], scheme)
}

func decodeDataURI(uri string) ([]byte, error) {
	mediaType, payload, _ := strings.Cut(uri, ",")
	payload, err := url.PathUnescape(payload)
	if err != nil {
		return nil, err
	}
	if !strings.HasSuffix(mediaType, ";base64") {
		return []byte(payload), nil
	}
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n"))
}

func describeURI(uri string) string {
	if isDataURI(uri) {
		return "the data URI"
	}
	return fmt.Sprintf("%.200q", uri)
}
