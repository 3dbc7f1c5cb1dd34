package app

import (
	"errors"
	"regexp"
	"strings"

	"github.com/spf13/pflag"
)

// errUnknownSetting is for a key that no flag matches.
var errUnknownSetting = errors.New("unknown setting: the keys are the flags that `driftview render --help` lists from Picture on, with underscores")

// FlagName turns a setting's key, such as lighting_mode, into its flag's name.
func FlagName(key string) string { return strings.ReplaceAll(key, "_", "-") }

// FlagSet is [Options.Flags] as one set.
func (o *Options) FlagSet() *pflag.FlagSet {
	all := pflag.NewFlagSet("options", pflag.ContinueOnError)
	all.SortFlags = false
	for _, group := range o.Flags() {
		all.AddFlagSet(group.FlagSet)
	}
	return all
}

// Set changes the setting with the given key as its flag would.
func (o *Options) Set(key, text string) error {
	if flag := o.FlagSet().Lookup(FlagName(key)); flag != nil {
		return flag.Value.Set(text)
	}
	return errUnknownSetting
}

// Setting is a flag and its value.
type Setting struct{ Flag, Value string }

// Differences lists the settings that turn base into o.
func (o Options) Differences(base Options) (settings []Setting) {
	baseFlags := base.FlagSet()
	o.FlagSet().VisitAll(func(flag *pflag.Flag) {
		if value := flag.Value.String(); value != baseFlags.Lookup(flag.Name).Value.String() {
			settings = append(settings, Setting{flag.Name, value})
		}
	})
	return settings
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// RenderCommand is the shell command that draws the inputs with the settings.
func RenderCommand(inputs []string, settings []Setting, output string) string {
	words := []string{"driftview", "render"}
	for _, input := range inputs {
		if strings.HasPrefix(input, "-") {
			input = "./" + input
		}
		words = append(words, input)
	}
	for _, setting := range settings {
		words = append(words, "--"+setting.Flag+"="+setting.Value)
	}
	words = append(words, "-o", output)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
