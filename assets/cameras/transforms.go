package cameras

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"driftview/assets/internal/mapped"
	"driftview/assets/internal/picture"
	"driftview/assets/internal/text"
	"driftview/scenes"
)

const (
	dataparserName = "dataparser_transforms.json"
	// blenderSide is the size of the NeRF paper's synthetic pictures.
	blenderSide = 800
)

// intrinsics is what a transforms.json may say at its top level or in each frame.
type intrinsics struct {
	W, H                   float64
	Cx, Cy                 *float64
	FlX                    float64 `json:"fl_x"`
	FlY                    float64 `json:"fl_y"`
	AngleX                 float64 `json:"camera_angle_x"`
	AngleY                 float64 `json:"camera_angle_y"`
	Model                  string  `json:"camera_model"`
	K1, K2, K3, K4, P1, P2 float64
}

type transformsJSON struct {
	intrinsics
	Frames           []frame
	AppliedTransform affine  `json:"applied_transform"`
	AppliedScale     float64 `json:"applied_scale"`
}

type frame struct {
	intrinsics
	Path string `json:"file_path"`
	// Matrix is camera-to-world, for a camera with X right, Y up and Z backward.
	Matrix affine `json:"transform_matrix"`
}

// affine is a matrix as three or four rows.
type affine []numbers

func (rows affine) matrix(key string) (mgl64.Mat4, error) {
	m := mgl64.Ident4()
	if len(rows) < 3 || len(rows) > 4 || !rows[0].fill(m[0:4]) || !rows[1].fill(m[4:8]) || !rows[2].fill(m[8:12]) {
		return m, fmt.Errorf("%q must be three or four rows of four numbers", key)
	}
	return m.Transpose(), nil
}

// SniffTransforms reports whether data starts as a transforms.json does.
func SniffTransforms(data []byte) bool {
	return text.StartsJSON(data, "{", "transform_matrix", "camera_angle_x", "fl_x")
}

// DecodeTransforms reads a transforms.json that lies in the folder dir, in the
// file's order. If a dataparser_transforms.json lies there too, the poses are
// taken to the frame that Nerfstudio trained in.
func DecodeTransforms(data []byte, dir string) (*scenes.Scene, error) {
	var file transformsJSON
	if err := text.DecodeJSON(data, &file); err != nil {
		return nil, err
	}
	if len(file.Frames) == 0 {
		return nil, errors.New(`the list of "frames" is empty`)
	}
	toTraining, err := file.toTrainingFrame(dir)
	if err != nil {
		return nil, err
	}
	scene := &scenes.Scene{Up: mgl32.Vec3{0, 0, 1}, Cameras: make([]scenes.Camera, len(file.Frames))}
	if file.distorts() || slices.ContainsFunc(file.Frames, func(f frame) bool { return f.distorts() }) {
		scene.Warnf(distortionWarning)
	}
	for i, f := range file.Frames {
		p, err := f.pose(toTraining)
		if err == nil {
			scene.Cameras[i], err = newCamera(f.Path, f.lens(&file.intrinsics, dir, scene), p)
		}
		if err != nil {
			return nil, fmt.Errorf("frame %d: %w", i, err)
		}
	}
	return scene, nil
}

func (t *transformsJSON) toTrainingFrame(dir string) (mgl64.Mat4, error) {
	var transform mgl64.Mat4
	var parser struct {
		Transform affine
		Scale     float64
	}
	err := mapped.With(filepath.Join(dir, dataparserName), func(data []byte) (err error) {
		if err = text.DecodeJSON(data, &parser); err == nil {
			transform, err = parser.Transform.matrix("transform")
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return mgl64.Ident4(), nil
	}
	if err != nil {
		return transform, fmt.Errorf("%s: %w", dataparserName, err)
	}
	// Both the poses and the parser's transform include what was applied before.
	applied := mgl64.Ident4()
	if t.AppliedTransform != nil {
		applied, err = t.AppliedTransform.matrix("applied_transform")
	}
	scale := cmp.Or(parser.Scale, 1) / cmp.Or(t.AppliedScale, 1)
	return mgl64.Scale3D(scale, scale, scale).Mul4(transform).Mul4(applied.Inv()), err
}

// pose drops the matrix's scale, which changes nothing that a camera sees.
func (f *frame) pose(toTraining mgl64.Mat4) (pose, error) {
	m, err := f.Matrix.matrix("transform_matrix")
	m = toTraining.Mul4(m)
	axis := func(column int, sign float64) mgl64.Vec3 { return m.Col(column).Vec3().Normalize().Mul(sign) }
	return pose{mgl64.Mat3FromCols(axis(0, 1), axis(1, -1), axis(2, -1)), m.Col(3).Vec3()}, err
}

// lens takes from shared whatever the frame does not say itself.
func (f *frame) lens(shared *intrinsics, dir string, scene *scenes.Scene) lens {
	l := lens{width: cmp.Or(f.W, shared.W), height: cmp.Or(f.H, shared.H)}
	if l.width == 0 && l.height == 0 {
		var ok bool
		if l.width, l.height, ok = pictureSize(dir, f.Path); !ok {
			scene.Warnf(`there is no "w" and "h", and a picture could not be read; its size is taken as %d×%[1]d`, blenderSide)
			l.width, l.height = blenderSide, blenderSide
		}
	}
	fx := cmp.Or(f.FlX, focalLength(l.width, f.AngleX), shared.FlX, focalLength(l.width, shared.AngleX))
	fy := cmp.Or(f.FlY, focalLength(l.height, f.AngleY), shared.FlY, focalLength(l.height, shared.AngleY))
	l.fx, l.fy = cmp.Or(fx, fy), cmp.Or(fy, fx)
	l.cx, l.cy = *cmp.Or(f.Cx, shared.Cx, new(l.width/2)), *cmp.Or(f.Cy, shared.Cy, new(l.height/2))
	return l
}

func (o *intrinsics) distorts() bool {
	return [...]float64{o.K1, o.K2, o.K3, o.K4, o.P1, o.P2} != [6]float64{} ||
		!slices.Contains([]string{"", "OPENCV", "PINHOLE", "SIMPLE_PINHOLE"}, strings.ToUpper(strings.TrimSpace(o.Model)))
}

// focalLength is zero where the file gives no angle.
func focalLength(side, angle float64) float64 {
	if angle == 0 {
		return 0
	}
	return side / (2 * math.Tan(angle/2))
}

// pictureSize reads the header of a frame's picture. Blender's files leave off the suffix.
func pictureSize(dir, name string) (width, height float64, ok bool) {
	path := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	measure := func(data []byte) error {
		size, err := picture.Size(data)
		width, height = float64(size.X), float64(size.Y)
		return err
	}
	ok = mapped.With(path, measure) == nil || mapped.With(path+".png", measure) == nil
	return width, height, ok
}
