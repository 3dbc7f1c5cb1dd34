package scenes

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/parallel"
)

// verticesPerJob is enough work to be worth handing to another core.
const verticesPerJob = 4096

// Pose is what moves in a scene, at one time. An animator's poses all list the
// same objects in the same order.
type Pose struct {
	Instances []MovedInstance
	Meshes    []DeformedMesh
	Lights    []MovedLight
	Cameras   []MovedCamera
}

// MovedInstance is the transform of the scene's instance at Index.
type MovedInstance struct {
	Index     int
	Transform mgl32.Mat4
}

// DeformedMesh is the shape of every instance whose mesh is Source. Posed differs
// from it only in the values of Positions, Normals, Tangents and Bounds.
type DeformedMesh struct{ Source, Posed *Mesh }

// MovedLight is the place of the scene's light at Index.
type MovedLight struct {
	Index               int
	Position, Direction mgl32.Vec3
}

// MovedCamera is the scene's camera at Index.
type MovedCamera struct {
	Index  int
	Camera Camera
}

// Animator poses a scene. One goroutine may use it at a time.
type Animator struct {
	pose                       Pose
	rigs                       map[*Rig]*rigPose
	instances, lights, cameras []*Mount
	deformers                  []*deformer
	jobs                       []deformJob
	vertexCount                int
}

type deformJob struct {
	*deformer
	first, end int
	bounds     Bounds
}

// NewAnimator returns nil if the scene has no mount and no deformation.
func NewAnimator(s *Scene) *Animator {
	a := &Animator{rigs: map[*Rig]*rigPose{}}
	deformed := map[*Mesh]bool{}
	for i := range s.Instances {
		instance := &s.Instances[i]
		if a.track(&a.instances, instance.Mount) {
			a.pose.Instances = append(a.pose.Instances, MovedInstance{Index: i})
		}
		if instance.Mesh.Deformation != nil && !deformed[instance.Mesh] {
			deformed[instance.Mesh] = true
			a.addMesh(instance.Mesh)
		}
	}
	for i := range s.Lights {
		if a.track(&a.lights, s.Lights[i].Mount) {
			a.pose.Lights = append(a.pose.Lights, MovedLight{Index: i})
		}
	}
	for i, camera := range s.Cameras {
		if a.track(&a.cameras, camera.Mount) {
			a.pose.Cameras = append(a.pose.Cameras, MovedCamera{i, camera})
		}
	}
	if len(a.rigs) == 0 {
		return nil
	}
	return a
}

func (a *Animator) poseOf(rig *Rig) *rigPose {
	if a.rigs[rig] == nil {
		a.rigs[rig] = newRigPose(rig)
	}
	return a.rigs[rig]
}

// track adds a mount to the list, if there is one.
func (a *Animator) track(list *[]*Mount, mount *Mount) bool {
	if mount != nil {
		a.poseOf(mount.Rig)
		*list = append(*list, mount)
	}
	return mount != nil
}

func (a *Animator) addMesh(source *Mesh) {
	d := newDeformer(source, a.poseOf(source.Deformation.Rig))
	a.deformers = append(a.deformers, d)
	a.pose.Meshes = append(a.pose.Meshes, DeformedMesh{source, d.mesh})
	for first := 0; first < len(d.Positions); first += verticesPerJob {
		a.jobs = append(a.jobs, deformJob{deformer: d, first: first, end: min(first+verticesPerJob, len(d.Positions))})
	}
	a.vertexCount += len(d.Positions)
}

// At returns the pose at a time in seconds. The next call overwrites it, meshes and all.
func (a *Animator) At(seconds float64) *Pose {
	for _, rig := range a.rigs {
		rig.setTime(seconds)
	}
	for i, mount := range a.instances {
		a.pose.Instances[i].Transform = a.transform(mount)
	}
	forward, up := mgl32.Vec3{0, 0, -1}, mgl32.Vec3{0, 1, 0}
	for i, mount := range a.lights {
		m, light := a.transform(mount), &a.pose.Lights[i]
		light.Position, light.Direction = m.Col(3).Vec3(), turnDirection(forward, m)
	}
	for i, mount := range a.cameras {
		m, camera := a.transform(mount), &a.pose.Cameras[i].Camera
		camera.Position = m.Col(3).Vec3()
		*camera = camera.Aimed(turnDirection(forward, m), turnDirection(up, m))
	}
	a.deformMeshes()
	return &a.pose
}

func (a *Animator) transform(mount *Mount) mgl32.Mat4 {
	return mount.Outer.Mul4(a.rigs[mount.Rig].world[mount.Node]).Mul4(mount.Inner)
}

func (a *Animator) deformMeshes() {
	for _, d := range a.deformers {
		d.placeJoints()
		d.mesh.Bounds = EmptyBounds()
	}
	if a.vertexCount > verticesPerJob {
		parallel.For(len(a.jobs), a.runJob)
	} else {
		for i := range a.jobs {
			a.runJob(i)
		}
	}
	for _, job := range a.jobs {
		job.mesh.Bounds = job.mesh.Bounds.Union(job.bounds)
	}
}

func (a *Animator) runJob(index int) {
	job := &a.jobs[index]
	job.bounds = job.deform(job.first, job.end)
}

// Posed returns a copy of the scene as it is at a time in seconds, which can be
// animated in turn. It shares whatever does not move.
func (s *Scene) Posed(seconds float64) *Scene {
	posed := *s
	animator := NewAnimator(s)
	if animator == nil {
		return &posed
	}
	pose := animator.At(seconds)
	posed.Instances, posed.Lights, posed.Cameras = slices.Clone(s.Instances), slices.Clone(s.Lights), slices.Clone(s.Cameras)
	for _, moved := range pose.Instances {
		posed.Instances[moved.Index].Transform = moved.Transform
	}
	shapes := map[*Mesh]*Mesh{}
	for _, mesh := range pose.Meshes {
		shapes[mesh.Source] = mesh.Posed
	}
	for i := range posed.Instances {
		if shape := shapes[posed.Instances[i].Mesh]; shape != nil {
			posed.Instances[i].Mesh = shape
		}
	}
	for _, moved := range pose.Lights {
		light := &posed.Lights[moved.Index]
		light.Position, light.Direction = moved.Position, moved.Direction
	}
	for _, moved := range pose.Cameras {
		posed.Cameras[moved.Index] = moved.Camera
	}
	return &posed
}

// Duration is the length in seconds of the longest clip that plays, or zero.
func (s *Scene) Duration() (seconds float64) {
	if animator := NewAnimator(s); animator != nil {
		for rig := range animator.rigs {
			for _, channel := range rig.Channels {
				seconds = max(seconds, float64(channel.Period))
			}
		}
	}
	return seconds
}
