package testkit

import (
	"bufio"
	"encoding/binary"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Display is an X server without a screen or a window manager.
type Display struct {
	// Name is the value for DISPLAY.
	Name   string
	folder string
}

// StartDisplay runs Xvfb until the test ends, and fails if it cannot.
func StartDisplay(tb testing.TB) Display {
	tb.Helper()
	folder := tb.TempDir()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-fbdir", folder, "-nocursor", "-noreset", "-nolisten", "tcp")
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		tb.Fatalf("install xvfb: %v", err)
	}
	tb.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt) // it may have ended already
		_ = server.Wait()
	})
	number, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		tb.Fatalf("Xvfb did not start: %v", err)
	}
	return Display{":" + strings.TrimSpace(number), folder}
}

// Grab returns a part of the screen.
func (d Display) Grab(tb testing.TB, area image.Rectangle) *image.NRGBA {
	tb.Helper()
	dump, err := os.ReadFile(filepath.Join(d.folder, "Xvfb_screen0"))
	if err != nil {
		tb.Fatal(err)
	}
	// An XWD file is a header of big-endian words, a colour map, and rows of BGRX.
	const headerSize, bytesPerLine, colorCount, colorSize = 0, 12, 19, 12
	field := func(index int) int { return int(binary.BigEndian.Uint32(dump[4*index:])) }
	rows, picture := dump[field(headerSize)+colorSize*field(colorCount):], image.NewNRGBA(image.Rectangle{Max: area.Size()})
	for y := range area.Dy() {
		for x := range area.Dx() {
			pixel := rows[(area.Min.Y+y)*field(bytesPerLine)+4*(area.Min.X+x):]
			picture.SetNRGBA(x, y, color.NRGBA{pixel[2], pixel[1], pixel[0], 255})
		}
	}
	return picture
}
