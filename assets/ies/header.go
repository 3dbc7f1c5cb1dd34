package ies

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	editionLine = regexp.MustCompile(`(?i)^\s*IES(?:NA)?[ \t:]*(?:LM-?63[- ]*(\d{4})|(91))`)
	keywordLine = regexp.MustCompile(`^\[([^\]]+)\](.*)`)
)

// readHeader reads the lines before TILT.
func (l *Luminaire) readHeader(header string) {
	l.Standard = "LM-63-1986"
	if match := editionLine.FindStringSubmatch(header); match != nil {
		l.Standard, header = "LM-63-"+match[1], header[len(match[0]):]
		if match[2] != "" {
			l.Standard = "LM-63-1991"
		}
	}
	var names []string
	var words [][]string
	for line := range strings.FieldsFuncSeq(header, func(r rune) bool { return r == '\r' || r == '\n' }) {
		name, value := "", line
		if match := keywordLine.FindStringSubmatch(strings.TrimSpace(line)); match != nil {
			name, value = strings.ToUpper(strings.Join(printableWords(match[1]), " ")), match[2]
		}
		if name == "MORE" && len(names) > 0 {
			words[len(words)-1] = append(words[len(words)-1], printableWords(value)...)
		} else {
			names, words = append(names, name), append(words, printableWords(value))
		}
	}
	l.Keywords = []Keyword{}
	for i, name := range names {
		if len(words[i]) > 0 {
			l.Keywords = append(l.Keywords, Keyword{name, strings.Join(words[i], " ")})
		}
	}
}

func printableWords(text string) []string { return strings.FieldsFunc(text, isBlank) }

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
