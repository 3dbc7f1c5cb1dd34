package viewer

import (
	"sync"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// mailbox hands work from any goroutine to the loop.
type mailbox struct {
	mutex   sync.Mutex
	letters []func() error
	closed  bool
}

// post wakes the loop. It never waits for it.
func (m *mailbox) post(work func() error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !m.closed {
		m.letters = append(m.letters, work)
		glfw.PostEmptyEvent()
	}
}

func (m *mailbox) deliver() error {
	m.mutex.Lock()
	letters := m.letters
	m.letters = nil
	m.mutex.Unlock()
	for _, work := range letters {
		if err := work(); err != nil {
			return err
		}
	}
	return nil
}

// close must come before GLFW ends.
func (m *mailbox) close() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.closed = true
}
