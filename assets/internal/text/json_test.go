package text

import (
	"strings"
	"testing"

	"driftview/assets/internal/readtest"
)

func TestJSONLimits(t *testing.T) {
	const tooMany = "more than 8388608 objects"
	for cause, file := range map[string]string{
		"exceeded max depth": strings.Repeat("[", 10_001),
		tooMany:              "[[[" + strings.Repeat("{},", maxJSONItems) + "{}]]]",
		tooMany + " or":      `{"nodes":[` + strings.Repeat("0,", maxJSONItems+1) + "0]}",
	} {
		readtest.ExpectCheapRefusal(t, cause, func(data []byte) (value any, err error) { return value, DecodeJSON(data, &value) }, []byte(file))
	}
}

func TestStringsHoldNoValues(t *testing.T) {
	if err := checkCounts([]byte(`["\"` + strings.Repeat(",", maxJSONItems+1) + `"]`)); err != nil {
		t.Error(err)
	}
}
