package app

import (
	"cmp"
	"os"
	"path/filepath"

	"driftview/internal/gpu"
)

// Session is loaded inputs and an open device.
type Session struct {
	*Inputs
	// Options has the scene files' settings applied.
	Options Options
	Device  *gpu.Device
	Notes   *Notes
}

// Open loads the inputs while the device starts. The session must be closed.
func (r Request) Open() (*Session, error) {
	type opened struct {
		device *gpu.Device
		err    error
	}
	early, wanted := make(chan opened), r.Options.DeviceOptions()
	go func() {
		device, err := gpu.Open(wanted)
		early <- opened{device, err}
	}()
	inputs, err := r.Load()
	result := <-early
	if err != nil || r.Options.DeviceOptions() != wanted {
		if result.err == nil {
			_ = result.device.Close() // nothing has run on it
		}
		if err != nil {
			return nil, err
		}
		result.device, result.err = gpu.Open(r.Options.DeviceOptions())
	}
	if result.err != nil {
		return nil, result.err
	}
	return &Session{Inputs: inputs, Options: r.Options, Device: result.device, Notes: r.Notes}, nil
}

// withStage runs work on the inputs as the options set them up.
func (r Request) withStage(work func(*Session, *Stage) error) (err error) {
	session, err := r.Open()
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, session.Close()) }()
	stage, err := session.Stage(session.Options)
	if err != nil {
		return err
	}
	defer stage.Close()
	return work(session, stage)
}

// DeviceOptions is how to open the device.
func (o *Options) DeviceOptions() gpu.Options {
	options := gpu.Options{Device: o.Device, Validate: o.Validate}
	if cache, err := os.UserCacheDir(); err == nil {
		options.CacheFolder = filepath.Join(cache, "driftview")
	}
	return options
}

// Close shuts the device down. Its stages must be closed first.
func (s *Session) Close() error { return s.Device.Close() }
