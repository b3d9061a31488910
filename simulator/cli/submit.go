package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"earlymark/harness/textfile"
	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/live/client"
	"earlymark/simulator/live/erisk"
)

const tokenVariable = "EARLYMARK_TOKEN"

func (a *app) submitCommand() *cobra.Command {
	var (
		f        runFlags
		config   client.Config
		address  string
		patience time.Duration
		best     int
	)
	cmd := &cobra.Command{
		Use:   "submit CAMPAIGN.toml --server URL",
		Short: "Play a campaign's runs against an eRisk server",
		Long: "Play a campaign's runs, at most five, against an eRisk server. The team's token is read from\n" + tokenVariable +
			", and the runs are numbered from 0 in the campaign's order.\n\n" +
			"The server sends each round once, so its posts are kept in a private journal in the results\nfolder. The same command resumes, whichever side was stopped.",
		Example: "  " + tokenVariable + "=… earlymark submit campaign.toml --server http://127.0.0.1:8080",
	}
	flags := cmd.Flags()
	flags.StringVar(&address, "server", "", "the `URL` below which the endpoints lie, such as https://HOST/challenge-t2")
	flags.IntVar(&best, "best", 0, "play the `N` runs that are best on the validation board")
	flags.DurationVar(&patience, "patience", 24*time.Hour, "how long to go on trying while the server is away")
	threads := flags.Bool("threads", false, "fetch from getdiscussions without trying getwritings first")
	flags.StringVar(&config.Journal, "journal", "", "resume from this journal `folder`, after the URL or the token has changed")
	flags.BoolVar(&config.Changed, "changed", false, "let a run go on with another plugin or model than it began with")
	return a.onCampaign(cmd, &f, func(c *campaign.Campaign) (err error) {
		token := strings.TrimSpace(os.Getenv(tokenVariable))
		switch _ = os.Unsetenv(tokenVariable); { // no plugin has any use for it
		case address == "":
			return errors.New("--server is missing: give the URL below which the endpoints lie")
		case token == "":
			return errors.New(tokenVariable + " is not set: put the team's token in it")
		case *threads:
			config.Feed = erisk.Discussions
		}
		if config.Server, err = client.NewServer(address, token, patience); err != nil {
			return fmt.Errorf("--server %w", err)
		}
		board, err := simulator.Submit(cmd.Context(), c, f.Running, config, best)
		if errors.As(err, new(simulator.Failure)) {
			return fmt.Errorf("%w\nNothing is lost: the same command resumes.", err) //nolint:staticcheck // it is a sentence for the user
		} else if err != nil {
			return err
		}
		fmt.Fprintf(a.stdout, "The server has all answers on %s.\n", textfile.Count(len(board.Truth.IDs), "subject"))
		for n, run := range board.Runs {
			alerts := 0
			for _, round := range board.Decide(run).Alerts {
				alerts += min(round, 1)
			}
			fmt.Fprintf(a.stdout, "Run %d, %q: %s in %s\n", n, run.Name, textfile.Count(alerts, "alert"), textfile.Count(run.Trace.Rounds, "round"))
		}
		return nil
	})
}
