package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/harness/metrics"
	"earlymark/harness/task"
)

func (a *app) measuresCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "measures",
		Short:   "Print the definition and source of each measure",
		Example: "  earlymark measures",
		Args:    takes(0, 0),
		Run: func(*cobra.Command, []string) {
			params := metrics.Official()
			params.Checkpoints = []int{100} // the others read the same
			for _, m := range task.Measures(params) {
				better := "higher"
				if m.LowerIsBetter {
					better = "lower"
				}
				fmt.Fprintf(a.stdout, "%s (%s is better)\n%s\n", m.Name, better, indented(m.Definition+" Source: "+m.Source+"."))
			}
		},
	}
}

// indented sets a paragraph under a heading in the help.
func indented(paragraph string) string {
	const width = 90
	var lines []string
	for word := range strings.FieldsSeq(paragraph) {
		if len(lines) == 0 || len(lines[len(lines)-1])+len(word) >= width {
			lines = append(lines, "   ")
		}
		lines[len(lines)-1] += " " + word
	}
	return strings.Join(lines, "\n")
}
