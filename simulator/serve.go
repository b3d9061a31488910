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
)

// Serving says which test set to serve to whom.
type Serving struct {
	// Teams is the path of their file. Test names the test set, where there are several.
	Teams, Test string
	// Practice, if set, is the path of a campaign whose one test set teams may try their clients on.
	Practice string
	// Out is the results folder, "results" by default, and Listen the address, such as "127.0.0.1:8080".
	Out, Listen string
	// Progress, if set, gets the log.
	Progress io.Writer
}

// Serve plays the eRisk server until ctx ends. It calls ready with its URL once it listens.
func Serve(ctx context.Context, c *campaign.Campaign, how Serving, ready func(url string)) error {
	how.Progress = cmp.Or(how.Progress, io.Discard)
	teams, err := campaign.ReadTeams(how.Teams)
	if err != nil {
		return err
	}
	test, err := loadServed(c, how.Test, how.Progress)
	if err != nil {
		return err
	}
	practice, err := loadPractice(how)
	if err != nil {
		return err
	}
	listener, err := listen(how.Listen, teams, how.Progress)
	if err != nil {
		return err
	}
	defer listener.Close()
	s, err := server.Open(server.Config{
		Collection: test.Collection, Board: test.Board(c), Teams: teams, Practice: practice,
		Out: cmp.Or(how.Out, "results"), Log: log.New(how.Progress, "", log.LstdFlags),
	})
	if err != nil {
		return err
	}
	url := "http://" + listener.Addr().String()
	fmt.Fprintf(how.Progress, "Serving %s in %s to %s. Generated tokens are in %s.\n"+
		"The live board, for the organiser's token, is at %s/board.\n",
		textfile.Count(len(test.Subjects), "subject"), textfile.Count(test.Rounds(), "round"),
		textfile.Count(len(teams.List), "team"), s.TokensPath(), url)
	if practice != nil {
		fmt.Fprintf(how.Progress, "Teams can practise at %s/practice.\n", url)
	}
	ready(url)
	return errors.Join(s.Serve(ctx, listener), s.Close())
}

func loadServed(c *campaign.Campaign, name string, notes io.Writer) (*plan.Set, error) {
	i, err := c.Test(name)
	if err := cmp.Or(c.CheckRounds(), err); err != nil {
		return nil, err
	}
	served := *c
	served.Tests = c.Tests[i : i+1]
	display := progress.New(notes)
	defer display.Close()
	data, err := plan.Load(&served, 0, display)
	if err != nil {
		return nil, err
	}
	return data.Tests[0], nil
}

func loadPractice(how Serving) (*collection.Collection, error) {
	if how.Practice == "" {
		return nil, nil
	}
	c, err := campaign.Read(how.Practice)
	if err != nil {
		return nil, err
	}
	if len(c.Tests) != 1 {
		return nil, c.Errorf("a campaign for --practice must have just one [[test]] set")
	}
	set, err := loadServed(c, "", how.Progress)
	if err != nil {
		return nil, err
	}
	return set.Collection, nil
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
		return nil, fmt.Errorf("the address to listen on must be like 127.0.0.1:8080 (%w)", err)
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
