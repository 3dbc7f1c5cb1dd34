package scenefile

import (
	"fmt"
	"strings"
)

// suggest names the choice that a wrong word was probably meant to be, or else all of them.
func suggest(word string, choices []string) string {
	const longest = 64 // comparing costs the product of the lengths
	word = strings.ToLower(word)
	best, fewest := "", len(word)/3+1
	spelt := make([]string, len(choices))
	for i, choice := range choices {
		spelt[i] = spellKey(choice)
		if max(len(word), len(choice)) > longest {
			continue
		}
		if edits := editDistance(word, strings.ToLower(choice)); edits < fewest {
			best, fewest = choice, edits
		}
	}
	if best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return fmt.Sprintf("choose from %.600s", strings.Join(spelt, ", "))
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = min(previous[j], previous[j+1], row[j]) + 1
			if a[i] == b[j] {
				row[j+1] = previous[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
