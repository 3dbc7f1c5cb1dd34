package sample

import (
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/go-gl/mathgl/mgl32"
)

// The cameras stand in a ring about Y and look at the origin, all with one lens.
const ringRadius, lensWidth, lensHeight, focalLength = 4, 640, 480, 600

func ringAngle(index, count int) float32 { return 2 * math.Pi * float32(index) / float32(count) }

func shotName(index int) string { return fmt.Sprintf("%06d.jpg", index) }

func camerasJSON(f *file, count int) {
	var cameras []object
	for i := range count {
		turn := mgl32.Rotate3DY(ringAngle(i, count))
		cameras = append(cameras, object{
			"id": i, "img_name": shotName(i), "width": lensWidth, "height": lensHeight, "fx": focalLength, "fy": focalLength,
			"position": turn.Col(2).Mul(-ringRadius), "rotation": []mgl32.Vec3{turn.Row(0), turn.Row(1), turn.Row(2)},
		})
	}
	f.put(f.marshal(cameras))
}

func transformsJSON(f *file, count int) {
	var frames []object
	for i := range count {
		pose := mgl32.HomogRotate3DY(ringAngle(i, count)).Mul4(mgl32.Translate3D(0, 0, ringRadius))
		frames = append(frames, object{"file_path": shotName(i), "transform_matrix": []mgl32.Vec4{pose.Row(0), pose.Row(1), pose.Row(2), pose.Row(3)}})
	}
	f.put(f.marshal(object{"w": lensWidth, "h": lensHeight, "fl_x": focalLength, "fl_y": focalLength, "frames": frames}))
}

// textCOLMAP also writes cameras.txt. Most of such a model is the features that each image saw.
func textCOLMAP(f *file, count int) {
	const features = 1000
	lens := fmt.Appendf(nil, "1 SIMPLE_PINHOLE %d %d %d %d %d\n", lensWidth, lensHeight, focalLength, lensWidth/2, lensHeight/2)
	f.check(os.WriteFile(filepath.Join(filepath.Dir(f.path), "cameras.txt"), lens, 0o644))
	random := seeded()
	for i := range count {
		turn := mgl32.QuatRotate(-ringAngle(i, count), mgl32.Vec3{0, 1, 0})
		f.printf("%d %g 0 %g 0 0 0 %d 1 %s\n", i+1, turn.W, turn.V[1], ringRadius, shotName(i))
		for range features {
			f.printf("%g %g %d ", lensWidth*random.Float32(), lensHeight*random.Float32(), random.IntN(100*count))
		}
		f.printf("\n")
	}
}
