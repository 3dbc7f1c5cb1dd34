package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"driftview/assets"
	"driftview/internal/app/scenefile"
	"driftview/scenes"
	"driftview/scenes/builtin"
	"driftview/scenes/strokes"
)

// assetCache reads each file once, so that its copies share their storage. Only a
// file whose copies are to look different is read again.
type assetCache struct {
	// exact is by the whole selection, and anySize by that without its line width and point size.
	exact, anySize onceMap
}

// load returns a scene that the caller may move.
func (c *assetCache) load(name string, selection scenes.Selection) (*scenes.Scene, error) {
	if data := &selection.Data; data.Scalar == "" || data.Scalar == scenes.NoScalar {
		*data = scenes.DataStyle{LineWidth: data.LineWidth, PointSize: data.PointSize}
	}
	key := assetKey{identity(name), selection}
	exactly := func() (*scenes.Scene, error) {
		return c.exact.get(key, func() (*scenes.Scene, error) { return loadAsset(name, selection) })
	}
	loose := key
	loose.Data.LineWidth, loose.Data.PointSize = 0, 0
	scene, err := c.anySize.get(loose, exactly)
	if err == nil && scene.HasMarks() {
		scene, err = exactly()
	}
	if err != nil {
		return nil, err
	}
	return scene.Clone(), nil
}

type assetKey struct {
	path string
	scenes.Selection
}

// onceMap loads the scene for each key once, however many goroutines ask.
type onceMap struct{ loads sync.Map }

func (m *onceMap) get(key assetKey, load func() (*scenes.Scene, error)) (*scenes.Scene, error) {
	once, _ := m.loads.LoadOrStore(key, sync.OnceValues(load))
	return once.(func() (*scenes.Scene, error))()
}

// identity is the same for all spellings of a path. A link to a file keeps its own,
// since the files that it names are looked for beside the link.
func identity(name string) string {
	folder, base := filepath.Split(name)
	folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
	if err != nil {
		return name
	}
	absolute, err := filepath.Abs(filepath.Join(folder, base))
	if err != nil {
		return name
	}
	return absolute
}

var errSceneFile = errors.New("a scene file can only be given as an input")

func loadAsset(name string, selection scenes.Selection) (*scenes.Scene, error) {
	if short, isBuiltin := strings.CutPrefix(name, builtin.Prefix); isBuiltin {
		return builtin.Load(short)
	}
	scene, err := assets.LoadSelection(name, selection)
	if errors.Is(err, assets.ErrUnknownFormat) && looksLikeSceneFile(name) {
		return nil, fmt.Errorf("%s: %w", name, errSceneFile)
	}
	if err != nil {
		return nil, err
	}
	if err := strokes.Widen(scene, filepath.Base(name), selection.Data); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return scene, nil
}

func looksLikeSceneFile(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 64<<10)
	length, _ := file.Read(start)
	return scenefile.Sniff(start[:length])
}
