package text

import (
	"bytes"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestNumbersReadAsStrconvReadsThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`-?[0-9]{1,10}\.?[0-9]{0,10}|[-+.e0-9]{1,5}`).Draw(t, "word")
		got, err := parseFloat([]byte(word))
		if want, wantErr := strconv.ParseFloat(word, 64); (err == nil) != (wantErr == nil) || got != want {
			t.Fatalf("got %v, %v; want %v, %v", got, err, want, wantErr)
		}
	})
}

func TestTheLimitOnLines(t *testing.T) {
	data := bytes.Repeat([]byte("\n"), 1<<29+1)
	data[1<<29] = 'v'
	if _, err := Pieces(data[:1<<29]); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := Pieces(data); err == nil || err.Error() != "it has more than 536870912 lines" {
		t.Errorf("past the limit: %v", err)
	}
}
