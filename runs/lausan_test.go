package runs

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"earlymark/simulator/campaign"
)

// The campaigns on CaSiNo stand in for those on licensed data, so they may differ only as they say.
func TestCasinoCampaignsAreThePapers(t *testing.T) {
	for _, variable := range []string{"EARLYMARK_DATA", "ERISK_TRAIN", "ERISK_TEST"} {
		t.Setenv(variable, t.TempDir())
	}
	for name, count := range map[string]int{"lausan": 5, "lausan-ablation": 36} {
		paper, err := campaign.Read(name + ".toml")
		if err != nil {
			t.Fatal(err)
		}
		casino, err := campaign.Read(name + "-casino.toml")
		if err != nil {
			t.Fatal(err)
		}
		for i := range paper.Runs {
			run := &paper.Runs[i]
			run.Options["precision"] = "int8"
			if run.Plugin == "distilbert" {
				run.TrainSubjects, run.Options["epochs"] = 300, int64(1)
			}
		}
		diff := cmp.Diff(paper, casino, cmpopts.IgnoreFields(campaign.Campaign{}, "Path", "Task", "Trains", "Tests", "All"), cmpopts.IgnoreFields(campaign.Run{}, "Method", "Text", "group"))
		if diff != "" || len(paper.Runs) != count {
			t.Errorf("%s has %d runs, want %d\n%s", name, len(paper.Runs), count, diff)
		}
	}
}
