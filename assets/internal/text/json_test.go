package text

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"driftview/assets/internal/readtest"
)

type tree struct {
	Wide     []struct{ A, B, C [100]byte } `json:"wide_items"`
	Children []tree
	Named    map[string]*tree
}

func decodeTree(data []byte) (value tree, err error) { return value, DecodeJSON(data, &value) }

func TestJSONLimits(t *testing.T) {
	const tooMany, tooDense = "more than 8388608 objects or 33554432 values", "MiB once decoded"
	zeros := "[" + strings.Repeat("0,", 200_000) + "0]"
	for name, c := range map[string][2]string{
		"depth":               {"more than 10000 deep", strings.Repeat("[", 10_001)},
		"depth after a URI":   {"more than 10000 deep", `["` + strings.Repeat("A", 40<<20) + `",` + strings.Repeat("[", 10_000)},
		"objects":             {tooMany, "[[[" + strings.Repeat("{},", 1<<23) + "{}]]]"},
		"values":              {tooMany, "[" + strings.Repeat("0,", 1<<25) + "0]"},
		"wide items":          {tooDense, `{"wide_items":` + zeros + "}"},
		"deep in the tree":    {tooDense, `{"children":[{},{"named":{"a":{"wide_items":` + zeros + "}}}]}"},
		"by another spelling": {tooDense, `{"W\u0069de_item\u017f":` + zeros + "}"},
		"UTF-16":              {"UTF-16 is 64 MiB", "\xff\xfe" + strings.Repeat(" \x00", 32<<20)},
	} {
		t.Run(name, func(t *testing.T) { readtest.ExpectCheapRefusal(t, c[0], decodeTree, []byte(c[1])) })
	}
}

func TestJSONWithinTheLimits(t *testing.T) {
	tooDeep := strings.Repeat("[", 10_001)
	files := map[string]string{
		"the deepest":           `{"extras":` + strings.Repeat("[", 9_999) + strings.Repeat("]", 9_999) + "}",
		"a list that is unread": `{"extras":{"wide_items":[` + strings.Repeat("0,", 200_000) + "0]}}",
		"brackets in a string":  `{"a":"\\","b":"\"` + tooDeep + `"}`,
	}
	for _, shift := range []int{1, 2} {
		files[fmt.Sprint("an escape at the end of a window, less ", shift)] = `{"a":"` + strings.Repeat("A", windowSize-6-shift) + `\"` + tooDeep + `"}`
	}
	for name, file := range files {
		if _, err := decodeTree([]byte(file)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestListsArePreviewed(t *testing.T) {
	var got []string
	err := DecodePreviewedJSON([]byte(`{"extras":[1],"children":[{},{"wide_items":[{}, {}]}]}`), new(tree), func(list List) error {
		got = append(got, fmt.Sprintf("%s %d %s %s", list.Top, list.Item, list.Field, list.Text))
		return nil
	})
	if want := []string{"Children 1 Wide [{}, {}]", `Children 1 Children [{},{"wide_items":[{}, {}]}]`}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, error %v", got, err)
	}
}
