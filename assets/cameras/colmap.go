package cameras

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"driftview/assets/internal/gauss"
	"driftview/assets/internal/mapped"
	"driftview/scenes"
)

var colmapName = regexp.MustCompile(`^(?i)(cameras|images|points3D|rigs|frames)\.(txt|bin)$`)

// A lensModel is a layout of parameters: one or two focal lengths, the principal
// point, and then distortion. A wide one is no pinhole even without distortion.
type lensModel struct {
	name           string
	params, focals int
	wide           bool
}

// lensModels is indexed by COLMAP's model number.
var lensModels = []lensModel{
	{"SIMPLE_PINHOLE", 3, 1, false},
	{"PINHOLE", 4, 2, false},
	{"SIMPLE_RADIAL", 4, 1, false},
	{"RADIAL", 5, 1, false},
	{"OPENCV", 8, 2, false},
	{"OPENCV_FISHEYE", 8, 2, true},
	{"FULL_OPENCV", 12, 2, false},
	{"FOV", 5, 2, false},
	{"SIMPLE_RADIAL_FISHEYE", 4, 1, true},
	{"RADIAL_FISHEYE", 5, 1, true},
	{"THIN_PRISM_FISHEYE", 12, 2, true},
	{"RAD_TAN_THIN_PRISM_FISHEYE", 16, 2, true},
	{"SIMPLE_DIVISION", 4, 1, false},
	{"DIVISION", 5, 2, false},
	{"SIMPLE_FISHEYE", 3, 1, true},
	{"FISHEYE", 4, 2, true},
	{"EUCM", 6, 2, true},
	{"EQUIRECTANGULAR", 2, 0, true},
}

// A model is what has been read of a COLMAP reconstruction.
type model struct {
	lenses    map[uint32]lens
	shots     []shot
	distorted bool
	// statedShots is the number of images by the text file's comment, if it has one.
	statedShots string
}

// A shot is an image's entry. Its pose is world-to-camera: a WXYZ quaternion and a translation.
type shot struct {
	name string
	pose [7]float64
	lens uint32
}

// IsCOLMAP reports whether a file has one of the fixed names of a COLMAP model,
// whose files have no signature and may be empty.
func IsCOLMAP(path string) bool { return colmapName.MatchString(filepath.Base(path)) }

// LoadCOLMAP reads the model that the file at path belongs to, in that file's
// encoding. The cameras are in the order of their images' names.
func LoadCOLMAP(path string) (*scenes.Scene, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, errors.Unwrap(err) // the caller names the path
	}
	suffix := strings.ToLower(filepath.Ext(path))
	m := &model{lenses: map[uint32]lens{}}
	readLenses, readShots := m.readTextLenses, m.readTextShots
	if suffix == ".bin" {
		readLenses, readShots = m.readBinaryLenses, m.readBinaryShots
	}
	if err := readSibling(path, "cameras"+suffix, readLenses); err != nil {
		return nil, err
	}
	scene := &scenes.Scene{Up: gauss.Down}
	if err := readSibling(path, "images"+suffix, readShots); errors.Is(err, fs.ErrNotExist) {
		scene.Warnf("the COLMAP model has no images%s, and so no poses; each lens stands at the origin", suffix)
		for _, id := range slices.Sorted(maps.Keys(m.lenses)) {
			m.shots = append(m.shots, shot{pose: [7]float64{1}, lens: id})
		}
	} else if err != nil {
		return nil, err
	}
	if count := strconv.Itoa(len(m.shots)); cmp.Or(m.statedShots, count) != count {
		scene.Warnf("images.txt lists %s images, but its header says %.20s", count, m.statedShots)
	}
	if m.distorted {
		scene.Warnf(distortionWarning)
	}
	var err error
	if scene.Cameras, err = m.cameras(); err != nil {
		return nil, err
	}
	return scene, nil
}

// readSibling reads a file beside path, whatever its case, and names it in any
// error unless it is path itself.
func readSibling(path, name string, use func(data []byte) error) error {
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed may still hold the exact name
	if i := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return strings.EqualFold(entry.Name(), name) }); i >= 0 {
		name = entries[i].Name()
	}
	err := mapped.With(filepath.Join(dir, name), use)
	if err != nil && name != filepath.Base(path) {
		return fmt.Errorf("%s: %w", name, err)
	}
	return err
}

func (m *model) addLens(id uint32, kind lensModel, width, height float64, params []float64) error {
	if _, known := m.lenses[id]; known {
		return fmt.Errorf("camera %d is listed twice", id)
	}
	l := lens{width, height, height / 2, height / 2, width / 2, height / 2} // a panorama gets a 90° view
	if n := kind.focals; n > 0 {
		l.fx, l.fy, l.cx, l.cy = params[0], params[n-1], params[n], params[n+1]
	}
	m.lenses[id] = l
	m.distorted = m.distorted || kind.wide || slices.ContainsFunc(params[kind.focals+2:], func(k float64) bool { return k != 0 })
	return l.check()
}

func (m *model) cameras() ([]scenes.Camera, error) {
	if len(m.shots) == 0 {
		return nil, errors.New("the COLMAP model has no images")
	}
	slices.SortStableFunc(m.shots, func(a, b shot) int { return cmp.Compare(a.name, b.name) })
	cameras := make([]scenes.Camera, len(m.shots))
	for i, s := range m.shots {
		l, ok := m.lenses[s.lens]
		if !ok {
			return nil, fmt.Errorf("image %.200q uses camera %d, which is not listed", s.name, s.lens)
		}
		q := mgl64.Quat{W: s.pose[0], V: mgl64.Vec3(s.pose[1:4])}
		toWorld := q.Scale(1 / q.Len()).Mat4().Mat3().Transpose()
		var err error
		if cameras[i], err = newCamera(s.name, l, pose{toWorld, toWorld.Mul3x1(mgl64.Vec3(s.pose[4:])).Mul(-1)}); err != nil {
			return nil, fmt.Errorf("image %.200q: %w", s.name, err)
		}
	}
	return cameras, nil
}
