package cli

import "github.com/spf13/cobra"

var commands = []func(*app) *cobra.Command{
	// Evaluating
	(*app).demoCommand,
	(*app).runCommand,
	(*app).planCommand,
	(*app).scoreCommand,
	(*app).checkCommand,
	(*app).tuneCommand,
	(*app).trainCommand,
	(*app).inspectCommand,
	(*app).synthCommand,
	(*app).measuresCommand,

	// Looking at results
	(*app).exportCommand,
	(*app).boardCommand,
	(*app).compareCommand,
	(*app).reportCommand,
	(*app).gcCommand,

	// Plugins
	(*app).pluginCommand,

	// Serving
	(*app).serveCommand,
	(*app).submitCommand,

	// Clusters
	(*app).tasksCommand,
	(*app).taskCommand,
}
