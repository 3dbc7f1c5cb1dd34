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
	if j.Graph != "" && (filepath.Clean(j.Graph) == filepath.Clean(j.Output) || isSameFile(j.Graph, j.Output)) {
		return Usagef("%s cannot be both the picture and the graph", j.Graph)
	}
	return j.withStage(func(session *Session, stage *Stage) error {
		if err := j.checkOutputs(session, stage.Shots); err != nil {
			return err
		}
		return j.paintAll(stage)
	})
}

func (j RenderJob) pathOf(shot Shot) string {
	return strings.ReplaceAll(j.Output, indexMark, strconv.Itoa(shot.Index))
}

func (j RenderJob) checkOutputs(session *Session, shots []Shot) error {
	if len(shots) > 1 && !strings.Contains(j.Output, indexMark) {
		return Usagef("%d pictures need %s in the output's name, as in view%s.png", len(shots), indexMark, indexMark)
	}
	read := append([]string{session.Options.Environment, session.Options.Camera.File}, session.Files...)
	for _, shot := range shots {
		if err := CheckOutput(j.pathOf(shot), read); err != nil {
			return err
		}
	}
	if j.Graph == "" {
		return nil
	}
	return CheckOutput(j.Graph, read)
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
		if j.Options.Sequence.FrameRate > 0 {
			stage.Renderer.SetTime(shot.Time)
		}
		picture, err := easel.Paint(shot)
		if err != nil {
			_ = writers.Wait() // the pictures so far are still finished, and this error comes first
			return err
		}
		writers.Go(func() error {
			defer progress.Add(1) //nolint:errcheck // a progress bar must not fail the job
			return WriteFile(j.pathOf(shot), func(w io.Writer) error { return pngenc.Encode(w, picture) })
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
