package obj

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A finder looks for files that were named on another machine. It lists each folder
// once, and keeps the names by their lower case.
type finder map[string]map[string]string

// locate tries name as it is written, and then ever shorter tails of its path
// within dir, whatever their case.
func (f finder) locate(dir, name string) (_ string, found bool) {
	const longestTail = 16
	name = path.Clean(strings.ReplaceAll(strings.Trim(name, `"`), `\`, "/"))
	written := filepath.FromSlash(name)
	if !filepath.IsAbs(written) {
		written = filepath.Join(dir, written)
	}
	if _, err := os.Stat(written); err == nil {
		return written, true
	}
	parts := strings.Split(name, "/")
	for parts = parts[max(0, len(parts)-longestTail):]; len(parts) > 0; parts = parts[1:] {
		if match, found := f.descend(filepath.Clean(dir), parts); found {
			return match, true
		}
	}
	return written, false
}

func (f finder) descend(at string, parts []string) (_ string, found bool) {
	for _, part := range parts {
		if part != ".." {
			if part, found = f.list(at)[strings.ToLower(part)]; !found {
				return "", false
			}
		}
		at = filepath.Join(at, part)
	}
	return at, true
}

func (f finder) list(dir string) map[string]string {
	if f[dir] == nil {
		f[dir] = map[string]string{}
		entries, _ := os.ReadDir(dir) // a folder that cannot be read has no match
		for _, entry := range slices.Backward(entries) {
			f[dir][strings.ToLower(entry.Name())] = entry.Name()
		}
	}
	return f[dir]
}
