package cli

import (
	"github.com/spf13/cobra"

	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/task"
	"earlymark/simulator/render"
)

// offerValues has the shell complete those flags of a command and its children that take one of a
// few words.
func offerValues(cmd *cobra.Command) {
	for flag, values := range map[string]func() []string{
		"rank-by": measureNames, "metric": measureNames, "cells": measureNames, "kind": kindNames,
		"task": task.Names,
		"lang": func() []string { return []string{"go", "python"} },
		"format": func() []string {
			if cmd.Name() == "export" {
				return []string{"tsv", "csv"}
			}
			return render.Names()
		},
	} {
		// It fails where the command has no such flag.
		_ = cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return values(), cobra.ShellCompDirectiveNoFileComp
		})
	}
	for _, child := range cmd.Commands() {
		offerValues(child)
	}
}

func measureNames() (names []string) {
	for _, m := range task.Measures(metrics.Official()) {
		names = append(names, m.Name)
	}
	return names
}

func kindNames() (names []string) {
	for _, kind := range schedule.Kinds() {
		names = append(names, kind.Name)
	}
	return names
}
