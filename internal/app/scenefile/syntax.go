package scenefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const backslashHint = `write a path with / or in single quotes, as in 'models\chair.glb'`

// syntaxHints match the start of a value that TOML refuses.
var syntaxHints = []struct {
	value *regexp.Regexp
	hint  string
}{
	{regexp.MustCompile(`^"[^"]*\\`), backslashHint},
	{regexp.MustCompile(`^[^"'#]*\x{A0}`), "replace the no-break space with a plain one"},
	{regexp.MustCompile(`^(True|False|TRUE|FALSE)\b`), "write true or false in lower case"},
	{regexp.MustCompile(`^(#[[:xdigit:]]{6}|[\pL“‘]|[+-][XYZxyz])`), `put text in "straight quotes"`},
	{regexp.MustCompile(`^([^"'#]*[\[, ])?[+-]?\.\d`), "write 0.5, not .5"},
	{regexp.MustCompile(`^\(?[-+\d.]+ *,`), "write decimals as 1.5 and lists as [1, 2, 3]"},
}

// statement matches past blank lines and comments, and captures a header's
// bracket, the key and the rest of the line after an equals sign.
var statement = regexp.MustCompile(`^(?:\s|#.*)*(\[*)[ \t]*([\w.-]*)[ \t]*(?:=[ \t]*(.*))?`)

// explain gives a TOML error the key of the statement that it is in.
func (d *document) explain(err error) error {
	var decodeErr *toml.DecodeError
	if !errors.As(err, &decodeErr) {
		return fmt.Errorf("%s: %w", d.path, err)
	}
	line, _ := decodeErr.Position()
	table, start := d.statementBefore(line)
	match := statement.FindSubmatch(d.text[start:min(len(d.text), start+headBytes)])
	if len(match[1]) > 0 {
		table = ""
	}
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	cause = strings.Join(strings.FieldsFunc(cause, unicode.IsControl), " ")
	if first := d.lineAt(start + len(match[0])); first < line {
		cause += fmt.Sprintf(" (the value starts on line %d)", first)
	}
	for _, candidate := range syntaxHints {
		if len(decodeErr.Key()) == 0 && candidate.value.Match(match[3]) {
			cause += "; " + candidate.hint
			break
		}
	}
	return fmt.Errorf("%s:%d: %.200s: %.600s", d.path, line, cmp.Or(joinKey(table, string(match[2])), "syntax"), cause)
}

// statementBefore finds the last statement that is complete above a line. It
// returns the table that is open there, and where the statement's line ends.
func (d *document) statementBefore(line int) (table string, end int) {
	above := bytes.Join(bytes.SplitAfterN(d.text, []byte{'\n'}, line)[:line-1], nil)
	var parser unstable.Parser
	for parser.Reset(above); parser.NextExpression(); {
		expression := parser.Expression()
		last := expression.Raw
		if expression.Kind != unstable.KeyValue {
			table = ""
			for parts := expression.Key(); parts.Next(); {
				table, last = joinKey(table, spellKey(string(parts.Node().Data))), parts.Node().Raw
			}
		}
		end = int(last.Offset + last.Length)
		end += bytes.IndexByte(above[end:], '\n')
	}
	return table, end
}
