package app

import (
	"cmp"
	"context"
	"image"
	"io"
	"os"
	"strings"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"
)

// picturesInFlight is how many pictures may be encoding while the next is drawn,
// and pixelsInFlight is the most that they may hold together.
const picturesInFlight, pixelsInFlight = 4, maxCanvasPixels

// RenderJob is `driftview render`.
type RenderJob struct {
	Request
	// Output may be empty if there is a reference.
	Output string
	// Graph, unless empty, is where the frame graph goes, in the DOT language.
	Graph        string
	Reference    Reference
	Shard        Shard
	SkipExisting bool
}

// Run draws the shots into their PNG files, and prints how they stand to their references.
//
// The stage is set up for the whole sequence before any shot is left out, so the
// exposure and the added lights are the same in every shard.
func (j RenderJob) Run(out io.Writer) error {
	if err := j.checkFlags(); err != nil {
		return err
	}
	if !strings.Contains(j.Output, indexMark) && j.skips(j.Output) {
		j.Notes.Say("nothing to draw: %s exists", j.Output)
		return nil
	}
	if j.Output == StandardOutput || j.Graph == StandardOutput {
		out = j.Notes.Out
	}
	return j.withStage(func(session *Session, stage *Stage) error {
		shots, err := j.chooseShots(session, stage.Shots)
		if err != nil {
			return err
		}
		if len(shots) == 0 {
			j.Notes.Say("nothing to draw: every picture exists, or belongs to another shard")
			return nil
		}
		easel := stage.NewEasel(stage.Config)
		defer easel.Close()
		verdicts, err := j.paintAll(easel, shots)
		if err == nil && j.Graph != "" {
			err = WriteFile(j.Graph, func(w io.Writer) error {
				_, err := io.WriteString(w, easel.canvas.Graphviz())
				return err
			})
		}
		if err != nil || j.Reference.File == "" {
			return err
		}
		return reportVerdicts(out, verdicts)
	})
}

func (j RenderJob) paintAll(easel *Easel, shots []Shot) ([]verdict, error) {
	progress := NewProgress(len(shots), j.Notes.Out)
	defer progress.Close()
	writers, failed := errgroup.WithContext(context.Background())
	writers.SetLimit(j.writersFor(shots))
	verdicts := make([]verdict, len(shots))
	for i, shot := range shots {
		if failed.Err() != nil {
			break
		}
		if j.Options.Sequence.FrameRate > 0 {
			easel.stage.Renderer.SetTime(shot.Time)
		}
		picture, err := easel.paintAnySize(shot)
		if err != nil {
			return nil, cmp.Or(err, writers.Wait()) // the pictures so far are still finished
		}
		delivered := make(chan struct{})
		writers.Go(func() (err error) {
			defer close(delivered)
			verdicts[i], err = j.deliver(shot, picture)
			_ = progress.Add(1) // a progress bar must not fail the job
			return err
		})
		if picture.needsEasel {
			<-delivered
		}
	}
	return verdicts, writers.Wait()
}

func (j RenderJob) writersFor(shots []Shot) int {
	if j.Output == StandardOutput {
		return 1 // the pictures must keep their order
	}
	return min(max(pixelsInFlight/(shots[0].Size.X*shots[0].Size.Y), 1), picturesInFlight)
}

// deliver writes a picture and checks it, as far as the job asks for either.
func (j RenderJob) deliver(shot Shot, picture painting) (verdict, error) {
	output := numbered(j.Output, shot)
	if j.Reference.File == "" {
		return verdict{}, picture.save(output, func(*image.NRGBA) {})
	}
	exam := j.Reference.examine(numbered(j.Reference.File, shot), picture.size)
	if err := picture.save(output, exam.add); err != nil {
		return verdict{}, err
	}
	return exam.conclude(differencePath(output))
}

// NewProgress shows a bar only to a person who waits for several steps.
func NewProgress(steps int, out io.Writer) *progressbar.ProgressBar {
	file, isFile := out.(*os.File)
	return progressbar.NewOptions(steps, progressbar.OptionSetWriter(out), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetVisibility(steps > 1 && isFile && term.IsTerminal(int(file.Fd()))))
}
