package app

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

var (
	defaultResolution = image.Pt(1280, 720)
	worldUp           = mgl32.Vec3{0, 1, 0}
)

// framingMargin is the share of the picture that a framed subject fills.
const framingMargin = 0.9

// Shot is one picture to draw.
type Shot struct {
	// Index is the camera's in its file, or the picture's in a sequence.
	Index int
	// Time is the moment of the animation, in seconds.
	Time   float64
	Camera scenes.Camera
	Focus  mgl32.Vec3
	View   scenes.View
	// Size is the image's, and Area the part of it that the view fills.
	Size image.Point
	Area image.Rectangle
}

// planShots chooses the cameras and adjusts them. subject is what the default camera frames.
func planShots(o *Options, cameras []scenes.Camera, fromFile mgl32.Mat4, subject scenes.Bounds) ([]Shot, error) {
	cameras, first, count, err := o.Camera.choose(cameras)
	if err != nil {
		return nil, err
	}
	shots := make([]Shot, max(count, o.Camera.Orbit, o.Sequence.Frames))
	for i := range shots {
		shot, index, adjustments := &shots[i], first+i, o.Camera
		shot.Index, shot.Time, shot.Size = index, o.timeOf(i), defaultResolution
		if o.Camera.Orbit > 0 || o.Sequence.Frames > 0 && o.Camera.Path == 0 {
			shot.Index, index = i, first
		}
		if o.Camera.Orbit > 0 {
			adjustments.AzimuthAngle += 360 * float32(i) / float32(o.Camera.Orbit)
		}
		var camera *scenes.Camera
		if index < len(cameras) {
			if camera = &posedCameras(cameras[index:index+1], shot.Time)[0]; camera.Intrinsics != nil {
				shot.Size = image.Pt(camera.Intrinsics.Width, camera.Intrinsics.Height)
			}
		}
		shot.Size = o.Resolution.Or(shot.Size)
		if max(shot.Size.X, shot.Size.Y) > maxPictureSide {
			return nil, fmt.Errorf("camera %d is for %d×%d pixels, and the limit is %d a side: give --resolution", index, shot.Size.X, shot.Size.Y, maxPictureSide)
		}
		whole := image.Rectangle{Max: shot.Size}
		if shot.Area = o.Viewport.Or(whole); !shot.Area.In(whole) {
			return nil, Usagef("the viewport reaches to %d×%d, outside the image of %d×%d", shot.Area.Max.X, shot.Area.Max.Y, shot.Size.X, shot.Size.Y)
		}
		if shot.Camera, shot.Focus, err = adjustments.adjust(camera, fromFile, subject, float32(shot.Area.Dx())/float32(shot.Area.Dy())); err != nil {
			return nil, err
		}
		shot.View = shot.Camera.View(shot.Area.Dx(), shot.Area.Dy())
	}
	return shots, nil
}

func posedCameras(cameras []scenes.Camera, seconds float64) []scenes.Camera {
	return (&scenes.Scene{Cameras: cameras}).Posed(seconds).Cameras
}

func loadCameras(name string, fromFile mgl32.Mat4) ([]scenes.Camera, error) {
	file, err := loadAsset(name, scenes.Selection{})
	if err != nil {
		return nil, err
	}
	if file.Transform(fromFile); len(file.Cameras) == 0 {
		return nil, fmt.Errorf("%s: the file has no cameras", name)
	}
	return file.Cameras, nil
}

// choose returns the cameras to choose from, and the run of them that is wanted.
// Without cameras that is the one default camera.
func (o *CameraOptions) choose(cameras []scenes.Camera) (_ []scenes.Camera, first, count int, err error) {
	all := o.Index.Value == AllCameras
	switch {
	case o.Orbit > 0 && (all || o.Path > 0), o.Path > 0 && o.Index.Given && !all:
		return nil, 0, 0, Usagef("--orbit takes one camera, and --camera-path takes them all")
	case o.Path > 0 && len(cameras) < 2:
		return nil, 0, 0, fmt.Errorf("--camera-path needs at least 2 cameras, and the scene has %d", len(cameras))
	case o.Path > 0:
		return smoothPath(cameras, o.Path), 0, o.Path, nil
	case o.Index.Value == NoCamera:
		return nil, 0, 1, nil
	case all:
		return cameras, 0, max(len(cameras), 1), nil
	case o.Index.Given && o.Index.Value >= len(cameras):
		return nil, 0, 0, fmt.Errorf("there is no camera %d: the scene has %d, counted from 0", o.Index.Value, len(cameras))
	}
	return cameras, o.Index.Value, 1, nil
}

// adjust applies the options to a file's camera, or to one that frames the subject if there is none.
func (o *CameraOptions) adjust(chosen *scenes.Camera, fromFile mgl32.Mat4, subject scenes.Bounds, aspect float32) (_ scenes.Camera, focus mgl32.Vec3, _ error) {
	inWorld := func(point Optional[mgl32.Vec3], fallback mgl32.Vec3) mgl32.Vec3 {
		point.Value = mgl32.TransformCoordinate(point.Value, fromFile)
		return point.Or(fallback)
	}
	camera, focus := defaultCamera(subject), subject.Center()
	if chosen != nil {
		camera = *chosen
		focus = camera.Position.Add(camera.Forward.Mul(focusDistance(camera, subject)))
	}
	if o.ViewAngle.Given {
		camera.YFov, camera.Intrinsics = mgl32.DegToRad(o.ViewAngle.Value), nil
	}

	focus = inWorld(o.FocalPoint, focus)
	framed := chosen == nil && !o.Position.Given
	if framed {
		camera.Position = focus.Sub(camera.Forward.Mul(subject.Radius()))
	}
	if o.Position.Given || o.FocalPoint.Given || o.ViewUp.Given {
		if camera.Position = inWorld(o.Position, camera.Position); focus == camera.Position {
			return camera, focus, Usagef("the camera is at its own focal point")
		}
		up := worldUp
		if chosen != nil {
			up = levelledUp(*chosen)
		}
		camera = camera.Aimed(focus.Sub(camera.Position), inWorld(o.ViewUp, up))
	}
	axis := cmp.Or(inWorld(o.ViewUp, worldUp), worldUp)
	if o.AzimuthAngle != 0 || o.ElevationAngle != 0 {
		camera = camera.Orbited(focus, axis, o.AzimuthAngle, o.ElevationAngle)
	}

	halfHeight := float32(math.Tan(float64(camera.YFov) / 2))
	if framed {
		sides := []scenes.Camera{camera}
		if o.Orbit > 0 {
			sides = allSides(camera, focus, axis, o.AzimuthAngle)
		}
		var distance float32
		for _, side := range sides {
			distance = max(distance, framingDistance(side, focus, subject, halfHeight, aspect))
		}
		camera.Position = focus.Sub(camera.Forward.Mul(distance))
	}
	if o.Orthographic && camera.OrthoHeight == 0 {
		camera.OrthoHeight = 2 * halfHeight * focus.Sub(camera.Position).Len()
	}
	return camera, focus, nil
}

// focusDistance is the depth of the subject's centre, unless the camera names its own or looks away from it.
func focusDistance(camera scenes.Camera, subject scenes.Bounds) float32 {
	toCenter := subject.Center().Sub(camera.Position)
	depth := camera.Forward.Dot(toCenter)
	if depth <= toCenter.Len()/2 {
		depth = max(depth, subject.Radius()/4)
	}
	return cmp.Or(camera.FocusDistance, depth)
}

// levelledUp is the world's up for a camera without roll, so that moving it keeps the horizon level.
func levelledUp(camera scenes.Camera) mgl32.Vec3 {
	if camera.Up.Y() > 0 && mgl32.Abs(camera.Forward.Cross(camera.Up).Y()) < 1e-3 {
		return worldUp
	}
	return camera.Up
}

// defaultCamera looks along −Z, as glTF's does, unless the subject is edge-on from there.
func defaultCamera(subject scenes.Bounds) scenes.Camera {
	forward, size := mgl32.Vec3{0, 0, -1}, subject.Size()
	if size.X() < 0.02*size.Z() {
		forward[0] = -1
	}
	if size.Y() < 0.02*size.Z() {
		forward[1] = -1
	}
	return scenes.Camera{YFov: scenes.DefaultYFov}.Aimed(forward, worldUp)
}

// allSides is the camera at every 15° of azimuth, so that a turntable can keep one distance that suits them all.
func allSides(camera scenes.Camera, focus, up mgl32.Vec3, azimuth float32) (sides []scenes.Camera) {
	for degrees := float32(0); degrees < 360; degrees += 15 {
		sides = append(sides, camera.Orbited(focus, up, degrees-azimuth, 0))
	}
	return sides
}

// framingDistance is the least distance from the focus at which the subject's corners are all in view.
func framingDistance(camera scenes.Camera, focus mgl32.Vec3, subject scenes.Bounds, halfHeight, aspect float32) (distance float32) {
	camera.Position = focus
	fromFocus := camera.View(1, 1)
	for _, corner := range subject.Corners() {
		t := fromFocus.ToCamera(corner)
		sideways := max(mgl32.Abs(t.X())/aspect, mgl32.Abs(t.Y()), 0.01*subject.Radius())
		distance = max(distance, sideways/(framingMargin*halfHeight)-t.Z())
	}
	return distance
}
