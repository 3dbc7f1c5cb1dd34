package sog

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"driftview/assets/internal/limits"
	"driftview/assets/internal/mapped"
)

// A source passes the bytes of a file to use, which must not keep them.
type source func(name string, use func(data []byte) error) error

// read names the file in any error.
func (s source) read(name string, use func(data []byte) error) error {
	err := errors.New("the name leads out of the folder")
	if fs.ValidPath(name) {
		err = s(name, use)
	}
	if err != nil {
		return fmt.Errorf("%.200q: %w", name, err)
	}
	return nil
}

func disk(dir string) source {
	return func(name string, use func(data []byte) error) error {
		return mapped.With(filepath.Join(dir, name), use)
	}
}

// openBundle returns the index of a ZIP file and the folder that it is in, which
// is not the root if someone has zipped a whole folder.
func openBundle(data []byte) (files source, index []byte, err error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, nil, fmt.Errorf("it is truncated or broken: %w", err)
	}
	var names []string
	var total uint64
	entries := map[string]*zip.File{}
	for _, file := range archive.File {
		total = max(total+file.UncompressedSize64, file.UncompressedSize64) // the sum may wrap round
		if err := limits.CheckExpansion(len(data), total); err != nil {
			return nil, nil, err
		}
		name := localName(".", file.Name)
		names, entries[name] = append(names, name), file
	}
	for _, indexName := range IndexNames {
		if i := slices.IndexFunc(names, func(name string) bool { return path.Base(name) == indexName }); i >= 0 {
			dir := path.Dir(names[i])
			files = func(name string, use func(data []byte) error) error {
				return unzip(entries[path.Join(dir, name)], len(data), use)
			}
			err = files.read(indexName, func(data []byte) error { index = data; return nil })
			return files, index, err
		}
	}
	return nil, nil, errors.New("it holds no meta.json")
}

func unzip(file *zip.File, bundleSize int, use func(data []byte) error) error {
	if file == nil {
		return fs.ErrNotExist
	}
	// Images are most of a bundle and hardly shrink in it. JSON may, and grows again as it is decoded.
	if limit := 4<<20 + 4*bundleSize; file.UncompressedSize64 > uint64(limit) {
		return fmt.Errorf("it would unpack to %d bytes, and the limit for one file of this bundle is %d", file.UncompressedSize64, limit)
	}
	entry, err := file.Open()
	if err != nil {
		return err
	}
	defer entry.Close()
	data, err := io.ReadAll(entry)
	if err != nil {
		return err
	}
	return use(data)
}

// localName finds a file that a JSON in the folder dir names.
func localName(dir, name string) string {
	return path.Join(dir, strings.ReplaceAll(name, `\`, "/"))
}
