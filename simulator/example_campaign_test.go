package simulator_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/live/client"
)

func TestMain(m *testing.M) {
	simulator.Init() // as the first call of a program's main
	os.Exit(m.Run())
}

// inNewFolder works in a new results folder.
func inNewFolder() (how simulator.Running) {
	how.Out = must(os.MkdirTemp("", "results"))
	return how
}

func ExampleRun() {
	how := inNewFolder()
	defer os.RemoveAll(how.Out)

	c := must(campaign.Read("testdata/campaign.toml"))
	results := must(simulator.Run(context.Background(), c, how))
	for _, row := range must(results.Rank(simulator.Ranking{}))[0].Rows {
		fmt.Println(row.Rank, row.Name)
	}
	// Output:
	// 1 bow
	// 2 never
}

// A campaign that has been run has nothing left to do.
func ExamplePlan() {
	how := inNewFolder()
	defer os.RemoveAll(how.Out)

	c := must(campaign.Read("testdata/campaign.toml"))
	missing := func() (count int) {
		for _, step := range must(simulator.Plan(context.Background(), c, how)) {
			if !step.Stored {
				count++
			}
		}
		return count
	}
	fmt.Println(missing() > 0)
	must(simulator.Run(context.Background(), c, how))
	fmt.Println(missing())
	// Output:
	// true
	// 0
}

func ExampleTrain() {
	how := inNewFolder()
	defer os.RemoveAll(how.Out)

	c := must(campaign.Read("testdata/campaign.toml"))
	must(0, c.Keep([]string{"bow"}))
	fitted := must(simulator.Train(context.Background(), c, how, filepath.Join(how.Out, "model"), false))
	fmt.Println(fitted.Name, fitted.Schedule.Kind.Name)
	// Output: bow exponential
}

// A team rehearses against a server of its own.
func ExampleSubmit() {
	team, organiser := inNewFolder(), inNewFolder()
	defer os.RemoveAll(team.Out)
	defer os.RemoveAll(organiser.Out)

	c := must(campaign.Read("testdata/campaign.toml"))
	ctx, stop := context.WithCancel(context.Background())
	serving := simulator.Serving{Teams: "testdata/teams.toml", Out: organiser.Out, Listen: "127.0.0.1:0"}
	must(0, simulator.Serve(ctx, c, serving, func(url string) {
		go func() {
			defer stop()
			config := client.Config{Server: must(client.NewServer(url, "north-token", time.Minute))}
			board := must(simulator.Submit(ctx, c, team, config, 0))
			fmt.Println(len(board.Runs), "runs on", len(board.Truth.IDs), "subjects")
		}()
	}))
	// Output: 2 runs on 40 subjects
}
