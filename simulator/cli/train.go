package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"earlymark/simulator/runner"
)

func (a *app) trainCommand() *cobra.Command {
	var (
		how running
		to  string
	)
	cmd := &cobra.Command{
		Use:   "train CAMPAIGN.toml --to DIR",
		Short: "Write a run's model folder, with its tuned schedule",
		Long: "Write a run's model folder, with its tuned schedule.\n\n" +
			"A run with trained = \"DIR\" replays it, on any machine and without the training set.",
		Example: "  earlymark train campaign.toml --run bow/erde50 --to model",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := how.read(args[0])
			switch {
			case err != nil:
				return err
			case to == "":
				return errors.New("--to is missing: name the model folder to write")
			case len(c.Runs) > 1:
				return c.Errorf("has %d runs; pick one with --run, such as --run %s", len(c.Runs), shellWord(c.Runs[0].Name))
			}
			if err := runner.CheckModelFolder(to); err != nil {
				return err
			}
			var report string
			err = a.withRunner(cmd.Context(), c, &how, func(r *runner.Runner) error {
				run := r.Runs[0]
				fitted, err := r.Fit(cmd.Context(), run)
				if err != nil {
					report = fmt.Sprintf("run %q %v", run.Name, err)
					return errFailed
				}
				if err := r.SaveModel(cmd.Context(), run, fitted, to); err != nil {
					return err
				}
				if report = "wrote " + to; fitted.Schedule != nil {
					report += fmt.Sprintf(", with the schedule %v", fitted.Schedule)
				}
				return nil
			})
			if report != "" {
				fmt.Fprintln(a.stderr, report)
			}
			return err
		},
	}
	how.register(cmd)
	how.registerChoice(cmd)
	cmd.Flags().StringVar(&to, "to", "", "the model `folder` to write")
	return cmd
}
