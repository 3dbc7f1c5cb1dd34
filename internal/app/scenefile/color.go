package scenefile

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/srgb"
	"github.com/pelletier/go-toml/v2/unstable"
)

var linearChannel = interval{0, 1, `a linear value from 0 to 1 (for 0 to 255, write "#RRGGBB")`}

// ParseHexColor reads "#RRGGBB", in either case.
func ParseHexColor(text string) ([3]uint8, error) {
	digits, marked := strings.CutPrefix(text, "#")
	channels, err := hex.DecodeString(digits)
	if !marked || err != nil || len(channels) != 3 {
		return [3]uint8{}, fmt.Errorf(`expected a colour as "#RRGGBB", found %.80q`, text)
	}
	return [3]uint8(channels), nil
}

// color reads an sRGB hex colour or a linear triple, and returns it linear.
func (t *table) color(key string, fallback mgl32.Vec3, within interval) mgl32.Vec3 {
	if n := t.get(key); n != nil {
		return n.color(within)
	}
	return fallback
}

func (n *node) color(within interval) (linear mgl32.Vec3) {
	if n.kind != unstable.String {
		return n.triple(`"#RRGGBB" or [red, green, blue]`, within)
	}
	encoded, err := ParseHexColor(n.text)
	if err != nil {
		n.failf("%w", err)
	}
	for i, channel := range encoded {
		linear[i] = srgb.Decode(float32(channel) / 255)
	}
	return linear
}
