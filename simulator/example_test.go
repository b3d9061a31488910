package simulator_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"earlymark/harness/tune"
	"earlymark/simulator"
	"earlymark/simulator/leaderboard"
)

const truth = "testdata/truth.txt"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// stored makes a results folder with two runs.
func stored() string {
	dir := must(os.MkdirTemp("", "results"))
	must(simulator.Score(simulator.Scoring{Truth: truth, Out: dir}, "testdata/eager.csv", "testdata/patient.csv"))
	return dir
}

func ExampleScore() {
	results := must(simulator.Score(simulator.Scoring{Truth: truth}, "testdata/eager.csv", "testdata/patient.csv"))
	for _, row := range must(results.Rank(simulator.Ranking{}))[0].Rows {
		fmt.Printf("%d %s %.3f\n", row.Rank, row.Name, row.Values["flatency"])
	}
	// Output:
	// 1 patient 0.996
	// 2 eager 0.800
}

// Who would have won had the campaign ended after one post?
func ExampleOpen() {
	dir := stored()
	defer os.RemoveAll(dir)

	results := must(simulator.Open(simulator.Selection{}, dir))
	boards := must(results.Rank(simulator.Ranking{Options: leaderboard.Options{Deadline: 1}}))
	fmt.Println(boards[0].Rows[0].Name)
	// Output: eager
}

func ExampleResults_Compare() {
	results := must(simulator.Score(simulator.Scoring{Truth: truth, RankBy: "f1"}, "testdata/eager.csv", "testdata/patient.csv"))
	c := must(results.Compare("patient", "eager", simulator.Ranking{}))
	fmt.Printf("%+.1f, significant: %v\n", c.Difference, c.P <= 0.05)
	// Output: +0.2, significant: false
}

func ExampleResults_Report() {
	dir := stored()
	defer os.RemoveAll(dir)

	results := must(simulator.Open(simulator.Selection{}, dir))
	page := must(results.Report(simulator.Ranking{}, simulator.Reporting{Out: dir}))
	fmt.Println(must(filepath.Rel(dir, page)), must(os.Stat(page)).Size() > 0)
	// Output: report.html true
}

func ExampleExport() {
	dir := stored()
	defer os.RemoveAll(dir)

	must(0, simulator.Export(os.Stdout, simulator.Exporting{Dir: dir, Run: "patient", Format: "csv"}))
	// Output:
	// subject,round,decision,score
	// ann,1,0,0.7
	// ann,2,1,0.9
	// bob,1,0,0.4
	// bob,2,1,0.8
	// cat,1,0,0.5
	// cat,2,0,0.2
	// dan,1,0,0.1
	// dan,2,0,0.1
}

func ExampleTune() {
	space := tune.Space{Kinds: []string{"constant"}, Grid: tune.Grid{"threshold": {0.3, 0.55, 0.85}}}
	tuned := must(simulator.Tune(context.Background(), simulator.Scoring{Truth: truth, RankBy: "f1"}, "testdata/eager.csv", space, ""))
	fmt.Println(tuned.Best, tuned.Values["f1"])
	// Output: constant threshold=0.55 1
}
