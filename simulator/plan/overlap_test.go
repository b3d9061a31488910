package plan_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"earlymark/simulator/campaign"
	"earlymark/simulator/plan"
	"earlymark/simulator/progress"
)

// remarks are rows for subjects from up to to, with one short text each.
func remarks(prefix string, from, to int, ending string) (rows string) {
	for i := from; i < to; i++ {
		rows += fmt.Sprintf("%s%d,remark %d%s,%d\n", prefix, i, i, ending, i%2)
	}
	return rows
}

// loadRemarks gives the notes and the error of a campaign with a test set, and 20 training remarks to use.
func loadRemarks(t *testing.T, top, testRows string) (*plan.Data, string) {
	t.Helper()
	dir := t.TempDir()
	for name, rows := range map[string]string{"train.csv": remarks("a", 0, 20, "!"), "test.csv": testRows} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("id,text,label\n"+rows), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	c := must(campaign.Parse(filepath.Join(dir, "campaign.toml"), "task = 'classify'\ntest.posts = 'test.csv'\n"+top+"\n"+bow))
	var said strings.Builder
	display := progress.New(&said)
	data, err := plan.Load(c, 0, display)
	display.Close()
	if err != nil {
		said.WriteString("error: " + err.Error())
	}
	return data, said.String()
}

const withRemarks = "train.posts = 'train.csv'\n"

func TestDisguisedRepeatsAreMarkedRefusedOrDropped(t *testing.T) {
	few, most, none := remarks("b", 18, 28, ""), remarks("b", 12, 22, ""), remarks("b", 20, 30, "")
	for _, c := range []struct {
		setting, rows, want string
		refused             bool
	}{
		{"", few, "2 of 10 are also in the train set", false},
		{"", most, "shares 8 of its 10 subjects", true},
		{"overlap = 'refuse'", few, `"b18", "b19"; set overlap = "drop" to leave them out of the train set`, true},
		{"overlap = 'refuse'", none, "", false},
		{"overlap = 'allow'", most, "8 of 10 are also in the train set", false},
		{"overlap = 'drop'", most, "the train set is without its 8 subjects", false},
	} {
		data, said := loadRemarks(t, withRemarks+c.setting, c.rows)
		if !strings.Contains(said, c.want) || strings.Contains(said, "error: ") != c.refused || (said == "") != (c.want == "") {
			t.Errorf("%q: got %q, want %q", c.setting, said, c.want)
		} else if dropped := 20 - len(data.Train.Subjects); (dropped == 8) != strings.Contains(c.setting, "drop") {
			t.Errorf("%q: %d were dropped", c.setting, dropped)
		}
	}
}

func TestDisguisedAndExactTwinsInATestSetGetANote(t *testing.T) {
	rows := remarks("b", 20, 30, "") + remarks("c", 20, 23, "") + remarks("d", 23, 25, "?")
	for top, want := range map[string]string{withRemarks: "5 of 15 repeat another", "": "3 of 15 repeat another"} {
		if _, said := loadRemarks(t, top, rows); strings.Count(said, want) != 1 || strings.Contains(said, "error: ") {
			t.Errorf("got %q, want %q", said, want)
		}
	}
}
