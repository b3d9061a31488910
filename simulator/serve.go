package simulator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"strings"

	"earlymark/harness/collection"
	"earlymark/harness/textfile"
	"earlymark/simulator/campaign"
	"earlymark/simulator/live/server"
	"earlymark/simulator/plan"
	"earlymark/simulator/progress"
	"earlymark/simulator/result"
)

// Serving says which test set to serve to whom.
type Serving struct {
	// Campaign and Teams are the paths of their files. Test names the test set, where there are several.
	Campaign, Teams, Test string
	// Out is the results folder, and Listen the address, such as "127.0.0.1:8080".
	Out, Listen string
	// Progress, if set, gets the log.
	Progress io.Writer
}

// Serve plays the eRisk server until ctx ends. It calls ready with its URL once it listens.
func Serve(ctx context.Context, how Serving, ready func(url string)) (err error) {
	if how.Teams == "" || how.Out == "" {
		return errors.New("--teams must name the file of [[team]] entries, and --out a folder")
	}
	how.Progress = cmp.Or(how.Progress, io.Discard)
	config := server.Config{Out: how.Out, Log: log.New(how.Progress, "", log.LstdFlags)}
	if config.Teams, err = campaign.ReadTeams(how.Teams); err != nil {
		return err
	}
	if config.Collection, config.Board, err = how.load(); err != nil {
		return err
	}
	listener, err := listen(how.Listen, config.Teams, how.Progress)
	if err != nil {
		return err
	}
	defer listener.Close()
	s, err := server.Open(config)
	if err != nil {
		return err
	}
	url := "http://" + listener.Addr().String()
	fmt.Fprintf(how.Progress, "Serving %s in %s to %s. Generated tokens are in %s.\nThe live board, for the organiser's token, is at %s/board.\n",
		textfile.Count(len(config.Collection.Subjects), "subject"), textfile.Count(config.Collection.Rounds(), "round"),
		textfile.Count(len(config.Teams.List), "team"), s.TokensPath(), url)
	ready(url)
	return errors.Join(s.Serve(ctx, listener), s.Close())
}

func (how Serving) load() (_ *collection.Collection, b result.Board, err error) {
	c, err := campaign.Read(how.Campaign)
	if err != nil {
		return nil, b, err
	}
	i, err := c.Test(how.Test)
	if err := cmp.Or(c.CheckRounds(), err); err != nil {
		return nil, b, err
	}
	c.Tests = c.Tests[i : i+1]
	display := progress.New(how.Progress)
	defer display.Close()
	data, err := plan.Load(c, 0, display)
	if err != nil {
		return nil, b, err
	}
	return data.Tests[0].Collection, data.Tests[0].Board(c), nil
}

// listen takes a bare port as one on loopback. Beyond loopback a token is all that guards the posts,
// so it refuses one that could be guessed.
func listen(address string, teams *campaign.Teams, notes io.Writer) (net.Listener, error) {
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
		fmt.Fprintln(notes, "note: plain HTTP shows tokens and posts to the network; put a proxy with TLS in front")
	}
	listener, err := net.ListenTCP("tcp", where)
	if err != nil {
		return nil, fmt.Errorf("%w; name another address with --listen", err)
	}
	return listener, nil
}
