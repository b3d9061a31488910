package cli

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/harness/task"
	"earlymark/harness/textfile"
	"earlymark/simulator/campaign"
	"earlymark/simulator/live/server"
	"earlymark/simulator/progress"
	"earlymark/simulator/runner"
)

func (a *app) serveCommand() *cobra.Command {
	var teams, listen, out, test string
	cmd := &cobra.Command{
		Use:   "serve CAMPAIGN.toml --teams FILE",
		Short: "Serve a test set over the eRisk REST protocol",
		Long: "Serve a test set over the eRisk REST protocol, to the teams of a file:\n\n" +
			"  [[team]]\n  name = \"north\"\n  runs = 2        # from 1 to 5\n  token = \"…\"     # generated if left out\n\n" +
			"Each answer is stored before it is acknowledged, and the same command resumes. board, compare\nand report work on the results folder at any time.",
		Example: "  earlymark serve campaign.toml --teams teams.toml --listen 127.0.0.1:8080",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if teams == "" || out == "" {
				return errors.New("--teams must name the file of [[team]] entries, and --out a folder")
			}
			config := server.Config{Out: out, Log: log.New(a.stderr, "", log.LstdFlags)}
			if config.Teams, err = campaign.ReadTeams(teams); err != nil {
				return err
			}
			if err := a.loadServed(&config, args[0], test); err != nil {
				return err
			}
			listener, err := a.listen(listen, config.Teams)
			if err != nil {
				return err
			}
			defer listener.Close()
			s, err := server.Open(config)
			if err != nil {
				return err
			}
			address := "http://" + listener.Addr().String()
			fmt.Fprintf(a.stderr, "Serving %s in %s to %s. Generated tokens are in %s.\nThe live board, for the organiser's token, is at %s/board.\n",
				textfile.Count(len(config.Collection.Subjects), "subject"), textfile.Count(config.Collection.Rounds(), "round"),
				textfile.Count(len(config.Teams.List), "team"), s.TokensPath(), address)
			fmt.Fprintln(a.stdout, address)
			return errors.Join(s.Serve(cmd.Context(), listener), s.Close())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&teams, "teams", "", "the `file` of teams")
	flags.StringVar(&listen, "listen", "127.0.0.1:8080", "the `address` to listen on; port 0 takes any that is free")
	flags.StringVar(&out, "out", "results", "the results `folder`")
	flags.StringVar(&test, "test", "", "the test set's `name`, where the campaign has several")
	return cmd
}

func (a *app) loadServed(config *server.Config, path, test string) error {
	c, err := campaign.Read(path)
	if err == nil {
		err = checkEarly(c)
	}
	if err != nil {
		return err
	}
	i, err := findTest(c, test)
	if err != nil {
		return err
	}
	c.Tests = c.Tests[i : i+1]
	display := progress.New(a.terminal)
	defer display.Close()
	data, err := runner.Load(c, display)
	if err == nil {
		config.Collection, config.Board = data.Tests[0].Collection, data.Tests[0].Board(c)
	}
	return err
}

func checkEarly(c *campaign.Campaign) error {
	if c.Task != task.Early {
		return c.Errorf("the eRisk protocol is for early detection; a classifier's labels are handed in as a file (see export and score)")
	}
	return nil
}

// findTest finds a test set by its name, which a campaign with just one does not need.
func findTest(c *campaign.Campaign, name string) (int, error) {
	var names []string
	for i, test := range c.Tests {
		if test.Name == name || name == "" && len(c.Tests) == 1 {
			return i, nil
		}
		names = append(names, test.Name)
	}
	if names == nil {
		return 0, c.Errorf("has no [[test]] set")
	}
	return 0, c.Errorf("--test must name one of its test sets: %s", textfile.Some(names))
}

// listen takes a bare port as one on loopback. Beyond loopback a token is all that guards the posts,
// so it refuses one that could be guessed.
func (a *app) listen(address string, teams *campaign.Teams) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	var where *net.TCPAddr
	if err == nil {
		where, err = net.ResolveTCPAddr("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	}
	if err != nil {
		return nil, fmt.Errorf("--listen must be like 127.0.0.1:8080 (%w)", err)
	}
	if !where.IP.IsLoopback() {
		if err := server.CheckStrength(teams); err != nil {
			return nil, err
		}
		a.note("plain HTTP shows tokens and posts to the network; put a proxy with TLS in front")
	}
	listener, err := net.ListenTCP("tcp", where)
	if err != nil {
		return nil, fmt.Errorf("%w; name another address with --listen", err)
	}
	return listener, nil
}
