package app

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"driftview/internal/picturediff"
	"driftview/internal/pngenc"
)

const (
	// defaultThreshold lets the mean be off by one level in 255.
	defaultThreshold = 0.04
	// meanShare is the share of the threshold that the mean error may reach.
	meanShare = 0.1
)

// Reference is what pictures are checked against.
type Reference struct {
	// File, unless empty, names a PNG, with {n} for a sequence.
	File string
	// Threshold bounds the error of the worst tile, from 0 to 1.
	Threshold Optional[float64]
}

// Flags defines the flags that set the reference.
func (r *Reference) Flags(f *pflag.FlagSet) {
	f.StringVar(&r.File, "reference", "", "fail unless the picture matches this PNG `FILE`, and write OUT.diff.png if it does not; takes {n}")
	f.Var(number("ERROR", 0, 1).optional(&r.Threshold), "reference-threshold", fmt.Sprintf(
		"the greatest mean error of any %d×%[1]d pixels; the whole picture's may be a tenth of it (default: %g)", picturediff.TileSize, defaultThreshold))
}

// differencePath is where the difference picture of an output goes, or empty for nowhere.
func differencePath(output string) string {
	if info, err := os.Stat(output); output == "" || output == StandardOutput || err == nil && !info.Mode().IsRegular() {
		return ""
	}
	return strings.TrimSuffix(output, filepath.Ext(output)) + ".diff.png"
}

// verdict is how a picture stands to its reference.
type verdict struct {
	matches bool
	text    string
}

// examination checks one picture as its strips pass.
type examination struct {
	path      string
	threshold float64
	// unusable is why there is nothing to compare with. The picture is still drawn, since it may become the reference.
	unusable error
	// picture starts as the reference, and ends as the difference.
	picture *image.NRGBA
	tally   *picturediff.Tally
}

func (r Reference) examine(path string, size image.Point) *examination {
	picture, err := readReference(path, size)
	return &examination{path, r.Threshold.Or(defaultThreshold), fileError(path, err), picture, picturediff.NewTally(size)}
}

// readReference learns the file's size before it allocates for it.
func readReference(path string, size image.Point) (*image.NRGBA, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var header bytes.Buffer
	config, err := png.DecodeConfig(io.TeeReader(file, &header))
	if err != nil {
		return nil, fmt.Errorf("the reference is no readable PNG: %w", err)
	}
	if image.Pt(config.Width, config.Height) != size {
		return nil, fmt.Errorf("the reference is %d×%d, and the picture %d×%d", config.Width, config.Height, size.X, size.Y)
	}
	decoded, err := png.Decode(io.MultiReader(&header, file))
	if err != nil {
		return nil, fmt.Errorf("the reference is damaged: %w", err)
	}
	switch decoded := decoded.(type) {
	case *image.NRGBA:
		return decoded, nil
	case *image.RGBA: // only opaque files are decoded to this
		return (*image.NRGBA)(decoded), nil
	}
	picture := image.NewNRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture, nil
}

func (x *examination) add(strip *image.NRGBA) {
	if x.unusable == nil {
		x.tally.Add(strip, x.picture)
	}
}

func (x *examination) verdict() verdict {
	if x.unusable != nil {
		return verdict{text: x.unusable.Error()}
	}
	mean, meanLimit := x.tally.Mean(), meanShare*x.threshold
	worst, corner := x.tally.WorstTile()
	matches, word := mean <= meanLimit && worst <= x.threshold, "differs"
	if matches {
		word = "matches"
	}
	return verdict{matches, fmt.Sprintf("%s: %s: mean error %.3g (limit %.3g), worst tile %.3g at %d,%d (limit %.3g)",
		x.path, word, mean, meanLimit, worst, corner.X, corner.Y, x.threshold)}
}

// conclude writes the difference picture of a mismatch to path, and else removes that of an earlier run.
func (x *examination) conclude(path string) (verdict, error) {
	v := x.verdict()
	switch {
	case path == "":
		return v, nil
	case !v.matches && x.unusable == nil:
		v.text += "; see " + path
		return v, WriteFile(path, func(w io.Writer) error { return pngenc.Encode(w, x.picture) })
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return v, fileError(path, err)
	}
	return v, nil
}

// reportVerdicts prints a line for each picture of a sequence, and fails if any does not match.
func reportVerdicts(out io.Writer, verdicts []verdict) error {
	if len(verdicts) == 1 && !verdicts[0].matches {
		return errors.New(verdicts[0].text)
	}
	failed := 0
	for _, v := range verdicts {
		if _, err := fmt.Fprintln(out, OneLine(v.text)); err != nil {
			return err
		}
		if !v.matches {
			failed++
		}
	}
	if failed > 0 {
		return fmt.Errorf("pictures that do not match their references: %d of %d", failed, len(verdicts))
	}
	return nil
}
