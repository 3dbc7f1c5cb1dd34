package spz

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"

	"driftview/assets/internal/limits"
	"driftview/internal/parallel"
)

const (
	tableOffsetAt     = 16
	streamsHeaderSize = 32
	tableEntrySize    = 16
	maxExtensionsSize = 1 << 20
)

// readHeader returns a header that is within the limits, and the content after it.
func readHeader(data []byte) (h header, content io.Reader, err error) {
	if content, err = open(data); err != nil {
		return h, nil, err
	}
	if err := binary.Read(content, binary.LittleEndian, &h); err != nil {
		return h, nil, err
	}
	if err := h.check(); err != nil {
		return h, nil, err
	}
	if err := limits.CheckExpansion(len(data), uint64(h.unpackedSize())); err != nil {
		return h, nil, fmt.Errorf("the header counts %d splats: %w", h.Count, err)
	}
	return h, content, nil
}

func (h *header) unpackedSize() (size int) {
	for _, stride := range h.strides() {
		size += stride * int(h.Count)
	}
	return size
}

// unpack returns a reader with its arrays filled, and the bytes of any extensions.
func unpack(data []byte) (r *reader, extensions []byte, err error) {
	h, content, err := readHeader(data)
	if err != nil {
		return nil, nil, err
	}
	r = &reader{header: h}
	for i, stride := range r.strides() {
		r.arrays[i] = make([]byte, stride*int(r.Count))
	}
	if r.Version == 4 {
		extensions, err = r.unpackStreams(data)
	} else {
		extensions, err = r.unpackRun(content)
	}
	return r, extensions, err
}

// unpackRun reads arrays that follow one another, and on to the end, where gzip has its checksum.
func (r *reader) unpackRun(content io.Reader) (extensions []byte, err error) {
	for _, array := range r.arrays {
		if _, err := io.ReadFull(content, array); err != nil {
			return nil, err
		}
	}
	extensions, err = io.ReadAll(io.LimitReader(content, maxExtensionsSize+1))
	if len(extensions) > maxExtensionsSize {
		return nil, fmt.Errorf("more than %d bytes follow the splats", maxExtensionsSize)
	}
	return extensions, err
}

// unpackStreams reads version 4's streams, all at once.
func (r *reader) unpackStreams(data []byte) (extensions []byte, err error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("a version 4 file has been compressed again; gunzip it")
	}
	if len(data) < streamsHeaderSize {
		return nil, io.ErrUnexpectedEOF
	}
	arrays := slices.DeleteFunc(slices.Clone(r.arrays[:]), func(array []byte) bool { return len(array) == 0 })
	tableStart := int(binary.LittleEndian.Uint32(data[tableOffsetAt:]))
	tableEnd := tableStart + tableEntrySize*len(arrays)
	switch {
	case int(r.Streams) != len(arrays):
		return nil, fmt.Errorf("the file has %d streams, not %d", r.Streams, len(arrays))
	case tableStart < streamsHeaderSize:
		return nil, errors.New("the table of streams starts within the header")
	case tableEnd > len(data):
		return nil, io.ErrUnexpectedEOF
	}
	streams, rest := make([][]byte, len(arrays)), data[tableEnd:]
	for i, array := range arrays {
		entry := data[tableStart+i*tableEntrySize:]
		packed, unpacked := binary.LittleEndian.Uint64(entry), binary.LittleEndian.Uint64(entry[8:])
		if unpacked != uint64(len(array)) {
			return nil, fmt.Errorf("stream %d has %d bytes, but %d splats need %d", i, unpacked, r.Count, len(array))
		}
		if packed > uint64(len(rest)) {
			return nil, io.ErrUnexpectedEOF
		}
		streams[i], rest = rest[:packed], rest[packed:]
	}
	return data[streamsHeaderSize:tableStart], decompress(streams, arrays)
}

// decompress fills each array from its stream, which must hold just that much.
func decompress(streams, arrays [][]byte) error {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
	if err != nil {
		return err
	}
	defer decoder.Close()
	errs := make([]error, len(arrays))
	parallel.For(len(arrays), func(job int) {
		i := len(arrays) - 1 - job // the SH come last and take longest
		unpacked, err := decoder.DecodeAll(streams[i], arrays[i][:0])
		if err == nil && len(unpacked) != len(arrays[i]) {
			err = fmt.Errorf("it holds %d of %d bytes", len(unpacked), len(arrays[i]))
		}
		copy(arrays[i], unpacked) // free, unless the decoder has moved to a larger buffer
		if err != nil {
			errs[i] = fmt.Errorf("stream %d: %w", i, err)
		}
	})
	return cmp.Or(errs...)
}
