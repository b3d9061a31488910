package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"earlymark/harness/collection"
	"earlymark/harness/sdk"
	"earlymark/harness/textfile"
	"earlymark/simulator/campaign"
	"earlymark/simulator/live/client"
	"earlymark/simulator/live/erisk"
	"earlymark/simulator/runner"
	"earlymark/simulator/store"
)

const tokenVariable = "EARLYMARK_TOKEN"

func (a *app) submitCommand() *cobra.Command {
	var (
		how      running
		config   client.Config
		address  string
		patience time.Duration
		threads  bool
	)
	cmd := &cobra.Command{
		Use:   "submit CAMPAIGN.toml --server URL",
		Short: "Play a campaign's runs against an eRisk server",
		Long: "Play a campaign's runs, at most five, against an eRisk server. The team's token is read from\n" + tokenVariable +
			", and the runs are numbered from 0 in the campaign's order.\n\n" +
			"The server sends each round once, so its posts are kept in a private journal in the results\nfolder. The same command resumes, whichever side was stopped.",
		Example: "  " + tokenVariable + "=… earlymark submit campaign.toml --server http://127.0.0.1:8080",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if config.Server, err = connect(address, patience); err != nil {
				return err
			}
			c, err := how.read(args[0])
			if err == nil {
				err = c.CheckRounds()
			}
			if err != nil {
				return err
			}
			if len(c.Runs) > campaign.MaxTeamRuns {
				return c.Errorf("has %d runs, and a team may have %d; pick them with --run", len(c.Runs), campaign.MaxTeamRuns)
			}
			if threads {
				config.Feed = erisk.Discussions
			}
			if config.Journal == "" {
				config.Journal = filepath.Join(how.Out, "submit", config.Server.Key())
			}
			var report string
			err = a.withRunner(cmd.Context(), c, &how, func(r *runner.Runner) (err error) {
				report, err = submit(cmd.Context(), r, config)
				return err
			})
			if _, is := errors.AsType[client.ResumableError](err); is && cmd.Context().Err() == nil {
				return a.failIf(fmt.Sprintf("%v\nNothing is lost: the same command resumes.", err), nil)
			}
			if err == nil {
				_, err = fmt.Fprintln(a.stdout, report)
			}
			return err
		},
	}
	how.register(cmd)
	how.registerChoice(cmd)
	flags := cmd.Flags()
	flags.StringVar(&address, "server", "", "the `URL` below which the endpoints lie, such as https://HOST/challenge-t2")
	flags.DurationVar(&patience, "patience", 24*time.Hour, "how long to go on trying while the server is away")
	flags.BoolVar(&threads, "threads", false, "fetch from getdiscussions without trying getwritings first")
	flags.StringVar(&config.Journal, "journal", "", "resume from this journal `folder`, after the URL or the token has changed")
	flags.BoolVar(&config.Changed, "changed", false, "let a run go on with another plugin or model than it began with")
	return cmd
}

func connect(address string, patience time.Duration) (*client.Server, error) {
	token := strings.TrimSpace(os.Getenv(tokenVariable))
	switch {
	case address == "":
		return nil, errors.New("--server is missing: give the URL below which the endpoints lie")
	case token == "":
		return nil, errors.New(tokenVariable + " is not set: put the team's token in it")
	}
	server, err := client.NewServer(address, token, patience)
	if err != nil {
		return nil, fmt.Errorf("--server %w", err)
	}
	return server, os.Unsetenv(tokenVariable) // no plugin has any use for it
}

// submit trains and tunes all runs before the first round is fetched, and stores what they sent.
func submit(ctx context.Context, r *runner.Runner, config client.Config) (report string, err error) {
	config.Display = r.Display
	r.Data.Paths = append(r.Data.Paths, config.Journal)
	fitted := r.FitAll(ctx)
	for n, run := range r.Runs {
		if fitted[n].Error != "" {
			return "", client.ResumableError{Err: fmt.Errorf("run %q %s", run.Name, fitted[n].Error)}
		}
		p := fitted[n].Provenance
		config.Runs = append(config.Runs, client.Run{
			Name: run.Name, Schedule: *fitted[n].Schedule,
			System: store.Key(p.Plugin, p.Version, p.Options, p.Seed, p.Model, p.Files, run.Env, run.Network),
			Start: func(ctx context.Context) (sdk.Scorer, func(), error) {
				plugin, err := r.Start(ctx, run)
				return plugin, func() { plugin.Close() }, err
			},
		})
	}
	played, err := client.Play(ctx, config)
	if err != nil {
		return "", err
	}
	board := r.Campaign.Board("submitted", collection.Truth{IDs: played.Nicks})
	board.Posts, board.Runs = config.Server.Key(), fitted
	report = fmt.Sprintf("The server has all answers on %s.", textfile.Count(len(played.Nicks), "subject"))
	for n := range board.Runs {
		run, alerts := &board.Runs[n], 0
		run.Schedule, run.Trace = &played.Schedules[n], played.Traces[n]
		for _, round := range board.Decide(*run).Alerts {
			alerts += min(round, 1)
		}
		report += fmt.Sprintf("\nRun %d, %q: %s in %s", n, run.Name, textfile.Count(alerts, "alert"), textfile.Count(run.Trace.Rounds, "round"))
	}
	_, err = r.Store.Save(board)
	return report, err
}
