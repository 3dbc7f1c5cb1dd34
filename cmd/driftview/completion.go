package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"driftview/scenes/builtin"
)

// addCompletions teaches the shells each command's inputs and the values of its flags.
func addCompletions(root *cobra.Command) {
	root.ValidArgsFunction = completeInput
	for _, cmd := range root.Commands() {
		if strings.Contains(cmd.Use, "INPUT") {
			cmd.ValidArgsFunction = completeInput
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			complete := completeValue(flag)
			if flag.Name == "modes" {
				complete = completeList(completeValue(cmd.Flag("lighting-mode")))
			}
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // fails only if it has one already
		})
	}
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Example = "  driftview completion bash > ~/.local/share/bash-completion/completions/driftview"
}

// completeInput leaves files to the shell, and keeps out of their way until a built-in scene is clearly meant.
func completeInput(_ *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	if strings.HasPrefix(typed, "built") {
		for _, name := range builtin.Names() {
			names = append(names, builtin.Prefix+name)
		}
	}
	return startingWith(typed, names), cobra.ShellCompDirectiveDefault
}

var literalWord = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)

// completeValue reads a flag's values from how the help writes them: FILE|studio|none is a file or one of two words.
func completeValue(flag *pflag.Flag) cobra.CompletionFunc {
	kind, _ := pflag.UnquoteUsage(flag)
	forms := strings.Split(kind, "|")
	directive := cobra.ShellCompDirectiveNoFileComp
	if strings.Contains(kind, "FILE") || strings.Contains(kind, "FOLDER") {
		directive = cobra.ShellCompDirectiveDefault
	}
	var words []string
	switch {
	case kind == "AXIS":
		words = []string{"+X", "+Y", "+Z", "-X", "-Y", "-Z"}
	case len(forms) > 1:
		words = slices.DeleteFunc(forms, func(form string) bool { return !literalWord.MatchString(form) })
	}
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return startingWith(typed, words), directive
	}
}

// completeList completes what follows the last comma.
func completeList(item cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		last := strings.LastIndex(typed, ",") + 1
		words, directive := item(cmd, args, typed[last:])
		for i := range words {
			words[i] = typed[:last] + words[i]
		}
		return words, directive | cobra.ShellCompDirectiveNoSpace
	}
}

func startingWith(prefix string, words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.HasPrefix(word, prefix) })
}
