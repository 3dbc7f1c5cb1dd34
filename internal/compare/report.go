package compare

import (
	"bytes"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"io"
	"slices"

	"driftview/internal/pngenc"
	"driftview/renderer"
)

//go:embed page
var pageFiles embed.FS

// page is what the report's template is given.
type page struct {
	*result
	Sweep    *plot
	Chapters []chapter
	// Pictures holds each distinct picture once, since most variants draw the same.
	Pictures []template.URL
	// Choices is what the wipe can show.
	Choices   []choice
	HeatScale []heatStop
}

// chapter is the part of the page about one contest.
type chapter struct {
	table
	Bars     []bar
	Frames   *plot
	HeatMaps []heatMap
}

type choice struct {
	Name string
	// Picture is an index into the page's pictures.
	Picture int
}

type heatMap struct {
	Name string
	URL  template.URL
}

type heatStop struct {
	Lights float32
	Color  string
}

func (r *result) writeReport(out io.Writer) error {
	layout, err := template.ParseFS(pageFiles, "page/*")
	if err != nil {
		return err
	}
	p := &page{result: r, Sweep: r.sweepPlot()}
	for _, stop := range (renderer.RendererConfig{Show: renderer.ShowLightCount}).HeatScale() {
		p.HeatScale = append(p.HeatScale, heatStop{stop.Value, fmt.Sprintf("#%x", stop.Color)})
	}
	for _, c := range r.Contests {
		if err := p.addChapter(c); err != nil {
			return err
		}
	}
	return layout.ExecuteTemplate(out, "report.html", p)
}

func (p *page) addChapter(c *contest) error {
	chapter := chapter{table: p.table(c), Bars: c.bars(), Frames: c.framePlot(p.Runs)}
	for _, e := range c.entries {
		url, err := dataURL(e.picture)
		if err != nil {
			return err
		}
		if !slices.Contains(p.Pictures, url) {
			p.Pictures = append(p.Pictures, url)
		}
		name := e.Name
		if p.Sweep != nil {
			name += ", " + chapter.Title
		}
		p.Choices = append(p.Choices, choice{name, slices.Index(p.Pictures, url)})
		if e.heatMap != nil {
			if url, err = dataURL(e.heatMap); err != nil {
				return err
			}
			chapter.HeatMaps = append(chapter.HeatMaps, heatMap{e.Name, url})
		}
	}
	p.Chapters = append(p.Chapters, chapter)
	return nil
}

func dataURL(picture *image.NRGBA) (template.URL, error) {
	var encoded bytes.Buffer
	err := pngenc.Encode(&encoded, picture)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes())), err
}
