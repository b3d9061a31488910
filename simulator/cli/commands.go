package cli

import "github.com/spf13/cobra"

var commands = []func(*app) *cobra.Command{
	// Evaluating

	// Looking at results

	// Plugins
	(*app).plugin,

	// Serving
}
