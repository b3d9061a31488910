package runs

import (
	"testing"

	"earlymark/simulator/campaign"
)

// Scripts give the recipe these variables, and look for its runs by name.
func TestRecipeHasARunForEachMeasure(t *testing.T) {
	for _, variable := range []string{"TRAIN", "TRAIN_TRUTH", "TEST", "TEST_TRUTH"} {
		t.Setenv(variable, t.TempDir())
	}
	recipe, err := campaign.Read("recipe.toml")
	if err != nil {
		t.Fatal(err)
	}
	tuned := map[string]string{}
	for _, run := range recipe.Runs {
		tuned[run.Name] = run.Tune
	}
	for _, measure := range []string{"erde5", "erde50", "flatency"} {
		if got := tuned["best/"+measure]; got != measure {
			t.Errorf("best/%s is tuned for %q", measure, got)
		}
	}
}
