package splats

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/gpu"
	"driftview/scenes"
	"driftview/splats/cpusort"
)

// cpuOrder is the order of [SortOnCPU]. The zero value holds nothing until it is opened.
type cpuOrder struct {
	scheduler *cpusort.Scheduler
	buffer    gpu.Buffer
}

// open reads the centres of all the splats again, which no other sort needs on the host.
func (o *cpuOrder) open(s *Set) (err error) {
	if o.scheduler != nil {
		return nil
	}
	if o.buffer, err = s.scope.NewBuffer("CPU order", 4*s.slots, gpu.OnDevice); err != nil {
		return err
	}
	positions := slices.Repeat([]mgl32.Vec3{{float32(math.NaN())}}, s.slots)
	slot := 0
	for _, object := range s.objects {
		object.Cloud.Scan(func(first int, chunk []scenes.Splat) {
			for i := range chunk {
				positions[slot+first+i] = object.Place(chunk[i].Position)
			}
		})
		slot += gpu.DivCeil(object.Cloud.Count, chunkSize) * chunkSize
	}
	o.scheduler = cpusort.New(positions)
	return nil
}

func (o *cpuOrder) update(device *gpu.Device, view scenes.View, exact bool) error {
	if order, changed := o.scheduler.Update(view.Position, view.Rotation.Row(2), exact); changed {
		return device.Write(o.buffer, gpu.Bytes(order))
	}
	return nil
}

func (o *cpuOrder) close() {
	if o.scheduler != nil {
		o.scheduler.Close()
	}
}
