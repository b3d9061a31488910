package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/samber/lo"

	"earlymark/harness/textfile"
	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/live/client"
	"earlymark/simulator/live/erisk"
)

func (cmd *command) serve() action {
	cmd.Long = cmd.Short + ", to the teams of a file:\n\n" +
		"  [[team]]\n  name = \"north\"\n  runs = 2        # from 1 to 5\n  token = \"…\"     # generated if left out\n\n" +
		"Each answer is stored before it is acknowledged, and the same command resumes. board, compare\n" +
		"and report work on the results folder at any time."
	cmd.Example = "  earlymark serve campaign.toml --teams teams.toml --listen 127.0.0.1:8080"
	how := simulator.Serving{Progress: cmd.stderr}
	cmd.Flags().StringVar(&how.Teams, "teams", "", "the `file` of teams")
	cmd.Flags().StringVar(&how.Listen, "listen", "127.0.0.1:8080", "the `address` to listen on; port 0 takes any that is free")
	cmd.Flags().StringVar(&how.Out, "out", "results", "the results `folder`")
	cmd.Flags().StringVar(&how.Test, "test", "", "the test set's `name`, where the campaign has several")
	cmd.Flags().StringVar(&how.Practice, "practice", "", "a campaign `file` with other posts, on which teams try their clients")
	cmd.require("teams", "out")
	return func(args []string) error {
		c, err := campaign.Read(args[0])
		if err != nil {
			return err
		}
		return simulator.Serve(cmd.Context(), c, how, func(url string) { fmt.Fprintln(cmd.stdout, url) })
	}
}

const tokenVariable = "EARLYMARK_TOKEN"

func (cmd *command) submit() action {
	cmd.Long = "Play a campaign's runs, at most five, against an eRisk server. The team's token is read from\n" +
		tokenVariable + ", and the runs are numbered from 0 in the campaign's order.\n\n" +
		"The server sends each round once, so its posts are kept in a private journal in the results\n" +
		"folder. The same command resumes, whichever side was stopped."
	cmd.Example = "  " + tokenVariable + "=… earlymark submit campaign.toml --server http://127.0.0.1:8080"
	var config client.Config
	flags := cmd.Flags()
	address := flags.String("server", "", "the `URL` below which the endpoints lie, such as https://HOST/challenge-t2")
	best := flags.Int("best", 0, "play the `N` runs that are best on the validation board")
	patience := flags.Duration("patience", 24*time.Hour, "how long to go on trying while the server is away")
	threads := flags.Bool("threads", false, "fetch from getdiscussions without trying getwritings first")
	flags.StringVar(&config.Journal, "journal", "", "resume from this journal `folder`, after the URL or the token has changed")
	flags.BoolVar(&config.Changed, "changed", false, "let a run go on with another plugin or model than it began with")
	cmd.require("server")
	return cmd.onCampaign(func(c *campaign.Campaign) (err error) {
		token := strings.TrimSpace(os.Getenv(tokenVariable))
		if token == "" {
			return errors.New(tokenVariable + " is not set: put the team's token in it")
		}
		_ = os.Unsetenv(tokenVariable) // no plugin has any use for it
		if *threads {
			config.Feed = erisk.Discussions
		}
		if config.Server, err = client.NewServer(*address, token, *patience); err != nil {
			return fmt.Errorf("--server %w", err)
		}
		board, err := simulator.Submit(cmd.Context(), c, cmd.running, config, *best)
		if errors.As(err, new(simulator.Failure)) {
			return fmt.Errorf("%w\nNothing is lost: the same command resumes.", err) //nolint:staticcheck // it is a sentence for the user
		} else if err != nil {
			return err
		}
		fmt.Fprintf(cmd.stdout, "The server has all answers on %s.\n", textfile.Count(len(board.Truth.IDs), "subject"))
		for n, run := range board.Runs {
			alerts := lo.CountBy(board.Decide(run).Alerts, func(round int) bool { return round > 0 })
			fmt.Fprintf(cmd.stdout, "Run %d, %q: %s in %s\n", n, run.Name,
				textfile.Count(alerts, "alert"), textfile.Count(run.Trace.Rounds, "round"))
		}
		return nil
	})
}
