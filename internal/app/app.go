// Package app joins the command line to the renderer. Inputs and options go in;
// a scene, its cameras and a config come out as a [Stage], which jobs then draw.
//
// Options come in three layers: the defaults, the scene files' [renderer] tables,
// and the flags. A scene file's key is fed to the flag of the same name, so each
// setting is parsed and checked in one place.
package app

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"
)

// UsageError is a mistake in the command line, as opposed to a failure of the job.
type UsageError struct{ error }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Notes says what was skipped or approximated, each thing once.
type Notes struct {
	Out   io.Writer
	mutex sync.Mutex
	said  map[string]bool
}

// Say prints a line, unless it has been printed before.
func (n *Notes) Say(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	n.SayOnce(line, line)
}

// SayOnce prints a line, unless one on the same topic has been printed before.
func (n *Notes) SayOnce(topic, line string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.said[topic] {
		return
	}
	if n.said == nil {
		n.said = map[string]bool{}
	}
	n.said[topic] = true
	fmt.Fprintln(n.Out, "driftview:", OneLine(line))
}

// OneLine makes text from a user's file safe to print as part of a line.
func OneLine(text string) string { return printable(strings.Join(strings.Fields(text), " ")) }

// printable replaces the control characters that a terminal would obey, but for tabs and line ends.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
