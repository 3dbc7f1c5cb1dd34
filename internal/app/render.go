package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"

	"driftview/internal/pngenc"
)

// indexMark in an output name stands for the picture's number.
const indexMark = "{n}"

// picturesInFlight is how many pictures may be encoding while the next is drawn.
const picturesInFlight = 4

// RenderJob is `driftview render`.
type RenderJob struct {
	Request
	Output string
	// Graph, unless empty, is where the frame graph goes, in the DOT language.
	Graph string
}

// Run draws every shot into its PNG file.
func (j RenderJob) Run() error {
	if suffix := filepath.Ext(j.Output); suffix != "" && !strings.EqualFold(suffix, ".png") {
		return Usagef("%s: the picture is a PNG, so its name should end in .png", j.Output)
	}
	for _, path := range []string{j.Output, j.Graph} {
		if path != "" && !strings.Contains(path, indexMark) {
			if err := CheckOutput(path, j.Inputs); err != nil {
				return err
			}
		}
	}
	return j.withStage(func(_ *Session, stage *Stage) error { return j.paintAll(stage) })
}

// withStage runs work on the inputs as the options set them up.
func (r Request) withStage(work func(*Session, *Stage) error) (err error) {
	session, err := r.Open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	stage, err := session.Stage(session.Options)
	if err != nil {
		return err
	}
	defer stage.Close()
	return work(session, stage)
}

func (j RenderJob) paintAll(stage *Stage) error {
	if len(stage.Shots) > 1 && !strings.Contains(j.Output, indexMark) {
		return Usagef("%d pictures need %s in the output's name, as in view%s.png", len(stage.Shots), indexMark, indexMark)
	}
	easel := stage.NewEasel(stage.Config)
	defer easel.Close()
	progress := NewProgress(len(stage.Shots), j.Notes.Out)
	defer progress.Close()

	writers, failed := errgroup.WithContext(context.Background())
	writers.SetLimit(picturesInFlight)
	for _, shot := range stage.Shots {
		if failed.Err() != nil {
			break
		}
		picture, err := easel.Paint(shot)
		if err != nil {
			_ = writers.Wait() // the pictures so far are still finished, and this error comes first
			return err
		}
		writers.Go(func() error {
			defer progress.Add(1) //nolint:errcheck // a progress bar must not fail the job
			path := strings.ReplaceAll(j.Output, indexMark, strconv.Itoa(shot.Index))
			return WriteFile(path, func(w io.Writer) error { return pngenc.Encode(w, picture) })
		})
	}
	if err := writers.Wait(); err != nil || j.Graph == "" {
		return err
	}
	return WriteFile(j.Graph, func(w io.Writer) error {
		_, err := fmt.Fprint(w, easel.canvas.Graphviz())
		return err
	})
}

// NewProgress shows a bar only to a person who waits for several steps.
func NewProgress(steps int, out io.Writer) *progressbar.ProgressBar {
	file, isFile := out.(*os.File)
	return progressbar.NewOptions(steps, progressbar.OptionSetWriter(out), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetVisibility(steps > 1 && isFile && term.IsTerminal(int(file.Fd()))))
}
