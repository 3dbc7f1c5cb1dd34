package assets

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"driftview/assets/dotsplat"
	"driftview/assets/gltf"
	"driftview/assets/ksplat"
	"driftview/assets/ply"
	"driftview/assets/sog"
	"driftview/assets/spz"
	"driftview/scenes"
)

var errEmptyFolder = errors.New("the folder has no point_cloud/iteration_N/point_cloud.ply, SOG meta.json or other splat file, " +
	"and no cameras.json, transforms.json or COLMAP model (here or in sparse/0)")

// loadFolder opens a training output: its splats and its cameras, or whichever it has.
func loadFolder(dir string, selection scenes.Selection) (*scenes.Scene, error) {
	splats, err := findSplats(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	var scene *scenes.Scene
	for _, path := range []string{splats, findCameras(dir)} {
		if path == "" {
			continue
		}
		part, err := LoadSelection(path, selection)
		switch {
		case err != nil:
			return nil, err
		case scene == nil:
			scene = part
		default:
			scene.Add(part)
		}
	}
	if scene == nil {
		return nil, fmt.Errorf("%s: %w", dir, errEmptyFolder)
	}
	return scene, nil
}

// findSplats returns the path of a folder's splats, or "" if it has none.
func findSplats(dir string) (string, error) {
	if path := firstFile(dir, append(iterations(dir), sog.IndexNames...)); path != "" {
		return path, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && holdsSplats(filepath.Join(dir, name)) {
			names = append(names, name)
		}
	}
	if len(names) > 1 {
		return "", fmt.Errorf("the folder has %d splat files, so name one: %.200q", len(names), strings.Join(names, ", "))
	}
	return firstFile(dir, names), nil
}

// iterations lists where INRIA's trainer may have saved splats, the latest first.
func iterations(dir string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(dir, "point_cloud")) // most folders have none
	byNumber := map[int]string{}
	for _, entry := range entries {
		digits, ok := strings.CutPrefix(entry.Name(), "iteration_")
		if number, err := strconv.Atoi(digits); ok && err == nil {
			byNumber[number] = entry.Name()
		}
	}
	for _, number := range slices.Backward(slices.Sorted(maps.Keys(byNumber))) {
		names = append(names, filepath.Join("point_cloud", byNumber[number], "point_cloud.ply"))
	}
	return names
}

func holdsSplats(path string) bool {
	holds, err := read(path, func(data []byte) (*bool, error) {
		return new(ply.HoldsSplats(data) || gltf.HoldsSplats(data) ||
			sog.Sniff(data) || spz.Sniff(data) || ksplat.Sniff(data) || dotsplat.Sniff(data)), nil
	})
	return err == nil && *holds
}

// findCameras returns the path of a folder's camera file, or "" if it has none.
func findCameras(dir string) string {
	names := []string{"cameras.json", "transforms.json", "transforms_train.json"}
	for _, model := range []string{".", "sparse/0", "sparse", "0", "colmap/sparse/0"} {
		names = append(names, filepath.Join(model, "cameras.bin"), filepath.Join(model, "cameras.txt"))
	}
	return firstFile(dir, names)
}

// firstFile returns the path of the first name that is a file in dir, or "".
func firstFile(dir string, names []string) string {
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.Mode().IsRegular() {
			return filepath.Join(dir, name)
		}
	}
	return ""
}
