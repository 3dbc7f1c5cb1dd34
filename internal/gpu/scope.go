package gpu

import (
	"slices"
	"sync"
)

// Scope owns buffers, images and timers, and releases them together. It may be
// used from many goroutines.
type Scope struct {
	device   *Device
	mutex    sync.Mutex
	releases []func()
}

// NewScope returns an empty scope.
func (d *Device) NewScope() *Scope { return &Scope{device: d} }

// Device is where the scope's resources live.
func (s *Scope) Device() *Device { return s.device }

func (s *Scope) onRelease(release func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.releases = append(s.releases, release)
}

// Release waits for the device and destroys all that the scope owns. The scope
// may then be used again.
func (s *Scope) Release() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.releases) > 0 {
		s.device.waitIdle()
	}
	for _, release := range slices.Backward(s.releases) {
		release()
	}
	s.releases = nil
}
